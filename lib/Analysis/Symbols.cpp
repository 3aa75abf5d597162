// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Lifts facts about symbols to polynomials.

#include "cuda-vectorize/Analysis/Symbols.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ConstantRange.h"

namespace cuda_vectorize {

Guesses Guesses::join(const Guesses &Other) const {
  // A wide access would force a caller's local array out of its registers.
  if (PointsTo == Space::Local || Other.PointsTo == Space::Local)
    return {.Varies = 0, .PointsTo = Space::Local};
  auto IsOffChip = [](Space S) {
    return S == Space::Global || S == Space::Unknown;
  };
  if (IsOffChip(PointsTo) != IsOffChip(Other.PointsTo))
    return IsOffChip(PointsTo) ? *this : Other;
  return {.Bits = Bits.join(Other.Bits),
          .Varies = static_cast<uint8_t>(Varies | Other.Varies),
          .Stride = Stride == Other.Stride ? Stride : std::nullopt,
          .PointsTo = PointsTo};
}

SymbolId SymbolTable::add(Symbol New) {
  Symbols.push_back(std::move(New));
  return Symbols.size() - 1;
}

std::optional<SymbolId> SymbolTable::findGeometry(llvm::StringRef Name) const {
  for (const auto &[Id, S] : llvm::enumerate(Symbols))
    if (S.What == Symbol::Kind::Geometry && S.Text == Name)
      return Id;
  return std::nullopt;
}

Polynomial SymbolTable::uncut(Polynomial P) const {
  SymbolId Found = 0;
  while (P.mentions([&](SymbolId Id) {
    return Symbols[Found = Id].Truncated && !Symbols[Id].IsNarrow;
  }))
    P = P.substitute(Found, *Symbols[Found].Truncated);
  return P;
}

static Congruence
evaluateBits(const Polynomial &P,
             llvm::function_ref<Congruence(SymbolId)> BitsOf) {
  Congruence Sum = Congruence::exactly(0);
  for (const auto &[Factors, Coefficient] : P.terms()) {
    Congruence Term = Congruence::exactly(Coefficient);
    for (SymbolId Factor : Factors)
      Term = Term * BitsOf(Factor);
    Sum = Sum + Term;
  }
  return Sum;
}

Congruence SymbolTable::bitsOf(const Polynomial &P) const {
  return evaluateBits(P, [&](SymbolId Id) { return Symbols[Id].Bits; });
}

Congruence SymbolTable::likelyBitsOf(const Polynomial &P) const {
  return evaluateBits(P, [&](SymbolId Id) { return Symbols[Id].Likely.Bits; });
}

uint8_t SymbolTable::varianceOf(const Polynomial &P) const {
  uint8_t Varies = 0;
  for (const auto &Term : P.terms())
    for (SymbolId Factor : Term.first)
      Varies |= Symbols[Factor].Likely.Varies;
  return Varies;
}

std::optional<Interval> SymbolTable::rangeOf(const Polynomial &P) const {
  // A bound must stay small enough for callers to multiply it again.
  constexpr unsigned Bits = 64, SmallBits = 32;
  auto Between = [](Interval Ends) {
    return llvm::ConstantRange(llvm::APInt(Bits, Ends.Min, true),
                               llvm::APInt(Bits, Ends.Max, true) + 1);
  };
  llvm::ConstantRange Sum = Between({});
  for (const auto &[Factors, Coefficient] : P.terms()) {
    llvm::ConstantRange Term = Between({Coefficient, Coefficient});
    for (SymbolId Factor : Factors) {
      const std::optional<Interval> &Known = Symbols[Factor].Range;
      if (!Known)
        return std::nullopt;
      Term = Term.smul_fast(Between(*Known));
    }
    if (Term.getMinSignedBits() > SmallBits)
      return std::nullopt;
    Sum = Sum.add(Term);
  }
  return Interval{Sum.getSignedMin().getSExtValue(),
                  Sum.getSignedMax().getSExtValue()};
}

// The product rule, where at most one factor of a term may vary.
std::optional<Polynomial> SymbolTable::strideOf(const Polynomial &P) const {
  Polynomial Sum;
  for (const auto &[Factors, Coefficient] : P.terms()) {
    Polynomial Term = Coefficient;
    unsigned Varying = 0;
    for (SymbolId Factor : Factors) {
      const Symbol &S = Symbols[Factor];
      if (!(S.Likely.Varies & AlongWarp)) {
        Term = Term * Polynomial::of(Factor);
        continue;
      }
      if (!S.Likely.Stride || ++Varying > 1)
        return std::nullopt;
      Term = Term * *S.Likely.Stride;
    }
    if (Varying)
      Sum = Sum + Term;
  }
  return Sum;
}

std::optional<int64_t> SymbolTable::valueOf(const Polynomial &P) const {
  uint64_t Sum = 0;
  for (const auto &[Factors, Coefficient] : P.terms()) {
    uint64_t Term = Coefficient;
    for (SymbolId Factor : Factors) {
      const std::optional<int64_t> &Value = Symbols[Factor].Likely.Value;
      if (!Value)
        return std::nullopt;
      Term *= *Value;
    }
    Sum += Term;
  }
  return static_cast<int64_t>(Sum);
}

Symbol SymbolTable::derivedFrom(llvm::ArrayRef<Polynomial> Operands) const {
  Symbol Result{.MadeBy = Symbol::Operation::Function,
                .Operands = Operands,
                .Likely = {.Varies = 0}};
  for (const Polynomial &Operand : Operands)
    for (const auto &Term : Operand.terms())
      for (SymbolId Factor : Term.first) {
        const Symbol &S = Symbols[Factor];
        Result.Likely.Varies |= S.Likely.Varies;
        Result.Home = std::max(Result.Home, S.Home);
        for (EventId Load : S.Loads)
          if (!llvm::is_contained(Result.Loads, Load))
            Result.Loads.push_back(Load);
      }
  if (!Result.Likely.Varies)
    Result.Likely.Bits = Congruence::exactly(0);
  return Result;
}

void SymbolTable::standFor(Symbol &S, const Polynomial &P) const {
  S.Truncated = P;
  S.Bits = bitsOf(P);
  S.Likely.Bits = likelyBitsOf(P);
  S.Likely.Stride = strideOf(P);
}

void SymbolTable::standForOffset(Symbol &S,
                                 const Polynomial &InThisLayout) const {
  standFor(S, InThisLayout);
  S.Bits = {};
  S.IsOfThisLayout = true;
}

std::optional<std::string> SymbolTable::spell(const Polynomial &P) const {
  std::vector<Polynomial::Term> Terms = P.terms();
  // Positive before negative, and the constant last among each.
  llvm::stable_sort(Terms, [](const auto &A, const auto &B) {
    return std::pair(A.second < 0, A.first.empty()) <
           std::pair(B.second < 0, B.first.empty());
  });
  std::string Text;
  for (const auto &[Factors, Coefficient] : Terms) {
    std::vector<std::string> Parts;
    if (std::abs(Coefficient) != 1 || Factors.empty())
      Parts.push_back(std::to_string(std::abs(Coefficient)));
    for (SymbolId Factor : Factors) {
      if (Symbols[Factor].Text.empty())
        return std::nullopt;
      Parts.push_back(Symbols[Factor].Text);
    }
    if (!Text.empty())
      Text += Coefficient < 0 ? " - " : " + ";
    else if (Coefficient < 0)
      Text += "-";
    Text += llvm::join(Parts, " * ");
  }
  return Text.empty() ? "0" : Text;
}

} // namespace cuda_vectorize
