// A view whose accessors are inherited and have const twins, in a header whose
// skipped text has namesakes of them.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DOTHER \
// RUN:   --wide=bytes --wide=floats
// RUN: %fix-copy -checks=cuda-vectorize-widen -- -I %harness
// RUN: %fixed-code | FileCheck %s

#include "harness.h"

#ifndef SYSTEM_HAS_UCHAR
typedef unsigned char uchar;
#endif

template <class T> struct Rows {
  T *data;
  size_t step;
  __device__ T *row(int y) { return (T *)((uchar *)data + y * step); }
  __device__ const T *row(int y) const { return (const T *)((const uchar *)data + y * step); }
  __device__ T &operator()(int y, int x) { return row(y)[x]; }
  __device__ const T &operator()(int y, int x) const { return row(y)[x]; }
};
template <class T> struct Image : Rows<T> {
  int width;
  using Rows<T>::operator();
  __device__ T &operator()(int2 at) { return (*this)(at.y, at.x); }
};

#ifdef OTHER
struct Matrix {
  float operator()(int, int) const { return 0; }
  float *row(int) { return nullptr; }
};
typedef Rows<float> FloatRows;
#endif

// CHECK-LABEL: void negate(
// CHECK: cuvec::Reads<T> in_x, cuvec::Writes<T> out_x
// CHECK: out_x(out(y, x)) = -in_x(in.row(y)[x]);
template <class T> static __global__ void negate(Image<T> out, const Rows<T> in) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < out.width)
    out(y, x) = -in.row(y)[x];
}

// Here the other build gives the class itself a better overload.
template <class T> struct Mirrored : Rows<T> {
  int width;
  using Rows<T>::operator();
#ifdef OTHER
  __device__ T &operator()(int y, int x) { return this->row(y)[x ^ int(threadIdx.x & 1)]; }
#endif
};
// CHECK-LABEL: void fillMirrored(
// CHECK-NOT: cuvec::
static __global__ void fillMirrored(Mirrored<short> out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < out.width && x % 2)
    out(y, x) = x;
}

// CHECK-LABEL: void run(
template <class T> void run() {
  const Image<T> out = {{buffer<T>(2 * 2048), 2048 * sizeof(T)}, 2048};
  negate<T><<<dim3(64, 2), 32>>>(out, Rows<T>{buffer<T>(2 * 2048), 2048 * sizeof(T)});
}

int main() {
  run<uchar>();
  checkpoint("bytes");
  run<float>();
  checkpoint("floats");
  fillMirrored<<<dim3(64, 2), 32>>>(Mirrored<short>{{buffer<short>(2 * 2048), 4096}, 2048});
  checkpoint("mirrored");
  return finish();
}
