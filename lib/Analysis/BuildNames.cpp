// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What else a name may stand for in another build.

#include "BuildWalker.h"
#include "Formulas.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_vectorize {

using enum Variation;

std::string spellingOf(const NamedDecl &Decl) {
  const auto *Function = dyn_cast<FunctionDecl>(&Decl);
  if (Function && Function->isOverloadedOperator())
    return "operator" +
           StringRef(getOperatorSpelling(Function->getOverloadedOperator()))
               .rtrim(")]")
               .str();
  if (isa<CXXConstructorDecl, CXXConversionDecl>(Decl))
    return spellingOf(*cast<NamedDecl>(Decl.getDeclContext()));
  return Decl.getIdentifier() ? Decl.getName().str() : "";
}

/// Whether another build may make another namespace inline in place of one that
/// holds the declaration.
bool Builds::isInChosenNamespace(const NamedDecl &Decl) {
  for (const DeclContext *In = Decl.getLexicalDeclContext(); In;
       In = In->getLexicalParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(In);
        Space && Space->isInline() &&
        (isConditional(Space->getFirstDecl()->getBeginLoc()) ||
         ofToken(Space->getFirstDecl()->getBeginLoc()) != None) &&
        llvm::none_of(Space->redecls(), [&](const NamespaceDecl *Part) {
          return Src.manager().isPointWithin(User, Part->getBeginLoc(),
                                             Part->getEndLoc());
        }))
      return true;
  return false;
}

const Builds::ProjectTypes &Builds::projectTypes() {
  struct Finder : ProjectVisitor {
    using ProjectVisitor::ProjectVisitor;
    bool VisitTypeDecl(const TypeDecl *Named) override {
      const auto *Class = dyn_cast<CXXRecordDecl>(Named);
      if (Class && Class->isCompleteDefinition() &&
          !Class->isDependentContext())
        Found.Classes.push_back(Class);
      if (!isa<TagDecl>(Named))
        Found.Aliases.insert(Named->getNameAsString());
      return true;
    }
    ProjectTypes Found;
  };
  if (!Types) {
    Finder All(Src);
    All.TraverseAST(Src.context());
    Types = std::move(All.Found);
  }
  return *Types;
}

/// The texts of the classes from which a name may find a member of `Owner`, and
/// of their bases.
static llvm::SetVector<const CXXRecordDecl *>
findRelatives(const CXXRecordDecl &Owner, ArrayRef<const CXXRecordDecl *> All) {
  llvm::SetVector<const CXXRecordDecl *> Classes, Texts;
  Classes.insert(&Owner);
  for (const CXXRecordDecl *Each : All)
    for (const auto *In = Each; In;
         In = dyn_cast<CXXRecordDecl>(In->getParent()))
      if (declaresSameEntity(In, &Owner) ||
          (In->getNumBases() != 0 && In->isDerivedFrom(&Owner)))
        Classes.insert(Each);
  for (size_t Next = 0; Next != Classes.size(); ++Next) {
    const CXXRecordDecl *Pattern =
        Classes[Next]->getTemplateInstantiationPattern();
    Texts.insert(Pattern ? Pattern : Classes[Next]);
    for (const CXXBaseSpecifier &Each : Classes[Next]->bases())
      if (const CXXRecordDecl *Base = Each.getType()->getAsCXXRecordDecl();
          Base && Base->hasDefinition())
        Classes.insert(Base->getDefinition());
  }
  return Texts;
}

/// Whether the class or one of its functions has that in its text.
static bool holds(const CXXRecordDecl &Class, SourceLocation Place) {
  const SourceManager &SM = Class.getASTContext().getSourceManager();
  auto IsWithin = [&](const Decl *Text) {
    const CharSourceRange Range = SM.getExpansionRange(Text->getSourceRange());
    return Range.isValid() &&
           SM.isPointWithin(Place, Range.getBegin(), Range.getEnd());
  };
  return IsWithin(&Class) ||
         llvm::any_of(Class.decls(), [&](const Decl *Member) {
           const FunctionDecl *Method = Member->getAsFunction();
           return Method && llvm::any_of(Method->redecls(), IsWithin);
         });
}

