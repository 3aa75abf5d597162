// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Integers and pointers of which some bits are known, and their history.

#include "Machine.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"

using namespace clang;
using llvm::APInt;
using llvm::KnownBits;

namespace cuda_vectorize::replay {

StepId Machine::record(Step New, const Value &Result) {
  if (!Result.Object && Result.Bits.isUnknown())
    return 0;
  New.Number = Result.exact();
  New.Traits |= Now.Steps[New.Left].Traits | Now.Steps[New.Right].Traits;
  New.TrailingZeros = Result.Bits.countMinTrailingZeros();
  New.IsPointer = Result.Object;
  Now.Steps.push_back(New);
  return Now.Steps.size() - 1;
}

Value Machine::number(int64_t Number, uint8_t Traits) {
  Value Result{KnownBits::makeConstant(APInt(64, Number))};
  Result.Made = record({.Traits = Traits}, Result);
  return Result;
}

Value Machine::withRemark(Value Passed, const Remark *Why) {
  if (Why)
    Passed.Made = record({.Left = Passed.Made, .Why = Why}, Passed);
  return Passed;
}

Value Machine::asInteger(const Value &Pointer) const {
  if (!Pointer.Object)
    return Pointer;
  const unsigned Alignment = Now.Objects[Pointer.Object].Alignment;
  return {.Bits = Pointer.Bits.trunc(llvm::Log2_32(Alignment)).anyext(64),
          .Made = Pointer.Made,
          .IsSuspect = Pointer.IsSuspect || Alignment < DeviceAlignment};
}

static KnownBits fit(const KnownBits &Bits, const Op &Type) {
  if (Type.Bits == 64)
    return Bits;
  KnownBits Low = Bits.trunc(Type.Bits);
  return Type.IsSigned ? Low.sext(64) : Low.zext(64);
}

Value Machine::convert(Value From, const Op &Type) {
  if (Type.Bits == 64)
    return From;
  Value Result = asInteger(From);
  Result.Bits = fit(Result.Bits, Type);
  if (Result.exact() != From.exact())
    Result.Made = record({.Traits = Now.Steps[From.Made].Traits}, Result);
  return Result;
}

/// Indices and sizes are taken not to be negative, where that is not known.
static KnownBits divide(BinaryOperatorKind Operator, const KnownBits &Left,
                        const KnownBits &Right, bool IsSigned) {
  if (Left.isZero())
    return Left;
  if (!Right.isConstant() || Right.isZero())
    return KnownBits(64);
  const APInt &Divisor = Right.getConstant();
  if (Left.isConstant()) {
    const APInt &Dividend = Left.getConstant();
    if (Operator == BO_Div)
      return KnownBits::makeConstant(IsSigned ? Dividend.sdiv(Divisor)
                                              : Dividend.udiv(Divisor));
    return KnownBits::makeConstant(IsSigned ? Dividend.srem(Divisor)
                                            : Dividend.urem(Divisor));
  }
  if (Operator == BO_Rem)
    return KnownBits::urem(Left, Right);
  if (!Divisor.isPowerOf2())
    return KnownBits(64);
  return KnownBits::ashr(
      Left, KnownBits::makeConstant(APInt(64, Divisor.logBase2())));
}

static KnownBits apply(BinaryOperatorKind Operator, const KnownBits &Left,
                       const KnownBits &Right, bool IsSigned) {
  const bool AreExact = Left.isConstant() && Right.isConstant();
  switch (Operator) {
  case BO_Add:
    return AreExact ? KnownBits::makeConstant(Left.One + Right.One)
                    : KnownBits::add(Left, Right);
  case BO_Sub:
    return KnownBits::sub(Left, Right);
  case BO_Mul:
    return AreExact ? KnownBits::makeConstant(Left.One * Right.One)
                    : KnownBits::mul(Left, Right);
  case BO_Div:
  case BO_Rem:
    return divide(Operator, Left, Right, IsSigned);
  case BO_And:
    return Left & Right;
  case BO_Or:
    return Left | Right;
  case BO_Xor:
    return Left ^ Right;
  default:
    if (!Right.isConstant() || Right.One.uge(64))
      return Left.isZero() ? Left : KnownBits(64);
    return Operator == BO_Shl ? KnownBits::shl(Left, Right)
           : IsSigned         ? KnownBits::ashr(Left, Right)
                              : KnownBits::lshr(Left, Right);
  }
}

Value Machine::calculate(BinaryOperatorKind Operator, const Value &Left,
                         const Value &Right, const Op &Type) {
  if (BinaryOperator::isComparisonOp(Operator))
    return compare(Operator, Left, Right, Type);
  if (Operator == BO_Add && Right.Object && !Left.Object)
    return calculate(Operator, Right, Left, Type);
  const bool Moves = BinaryOperator::isAdditiveOp(Operator) && !Right.Object;
  const bool UsesOffsets =
      Moves || (Operator == BO_Sub && Left.Object == Right.Object);
  const Value A = UsesOffsets ? Left : asInteger(Left),
              B = UsesOffsets ? Right : asInteger(Right);
  Value Result = Moves ? Left : Value();
  Result.Bits = fit(apply(Operator, A.Bits, B.Bits, Type.IsSigned), Type);
  Result.IsSuspect = (A.IsSuspect || B.IsSuspect) && !Result.exact();
  Step Made{Operator, Left.Made, Right.Made};
  if (Operator == BO_Add && !Result.Object)
    Made.Traits = Step::HasSum;
  Result.Made = record(Made, Result);
  return Result;
}

static std::optional<bool> holds(BinaryOperatorKind Operator,
                                 const KnownBits &Left, const KnownBits &Right,
                                 bool IsSigned) {
  switch (Operator) {
  case BO_EQ:
    return KnownBits::eq(Left, Right);
  case BO_NE:
    return KnownBits::ne(Left, Right);
  case BO_LT:
    return IsSigned ? KnownBits::slt(Left, Right) : KnownBits::ult(Left, Right);
  case BO_LE:
    return IsSigned ? KnownBits::sle(Left, Right) : KnownBits::ule(Left, Right);
  default:
    return holds(BinaryOperator::reverseComparisonOp(Operator), Right, Left,
                 IsSigned);
  }
}

Value Machine::compare(BinaryOperatorKind Operator, const Value &Left,
                       const Value &Right, const Op &Type) {
  auto IsNotNull = [&](const Value &Pointer, const Value &Other) {
    return Pointer.Object &&
           Now.Objects[Pointer.Object].What != Object::Foreign &&
           !Other.Object && Other.exact() == 0;
  };
  std::optional<bool> Truth;
  if (Left.Object == Right.Object)
    Truth = holds(Operator, Left.Bits, Right.Bits, Type.IsSigned);
  else if (BinaryOperator::isEqualityOp(Operator) &&
           (IsNotNull(Left, Right) || IsNotNull(Right, Left)))
    Truth = Operator == BO_NE;
  if (!Truth)
    return {.IsSuspect = Left.IsSuspect || Right.IsSuspect};
  Value Result{KnownBits::makeConstant(APInt(64, *Truth))};
  Result.Made = record(
      {Operator, Left.Made, Right.Made, {}, Type.about<Remark>()}, Result);
  return Result;
}

Value Machine::join(const Value &A, const Value &B, bool IsSuspect) {
  if (A.Object == B.Object && A.Via == B.Via && A.exact() &&
      A.exact() == B.exact())
    return A;
  Value Result;
  if (A.Object == B.Object) {
    Result = A;
    Result.Bits = A.Bits.intersectWith(B.Bits);
    Result.Via = A.Via == B.Via ? A.Via : nullptr;
    Result.Made = record({.Left = A.Made}, Result);
  }
  Result.IsSuspect = IsSuspect || A.IsSuspect || B.IsSuspect;
  return Result;
}

} // namespace cuda_vectorize::replay
