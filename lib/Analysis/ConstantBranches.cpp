// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Branches that a constant decides on: which of them an instantiation lacks,
/// and what text may leave one.

#include "cuda-vectorize/Analysis/FunctionFacts.h"

using namespace clang;

namespace cuda_vectorize {

std::set<Span> FunctionFacts::findDiscardedBranches() const {
  const FunctionDecl *Pattern = T.Function->getTemplateInstantiationPattern();
  if (!Pattern || T.Arguments.Kind != Variation::None)
    return {};
  // A generic lambda has a body of its own for each call.
  if (anyNode(Pattern->getBody(), [](const Stmt *S) {
        return isa<LambdaExpr>(S) && cast<LambdaExpr>(S)->isGenericLambda();
      }))
    return {};
  llvm::DenseMap<SourceLocation, const IfStmt *> Kept;
  forEachNode(T.Function->getBody(), [&](const Stmt *S) {
    if (const auto *If = dyn_cast<IfStmt>(S))
      Kept[If->getIfLoc()] = If;
  });
  std::set<Span> Found;
  forEachNode(Pattern->getBody(), [&](const Stmt *S) {
    const auto *Written = dyn_cast<IfStmt>(S);
    if (!Written || !Written->isConstexpr() || Written->getIfLoc().isMacroID())
      return;
    const IfStmt *Own = Kept.lookup(Written->getIfLoc());
    if (Own && otherBuilds().ofValue(*Own->getCond()) != Variation::None)
      return;
    for (const bool IsFirst : {true, false})
      if (const Stmt *Branch =
              IsFirst ? Written->getThen() : Written->getElse();
          Branch && (!Own || (Own->getNondiscardedCase(Context) ==
                              Own->getThen()) != IsFirst))
        if (const std::optional<Span> Text = spanOfStatements(Branch, Branch))
          Found.insert(*Text);
  });
  return Found;
}

bool FunctionFacts::isUnderConstant(const Expr *E) const {
  const unsigned At = offsetOf(E->getBeginLoc());
  return anyNode(T.Function->getBody(), [&](const Stmt *S) {
    const auto *If = dyn_cast<IfStmt>(S);
    return If && If->isConstexpr() && offsetOf(If->getIfLoc()) <= At &&
           At <= offsetOf(If->getEndLoc());
  });
}

/// Whether a part of a template allows the same operations in all
/// instantiations, given that its own parts do.
static bool keepsItsKind(const Expr &Pattern) {
  if (!isa<DeclRefExpr, MemberExpr, ExplicitCastExpr>(Pattern))
    return isa<ParenExpr, UnaryOperator, BinaryOperator, ConditionalOperator,
               CXXOperatorCallExpr, ArraySubscriptExpr>(Pattern);
  // A static member gets its value only once it is used.
  if (const VarDecl *Named = variableOf(&Pattern);
      Named && !Named->isLocalVarDeclOrParm())
    return false;
  QualType Pointee = Pattern.getType().getCanonicalType();
  while (Pointee->isPointerType())
    Pointee = Pointee->getPointeeType();
  return !Pattern.isTypeDependent() || (Pattern.getType()->isPointerType() &&
                                        isa<TemplateTypeParmType>(Pointee));
}

static bool startsUnset(const VarDecl &Variable) {
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(Variable.getInit());
  return Variable.isLocalVarDecl() && Variable.hasLocalStorage() &&
         (!Variable.hasInit() ||
          (Made && Made->getConstructor()->isDefaultConstructor()));
}

/// Whether it divides or shifts by what another constant may put out of range.
static bool hasOpenAmount(const BinaryOperator &Op) {
  return Op.getOpcode() != BO_Mul &&
         (Op.isMultiplicativeOp() || Op.isShiftOp()) &&
         anyNode(Op.getRHS(), [](const Stmt *Part) {
           return !isa<IntegerLiteral, ImplicitCastExpr, ParenExpr>(Part) ||
                  Part->getBeginLoc().isMacroID();
         });
}

/// Whether it compares or subtracts pointers, whose types a template chooses.
static bool relatesPointers(const BinaryOperator &Op) {
  return llvm::all_of(ArrayRef{Op.getLHS(), Op.getRHS()}, [](const Expr *Side) {
    return Side->IgnoreParenImpCasts()->getType()->isPointerType();
  });
}

bool FunctionFacts::isTotal(const Expr *E) const {
  if (!geometryNameOf(E).empty() || isa<SubstNonTypeTemplateParmExpr>(E))
    return true;
  const Expr *Pattern = T.patternOf(E);
  const auto *Op = dyn_cast<BinaryOperator>(E);
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E);
  const VarDecl *Variable = variableOf(E);
  if ((Pattern && !keepsItsKind(*Pattern)) ||
      (Op && (hasOpenAmount(*Op) || (Pattern && relatesPointers(*Op)))) ||
      (Variable && startsUnset(*Variable)) ||
      (Pattern && Subscript &&
       Subscript->getBase()->IgnoreParenImpCasts()->getType()->isArrayType()))
    return false;
  return isa<UnaryExprOrTypeTraitExpr>(E) ||
         (isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr,
              CXXNullPtrLiteralExpr, GNUNullExpr, DeclRefExpr, CXXThisExpr,
              MemberExpr, ArraySubscriptExpr, ParenExpr, ConstantExpr, CastExpr,
              UnaryOperator, BinaryOperator, ConditionalOperator>(E) &&
          llvm::all_of(E->children(), [&](const Stmt *Part) {
            return isTotal(cast<Expr>(Part));
          }));
}

} // namespace cuda_vectorize
