// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a skipped `#include` adds, given that this build may read the file too.

#include "BuildWalker.h"
#include "SkippedDeclarations.h"

using namespace clang;

namespace cuda_vectorize {

StringRef SkippedDeclarations::headerOf(const Directive &Each) const {
  const MacroInfo *Macro =
      Each.is("include") && Each.Rest[0].Kind == tok::raw_identifier
          ? Src.macroNamed(Each.Rest[0].Text, Reached)
          : nullptr;
  if (!Macro || Macro->getNumTokens() != 1 ||
      Macro->tokens()[0].isNot(tok::string_literal))
    return Each.included();
  const Token &Name = Macro->tokens()[0];
  return {Src.manager().getCharacterData(Name.getLocation()),
          Name.getLength() - 1};
}

/// What another `#include` of a file may add. Clang knows a guard only if
/// nothing stands outside it.
static std::vector<Word> findUnreadWords(StringRef Text, bool WasRead,
                                         const Source &Src) {
  const Conditionals Ifs(Text);
  std::vector<Word> Words =
      lexWords(Text, nullptr, Src.context().getLangOpts());
  for (const Conditionals::Branch &Each : Ifs.Branches)
    if (Each.IsCommentedOut ||
        (WasRead && Each.IsGuard && Ifs.Directives[Each.Open].is("ifndef")))
      llvm::erase_if(Words, [&](const Word &Part) {
        // The branch ends after the `#` of its `#endif`, which must stay.
        return Each.holds(Part.Text.data() - Text.data() + 1);
      });
  return Words;
}

/// Calls `Visit` on all that a name may find outside classes and functions.
static void forEachGlobal(const DeclContext &Scope,
                          llvm::function_ref<void(const NamedDecl &)> Visit) {
  for (const Decl *Each : Scope.decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl, EnumDecl>(Each))
      forEachGlobal(*cast<DeclContext>(Each), Visit);
    if (const auto *Named = dyn_cast<NamedDecl>(Each);
        Named && Named->getLocation().isValid() &&
        (!isa<NamespaceDecl>(Named) || Named->isFirstDecl()))
      Visit(*Named);
  }
}

/// Other builds swap the header with the declarations between it and the last
/// region. Both orders compile, so outside templates only a name with a rival
/// changes meaning. Returns whether there are any such declarations.
bool SkippedDeclarations::addRivalledNames(FileID Header) {
  const SourceManager &SM = Src.manager();
  enum Zone : uint8_t { Between = 1, Inside = 2, Elsewhere = 4 };
  auto ZoneOf = [&](const Decl &Each) {
    if (SM.isBeforeInTranslationUnit(Each.getEndLoc(), Reached) ||
        SM.isBeforeInTranslationUnit(SM.getLocForEndOfFile(Header),
                                     Each.getLocation()))
      return Elsewhere;
    return SM.isBeforeInTranslationUnit(Each.getLocation(),
                                        SM.getLocForStartOfFile(Header))
               ? Between
               : Inside;
  };
  const TranslationUnitDecl &Unit = *Src.context().getTranslationUnitDecl();
  llvm::MapVector<DeclarationName,
                  std::pair<SmallVector<const NamedDecl *, 1>, unsigned>>
      Moved;
  SmallVector<const UsingDirectiveDecl *> Directives;
  bool IsSwapped = false;
  forEachGlobal(Unit, [&](const NamedDecl &Each) {
    if (!Src.isInProject(Each.getLocation()) || Each.getEndLoc().isInvalid() ||
        ZoneOf(Each) == Elsewhere)
      return;
    IsSwapped |= ZoneOf(Each) == Between;
    if (const auto *Using = dyn_cast<UsingDirectiveDecl>(&Each))
      Directives.push_back(Using);
    else if (!Each.getDeclName().isEmpty())
      Moved[Each.getDeclName()].first.push_back(&Each);
  });
  if (!IsSwapped)
    return false;
  forEachGlobal(Unit, [&](const NamedDecl &Each) {
    if (auto *Found = Moved.find(Each.getDeclName()); Found != Moved.end())
      Found->second.second |=
          Each.getEndLoc().isValid() ? ZoneOf(Each) : Elsewhere;
  });
  for (const auto &[Namesakes, Zones] : llvm::make_second_range(Moved))
    for (const NamedDecl *Named : Namesakes) {
      const FunctionDecl *Function = Named->getAsFunction();
      const std::string Name = spellingOf(Function ? *Function : *Named);
      // A built-in operator is a rival too, and so is a declaration in a class.
      if (llvm::has_single_bit(Zones) && Named->getIdentifier() &&
          !Named->isCXXClassMember())
        continue;
      addUnreadable(Name);
      Names[Name].MaySpecializeMember |= Named->isCXXClassMember();
      if (isa<NamespaceDecl>(Named))
        Nominated.insert(Name);
    }
  for (const UsingDirectiveDecl *Each : Directives)
    Nominated.insert(Each->getNominatedNamespace()->getName());
  return true;
}

