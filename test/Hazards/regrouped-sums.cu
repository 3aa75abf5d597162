// An address that is spelled anew keeps the width of each operation.
// RUN: %compare-on-cpu %s --wide=subtracted --wide=enclosed --wide=scaled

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

int main() {
  subtracted<<<1, 32>>>(buffer<float>(1000), buffer<float>(1024), 1000, opaque(4), 8);
  checkpoint("subtracted");
  enclosed<<<1, 32>>>(buffer<float>(32), buffer<float>(256), opaque(-8), opaque(4));
  checkpoint("enclosed");
  scaled<<<1, 32>>>(buffer<float>(1000), buffer<float>(1024), 1000, opaque(-8), opaque(4), 8);
  checkpoint("scaled");
  return finish();
}
