// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the uses that give a template its arguments.

#include "cuda-vectorize/Analysis/Instantiations.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

class Instantiations::Finder : public ProjectVisitor {
public:
  Finder(const Source &Src, llvm::DenseMap<const FunctionDecl *, Uses> &Found)
      : ProjectVisitor(Src), Library(Src.byLibraries()), Found(Found) {}

  bool TraverseDecl(const Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    const FunctionDecl *Pattern =
        Function ? Function->getTemplateInstantiationPattern() : nullptr;
    if (Function && Function->isDependentContext())
      return true;
    // A lambda's or a local class's function goes with the one around it.
    if (Pattern && User)
      Found[Pattern].Users.insert(User);
    if (Pattern && Src.isInProject(Pattern->getLocation()))
      Found[Pattern].Varies |= mayComeUnnamed(*Function) ||
                               ((!User || Function->getPrimaryTemplate()) &&
                                Library.mayUse(*Function));
    llvm::SaveAndRestore Inner(User, Pattern ? Pattern : User);
    llvm::SaveAndRestore Outside(
        IsInOtherTemplate,
        (!Function || Function->isImplicit()) &&
            (IsInOtherTemplate ||
             isa_and_nonnull<VarTemplateSpecializationDecl,
                             ClassTemplateSpecializationDecl>(D)));
    return ProjectVisitor::TraverseDecl(D);
  }

  // No expression spells the base that such a constructor is called for.
  bool
  VisitCXXInheritedCtorInitExpr(const CXXInheritedCtorInitExpr *Init) override {
    if (const FunctionDecl *Pattern =
            Init->getConstructor()->getTemplateInstantiationPattern())
      Found[Pattern].Varies = true;
    return true;
  }

  bool VisitExpr(const Expr *E) override {
    const auto *Call = dyn_cast<CallExpr>(E);
    const auto *Ref = dyn_cast<DeclRefExpr>(E);
    const auto *Construct = dyn_cast<CXXConstructExpr>(E);
    const auto *Used =
        dyn_cast_or_null<FunctionDecl>(Call        ? Call->getCalleeDecl()
                                       : Ref       ? Ref->getDecl()
                                       : Construct ? Construct->getConstructor()
                                                   : nullptr);
    const FunctionDecl *Pattern =
        Used ? Used->getTemplateInstantiationPattern() : nullptr;
    if (Call)
      Callees.insert(Call->getCallee()->IgnoreParenImpCasts());
    if (!Pattern || !Src.isInProject(Pattern->getLocation()))
      return true;
    // The type that its address is given may choose the other arguments.
    if (Ref && !Callees.contains(Ref) && Used->getPrimaryTemplate())
      Found[Pattern].Varies |=
          Ref->getNumTemplateArgs() <
          Used->getPrimaryTemplate()->getTemplateParameters()->size();
    if (User)
      Found[Pattern].Users.insert(User);
    // A discarded branch names what only another build instantiates.
    const bool IsOnlyNamed =
        !Used->isDefined() &&
        Used->getTemplateSpecializationKind() == TSK_ImplicitInstantiation;
    Found[Pattern].Varies |=
        IsOnlyNamed || IsInOtherTemplate || variesAt(*E, *Used);
    return true;
  }

  // Another build instantiates the branch that this one discards.
  bool VisitIfStmt(const IfStmt *If) override {
    if (User && If->isConstexpr())
      Found[User].Varies |=
          Src.buildsAt(If->getIfLoc()).ofValue(*If->getCond()) !=
          Variation::None;
    return true;
  }

private:
  /// Whether another build may get another instantiation without an expression
  /// that names it.
  bool mayComeUnnamed(const FunctionDecl &Function) const {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
    if ((Method && (Method->isVirtual() || isa<CXXDestructorDecl>(Method))) ||
        Function.getDeclName().isAnyOperatorNewOrDelete() ||
        (isa<CXXConversionDecl>(Function) && Function.getPrimaryTemplate()))
      return true;
    const SourceLocation At = Function.getPointOfInstantiation();
    return Function.getTemplateSpecializationKind() !=
               TSK_ImplicitInstantiation &&
           (At.isInvalid() ||
            Src.buildsAt(At).ofStatementFrom(At, *Function.getDeclContext()) !=
                Variation::None);
  }

  bool variesAt(const Expr &Use, const FunctionDecl &Used) const {
    Builds &Others = Src.buildsAt(Use.getBeginLoc());
    const auto *Call = dyn_cast<CallExpr>(&Use);
    if (Others.findUnseenCode(Use.getSourceRange()).isValid())
      return true;
    if (!Call || isa<CXXOperatorCallExpr>(Call))
      return Others.ofLookup(Use) != Variation::None;
    // Only an argument that a parameter is deduced from can change anything.
    const FunctionDecl *Pattern = Used.getTemplateInstantiationPattern();
    for (const auto &[Index, Argument] : llvm::enumerate(Call->arguments()))
      if ((Index >= Pattern->getNumParams() ||
           Pattern->getParamDecl(Index)->getType()->isDependentType()) &&
          std::max({Others.ofTypeOf(*Argument),
                    Others.ofToken(Argument->getBeginLoc()),
                    Others.ofToken(Argument->getExprLoc())}) != Variation::None)
        return true;
    return Others.ofLookup(*Call->getCallee()->IgnoreParenImpCasts()) !=
           Variation::None;
  }

  const LibraryUses &Library;
  llvm::DenseMap<const FunctionDecl *, Uses> &Found;
  const FunctionDecl *User = nullptr;
  llvm::DenseSet<const Expr *> Callees;
  /// Within a variable template, or a class template's initializers and
  /// implicit members.
  bool IsInOtherTemplate = false;
};

bool Instantiations::isClosed(
    const FunctionDecl &Pattern,
    llvm::SmallPtrSetImpl<const FunctionDecl *> &Visited) {
  if (!Visited.insert(&Pattern).second)
    return true;
  bool IsPrivate = !Pattern.isExternallyVisible() &&
                   Src.manager().isInMainFile(Pattern.getLocation());
  Uses Known = ByPattern->lookup(&Pattern);
  return (IsWholeProgram || IsPrivate) && !Known.Varies &&
         llvm::all_of(Known.Users, [&](const FunctionDecl *User) {
           return isClosed(*User, Visited);
         });
}

bool Instantiations::areAllSeen(const FunctionDecl &Instantiation) {
  const FunctionDecl *Pattern = Instantiation.getTemplateInstantiationPattern();
  if (!Pattern || isLambdaCallOperator(Pattern) ||
      (!IsWholeProgram && Pattern->isExternallyVisible()))
    return false;
  if (!ByPattern)
    Finder(Src, ByPattern.emplace()).TraverseAST(Src.context());
  llvm::SmallPtrSet<const FunctionDecl *, 8> Visited;
  return isClosed(*Pattern, Visited);
}

} // namespace cuda_vectorize
