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

// With all instantiations in sight, what is only read is `const`.
// CHECK: [&](int, const T &cache_src_c, T &cache_dst_c)
template <class T> static __global__ void move(T *cache, size_t srcOffset, size_t dst_offset, int width) {
  for (int c = threadIdx.x; c < width; c += blockDim.x)
    cache[dst_offset + c] = cache[srcOffset + c];
}
void moveBoth(float *words, __half *halves) {
  move<<<1, 32>>>(words, 0, 512, 512);
  move<<<1, 32>>>(halves, 0, 512, 512);
}

// Another instantiation may have a class that converts only if it is not.
// CHECK: [&](int, T &src_c, float &dst_c)
template <class T> __global__ void convert(float *dst, T *src, int width) {
  for (int c = threadIdx.x; c < width; c += blockDim.x)
    dst[c] = src[c];
}
template __global__ void convert(float *, __half *, int);

// So may one in sight, which the guard on numbers serves.
// CHECK-LABEL: void convertEither(
// CHECK: [&](int, T &src_c, float &dst_c)
struct Lazy {
  float value;
  __device__ operator float() { return value; }
};
template <class T> static __global__ void convertEither(float *dst, T *src, int width) {
  for (int c = threadIdx.x; c < width; c += blockDim.x)
    dst[c] = src[c];
}
void convertBoth(float *words, __half *halves, Lazy *lazy) {
  convertEither<<<1, 32>>>(words, halves, 512);
  convertEither<<<1, 32>>>(words, lazy, 512);
}
