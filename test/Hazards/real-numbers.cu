// A type that is an integer here may be a float in another build, and a macro
// may give a loop another test.
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=indexed

#include "harness.h"

#ifdef OTHER
using Number = float;
constexpr Number scale = 0.24999999f;
#define WITHIN <=
#else
using Number = int;
constexpr Number scale = 1;
#define WITHIN <
#endif

template <class T> __global__ void taps(float *__restrict__ out, const float *__restrict__ in, T step) {
  const int i = threadIdx.x;
  const int x0 = 4 * step * i, x1 = 4 * step * i + 1, x2 = 4 * step * i + 2, x3 = 4 * step * i + 3;
  out[i] = in[x0] + 2 * in[x1] + 3 * in[x2] + 4 * in[x3];
}

template <class T> __global__ void mean(T *__restrict__ out, const T *__restrict__ in) {
  constexpr T count = 4;
  T sum = 0;
  for (int k = 0; k < count; k++)
    sum += in[4 * threadIdx.x + k] / count;
  out[threadIdx.x] = sum;
}

__global__ void copy(float *__restrict__ out, const float *__restrict__ in) {
  for (int k = 0; k WITHIN 4; k++)
    out[16 * threadIdx.x + k] = in[16 * threadIdx.x + k];
}

// Only an integer can be a subscript.
template <class Index> __global__ void indexed(float *__restrict__ out, const float *__restrict__ in, Index first) {
  const Index i = first + threadIdx.x;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

int main() {
  taps<<<1, 8>>>(buffer<float>(8), buffer<float>(32), scale);
  mean<<<1, 8>>>(buffer<Number>(8), buffer<Number>(32));
  copy<<<1, 8>>>(buffer<float>(128), buffer<float>(128));
  checkpoint("others");
  indexed<<<1, 8>>>(buffer<float>(8), buffer<float>(32), 0);
  checkpoint("indexed");
  return finish();
}
