// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spreads "differs between lanes" from the index through the variables that
/// statements change, until nothing changes.

#include "cuda-vectorize/Analysis/LaneStatements.h"

using namespace clang;

namespace cuda_vectorize {

bool LaneBody::differs(const Stmt *S) const {
  return anyNode(S, [&](const Stmt *Part) {
    const auto *Named = dyn_cast_or_null<VarDecl>(namedBy(Part));
    if (const auto *Declaration = dyn_cast<DeclStmt>(Part))
      return llvm::any_of(Declaration->decls(), [&](const Decl *D) {
        return Varying.contains(dyn_cast<VarDecl>(D));
      });
    return Consecutive.contains(Named) || Varying.contains(Named);
  });
}

namespace {

class LaneFinder {
public:
  LaneFinder(const FunctionFacts &F, const Iteration &It)
      : F(F), T(F.T), It(It) {
    for (const Block &B : T.Blocks)
      for (const Step &Each : B.Steps)
        Places[Each.Statement] = {&Each, &B};
  }

  LaneBody find();

private:
  bool goesUpByOne(const Expr *E) const;
  const VarDecl *consecutiveDeclaredBy(const Stmt *S) const;
  bool isUnderSharedTest(const Site &S, const LaneStatement &Around) const;
  bool isRow(const Site &S, const LaneStatement &Around) const;
  void addLaneStatement(const Stmt *S);
  void visit(const Stmt *S);

  const FunctionFacts &F;
  const Trace &T;
  const Iteration &It;
  llvm::DenseMap<const Stmt *, LaneStatement> Places;
  LaneBody Found;
};

} // namespace

/// Whether it is a sum with one consecutive variable. Only the whole may wrap.
bool LaneFinder::goesUpByOne(const Expr *E) const {
  E = E->IgnoreParens();
  if (!E->getType()->isIntegerType() || F.sizeOf(E->getType()) < 4 ||
      !(F.hasFixedType(E) || T.Arguments.Kind == Variation::None) ||
      F.otherBuilds().ofTypeOf(*E) != Variation::None)
    return false;
  if (isa<DeclRefExpr>(E))
    return Found.Consecutive.contains(variableOf(E));
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E)) {
    const QualType From = Cast->getSubExpr()->getType();
    // The index is neither negative nor large in a chunk.
    const bool IsExact = Cast->getCastKind() != CK_IntegralCast ||
                         variableOf(Cast->getSubExpr()) == It.Index ||
                         (From->isSignedIntegerType() &&
                          F.sizeOf(From) <= F.sizeOf(E->getType()));
    return IsExact && goesUpByOne(Cast->getSubExpr());
  }
  const auto *Op = dyn_cast<BinaryOperator>(E);
  if (!Op || !Op->isAdditiveOp() ||
      !isWrittenInPlace(Op->getOperatorLoc(), F.Src.manager()))
    return false;
  return Found.differs(Op->getRHS())
             ? Op->getOpcode() == BO_Add && !Found.differs(Op->getLHS()) &&
                   goesUpByOne(Op->getRHS())
             : goesUpByOne(Op->getLHS());
}

const VarDecl *LaneFinder::consecutiveDeclaredBy(const Stmt *S) const {
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  const auto *Variable = Declaration && Declaration->isSingleDecl()
                             ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                             : nullptr;
  return Variable && Variable->hasInit() &&
                 Variable->getType()->isIntegerType() &&
                 !Found.Varying.contains(Variable) &&
                 !T.Escaped.contains(Variable) &&
                 !T.GenericVariables.contains(Variable) &&
                 !anyNode(S, assigns) && !F.hasEffects(Variable->getInit()) &&
                 goesUpByOne(Variable->getInit())
             ? Variable
             : nullptr;
}

/// Whether it is read in an arm of a `?:` that all lanes take or none, and its
/// test and its address can be worked out ahead of the statement.
bool LaneFinder::isUnderSharedTest(const Site &S,
                                   const LaneStatement &Around) const {
  const Scope &Arm = T.Scopes[S.Scope];
  const Expr *Test = Arm.Taken.Test;
  auto IsHarmless = [&](const Stmt *Part) {
    return !F.mayFault(cast<Expr>(Part)) && !anyNode(Part, assigns) &&
           !anyNode(Part, [](const Stmt *Each) {
             const auto *Op = dyn_cast<BinaryOperator>(Each);
             return isa<CallExpr>(Each) ||
                    (Op && Op->isShiftOp() &&
                     !isa<IntegerLiteral>(Op->getRHS()->IgnoreParenImpCasts()));
           });
  };
  return Arm.What == Scope::Kind::Branch && Arm.Parent == Around.In->Scope &&
         Test && !Found.differs(Test) && IsHarmless(Test) &&
         llvm::all_of(S.Handle->children(), IsHarmless) &&
         F.otherBuilds().ofTypeOf(*Test->IgnoreImpCasts()) !=
             Variation::Anything &&
         llvm::none_of(S.Events,
                       [&](EventId Id) { return T.Events[Id].isWrite(); });
}

