// A cursor does not load an element that each lane stores before it reads it.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s --wide=both

#include "harness.h"

// CHECK-LABEL: void storesFirst(
// CHECK: cuvec::Writes<int> flags_k
__global__ void storesFirst(int *flags, float *out, int n) {
  for (int k = 0; k < 4; ++k) {
    const int e = 4 * threadIdx.x + k;
    if (e < n) {
      flags[e] = e % 3;
      out[e] = 2 * flags[e];
    }
  }
}

// CHECK-LABEL: void readsFirst(
// CHECK: cuvec::Optional<cuvec::Updates<int>> flags_k
__global__ void readsFirst(int *flags, float *out, int n) {
  for (int k = 0; k < 4; ++k) {
    const int e = 4 * threadIdx.x + k;
    if (e < n) {
      if (n > 200)
        flags[e] = e % 3;
      out[e] = flags[e] / 2;
    }
  }
}

int main() {
  for (int n = 126; n < 300; n += 124) {
    storesFirst<<<1, 64>>>(buffer<int>(n), buffer<float>(n), n);
    readsFirst<<<1, 64>>>(buffer<int>(n), buffer<float>(n), n);
  }
  checkpoint("both");
  return finish();
}
