// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds casts to vector types, to ask whether their alignment is proved.

#include "Collectors.h"
#include "cuda-vectorize/Match/Shapes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_vectorize::flow {
namespace {

class CastCollector : public RunningCodeVisitor {
public:
  CastCollector(Slots &Unit, PointerUses &Uses)
      : RunningCodeVisitor(Unit), Uses(Uses) {}

  bool VisitExplicitCastExpr(const ExplicitCastExpr *Cast) override;
  bool VisitBinaryOperator(const BinaryOperator *Binary) override;
  bool VisitCXXOperatorCallExpr(const CXXOperatorCallExpr *Call) override;
  bool VisitArraySubscriptExpr(const ArraySubscriptExpr *Element) override;

private:
  void noteAssigned(const Expr &Target);
  std::string spellGuardedCall(const CastExpr &Cast, QualType To) const;

  PointerUses &Uses;
  /// Casts whose result is only cast again.
  llvm::DenseSet<const Expr *> Intermediate;
  /// Casts that an assignment stores through.
  llvm::DenseSet<const Expr *> Assigned;
  llvm::DenseMap<const Expr *, const Expr *> Subscripts;
  /// Functions that have looked at an address, and so have their own guard.
  llvm::DenseSet<const FunctionDecl *> Guarded;
};

} // namespace

void CastCollector::noteAssigned(const Expr &Target) {
  const Expr *Inner = Target.IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Inner))
    Inner = Element->getBase();
  else if (const auto *Unary = dyn_cast<UnaryOperator>(Inner))
    Inner = Unary->getSubExpr();
  Assigned.insert(Inner->IgnoreParenImpCasts());
}

bool CastCollector::VisitBinaryOperator(const BinaryOperator *Binary) {
  if (Binary->isAssignmentOp())
    noteAssigned(*Binary->getLHS());
  return true;
}

bool CastCollector::VisitCXXOperatorCallExpr(const CXXOperatorCallExpr *Call) {
  if (Call->isAssignmentOp())
    noteAssigned(*Call->getArg(0));
  return true;
}

bool CastCollector::VisitArraySubscriptExpr(const ArraySubscriptExpr *Element) {
  Subscripts[Element->getBase()->IgnoreParenImpCasts()] = Element->getIdx();
  return true;
}

std::string CastCollector::spellGuardedCall(const CastExpr &Cast,
                                            QualType To) const {
  const ASTContext &Context = Src.context();
  const Expr &Operand = *Cast.getSubExpr()->IgnoreParenCasts();
  QualType Element = Operand.getType();
  if (!Cast.isGLValue())
    Element = Element->isArrayType()
                  ? Context.getAsArrayType(Element)->getElementType()
                  : Element->getPointeeType();
  std::optional<StringRef> Text = Src.textOf(Operand.getSourceRange());
  if (!Text || Element.isNull() || !isNumber(Element) ||
      Context.getTypeSize(To) % Context.getTypeSize(Element) != 0)
    return "";
  const uint64_t Lanes = Context.getTypeSize(To) / Context.getTypeSize(Element);
  std::string Address = (Cast.isGLValue() ? "&" : "") + Text->str();
  if (const Expr *Index = Subscripts.lookup(&Cast);
      Index && evaluate(*Index, Context) != 0) {
    std::optional<StringRef> Count = Src.textOf(Index->getSourceRange());
    if (!Count)
      return "";
    bool IsCompound = isa<BinaryOperator, AbstractConditionalOperator>(
        Index->IgnoreImpCasts());
    Address += llvm::formatv(IsCompound ? " + {0} * ({1})" : " + {0} * {1}",
                             Lanes, *Count);
  }
  if (Assigned.contains(&Cast))
    return llvm::formatv("cuvec::store_pack({0}, pack)", Address);
  return llvm::formatv("cuvec::load<{0}>({1})", Lanes, Address);
}

bool CastCollector::VisitExplicitCastExpr(const ExplicitCastExpr *Cast) {
  const Expr &Operand = *Cast->getSubExpr();
  Intermediate.insert(Operand.IgnoreParenImpCasts());
  if (Cast->getCastKind() == CK_PointerToIntegral)
    Guarded.insert(Unit.Current);
  if (Guarded.contains(Unit.Current) || Intermediate.contains(Cast))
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
       Alignment, Unit.Current ? Unit.Current->getNameAsString() : "",
       spellGuardedCall(*Cast, To)});
  return true;
}

void collectVectorCasts(Slots &Unit, PointerUses &Uses) {
  CastCollector(Unit, Uses).run();
}

} // namespace cuda_vectorize::flow
