// What a loop uses must be named where the threads vote on it. A lambda that
// device code makes has each thread's own copies, and a pack has no one name.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --maybe-narrow

#include "harness.h"

template <class Body> __global__ void launch(Body body) { body(); }

void nested(float *out, const float *in, int n) {
  launch<<<1, 32>>>([=] __device__() {
    const float own = threadIdx.x + 1;
    auto row = [=] __device__() {
      for (int j = threadIdx.x; j < n; j += blockDim.x)
        out[j] = in[j] * own;
    };
    row();
  });
}

__device__ float affine(float x, float a, float b) { return x * a + b; }
template <class... Terms>
static __device__ void mapRow(float *out, const float *in, int n, Terms... terms) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = affine(in[j], terms...);
}
__global__ void packed(float *out, const float *in, int n) { mapRow(out, in, n, 2.f, 1.f); }

int main() {
  nested(buffer<float>(1024), buffer<float>(1024), 1024);
  packed<<<1, 32>>>(buffer<float>(1024), buffer<float>(1024), 1024);
  checkpoint("all");
  return finish();
}
