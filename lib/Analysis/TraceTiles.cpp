// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces a loop over tiles as one over each thread's index. That is a body
/// which runs for some indices; which ones is for Legality to settle.

#include "Tracer.h"

using namespace clang;

namespace cuda_vectorize {

std::optional<StridingLoop> Tracer::matchTiled(const Stmt &Loop,
                                               const Stride &Header,
                                               const Changes &InLoop) {
  const Tiling &Tile = *Header.Tile;
  unsigned UsesOfBase = 0;
  auto Count = [&](const DeclRefExpr *Ref) {
    UsesOfBase += Ref->getDecl() == Tile.Base;
  };
  forEachReference(bodyOf(Loop), Count);
  forEachReference(Header.Step, Count);
  forEachReference(Tile.Base->getInit(), Count);
  if (!isTracked(Header.Index) || !Variables.contains(Tile.Base) ||
      InLoop.contains(Header.Index) || sizeOf(Header.Index->getType()) < 4 ||
      hiddenChangesIn(&Loop) || UsesOfBase != 1)
    return std::nullopt;
  // Another build must find the same sum and the same test.
  auto IsChosen = [&](const Stmt *S) {
    const auto *Op = dyn_cast<BinaryOperator>(S);
    return variationOfToken(Op ? Op->getOperatorLoc() : S->getBeginLoc()) !=
           Variation::None;
  };
  const auto *For = cast<ForStmt>(&Loop);
  if (llvm::any_of(
          ArrayRef{Tile.Test->getCond(), For->getCond(), Header.First},
          [&](const Expr *E) { return IsChosen(E->IgnoreParenImpCasts()); }))
    return std::nullopt;
  // A `return` is a `break` only where nothing follows the loop.
  const auto *Whole = dyn_cast<CompoundStmt>(T.Function->getBody());
  if (isa_and_nonnull<ReturnStmt>(Tile.Jump) &&
      (!Whole || withoutAttributes(Whole->body_back()) != &Loop ||
       findUnseenCode({Loop.getEndLoc(), Whole->getEndLoc()}).isValid()))
    return std::nullopt;
  if (!llvm::all_of(Tile.Terms, [&](const Expr *Term) {
        return Tile.isBase(Term) || (isSteadyArithmetic(Term, InLoop) &&
                                     !mentions(Term, Header.Index));
      }))
    return std::nullopt;
  const QualType Type = Header.Index->getType();
  const Polynomial First = exactly(evaluate(Header.First), Type);
  // Threads do not share such a loop, and its statements may matter.
  if (T.Symbols.strideOf(First) == Polynomial(0))
    return std::nullopt;
  return StridingLoop{Header, &Loop, 0, First};
}

/// Whether it computes on the thread's position and on variables that the loop
/// leaves alone, and touches no memory.
bool Tracer::isSteadyArithmetic(const Expr *E, const Changes &InLoop) const {
  if (!E->getType()->isIntegerType())
    return false;
  if (isa<IntegerLiteral>(E) || !geometryNameOf(E).empty())
    return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const VarDecl *Variable = variableOf(Name);
    return !Variable || isPlainConstant(*Variable) ||
           (isTracked(Variable) && Variables.contains(Variable) &&
            !InLoop.contains(Variable));
  }
  // It will be computed also where the loop does not run.
  if (const auto *Op = dyn_cast<BinaryOperator>(E);
      Op && llvm::is_contained({BO_Div, BO_Rem}, Op->getOpcode()) &&
      !Op->getRHS()->isIntegerConstantExpr(Context))
    return false;
  return isa<BinaryOperator, ParenExpr, CastExpr, ConstantExpr,
             SubstNonTypeTemplateParmExpr>(E) &&
         !assignedBy(E) && llvm::all_of(E->children(), [&](const Stmt *Part) {
           return isSteadyArithmetic(cast<Expr>(Part), InLoop);
         });
}

void Tracer::runTile(const Stmt *Body, const Tiling &Tile, ScopeId Loop) {
  runInHeader(Tile.Test->getCond());
  if (Tile.Jump)
    runBlock(Body, Loop, /*FirstStatement=*/2);
  else
    runBlock(Tile.Test->getThen(), Loop);
}

} // namespace cuda_vectorize
