// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds casts to vector types, and the values whose alignment the code checks.

#include "Collectors.h"
#include "cuda-vectorize/Match/Shapes.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize::flow {
namespace {

class CastCollector : public RunningCodeVisitor {
public:
  CastCollector(Slots &Unit, PointerUses &Uses)
      : RunningCodeVisitor(Unit), Uses(Uses) {}

  bool TraverseIfStmt(const IfStmt *If) override;
  bool TraverseSwitchStmt(const SwitchStmt *Switch) override;
  bool TraverseConditionalOperator(const ConditionalOperator *Choice) override;
  bool VisitExplicitCastExpr(const ExplicitCastExpr *Cast) override;
  bool VisitBinaryOperator(const BinaryOperator *Binary) override;
  bool VisitCallExpr(const CallExpr *Call) override;
  bool VisitReturnStmt(const ReturnStmt *) override;

  /// A test of a local also tests what the local was made from, and a test of a
  /// parameter tests the arguments that `Checks` pass.
  void spreadTests();

private:
  /// How sure it is that the code being visited runs for ordinary inputs.
  enum class Reach : uint8_t { Runs, Chosen, Dead };

  void traverseBranches(const Expr *Condition, const Stmt *Then,
                        const Stmt *Else);
  void markTested(const Expr &E);

  PointerUses &Uses;
  Reach Here = Reach::Runs;
  bool IsInConstantBranch = false;
  /// Functions that have had a chance to return from a chosen branch.
  llvm::DenseSet<const FunctionDecl *> MayHaveLeft;
  /// Casts whose result is only cast again.
  llvm::DenseSet<const Expr *> Intermediate;
  llvm::DenseSet<Key> Checks;
  std::vector<Key> Tested;
};

} // namespace

/// Whether `Condition` only checks ranges. Any other may select the code that
/// suits the pointer, in a way that cannot be followed.
static bool checksBounds(const Expr &Condition) {
  const auto *Binary =
      dyn_cast<BinaryOperator>(Condition.IgnoreParenImpCasts());
  if (Binary && Binary->isLogicalOp())
    return checksBounds(*Binary->getLHS()) && checksBounds(*Binary->getRHS());
  return Binary && Binary->isRelationalOp();
}

void CastCollector::traverseBranches(const Expr *Condition, const Stmt *Then,
                                     const Stmt *Else) {
  TraverseStmt(Condition);
  bool Holds = false;
  bool IsConstant =
      Condition && !Condition->isValueDependent() &&
      Condition->EvaluateAsBooleanCondition(Holds, Unit.Src.context());
  for (auto [Branch, RunsIf] : {std::pair(Then, true), {Else, false}}) {
    Reach Inside = Reach::Chosen;
    if (IsConstant)
      Inside = Holds == RunsIf ? Reach::Runs : Reach::Dead;
    else if (Condition && checksBounds(*Condition))
      Inside = Reach::Runs;
    llvm::SaveAndRestore Nested(Here, std::max(Here, Inside));
    llvm::SaveAndRestore Certain(IsInConstantBranch,
                                 IsConstant && Inside == Reach::Runs);
    TraverseStmt(Branch);
  }
}

bool CastCollector::TraverseIfStmt(const IfStmt *If) {
  TraverseStmt(If->getInit());
  traverseBranches(If->getCond(), If->getThen(), If->getElse());
  return true;
}

bool CastCollector::TraverseConditionalOperator(
    const ConditionalOperator *Choice) {
  traverseBranches(Choice->getCond(), Choice->getTrueExpr(),
                   Choice->getFalseExpr());
  return true;
}

bool CastCollector::TraverseSwitchStmt(const SwitchStmt *Switch) {
  markTested(*Switch->getCond());
  llvm::SaveAndRestore Nested(Here, std::max(Here, Reach::Chosen));
  return RunningCodeVisitor::TraverseSwitchStmt(Switch);
}

bool CastCollector::VisitReturnStmt(const ReturnStmt *) {
  if (Here == Reach::Chosen || IsInConstantBranch)
    MayHaveLeft.insert(Unit.Current);
  return true;
}

void CastCollector::markTested(const Expr &E) {
  Build.valueOf(E).forEachNode([&](Key Id) { Tested.push_back(Id); });
}

bool CastCollector::VisitBinaryOperator(const BinaryOperator *Binary) {
  if (Binary->getLHS()->getType()->isIntegerType() &&
      llvm::is_contained({BO_Rem, BO_And, BO_EQ, BO_NE}, Binary->getOpcode())) {
    markTested(*Binary->getLHS());
    markTested(*Binary->getRHS());
  }
  return true;
}

bool CastCollector::VisitCallExpr(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee)
    return true;
  if (Here == Reach::Dead)
    Uses.DeadCalls.insert(Unit.siteOf(*Call));
  if (isa<CUDAKernelCallExpr>(Call))
    return true;
  if (Call->getType()->isBooleanType())
    for (const Expr *Argument : Call->arguments())
      markTested(*Argument);
  if (!Unit.isOwn(*Callee))
    return true;
  // A call that has no result may be there only to check its arguments.
  if (Call->getType()->isVoidType())
    Checks.insert(Unit.siteOf(*Call));
  // One that is given more than text may round that up, as to a pitch.
  if (Call->getType()->isIntegerType() && !isa<CXXMethodDecl>(Callee) &&
      llvm::all_of(Callee->parameters(), [](const ParmVarDecl *Each) {
        return innermostOf(Each->getType()).isCharType() &&
               Each->getType()->isPointerType();
      }))
    Uses.Inputs.insert(Unit.of(*Callee));
  return true;
}

bool CastCollector::VisitExplicitCastExpr(const ExplicitCastExpr *Cast) {
  const Expr &Operand = *Cast->getSubExpr();
  Intermediate.insert(Operand.IgnoreParenImpCasts());
  if (Cast->getCastKind() == CK_PointerToIntegral)
    markTested(Operand);
  if (Here != Reach::Runs || MayHaveLeft.contains(Unit.Current) ||
      Intermediate.contains(Cast))
    return true;

  ASTContext &Context = Src.context();
  QualType To = matchVectorCast(*Cast, Context);
  unsigned Alignment = To.isNull() || To->isIncompleteType()
                           ? 1
                           : Context.getTypeAlignInChars(To).getQuantity();
  if (Alignment == 1)
    return true;
  Uses.Casts.insert(
      {Unit.Hidden.placeOf(Cast->getBeginLoc()),
       Cast->isGLValue() ? Build.addressOf(Operand) : Build.valueOf(Operand),
       To.getUnqualifiedType().getAsString(Context.getPrintingPolicy()),
       Alignment, Unit.Current ? Unit.Current->getNameAsString() : ""});
  return true;
}

void CastCollector::spreadTests() {
  while (!Tested.empty()) {
    Node &Entry = Unit.Flows.Nodes[Tested.back()];
    Tested.pop_back();
    if (std::exchange(Entry.IsTested, true))
      continue;
    for (const Flow &Source : Entry.Flows)
      if (Entry.IsLocal || (Entry.Function && Checks.contains(Source.Call)))
        Source.Value.forEachNode([&](Key Id) { Tested.push_back(Id); });
  }
}

void collectVectorCasts(Slots &Unit, PointerUses &Uses) {
  CastCollector Collector(Unit, Uses);
  Collector.run();
  Unit.finish();
  Collector.spreadTests();
}

} // namespace cuda_vectorize::flow
