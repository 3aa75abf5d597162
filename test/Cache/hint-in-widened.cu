// A gather in a widened kernel gets a hint of its own, within the same fix.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='cuda-vectorize-*' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s '-checks=cuda-vectorize-*'

#include "harness.h"

__device__ int scrambled(int i) {
  if (i < 0)
    return 0;
  return i * i % 64;
}

// CHECK: int n, cuvec::Grid grid)
// CHECK: for_each_thread(grid, n,
// CHECK: cuvec::load<cuvec::read_only>(&table[scrambled(i)])
static __global__ void offset(short *out, const short *in, const short *table,
                              int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] + table[scrambled(i)];
}

int main() {
  short *out, *in, *table;
  cudaMalloc(&out, 128);
  cudaMalloc(&in, 128);
  cudaMalloc(&table, 128);
  track(out, 128);
  track(in, 128);
  track(table, 128);
  offset<<<8, 8>>>(out, in, table, 64);
  return finish();
}
