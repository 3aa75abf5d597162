// Quantizers have a row of bytes beside rows of any type, and helpers that
// differ between builds.
// REQUIRES: nvcc
// RUN: %fix-copy -whole-program -- -I%harness
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -whole-program --wide=all
// RUN: %compare-on-cpu %s -whole-program --rebuild=-DOTHER --maybe-narrow

#include "harness.h"
#include <cuda_fp16.h>
#include <limits>

struct Halve {
  __device__ float operator()(float x) const { return x / 2; }
};

// The bytes come four to a word beside floats, and eight beside halves.
// TEXT-LABEL: void mapped(
// TEXT: .share(
// PTX-DAG: mapped: loads 16 -> 128, stores 8 -> 64
template <class T, class Op>
__global__ void mapped(bool *out, const T *in, int n, Op op) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = op(float(in[j])) > 1;
}

__device__ signed char saturate(float x) {
#ifdef OTHER
  static constexpr auto most = std::numeric_limits<int8_t>::digits;
  return x > most ? most : 0;
#else
  return x > 1;
#endif
}

// TEXT-LABEL: void saturated(
// TEXT: cuvec::if_numbers<T>()
template <class T> __global__ void saturated(signed char *out, const T *in, T scale, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = saturate(in[j] * scale);
}

// Operators take `one` by reference, but nothing writes it.
// TEXT-LABEL: void kept(
// TEXT: .share(cuvec::in_block(),
__global__ void kept(half *out, const half *in, int n) {
  half one = 1.0f;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + one;
}

// TEXT-LABEL: void changed(
// TEXT: .share(cuvec::in_warp(one),
__global__ void changed(half *out, const half *in, int n) {
  half one = 1.0f;
  half *alias = &one;
  if (threadIdx.x % 2)
    *alias = 2.0f;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + one;
}

int main() {
  const int n = opaque(2048);
  mapped<<<1, 32>>>(buffer<bool>(n), buffer<half>(n), n, Halve());
  mapped<<<1, 32>>>(buffer<bool>(n), buffer<float>(n), n, Halve());
  saturated<<<1, 32>>>(buffer<signed char>(n), buffer<float>(n), 2.0f, n);
#ifdef OTHER
  saturated<<<1, 32>>>(buffer<signed char>(n), buffer<short>(n), short(2), n);
#endif
  kept<<<1, 32>>>(buffer<half>(n), buffer<half>(n), n);
  changed<<<1, 32>>>(buffer<half>(n), buffer<half>(n), n);
  checkpoint("all");
  return finish();
}
