// Each launch shrinks by what suits the instantiations that it starts.
// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && cp %s %t/k.cu
// RUN: %cuda-vectorize -fix -checks='*-widen' %t/k.cu -- -I%harness -std=c++17
// RUN: grep -v '^ *//' %t/k.cu | FileCheck %s
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=copies

#include "harness.h"

template <class T> static __global__ void copy(T *out, const T *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i];
}

template <class Index, class Out, class In> static __global__ void firstOf(Out *out, const In *in, Index n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const In pixel = in[i];
  out[i] = pixel.x + pixel.y + pixel.z;
}

// CHECK-LABEL: void named(
// CHECK: copy<T><<<cuvec::shrink(blocks, cuvec::per_thread<T>(), 2), 32>>>
template <class T> static void named(int n) {
  const int blocks = (n + 31) / 32;
  copy<T><<<blocks, 32>>>(buffer<T>(n), buffer<T>(n), n);
}

// CHECK-LABEL: void deduced(
// CHECK: copy<<<cuvec::shrink(blocks, cuvec::per_thread<decltype(out + 1)>(), 2), 32>>>
template <class T> static void deduced(T *out, const T *in, int n) {
  const int blocks = (n + 31) / 32;
  copy<<<blocks, 32>>>(out + 1, in, n - 1);
}

// CHECK-LABEL: void packed(
// CHECK: copy<<<cuvec::shrink(blocks, 8, 2), 32>>>
template <class... Pointers> static void packed(int blocks, Pointers... pointers) {
  copy<<<blocks, 32>>>(pointers..., 100);
}

template <class T> static __global__ void twice(T *out, const T *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}

// No `decltype` takes a lambda before C++20.
#ifdef TRACED
#define CHECKED(p) [&] { return p; }()
#else
#define CHECKED(p) (p)
#endif
// CHECK-LABEL: void checked(
// CHECK: twice<<<cuvec::shrink(blocks, cuvec::per_thread<decltype(in)>(), 2), 32>>>
template <class T> static void checked(int blocks, T *out, const T *in) {
  twice<<<blocks, 32>>>(CHECKED(out) + 1, in, 99);
}

// CHECK: #define SUM(Out, In) firstOf<int, Out, In><<<cuvec::shrink(blocks, cuvec::per_thread<In>()), 32>>>
#define SUM(Out, In) firstOf<int, Out, In><<<blocks, 32>>>(buffer<Out>(n), buffer<In>(n), n)

// CHECK-LABEL: int main(
// CHECK: copy<<<cuvec::shrink(blocks, 4), 32>>>(buffer<float>(n),
// CHECK: copy<<<blocks, 32>>>(buffer<double>(n), buffer<double>(n), n, cuvec::Grid(blocks));
int main() {
  const int n = opaque(1000), blocks = (n + 31) / 32;
  copy<<<blocks, 32>>>(buffer<float>(n), buffer<float>(n), n);
  copy<<<blocks, 32>>>(buffer<double>(n), buffer<double>(n), n);
  named<char>(n);
  named<float3>(n);
  named<float4>(n);
  deduced(buffer<short>(n), buffer<short>(n), n);
  deduced(buffer<int>(n), buffer<int>(n), n);
  packed(4, buffer<short>(n), buffer<short>(n));
  packed(4, buffer<int>(n), buffer<int>(n));
  checked(4, buffer<short>(n), buffer<short>(n));
  checked(4, buffer<int>(n), buffer<int>(n));
  checkpoint("copies");
  SUM(unsigned char, uchar3);
  SUM(unsigned char, float4);
  return finish();
}
