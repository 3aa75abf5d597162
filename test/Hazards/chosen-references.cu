// A macro makes a reference of what is a copy in another build.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DDRY_RUN --maybe-narrow

#include "harness.h"

#ifdef DRY_RUN
#define OUT(Type) Type
#define REF
#else
#define OUT(Type) Type &
#define REF &
#endif
typedef OUT(float) Target;

__device__ void set(OUT(float) to, float from) { to = from; }
__device__ void setBySigil(float REF to, float from) { to = from; }
__device__ void setByAlias(Target to, float from) { to = from; }

static __global__ void byFunction(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) set(out[j], in[j]);
}
static __global__ void bySigil(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) setBySigil(out[j], in[j]);
}
static __global__ void byAlias(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) setByAlias(out[j], in[j]);
}
static __global__ void byLocal(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    OUT(float) to = out[i];
    to = in[i];
  }
}

int main() {
  const int n = opaque(1024);
  byFunction<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  bySigil<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  byAlias<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  byLocal<<<n / 32, 32>>>(buffer<float>(n), buffer<float>(n), n);
  return finish();
}
