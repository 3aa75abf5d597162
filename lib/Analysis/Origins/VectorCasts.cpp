// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds casts to vector types, and the values whose alignment the code checks.

#include "Collectors.h"
#include "clang/AST/Attr.h"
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

  /// A test of a local also tests what the local was made from.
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

/// Whether a function's name suggests that it checks or makes an alignment.
static bool soundsAligning(const FunctionDecl &Function) {
  std::string Name = StringRef(Function.getNameAsString()).lower();
  for (StringRef Word : {"align", "pitch", "stride", "round", "pad"})
    if (StringRef(Name).contains(Word))
      return true;
  return false;
}

bool CastCollector::VisitCallExpr(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee)
    return true;
  if (Here == Reach::Dead)
    Uses.DeadCalls.insert(Unit.siteOf(*Call));
  if (isa<CUDAKernelCallExpr>(Call))
    return true;
  bool Aligns = soundsAligning(*Callee);
  if (Aligns || Call->getType()->isBooleanType())
    for (const Expr *Argument : Call->arguments())
      markTested(*Argument);
  if (!Aligns && Unit.isOwn(*Callee) && Call->getType()->isIntegerType())
    Uses.Inputs.insert(Unit.of(*Callee));
  return true;
}

static uint64_t alignmentOf(QualType Type, const ASTContext &Context) {
  return Type->isIncompleteType() || Type->isFunctionType()
             ? 1
             : Context.getTypeAlignInChars(Type).getQuantity();
}

/// Whether `Type` is accessed in pieces wider than its elements.
static bool isVectorLike(QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (Record && Record->getDefinition())
    return Record->getDefinition()->hasAttr<AlignedAttr>();
  return Type->isVectorType();
}

bool CastCollector::VisitExplicitCastExpr(const ExplicitCastExpr *Cast) {
  const Expr &Operand = *Cast->getSubExpr();
  Intermediate.insert(Operand.IgnoreParenImpCasts());
  if (Cast->getCastKind() == CK_PointerToIntegral)
    markTested(Operand);
  bool IsReference = Cast->getCastKind() == CK_LValueBitCast;
  if ((!IsReference && Cast->getCastKind() != CK_BitCast) ||
      Here != Reach::Runs || MayHaveLeft.contains(Unit.Current) ||
      Intermediate.contains(Cast))
    return true;

  const ASTContext &Context = Unit.Src.context();
  QualType To =
      IsReference ? Cast->getType() : Cast->getType()->getPointeeType();
  if (To.isNull() || !isVectorLike(To) || alignmentOf(To, Context) == 1)
    return true;
  Uses.Casts.insert(
      {Unit.Hidden.placeOf(Cast->getBeginLoc()),
       IsReference ? Build.addressOf(Operand) : Build.valueOf(Operand),
       To.getUnqualifiedType().getAsString(Context.getPrintingPolicy()),
       static_cast<unsigned>(alignmentOf(To, Context)),
       Unit.Current ? Unit.Current->getNameAsString() : ""});
  return true;
}

void CastCollector::spreadTests() {
  while (!Tested.empty()) {
    Node &Entry = Unit.Flows.Nodes[Tested.back()];
    Tested.pop_back();
    if (std::exchange(Entry.IsTested, true) || !Entry.IsLocal)
      continue;
    for (const Flow &Source : Entry.Flows)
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