/// Whether a macro among its members has that word, and another definition.
bool Builds::mayGetFromMacro(const CXXRecordDecl &Class,
                             StringRef Member) const {
  const SourceLocation At = Class.getEndLoc();
  if (!Src.isInProject(At) || At.isMacroID())
    return false;
  const std::vector<Word> Text = Src.wordsOf(Class.getBraceRange());
  int Depth = 0;
  for (ArrayRef<Word> Rest = Text; !Rest.empty(); Rest = Rest.drop_front()) {
    Depth += llvm::is_contained({tok::l_paren, tok::l_brace}, Rest[0].Kind) -
             llvm::is_contained({tok::r_paren, tok::r_brace}, Rest[0].Kind);
    if (Depth != 1 || Rest[0].Kind != tok::raw_identifier ||
        !mayBeMacro(Rest[0].Text))
      continue;
    const llvm::StringSet<> Behind = wordsBehind(
        Rest.take_front(1 + leadingGroup(Rest.drop_front()).size()), At);
    if (Behind.contains(Member) &&
        llvm::any_of(Behind.keys(), [&](StringRef Name) {
          return Src.skipped()[Name].AsMacro != None;
        }))
      return true;
  }
  return false;
}

// Only related classes can give a member a rival, unless it is an operator that
// may be free. That they may be defined anew shows in the types through which
// it is named.
Variation Builds::ofNamesakes(const NamedDecl &Decl) {
  const SkippedDeclarations::Alternatives &Others =
      Src.skipped()[spellingOf(Decl)];
  const StringRef Name = Decl.getIdentifier() ? Decl.getName() : "operator";
  const auto *Owner =
      dyn_cast<CXXRecordDecl>(Decl.getDeclContext()->getRedeclContext());
  if (!Owner || !Owner->hasDefinition() ||
      (Others.AsDeclaration == None && !Src.skipped()[Name].IsInMacro))
    return Others.AsDeclaration;
  const llvm::SetVector<const CXXRecordDecl *> Relatives =
      findRelatives(*Owner, projectTypes().Classes);
  const bool MayBeFree =
      !llvm::is_contained({OO_None, OO_Call, OO_Subscript, OO_Arrow, OO_Equal},
                          Decl.getDeclName().getCXXOverloadedOperator());
  bool IsRivalled =
      Others.MaySpecializeMember ||
      (MayBeFree && llvm::any_of(Others.Texts, [&](ArrayRef<Word> Text) {
         return mayTakeObjectOf(Text, Relatives.getArrayRef());
       }));
  for (const CXXRecordDecl *Class : Relatives) {
    if (mayGetFromMacro(*Class, Name))
      return Anything;
    for (const SkippedDeclarations::Unread *Part : Others.Parts)
      for (SourceLocation Place : Part->Places)
        IsRivalled = IsRivalled || holds(*Class, Place);
  }
  return IsRivalled ? Others.AsDeclaration : None;
}

/// Of the bases through which any class inherits it. A name does not show
/// through which class it was found.
Variation Builds::ofInheriting(const NamedDecl &Member) {
  const auto *Owner =
      dyn_cast<CXXRecordDecl>(Member.getDeclContext()->getRedeclContext());
  if (!Owner || isa<FieldDecl, CXXConstructorDecl>(Member))
    return None;
  Variation Found = None;
  for (const CXXRecordDecl *Heir : projectTypes().Classes)
    if (Heir->getNumBases() != 0 && Heir->isDerivedFrom(Owner))
      Found = std::max(Found, ofBases(Heir));
  // With other numbers, a function keeps its text; the tracer follows that.
  return Found == Values && Member.getAsFunction() ? None : Found;
}

/// Whether it specializes a template, whose own text other builds may use in
/// its place, and no other.
bool Builds::mayOnlyBeLeftOut(const FunctionDecl &Function) {
  const FunctionTemplateDecl *Primary = Function.getPrimaryTemplate();
  const SkippedDeclarations::Alternatives &Others =
      Src.skipped()[spellingOf(Function)];
  return Primary && !Function.isCXXClassMember() && Function.getBody() &&
         Function.getTemplateSpecializationKind() ==
             TSK_ExplicitSpecialization &&
         Function.getBody()->getBeginLoc().isFileID() &&
         std::max({Others.AsMacro, Others.AsDeclaration,
                   ofName(*Primary->getTemplatedDecl())}) == None;
}

