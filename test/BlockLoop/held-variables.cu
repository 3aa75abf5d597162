// A device function's rows may point at a shared variable, so the guard names it.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=centered --narrow=overItself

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

// CHECK-LABEL: int *addTable(
// CHECK: .apart_from(table + 5)
__device__ int *addTable(int *row, int n) {
  __shared__ int table[64];
  for (int j = threadIdx.x; j < n; j += blockDim.x) row[j] += table[5];
  return table;
}
__global__ void overItself(int *out, int n) {
  int *table = addTable(nullptr, 0);
  for (int j = 0; j < 64; ++j) table[j] = j;
  out[0] = addTable(table, n)[n - 1];
}

int main() {
  const int n = opaque(1024);
  centered<<<2, 32>>>(buffer<float>(2 * n), n);
  checkpoint("centered");
  overItself<<<1, 1>>>(buffer<int>(1), opaque(64));
  checkpoint("overItself");
  return finish();
}