/// Clang keeps no record of an `#undef` of what is not defined.
void SkippedDeclarations::findResets() {
  const SourceManager &SM = Src.manager();
  for (const auto &[Path, File] : Src.projectFiles()) {
    const StringRef Text = SM.getBufferData(File);
    if (const size_t At = Text.find("pop_macro"); At != StringRef::npos)
      PopsMacros |= Src.isInProject(SM.getComposedLoc(File, At));
    if (Text.contains("undef"))
      for (const Directive &Each : Conditionals(Text).Directives)
        if (Each.is("undef"))
          Resets[Each.Rest[0].Text].push_back(
              SM.getComposedLoc(File, Each.Text.data() - Text.data()));
  }
}

bool SkippedDeclarations::isReset(StringRef Macro, SourceLocation Other) const {
  const SourceManager &SM = Src.manager();
  return PopsMacros ||
         llvm::any_of(Resets.lookup(Macro), [&](SourceLocation At) {
           return SM.isBeforeInTranslationUnit(At, Reached) !=
                  SM.isBeforeInTranslationUnit(At, Other);
         });
}

/// The innermost declaration around the place, if any.
static const Decl *findEnclosing(const DeclContext &Scope, SourceLocation At,
                                 const Source &Src) {
  for (const Decl *Each : Scope.decls())
    if (Each->getSourceRange().isValid() &&
        Src.isInProject(Each->getLocation()) &&
        Src.manager().isPointWithin(At, Each->getBeginLoc(),
                                    Each->getEndLoc())) {
      const auto *Inner = dyn_cast<DeclContext>(Each);
      const Decl *Deeper = Inner ? findEnclosing(*Inner, At, Src) : nullptr;
      return Deeper ? Deeper : Each;
    }
  return nullptr;
}

/// Whether the text, which this build reads at `Entry`, has a macro that is
/// defined or undefined on the way there from the last region.
bool SkippedDeclarations::usesLaterMacro(StringRef Text,
                                         SourceLocation Entry) const {
  llvm::SetVector<StringRef> Used;
  for (const Word &Each : lexWords(Text, nullptr, Src.context().getLangOpts()))
    if (Each.Kind == tok::raw_identifier)
      Used.insert(Each.Text);
  for (size_t Next = 0; Next != Used.size(); ++Next) {
    const MacroInfo *Macro = Src.macroNamed(Used[Next], Entry);
    if (Macro && !Src.isInProject(Macro->getDefinitionLoc()))
      continue;
    if (Macro != Src.macroNamed(Used[Next], Reached) ||
        isReset(Used[Next], Entry))
      return true;
    for (const Token &Each : Macro ? Macro->tokens() : ArrayRef<Token>())
      if (Each.is(tok::hashhash))
        return true;
      else if (Each.is(tok::identifier))
        Used.insert(Each.getIdentifierInfo()->getName());
  }
  return false;
}

/// Whether it has a template that is no primary class. A substitution into that
/// may fail in one order of declarations only, and so choose another.
static bool maySubstitute(StringRef Text, const Source &Src) {
  const std::vector<Word> Words =
      lexWords(Text, nullptr, Src.context().getLangOpts());
  bool IsInHead = false;
  for (const auto &[Index, Each] : llvm::enumerate(Words)) {
    IsInHead |= Each.Text == "template";
    if ((Each.Kind == tok::l_brace || Each.Kind == tok::semi) &&
        std::exchange(IsInHead, false) &&
        (Index < 2 ||
         !llvm::is_contained({"struct", "class"}, Words[Index - 2].Text)))
      return true;
  }
  return IsInHead;
}