/// As `typedef unsigned char uchar`, which an `#if` leaves out where a system
/// header has it.
static bool isCustomary(const NamedDecl &Decl) {
  const auto *Alias = dyn_cast<TypedefNameDecl>(&Decl);
  const auto *Type =
      Alias ? dyn_cast<BuiltinType>(Alias->getUnderlyingType()) : nullptr;
  StringRef Name = Type ? Alias->getName() : "";
  return Name.consume_front("u") &&
         Alias->getTypeSourceInfo()->getTypeLoc().getEndLoc().isFileID() &&
         Type->getName(Decl.getASTContext().getPrintingPolicy()) ==
             ("unsigned " + Name).str();
}

/// Whether a function or a class that other builds replace computes in all.
bool Builds::onlyChangesFormulas(const NamedDecl &Decl) {
  const auto *Function = dyn_cast<FunctionDecl>(&Decl);
  const auto *Template = dyn_cast<ClassTemplateDecl>(&Decl);
  const auto *Class =
      Template ? Template->getTemplatedDecl() : dyn_cast<CXXRecordDecl>(&Decl);
  const FunctionDecl *Pattern =
      Function ? Function->getTemplateInstantiationPattern() : nullptr;
  if (!Src.hasAllIncluders() &&
      isFromIncluder(Pattern ? Pattern->getLocation() : Decl.getLocation()))
    return false;
  return Class ? isFormulaClassInAllBuilds(*Class, Src)
               : Function && !Function->isCXXClassMember() &&
                     (mayOnlyBeLeftOut(*Function) ||
                      isFormulaInAllBuilds(*Function, Src));
}

Variation Builds::ofName(const NamedDecl &Decl) {
  return remember(Question::Name, &Decl, [&] {
    const SkippedDeclarations::Alternatives &Others =
        Src.skipped()[spellingOf(Decl)];
    // What repeats a library's typedef cannot give it another meaning.
    if (Decl.isImplicit() ||
        isFromToolchain(*cast<NamedDecl>(
            isa<TypedefDecl>(Decl) ? Decl.getCanonicalDecl() : &Decl)))
      return Others.AsMacro;
    if (isCustomary(Decl) && Others.AsDeclaration == None)
      return Others.AsMacro;
    if (!isa<FieldDecl>(Decl) && !Decl.getParentFunctionOrMethod() &&
        isInChosenNamespace(Decl))
      return Anything;
    const auto *Variable = dyn_cast<VarDecl>(&Decl);
    const auto *Function = dyn_cast<FunctionDecl>(&Decl);
    if (const FunctionDecl *Pattern =
            Function ? Function->getTemplateInstantiationPattern() : nullptr)
      Function = Pattern;
    // A declaration elsewhere cannot hide a field or a local.
    bool IsNested = isa<FieldDecl>(Decl) || Decl.getParentFunctionOrMethod();
    Variation Found =
        std::max({Others.AsMacro, IsNested ? None : ofNamesakes(Decl),
                  ofInheriting(Decl)});
    for (const clang::Decl *Each : (Function ? Function : &Decl)->redecls()) {
      const auto *Tag = dyn_cast<TagDecl>(Each);
      if (Tag && !Tag->isThisDeclarationADefinition())
        continue;
      // It may be written by a macro, but is not replaced with its name alone.
      SourceLocation Body = Function && Function->getBody()
                                ? Function->getBody()->getBeginLoc()
                                : Each->getLocation();
      if (isConditional(Each->getLocation()) ||
          (!Src.hasAllIncluders() && isFromIncluder(Each->getLocation())) ||
          ofToken(Body) != None)
        Found = std::max({Found, Values, Others.AsDeclaration});
    }
    if (Found != None && onlyChangesFormulas(Decl))
      return Values;
    // The members of such a class differ with it.
    if (const auto *Owner =
            dyn_cast<ClassTemplateSpecializationDecl>(Decl.getDeclContext());
        Found == None && Owner && isa<FunctionDecl, VarDecl>(Decl) &&
        ofName(*Owner->getSpecializedTemplate()) == Values) {
      if (Function && isFormulaInAllBuilds(cast<FunctionDecl>(Decl), Src))
        return Values;
      Found = Values;
    }
    bool HoldsValue =
        isa<TypedefNameDecl, EnumDecl, EnumConstantDecl, FieldDecl>(Decl) ||
        Variable;
    bool MayStopBeingInteger = Others.MayBeNoInteger && Variable &&
                               Variable->getType()->isIntegerType();
    return Found != None && (!HoldsValue || MayStopBeingInteger) ? Anything
                                                                 : Found;
  });
}

} // namespace cuda_vectorize
