// Chunks for the store alone would scatter the loads, so all get cursors.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I %harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s --wide=summed

#include "harness.h"

// CHECK: cuvec::share<{{.*}}>(cuvec::in_warp(
// CHECK: cuvec::Reads<float, cuvec::Lines<2>{{.*}}> in_j,
// CHECK: sum += in_j[k]
__global__ void sumRows(float *__restrict__ out, const float *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float sum = 0;
    for (int k = 0; k < 2; ++k)
      sum += in[k * n + j];
    out[j] = sum;
  }
}

int main() {
  sumRows<<<1, 32>>>(buffer<float>(640), buffer<float>(1280), 640);
  checkpoint("summed");
  return finish();
}
