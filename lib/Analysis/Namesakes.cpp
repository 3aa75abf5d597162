// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Searches the specializations and bases that a name passes.

#include "Namesakes.h"
#include "cuda-vectorize/Analysis/Templates.h"

using namespace clang;

namespace cuda_vectorize {

static const Expr *nameIn(const Expr &Use) {
  const auto *Call = dyn_cast<CallExpr>(&Use);
  return Call ? Call->getCallee()->IgnoreParenImpCasts() : &Use;
}

/// The class of the qualifier or object, before any conversion to a base.
static const CXXRecordDecl *classNamedBy(const Expr &Use) {
  const Expr *Name = nameIn(Use);
  const auto *Ref = dyn_cast<DeclRefExpr>(Name);
  const auto *Member = dyn_cast<MemberExpr>(Name);
  if (const NestedNameSpecifier Scope = Ref      ? Ref->getQualifier()
                                        : Member ? Member->getQualifier()
                                                 : std::nullopt)
    return Scope.getAsRecordDecl();
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Use);
  const Expr *Object = Operator ? Operator->getArg(0)
                       : Member ? Member->getBase()
                                : nullptr;
  return Object ? Object->IgnoreParenImpCasts()
                      ->getType()
                      ->getPointeeOrArrayElementType()
                      ->getAsCXXRecordDecl()
                : nullptr;
}

/// Whether the project gives this member of an instance a text of its own.
static bool hasOwnText(const Decl *Member) {
  auto IsExplicit = [](const auto *Each) {
    return Each &&
           Each->getTemplateSpecializationKind() == TSK_ExplicitSpecialization;
  };
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
    return Template->getMostRecentDecl()->isMemberSpecialization() ||
           llvm::any_of(Template->specializations(), IsExplicit);
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(Member))
    return Template->getMostRecentDecl()->isMemberSpecialization() ||
           isSpecialized(*Template);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Member))
    return IsExplicit(Class) || llvm::any_of(Class->decls(), hasOwnText);
  return IsExplicit(dyn_cast<FunctionDecl>(Member));
}

/// Whether the classes within it may be defined otherwise for other arguments.
static bool mayNestOthers(const ClassTemplateDecl &Template) {
  return isSpecialized(Template) ||
         llvm::any_of(Template.specializations(), [](const auto *Instance) {
           return llvm::any_of(Instance->decls(), [](const Decl *Each) {
             return isa<CXXRecordDecl, ClassTemplateDecl>(Each) &&
                    hasOwnText(Each);
           });
         });
}

/// Whether its template's arguments say which class it inherits the name from.
static bool selectsBase(const CXXRecordDecl &Class, DeclarationName Name) {
  const CXXRecordDecl *Text = Class.getTemplateInstantiationPattern();
  auto IsSelected = [](QualType Base) {
    return Base->isDependentType() &&
           !isa_and_nonnull<ClassTemplateDecl>(templateOf(Base));
  };
  return Text &&
         (llvm::any_of(Text->bases(),
                       [&](const CXXBaseSpecifier &Each) {
                         return IsSelected(Each.getType());
                       }) ||
          llvm::any_of(Text->lookup(Name), [&](const NamedDecl *Each) {
            const auto *Using = dyn_cast<UnresolvedUsingValueDecl>(Each);
            return Using &&
                   IsSelected(QualType(Using->getQualifier().getAsType(), 0));
          }));
}

/// Whether the qualifier finds a class in the base of a template, as in
/// `Derived<N>::Nested::`.
static bool inheritsScope(const Expr &Use) {
  const auto *Ref = dyn_cast<DeclRefExpr>(nameIn(Use));
  for (NestedNameSpecifier Scope = Ref ? Ref->getQualifier() : std::nullopt;
       Scope.getKind() == NestedNameSpecifier::Kind::Type;) {
    const CXXRecordDecl *Inner = Scope.getAsRecordDecl();
    Scope = Scope.getAsType()->getPrefix();
    const auto *Outer = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        Scope ? Scope.getAsRecordDecl() : nullptr);
    if (Inner && Outer && Outer->hasDefinition() && Outer->getNumBases() != 0 &&
        !Outer->Encloses(Inner))
      return true;
  }
  return false;
}

namespace {

class NamesakeFinder {
public:
  explicit NamesakeFinder(const NamedDecl &Member) : Member(Member) {}

