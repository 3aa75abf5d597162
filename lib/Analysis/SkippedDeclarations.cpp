// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Gathers the skipped regions, and the namespaces that they bring into sight.

#include "SkippedDeclarations.h"
#include "BuildWalker.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/DeclFriend.h"

using namespace clang;

namespace cuda_vectorize {

static void addPlace(SkippedDeclarations::Unread &Part, SourceLocation Where) {
  if (Part.Places.insert(Where).second)
    for (SkippedDeclarations::Unread *Each : Part.Includes)
      addPlace(*Each, Where);
}

SkippedDeclarations::SkippedDeclarations(const Source &Src) : Src(Src) {
  const SourceManager &SM = Src.manager();
  findResets();
  for (SourceRange Range : Src.log().Skipped) {
    const SourceLocation Where = Range.getBegin();
    if (!Src.isInProject(Where))
      continue;
    Unread &Region = Regions[Where] = {RawText(Src.wordsBefore(Range))};
    Reached = Where;
    addText(Region, *SM.getFileEntryRefForID(SM.getFileID(Where)));
    addPlace(Region, Where);
    for (const Directive &Each : Region.Text.Directives)
      if (Each.is("define"))
        Names[Each.Rest[0].Text].Definitions.emplace_back(Each.Rest);
  }
  for (StringRef Name : MacroTexts.keys())
    MacroNames.insert(Name);
  for (const auto &[Name, State] : Src.log().Macros->macros())
    if (!definitionsOfMacro(Name->getName(), Src).empty())
      MacroNames.insert(Name->getName());
  countInMacros();
  addFunctionNames(*Src.context().getTranslationUnitDecl());
  findChosenDirectives(*Src.context().getTranslationUnitDecl());
  for (size_t Known = 0; Known != Nominated.size();) {
    Known = Nominated.size();
    followNominations(*Src.context().getTranslationUnitDecl(), false);
  }
  if (!Nominated.empty())
    addNominated(*Src.context().getTranslationUnitDecl(), false);
}

void SkippedDeclarations::addFunctionNames(const DeclContext &Scope) {
  for (const Decl *Each : Scope.decls()) {
    if (!Src.isInProject(Each->getLocation()))
      continue;
    if (const auto *Friend = dyn_cast<FriendDecl>(Each);
        Friend && Friend->getFriendDecl())
      Each = Friend->getFriendDecl();
    if (const auto *Generic = dyn_cast<RedeclarableTemplateDecl>(Each))
      Each = Generic->getTemplatedDecl();
    if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(Each))
      addFunctionNames(*cast<DeclContext>(Each));
    const auto *Function = dyn_cast<FunctionDecl>(Each);
    if (Function)
      Functions[spellingOf(*Function)].push_back(Function);
    if (Function && Function->getIdentifier())
      FunctionNames.insert(Function->getName());
  }
}

ArrayRef<const FunctionDecl *>
SkippedDeclarations::namesakesOf(const FunctionDecl &Function) const {
  auto Found = Functions.find(spellingOf(Function));
  return Found == Functions.end() ? ArrayRef<const FunctionDecl *>()
                                  : ArrayRef(Found->second);
}

/// Whether a macro, or an alias that other builds may change, is in the name.
static bool isChosen(const NamedDecl &Space, SourceLocation Named,
                     const SkippedDeclarations &Skipped) {
  const auto *Alias = dyn_cast<NamespaceAliasDecl>(&Space);
  return Named.isMacroID() ||
         (Alias &&
          (Skipped[Alias->getName()].AsDeclaration != Variation::None ||
           isChosen(*Alias->getAliasedNamespace(), Alias->getTargetNameLoc(),
                    Skipped)));
}

/// Whether skipped text with a `using` or an `#include` borders on the branch
/// around the place.
static bool hasRivalBranch(SourceLocation Where, const Source &Src) {
  const SourceManager &SM = Src.manager();
  auto Meet = [&](SourceLocation End, SourceLocation Begin) {
    return SM.getFileID(End) == SM.getFileID(Begin) &&
           llvm::AbsoluteDifference(SM.getSpellingLineNumber(End),
                                    SM.getSpellingLineNumber(Begin)) <= 1;
  };
  const SourceRange Branch = Src.branchAround(Where);
  return Branch.isValid() &&
         llvm::any_of(Src.log().Skipped, [&](SourceRange Other) {
           return (Meet(Other.getEnd(), Branch.getBegin()) ||
                   Meet(Branch.getEnd(), Other.getBegin())) &&
                  llvm::any_of(Src.wordsBefore(Other), [](const Word &Each) {
                    return Each.Text == "using" || Each.Text == "include";
                  });
         });
}

