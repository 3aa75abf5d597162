// A pass over four rows takes half words, and its finding promises no more.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=pass --wide=map

#include "harness.h"
#include <initializer_list>

// CHECK: trade indices, so {{.*}}2 x 32-bit loads -> 1 x 64-bit
// PTX-DAG: pass: loads 32 -> 64, stores 32 -> 64
__global__ void pass(float *out, const float *in, const float *gain, const float *bias, int n) {
  const float first = __shfl_sync(~0u, in[threadIdx.x], 0);
  for (int j = threadIdx.x; j < n; j += blockDim.x) out[j] = (in[j] - first) * gain[j] + bias[j];
}

// CHECK: trade indices, so {{.*}}4 x 32-bit loads -> 1 x 128-bit
// PTX-DAG: map: loads 32 -> 128, stores 32 -> 128
__global__ void map(float *out, const float *in, const float *gain, const float *bias, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) out[j] = in[j] * gain[j] + bias[j];
}

int main() {
  for (auto kernel : {pass, map}) {
    for (int n : {32, 97, 130, 256, 1027})
      for (int offset : {0, 1}) {
        auto floats = [&] { return buffer<float>(n, offset); };
        kernel<<<1, 32>>>(floats(), floats(), floats(), floats(), n);
      }
    checkpoint(kernel == pass ? "pass" : "map");
  }
  return finish();
}
