// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a skipped `#include` adds, given that this build may read the file too.

#include "BuildWalker.h"
#include "SkippedDeclarations.h"

using namespace clang;

namespace cuda_vectorize {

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

/// Substitution may fail in one order of declarations, and choose another
/// template. `All` adds what is no template.
void SkippedDeclarations::addWithMembers(const NamedDecl &Named, bool All) {
  const auto *Generic = dyn_cast<TemplateDecl>(&Named);
  const NamedDecl *Inner = Generic && Generic->getTemplatedDecl()
                               ? Generic->getTemplatedDecl()
                               : &Named;
  const FunctionDecl *Function = Named.getAsFunction();
  All |= Generic ||
         isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(
             Named);
  if (All)
    addUnreadable(spellingOf(Function ? *Function : Named));
  if (All && isa<NamespaceDecl>(Named))
    Nominated.insert(Named.getName());
  if (const auto *Class = dyn_cast<RecordDecl>(Inner))
    for (const Decl *Each : Class->decls())
      if (const auto *Member = dyn_cast<NamedDecl>(Each);
          Member && !Member->isImplicit() && !Member->getDeclName().isEmpty())
        addWithMembers(*Member, All);
}

/// Other builds swap the header with the declarations between it and the last
/// region. Both orders compile, so only a template, or a name with a rival,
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
      // A built-in operator is a rival too, and so is a declaration in a class.
      addWithMembers(*Named, !llvm::has_single_bit(Zones) ||
                                 !Named->getIdentifier() ||
                                 Named->isCXXClassMember());
      if (const FunctionDecl *Function = Named->getAsFunction();
          Named->isCXXClassMember())
        Names[spellingOf(Function ? *Function : *Named)].MaySpecializeMember =
            true;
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

bool SkippedDeclarations::isReset(StringRef Macro, SourceLocation Entry) const {
  return PopsMacros ||
         llvm::any_of(Resets.lookup(Macro), [&](SourceLocation At) {
           return Src.manager().isPointWithin(At, Reached, Entry);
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
  const SourceLocation Entry = SM.getLocForStartOfFile(Read);
  const TranslationUnitDecl &Unit = *Src.context().getTranslationUnitDecl();
  const bool IsLater =
      Read.isValid() && SM.isBeforeInTranslationUnit(Reached, Entry);
  const bool IsSwapped = IsLater && addRivalledNames(Read);
  const bool ReadsOtherwise =
      Read.isInvalid() ||
      (IsLater &&
       (MayBeEnclosed || usesLaterMacro(SM.getBufferData(Read), Entry) ||
        findEnclosing(Unit, Reached, Src) != findEnclosing(Unit, Entry, Src)));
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
        return Each.included().empty();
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
