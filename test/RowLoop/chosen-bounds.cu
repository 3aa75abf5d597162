// A macro chooses between a constant and a parameter as the bound.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s --rebuild=-DFIXED --wide=chosen
// RUN: %compare-on-cpu %s --rebuild=-DFIXED -checks=cuda-vectorize-widen --wide=chosen

#include "harness.h"

#ifndef COLUMNS
#define COLUMNS 64
#endif
#ifdef FIXED
#define CHOOSE(fixed, given) fixed
#else
#define CHOOSE(fixed, given) given
#endif
#define LENGTH CHOOSE(COLUMNS, n)

// CHECK-LABEL: void sums(
// CHECK: .for_each(0, LENGTH,
__global__ void sums(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < LENGTH; ++j)
    sum += in[threadIdx.x * COLUMNS + j];
  out[threadIdx.x] = sum;
}

// What this build leaves out may change as the loop runs, or change something.
// CHECK-LABEL: void dropsVariable(
// CHECK-NOT: cuvec
__global__ void dropsVariable(float *out, const float *in, int n) {
  float sum = 0;
  int left = n;
  for (int j = 0; j < CHOOSE(left, n); ++j, --left)
    sum += in[threadIdx.x * COLUMNS + j];
  for (int j = 0; j < CHOOSE(n--, 40); ++j)
    sum += in[threadIdx.x * COLUMNS + j];
  out[threadIdx.x] = sum;
}

int main() {
  sums<<<1, 8>>>(buffer<float>(8), buffer<float>(8 * COLUMNS), opaque(50));
  checkpoint("chosen");
  dropsVariable<<<1, 8>>>(buffer<float>(8), buffer<float>(8 * COLUMNS), opaque(50));
  return finish();
}