void SkippedDeclarations::findChosenDirectives(const DeclContext &Scope) {
  for (const Decl *Each : Scope.decls()) {
    if (!Src.isInProject(Each->getLocation()))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(Each))
      findChosenDirectives(*cast<DeclContext>(Each));
    else if (const auto *Using = dyn_cast<UsingDirectiveDecl>(Each);
             Using && !Using->isImplicit() &&
             (Src.findDirective(Using->getSourceRange()).isValid() ||
              hasRivalBranch(Using->getLocation(), Src) ||
              isChosen(*Using->getNominatedNamespaceAsWritten(),
                       Using->getIdentLocation(), *this)))
      Nominated.insert(Using->getNominatedNamespace()->getName());
  }
}

/// A declaration that has no text which could be judged.
void SkippedDeclarations::addUnreadable(StringRef Name) {
  Alternatives &Entry = Names[Name];
  Entry.AsDeclaration = Variation::Anything;
  Entry.Texts.emplace_back();
}

/// To name a namespace is to name those that it names, or is an alias of.
void SkippedDeclarations::followNominations(const DeclContext &Scope,
                                            bool IsNominated) {
  for (const Decl *Each : Scope.decls()) {
    if (!Src.isInProject(Each->getLocation()))
      continue;
    if (const auto *Using = dyn_cast<UsingDirectiveDecl>(Each);
        Using && IsNominated && !Using->isImplicit())
      Nominated.insert(Using->getNominatedNamespace()->getName());
    else if (const auto *Alias = dyn_cast<NamespaceAliasDecl>(Each);
             Alias && Nominated.contains(Alias->getName()))
      Nominated.insert(Alias->getNamespace()->getName());
    else if (const auto *Inner = dyn_cast<NamespaceDecl>(Each))
      followNominations(*Inner,
                        IsNominated || Nominated.contains(Inner->getName()));
    else if (isa<LinkageSpecDecl>(Each))
      followNominations(*cast<DeclContext>(Each), IsNominated);
  }
}

/// What such a namespace holds may take the place of a namesake.
void SkippedDeclarations::addNominated(const DeclContext &Scope,
                                       bool IsNominated) {
  for (const Decl *Each : Scope.decls()) {
    const auto *Named = dyn_cast<NamedDecl>(Each);
    if (!Src.isInProject(Each->getLocation()))
      continue;
    if (IsNominated && Named)
      addUnreadable(Named->getNameAsString());
    if (const auto *Inner = dyn_cast<NamespaceDecl>(Each))
      addNominated(*Inner, IsNominated || Nominated.contains(Inner->getName()));
    else if (isa<EnumDecl, LinkageSpecDecl>(Each))
      addNominated(*cast<DeclContext>(Each), IsNominated);
  }
}

const SkippedDeclarations::Alternatives &
SkippedDeclarations::operator[](StringRef Name) const {
  static const Alternatives None;
  auto Found = Names.find(Name);
  return Found == Names.end() ? None : Found->second;
}

void SkippedDeclarations::addText(Unread &Part, FileEntryRef File) {
  for (const Directive &Each : Part.Text.Directives)
    if (Each.is("define")) {
      addMacro(MacroText(Each.Rest));
      MacroTexts[Each.Rest[0].Text].emplace_back(Each.Rest);
    } else if (Each.is("undef")) {
      if (const MacroInfo *Macro = Src.macroNamed(Each.Rest[0].Text, Reached);
          Macro && Macro->getNumTokens() <= 1)
        Unguarded.insert(Src.manager().getFileEntryForID(
            Src.manager().getFileID(Macro->getDefinitionLoc())));
    } else if (Unread *Header = addIncluded(
                   headerOf(Each), File,
                   Part.MayBeEnclosed || (!Part.Text.Code.empty() &&
                                          Part.Text.Code.front().Text.data() <
                                              Each.Text.data()))) {
      Part.Includes.push_back(Header);
      if (Header->OnlyFor.isValid())
        Part.OnlyFor = Reached;
    }
  std::vector<Word> Expanded;
  expand(Part.Text.Code, Expanded);
  Current = &Part;
  addDeclarations(Expanded);
}

} // namespace cuda_vectorize
