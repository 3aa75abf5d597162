// No compiler counts the arguments in an array, and the command line may name
// any kernel for it.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -checks='*-widen' %s -- | FileCheck %s --implicit-check-not=warning:

// CHECK-DAG: remark: {{.*}}'named'
static __global__ void named(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] /= 2;
}
// CHECK-DAG: remark: {{.*}}'other'
static __global__ void other(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = -data[i];
}

#ifndef KERNEL
#define KERNEL named
#endif

void run(float *data, int n, int blocks) {
  other<<<blocks, 64>>>(data, n);
  void *arguments[] = {&data, &n};
  cudaLaunchKernel(KERNEL, dim3(blocks), dim3(64), arguments, 0, 0);
}
