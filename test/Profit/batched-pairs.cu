// A guard in a loop keeps the compiler from batching its loads. A pair does not
// make up for that.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -explain %s -- | FileCheck %s

// CHECK-DAG: 'in[first + 2 * threadIdx.x]' is left alone: the compiler issues the loads of several iterations together already
__global__ void pairs(float *out, const float *in, int n) {
  float sum = 0;
  for (int first = 0; first < n; first += 64)
    sum += in[first + 2 * threadIdx.x] * in[first + 2 * threadIdx.x + 1];
  out[threadIdx.x] = sum;
}

__global__ void stored(float *out, const float *in, int n) {
  for (int first = 0; first < n; first += 64)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: 2 x 32-bit loads
    out[first / 2 + threadIdx.x] = in[first + 2 * threadIdx.x] * in[first + 2 * threadIdx.x + 1];
}
