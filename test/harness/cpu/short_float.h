// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A 16-bit floating-point class that computes in `float`.

#ifndef TEST_HARNESS_CPU_SHORT_FLOAT_H
#define TEST_HARNESS_CPU_SHORT_FLOAT_H

namespace cpu {

template <class Storage> class ShortFloat {
public:
  ShortFloat() = default;
  ShortFloat(float Number) : Value(Number) {}
  operator float() const { return Value; }

  ShortFloat &operator+=(float Other) { return *this = *this + Other; }
  ShortFloat &operator-=(float Other) { return *this = *this - Other; }
  ShortFloat &operator*=(float Other) { return *this = *this * Other; }
  ShortFloat &operator/=(float Other) { return *this = *this / Other; }

private:
  Storage Value;
};

template <class T> struct alignas(4) ShortFloatPair {
  T x, y;
};

/// The upper half of a `float`.
class TruncatedFloat {
public:
  TruncatedFloat() = default;
  TruncatedFloat(float Number)
      : Bits(__builtin_bit_cast(unsigned, Number) >> 16) {}
  operator float() const {
    return __builtin_bit_cast(float, static_cast<unsigned>(Bits) << 16);
  }

private:
  unsigned short Bits;
};

} // namespace cpu

template <class S>
cpu::ShortFloat<S> __hadd(cpu::ShortFloat<S> A, cpu::ShortFloat<S> B) {
  return A + B;
}
template <class S>
cpu::ShortFloat<S> __hmul(cpu::ShortFloat<S> A, cpu::ShortFloat<S> B) {
  return A * B;
}

#endif // TEST_HARNESS_CPU_SHORT_FLOAT_H
