// What is the same in a warp still differs between a kernel's threads.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=pitched --maybe-narrow

#include "harness.h"

#define INDEX blockIdx.x * blockDim.x + threadIdx.x

static __global__ void pitched(float *out, const float *in, int n) {
  int i = INDEX;
  if (i < n) {
    int row = i / 64, column = i - row * 64;
    out[i] = in[row * 128 + column];
  }
}
static __global__ void padded(float *out, const float *in, int n) {
  int i = INDEX;
  if (i < n) out[i + 4 * (i >> 5)] = in[i];
}
static __global__ void strided(float *out, const float *in, int n) {
  for (int i = INDEX; i < n; i += blockDim.x * gridDim.x) out[i] = in[i + 4 * (i / 32)];
}
// The guard cannot name one element for all threads.
static __global__ void rereads(float *out, float *copy, const float *seen, int n) {
  int i = INDEX;
  if (i < n) {
    out[i] = 1;
    copy[i] = seen[i / 32 * 32];
  }
}

int main() {
  const int n = opaque(200);
  pitched<<<7, 32>>>(buffer<float>(n), buffer<float>(3 * n), n);
  checkpoint("pitched");
  padded<<<7, 32>>>(buffer<float>(2 * n), buffer<float>(n), n);
  strided<<<2, 32>>>(buffer<float>(n), buffer<float>(2 * n), n);
  rereads<<<7, 32>>>(buffer<float>(n), buffer<float>(n), buffer<float>(n), n);
  return finish();
}
