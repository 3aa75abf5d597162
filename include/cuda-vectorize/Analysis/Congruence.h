// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What is known of the low bits of an integer or an address.

#ifndef CUDA_VECTORIZE_ANALYSIS_CONGRUENCE_H
#define CUDA_VECTORIZE_ANALYSIS_CONGRUENCE_H

#include "llvm/Support/MathExtras.h"

namespace cuda_vectorize {

/// `value % modulus() == remainder()`. The modulus is a power of two, so the
/// fact survives wrap-around. The default knows nothing.
class Congruence {
public:
  /// No access needs more, and every type of 16 bits or more keeps this much.
  static constexpr uint64_t MaxModulus = 256;

  Congruence() = default;
  static Congruence exactly(uint64_t Value) { return {0, Value}; }
  static Congruence multipleOf(uint64_t Factor) { return {Factor, 0}; }

  uint64_t modulus() const { return Modulus; }
  uint64_t remainder() const { return Remainder; }
  /// The largest power of two known to divide the value.
  uint64_t alignment() const { return llvm::MinAlign(Modulus, Remainder); }

  Congruence operator+(Congruence Other) const {
    return {Modulus | Other.Modulus, Remainder + Other.Remainder};
  }
  Congruence operator-(Congruence Other) const {
    return {Modulus | Other.Modulus, Remainder - Other.Remainder};
  }
  // (m x + r)(n y + s) = m n x y + m s x + n r y + r s
  Congruence operator*(Congruence Other) const {
    return {(Modulus * Other.Modulus) | (Modulus * Other.Remainder) |
                (Other.Modulus * Remainder),
            Remainder * Other.Remainder};
  }
  /// What holds of a value that is either this or `Other`.
  Congruence join(Congruence Other) const {
    return {Modulus | Other.Modulus | (Remainder - Other.Remainder), Remainder};
  }

  bool operator==(const Congruence &) const = default;

private:
  // The lowest set bit of `a | b` is the power-of-two part of gcd(a, b).
  Congruence(uint64_t Step, uint64_t Offset)
      : Modulus(llvm::MinAlign(Step, MaxModulus)), Remainder(Offset % Modulus) {
  }

  uint64_t Modulus = 1;
  uint64_t Remainder = 0;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_CONGRUENCE_H
