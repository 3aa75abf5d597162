// A guard on each trip of nested short loops costs more than one load of two saves.
// REQUIRES: nvcc
// RUN: %fix-copy --
// RUN: %fixed-code | FileCheck %s

struct Complex {
  float real, imaginary;
};

// CHECK-LABEL: void once(
// CHECK: cuvec::load(
__global__ void once(float *out, const Complex *in) {
  const int i = threadIdx.x;
  out[i] = in[i].real * in[i].imaginary;
}

// CHECK-LABEL: void eachTrip(
// CHECK-NOT: cuvec::
__global__ void eachTrip(float *out, const Complex *in, int n) {
  const int i = threadIdx.x;
  float sum = 0;
  for (int j = 0; j < 3; ++j)
    for (int k = 0; k < 3; ++k)
      sum += in[(3 * j + k) * n + i].real * in[(3 * j + k) * n + i].imaginary;
  out[i] = sum;
}
