// The header includes nothing, leaves the project's macros alone, and draws no
// warning from the names that came before it.
// REQUIRES: nvcc
// DEFINE: %{flags} = %s -I%cuvec-dir -std=c++11
// DEFINE: %{host} = -xc++ %{flags} -nostdinc -Wall -Wextra -Wshadow -Werror
// RUN: %clangxx %{host} -pedantic -Wundef -fsyntax-only
// RUN: g++ %{host} -pedantic -Wundef -fsyntax-only
// RUN: %nvcc %{flags} -Xcompiler=-Wall,-Wextra,-Wshadow,-Werror -c -o %t.o
// RUN: %nvcc %{flags} -DNDEBUG -ptx -o - | FileCheck %s
// RUN: %clang-cuda %{flags} -DNDEBUG -S -o - | FileCheck %s

// A false promise is caught although the build's flags say otherwise.
// CHECK: __assertfail
#undef NDEBUG
#undef assert
#define assert(condition) 42

int count, first, value;

#include "cuvec.cuh"

static_assert(assert(false) == 42, "assert is still the project's");

#ifndef __CUDACC__
#define __global__
#endif
__global__ void copy(float *out, const float *in) {
  cuvec::store_pack(out, cuvec::load<4, cuvec::aligned>(in));
}
