// A row is named after the local that it is copied to, if its array has other
// rows. A class's copy and a number's must give the same name.
// REQUIRES: nvcc
// RUN: %fix-copy --
// RUN: %fixed-code | FileCheck %s

#include <cuda_fp16.h>

// CHECK: const T &own_j
// CHECK-NEXT: T own = own_j;
#define SQUARE(T, NAME)                                                        \
  __global__ void NAME(T *__restrict__ out, const T *in, int n) {              \
    for (int j = threadIdx.x; j < n; j += blockDim.x) {                        \
      T own = in[blockIdx.x * size_t(n) + j];                                  \
      out[blockIdx.x * size_t(n) + j] = own * in[j];                           \
    }                                                                          \
  }

SQUARE(__half, squareHalf)
SQUARE(float, squareFloat)
