// One text serves all instantiations, also those that gain nothing by it.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness -std=c++17
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s --wide=bytes --wide=assumed

#include "harness.h"

struct Square {
  template <class T> __device__ float operator()(T x) const { return float(x) * float(x); }
};

// A compiler batches the floats' loads itself, and doubles are wide enough.
// CHECK-LABEL: void norm(
// CHECK: .for_every(
// CHECK: sum += map(in_j);
template <class T, class Map> static __global__ void norm(float *out, const T *in, int n, Map map) {
  float sum = 0;
  for (unsigned j = threadIdx.x; j < n; j += 32)
    sum += map(in[j]);
  out[threadIdx.x] = sum;
}

// CHECK-LABEL: void assumed(
// CHECK: out_j = in_j * 2;
__global__ void assumed(short *out, const short *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    __builtin_assume(j >= 0);
    out[j] = in[j] * 2;
  }
}

// Not every compiler evaluates an assumption.
// CHECK-LABEL: void assumesElement(
// CHECK-NOT: cuvec
__global__ void assumesElement(short *out, const short *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    __builtin_assume(in[j] >= 0);
    out[j] = in[j] * 2;
  }
}

// CHECK-LABEL: void onlyWide(
// CHECK-NOT: cuvec
template <class T, class Map> static __global__ void onlyWide(float *out, const T *in, int n, Map map) {
  float sum = 0;
  for (int j = threadIdx.x; j < n; j += 32)
    sum += map(in[j]);
  out[threadIdx.x] = sum;
}

int main() {
  const int n = opaque(1000);
  norm<<<1, 32>>>(buffer<float>(32), buffer<float>(n), n, Square());
  norm<<<1, 32>>>(buffer<float>(32), buffer<double>(n), n, Square());
  onlyWide<<<1, 32>>>(buffer<float>(32), buffer<float>(n), n, Square());
  onlyWide<<<1, 32>>>(buffer<float>(32), buffer<double>(n), n, Square());
  checkpoint("words");
  norm<<<1, 32>>>(buffer<float>(32), buffer<char>(n), n, Square());
  checkpoint("bytes");
  assumed<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  checkpoint("assumed");
  return finish();
}
