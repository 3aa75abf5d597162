// Pasting makes the name of a macro, by which another build has more uses of a
// stamp or of a template.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen -whole-program --rebuild=-DWITH_ADD=1 \
// RUN:   --wide=steady
// RUN: %fix-copy -checks='*-widen' -whole-program -- -I%harness -std=c++17
// RUN: %fixed-code | FileCheck %s

#include "harness.h"

#ifndef WITH_ADD
#define WITH_ADD 0
#endif
#define PASTE(a, b) a##b
#define CAT(a, b) PASTE(a, b)
#define IF_0(...)
#define IF_1(...) __VA_ARGS__
#define WHEN(flag, ...) CAT(IF_, flag)(__VA_ARGS__)

// CHECK-LABEL: #define STEADY(
// CHECK: cuvec::
#define STEADY(name, op)                                                       \
  __global__ void name##_rows(float *out, const float *in, int n) {            \
    for (int j = threadIdx.x; j < n; j += blockDim.x)                          \
      out[j] op in[j];                                                         \
  }
STEADY(copy, =)

// CHECK-LABEL: #define CHOSEN(
// CHECK-NOT: cuvec::
#define CHOSEN(name, op)                                                       \
  __global__ void name(float *out, const float *in, int n) {                   \
    for (int j = threadIdx.x; j < n; j += blockDim.x)                          \
      out[j] op in[j];                                                         \
  }
CHOSEN(setChosen, =)
CAT(IF_, WITH_ADD)(CHOSEN(addChosen, +=))

#define WRAPPED(name, op)                                                      \
  __global__ void name(float *out, const float *in, int n) {                   \
    for (int j = threadIdx.x; j < n; j += blockDim.x)                          \
      out[j] op in[j];                                                         \
  }
WRAPPED(setWrapped, =)
WHEN(WITH_ADD, WRAPPED(addWrapped, +=))

#define IN_HALVES(name, op)                                                    \
  __global__ void name(float *out, const float *in, int n) {                   \
    for (int j = threadIdx.x; j < n; j += blockDim.x)                          \
      out[j] op in[j];                                                         \
  }
IN_HALVES(setHalves, =)
#if WITH_ADD
CAT(IN_, HALVES)(addHalves, +=)
#endif

template <bool Adds> static __global__ void generic(float *out, const float *in, int n, int plane) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  if constexpr (Adds) {
    out[i] += in[i / plane];
  } else {
    out[i] = in[i / plane];
  }
}

// CHECK-LABEL: int main(
int main() {
  copy_rows<<<1, 32>>>(buffer<float>(999), buffer<float>(999), 999);
  checkpoint("steady");
  setChosen<<<1, 32>>>(buffer<float>(999), buffer<float>(999), 999);
  setWrapped<<<1, 32>>>(buffer<float>(999), buffer<float>(999), 999);
  setHalves<<<1, 32>>>(buffer<float>(999), buffer<float>(999), 999);
#if WITH_ADD
  addChosen<<<1, 32>>>(buffer<float>(999), buffer<float>(999), 999);
  addWrapped<<<1, 32>>>(buffer<float>(999), buffer<float>(999), 999);
  addHalves<<<1, 32>>>(buffer<float>(999), buffer<float>(999), 999);
#endif
  float *out = buffer<float>(999), *in = buffer<float>(999);
  generic<false><<<32, 32>>>(out, in, 999, 16);
  CAT(IF_, WITH_ADD)(generic<true><<<32, 32>>>(out, in, 999, 16);)
  return finish();
}
