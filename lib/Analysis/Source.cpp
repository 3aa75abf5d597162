// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Maps AST locations to the text that users wrote.

#include "cuda-vectorize/Analysis/Source.h"
#include "KernelStubs.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryUses.h"
#include "cuda-vectorize/Support/ShippedHeader.h"

using namespace clang;

namespace cuda_vectorize {

bool Source::isInProject(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return false;
  Loc = manager().getExpansionLoc(Loc);
  OptionalFileEntryRef File =
      manager().getFileEntryRefForID(manager().getFileID(Loc));
  return File && !manager().isInSystemHeader(Loc) &&
         !isDeviceHeader(File->getName());
}

std::map<std::string, FileID> Source::projectFiles() const {
  std::map<std::string, FileID> Files;
  const SourceManager &SM = manager();
  for (unsigned I = 0, End = SM.local_sloc_entry_size(); I != End; ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    auto Start = SourceLocation::getFromRawEncoding(Entry.getOffset());
    if (Entry.isFile() && isInProject(Start) &&
        Entry.getFile().getContentCache().getBufferDataIfLoaded())
      Files.try_emplace(locate(Start).File, SM.getFileID(Start));
  }
  return Files;
}

Location Source::locate(SourceLocation Loc) const {
  auto [ID, Offset] = manager().getDecomposedLoc(
      Stamp.isValid() ? place(Loc) : manager().getFileLoc(Loc));
  OptionalFileEntryRef File = manager().getFileEntryRefForID(ID);
  return {File ? manager().getFileManager().getCanonicalName(*File).str() : "",
          Offset};
}

/// The place, and whether the token is the first or last of all that is there.
std::pair<SourceLocation, bool> Source::leaveMacros(SourceLocation Loc,
                                                    bool IsEnd) const {
  const SourceManager &SM = manager();
  bool IsAtEdge = true;
  while (isInMacro(Loc)) {
    if (Stamp.isValid())
      IsAtEdge &=
          IsEnd ? SM.isAtEndOfImmediateMacroExpansion(Loc.getLocWithOffset(
                      static_cast<int>(Lexer::MeasureTokenLength(
                          SM.getSpellingLoc(Loc), SM, Context.getLangOpts()))))
                : SM.isAtStartOfImmediateMacroExpansion(Loc);
    CharSourceRange Use = SM.getImmediateExpansionRange(Loc);
    Loc = IsEnd ? Use.getEnd() : Use.getBegin();
  }
  return {SM.getSpellingLoc(Loc), IsAtEdge && Loc.isMacroID()};
}

std::optional<Token> Source::tokenBefore(SourceLocation Loc) const {
  std::optional<Token> Before = Lexer::findPreviousToken(
      Loc, manager(), Context.getLangOpts(), /*IncludeComments=*/false);
  // After a byte order mark, Clang gives the same token again.
  return Before && Before->getLocation() < Loc ? Before : std::nullopt;
}

SourceLocation Source::place(SourceLocation Loc) const {
  return leaveMacros(Loc, /*IsEnd=*/false).first;
}

SourceLocation Source::placeOfEnd(SourceLocation Loc) const {
  return leaveMacros(Loc, /*IsEnd=*/true).first;
}

CharSourceRange Source::charsOf(SourceRange Range) const {
  if (Stamp.isValid()) {
    auto [Begin, Begins] = leaveMacros(Range.getBegin(), /*IsEnd=*/false);
    auto [End, Ends] = leaveMacros(Range.getEnd(), /*IsEnd=*/true);
    if (!Begins || !Ends)
      return {};
    Range = {Begin, End};
  }
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Range),
                                  manager(), Context.getLangOpts());
}

std::optional<Span> Source::spanOf(SourceRange Range) const {
  CharSourceRange Chars = charsOf(Range);
  if (Chars.isInvalid())
    return std::nullopt;
  return Span{manager().getFileOffset(Chars.getBegin()),
              manager().getFileOffset(Chars.getEnd())};
}

std::optional<StringRef> Source::textOf(SourceRange Range) const {
  bool Invalid = false;
  StringRef Text = Lexer::getSourceText(charsOf(Range), manager(),
                                        Context.getLangOpts(), &Invalid);
  if (Invalid)
    return std::nullopt;
  return Text;
}

std::vector<Word> Source::lex(SourceRange Range, unsigned Beyond) const {
  if (Range.isInvalid())
    return {};
  CharSourceRange Written = manager().getExpansionRange(Range);
  auto [File, Begin] = manager().getDecomposedLoc(Written.getBegin());
  auto [EndFile, End] = manager().getDecomposedLoc(Written.getEnd());
  StringRef Buffer = manager().getBufferData(File);
  return lexWords(
      Buffer.slice(Begin, File == EndFile ? End + Beyond : Buffer.size()),
      Buffer.end(), Context.getLangOpts());
}

std::vector<Word> Source::wordsOf(FileID File) const {
  return lexWords(manager().getBufferData(File), nullptr,
                  Context.getLangOpts());
}

