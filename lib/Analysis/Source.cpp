// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Maps AST locations to the text that users wrote.

#include "cuda-vectorize/Analysis/Source.h"
#include "SkippedDeclarations.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

struct RawDirective {
  unsigned Offset, End;
  StringRef Name;
  /// The identifiers after the name, but for `defined`.
  SmallVector<StringRef, 2> Identifiers;
  /// What follows the first of those.
  SmallVector<Word, 2> Rest;
};

} // namespace

static bool isDeviceHeader(FileEntryRef File) {
  StringRef Path = File.getName();
  return Path.consume_back("cuvec.cuh") && (Path.empty() || Path.back() == '/');
}

bool Source::isInProject(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return false;
  Loc = manager().getExpansionLoc(Loc);
  OptionalFileEntryRef File =
      manager().getFileEntryRefForID(manager().getFileID(Loc));
  return File && !manager().isInSystemHeader(Loc) && !isDeviceHeader(*File);
}

std::string Source::pathOf(FileEntryRef File) const {
  return manager().getFileManager().getCanonicalName(File).str();
}

std::map<std::string, std::string> Source::projectFiles() const {
  std::map<std::string, std::string> Files;
  const SourceManager &SM = manager();
  for (unsigned I = 0, End = SM.local_sloc_entry_size(); I != End; ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isFile() ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    const SrcMgr::ContentCache &Content = Entry.getFile().getContentCache();
    std::optional<StringRef> Text = Content.getBufferDataIfLoaded();
    if (Content.OrigEntry && Text && !isDeviceHeader(*Content.OrigEntry))
      Files.try_emplace(pathOf(*Content.OrigEntry), *Text);
  }
  return Files;
}

Location Source::locate(SourceLocation Loc) const {
  auto [ID, Offset] = manager().getDecomposedLoc(manager().getFileLoc(Loc));
  OptionalFileEntryRef File = manager().getFileEntryRefForID(ID);
  return {File ? pathOf(*File) : "", Offset};
}

std::optional<Span> Source::spanOf(SourceRange Range) const {
  CharSourceRange Chars = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), manager(), Context.getLangOpts());
  if (Chars.isInvalid())
    return std::nullopt;
  return Span{manager().getFileOffset(Chars.getBegin()),
              manager().getFileOffset(Chars.getEnd())};
}

std::optional<StringRef> Source::textOf(SourceRange Range) const {
  bool Invalid = false;
  StringRef Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(Range), manager(),
                           Context.getLangOpts(), &Invalid);
  if (Invalid)
    return std::nullopt;
  return Text;
}

std::vector<Word> lexWords(StringRef Text, const char *BufferEnd,
                           const LangOptions &Lang) {
  std::vector<Word> Words;
  Lexer Raw(SourceLocation(), Lang, Text.begin(), Text.begin(), BufferEnd);
  Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(tok::eof);
       Raw.LexFromRawLexer(Tok)) {
    const char *Begin = Raw.getBufferLocation() - Tok.getLength();
    if (Begin >= Text.end())
      break;
    Words.push_back(
        {Tok.getKind(), {Begin, Tok.getLength()}, Tok.isAtStartOfLine()});
  }
  return Words;
}

ArrayRef<Word> takeLine(ArrayRef<Word> &Words) {
  size_t Length = 1;
  while (Length != Words.size() && !Words[Length].StartsLine)
    ++Length;
  return std::exchange(Words, Words.drop_front(Length)).take_front(Length);
}

std::vector<Word> Source::wordsOf(SourceRange Range) const {
  if (Range.isInvalid())
    return {};
  CharSourceRange Written = manager().getExpansionRange(Range);
  auto [File, Begin] = manager().getDecomposedLoc(Written.getBegin());
  auto [EndFile, End] = manager().getDecomposedLoc(Written.getEnd());
  StringRef Buffer = manager().getBufferData(File);
  return lexWords(
      Buffer.slice(Begin, File == EndFile ? End + 1 : Buffer.size()),
      Buffer.end(), Context.getLangOpts());
}

std::vector<Word> Source::skippedWithin(SourceRange Range) const {
  std::vector<Word> Words;
  if (findDirective(Range).isValid())
    for (SourceRange Left : Log.Skipped)
      if (manager().isPointWithin(Left.getBegin(), Range.getBegin(),
                                  Range.getEnd()))
        llvm::append_range(Words, wordsOf(Left));
  return Words;
}

const MacroInfo *Source::macroNamed(StringRef Name, SourceLocation At) const {
  IdentifierInfo *Identifier = Log.Macros->getIdentifierInfo(Name);
  if (!Identifier->hadMacroDefinition())
    return nullptr;
  return At.isInvalid() ? Log.Macros->getMacroInfo(Identifier)
                        : Log.Macros
                              ->getMacroDefinitionAtLoc(
                                  Identifier, manager().getExpansionLoc(At))
                              .getMacroInfo();
}

Builds &Source::buildsAt(SourceLocation User) const {
  User = manager().getExpansionLoc(User);
  std::shared_ptr<Builds> &Known =
      Viewpoints[{manager().getFileID(User), branchAround(User).getBegin()}];
  if (!Known)
    Known = std::make_shared<Builds>(*this, User);
  return *Known;
}

const SkippedDeclarations &Source::skipped() const {
  if (!Skipped)
    Skipped = std::make_shared<SkippedDeclarations>(*this);
  return *Skipped;
}

