// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Polynomial arithmetic.

#include "cuda-vectorize/Analysis/Polynomial.h"

namespace cuda_vectorize {

void Polynomial::add(const Product &Factors, uint64_t Coefficient) {
  if (Coefficient == 0)
    return;
  Term *Place = llvm::partition_point(
      Terms, [&](const Term &Each) { return Each.first < Factors; });
  if (Place == Terms.end() || Place->first != Factors)
    Place = Terms.insert(Place, {Factors, 0});
  Place->second =
      static_cast<int64_t>(static_cast<uint64_t>(Place->second) + Coefficient);
  if (Place->second == 0)
    Terms.erase(Place);
}

Polynomial Polynomial::of(SymbolId Symbol) {
  Polynomial Result;
  Result.add({Symbol}, 1);
  return Result;
}

int64_t Polynomial::constantTerm() const {
  return Terms.empty() || !Terms.front().first.empty() ? 0
                                                       : Terms.front().second;
}

std::optional<int64_t> Polynomial::asConstant() const {
  if (mentions([](SymbolId) { return true; }))
    return std::nullopt;
  return constantTerm();
}

std::optional<SymbolId> Polynomial::asSymbol() const {
  if (Terms.size() != 1 || Terms[0].first.size() != 1 || Terms[0].second != 1)
    return std::nullopt;
  return Terms[0].first[0];
}

bool Polynomial::subtracts() const {
  return llvm::any_of(Terms, [](const Term &Each) { return Each.second < 0; });
}

bool Polynomial::isUnwieldy() const {
  return Terms.size() > 24 || llvm::any_of(Terms, [](const Term &Each) {
           return Each.first.size() > 6;
         });
}

bool Polynomial::mentions(llvm::function_ref<bool(SymbolId)> Matches) const {
  return llvm::any_of(Terms, [&](const Term &Each) {
    return llvm::any_of(Each.first, Matches);
  });
}

bool Polynomial::mentions(SymbolId Symbol) const {
  return mentions([&](SymbolId Other) { return Other == Symbol; });
}

Polynomial
Polynomial::select(llvm::function_ref<bool(const Product &)> Matches) const {
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : Terms)
    if (Matches(Factors))
      Result.add(Factors, Coefficient);
  return Result;
}

std::optional<Polynomial> Polynomial::coefficientOf(SymbolId Symbol) const {
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : Terms) {
    Product Rest = Factors;
    llvm::erase(Rest, Symbol);
    if (Rest.size() + 1 < Factors.size())
      return std::nullopt;
    if (Rest.size() < Factors.size())
      Result.add(Rest, Coefficient);
  }
  return Result;
}

Polynomial Polynomial::substitute(SymbolId Symbol,
                                  const Polynomial &Value) const {
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : Terms) {
    Polynomial Part = Coefficient;
    for (SymbolId Factor : Factors)
      Part = Part * (Factor == Symbol ? Value : of(Factor));
    Result = std::move(Result) + Part;
  }
  return Result;
}

std::optional<Polynomial> Polynomial::dividedBy(int64_t Divisor) const {
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : Terms) {
    if (Divisor <= 0 || Coefficient % Divisor != 0)
      return std::nullopt;
    Result.add(Factors, Coefficient / Divisor);
  }
  return Result;
}

Polynomial Polynomial::reducedTo32Bits() const {
  Polynomial Result;
  for (const auto &[Factors, Coefficient] : Terms)
    Result.add(Factors, int64_t{static_cast<int32_t>(Coefficient)});
  return Result;
}

Polynomial operator+(Polynomial Left, const Polynomial &Right) {
  for (const auto &[Factors, Coefficient] : Right.Terms)
    Left.add(Factors, Coefficient);
  return Left;
}

Polynomial operator-(const Polynomial &Left, const Polynomial &Right) {
  return Left + Right * -1;
}

Polynomial operator*(const Polynomial &Left, const Polynomial &Right) {
  Polynomial Result;
  for (const auto &[LeftFactors, A] : Left.Terms)
    for (const auto &[RightFactors, B] : Right.Terms) {
      Polynomial::Product Factors = LeftFactors;
      Factors.append(RightFactors);
      llvm::sort(Factors);
      Result.add(Factors, static_cast<uint64_t>(A) * static_cast<uint64_t>(B));
    }
  return Result;
}

} // namespace cuda_vectorize
