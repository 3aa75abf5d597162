// Clang rejects a definition that nvcc accepts, and so sees no effect in it.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --maybe-narrow

#include "harness.h"

__device__ int *journal;
template <class T> __host__ __device__ T noted(T x);
template <class T> T noted(T x) { return journal[4 * threadIdx.x + 1]++ + x; }
template <class T> __device__ T wrap(T x) {
  if constexpr (sizeof(T) == 8)
    return x;
  else
    return noted(x);
}

template <class T> __global__ void count(T *a) {
  journal = (int *)a;
  int i = threadIdx.x;
  a[4 * i] = 1;
  a[4 * i + 1] = 2;
  T seen = wrap(T(3));
  a[4 * i + 2] = seen;
  a[4 * i + 3] = 4;
}

int main() {
  count<<<1, 8>>>(buffer<int>(32));
  return finish();
}
