// An atomic operation in a callee counts as one in the loop, if its result is unused.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=counted

#include "harness.h"
#include <initializer_list>

template <class T> __device__ void tally(T *bins, unsigned char value, T weight) {
  if (value != 0)
    atomicAdd(bins + value % 16, weight);
}
__device__ int ticket(int *bins, unsigned char value) { return atomicAdd(bins + value % 16, 1); }

// TEXT-LABEL: void counted(
// TEXT: .share(cuvec::in_block(),
// PTX-DAG: counted: loads 8 -> 128
__global__ void counted(int *__restrict__ bins, const unsigned char *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    tally(bins, in[j], 1);
}

// TEXT-LABEL: void weighted(
// TEXT-NOT: .share(
__global__ void weighted(float *__restrict__ bins, const unsigned char *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    tally(bins + 16 * threadIdx.x, in[j], 0.1f * j);
}

// TEXT-LABEL: void ranked(
// TEXT-NOT: cuvec
__global__ void ranked(int *__restrict__ bins, const unsigned char *__restrict__ in, int *__restrict__ out, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = ticket(bins + 16 * threadIdx.x, in[j]);
}

__device__ int isFirst(int *seen) {
  if (atomicOr(seen, 1))
    return 0;
  return 1;
}
__global__ void firsts(int *__restrict__ seen, int *__restrict__ out, const unsigned char *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + isFirst(seen + j % 32);
}

// TEXT-LABEL: int main(
int main() {
  for (int n : {0, 37, 2048})
    for (int offset : {0, 1})
      counted<<<1, 32>>>(buffer<int>(16), buffer<unsigned char>(n, offset), n);
  checkpoint("counted");
  weighted<<<1, 32>>>(buffer<float>(512), buffer<unsigned char>(2048), 2048);
  ranked<<<1, 32>>>(buffer<int>(512), buffer<unsigned char>(2048), buffer<int>(2048), 2048);
  return finish();
}
