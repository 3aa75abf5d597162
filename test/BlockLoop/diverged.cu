// A lane that skips one loop comes to the next while the others are in the first.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s

#include "harness.h"

__device__ void twice(float *__restrict__ first, short *__restrict__ second,
                      const float *__restrict__ in, int n, int step, int bias) {
  if (threadIdx.x != 5)
    for (int j = threadIdx.x; j < n; j += step)
      first[j] = 2 * in[j];
  for (int j = threadIdx.x; j < n; j += step)
    second[j] = in[j] + bias + n;
}
__global__ void run(float *first, short *second, const float *in, int n, int step) {
  twice(first, second, in, n, step, n);
}

int main() {
  const int n = opaque(1024);
  run<<<1, 64>>>(buffer<float>(n), buffer<short>(n), buffer<float>(n), n, opaque(64));
  return finish();
}
