// A specialization that only some builds have, and a constant that is not constexpr.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --both=-DWITH_SHORTS --rebuild=-UWITH_SHORTS --wide=clamped --narrow=counted
// RUN: %fix-copy -- -DWITH_SHORTS -I %harness
// RUN: %fixed-code | FileCheck %s

#include "harness.h"

static const float Largest = 1.f;
template <class T> __device__ T narrow(float x) { return x < Largest ? x : Largest; }
// Its own text, which other builds fall back to, has an effect.
__device__ int *journal;
template <class T> __device__ T noted(float x) { return journal[threadIdx.x]++ + x; }
#ifdef WITH_SHORTS
template <> __device__ short narrow(float x) { return 100 * x; }
template <> __device__ short noted(float x) { return x; }
#endif

// CHECK-LABEL: void clamp(
// CHECK: out_j = narrow<short>(in_j);
__global__ void clamp(short *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = narrow<short>(in[j]);
}

// CHECK-LABEL: void count(
// CHECK-NOT: cuvec
__global__ void count(short *out, const float *in, int *tally, int n) {
  journal = tally;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = noted<short>(in[j]);
}

// Other builds may write what this one reads through __ldg.
template <class T> __device__ T fetch(const T *p) { return *p; }
#ifdef WITH_SHORTS
template <> __device__ float fetch(const float *p) { return __ldg(p); }
#endif
__global__ void scan(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j + blockDim.x] = fetch(in + j) + 1;
}

int main() {
  clamp<<<1, 32>>>(buffer<short>(512), buffer<float>(512), opaque(512));
  checkpoint("clamped");
  count<<<1, 32>>>(buffer<short>(512), buffer<float>(512), buffer<int>(32), opaque(512));
  checkpoint("counted");
  return finish();
}
