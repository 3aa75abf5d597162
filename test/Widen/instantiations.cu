// Explicit instantiations take the new parameter too.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -whole-program -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -dc -I%harness %t/fixed.cu -o %t/fixed.o
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen -whole-program --wide=instantiated

#include "harness.h"

template <class T> __global__ void twice(T *out, const T *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}
// CHECK: extern template __global__ void twice(short *, const short *, int, cuvec::Grid);
// CHECK: template __global__ void twice<T>(T *out, const T *in, int n, cuvec::Grid)
// CHECK: template __global__ void twice<float>(float *, const float *, int, cuvec::Grid);
extern template __global__ void twice(short *, const short *, int);
#define INSTANTIATE(T) template __global__ void twice<T>(T *out, const T *in, int n)
INSTANTIATE(short);
template __global__ void twice<float>(float *, const float *, int);

// CHECK-LABEL: void unfound(T *out, const T *in, int n) {
template <class T> __global__ void unfound(T *out, const T *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * in[i];
}
#define FOR_FLOATS(kernel) template __global__ void kernel(float *, const float *, int)
FOR_FLOATS(unfound);

// CHECK-LABEL: void byList(T *out, const T *in, int n) {
template <class T> __global__ void byList(T *out, const T *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 4 * in[i];
}
#define PARAMETERS(T) (T *, const T *, int)
template __global__ void byList<float> PARAMETERS(float);

// CHECK-LABEL: void byName(T *out, const T *in, int n) {
template <class T> __global__ void byName(T *out, const T *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 5 * in[i];
}
#define FOR_GRID(Grid) template __global__ void byName(Grid *, const Grid *, int)
FOR_GRID(float);

// CHECK-LABEL: int main(
int main() {
  const int n = opaque(1021), blocks = (n + 63) / 64;
  twice<<<blocks, 64>>>(buffer<float>(n), buffer<float>(n), n);
  twice<<<blocks, 64>>>(buffer<short>(n), buffer<short>(n), n);
  checkpoint("instantiated");
  // CHECK: unfound<<<blocks, 64>>>
  unfound<<<blocks, 64>>>(buffer<float>(n), buffer<float>(n), n);
  byList<<<blocks, 64>>>(buffer<float>(n), buffer<float>(n), n);
  byName<<<blocks, 64>>>(buffer<float>(n), buffer<float>(n), n);
  return finish();
}
