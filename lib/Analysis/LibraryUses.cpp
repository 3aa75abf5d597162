// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Follows the template arguments of a library's functions to the project's
/// classes.

#include "cuda-vectorize/Analysis/LibraryUses.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Analysis/Templates.h"

using namespace clang;

namespace cuda_vectorize {

/// What all specializations of its template share.
static const Decl *textOf(const CXXRecordDecl &Class) {
  const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  const CXXRecordDecl &Written = Pattern ? *Pattern : Class;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Written);
  return (Instance ? Instance->getSpecializedTemplate()->getTemplatedDecl()
                   : &Written)
      ->getCanonicalDecl();
}

class LibraryUses::Finder : public ProjectVisitor {
public:
  Finder(const Source &Src, LibraryUses &Found)
      : ProjectVisitor(Src), Found(Found) {}

  bool TraverseDecl(const Decl *D) override {
    return (isa_and_nonnull<FunctionDecl>(D) && D->isTemplated()) ||
           ProjectVisitor::TraverseDecl(D);
  }

  // A library uses the project's definitions of its own traits.
  bool VisitCXXRecordDecl(const CXXRecordDecl *Class) override {
    if (Class->isThisDeclarationADefinition() &&
        !Src.isInProject(textOf(*Class)->getLocation()))
      add(Class);
    return true;
  }

  bool VisitExpr(const Expr *E) override {
    const auto *Construct = dyn_cast<CXXConstructExpr>(E);
    const auto *Used = Construct ? Construct->getConstructor()
                                 : dyn_cast_or_null<FunctionDecl>(namedBy(E));
    // A builtin, such as `std::forward`, calls nothing.
    if (!Used || Src.isInProject(Used->getLocation()) || Used->getBuiltinID())
      return true;
    if (const auto *Arguments = Used->getTemplateSpecializationArgs())
      add(Arguments->asArray());
    add(dyn_cast<CXXRecordDecl>(Used->getDeclContext()));
    return true;
  }

private:
  void add(ArrayRef<TemplateArgument> Arguments) {
    for (const TemplateArgument &Each : Arguments)
      if (Each.getKind() == TemplateArgument::Pack)
        add(Each.pack_elements());
      else if (Each.getKind() == TemplateArgument::Type)
        add(Each.getAsType());
      else if (Each.getKind() == TemplateArgument::Template)
        addAllOf(Each.getAsTemplate().getAsTemplateDecl());
  }

  void add(QualType Type) {
    Type = QualType(Type->getBaseElementTypeUnsafe(), 0);
    if (!Type->getPointeeType().isNull()) {
      add(Type->getPointeeType());
    } else if (const auto *Signature = Type->getAs<FunctionProtoType>()) {
      add(Signature->getReturnType());
      for (const QualType Each : Signature->param_types())
        add(Each);
    } else if (Type->isDependentType()) {
      addAllOf(templateOf(Type));
    } else {
      add(Type->getAsCXXRecordDecl());
    }
  }

  void addAllOf(const Decl *Template) {
    if (const auto *Class = dyn_cast_or_null<ClassTemplateDecl>(Template))
      for (const CXXRecordDecl *Each : definitionsOf(*Class))
        add(Each);
  }

  void add(const CXXRecordDecl *Class) {
    if (!Class || !Visited.insert(Class).second)
      return;
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
    if (Instance)
      add(Instance->getTemplateArgs().asArray());
    if (!Src.isInProject(Class->getLocation()))
      return add(dyn_cast<CXXRecordDecl>(Class->getDeclContext()));
    Found.Given[textOf(*Class)].push_back(Class);
    const CXXRecordDecl *Whole = Class->getDefinition();
    if (!Whole)
      return addAllOf(Instance ? Instance->getSpecializedTemplate() : nullptr);
    // Its members lead to its parts, and to what they take and give.
    for (const CXXBaseSpecifier &Base : Whole->bases())
      add(Base.getType());
    for (const Decl *Each : Whole->decls())
      if (isa<FieldDecl, CXXMethodDecl>(Each))
        add(cast<ValueDecl>(Each)->getType());
      else if (const auto *Alias = dyn_cast<TypedefNameDecl>(Each))
        add(Alias->getUnderlyingType());
      else if (!Each->isImplicit())
        add(dyn_cast<CXXRecordDecl>(Each));
  }

  LibraryUses &Found;
  llvm::DenseSet<const Decl *> Visited;
};

LibraryUses::LibraryUses(const Source &Src) : Src(Src) {
  Finder(Src, *this).TraverseAST(Src.context());
}

bool LibraryUses::mayUse(const FunctionDecl &Function) const {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    return !Src.isInProject(Method->getParent()->getLocation()) ||
           Given.contains(textOf(*Method->getParent()));
  // The type of an argument leads to these.
  return (Function.isOverloadedOperator() ||
          llvm::any_of(Function.redecls(),
                       [](const FunctionDecl *Each) {
                         return Each->getFriendObjectKind() != Decl::FOK_None;
                       })) &&
         !Given.empty();
}

bool LibraryUses::mayInstantiateAnew(const Decl &Text) const {
  const auto *Owner = dyn_cast<CXXRecordDecl>(Text.getDeclContext());
  if (!Owner || !Src.isInProject(Owner->getLocation()))
    return Text.getAsFunction() && mayUse(*Text.getAsFunction());
  auto IsInstance = [&](const Decl *Member) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Member);
    const auto *Field = dyn_cast<FieldDecl>(Member);
    const FunctionDecl *Pattern =
        Method ? Method->getTemplateInstantiationPattern() : nullptr;
    return Field ? Field->getLocation() == Text.getLocation() &&
                       Field->getInClassInitializer()
                 : declaresSameEntity(Pattern, &Text) && Method->isDefined();
  };
  return llvm::any_of(
      Given.lookup(textOf(*Owner)), [&](const CXXRecordDecl *Class) {
        const CXXRecordDecl *Whole = Class->getDefinition();
        const CXXRecordDecl *Pattern =
            Whole ? Whole->getTemplateInstantiationPattern() : nullptr;
        // Another definition of the template has other members.
        return !Whole ||
               (declaresSameEntity(Pattern ? Pattern : Whole, Owner) &&
                (Whole->isDependentContext() ||
                 llvm::none_of(Whole->decls(), IsInstance)));
      });
}

} // namespace cuda_vectorize