/// Whether the header may mean something else in the last region than where
/// this build reads it.
bool SkippedDeclarations::readsOtherwise(FileID Header, bool IsSwapped,
                                         bool MayBeEnclosed) const {
  const SourceManager &SM = Src.manager();
  const SourceLocation Entry = SM.getLocForStartOfFile(Header);
  const StringRef Text = SM.getBufferData(Header);
  const TranslationUnitDecl &Unit = *Src.context().getTranslationUnitDecl();
  auto MayChangeScope = [&] {
    return MayBeEnclosed ||
           findEnclosing(Unit, Reached, Src) != findEnclosing(Unit, Entry, Src);
  };
  if (SM.isBeforeInTranslationUnit(Reached, Entry))
    return (IsSwapped && maySubstitute(Text, Src)) ||
           usesLaterMacro(Text, Entry) || MayChangeScope();
  const SourceLocation End = SM.getLocForEndOfFile(Header);
  if (SM.isBeforeInTranslationUnit(Reached, End))
    return false;
  const SourceRange Branch = Src.branchAround(Entry);
  const bool MayBeFirst = Branch.isValid() && SM.isBeforeInTranslationUnit(
                                                  Branch.getEnd(), Reached);
  return (MayBeFirst && MayChangeScope()) ||
         llvm::any_of(
             Conditionals(Text).Directives, [&](const Directive &Each) {
               return Each.is("define") && isReset(Each.Rest[0].Text, End);
             });
}

SkippedDeclarations::Unread *
SkippedDeclarations::addIncluded(StringRef Header, FileEntryRef From,
                                 bool MayBeEnclosed) {
  if (Header.empty())
    return nullptr;
  const SourceManager &SM = Src.manager();
  HeaderSearch &Search = Src.log().Macros->getHeaderSearchInfo();
  ConstSearchDirIterator Folder = nullptr;
  OptionalFileEntryRef File =
      Search.LookupFile(Header.drop_front(), SourceLocation(), Header[0] == '<',
                        nullptr, &Folder, {{From, From.getDir()}}, nullptr,
                        nullptr, nullptr, nullptr, nullptr, nullptr);
  if (!File || SrcMgr::isSystem(Search.getFileDirFlavor(*File)))
    return nullptr;
  std::list<Unread> &Known = Included[*File];
  if (!Known.empty() && (Known.back().OnlyFor.isInvalid() ||
                         (Known.back().OnlyFor == Reached &&
                          Known.back().MayBeEnclosed >= MayBeEnclosed)))
    return &Known.back();
  const FileID Read = SM.hasFileInfo(*File) && !Unguarded.contains(*File)
                          ? SM.translateFile(*File)
                          : FileID();
  const bool IsLater =
      Read.isValid() &&
      SM.isBeforeInTranslationUnit(Reached, SM.getLocForStartOfFile(Read));
  const bool IsSwapped = IsLater && addRivalledNames(Read);
  const bool ReadsOtherwise =
      Read.isInvalid() || readsOtherwise(Read, IsSwapped, MayBeEnclosed);
  const bool AddsNoCode =
      !ReadsOtherwise && Search.isFileMultipleIncludeGuarded(*File);
  if (AddsNoCode && !IsLater)
    return nullptr;
  Unread &Part = Known.emplace_back();
  Part.MayBeEnclosed = MayBeEnclosed;
  if (IsLater)
    Part.OnlyFor = Reached;
  if (auto Buffer = SM.getFileManager().getBufferForFile(*File)) {
    StringRef Text = Buffers.emplace_back(std::move(*Buffer))->getBuffer();
    Part.Text = RawText(findUnreadWords(
        Text, !ReadsOtherwise && !IsSwapped && !AddsNoCode, Src));
    if (AddsNoCode)
      Part.Text.Code.clear();
    // What it includes may read otherwise, though it does not itself.
    if (AddsNoCode && !IsSwapped)
      llvm::erase_if(Part.Text.Directives, [](const Directive &Each) {
        return !Each.is("include") && Each.included().empty();
      });
    // A build that has read it before keeps what was defined in between.
    for (const Directive &Each : Part.Text.Directives)
      if (IsLater && ReadsOtherwise &&
          (Each.is("define") || Each.is("undef")) &&
          definitionsOfMacro(Each.Rest[0].Text, Src).size() > Each.is("define"))
        Names[Each.Rest[0].Text].AsMacro = Variation::Anything;
    addText(Part, *File);
  }
  return &Part;
}

} // namespace cuda_vectorize