bool LaneFinder::isRow(const Site &S, const LaneStatement &Around) const {
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(S.Handle);
  return Subscript && !S.Parent &&
         (!S.Hint || T.Events[S.Events.front()].Callee->getName() == "__ldg") &&
         (S.Scope == Around.In->Scope || isUnderSharedTest(S, Around)) &&
         isa<Expr, DeclStmt>(Around.Own->Statement) &&
         Subscript->getBase() == Subscript->getLHS() &&
         !Subscript->getBase()
              ->IgnoreUnlessSpelledInSource()
              ->getType()
              ->isRecordType() &&
         !Found.differs(Subscript->getBase()) &&
         goesUpByOne(Subscript->getIdx());
}

void LaneFinder::addLaneStatement(const Stmt *S) {
  LaneStatement Each = Places.at(S);
  const Step &Own = *Each.Own;
  auto NoteChanged = [&](const VarDecl *Variable) {
    const bool IsOwn = Variable && F.Src.manager().isPointWithin(
                                       Variable->getLocation(),
                                       S->getBeginLoc(), S->getEndLoc());
    if (Variable && Variable->getDeclContext() == T.Function &&
        (!IsOwn || isa<DeclStmt>(S)))
      Found.Varying.insert(Variable);
  };
  for (const Assignment &A : T.assignmentsIn(Own))
    NoteChanged(A.Variable);
  for (const Event &E : T.eventsIn(Own.Events))
    if (const VarDecl *Variable = T.variableWrittenBy(E))
      NoteChanged(Variable);
  for (SiteId Id : llvm::seq(Own.FirstSite, Own.EndSite))
    if (isRow(T.Sites[Id], Each))
      Each.Rows.push_back(Id);
  Found.Statements.push_back(std::move(Each));
}

/// The statements that it runs, if it has others within it.
static SmallVector<const Stmt *> armsOf(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return {If->getThen(), If->getElse()};
  if (isa<ForStmt, WhileStmt, DoStmt>(S))
    return {bodyOf(*S)};
  return isa<CompoundStmt>(S) ? SmallVector<const Stmt *>(S->children())
                              : SmallVector<const Stmt *>();
}

void LaneFinder::visit(const Stmt *S) {
  if (!Found.differs(S))
    return;
  if (const VarDecl *Variable = consecutiveDeclaredBy(S)) {
    Found.Consecutive.insert(Variable);
    return;
  }
  const Stmt *Plain = withoutAttributes(S);
  const SmallVector<const Stmt *> Arms = armsOf(Plain);
  // The trace has no steps for the declaration and the test of a tile.
  const bool HasTiles = llvm::any_of(T.Scopes, [&](const Scope &Each) {
    return Each.Striding && Each.Striding->Tile &&
           Each.Striding->Statement == Plain;
  });
  if (Arms.empty() || HasTiles ||
      llvm::any_of(Plain->children(), [&](const Stmt *Part) {
        return !llvm::is_contained(Arms, Part) && Found.differs(Part);
      }))
    return addLaneStatement(S);
  for (const Stmt *Each : Arms)
    visit(Each);
}

LaneBody LaneFinder::find() {
  size_t Known = 0;
  do {
    Known = Found.Varying.size();
    Found.Statements.clear();
    Found.Consecutive.clear();
    Found.Consecutive.insert(It.Index);
    for (const Step &Each : It.Body)
      visit(Each.Statement);
  } while (Known != Found.Varying.size());
  // A statement that each lane runs whole keeps its own locals.
  for (const LaneStatement &Each : Found.Statements)
    forEachNode(Each.Own->Statement, [&](const Stmt *S) {
      if (const auto *Declaration = dyn_cast<DeclStmt>(S);
          Declaration && S != Each.Own->Statement)
        for (const Decl *D : Declaration->decls())
          Found.Varying.remove(dyn_cast<VarDecl>(D));
    });
  return std::move(Found);
}

LaneBody findLaneStatements(const FunctionFacts &F, const Iteration &It) {
  return LaneFinder(F, It).find();
}

} // namespace cuda_vectorize
