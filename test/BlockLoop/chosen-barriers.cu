// A thread reads what it wrote itself. Only a barrier of the whole block, in
// every build and instantiation, lets another warp write that.
// REQUIRES: nvcc
// RUN: %fix-copy -- -std=c++17
// RUN: %fixed-code | FileCheck %s

#include <cooperative_groups.h>
namespace cg = cooperative_groups;

#ifdef ONE_WARP
#define SYNC __syncwarp
typedef cg::thread_block_tile<32> Group;
#else
#define SYNC __syncthreads
typedef cg::thread_block Group;
#endif

// CHECK-LABEL: void certain(
// CHECK: cuvec::in_block()
__global__ void certain(float *out, const float *in, float *last, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = 2 * in[j];
  __syncthreads();
  last[threadIdx.x] = out[threadIdx.x + blockDim.x];
}

// CHECK-LABEL: void byMacro(
// CHECK-NOT: cuvec::in_block()
__global__ void byMacro(float *out, const float *in, float *last, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = 2 * in[j];
  SYNC();
  last[threadIdx.x] = out[threadIdx.x + blockDim.x];
}

__global__ void byAlias(float *out, const float *in, float *last, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = 2 * in[j];
  Group::sync();
  last[threadIdx.x] = out[threadIdx.x + blockDim.x];
}

// The shuffle takes the element by reference, and loads it itself.
__global__ void byShuffle(float *out, const float *in, float *last, int n) {
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  __syncthreads();
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = 2 * in[j];
  last[threadIdx.x] = tile.shfl_down(out[threadIdx.x + blockDim.x], 1);
}

template <class Team> __global__ void byArgument(float *out, const float *in, float *last, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = 2 * in[j];
  Team::sync();
  last[threadIdx.x] = out[threadIdx.x + blockDim.x];
}
template __global__ void byArgument<cg::thread_block>(float *, const float *, float *, int);