// Lexes the file again: clangd does not replay the directives of a preamble.
static std::vector<RawDirective> lexDirectives(StringRef Text,
                                               const LangOptions &Lang) {
  std::vector<RawDirective> Found;
  std::vector<Word> All = lexWords(Text, Text.end(), Lang);
  for (ArrayRef<Word> Words = All; !Words.empty();) {
    ArrayRef<Word> Line = takeLine(Words);
    if (Line.front().Kind != tok::hash || Line.size() < 2 ||
        Line[1].Text == "pragma")
      continue;
    RawDirective &Last = Found.emplace_back(RawDirective{
        static_cast<unsigned>(Line.front().Text.begin() - Text.begin()),
        static_cast<unsigned>(Line.back().Text.end() - Text.begin()),
        Line[1].Text});
    for (const Word &Each : Line.drop_front(2)) {
      if (!Last.Identifiers.empty())
        Last.Rest.push_back(Each);
      if (Each.Kind == tok::raw_identifier && Each.Text != "defined")
        Last.Identifiers.push_back(Each.Text);
    }
  }
  return Found;
}

/// Whether the directives open with `#ifndef NAME` and `#define NAME`.
static bool definesWhatItTests(ArrayRef<RawDirective> Found) {
  return Found.size() > 2 && Found[0].Name.starts_with("if") &&
         Found[1].Name == "define" && Found[0].Identifiers.size() == 1 &&
         Found[0].Identifiers == Found[1].Identifiers;
}

// `#ifndef TILE / #define TILE 4 / #endif` is a default, not a guard.
static bool hasIncludeGuard(ArrayRef<RawDirective> Found) {
  if (!definesWhatItTests(Found) ||
      llvm::any_of(Found[1].Rest, [](Word Each) { return Each.Text != "1"; }))
    return false;
  unsigned Depth = 0;
  for (const RawDirective &D : Found.drop_back()) {
    Depth += D.Name.starts_with("if");
    Depth -= D.Name == "endif";
    if (Depth == 0 || (Depth == 1 && D.Name.starts_with("el")))
      return false;
  }
  return true;
}

/// Whether the `#if` only keeps the code from compilers that know no kernels.
static bool holdsForCuda(const RawDirective &If) {
  return !If.Identifiers.empty() &&
         llvm::all_of(If.Identifiers,
                      [](StringRef Name) {
                        return llvm::is_contained(
                            {"__cplusplus", "__CUDACC__", "__HIPCC__"}, Name);
                      }) &&
         llvm::none_of(If.Rest, [](Word Each) {
           return Each.Kind == tok::numeric_constant;
         });
}

static std::vector<Span> findBranches(ArrayRef<RawDirective> Found) {
  std::vector<Span> Branches;
  SmallVector<size_t> Open;
  for (const auto &[Index, D] : llvm::enumerate(Found)) {
    if (!Open.empty() && (D.Name == "endif" || D.Name.starts_with("el"))) {
      ArrayRef<RawDirective> Branch = Found.drop_front(Open.pop_back_val());
      bool IsAlone = D.Name == "endif" && Branch[0].Name.starts_with("if");
      // Of a guard against reading a part twice, only its own macro may differ.
      if (IsAlone && definesWhatItTests(Branch) && Branch[1].Rest.empty())
        Branches.push_back({Branch[0].Offset, Branch[1].End});
      else if (!IsAlone || !holdsForCuda(Branch[0]))
        Branches.push_back({Branch[0].Offset, D.Offset});
    }
    if (D.Name.starts_with("if") || D.Name.starts_with("el"))
      Open.push_back(Index);
  }
  return Branches;
}

const Source::Outline &Source::outlineOf(FileID File) const {
  auto [It, IsNew] = Outlines.try_emplace(File);
  if (!IsNew)
    return It->second;
  std::vector<RawDirective> Found =
      lexDirectives(manager().getBufferData(File), Context.getLangOpts());
  ArrayRef<RawDirective> Inner = Found;
  if (hasIncludeGuard(Found))
    Inner = Inner.drop_front().drop_back();
  for (const RawDirective &D : Inner)
    It->second.Directives.push_back(D.Offset);
  It->second.Branches = findBranches(Inner);
  // The guard's own macro may be a setting that has a file to itself.
  if (Inner.size() != Found.size())
    It->second.Branches.push_back({Found[0].Offset, Found[1].End});
  return It->second;
}

SourceRange Source::branchAround(SourceLocation Loc) const {
  const SourceManager &SM = manager();
  for (Loc = SM.getExpansionLoc(Loc); Loc.isValid();) {
    auto [File, Offset] = SM.getDecomposedLoc(Loc);
    for (Span Branch : outlineOf(File).Branches)
      if (Branch.contains({Offset, Offset}))
        return {SM.getComposedLoc(File, Branch.Begin),
                SM.getComposedLoc(File, Branch.End)};
    // The toolkit includes its own headers under many conditions.
    Loc = SM.getExpansionLoc(SM.getIncludeLoc(File));
    if (!isInProject(Loc))
      break;
    if (*SM.getCharacterData(Loc) != '"' && *SM.getCharacterData(Loc) != '<' &&
        *SM.getCharacterData(Loc) != '>') // A macro names the file.
      return {SM.getLocForStartOfFile(File), SM.getLocForEndOfFile(File)};
  }
  return {};
}

SourceLocation Source::findDirective(SourceRange Range) const {
  auto [File, Begin] = manager().getDecomposedExpansionLoc(Range.getBegin());
  auto [EndFile, End] = manager().getDecomposedExpansionLoc(Range.getEnd());
  if (File.isInvalid())
    return {};
  if (File != EndFile) // An `#include` lies between.
    return Range.getBegin();
  const std::vector<unsigned> &All = outlineOf(File).Directives;
  auto Next = llvm::lower_bound(All, Begin);
  return Next == All.end() || *Next >= End
             ? SourceLocation()
             : manager().getComposedLoc(File, *Next);
}

} // namespace cuda_vectorize
