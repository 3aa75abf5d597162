// A `for` may lack any part of its header.
// RUN: %compare-on-cpu %s --maybe-narrow -checks=cuda-vectorize-widen -whole-program

#include "harness.h"

__global__ void noStep(float *out, const float *in, int n) {
  for (int i = threadIdx.x; i < n;) {
    out[i] = in[i];
    i += blockDim.x;
  }
}
__global__ void noTest(float *out, const float *in, int n) {
  for (int i = threadIdx.x;; i += blockDim.x) {
    if (i >= n) break;
    out[i] = in[i];
  }
}
__device__ float sumOfFour(const float *row) {
  float sum = 0;
  for (int k = 0; k < 4;) sum += row[k++];
  return sum;
}
__global__ void nothing(float *out, const float *in, int n) {
  int i = threadIdx.x;
  for (;;) {
    if (4 * i >= n) return;
    out[i] = sumOfFour(in + 4 * i);
    i += blockDim.x;
  }
}

int main() {
  const int n = opaque(256);
  noStep<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  noTest<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  nothing<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  return finish();
}