  /// Follows the name from `Class` to the member's own class.
  void follow(const CXXRecordDecl &Class) {
    if (const auto *Instance =
            dyn_cast<ClassTemplateSpecializationDecl>(&Class))
      searchOtherDefinitions(*Instance);
    for (const DeclContext *In = Class.getDeclContext(); In->isRecord();
         In = In->getParent())
      if (const auto *Outer = dyn_cast<ClassTemplateSpecializationDecl>(In))
        Found.IsOpen |= mayNestOthers(*Outer->getSpecializedTemplate());
    const auto *Owner = cast<CXXRecordDecl>(Member.getDeclContext());
    if (!Class.hasDefinition() || !Class.isDerivedFrom(Owner))
      return;
    for (const CXXBaseSpecifier &Each : Class.bases())
      if (const CXXRecordDecl *Base = Each.getType()->getAsCXXRecordDecl())
        follow(*Base);
    Found.IsOpen |= selectsBase(Class, Member.getDeclName());
  }

  Namesakes Found;

private:
  bool isNamesake(const NamedDecl &Other) const {
    const FunctionDecl *Method = Other.getUnderlyingDecl()->getAsFunction();
    if (Method && Method->isImplicit())
      return false;
    return isa<CXXConstructorDecl, CXXConversionDecl>(Member)
               ? Method && Method->getKind() == Member.getKind()
               : Other.getDeclName() == Member.getDeclName();
  }

  void add(const NamedDecl &Other) {
    Found.All.insert(&Other);
    Found.IsOpen |= isa<FunctionDecl>(Member) &&
                    !Other.getUnderlyingDecl()->getAsFunction();
  }

  void searchOtherDefinitions(const ClassTemplateSpecializationDecl &Instance) {
    for (const CXXRecordDecl *Other :
         definitionsOf(*Instance.getSpecializedTemplate())) {
      if (!isTemplateInstantiation(Other->getTemplateSpecializationKind())) {
        if (Other != Instance.getTemplateInstantiationPattern())
          search(*Other);
        continue;
      }
      for (const Decl *Each : Other->decls())
        if (const auto *Named = dyn_cast<NamedDecl>(Each);
            Named && isNamesake(*Named) && hasOwnText(Named))
          add(*Named->getMostRecentDecl());
    }
  }

  void search(const CXXRecordDecl &Class) {
    if (!Class.hasDefinition() || !Visited.insert(&Class).second)
      return;
    bool HidesBases = false;
    for (const Decl *Each : Class.getDefinition()->decls())
      if (const auto *Named = dyn_cast<NamedDecl>(Each);
          Named && !isa<UsingDecl>(Named) && isNamesake(*Named)) {
        // What another definition inherits may be the member itself.
        if (Named != &Member || isa<ClassTemplateSpecializationDecl>(Class))
          add(*Named);
        HidesBases = true;
      }
    if (!HidesBases)
      for (const CXXBaseSpecifier &Base : Class.bases())
        searchBase(Base.getType());
  }

  void searchBase(QualType Written) {
    if (const CXXRecordDecl *Class = Written->getAsCXXRecordDecl();
        Class && !Written->isDependentType())
      return search(*Class);
    const auto *Template =
        dyn_cast_or_null<ClassTemplateDecl>(templateOf(Written));
    Found.IsOpen |= !Template;
    if (Template)
      for (const CXXRecordDecl *Each : definitionsOf(*Template))
        if (!isTemplateInstantiation(Each->getTemplateSpecializationKind()))
          search(*Each);
  }

  const NamedDecl &Member;
  llvm::DenseSet<const CXXRecordDecl *> Visited;
};

} // namespace

Namesakes findNamesakes(const NamedDecl &Member, const Expr *Use) {
  const auto *Owner = dyn_cast<CXXRecordDecl>(Member.getDeclContext());
  if (!Owner)
    return {};
  NamesakeFinder Finder(Member);
  Finder.follow(*Owner);
  if (const CXXRecordDecl *Named = Use ? classNamedBy(*Use) : nullptr;
      Named && Named != Owner)
    Finder.follow(*Named);
  Finder.Found.IsOpen |= Use && inheritsScope(*Use);
  return std::move(Finder.Found);
}

} // namespace cuda_vectorize
