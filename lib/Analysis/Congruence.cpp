// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Arithmetic on congruences.

#include "cuda-vectorize/Analysis/Congruence.h"
#include "llvm/Support/MathExtras.h"

namespace cuda_vectorize {

// The lowest set bit of `a | b` is the power-of-two part of gcd(a, b).
Congruence::Congruence(uint64_t Step, uint64_t Offset)
    : Modulus(llvm::MinAlign(Step, MaxModulus)), Remainder(Offset % Modulus) {}

Congruence Congruence::exactly(int64_t Value) {
  return {0, static_cast<uint64_t>(Value)};
}

Congruence Congruence::multipleOf(int64_t Factor) {
  return {static_cast<uint64_t>(Factor), 0};
}

uint64_t Congruence::alignment() const {
  return llvm::MinAlign(Modulus, Remainder);
}

Congruence Congruence::operator+(Congruence Other) const {
  return {Modulus | Other.Modulus, Remainder + Other.Remainder};
}

Congruence Congruence::operator-(Congruence Other) const {
  return {Modulus | Other.Modulus, Remainder - Other.Remainder};
}

// (m x + r)(n y + s) = m n x y + m s x + n r y + r s
Congruence Congruence::operator*(Congruence Other) const {
  return {(Modulus * Other.Modulus) | (Modulus * Other.Remainder) |
              (Other.Modulus * Remainder),
          Remainder * Other.Remainder};
}

Congruence Congruence::join(Congruence Other) const {
  return {Modulus | Other.Modulus | (Remainder - Other.Remainder), Remainder};
}

} // namespace cuda_vectorize
