// Chunks for the store alone would scatter the loads, so all get cursors.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I %harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s --wide=summed --wide=macro

#include "harness.h"

// CHECK: cuvec::share<{{.*}}>(cuvec::in_warp(
// CHECK: cuvec::Reads<short, cuvec::Lines<2>{{.*}}> in_j,
// CHECK: sum += in_j[k]
__global__ void sumRows(short *__restrict__ out, const short *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    short sum = 0;
    for (int k = 0; k < 2; ++k)
      sum += in[k * n + j];
    out[j] = sum;
  }
}

#define LOAD(address) __ldg(address)
// CHECK-LABEL: void sumThroughMacro(
// CHECK: sum += in_j[k].load(&in[k * n + j]);
__global__ void sumThroughMacro(short *__restrict__ out, const short *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    short sum = 0;
    for (int k = 0; k < 2; ++k)
      sum += LOAD(&in[k * n + j]);
    out[j] = sum;
  }
}

// Floats keep the bus busy as they are.
// CHECK-LABEL: void sumFloatRows(
// CHECK-NOT: cuvec::
__global__ void sumFloatRows(float *__restrict__ out, const float *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float sum = 0;
    for (int k = 0; k < 2; ++k)
      sum += in[k * n + j];
    out[j] = sum;
  }
}

int main() {
  sumRows<<<1, 32>>>(buffer<short>(640), buffer<short>(1280), 640);
  checkpoint("summed");
  sumThroughMacro<<<1, 32>>>(buffer<short>(640), buffer<short>(1280), 640);
  checkpoint("macro");
  return finish();
}
