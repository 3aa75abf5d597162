// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Integer arithmetic as polynomials.
///
/// Signed and 64-bit values are exact. An `unsigned` is kept modulo 2^32 until
/// it is widened or made signed, which is where a wrap-around would show.

#include "Tracer.h"

using namespace clang;

namespace cuda_vectorize {

Value Tracer::evaluateGeometry(const std::string &Name, bool IsInText) {
  SymbolId Id = intern(Name, {}, [&](Symbol &S) {
    StringRef Variable = StringRef(Name).drop_back(2);
    S.What = Symbol::Kind::Geometry;
    S.Text = Name;
    if (Variable == "threadIdx" || Variable == "blockDim")
      S.Range = {0, 1024};
    if (Variable.ends_with("Idx")) {
      S.Likely = {.Varies = Variable == "blockIdx" ? AcrossBlocks
                            : Name.back() == 'x'   ? AlongWarp
                                                   : AcrossRows,
                  .Stride = 1};
    }
  });
  SymbolTypes[Id] = Context.UnsignedIntTy;
  T.GeometryUses.push_back({Id, Here, IsInText});
  return {.Sum = Polynomial::of(Id)};
}

/// For a position along an axis that another build chooses.
void Tracer::noteEachAxis() {
  for (StringRef Name : {"threadIdx.x", "threadIdx.y", "threadIdx.z",
                         "blockIdx.x", "blockIdx.y", "gridDim.x"})
    evaluateGeometry(Name.str());
}

static bool isModular(QualType Type, const ASTContext &Context) {
  return Type->isUnsignedIntegerOrEnumerationType() &&
         Context.getIntWidth(Type) == 32;
}

/// An opaque symbol for `P` cut to the width of `Type`, unless it surely fits.
Polynomial Tracer::truncated(const Polynomial &P, QualType Type) {
  unsigned Width = std::min(Context.getIntWidth(Type), 64U);
  bool IsSigned = Type->isSignedIntegerOrEnumerationType();
  if (std::optional<int64_t> Number = P.asConstant())
    return IsSigned ? llvm::SignExtend64(*Number, Width)
                    : static_cast<int64_t>(*Number & llvm::maxUIntN(Width));
  std::optional<Interval> Range = T.Symbols.rangeOf(P);
  if (Range && Range->Min >= 0 && Range->Max <= llvm::maxIntN(Width))
    return P;
  if (std::optional<SymbolId> Single = P.asSymbol();
      Single && SymbolTypes.contains(*Single) &&
      Context.hasSameUnqualifiedType(SymbolTypes[*Single], Type))
    return P;
  SymbolId Id = intern((IsSigned ? "signed " : "cut ") + std::to_string(Width),
                       {P}, [&](Symbol &S) {
                         T.Symbols.standFor(S, P);
                         S.MadeBy = Symbol::Operation::Cut;
                         S.IsNarrow = Width < 32;
                         if ((S.Likely.Value = T.Symbols.valueOf(P)))
                           S.What = Symbol::Kind::Generic;
                       });
  SymbolTypes[Id] = Type;
  return Polynomial::of(Id);
}

/// The value of a 32-bit `Type` that is `Modular` modulo 2^32. The part that
/// tells the lanes of a group apart stays outside the opaque symbol.
Value Tracer::settle(const Polynomial &Modular, QualType Type) {
  Polynomial Whole = Modular.reducedTo32Bits();
  // A generic constant is a count or a small offset, and means what it says.
  if (!Whole.asConstant() && T.Symbols.valueOf(Whole).value_or(-1) >= 0)
    return {.Sum = Whole};
  Polynomial Addend = Whole.select([&](const Polynomial::Product &Factors) {
    return llvm::all_of(Factors, [&](SymbolId Id) {
      return T.Symbols[Id].What == Symbol::Kind::Counter ||
             T.Symbols[Id].What == Symbol::Kind::Generic;
    });
  });
  Polynomial Cut = truncated(Whole, Type);
  if (std::optional<SymbolId> Single = Cut.asSymbol();
      Single && Cut == Whole && Addend == 0)
    return {.Sum = Cut, .Wrapped = Wrap{*Single, 0, false}};
  if (Cut == Whole || Whole.asConstant())
    return {.Sum = Cut};
  Polynomial Rest = Whole - Addend;
  std::optional<SymbolId> Base = truncated(Rest, Type).asSymbol();
  if (!Base)
    Base =
        intern("base", {Rest}, [&](Symbol &S) { T.Symbols.standFor(S, Rest); });
  // A multiple of 2^k plus less than 2^k does not carry.
  std::optional<Interval> Range = T.Symbols.rangeOf(Addend);
  bool CannotCarry =
      Range && Range->Min >= 0 &&
      Range->Max < static_cast<int64_t>(T.Symbols.bitsOf(Rest).alignment());
  return {.Sum = Polynomial::of(*Base) + Addend,
          .Wrapped = Wrap{*Base, Addend, !CannotCarry}};
}

/// The value as a polynomial that is right in all cases.
Polynomial Tracer::exactly(const Value &V, QualType Type) {
  if (isModular(Type, Context))
    return exactly(settle(V.Sum, Type), Context.LongTy);
  if (!V.Wrapped || !V.Wrapped->CanHappen)
    return V.Sum;
  return Polynomial::of(intern(
      "wrapped", {V.Sum, Polynomial::of(V.Wrapped->Base), V.Wrapped->Addend},
      [&](Symbol &S) { T.Symbols.standFor(S, V.Sum); }));
}

Value Tracer::convert(Value V, QualType From, QualType To) {
  if (!From->isIntegralOrEnumerationType() ||
      !To->isIntegralOrEnumerationType() || Context.getIntWidth(From) > 64 ||
      Context.getIntWidth(To) > 64 || To->isBooleanType())
    return unknownLike(V, To);
  unsigned FromWidth = Context.getIntWidth(From),
           ToWidth = Context.getIntWidth(To);
  if (isModular(To, Context))
    return {.Sum = V.Sum.reducedTo32Bits()};
  if (ToWidth == 64)
    return isModular(From, Context) ? settle(V.Sum, From) : V;
  if (ToWidth == 32)
    return FromWidth > 32 || isModular(From, Context) ? settle(V.Sum, To) : V;
  return {.Sum = truncated(V.Sum, To)};
}

/// `Left + Scale * Right`, both exact but for a wrap. One wrap is kept.
Value Tracer::add(Value Left, Value Right, int64_t Scale) {
  if (Left.Wrapped && Right.Wrapped) {
    // The one that tells lanes apart is usually added last.
    Value &Older =
        Right.Wrapped->Addend == 0 && Left.Wrapped->Addend != 0 ? Right : Left;
    Older.Sum = exactly(Older, Context.LongTy);
    Older.Wrapped.reset();
  }
  Left.Sum = Left.Sum + Right.Sum * Scale;
  if (Right.Wrapped)
    Left.Wrapped = Right.Wrapped;
  return Left;
}

Value Tracer::advance(Value Pointer, const Value &Index, QualType IndexType,
                      int64_t Scale) {
  return add(std::move(Pointer), convert(Index, IndexType, Context.LongTy),
             Scale);
}

static std::optional<int64_t> fold(BinaryOperatorKind Op, int64_t A,
                                   int64_t B) {
  if (A < 0 || B < 0 || A > INT32_MAX || B > INT32_MAX)
    return std::nullopt;
  switch (Op) {
  case BO_Div:
    return B ? std::optional(A / B) : std::nullopt;
  case BO_Rem:
    return B ? std::optional(A % B) : std::nullopt;
  case BO_Shr:
    return B < 32 ? std::optional(A >> B) : std::nullopt;
  case BO_Shl:
    return B < 16 && A < (1 << 15) ? std::optional(A << B) : std::nullopt;
  case BO_And:
    return A & B;
  case BO_Or:
    return A | B;
  case BO_Xor:
    return A ^ B;
  default:
    return std::nullopt;
  }
}

/// `threadIdx.x % 32` still goes up by one along a warp, and `threadIdx.x / 32`
/// is the same in all of it.
void Tracer::guessAcrossWarp(BinaryOperatorKind Op, const Polynomial &Left,
                             const Polynomial &Right, Guesses &Likely) const {
  constexpr int64_t Warp = 32, SmallestPart = 4;
  auto WarpSize = Interned.find({"warpSize", {}});
  std::optional<Polynomial> Stride = T.Symbols.strideOf(Left);
  std::optional<int64_t> Number =
      WarpSize == Interned.end()
          ? T.Symbols.valueOf(Right)
          : T.Symbols.valueOf(Right.substitute(WarpSize->second, Warp));
  if (!Number || Stride != Polynomial(1) || *Number < 0)
    return;
  int64_t Period = Op == BO_And   ? *Number + 1
                   : Op == BO_Shr ? int64_t{1} << std::min(*Number, Warp)
                                  : *Number;
  if (!llvm::isPowerOf2_64(Period) && (Period % Warp != 0 || Op == BO_And))
    return;
  if ((Op == BO_Rem || Op == BO_And) &&
      Period >= (Opts.FollowsLanes ? SmallestPart : Warp))
    Likely.Stride = 1;
  else if ((Op == BO_Div || Op == BO_Shr) && Period >= Warp)
    Likely.Varies = (Likely.Varies & ~AlongWarp) | AcrossRows;
}

static Symbol::Operation operationOf(BinaryOperatorKind Op) {
  using enum Symbol::Operation;
  return Op == BO_Div   ? Quotient
         : Op == BO_Rem ? Remainder
         : Op == BO_Shr ? Shift
         : Op == BO_And ? Mask
                        : Function;
}

/// Credits the operator with the division that it has added, if any.
void Tracer::noteOperator(const BinaryOperator *Op, size_t Divisions) {
  if (isInOwnBody() && T.Divisions.size() > Divisions)
    T.Divisions.back().Operator = Op;
}

Value Tracer::combine(BinaryOperatorKind Op, Value Left, Value Right,
                      QualType Type) {
  if (!Type->isIntegralOrEnumerationType() || Context.getIntWidth(Type) > 64)
    return unknown(Type);
  if (Op == BO_Mul && Left.Sum.asConstant())
    std::swap(Left, Right);
  std::optional<int64_t> Number = Right.Sum.asConstant();
  if (Op == BO_Shl && Number && *Number >= 0 && *Number < 31) {
    Op = BO_Mul;
    Number = int64_t{1} << *Number;
  }
  // `4 * i | 1` sets a bit that is known to be clear.
  if (Op == BO_Or && Number && *Number >= 0 &&
      *Number < static_cast<int64_t>(T.Symbols.bitsOf(Left.Sum).alignment()))
    Op = BO_Add;

  // Sums and products are right modulo 2^32 as they stand.
  QualType Exact = isModular(Type, Context) ? Context.LongTy : Type;
  std::optional<Value> Result;
  if (Op == BO_Add || Op == BO_Sub)
    Result = add(Left, Right, Op == BO_Add ? 1 : -1);
  else if (Op == BO_Mul && Number)
    Result = Value{.Sum = Left.Sum * *Number, .Wrapped = Left.Wrapped};
  else if (Op == BO_Mul)
    Result = Value{.Sum = exactly(Left, Exact) * exactly(Right, Exact)};
  if (Result)
    return Result->Sum.isUnwieldy() ? unknownLike(*Result, Type) : *Result;

  Polynomial A = exactly(Left, Type), B = exactly(Right, Type);
  std::optional<int64_t> ValueOfA = T.Symbols.valueOf(A),
                         ValueOfB = T.Symbols.valueOf(B);
  std::optional<int64_t> Folded =
      ValueOfA && ValueOfB ? fold(Op, *ValueOfA, *ValueOfB) : std::nullopt;
  if (Folded && A.asConstant() && B.asConstant())
    return {.Sum = *Folded};
  std::string Tag = BinaryOperator::getOpcodeStr(Op).str() +
                    Type.getCanonicalType().getAsString();
  SymbolId Id = intern(Tag, {A, B}, [&](Symbol &S) {
    S.MadeBy = operationOf(Op);
    if (Op == BO_And && Number)
      S.Likely.Bits = S.Bits = Congruence::multipleOf(*Number);
    if (ValueOfB == 1 && (Op == BO_Div || Op == BO_Rem))
      S.Likely.Bits =
          Op == BO_Div ? T.Symbols.likelyBitsOf(A) : Congruence::exactly(0);
    guessAcrossWarp(Op, A, B, S.Likely);
    if (Folded) {
      S.What = Symbol::Kind::Generic;
      S.Likely = Guesses::constant(*Folded);
    }
  });
  if (!Folded && (Op == BO_Div || Op == BO_Rem))
    T.Divisions.push_back({A, B, Type, Id, Current});
  SymbolTypes[Id] = Type;
  return {.Sum = Polynomial::of(Id)};
}

} // namespace cuda_vectorize
