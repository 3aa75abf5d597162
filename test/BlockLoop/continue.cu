// A `continue` becomes a `return`. What it may skip is neither loaded nor stored.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=count --wide=ownRow

#include "harness.h"

// CHECK-LABEL: void count(
// CHECK: .share(cuvec::in_block(),
// CHECK: if (ids_j % 16 >= bins) return;
// PTX-DAG: count: loads 8 -> 128
__global__ void count(int *__restrict__ counts, const unsigned char *__restrict__ ids, int bins, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    if (ids[j] % 16 >= bins) continue;
    atomicAdd(&counts[ids[j] % 16], 1);
  }
}

// CHECK-LABEL: void ownRow(
// CHECK: .for_each(0, n,
// CHECK-NEXT: if (in_j < 0) return;
// PTX-DAG: ownRow: loads 32 -> 128
__global__ void ownRow(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j) {
    if (in[threadIdx.x * n + j] < 0) continue;
    sum += in[threadIdx.x * n + j];
  }
  out[threadIdx.x] = sum;
}

// The shorter arrays end where the loop begins to skip them.
__global__ void skipsRows(float *out, const float *in, const float *shorter, int n, int few) {
  float sum = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    sum += in[j];
    if (j >= few) continue;
    out[j] = shorter[j] + sum;
  }
}
__global__ void skipsOwnRows(float *out, const float *in, const float *shorter, int n, int few) {
  float sum = 0;
  for (int j = 0; j < n; ++j) {
    sum += in[threadIdx.x * n + j];
    if (j >= few) continue;
    out[threadIdx.x * few + j] = shorter[threadIdx.x * few + j] + sum;
  }
}

struct Extra { float *total; };
__global__ void skipsNull(float *rows, const Extra *extra, int n) {
  for (int j = 0; j < n; ++j) {
    rows[threadIdx.x * n + j] *= 2;
    if (!extra) continue;
    extra->total[threadIdx.x] += 1;
  }
}

// CHECK-LABEL: void inWhile(
// CHECK: while (j < n) {
__global__ void inWhile(float *out, const float *in, int n) {
  int j = threadIdx.x, tries = 0;
  while (j < n) {
    out[j] = in[j] + tries;
    if (++tries % 2) continue;
    j += blockDim.x;
  }
}

int main() {
  const int n = opaque(2048), few = opaque(37);
  count<<<1, 32>>>(buffer<int>(9), buffer<unsigned char>(n), 9, n);
  checkpoint("count");
  ownRow<<<1, 4>>>(buffer<float>(4), buffer<float>(4 * n), n);
  checkpoint("ownRow");
  skipsRows<<<1, 32>>>(buffer<float>(few), buffer<float>(n), buffer<float>(few), n, few);
  skipsOwnRows<<<1, 4>>>(buffer<float>(4 * few), buffer<float>(4 * n), buffer<float>(4 * few), n, few);
  skipsNull<<<1, 4>>>(buffer<float>(4 * n), nullptr, n);
  inWhile<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  return finish();
}
