// Code for which non-overlap holds only in part, and operands within operands.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen -whole-program
// RUN: %compare-on-cpu %s -style=cast -whole-program --maybe-narrow
// RUN: %cuda-vectorize -no-verify -checks=cuda-vectorize-widen \
// RUN:   -whole-program %s -- -I%harness | FileCheck %s

#include "harness.h"

// The arrays are apart for bytes, which have a plan, and overlap for floats,
// whose plan is another.
template <class T> __global__ void oneInstanceOverlaps(T *out, const T *in) {
  int i = threadIdx.x;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}stores -> 1 x 32-bit; alignment and non-overlap are guarded
  out[4 * i] = in[4 * i + 2];
  out[4 * i + 1] = in[4 * i + 3];
  out[4 * i + 2] = in[4 * i + 4];
  out[4 * i + 3] = in[4 * i + 5];
}

// The guard compares `a[i * n]` with the row that holds it.
__global__ void elementOfOwnRow(int *out, const int *a, int n) {
  int i = threadIdx.x;
  for (int j = 0; j < n; ++j)
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}each chunk of the row{{.*}}non-overlap are guarded
    out[i * n + j] += a[i * n + j] + a[i * n];
}

struct Pixel {
  signed char channels[3];
};

__global__ void memberArray(Pixel *__restrict__ out,
                            const Pixel *__restrict__ in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}4 elements to a thread
    out[i].channels[0] = in[i].channels[0] - 3;
    out[i].channels[1] = in[i].channels[1] - 2;
    out[i].channels[2] = in[i].channels[2] + 7;
  }
}

// The first fix puts `row` in a lambda, where a second must still know it.
__global__ void capturedPointer(short *out, const short *in, int pitch) {
  unsigned i = threadIdx.x;
  short *row = out + pitch * i;
  row[0] = in[pitch * i];
  row[1] = in[pitch * i + 1];
  i = 1 - i;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: {{.*}}loads -> 2 x 32-bit
  row[2] = in[pitch * i + 2];
  row[3] = in[pitch * i + 3];
  row[4] = in[pitch * i + 4];
  row[5] = in[pitch * i + 5];
  row[6] = in[pitch * i + 6];
  row[7] = in[pitch * i];
}

int main() {
  unsigned char *bytesOut, *bytesIn;
  int *out, *in;
  float *both;
  cudaMalloc(&bytesOut, 64), track(bytesOut, 64);
  cudaMalloc(&bytesIn, 64), track(bytesIn, 64);
  cudaMalloc(&both, 64), track(both, 64);
  cudaMalloc(&out, 256), track(out, 256);
  cudaMalloc(&in, 256), track(in, 256);
  oneInstanceOverlaps<<<1, 1>>>(bytesOut, bytesIn);
  oneInstanceOverlaps<<<1, 1>>>(both + 4, both);
  elementOfOwnRow<<<1, 2>>>(out, in, opaque(32));
  memberArray<<<8, 4>>>(buffer<Pixel>(30), buffer<Pixel>(30), 30);
  capturedPointer<<<1, 2>>>(buffer<short>(16), buffer<short>(16), opaque(8));
  return finish();
}
