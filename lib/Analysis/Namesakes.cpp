// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Searches the specializations, bases and nested classes that a name passes.

#include "Namesakes.h"
#include "cuda-vectorize/Analysis/Templates.h"

using namespace clang;

namespace cuda_vectorize {

/// The class of the qualifier or object, before any conversion to a base.
static const CXXRecordDecl *classNamedBy(const Expr &Use) {
  const Expr *Name = &Use;
  if (const auto *Call = dyn_cast<CallExpr>(Name))
    Name = Call->getCallee()->IgnoreParenImpCasts();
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

namespace {

class NamesakeFinder {
public:
  explicit NamesakeFinder(const NamedDecl &Member) : Member(Member) {}

  /// Follows the name from `Class` to the member's own class.
  void follow(const CXXRecordDecl &Class) {
    for (const auto *In = &Class; In;
         In = dyn_cast<CXXRecordDecl>(In->getDeclContext()))
      if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(In))
        searchOtherDefinitions(*Instance, /*IsOuter=*/In != &Class);
    const auto *Owner = cast<CXXRecordDecl>(Member.getDeclContext());
    if (!Class.hasDefinition() || !Class.isDerivedFrom(Owner))
      return;
    for (const CXXBaseSpecifier &Each : Class.bases())
      if (const CXXRecordDecl *Base = Each.getType()->getAsCXXRecordDecl())
        follow(*Base);
    if (const CXXRecordDecl *Text = Class.getTemplateInstantiationPattern())
      for (const CXXBaseSpecifier &Each : Text->bases())
        if (Each.getType()->isDependentType() &&
            !isa_and_nonnull<ClassTemplateDecl>(templateOf(Each.getType())))
          search(Each.getType());
  }

  llvm::SetVector<const NamedDecl *> Found;

private:
  bool isNamesake(const NamedDecl &Other) const {
    const FunctionDecl *Method = Other.getUnderlyingDecl()->getAsFunction();
    return isa<CXXConstructorDecl, CXXConversionDecl>(Member)
               ? Method && !Method->isImplicit() &&
                     Method->getKind() == Member.getKind()
               : Other.getDeclName() == Member.getDeclName() &&
                     !(Method && Method->isImplicit());
  }

  void searchOtherDefinitions(const ClassTemplateSpecializationDecl &Instance,
                              bool IsOuter) {
    for (const CXXRecordDecl *Other :
         definitionsOf(*Instance.getSpecializedTemplate())) {
      if (!isTemplateInstantiation(Other->getTemplateSpecializationKind())) {
        if (Other != Instance.getTemplateInstantiationPattern())
          search(*Other, IsOuter);
        continue;
      }
      for (const Decl *Each : Other->decls())
        if (const FunctionDecl *Method = Each->getAsFunction();
            Method && isNamesake(*Method) &&
            Method->getTemplateSpecializationKind() ==
                TSK_ExplicitSpecialization)
          Found.insert(cast<NamedDecl>(Each));
    }
  }

  /// `IsOuter` if it is a class within this one that has the member.
  void search(const CXXRecordDecl &Class, bool IsOuter) {
    if (!Class.hasDefinition() || !Visited.insert({&Class, IsOuter}).second)
      return;
    bool HidesBases = false;
    for (const Decl *Each : Class.getDefinition()->decls()) {
      const auto *Named = dyn_cast<NamedDecl>(Each);
      if (Named && isNamesake(*Named)) {
        // What another definition inherits may be the member itself.
        if (Named != &Member || isa<ClassTemplateSpecializationDecl>(Class))
          Found.insert(Named);
        HidesBases |= !IsOuter && !isa<UnresolvedUsingValueDecl>(Named);
      } else if (IsOuter && Named && !Named->isImplicit()) {
        searchWithin(*Named);
      }
    }
    if (!HidesBases)
      for (const CXXBaseSpecifier &Base : Class.bases())
        search(Base.getType(), IsOuter);
  }

  void searchWithin(const NamedDecl &Nested) {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(&Nested))
      search(*Class, /*IsOuter=*/true);
    else if (const auto *Alias = dyn_cast<TypedefNameDecl>(&Nested))
      search(Alias->getUnderlyingType(), /*IsOuter=*/true);
    else if (const auto *Template = dyn_cast<ClassTemplateDecl>(&Nested))
      for (const CXXRecordDecl *Each : definitionsOf(*Template))
        search(*Each, /*IsOuter=*/true);
  }

  /// All classes that the type may stand for, or select among.
  void search(QualType Written, bool IsOuter = false) {
    Written = Written.getCanonicalType();
    if (const auto *Selected = dyn_cast<DependentNameType>(Written);
        Selected &&
        Selected->getQualifier().getKind() == NestedNameSpecifier::Kind::Type)
      return search(QualType(Selected->getQualifier().getAsType(), 0),
                    /*IsOuter=*/true);
    const auto *Generic = dyn_cast<TemplateSpecializationType>(Written);
    if (Generic)
      for (const TemplateArgument &Each : Generic->template_arguments())
        if (Each.getKind() == TemplateArgument::Type)
          search(Each.getAsType(), IsOuter);
    if (const auto *Template =
            dyn_cast_or_null<ClassTemplateDecl>(templateOf(Written))) {
      for (const CXXRecordDecl *Each : definitionsOf(*Template))
        if (!isTemplateInstantiation(Each->getTemplateSpecializationKind()))
          search(*Each, IsOuter);
    } else if (const CXXRecordDecl *Class = Written->getAsCXXRecordDecl()) {
      search(*Class, IsOuter);
    }
  }

  const NamedDecl &Member;
  llvm::DenseSet<std::pair<const CXXRecordDecl *, unsigned>> Visited;
};

} // namespace

SmallVector<const NamedDecl *> findNamesakes(const NamedDecl &Member,
                                             const Expr *Use) {
  const auto *Owner = dyn_cast<CXXRecordDecl>(Member.getDeclContext());
  if (!Owner)
    return {};
  NamesakeFinder Finder(Member);
  Finder.follow(*Owner);
  if (const CXXRecordDecl *Named = Use ? classNamedBy(*Use) : nullptr)
    Finder.follow(*Named);
  return {Finder.Found.begin(), Finder.Found.end()};
}

} // namespace cuda_vectorize
