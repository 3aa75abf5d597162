// A constant that a function template's default argument takes from the build.
// RUN: %compare-on-cpu %s --rebuild=-DPAD=2 --maybe-narrow

#include "harness.h"

#ifndef PAD
#define PAD 1
#endif
template <int Pad = PAD> __host__ __device__ constexpr int pitch() { return Pad; }
__device__ int at(int i) {
  const int step = pitch();
  return i * step;
}

__global__ void inCallee(float *out, const float *in) {
  const int i = 4 * threadIdx.x;
  out[threadIdx.x] = in[at(i)] + in[at(i + 1)] + in[at(i + 2)] + in[at(i + 3)];
}
__global__ void inKernel(float *out, const float *in) {
  constexpr int step = pitch();
  const int i = 4 * threadIdx.x;
  out[threadIdx.x] = in[i] + in[i + step] + in[i + 2 * step] + in[i + 3 * step];
}

int main() {
  inCallee<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  inKernel<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  return finish();
}
