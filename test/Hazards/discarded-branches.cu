// A discarded branch outside a template names instantiations that only another
// build compiles, and launches them.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DMODE=1 --maybe-narrow -checks=cuda-vectorize-widen
// RUN: %fix-copy -no-verify -whole-program -checks=cuda-vectorize-widen -- -std=c++17 -I%harness
// RUN: %fixed-code | FileCheck %s --implicit-check-not=shrink --implicit-check-not=thin

#include "harness.h"
#ifndef MODE
#define MODE 0
#endif

struct Plain {
  __device__ float operator()(float v) const { return v; }
};
struct Dither {
  __device__ float operator()(float v) const { return v + (threadIdx.x & 3); }
};
template <class Op> static __global__ void map(float *out, const float *in, int n, Op op) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = op(in[i]);
}
template <class Op> static void run(float *out, const float *in, int n) {
  map<<<(n + 31) / 32, 32>>>(out, in, n, Op());
}

// CHECK: void scale(float *out, const float *in, int n) {
template <bool Twice> static __global__ void scale(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = (Twice ? 2 : 1) * in[i];
}

int main() {
  const int n = opaque(1000);
  float *out = buffer<float>(n), *in = buffer<float>(n);
  if constexpr (MODE)
    run<Dither>(out, in, n);
  else
    run<Plain>(out, in, n);
  if constexpr (MODE)
    scale<true><<<32, 32>>>(out, in, n);
  else
    scale<false><<<32, 32>>>(out, in, n);
  return finish();
}
