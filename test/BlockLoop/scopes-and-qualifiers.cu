// An atomic of block scope ties its iteration to the block, and a value that a
// warp compares or folds may be volatile in another build.
// REQUIRES: nvcc
// RUN: %fix-copy -whole-program -checks=cuda-vectorize-widen -- -arch=sm_80
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -ptx -arch=sm_80 -DOTHER %t/fixed.cu -o %t/other.ptx

// CHECK-LABEL: void countInBlocks(
// CHECK-NOT: in_grid
// CHECK: atomicAdd_block
__global__ void countInBlocks(int *counts, const short *in, int n) {
  for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < n; j += blockDim.x * gridDim.x)
    atomicAdd_block(counts + j / 256 % 8, in[j]);
}

#ifdef OTHER
#define KEEP volatile
#else
#define KEEP
#endif

// CHECK-LABEL: void scale(
// CHECK: in_warp(out, in, factor)
__global__ void scale(float *out, const float *in, const float *factors, int n) {
  KEEP float factor = factors[threadIdx.x / 32];
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] * factor;
}

// CHECK-LABEL: void total(
// CHECK: cuvec::sum_into(sum)
__global__ void total(int *out, const int *in, int n) {
  KEEP int sum = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    sum += in[j];
  out[threadIdx.x] = sum;
}

// CHECK: countInBlocks<<<(n + 255) / 256, 256>>>
void count(int *counts, const short *in, int n) {
  countInBlocks<<<(n + 255) / 256, 256>>>(counts, in, n);
}
