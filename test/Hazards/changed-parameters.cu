// Records that a kernel changes by way of a pointer, or points at its own memory.
// RUN: %compare-on-cpu %s --maybe-narrow

#include "harness.h"

struct Places {
  int *at;
};
__global__ void repointed(float *out, const float *in, Places places) {
  __shared__ int at[32];
  places.at = at;
  at[threadIdx.x] = 4 * threadIdx.x;
  const int first = at[threadIdx.x];
  places.at[threadIdx.x] += 1;
  const int second = at[threadIdx.x];
  out[threadIdx.x] = in[4 * first] + in[4 * first + 1] + in[4 * second + 2] + in[4 * second + 3];
}
__global__ void repointedLater(float *out, const float *in, Places places, int rounds) {
  __shared__ int at[32];
  at[threadIdx.x] = 4 * threadIdx.x;
  for (int round = 0; round < rounds; ++round) {
    const int first = at[threadIdx.x];
    places.at[threadIdx.x] += 1;
    const int second = at[threadIdx.x];
    out[threadIdx.x] = in[4 * first] + in[4 * first + 1] + in[4 * second + 2] + in[4 * second + 3];
    places.at = at;
  }
}

struct Factors {
  int n;
  float x, y;
};
__global__ void chosenField(float *out, const float *in, Factors by, int axis) {
  const int n = by.n;
  float *chosen = axis ? &by.x : &by.y;
  *chosen += threadIdx.x;
  const float factor = *chosen;
  for (int j = threadIdx.x; j < n; j += blockDim.x) out[j] = in[j] * factor;
}
__global__ void ofTemporary(float *out, const float *in, int n, int axis) {
  Factors &&by = Factors{0, 1, 2};
  float *chosen = axis ? &by.x : &by.y;
  *chosen += threadIdx.x;
  const float factor = *chosen;
  for (int j = threadIdx.x; j < n; j += blockDim.x) out[j] = in[j] * factor;
}

int main() {
  auto floats = [] { return buffer<float>(1000); };
  repointed<<<1, 32>>>(floats(), floats(), Places{});
  repointedLater<<<1, 32>>>(floats(), floats(), Places{buffer<int>(32)}, opaque(2));
  chosenField<<<1, 32>>>(floats(), floats(), Factors{1000, 1, 2}, opaque(1));
  ofTemporary<<<1, 32>>>(floats(), floats(), 1000, opaque(1));
  return finish();
}
