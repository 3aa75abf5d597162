// An expression that is spelled anew keeps the width and the order of its operations.
// RUN: %compare-on-cpu %s --wide=subtracted --wide=enclosed --wide=scaled --wide=masked

#include "harness.h"

__global__ void subtracted(float *out, const float *in, size_t n, unsigned radius, size_t base) {
  for (size_t j = threadIdx.x; j < n; j += blockDim.x) out[j] = in[j - radius + base];
}

__global__ void enclosed(float *out, const float *in, int shift, unsigned pad) {
  const size_t base = 4 * size_t(threadIdx.x) + 16;
  out[threadIdx.x] = in[shift + (pad + base)] + in[shift + (pad + base) + 1] +
                     in[shift + (pad + base) + 2] + in[shift + (pad + base) + 3];
}

__global__ void scaled(float *out, const float *in, int n, int shift, unsigned pad, size_t row) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) out[j] = in[(shift + (pad + row)) * 2 + j];
}

#define FOR_RANGE(i, first, last, step) \
  const int start = first;              \
  for (int i = start; i < (last); i += (step))
__global__ void masked(float *out, const float *in, const unsigned char *rows, int n) {
  const int thread = threadIdx.x, warp = thread / 32;
  float top = 0;
  FOR_RANGE(j, thread & 31, n, blockDim.x / 2) { top = fmaxf(top, in[rows[warp] % 2 * n + j]); }
  out[thread] = top;
}

int main() {
  subtracted<<<1, 32>>>(buffer<float>(1000), buffer<float>(1024), 1000, opaque(4), 8);
  checkpoint("subtracted");
  enclosed<<<1, 32>>>(buffer<float>(32), buffer<float>(256), opaque(-8), opaque(4));
  checkpoint("enclosed");
  scaled<<<1, 32>>>(buffer<float>(1000), buffer<float>(1024), 1000, opaque(-8), opaque(4), 8);
  checkpoint("scaled");
  masked<<<1, 64>>>(buffer<float>(64), buffer<float>(4000), buffer<unsigned char>(2), 2000);
  checkpoint("masked");
  return finish();
}
