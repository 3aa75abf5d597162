// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// CUDA's built-in vector types, with their sizes and alignments.

#ifndef TEST_HARNESS_CPU_VECTOR_TYPES_H
#define TEST_HARNESS_CPU_VECTOR_TYPES_H

#define CPU_VECTOR_TYPES(Name, T)                                              \
  struct Name##1 { T x; };                                                     \
  struct alignas(2 * sizeof(T)) Name##2 { T x, y; };                           \
  struct Name##3 { T x, y, z; };                                               \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) Name##4 {                 \
    T x, y, z, w;                                                              \
  };                                                                           \
  inline Name##1 make_##Name##1(T X) { return {X}; }                           \
  inline Name##2 make_##Name##2(T X, T Y) { return {X, Y}; }                   \
  inline Name##3 make_##Name##3(T X, T Y, T Z) { return {X, Y, Z}; }           \
  inline Name##4 make_##Name##4(T X, T Y, T Z, T W) { return {X, Y, Z, W}; }

CPU_VECTOR_TYPES(char, signed char)
CPU_VECTOR_TYPES(uchar, unsigned char)
CPU_VECTOR_TYPES(short, short)
CPU_VECTOR_TYPES(ushort, unsigned short)
CPU_VECTOR_TYPES(int, int)
CPU_VECTOR_TYPES(uint, unsigned)
CPU_VECTOR_TYPES(long, long)
CPU_VECTOR_TYPES(ulong, unsigned long)
CPU_VECTOR_TYPES(longlong, long long)
CPU_VECTOR_TYPES(ulonglong, unsigned long long)
CPU_VECTOR_TYPES(float, float)
CPU_VECTOR_TYPES(double, double)

#undef CPU_VECTOR_TYPES

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1)
      : x(X), y(Y), z(Z) {}
  constexpr dim3(uint3 V) : x(V.x), y(V.y), z(V.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

#endif // TEST_HARNESS_CPU_VECTOR_TYPES_H
