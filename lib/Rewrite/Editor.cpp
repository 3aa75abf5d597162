// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Indentation, braces and line ends.

#include "Editor.h"
#include "cuda-vectorize/Support/RawText.h"
#include "clang/Basic/CharInfo.h"

using llvm::StringRef;

namespace cuda_vectorize {

static constexpr size_t LineWidth = 100;
static constexpr StringRef Blanks = " \t";

static StringRef leadingBlanks(StringRef Line) {
  return Line.take_while([](char C) { return C == ' ' || C == '\t'; });
}

/// What the file most often adds after a line that opens a block.
static std::string guessStep(StringRef Text) {
  constexpr unsigned EnoughVotes = 8;
  std::map<StringRef, unsigned> Votes;
  StringRef Previous;
  for (StringRef Line : llvm::split(Text, '\n')) {
    StringRef Inner = leadingBlanks(Line);
    if (Inner.consume_front(leadingBlanks(Previous)) && !Inner.empty() &&
        Previous.rtrim().ends_with("{") && !Line.trim().empty())
      if (++Votes[Inner] == EnoughVotes)
        break;
    Previous = Line;
  }
  return Votes.empty()
             ? "  "
             : llvm::max_element(Votes, llvm::less_second())->first.str();
}

static std::shared_ptr<std::string> withoutSplices(StringRef Text) {
  auto Result = std::make_shared<std::string>(Text);
  for (StringRef Line : llvm::split(Text, '\n'))
    if (StringRef Code = Line.rtrim('\r'); Code.consume_back("\\"))
      std::fill(Result->begin() + (Code.rtrim(Blanks).end() - Text.begin()),
                Result->begin() + (Line.end() - Text.begin()), '\r');
  return Result;
}

Editor::Editor(SourceFile File, bool InDefinition)
    : Unspliced(InDefinition ? withoutSplices(File.Text) : nullptr),
      File{File.Path, InDefinition ? *Unspliced : File.Text},
      Newline(StringRef(File.Text.split('\n').first.ends_with("\r") ? " \\\r\n"
                                                                    : " \\\n")
                  .drop_front(InDefinition ? 0 : 2)),
      Step(guessStep(this->File.Text)) {}

unsigned Editor::lineStart(unsigned Offset) const {
  return File.Text.take_front(Offset).rfind('\n') + 1;
}

unsigned Editor::lineEnd(unsigned Offset) const {
  return std::min(File.Text.find_first_of("\r\n", Offset), File.Text.size());
}

bool Editor::startsLine(unsigned Offset) const {
  return textOf({lineStart(Offset), Offset}).ltrim(Blanks).empty();
}

std::optional<unsigned> Editor::afterComment(unsigned Offset) const {
  StringRef Rest = textOf({Offset, lineEnd(Offset)}).trim();
  bool IsComment =
      (Rest.starts_with("//") && !Rest.ends_with("\\")) ||
      (Rest.starts_with("/*") && Rest.find("*/") + 2 == Rest.size());
  return Rest.empty() || IsComment ? std::optional(lineEnd(Offset))
                                   : std::nullopt;
}

/// The indentation of the statement there. A `#pragma` has its loop's.
std::string Editor::indentAt(unsigned Offset) const {
  if (File.Text[Offset] == '#')
    Offset = File.Text.find('\n', Offset) + 1;
  return leadingBlanks(File.Text.substr(lineStart(Offset))).str();
}

size_t Editor::roomAt(unsigned Offset) const {
  return LineWidth - std::min(indentAt(Offset).size(), LineWidth / 2);
}

void Editor::open(Span Text, unsigned At, std::string New) {
  Pieces.push_back({{At, At}, {1, -int64_t{Text.End}}, std::move(New)});
}

void Editor::close(Span Text, unsigned At, std::string New) {
  // Of two that close the same text, the one that opened later goes first.
  Pieces.insert(Pieces.begin(),
                {{At, At}, {0, -int64_t{Text.Begin}}, std::move(New)});
}

void Editor::replace(Span Text, std::string New) {
  Pieces.push_back({Text, {2, 0}, std::move(New)});
}

void Editor::rename(Span Text, std::string New) {
  const std::string Old = textOf(Text).str();
  for (StringRef Comment : commentsIn(Old))
    if (!Comment.consume_front("//"))
      New += " " + Comment.str();
    else if (!Comment.contains("*/") && !Comment.contains("/*"))
      New += " /*" + Comment.rtrim().str() + " */";
    else
      New += (" //" + Comment.rtrim() + Newline).str();
  replace(Text, std::move(New));
}

void Editor::replaceWithBlock(Span Statement, const Lines &Statements) {
  std::string Break = Newline.str() + indentAt(Statement.Begin), Block = "{";
  for (const std::string &Line : Statements)
    Block.append(Break).append(Step).append(Line);
  replace(Statement, Block + Break + "}");
}

void Editor::remove(Span Text) {
  unsigned End = Text.End + leadingBlanks(File.Text.substr(Text.End)).size();
  if (!startsLine(Text.Begin) || End != lineEnd(End))
    return replace({Text.Begin, End}, "");
  Removed.push_back({lineStart(Text.Begin),
                     static_cast<unsigned>(File.Text.find('\n', End) + 1)});
}

void Editor::surround(Span Text, std::string Before, std::string After) {
  open(Text, Text.Begin, std::move(Before));
  close(Text, Text.End, std::move(After));
}

/// The starts of the lines that begin within the text. A raw string's lines,
/// and a line that continues another, must stay as they are.
std::vector<unsigned> Editor::linesToShift(Span Text) const {
  std::vector<unsigned> Starts;
  if (textOf(Text).contains("R\""))
    return Starts;
  for (size_t Break = File.Text.find('\n', Text.Begin); Break < Text.End;
       Break = File.Text.find('\n', Break + 1)) {
    auto Start = static_cast<unsigned>(Break + 1);
    StringRef Line = textOf({Start, lineEnd(Start)});
    if (!Line.trim().empty() && !Line.starts_with("#") &&
        !File.Text.take_front(Break).rtrim('\r').ends_with("\\"))
      Starts.push_back(Start);
  }
  return Starts;
}

void Editor::indent(Span Text, StringRef By) {
  for (const unsigned Start : linesToShift(Text))
    Pieces.push_back({{Start, Start}, {1, 1}, By.str(), /*IsIndent=*/true});
}

void Editor::outdent(Span Text) {
  for (const unsigned Start : linesToShift(Text))
    if (File.Text.substr(Start).starts_with(indentAt(Text.Begin) + Step))
      Pieces.push_back({{Start, Start + static_cast<unsigned>(Step.size())},
                        {1, 2},
                        "",
                        /*IsIndent=*/true});
}

void Editor::brace(Span Statement) {
  if (!Braced.insert(Statement).second)
    return;
  unsigned HeadEnd = File.Text.take_front(Statement.Begin).rtrim().size();
  StringRef Head = textOf({lineStart(HeadEnd), HeadEnd});
  std::string Outer = leadingBlanks(Head).str(),
              Inner = indentAt(Statement.Begin);
  if (!startsLine(Statement.Begin)) {
    Unfolded[Statement] = Outer + Step;
    // With no blank to replace, it must still precede what opens the statement.
    Pieces.push_back({{HeadEnd, Statement.Begin},
                      {0, 1},
                      (" {" + Newline + Outer + Step).str()});
  } else {
    if (StringRef(Inner).ends_with(Step))
      Outer = Inner.substr(0, Inner.size() - Step.size());
    if (Head.contains("//") || Head.ltrim().starts_with("#") ||
        Head.ends_with(";"))
      open(Statement, lineStart(Statement.Begin),
           (Outer + "{" + Newline).str());
    else
      open(Statement, HeadEnd, " {");
  }
  unsigned End = afterComment(Statement.End).value_or(Statement.End);
  close(Statement, End, (Newline + Outer + "}").str());
  StringRef Next = File.Text.substr(End).ltrim();
  if (Next.starts_with("else ") || Next.starts_with("else\n") ||
      Next.starts_with("else\r"))
    replace({End, static_cast<unsigned>(Next.data() - File.Text.data())}, " ");
}

void Editor::bracket(Span Statements, const Lines &Before, const Lines &After) {
  nest(Statements, Before, After, 0);
}

void Editor::nest(Span Statements, const Lines &Before, const Lines &After,
                  unsigned Levels) {
  auto Known = Unfolded.find(Statements);
  std::string Indent = Known != Unfolded.end() ? Known->second
                                               : indentAt(Statements.Begin),
              Deeper, Opening, Closing;
  for (unsigned Level = 0; Level != Levels; ++Level)
    Deeper += Step;
  // Statements that share their line with others stay on it.
  bool IsInline = Known == Unfolded.end() && !startsLine(Statements.Begin);
  if (IsInline) {
    for (StringRef Line : Before)
      Opening =
          (Line.ltrim().starts_with(".") ? StringRef(Opening).rtrim().str()
                                         : Opening) +
          Line.ltrim().str() + " ";
    open(Statements, Statements.Begin, Opening);
  } else if (Known != Unfolded.end()) {
    for (const std::string &Line : Before)
      Opening += (Line + Newline + Indent).str();
    open(Statements, Statements.Begin, Opening + Deeper);
  } else {
    for (const std::string &Line : Before)
      Opening += (Indent + Line + Newline).str();
    unsigned Start = lineStart(Statements.Begin);
    open(Statements, Start, Opening);
    if (File.Text[Start] != '#')
      Pieces.push_back({{Start, Start}, {1, 1}, Deeper, /*IsIndent=*/true});
  }
  indent(Statements, Deeper);
  for (StringRef Line : After)
    Closing +=
        IsInline ? " " + Line.ltrim().str() : (Newline + Indent + Line).str();
  close(Statements,
        IsInline ? Statements.End
                 : afterComment(Statements.End).value_or(Statements.End),
        Closing);
}

void Editor::rehead(Span Whole, Span Header, Span Body, const Lines &Head,
                    const Lines &First, StringRef Close, StringRef Deeper) {
  std::string Indent = indentAt(Header.Begin), Break = (Newline + Indent).str();
  bool HasBraces = Body.End != Whole.End, IsFolded = !afterComment(Body.Begin);
  std::string Opening = llvm::join(Head, Break);
  if (File.Text[Header.Begin] == '#') {
    Opening = Indent + Opening;
    Header.Begin = lineStart(Header.Begin);
  }
  Break += Deeper;
  indent(Body, Deeper);
  for (const std::string &Line : First)
    Opening += Break + Step + Line;
  if (IsFolded) {
    Header.End += leadingBlanks(File.Text.substr(Header.End)).size();
    Opening += Break + Step;
  }
  replace(Header, Opening);
  if (!HasBraces)
    close(Whole, afterComment(Whole.End).value_or(Whole.End),
          Break + Close.str());
  else if (startsLine(Body.End))
    replace({Body.End, Whole.End}, Close.str());
  else
    replace({static_cast<unsigned>(
                 File.Text.take_front(Body.End).rtrim(Blanks).size()),
             Whole.End},
            Break + Close.str());
}

void Editor::insertLineBefore(unsigned Offset, StringRef Line) {
  if (startsLine(Offset))
    Pieces.push_back({{lineStart(Offset), lineStart(Offset)},
                      {1, 0},
                      (Line + Newline).str()});
}

static bool wouldJoin(StringRef Left, StringRef Right) {
  return !Left.empty() && !Right.empty() &&
         clang::isAsciiIdentifierContinue(Left.back()) &&
         clang::isAsciiIdentifierContinue(Right.front());
}

std::vector<Edit> Editor::finish() {
  llvm::sort(Removed);
  unsigned BlockStart = 0;
  for (Span Line : Removed) {
    // A block that loses its first lines must not open with a blank one.
    if (Line.Begin == BlockStart ||
        File.Text.take_front(Line.Begin).rtrim().ends_with("{")) {
      BlockStart = Line.End;
      if (textOf({Line.End, lineEnd(Line.End)}).trim().empty())
        BlockStart = Line.End = File.Text.find('\n', Line.End) + 1;
    }
    replace(Line, "");
  }
  llvm::stable_sort(Pieces, [](const Piece &A, const Piece &B) {
    return std::tie(A.Where.Begin, A.Rank) < std::tie(B.Where.Begin, B.Rank);
  });
  std::vector<Edit> Edits;
  unsigned Reach = 0;
  for (const Piece &Each : Pieces) {
    bool IsOnRemovedLine =
        Each.IsIndent && llvm::any_of(Removed, [&](Span Line) {
          return Line.Begin == Each.Where.Begin;
        });
    if (IsOnRemovedLine || (Each.Where.Begin < Reach && Each.IsIndent) ||
        (Each.Text.empty() && Each.Where.Begin == Each.Where.End))
      continue;
    // Edits that touch become one, so that their order is nobody else's choice.
    if (Edits.empty() || Each.Where.Begin > Reach)
      Edits.push_back({{File.Path.str(), Each.Where.Begin}, 0, ""});
    Reach = std::max(Reach, Each.Where.End);
    Edits.back().Length = Reach - Edits.back().Where.Offset;
    Edits.back().Text += Each.Text;
  }
  // As in `else++x;`, new text must not become part of a word beside it.
  for (Edit &Each : Edits) {
    const StringRef Before = File.Text.take_front(Each.Where.Offset),
                    After = File.Text.substr(Each.Where.Offset + Each.Length);
    if (wouldJoin(Each.Text.empty() ? Before : StringRef(Each.Text), After))
      Each.Text += ' ';
    if (wouldJoin(Before, Each.Text))
      Each.Text.insert(0, " ");
  }
  return Edits;
}

static void replaceUse(Editor &E, const Use &U, const std::string &Object) {
  if (U.MemberOperator)
    E.rename({U.Handle.Begin, U.MemberOperator->End}, Object + ".");
  else
    E.rename(U.Handle, U.IsPointer ? "(&" + Object + ")" : Object);
}

void replaceWithElement(Editor &E, const Use &U, StringRef Name) {
  replaceUse(E, U, (Name + "[" + U.Lane + "]").str());
}

void replaceWithObject(Editor &E, const Use &U, StringRef Name) {
  replaceUse(E, U, Name.str());
}

void replaceWithCall(Editor &E, const Region &R, StringRef Function) {
  Span Object = R.Operands.front().Text.Uses.front().Handle;
  StringRef Text = E.textOf(Object);
  std::string Call = Function.str() + "(";
  if (Text.starts_with("*"))
    E.replace({Object.Begin, Object.Begin + 1}, "");
  E.surround(R.Extent, Text.starts_with("*") ? Call : Call + "&", ")");
  if (!R.Text.Stored)
    return;
  // Only the `=` goes: a comment or a line break may stand beside it.
  StringRef Between = E.textOf({Object.End, R.Text.Stored->Begin});
  StringRef Rest = Between.ltrim();
  while (!Rest.empty() && !Rest.starts_with("="))
    Rest = Rest.starts_with("//")   ? Rest.split('\n').second
           : Rest.starts_with("/*") ? Rest.drop_front(2).split("*/").second
                                    : Rest.drop_front();
  auto Operator = static_cast<unsigned>(R.Text.Stored->Begin - Rest.size());
  E.replace(
      {Between.ltrim().starts_with("=") ? Object.End : Operator, Operator + 1},
      Between.ends_with("=") ? ", " : ",");
}

void tidyUp(Editor &E, const Plan &P) {
  for (const Cleanup &Each : P.Cleanups)
    Each.Text.empty() ? E.remove(Each.Where) : E.replace(Each.Where, Each.Text);
  std::set<unsigned> Loops;
  for (const Region &R : P.Regions) {
    Loops.insert(R.Text.UnrollAt.begin(), R.Text.UnrollAt.end());
    if (R.Text.NeedsBraces)
      E.brace(R.Extent);
  }
  for (const Region &R : P.Regions)
    if (!R.Text.Assumptions.empty() && !R.Loop)
      E.bracket(R.Extent,
                {"static_assert(" + llvm::join(R.Text.Assumptions, " && ") +
                 ", \"the lanes below assume this\");"},
                {});
  for (unsigned Offset : Loops)
    E.insertLineBefore(Offset, "#pragma unroll");
}

} // namespace cuda_vectorize
