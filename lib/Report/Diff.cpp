// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Makes a unified diff, comparing only the lines that edits touch.

#include "Patcher.h"
#include "cuda-vectorize/Driver/SourceText.h"
#include "llvm/Support/FormatVariadic.h"
// This header does not include what it uses.
#include "llvm/Transforms/Utils/LongestCommonSequence.h"

using namespace llvm;

namespace cuda_vectorize {
namespace {

struct DiffLine {
  /// One of ' ', '-' and '+'.
  char Mark;
  /// With its line end, if it has one.
  StringRef Text;
};

using NumberedLines = std::vector<std::pair<size_t, StringRef>>;

} // namespace

static constexpr size_t ContextLines = 3;

/// The offset after the line that holds `Offset`.
static size_t endOfLine(StringRef Text, size_t Offset) {
  const size_t Newline = Text.find('\n', Offset);
  return Newline == StringRef::npos ? Text.size() : Newline + 1;
}

static NumberedLines linesOf(StringRef Text) {
  NumberedLines Lines;
  while (!Text.empty()) {
    Lines.emplace_back(Lines.size(), Text.take_front(endOfLine(Text, 0)));
    Text = Text.drop_front(Lines.back().second.size());
  }
  return Lines;
}

static void compareLines(StringRef OldText, StringRef NewText,
                         std::vector<DiffLine> &Script) {
  // The search takes quadratic memory, so huge blocks are replaced whole.
  constexpr size_t MostLinesCompared = 4000;
  const NumberedLines Old = linesOf(OldText), New = linesOf(NewText);
  std::map<size_t, size_t> Matches = {{Old.size(), New.size()}};
  if (!Old.empty() && Old.size() + New.size() <= MostLinesCompared)
    longestCommonSequence<size_t, StringRef,
                          ArrayRef<NumberedLines::value_type>>(
        Old, New, std::equal_to<StringRef>(),
        [&](size_t From, size_t To) { Matches[From] = To; });

  size_t I = 0, J = 0;
  for (auto [From, To] : Matches) {
    for (; I < From; ++I)
      Script.push_back({'-', Old[I].second});
    for (; J < To; ++J)
      Script.push_back({'+', New[J].second});
    if (I < Old.size())
      Script.push_back({' ', Old[I].second});
    ++I, ++J;
  }
}

static std::vector<DiffLine> scriptOf(StringRef Old, StringRef New,
                                      ArrayRef<Edit> Edits) {
  std::vector<DiffLine> Script;
  size_t OldDone = 0, NewDone = 0;
  auto CopyUpTo = [&](size_t End) {
    for (auto [Number, Line] : linesOf(Old.slice(OldDone, End)))
      Script.push_back({' ', Line});
    NewDone += End - OldDone;
    OldDone = End;
  };

  while (!Edits.empty()) {
    // For the first line, npos wraps round to 0.
    CopyUpTo(Old.rfind('\n', Edits.front().Where.Offset) + 1);
    size_t End = OldDone;
    ptrdiff_t Growth = 0;
    do {
      const Edit &Change = Edits.consume_front();
      End = endOfLine(Old, Change.Where.Offset + Change.Length);
      Growth += ptrdiff_t(Change.Text.size()) - Change.Length;
    } while (!Edits.empty() && Edits.front().Where.Offset <= End);
    const size_t NewLength = End - OldDone + Growth;
    compareLines(Old.slice(OldDone, End), New.substr(NewDone, NewLength),
                 Script);
    OldDone = End;
    NewDone += NewLength;
  }
  CopyUpTo(Old.size());
  return Script;
}

static void printHunks(ArrayRef<DiffLine> Script, raw_ostream &OS) {
  auto NextChange = [&](size_t From) -> size_t {
    return std::find_if(Script.begin() + From, Script.end(),
                        [](const DiffLine &Line) { return Line.Mark != ' '; }) -
           Script.begin();
  };
  size_t Printed = 0, OldLine = 0, NewLine = 0;
  for (size_t Next = NextChange(0); Next < Script.size();) {
    const size_t Begin = Next - std::min(Next, ContextLines);
    size_t End = 0;
    do {
      End = Next + 1;
      Next = NextChange(End);
    } while (Next < Script.size() && Next - End <= 2 * ContextLines);
    End = std::min(End + ContextLines, Script.size());

    const ArrayRef<DiffLine> Hunk = Script.slice(Begin, End - Begin);
    auto Range = [&](size_t &Line, char Foreign) {
      Line += Begin - Printed;
      const size_t Count =
          count_if(Hunk, [&](const DiffLine &L) { return L.Mark != Foreign; });
      const size_t First = Count == 0 ? Line : Line + 1;
      Line += Count;
      return formatv("{0},{1}", First, Count).str();
    };
    OS << "@@ -" << Range(OldLine, '+') << " +" << Range(NewLine, '-')
       << " @@\n";
    for (const DiffLine &Line : Hunk) {
      OS << Line.Mark << Line.Text;
      if (!Line.Text.ends_with("\n"))
        OS << "\n\\ No newline at end of file\n";
    }
    Printed = End;
  }
}

void printDiff(ArrayRef<FileChange> Changes, StringRef WorkingDirectory,
               raw_ostream &OS) {
  std::vector<std::string> Paths;
  for (const FileChange &Change : Changes)
    Paths.push_back(Change.Path);
  std::string Base = WorkingDirectory.str();
  if (!all_of(Paths, [&](StringRef Path) { return isWithin(Path, Base); })) {
    Base = commonDirectory(Paths);
    OS << "Apply this patch in " << Base << "\n";
  }

  for (const FileChange &Change : Changes) {
    // A tab tells where a name with spaces ends.
    std::string Name = shorten(Change.Path, Base).str();
    if (StringRef(Name).contains(' '))
      Name += '\t';
    OS << "--- " << (Change.Before ? "a/" + Name : "/dev/null") << "\n";
    OS << "+++ b/" << Name << "\n";
    const std::string Old = Change.Before.value_or(""), New = Change.after();
    printHunks(scriptOf(Old, New, Change.Edits), OS);
  }
}

} // namespace cuda_vectorize
