// The edit of a launch must also compile where another build jumps past it, or
// reads its grid otherwise.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' --
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -c %t/fixed.cu -o %t/fixed.o
// RUN: %nvcc -c -DOTHER %t/fixed.cu -o %t/fixed.o

#ifdef OTHER
#define CHECKED(call) if (call) goto failed
#define ON_FAILURE failed:
#define SHAPE blocks, 128
#else
#define CHECKED(call) call
#define ON_FAILURE
#define SHAPE blocks
#endif

static __global__ void halve(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] /= 2;
}
static __global__ void negate(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = -data[i];
}

// CHECK-LABEL: void jumps(
// CHECK: halve<<<cuvec::shrink(
void jumps(float *data, int n) {
  CHECKED(cudaGetLastError());
  halve<<<(n + 63) / 64, 64>>>(data, n);
  ON_FAILURE return;
}

// CHECK-LABEL: void switches(
// CHECK: halve<<<cuvec::shrink(
void switches(float *data, int n, int mode) {
  switch (mode) {
  case 0: {
    cudaGetLastError();
    halve<<<(n + 63) / 64, 64>>>(data, n);
  case 1:
    cudaGetLastError();
  }
  }
}

// CHECK: negate<<<SHAPE, 64>>>(data, n);
void shaped(float *data, int n, int blocks) { negate<<<SHAPE, 64>>>(data, n); }
