// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// One rule for each operation. Any other gives the class that says nothing.

#include "cuda-vectorize/Analysis/Lanes.h"
#include "cuda-vectorize/Analysis/Dependence.h"

using namespace clang;

namespace cuda_vectorize {

static LaneClass growingBy(int64_t Amount) { return {Amount, Amount}; }

// Sums add both members. A factor that is the same in all lanes scales the
// slope, and the growth too if it is a positive number.
LaneClass LaneClasses::of(const Polynomial &P) {
  constexpr int64_t LargestFactor = 1 << 16;
  LaneClass Sum = growingBy(0);
  for (const auto &[Factors, Coefficient] : P.terms()) {
    Polynomial Scale = Coefficient;
    std::optional<LaneClass> Moving;
    for (SymbolId Id : Factors) {
      LaneClass Own = ofSymbol(Id);
      if (Own.isSame())
        Scale = Scale * Polynomial::of(Id);
      else if (std::exchange(Moving, Own))
        return {};
    }
    if (!Moving)
      continue;
    Sum.Slope = Sum.Slope && Moving->Slope
                    ? std::optional(*Sum.Slope + *Moving->Slope * Scale)
                    : std::nullopt;
    const int64_t Number = Scale.asConstant().value_or(-1);
    Sum.MostGrowth =
        Sum.MostGrowth && Moving->MostGrowth && Number >= 0 &&
                std::max(Number, std::abs(*Moving->MostGrowth)) <= LargestFactor
            ? std::optional(*Sum.MostGrowth + *Moving->MostGrowth * Number)
            : std::nullopt;
  }
  if (Sum.Slope)
    Sum.MostGrowth = Sum.Slope->asConstant();
  return Sum;
}

LaneClass LaneClasses::ofSymbol(SymbolId Id) {
  if (!Known.contains(Id))
    Known.emplace(Id, derive(Id));
  return Known[Id];
}

/// While lanes are probed, nothing is stored but to locals.
bool LaneClasses::loadsTheSame(const Symbol &Loaded) {
  const Value &Address = T.Events[Loaded.Loads.back()].Address;
  const Symbol &Holder = T.Symbols[*Address.Root];
  return of(Loaded.Operands.front()).isSame() &&
         (Holder.IsIncoming || Holder.PointsTo == Space::Global ||
          T.isNeverWritten(Loaded.Loads.back()));
}

LaneClass LaneClasses::derive(SymbolId Id) {
  using enum Symbol::Operation;
  const Symbol &S = T.Symbols[Id];
  if (Id == It.Counter)
    return growingBy(1);
  if (!isWholeKernel(It.RunBy) && !variesIn(T, Id, It.Within))
    return growingBy(0);
  if (S.What == Symbol::Kind::Geometry)
    return growingBy(0);
  // The iterations of a short loop are compared one by one.
  if (S.What == Symbol::Kind::Counter)
    return T.Scopes[S.Home].isShortLoop() ||
                   (It.IsRepeated && T.isWithin(It.Within, S.Home))
               ? growingBy(0)
               : LaneClass();
  if (S.What == Symbol::Kind::Object)
    return S.PointsTo == Space::Global || S.PointsTo == Space::Constant ||
                   isa_and_nonnull<ParmVarDecl>(S.Origin)
               ? growingBy(0)
               : LaneClass();
  if (S.MadeBy == Load)
    return loadsTheSame(S) ? growingBy(0) : LaneClass();
  if (S.MadeBy == Unknown)
    return isa_and_nonnull<ParmVarDecl>(S.Origin) ? growingBy(0) : LaneClass();

  SmallVector<LaneClass> Parts;
  for (const Polynomial &Each : S.Operands)
    Parts.push_back(of(Each));
  const size_t Moving = llvm::count_if(
      Parts, [](const LaneClass &Each) { return !Each.isSame(); });
  if (Moving == 0)
    return growingBy(0);
  // `x % d` is `x - d * (x / d)`.
  if (SharedDivisions.contains(Id))
    return S.MadeBy == Quotient ? growingBy(0) : Parts.front();
  // `min(x, n)` grows as `x` does, or not at all.
  if (S.MadeBy == Clamp && Moving == 1) {
    const LaneClass &Own = Parts[Parts.front().isSame()];
    return {std::nullopt, Own.MostGrowth > 0 ? Own.MostGrowth : std::nullopt};
  }
  // What rises, and is cut to 32 bits, rises as much or falls.
  if (S.Truncated && !S.IsNarrow && !S.IsOfThisLayout) {
    const LaneClass Own = of(*S.Truncated);
    const std::optional<int64_t> Rise =
        of(T.Symbols.uncut(*S.Truncated)).Slope.value_or(-1).asConstant();
    if (Rise >= 0 && Rise <= Own.MostGrowth)
      return {std::nullopt, Own.MostGrowth};
  }
  return {};
}

bool LaneClasses::isToldByEnds(const Value &Address, const Polynomial &Bytes) {
  if (!ofSymbol(*Address.Root).isSame())
    return false;
  const LaneClass Own = of(Address.Sum);
  // A wrap would show at the last lane, unless a huge slope made up for it.
  if (Own.Slope)
    return !Address.Wrapped || T.Symbols.valueOf(*Own.Slope);
  if (Address.Wrapped && Address.Wrapped->Addend.mentions([&](SymbolId Id) {
        return !ofSymbol(Id).isSame();
      }))
    return false;
  if (Own.MostGrowth && Bytes == *Own.MostGrowth)
    return true;
  // An odd number of equal steps that add up to as many ones, modulo 2^32, are
  // ones.
  const Polynomial Moving =
      Address.Sum.select([&](const Polynomial::Product &Factors) {
        return llvm::any_of(
            Factors, [&](SymbolId Id) { return !ofSymbol(Id).isSame(); });
      });
  const std::optional<Polynomial> Index =
      Bytes.asConstant() ? Moving.dividedBy(*Bytes.asConstant()) : std::nullopt;
  if (!Index || !Index->asSymbol())
    return false;
  const Symbol &Cut = T.Symbols[*Index->asSymbol()];
  return Cut.MadeBy == Symbol::Operation::Cut && !Cut.IsNarrow &&
         of(*Cut.Truncated).Slope;
}

} // namespace cuda_vectorize