SourceLocation Source::endOfStatement(SourceLocation At) const {
  if (At.isMacroID())
    return manager().getExpansionRange(At).getEnd();
  for (std::optional<Token> Next;
       (Next = Lexer::findNextToken(At, manager(), Context.getLangOpts())) &&
       Next->isNot(tok::eof);) {
    At = Next->getLocation();
    if (Next->is(tok::semi))
      break;
  }
  return At;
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

const MacroInfo *Source::userMacro(StringRef Name, SourceLocation At) const {
  const MacroInfo *Macro = macroNamed(Name, At);
  return Macro && !manager().isInSystemHeader(Macro->getDefinitionLoc())
             ? Macro
             : nullptr;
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

const LibraryUses &Source::byLibraries() const {
  if (!ByLibraries)
    ByLibraries = std::make_shared<LibraryUses>(*this);
  return *ByLibraries;
}

/// Whether the `#if` only keeps the code from compilers that know no kernels.
static bool holdsForCuda(const Directive &If) {
  return !If.identifiers().empty() && llvm::all_of(If.Rest, [](Word Each) {
    return Each.Kind == tok::raw_identifier
               ? llvm::is_contained(
                     {"defined", "__cplusplus", "__CUDACC__", "__HIPCC__"},
                     Each.Text)
               : Each.Kind != tok::numeric_constant;
  });
}

/// Whether the `#if` has an `#else`, and each branch but `Own` an `#error`.
static bool isOnlyWay(const Conditionals::Branch &Own,
                      const Conditionals &Ifs) {
  auto Find = [&](size_t Conditionals::Branch::*End, size_t At) {
    auto Found = llvm::find_if(Ifs.Branches, [&](const auto &Each) {
      return Each.Close && Each.*End == At;
    });
    return Found == Ifs.Branches.end() ? nullptr : &*Found;
  };
  auto Fails = [&](const Conditionals::Branch &Each) {
    return Ifs.Directives[Each.Open + 1].Name == "error";
  };
  const Conditionals::Branch *Last = &Own;
  while (Ifs.Directives[Last->Close].Name != "endif")
    if (Last = Find(&Conditionals::Branch::Open, Last->Close);
        !Last || !Fails(*Last))
      return false;
  if (Ifs.Directives[Last->Open].Name != "else")
    return false;
  for (const auto *Each = &Own;
       (Each = Find(&Conditionals::Branch::Close, Each->Open));)
    if (!Fails(*Each))
      return false;
  return true;
}

// Lexes the file again: clangd does not replay the directives of a preamble.
const Source::Outline &Source::outlineOf(FileID File) const {
  if (auto Known = Outlines.find(File); Known != Outlines.end())
    return Known->second;
  StringRef Text = manager().getBufferData(File);
  auto OffsetOf = [&](const char *At) { return unsigned(At - Text.begin()); };
  Outline Result{Conditionals(Text)};
  ArrayRef<Directive> All = Result.Ifs.Directives;
  const std::set<unsigned> OfStubs = findStubDirectives(File, *this);
  auto MakesStub = [&](const Directive &Each) {
    return OfStubs.contains(OffsetOf(Each.Text.begin()));
  };
  bool HasGuard = false;
  for (const Conditionals::Branch &Each : llvm::reverse(Result.Ifs.Branches)) {
    if (!Each.Close || MakesStub(All[Each.Open]))
      continue;
    const Directive &If = All[Each.Open], &Next = All[Each.Open + 1];
    bool IsAlone = If.Name.starts_with("if") && All[Each.Close].Name == "endif";
    bool DefinesWhatItTests = IsAlone && Next.is("define") &&
                              If.identifiers().size() == 1 &&
                              If.identifiers() == Next.identifiers();
    // `#ifndef TILE / #define TILE 4 / #endif` is a default, not a guard.
    HasGuard = DefinesWhatItTests && Each.Close - Each.Open + 1 == All.size() &&
               llvm::all_of(llvm::drop_begin(Next.Rest),
                            [](Word Part) { return Part.Text == "1"; });
    // Of a guard against reading twice, only its own macro may differ: that may
    // be a setting that has a file to itself.
    unsigned Begin = OffsetOf(If.Text.begin());
    if (HasGuard || (DefinesWhatItTests && Next.Rest.size() == 1))
      Result.Branches.push_back({Begin, OffsetOf(Next.Text.end())});
    else if (IsAlone ? !holdsForCuda(If) : !isOnlyWay(Each, Result.Ifs))
      Result.Branches.push_back(
          {Begin, OffsetOf(All[Each.Close].Text.begin())});
  }
  // A library defines macros amid its code only to stamp that code out.
  const bool IsLibrary =
      manager().isInSystemHeader(manager().getLocForStartOfFile(File));
  for (const Directive &Each : All.drop_front(HasGuard).drop_back(HasGuard))
    if (!MakesStub(Each) &&
        !(IsLibrary && (Each.is("define") || Each.is("undef"))))
      Result.Directives.push_back(OffsetOf(Each.Text.begin()));
  return Outlines.emplace(File, std::move(Result)).first->second;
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
