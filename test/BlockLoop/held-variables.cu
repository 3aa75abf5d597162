// A device function's rows may point at a shared variable or at an object that it
// is lent, so the guard names those.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=centered --wide=quantized --narrow=overItself

#include "harness.h"

// CHECK-LABEL: void center(
// CHECK: .apart_from(&mean)
// PTX-DAG: centered: loads 32 -> 128, stores 32 -> 128
__device__ void center(float *row, int n) {
  __shared__ float mean;
  if (threadIdx.x == 0) mean = row[n / 2];
  __syncthreads();
  for (int j = threadIdx.x; j < n; j += blockDim.x) row[j] -= mean;
}
__global__ void centered(float *rows, int n) { center(rows + blockIdx.x * n, n); }

struct Scale {
  int by;
  __device__ char operator()(short x) const { return char(x ^ by); }
};
// CHECK-LABEL: void apply(
// CHECK: .apart_from(&scale)
__device__ void apply(char *out, const short *in, const Scale &scale, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) out[j] = scale(in[j]);
}
__global__ void quantized(char *out, const short *in, const Scale *scale, int n) {
  apply(out, in, *scale, n);
}

int main() {
  const int n = opaque(1024);
  centered<<<2, 32>>>(buffer<float>(2 * n), n);
  checkpoint("centered");
  quantized<<<1, 32>>>(buffer<char>(n), buffer<short>(n), buffer<Scale>(1), n);
  checkpoint("quantized");
  Scale *scales = buffer<Scale>(n / 4);
  quantized<<<1, 1>>>((char *)scales, buffer<short>(n), scales + 1, n);
  checkpoint("overItself");
  return finish();
}
