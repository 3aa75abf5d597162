// BLAS-style increments, which are wide only when they are 1.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=unit \
// RUN:   --narrow=apart

#include "harness.h"

// PTX: axpy: loads 32 -> 128, stores 32 -> 128
// TEXT: cuvec::reads(cuvec::strided(x + skip, incx))
// TEXT: cuvec::updates(cuvec::strided(y, incy))
// TEXT: y_i += 3 * x_i;
static __global__ void axpy(int n, float *x, int skip, int incx, float *y,
                            int incy) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i * incy] += 3 * x[skip + i * incx];
}

// What does more than scale the index is no increment, whatever its name.
// TEXT: y[i * stride] = stride;
static __global__ void column(int n, float *y, int stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i * stride] = stride;
}

int main() {
  axpy<<<3, 8>>>(21, buffer<float>(25), opaque(4), 1, buffer<float>(21), 1);
  checkpoint("unit");
  axpy<<<3, 8>>>(21, buffer<float>(41), 0, opaque(2), buffer<float>(21), 1);
  axpy<<<3, 8>>>(21, buffer<float>(21), opaque(20), -1, buffer<float>(61), 3);
  axpy<<<3, 8>>>(21, buffer<float>(1), 0, opaque(0), buffer<float>(21), 1);
  column<<<3, 8>>>(21, buffer<float>(41), opaque(2));
  checkpoint("apart");
  return finish();
}
