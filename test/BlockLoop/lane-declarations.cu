// A local becomes an array with an element for each lane, and its initializer
// an assignment. That must compile in every build.
// REQUIRES: nvcc
// RUN: %fix-copy --
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -ptx -DREAL=__half -DOTHER %t/fixed.cu -o %t/fixed.ptx

#include <cuda_fp16.h>

#ifndef REAL
#define REAL float
#endif
typedef REAL Real;

// CHECK-LABEL: void fromInt(
// CHECK: PerLane<Real
__global__ void fromInt(Real *__restrict__ out, const Real *__restrict__ in, int rows, int n, int start) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    Real sum = start;
    for (int r = 0; r < rows; ++r)
      sum += in[r * n + j];
    out[j] = sum;
  }
}

// CHECK-LABEL: void fromNothing(
// CHECK: sum[k] = __half();
__global__ void fromNothing(__half *__restrict__ out, const __half *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    __half sum = __half();
    for (int r = 0; r < rows; ++r)
      sum += in[r * n + j];
    out[j] = sum;
  }
}

// CHECK-LABEL: void fromLong(
// CHECK-NOT: PerLane
__global__ void fromLong(Real *__restrict__ out, const Real *__restrict__ in, int rows, int n, long start) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    Real sum = start;
    for (int r = 0; r < rows; ++r)
      sum += in[r * n + j];
    out[j] = sum;
  }
}

__global__ void enclosed(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float (sum) = 0;
    for (int r = 0; r < rows; ++r)
      sum += in[r * n + j];
    out[j] = sum;
  }
}

#ifdef OTHER
typedef const float Scaled;
#define ZERO (0)
#define QUALIFIER const
#define KEPT static float
#else
typedef float Scaled;
#define ZERO = 0
#define QUALIFIER
#define KEPT float
#endif
#define CONST const

// CHECK-LABEL: void hiddenConst(
// CHECK: PerLane<Scaled> twice;
// CHECK: PerLane<unsigned CONST int> whole;
__global__ void hiddenConst(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float sum = 0;
    for (int r = 0; r < rows; ++r)
      sum += in[r * n + j];
    Scaled twice = 2 * sum;
    unsigned CONST int whole = twice;
    out[j] = whole;
  }
}

// CHECK-LABEL: void hiddenInitializer(
// CHECK-NOT: PerLane
__global__ void hiddenInitializer(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float sum ZERO;
    for (int r = 0; r < rows; ++r)
      sum += in[r * n + j];
    out[j] = sum;
  }
}

__global__ void hiddenQualifier(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float sum = 0;
    for (int r = 0; r < rows; ++r)
      sum += in[r * n + j];
    QUALIFIER float twice = 2 * sum;
    out[j] = twice;
  }
}

__global__ void hiddenStorage(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    KEPT sum = 0;
    for (int r = 0; r < rows; ++r)
      sum += in[r * n + j];
    out[j] = sum;
  }
}

__device__ float pick(float &) { return 1; }
__device__ float pick(const float &) { return 2; }
__global__ void constInChoice(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float sum = 0;
    for (int r = 0; r < rows; ++r)
      sum += in[r * n + j];
    const float total = sum;
    out[j] = pick(rows > 2 ? total : *&total);
  }
}

// CHECK-LABEL: void noBlanks(
// CHECK: ++r) {
// CHECK-NEXT: chunk.load(
__global__ void noBlanks(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float sum = 0;
    for (int r = 0; r < rows; ++r)sum += in[r * n + j];
    // CHECK: else chunk.each(
    if(rows>5)sum*=2;else++sum;
    out[j] = sum;
  }
}
