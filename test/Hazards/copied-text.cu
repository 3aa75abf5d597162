// Text that means something else once it is copied: a bit-field that an
// operator had promoted, an operator in a word or behind a comment, and a fold.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=halo --wide=planes

#include "harness.h"
#include <initializer_list>

struct Shape {
  unsigned width : 12, phase : 6;
};

__global__ void withHalo(float *out, const float *in, Shape shape, int halo) {
  for (int j = int(threadIdx.x) - halo; j < shape.width; j += blockDim.x)
    out[j] = 2 * in[j];
}

__global__ void phased(float *out, const float *p, const float *q, Shape shape) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[2 * i] = p[2 * i];
  unsigned phase = shape.phase;
  int slot = (3 - phase) % 8;
  out[2 * i + 1] = p[2 * i + 1] + q[2 * (i + slot)] + q[2 * (i + slot) + 1];
}

__global__ void byWord(float *out, const float *in, int base, int side, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    int other = side xor 1024;
    out[j] = in[base + other + j];
  }
}

__global__ void byComment(float *out, const float *in, int base, int side, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    int other = side /* 1) ping, 2) pong */ ^ 1024;
    out[j] = in[base + other + j];
  }
}

template <int... Sizes> static __global__ void folded(float *out, const float *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < (Sizes * ...))
    out[i] = 2 * in[i];
}

int main() {
  for (int halo : {8, 0})
    withHalo<<<1, 32>>>(buffer<float>(1008) + 8, buffer<float>(1008) + 8, Shape{1000, 0}, halo);
  checkpoint("halo");
  byWord<<<1, 32>>>(buffer<float>(1000), buffer<float>(4096), 1024, 0, opaque(1000));
  byComment<<<1, 32>>>(buffer<float>(1000), buffer<float>(4096), 1024, 0, opaque(1000));
  checkpoint("planes");
  phased<<<1, 32>>>(buffer<float>(64), buffer<float>(64), buffer<float>(200) + 40, Shape{1000, 20});
  folded<10, 100><<<8, 128>>>(buffer<float>(1000), buffer<float>(1000));
  return finish();
}
