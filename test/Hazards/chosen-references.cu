// A macro or an alias makes a reference of what is a copy in another build.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DDRY_RUN --maybe-narrow

#include "harness.h"

#ifdef DRY_RUN
#define OUT(Type) Type
#define REF
using Amount = const float &;
#else
#define OUT(Type) Type &
#define REF &
using Amount = float;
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

__device__ void shift(float *p, Amount by) { p[0] += by; p[1] += by; p[2] += by; p[3] += by; }
__global__ void byAmount(float *data) { shift(data + 4 * threadIdx.x, data[4 * threadIdx.x]); }

int main() {
  byAmount<<<1, 32>>>(buffer<float>(128));
  const int n = opaque(1024);
  byFunction<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  bySigil<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  byAlias<<<1, 32>>>(buffer<float>(n), buffer<float>(n), n);
  byLocal<<<n / 32, 32>>>(buffer<float>(n), buffer<float>(n), n);
  return finish();
}
