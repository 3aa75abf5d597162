// A macro that passes a grid and arguments on is edited where it is used.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=passed --narrow=computed

#include "harness.h"

// CHECK: #define LAUNCH(kernel, grid, block, ...) kernel<<<grid, block>>>(__VA_ARGS__)
#define LAUNCH(kernel, grid, block, ...) kernel<<<grid, block>>>(__VA_ARGS__)
#define LAUNCH_FOR(kernel, n, ...) kernel<<<((n) + 63) / 64, 64>>>(__VA_ARGS__, n)

static __global__ void halve(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] /= 2;
}
static __global__ void negate(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = -data[i];
}

// CHECK-LABEL: int main(
// CHECK: LAUNCH(halve, cuvec::shrink(blocks, 4), 64, data, 1001, cuvec::Grid(blocks));
// CHECK: LAUNCH_FOR(negate, 1001, buffer<float>(1001));
int main() {
  const int blocks = opaque(16);
  float *data = buffer<float>(1001);
  LAUNCH(halve, blocks, 64, data, 1001);
  checkpoint("passed");
  LAUNCH_FOR(negate, 1001, buffer<float>(1001));
  checkpoint("computed");
  return finish();
}
