// Fixes that would lose .nc ask for it.
// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && cp %s %t/fixed.cu
// RUN: %cuda-vectorize -fix %t/fixed.cu -- -arch=sm_80 -std=c++17
// RUN: %fixed-code | FileCheck %s

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>

// CHECK-LABEL: void byCub(
// CHECK: cuvec::reads<cuvec::read_only>(in)
__global__ void byCub(int *__restrict__ out, const short *__restrict__ in, int n) {
  using Reduce = cub::BlockReduce<int, 256>;
  __shared__ Reduce::TempStorage room;
  int sum = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    sum += in[j];
  sum = Reduce(room).Sum(sum);
  if (threadIdx.x == 0)
    *out = sum;
}

// CHECK-LABEL: void byGroups(
// CHECK: cuvec::reads<cuvec::read_only>(in)
__global__ void byGroups(short *__restrict__ out, const short *__restrict__ in, const short *more, int n, int scale) {
  namespace cg = cooperative_groups;
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int most = cg::reduce(warp, scale, cg::greater<int>());
  for (int j = warp.thread_rank(); j < n; j += warp.size())
    __stcs(out + j, short(in[j] * most + __ldcs(more + j)));
}

__device__ short toShort(float x) {
  short rounded;
  asm volatile("cvt.rni.sat.s16.f32 %0, %1;" : "=h"(rounded) : "f"(x));
  return rounded;
}
// CHECK-LABEL: void byAsm(
// CHECK: cuvec::reads<cuvec::read_only>(in)
__global__ void byAsm(short *__restrict__ out, const short *__restrict__ in, int n, float scale) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = toShort(in[j] * scale);
}
