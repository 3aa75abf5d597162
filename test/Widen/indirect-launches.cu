// Launches that stand in a macro, or go through a wrapper.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=inArgument \
// RUN:   --wide=inDefinition --wide=wrapped

#include "harness.h"

static __global__ void inArgument(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}
static __global__ void inDefinition(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * in[i];
}
static __global__ void wrapped(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 4 * in[i];
}

#define DISPATCH(...) [&] { __VA_ARGS__; }()
// CHECK: inDefinition<<<cuvec::shrink(grid, 4), 64>>>(to, from, n, cuvec::Grid(grid))
#define LAUNCH(to, from) inDefinition<<<grid, 64>>>(to, from, n)

template <class Kernel, class... Values>
void launch(Kernel kernel, dim3 grid, dim3 block, Values... values) {
  kernel<<<grid, block>>>(values...);
}

int main() {
  const int n = opaque(1021);
  auto floats = [&] { return buffer<float>(n); };
  const dim3 grid((n + 63) / 64);
  // CHECK: DISPATCH(inArgument<<<cuvec::shrink(grid, 4), 64>>>(floats(), floats(), n, cuvec::Grid(grid)));
  DISPATCH(inArgument<<<grid, 64>>>(floats(), floats(), n));
  checkpoint("inArgument");
  LAUNCH(floats(), floats());
  LAUNCH(floats(), buffer<float>(n, 4));
  checkpoint("inDefinition");
  // CHECK: launch(wrapped, cuvec::shrink(grid, 4), 64, floats(), floats(), n, cuvec::Grid(grid));
  launch(wrapped, grid, 64, floats(), floats(), n);
  checkpoint("wrapped");
  return finish();
}
