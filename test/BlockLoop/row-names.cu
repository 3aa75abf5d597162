// Instantiations name their rows alike, so that they share what is declared.
// REQUIRES: nvcc
// RUN: %fix-copy
// RUN: %fixed-code | FileCheck %s

#include <cuda_fp16.h>

// CHECK: [&](int, const T &src_c)
// CHECK: cuvec::stage<cuvec::apart
// CHECK: [&](int, const T &src_c, T &dst_c)
template <class T>
__global__ void scale(T *__restrict__ dst, const T *__restrict__ src, int width) {
  float sum = 0;
  for (int c = threadIdx.x; c < width; c += blockDim.x) {
    const float v = (float)src[c];
    sum += v * v;
  }
  __syncthreads();
  for (int c = threadIdx.x; c < width; c += blockDim.x) {
    const float v = (float)src[c];
    dst[c] = v * width;
  }
  if (sum < 0)
    __trap();
}
template __global__ void scale(float *, const float *, int);
template __global__ void scale(__half *, const __half *, int);

// CHECK: const float &gate_c, const float &value_c
__global__ void gated(float *__restrict__ dst, const float *__restrict__ src, int width) {
  for (int c = threadIdx.x; c < width; c += blockDim.x) {
    const float gate = __ldg(&src[c]), value = __ldg(&src[width + c]);
    dst[c] = gate * value;
  }
}
