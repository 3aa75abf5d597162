// Loops that run no time: an unsigned start has wrapped, or another build or
// instantiation puts the bound below the start.
// RUN: %compare-on-cpu %s --rebuild=-DSIDE=0 --wide=steady

#include "harness.h"

#ifndef SIDE
#define SIDE 3
#endif
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void fromStart(float *out) {
  const size_t first = 4 * size_t(threadIdx.x);
  for (size_t k = first; k < first + 4; ++k)
    out[k] = 0;
}

__global__ void clearTail(float *rows, size_t length) {
  float *row = rows + 64 * size_t(INDEX);
  for (size_t k = length - 4; k < length; ++k)
    row[k] = 0;
}

__global__ void sumPrevious(float *out, const float *in) {
  const size_t end = 4 * size_t(INDEX);
  float sum = 0;
  for (size_t k = end - 4; k < end; ++k)
    sum += in[k];
  out[end / 4] = sum;
}

template <int Header> static __global__ void bumped(float *out, const float *in) {
  const float *p = in + 16 * INDEX + 4;
  float sum = 0;
  for (int k = 1; k < Header; ++k)
    sum += *p++;
  out[INDEX] = sum + *p;
}

__global__ void counterAfter(float *out) {
  int k;
  float sum = 0;
  for (k = 1; k < SIDE; ++k)
    sum += k;
  out[8 * INDEX + 1 + k] = sum;
  out[8 * INDEX + SIDE + 2] = 2;
}

__global__ void nested(float *out) {
  const int i = INDEX;
  for (int r = 1; r < SIDE; ++r)
    for (int c = 1; c < SIDE; ++c)
      out[8 * i + (r - 1) * (SIDE - 1) + c - 1] = r + c;
}

int main() {
  fromStart<<<1, 32>>>(buffer<float>(128));
  checkpoint("steady");
  clearTail<<<2, 32>>>(buffer<float>(64 * 65) + 64, opaque(2));
  sumPrevious<<<2, 32>>>(buffer<float>(64), buffer<float>(256));
  bumped<5><<<2, 32>>>(buffer<float>(64), buffer<float>(2000));
  bumped<0><<<2, 32>>>(buffer<float>(64), buffer<float>(2000));
  counterAfter<<<2, 32>>>(buffer<float>(600));
  nested<<<2, 32>>>(buffer<float>(512));
  return finish();
}
