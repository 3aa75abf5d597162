// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds code that one thread runs while its warp waits. That is a tail or a
/// result, and its accesses are too few to matter.

#include "cuda-vectorize/Cost/CostModel.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_vectorize {

/// Whether it has another value in each thread of a warp.
static bool isPosition(const Trace &T, const Expr *E) {
  const Evaluation *When = T.evaluationOf(E);
  std::optional<Polynomial> Stride =
      When ? T.Symbols.strideOf(When->Result.Sum) : std::nullopt;
  return Stride && T.Symbols.valueOf(*Stride).value_or(0) != 0;
}

/// Whether neither the thread's position nor memory goes into the value. The
/// trace forgets that of a variable which a loop or a branch assigns.
static bool isSameInWarp(const Trace &T, const Expr *E) {
  const SourceManager &SM = T.Function->getASTContext().getSourceManager();
  llvm::SetVector<const Expr *> Inputs;
  Inputs.insert(E);
  auto Differs = [&](const Stmt *S) {
    const VarDecl *Variable =
        isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
    if (!Variable || !Variable->hasLocalStorage())
      return StringRef(geometryNameOf(S)).starts_with("threadIdx") ||
             isa<ArraySubscriptExpr, CallExpr, MemberExpr>(S);
    if (Variable->hasInit())
      Inputs.insert(Variable->getInit());
    forEachNode(T.Function->getBody(), [&](const Stmt *Other) {
      const auto *Op = dyn_cast<BinaryOperator>(Other);
      if (Op && Op->isAssignmentOp() && variableOf(Op->getLHS()) == Variable &&
          SM.isBeforeInTranslationUnit(Op->getBeginLoc(), E->getBeginLoc()))
        Inputs.insert(Op->getRHS());
    });
    return !Variable->getType()->isIntegerType() ||
           T.Escaped.contains(Variable) ||
           (isa<ParmVarDecl>(Variable) &&
            !T.Function->hasAttr<CUDAGlobalAttr>());
  };
  for (size_t Next = 0; Next != Inputs.size();) { // It grows meanwhile.
    const Expr *Input = Inputs[Next++];
    if (const Evaluation *When = T.evaluationOf(Input);
        (!When || (T.Symbols.varianceOf(When->Result.Sum) & AlongWarp)) &&
        anyNode(Input, Differs))
      return false;
  }
  return true;
}

/// Whether the test gives `Outcome` in at most one thread of a warp.
static bool singlesOut(const Trace &T, const Expr *Test, bool Outcome) {
  Test = Test->IgnoreParens();
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Test);
      Cast && Cast->getCastKind() == CK_IntegralToBoolean)
    return !Outcome && isPosition(T, Cast->getSubExpr());
  if (const auto *Not = dyn_cast<UnaryOperator>(Test))
    return Not->getOpcode() == UO_LNot &&
           singlesOut(T, Not->getSubExpr(), !Outcome);
  if (const VarDecl *Flag = variableOf(Test))
    return Flag->getType().isConstQualified() && !isa<ParmVarDecl>(Flag) &&
           Flag->isLocalVarDecl() && Flag->hasInit() &&
           !mentions(Flag->getInit(), Flag) &&
           singlesOut(T, Flag->getInit(), Outcome);
  const auto *Op = dyn_cast<BinaryOperator>(Test);
  if (!Op)
    return false;
  const Expr *Left = Op->getLHS(), *Right = Op->getRHS();
  if (Op->getOpcode() == (Outcome ? BO_LAnd : BO_LOr))
    return singlesOut(T, Left, Outcome) || singlesOut(T, Right, Outcome);
  return Op->getOpcode() == (Outcome ? BO_EQ : BO_NE) &&
         ((isPosition(T, Left) && isSameInWarp(T, Right)) ||
          (isPosition(T, Right) && isSameInWarp(T, Left)));
}

std::vector<Span> findOneThreadCode(const FunctionFacts &F) {
  const Trace &T = F.T;
  auto SendsOthersAway = [&](const Step &Each) {
    const auto *If = dyn_cast<IfStmt>(Each.Statement);
    return If && isBareReturn(*If->getThen(), F.Context) &&
           singlesOut(T, If->getCond(), /*Outcome=*/false);
  };
  std::vector<Span> Found;
  for (const Block &B : T.Blocks) {
    const auto [Test, Outcome] = T.Scopes[B.Scope].Taken;
    ArrayRef<Step> Steps = B.Steps;
    if (!Test || !singlesOut(T, Test, Outcome))
      Steps = Steps.drop_until(SendsOthersAway);
    if (!Steps.empty())
      Found.push_back({F.offsetOf(Steps.front().Statement->getBeginLoc()),
                       F.offsetOf(Steps.back().Statement->getEndLoc())});
  }
  return Found;
}

} // namespace cuda_vectorize
