// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What is known of the low bits of an integer or an address.

#ifndef CUDA_VECTORIZE_ANALYSIS_CONGRUENCE_H
#define CUDA_VECTORIZE_ANALYSIS_CONGRUENCE_H

#include <cstdint>

namespace cuda_vectorize {

/// `value % modulus() == remainder()`. The modulus is a power of two, so the
/// fact survives wrap-around. The default knows nothing.
class Congruence {
public:
  /// No access needs more, and every type of 16 bits or more keeps this much.
  static constexpr uint64_t MaxModulus = 256;

  Congruence() = default;
  static Congruence exactly(int64_t Value);
  static Congruence multipleOf(int64_t Factor);

  uint64_t modulus() const { return Modulus; }
  uint64_t remainder() const { return Remainder; }
  /// The largest power of two known to divide the value.
  uint64_t alignment() const;

  Congruence operator+(Congruence Other) const;
  Congruence operator-(Congruence Other) const;
  Congruence operator*(Congruence Other) const;
  /// What holds of a value that is either this or `Other`.
  Congruence join(Congruence Other) const;

  bool operator==(const Congruence &) const = default;

private:
  Congruence(uint64_t Step, uint64_t Offset);

  uint64_t Modulus = 1;
  uint64_t Remainder = 0;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_CONGRUENCE_H
