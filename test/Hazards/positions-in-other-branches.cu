// A widened body gets its old position as parameters. Each use of the position
// must find them: also in a branch that only another instantiation keeps, and
// in a lambda, which did not have to capture the built-in variables.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=forward

#include "harness.h"

template <bool Reversed>
static __global__ void addBias(float *out, const float *in, const float *bias, int columns) {
  int block = blockIdx.x;
  if constexpr (Reversed)
    block = gridDim.x - 1 - block;
  const int i = block * blockDim.x + threadIdx.x;
  out[i] = in[i] + bias[i % columns];
}

static __global__ void inLambda(float *out, const float *in, const float *bias, int columns) {
  auto index = [] { return blockIdx.x * blockDim.x + threadIdx.x; };
  const int i = index();
  out[i] = in[i] + bias[i % columns];
}

int main() {
  addBias<false><<<16, 32>>>(buffer<float>(512), buffer<float>(512), buffer<float>(64), 64);
  checkpoint("forward");
  addBias<true><<<16, 32>>>(buffer<float>(512), buffer<float>(512), buffer<float>(64), 64);
  checkpoint("reversed");
  inLambda<<<16, 32>>>(buffer<float>(512), buffer<float>(512), buffer<float>(64), 64);
  checkpoint("lambda");
  return finish();
}
