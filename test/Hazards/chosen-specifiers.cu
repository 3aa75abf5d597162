// A macro may make a variable the same for all threads in this build, and each
// thread's own in another. Threads compare it before they trade indices.
// RUN: %compare-on-cpu %s --rebuild=-DOWN --maybe-narrow

#include "harness.h"

#ifdef OWN
#define CONSTANT const
#define SCALE (1 + threadIdx.x)
#define STORAGE
#define OWNER true
#else
#define CONSTANT constexpr
#define SCALE 2
#define STORAGE __shared__
#define OWNER (threadIdx.x == 0)
#endif

__global__ void scaled(float *out, const float *in, int n) {
  CONSTANT float scale = SCALE;
  for (int j = threadIdx.x; j < n; j += 32)
    out[j] = scale * in[j];
}

__global__ void scaledInLambda(float *out, const float *in, int n) {
  CONSTANT float scale = SCALE;
  const int lane = threadIdx.x;
  [=] {
    for (int j = lane; j < n; j += 32)
      out[j] = scale * in[j];
  }();
}

__global__ void biased(float *out, const float *in, int n) {
  STORAGE float bias;
  if (OWNER)
    bias = in[threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.x; j < n; j += 32)
    out[j] = in[j] + bias;
}

int main() {
  scaled<<<1, 32>>>(buffer<float>(1024), buffer<float>(1024), opaque(1024));
  checkpoint("constexpr");
  scaledInLambda<<<1, 32>>>(buffer<float>(1024), buffer<float>(1024), opaque(1024));
  checkpoint("in-lambda");
  biased<<<1, 32>>>(buffer<float>(1024), buffer<float>(1024), opaque(1024));
  checkpoint("shared");
  return finish();
}
