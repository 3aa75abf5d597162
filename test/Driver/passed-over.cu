// nvcc accepts this file, so what Clang rejects costs only its own function.
// REQUIRES: nvcc
// RUN: %cuda-vectorize %s -- > %t.out 2> %t.err
// RUN: FileCheck %s --check-prefix=NOTE < %t.err
// RUN: FileCheck %s --implicit-check-not=warning: < %t.out

template <class T> __global__ void rejected(T *a, int *flag) {
  a[2 * threadIdx.x] = 0;
  // NOTE: passed over {{.*}}passed-over.cu:[[@LINE+1]]:{{.*}}ordered comparison
  if (flag > 0)
    __syncthreads();
  a[2 * threadIdx.x + 1] = 1;
}
template __global__ void rejected(float *, int *);

__global__ void accepted(float *a) {
  // CHECK: passed-over.cu:[[@LINE+1]]:{{.*}}warning:
  a[2 * threadIdx.x] = 0;
  a[2 * threadIdx.x + 1] = 1;
}
