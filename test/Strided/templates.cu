// One edit must be right for every instantiation, also for those not seen.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=float --wide=short --wide=double

#include "harness.h"

// TEXT:      cuvec::stage<cuvec::if_numbers<T>()>(cuvec::reads<N>(in + N * i), cuvec::writes<N>(out + N * i))
// TEXT-NEXT:     .run([&](const T *in_pack, T *out_pack) {
// PTX-DAG: twice: loads 16 -> 128, stores 16 -> 128
// PTX-DAG: twice: loads 32 -> 128, stores 32 -> 128
// PTX-DAG: twice: loads 32 -> 32, stores 32 -> 32
// PTX-DAG: twice: loads 64 -> 128, stores 64 -> 128
template <class T, int N> __global__ void twice(T *out, const T *in) {
  int i = threadIdx.x;
  for (int k = 0; k < N; ++k)
    out[N * i + k] = in[N * i + k] + in[N * i + k];
}

// TEXT:      auto data2 = cuvec::load<2, cuvec::if_numbers<T>()>(data + 2 * i);
// PTX-DAG: swapPairs: loads 16 -> 32, stores 16 -> 32
// PTX-DAG: swapPairs: loads 64 -> 128, stores 64 -> 128
template <class T> __global__ void swapPairs(T *data) {
  int i = threadIdx.x;
  T first = data[2 * i], second = data[2 * i + 1];
  data[2 * i] = second;
  data[2 * i + 1] = first;
}

// The elements are neighbours in only one instantiation.
// TEXT:      out[4 * i] = 1;
// TEXT-NEXT: out[4 * i + Stride] = 2;
template <int Stride> __global__ void firstTwo(float *out) {
  int i = threadIdx.x;
  out[4 * i] = 1;
  out[4 * i + Stride] = 2;
}

template <class T, int N> void run() {
  for (int offset = 0; offset < 3; ++offset) {
    twice<T, N><<<1, 3>>>(buffer<T>(3 * N, offset), buffer<T>(3 * N));
    swapPairs<<<1, 3>>>(buffer<T>(6, offset));
  }
}

int main() {
  run<float, 4>();
  checkpoint("float");
  run<short, 8>();
  checkpoint("short");
  run<double, 2>();
  checkpoint("double");
  run<int, 3>();
  firstTwo<1><<<1, 3>>>(buffer<float>(12));
  firstTwo<2><<<1, 3>>>(buffer<float>(12));
  return finish();
}
