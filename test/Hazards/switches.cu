// What one case of a switch does need not have been done in the next.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --wide=plain
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=plain

#include "harness.h"

struct Pair { short x, y; };

__global__ void storesOrAdds(float *out, const float *in, int n, int width, int mode) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    const float value = in[j / width * 2 * width + j % width];
    switch (mode) {
    case 0:
      out[j] = value;
      break;
    default:
      out[j] += value;
    }
  }
}

__global__ void fallsThrough(Pair *out, const float *in, int n, int width, int mode) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    const short value = in[j / width * 2 * width + j % width] > 0;
    switch (mode) {
    case 0:
      out[j].x = value;
    case 1:
      out[j].y = value;
    }
  }
}

__device__ void fill(Pair &pair, short value, int mode) {
  switch (mode / 2) {
  default:
    pair.x = value;
    if (mode == 1)
      break;
    pair.y = value;
  }
}
__global__ void breaksInCallee(Pair *out, const float *in, int n, int width, int mode) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    fill(out[j], in[j / width * 2 * width + j % width] > 0, mode);
}

__global__ void plain(float *out, const float *in, int n, int width, int) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j / width * 2 * width + j % width];
}

template <class T> static void run(const char *label, void (*kernel)(T *, const float *, int, int, int)) {
  for (int mode = 0; mode != 2; ++mode)
    kernel<<<1, 32>>>(buffer<T>(512), buffer<float>(1024), 512, 64, mode);
  checkpoint(label);
}

int main() {
  run("stores-or-adds", storesOrAdds);
  run("falls-through", fallsThrough);
  run("breaks-in-callee", breaksInCallee);
  run("plain", plain);
  return finish();
}
