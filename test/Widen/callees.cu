// Lambdas that a kernel is given, helpers that take an element's address, and
// launches through a variable.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness --extended-lambda -std=c++17
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness --extended-lambda -std=c++17 | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=mapped --wide=converted --wide=aliased \
// RUN:   --wide=optional --maybe-narrow

#include "harness.h"

#define INDEX blockIdx.x * blockDim.x + threadIdx.x

// CHECK-LABEL: void mapped(
// CHECK: out_i = op(in_i);
template <class Op> static __global__ void mapped(float *out, const float *in, int n, Op op) {
  const int i = INDEX;
  if (i < n) out[i] = op(in[i]);
}
// The lambda asks for the thread's position.
// CHECK-LABEL: void byPosition(
// CHECK-NOT: cuvec
template <class Op> static __global__ void byPosition(float *out, const float *in, int n, Op op) {
  const int i = INDEX;
  if (i < n) out[i] = op(in[i]);
}
// The lambda reads what the kernel has just stored.
// CHECK-LABEL: void readsBack(
// CHECK-NOT: cuvec
template <class Op> static __global__ void readsBack(float *out, float *copy, int n, Op op) {
  const int i = INDEX;
  if (i < n) {
    out[i] = i;
    copy[i] = op(i);
  }
}

__device__ void narrow(short *to, float x) { *to = short(x); }
// CHECK-LABEL: void converted(
// CHECK: narrow(&out_i, in_i);
// PTX-DAG: converted: loads 32 -> 128, stores 16 -> 64
static __global__ void converted(short *out, const float *in, int n) {
  const int i = INDEX;
  if (i < n) narrow(&out[i], in[i]);
}
__device__ void narrowNext(short *to, float x) { to[1] = short(x); }
__device__ void narrowSome(short *to, float x) {
  if (x > 0) *to = short(x);
}
// CHECK-LABEL: void beside(
// CHECK-NOT: cuvec
static __global__ void beside(short *out, const float *in, int n) {
  const int i = INDEX;
  if (i < n) narrowNext(&out[i], in[i]);
}
// CHECK-LABEL: void sometimes(
// CHECK-NOT: cuvec
static __global__ void sometimes(short *out, const float *in, int n) {
  const int i = INDEX;
  if (i < n) narrowSome(&out[i], in[i]);
}

// CHECK-LABEL: void aliased(
// CHECK-SAME: cuvec::Grid grid
template <class T> static __global__ void aliased(T *out, const T *in, int n) {
  const int i = INDEX;
  if (i < n) out[i] = in[i];
}
// CHECK-LABEL: void reassigned(
// CHECK-NOT: cuvec
static __global__ void reassigned(float *out, const float *in, int n) {
  const int i = INDEX;
  if (i < n) out[i] = in[i];
}
static __global__ void standIn(float *, const float *, int) {}

// CHECK-LABEL: void optional(
// CHECK: cuvec::Optional<cuvec::Reads<float>> bias_i
template <bool HasBias> static __global__ void optional(float *out, const float *bias, int n) {
  const int i = INDEX;
  if (i < n) {
    float x = out[i];
    if constexpr (HasBias) x += bias[i];
    out[i] = 2 * x;
  }
}

// CHECK-LABEL: int main(
// CHECK: kernel<<<cuvec::shrink(blocks, 4), 32>>>(floats(), floats(), n, cuvec::Grid(blocks));
int main() {
  const int n = opaque(250), blocks = 8;
  auto floats = [&] { return buffer<float>(n); };
  const float gain = opaque(3);
  mapped<<<blocks, 32>>>(floats(), floats(), n, [=] __device__(float x) { return gain * x; });
  checkpoint("mapped");
  converted<<<blocks, 32>>>(buffer<short>(n), floats(), n);
  checkpoint("converted");
  auto kernel = aliased<float>;
  kernel<<<blocks, 32>>>(floats(), floats(), n);
  checkpoint("aliased");
  optional<true><<<blocks, 32>>>(floats(), floats(), n);
  optional<false><<<blocks, 32>>>(floats(), nullptr, n);
  checkpoint("optional");

  byPosition<<<blocks, 32>>>(floats(), floats(), n, [] __device__(float x) { return x + threadIdx.x; });
  float *out = floats();
  readsBack<<<blocks, 32>>>(out, floats(), n, [=] __device__(int i) { return out[i]; });
  beside<<<blocks, 32>>>(buffer<short>(n + 1), floats(), n);
  sometimes<<<blocks, 32>>>(buffer<short>(n), floats(), n);
  auto chosen = reassigned;
  if (n < 0) chosen = standIn;
  chosen<<<blocks, 32>>>(floats(), floats(), n);
  return finish();
}
