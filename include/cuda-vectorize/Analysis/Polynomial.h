// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Integer polynomials over opaque symbols: the address model's algebra.

#ifndef CUDA_VECTORIZE_ANALYSIS_POLYNOMIAL_H
#define CUDA_VECTORIZE_ANALYSIS_POLYNOMIAL_H

#include "llvm/ADT/ArrayRef.h"

namespace cuda_vectorize {

using SymbolId = unsigned;

/// A sum of products in normal form, so that equal spellings compare equal:
/// `(i << 2) + 1` and `1 + i * 4` are both `4 i + 1`. Coefficients wrap at 64
/// bits, as addresses do.
class Polynomial {
public:
  /// The factors of a term, sorted. Empty for the constant term.
  using Product = llvm::SmallVector<SymbolId, 2>;
  using Term = std::pair<Product, int64_t>;

  Polynomial() = default;
  // NOLINTNEXTLINE: `P + 1` reads well.
  Polynomial(int64_t Constant) { add({}, Constant); }
  static Polynomial of(SymbolId Symbol);

  /// In order of their products, each with a coefficient other than zero.
  llvm::ArrayRef<Term> terms() const { return Terms; }
  int64_t constantTerm() const;
  std::optional<int64_t> asConstant() const;
  std::optional<SymbolId> asSymbol() const;
  /// Whether a term has a negative coefficient.
  bool subtracts() const;
  /// Too large to be an index that anyone wrote.
  bool isUnwieldy() const;

  bool mentions(llvm::function_ref<bool(SymbolId)> Matches) const;
  bool mentions(SymbolId Symbol) const;
  /// The terms whose products match.
  Polynomial select(llvm::function_ref<bool(const Product &)> Matches) const;
  /// The `a` of `a Symbol + b`, unless the symbol is squared.
  std::optional<Polynomial> coefficientOf(SymbolId Symbol) const;
  Polynomial substitute(SymbolId Symbol, const Polynomial &Value) const;
  std::optional<Polynomial> dividedBy(int64_t Divisor) const;
  /// The same value modulo 2^32, with the coefficients nearest to zero.
  Polynomial reducedTo32Bits() const;

  friend Polynomial operator+(Polynomial Left, const Polynomial &Right);
  friend Polynomial operator-(const Polynomial &Left, const Polynomial &Right);
  friend Polynomial operator*(const Polynomial &Left, const Polynomial &Right);
  bool operator==(const Polynomial &Other) const = default;
  bool operator<(const Polynomial &Other) const { return Terms < Other.Terms; }

private:
  void add(const Product &Factors, uint64_t Coefficient);

  llvm::SmallVector<Term, 1> Terms;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_POLYNOMIAL_H
