// A callee that another build chooses may change the variables that it is
// given, and no others.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=norm
// RUN: %fix-copy -- -I%harness && %fixed-code | FileCheck %s

#include "harness.h"

#ifdef OTHER
__device__ void measure(const float *&in, int &n, float &mean) { mean = *in++, --n; }
__device__ void visit(int &at) { at ^= 1; }
#else
__device__ void measure(const float *in, int, float &mean) { mean = *in; }
__device__ void visit(int) {}
#endif

// `out` is still the parameter, and so cannot point to `mean`.
// CHECK-LABEL: void norm(
// CHECK: out_j = in_j - mean;
__global__ void norm(float *out, const float *in, int n, int rows) {
  for (int row = 0; row < rows; ++row) {
    float mean;
    measure(in, n, mean);
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      out[j] = in[j] - mean;
    __syncthreads();
  }
}

// CHECK-LABEL: void byStep(
// CHECK-NOT: cuvec
__global__ void byStep(float *out, const float *in, int rounds) {
  int step = 1, at = 8 * threadIdx.x;
  const int first = at;
  for (int k = 0; k < rounds; ++k) {
    visit(step);
    at += step;
  }
  int next = first + 1;
  visit(next);
  out[threadIdx.x] = in[first] + in[next] + in[at];
}

int main() {
  norm<<<1, 32>>>(buffer<float>(1024), buffer<float>(1030), opaque(1024), opaque(2));
  checkpoint("norm");
  byStep<<<1, 8>>>(buffer<float>(8), buffer<float>(72), opaque(3));
  return finish();
}
