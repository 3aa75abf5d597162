// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Looks at what takes each access: a copy, a reference or a deduced type.

#include "Bindings.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"

using namespace clang;

namespace cuda_vectorize {

/// Whether `E` is the load or a field of it, or has its value category from
/// one.
static bool yields(const Expr *E, const Expr *Load) {
  E = E->IgnoreUnlessSpelledInSource();
  const auto *Op = dyn_cast<BinaryOperator>(E);
  const auto *Member = dyn_cast<MemberExpr>(E);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return yields(Choice->getTrueExpr(), Load) ||
           yields(Choice->getFalseExpr(), Load);
  return Op && Op->isCommaOp() ? yields(Op->getRHS(), Load)
         : Member              ? yields(Member->getBase(), Load)
                               : E == Load;
}

bool bindsAsTemporary(const FunctionFacts &F, const Site &Load) {
  auto IsIt = [&](const Expr *E) {
    return E->isGLValue() && yields(E, Load.Hint);
  };
  auto Takes = [&](const FunctionDecl *Callee, const auto &Arguments) {
    return (!Callee ||
            llvm::is_contained({LibraryRole::Unknown, LibraryRole::Identity},
                               roleOf(*Callee))) &&
           llvm::any_of(Arguments, [&](const Expr *Each) {
             if (IsIt(Each))
               return Each->isXValue() || !Load.Type.isConstQualified();
             return Callee && !Load.Type.isConstQualified() &&
                    yields(Each, Load.Hint) &&
                    F.otherBuilds().mayPreferVariable(*Callee);
           });
  };
  auto Mirrors = [&](QualType Declared, const Expr *Value) {
    const AutoType *Deduced = Declared->getContainedAutoType();
    return Deduced && Deduced->isDecltypeAuto() && Value &&
           yields(Value, Load.Hint);
  };
  return anyNode(F.T.Function->getBody(), [&](const Stmt *S) {
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(S))
      return IsIt(Temporary) && Temporary->getExtendingDecl();
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      return Takes(Construct->getConstructor(), Construct->arguments());
    if (const auto *Return = dyn_cast<ReturnStmt>(S))
      return Mirrors(F.T.Function->getDeclaredReturnType(),
                     Return->getRetValue());
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      return llvm::any_of(Declaration->decls(), [&](const Decl *Each) {
        const auto *Variable = dyn_cast<VarDecl>(Each);
        return Variable && Mirrors(Variable->getType(), Variable->getInit());
      });
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call && Takes(Call->getDirectCallee(), Call->arguments());
  });
}

bool areOnlyCopied(const Trace &T, const Group &G) {
  llvm::DenseSet<const Expr *> Copied;
  // As a `__half` is, to be copied or converted.
  auto NoteBound = [&](const FunctionDecl *Callee, const Expr *Given) {
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Given);
    if (Callee && isFromToolchain(*Callee) && Cast &&
        Cast->getCastKind() == CK_NoOp && Cast->isGLValue() &&
        Cast->getType().isConstQualified() && isNumber(Cast->getType()))
      Copied.insert(Cast->getSubExpr()->IgnoreParens());
  };
  forEachNode(T.Function->getBody(), [&](const Stmt *S) {
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
        Cast && Cast->getCastKind() == CK_LValueToRValue)
      Copied.insert(Cast->getSubExpr()->IgnoreParens());
    else if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
      for (const Expr *Each : Made->arguments())
        NoteBound(Made->getConstructor(), Each);
    else if (const auto *Method = dyn_cast<CXXMemberCallExpr>(S))
      NoteBound(Method->getMethodDecl(), Method->getImplicitObjectArgument());
    else if (const auto *Call = dyn_cast<CallExpr>(S))
      for (const Expr *Each : Call->arguments())
        NoteBound(Call->getDirectCallee(), Each);
  });
  return llvm::all_of(G.Sites, [&](SiteId Id) {
    const Expr *Handle = T.Sites[Id].Handle->IgnoreParens();
    return !T.Sites[Id].IsPointer && Handle->getBeginLoc().isFileID() &&
           Copied.contains(Handle);
  });
}

bool reachOverloads(const Trace &T, const Group &G) {
  auto HoldsOne = [&](const Expr *Argument) {
    return (Argument->isGLValue() || Argument->getType()->isPointerType()) &&
           !isa<MaterializeTemporaryExpr>(Argument) &&
           anyNode(Argument, [&](const Stmt *Part) {
             return llvm::any_of(G.Sites, [&](SiteId Id) {
               return T.Sites[Id].Handle == Part;
             });
           });
  };
  auto IsOwn = [](const FunctionDecl *Callee) {
    return !Callee || !(Callee->isTrivial() || isFromToolchain(*Callee));
  };
  return anyNode(T.Function->getBody(), [&](const Stmt *S) {
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      return IsOwn(Construct->getConstructor()) &&
             llvm::any_of(Construct->arguments(), HoldsOne);
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      return llvm::any_of(Declaration->decls(), [&](const Decl *Each) {
        const auto *Alias = dyn_cast<VarDecl>(Each);
        return Alias && Alias->getType()->getContainedAutoType() &&
               Alias->hasInit() && HoldsOne(Alias->getInit());
      });
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Member = dyn_cast<CXXMemberCallExpr>(S);
    return Call && IsOwn(Call->getDirectCallee()) &&
           (llvm::any_of(Call->arguments(), HoldsOne) ||
            (Member && HoldsOne(Member->getImplicitObjectArgument())));
  });
}

} // namespace cuda_vectorize
