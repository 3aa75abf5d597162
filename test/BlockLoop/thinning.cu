// Launches that lose blocks, and those that must keep them.
// REQUIRES: nvcc
// RUN: %fix-copy -checks=cuda-vectorize-widen -- -arch=sm_90
// RUN: %fixed-code | FileCheck %s

#define OVER_GRID(i, n)                                                           \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;                   \
       i += blockDim.x * gridDim.x)

__global__ void twoLoops(float *__restrict__ out, float *__restrict__ other, int n) {
  OVER_GRID(i, n) out[i] = i;
  OVER_GRID(i, n) other[i] = 1;
}

__global__ void usesGrid(float *__restrict__ out, float *__restrict__ other, int n) {
  OVER_GRID(i, n) out[i] = gridDim.x;
  OVER_GRID(i, n) other[i] = 1;
}

__global__ void returnsLate(float *__restrict__ out, float *__restrict__ other, int n) {
  OVER_GRID(i, n) out[i] = i;
  for (int round = 0; round < n; ++round) {
    OVER_GRID(i, n) other[i] += 1;
    if (blockIdx.x >= 4)
      return;
  }
}

__global__ void __cluster_dims__(2, 1, 1) inClusters(float *__restrict__ out, float *__restrict__ other, int n) {
  OVER_GRID(i, n) out[i] = i;
  OVER_GRID(i, n) other[i] = 1;
}

template <void (&Kernel)(float *, float *, int)> void start(float *a, float *b) {
  // CHECK: Kernel<<<8196, 256>>>
  Kernel<<<8196, 256>>>(a, b, 1 << 24);
}

void launch(float *a, float *b, int n) {
  // CHECK: twoLoops<<<cuvec::thin(8196, 4), 256>>>
  twoLoops<<<8196, 256>>>(a, b, n);
  // CHECK: usesGrid<<<8196, 256>>>
  usesGrid<<<8196, 256>>>(a, b, n);
  // CHECK: returnsLate<<<8196, 256>>>
  returnsLate<<<8196, 256>>>(a, b, n);
  // CHECK: inClusters<<<8196, 256>>>
  inClusters<<<8196, 256>>>(a, b, n);
  start<twoLoops>(a, b);
}
