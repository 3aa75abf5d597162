// Another instantiation or build takes a float by reference, and changes it.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --maybe-narrow --rebuild=-DOTHER
// RUN: %compare-on-cpu %s --maybe-narrow --rebuild=-DOTHER -checks=cuda-vectorize-widen

#include "harness.h"
#include <initializer_list>

struct Keep { __device__ static void apply(float, int) {} };
struct Dither { __device__ static void apply(float &level, int by) { level += by; } };
#ifdef OTHER
__device__ void tune(float &level, int by) { level += by; }
#else
__device__ void tune(float, int) {}
#endif

template <class Policy> __global__ void ahead(float *out, const float *in, int n) {
  float level = 1;
  Policy::apply(level, threadIdx.x);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + level;
}

__device__ void relay(float &level, int by) { tune(level, by); }
__global__ void relayed(float *out, const float *in, float level, int n) {
  relay(level, threadIdx.x);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + level;
}

__global__ void parenthesized(float *out, const float *in, float level, int n) {
  tune((level), threadIdx.x);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + level;
}

__global__ void within(float *out, const float *in, float level, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    out[j] = in[j] + level;
    tune(level, 1);
  }
}

static __global__ void each(float *out, const float *in, float level, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = in[i] + level;
    tune(level, 1);
  }
}

int main() {
  const int n = opaque(1024);
#ifdef OTHER
  ahead<Dither><<<1, 64>>>(buffer<float>(n), buffer<float>(n), n);
#else
  ahead<Keep><<<1, 64>>>(buffer<float>(n), buffer<float>(n), n);
#endif
  for (auto kernel : {relayed, parenthesized, within})
    kernel<<<1, 64>>>(buffer<float>(n), buffer<float>(n), 1, n);
  each<<<(n + 63) / 64, 64>>>(buffer<float>(n), buffer<float>(n), 1, n);
  checkpoint("all");
  return finish();
}
