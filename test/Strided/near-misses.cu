// Code that looks strided but must stay as it is, each with its reason.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- | FileCheck %s --implicit-check-not=warning:
// RUN: diff %s %t/fixed.cu

__device__ void elsewhere(float *p);

__global__ void gap(float *out) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}no neighbour
  out[4 * i] = 1;
  out[4 * i + 2] = 2;
}

__global__ void oddStride(float *out) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}12 bytes apart
  out[3 * i] = 1;
  out[3 * i + 1] = 2;
  out[3 * i + 2] = 3;
}

__global__ void stencil(float *out, const float *in) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}stencil
  out[i] = in[i] + in[i + 1] + in[i + 2] + in[i + 3];
}

__global__ void table(float *out, const float *weights) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}same address
  out[threadIdx.x] = weights[0] + weights[1] + weights[2] + weights[3];
}

__global__ void conditional(float *out, int n) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}condition
  out[2 * i] = 1;
  if (2 * i + 1 < n)
    out[2 * i + 1] = 2;
}

__global__ void earlyReturn(float *out, int n) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}return
  out[2 * i] = 1;
  if (2 * i + 1 >= n)
    return;
  out[2 * i + 1] = 2;
}

__global__ void barrier(float *out) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}a barrier
  out[2 * i] = 1;
  __syncthreads();
  out[2 * i + 1] = 2;
}

__global__ void fence(float *out) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}a barrier
  out[2 * i] = 1;
  __threadfence();
  out[2 * i + 1] = 2;
}

__global__ void atomic(float *out, int *count) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}atomic
  out[2 * i] = 1;
  atomicAdd(count, 1);
  out[2 * i + 1] = 2;
}

__global__ void assembly(float *out) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}asm
  out[2 * i] = 1;
  asm volatile("" ::: "memory");
  out[2 * i + 1] = 2;
}

__global__ void unknownCall(float *out, float *other) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}a call
  out[2 * i] = 1;
  elsewhere(other);
  out[2 * i + 1] = 2;
}

__global__ void volatileData(volatile float *out) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}volatile
  out[2 * i] = 1;
  out[2 * i + 1] = 2;
}

__global__ void directive(float *out) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}a preprocessor directive
  out[2 * i] = 1;
#ifdef WITH_BARRIER
  __syncthreads();
#endif
  out[2 * i + 1] = 2;
}

__global__ void changedIndex(float *out, int step) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}no neighbour
  out[2 * i] = 1;
  i += step;
  out[2 * i + 1] = 2;
}

__global__ void narrowIndex(float *out, unsigned char first) {
  unsigned char low = first + 2 * threadIdx.x, high = low + 1;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}no neighbour
  out[low] = 1;
  out[high] = 2;
}

#define CLEAR_PAIR(p, i) p[2 * i] = 0, p[2 * i + 1] = 0
__global__ void macroBody(float *out) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}macro
  CLEAR_PAIR(out, i);
}

__global__ void alreadyWide(float4 *out, const float4 *in) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}already 128-bit
  out[i] = in[i];
}

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}goto
__global__ void jumps(float *out, int n) {
  int i = threadIdx.x;
  if (i >= n)
    goto done;
  out[2 * i] = 1;
  out[2 * i + 1] = 2;
done:;
}

__device__ void sharedMemory(float x) {
  __shared__ float tile[128];
  int i = threadIdx.x;
  tile[2 * i] = x;
  tile[2 * i + 1] = x;
}

__global__ void lambdaBody(float *out) {
  auto clear = [](float *to, int i) {
    to[2 * i] = 0;
    to[2 * i + 1] = 0;
  };
  clear(out, threadIdx.x);
}

template <class T> __global__ void neverInstantiated(T *out) {
  int i = threadIdx.x;
  out[2 * i] = 1;
  out[2 * i + 1] = 2;
}
