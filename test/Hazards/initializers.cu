// What constructors' initializers and bindings do, and names that clash.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=namesakes

#include "harness.h"

__device__ bool stepIf(int &at, bool steps) {
  if (steps)
    ++at;
  return steps;
}
struct Tap {
  bool hasMoved;
  int place;
  __device__ Tap(int at, bool steps) : hasMoved(stepIf(at, steps)), place(at) {}
};
__global__ void changesParameter(float *out, const float *in, int steps) {
  const Tap tap(2 * threadIdx.x, steps);
  out[threadIdx.x] = in[2 * threadIdx.x] + 3 * in[tap.place] + tap.hasMoved;
}

struct Split {
  int rows;
  __device__ Split(int n, int width) : rows(n / width) {}
};
static __global__ void dividesBehindBound(float *out, const float *in, int n, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const Split split(n, width);
  out[i] = in[i] * split.rows;
}

struct Cell { int row, column; };
__global__ void bindingHides(float *out, const float *in, const Cell *cells) {
  const int row = threadIdx.x % 4;
  float sum = 0;
  for (int k = 0; k < 4; ++k) {
    const auto &[row, column] = cells[threadIdx.x];
    sum += in[4 * (row & 63) + k];
  }
  out[threadIdx.x] = sum + row;
}

// The new argument must not bring the header's functions into the lookup.
static __global__ void stage(float *out, const short *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i];
}

int main() {
  changesParameter<<<1, 64>>>(buffer<float>(64), buffer<float>(128), opaque(0));
  dividesBehindBound<<<1, 64>>>(buffer<float>(64), buffer<float>(64), opaque(0), opaque(0));
  bindingHides<<<1, 64>>>(buffer<float>(64), buffer<float>(256), buffer<Cell>(64));
  checkpoint("initializers");
  stage<<<16, 64>>>(buffer<float>(1000), buffer<short>(1000), opaque(1000));
  checkpoint("namesakes");
  return finish();
}
