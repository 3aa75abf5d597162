// Short loops that test each element against a bound, and runs that stay narrow.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %ptx-widths %clang-cuda -S -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=bounded --narrow=misaligned

#include "harness.h"

// PTX-DAG: bounded: loads 32 -> 128, stores 32 -> 128
// TEXT:      cuvec::for_lanes<4, cuvec::linear | cuvec::conditional>(
// TEXT-NEXT:     [&](int k, cuvec::Reads<float> in_k, cuvec::Writes<float> out_k) {
// TEXT-NEXT:   if (first + k < n)
// TEXT-NEXT:     out_k(out[first + k]) = 2 * in_k(in[first + k]);
__global__ void bounded(float *out, const float *in, int n) {
  int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int k = 0; k < 4; ++k)
    if (first + k < n)
      out[first + k] = 2 * in[first + k];
}

// TEXT: cuvec::stage(cuvec::reads<3>(in + 3 * i), cuvec::writes<3>(out + 3 * i))
__global__ void triples(float *out, const float *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[3 * i] = 2 * in[3 * i];
  out[3 * i + 1] = 3 * in[3 * i + 1];
  out[3 * i + 2] = 4 * in[3 * i + 2];
}

// A store without a cursor would also run in the probes.
// TEXT: void chained
// TEXT-NOT: cuvec
__global__ void chained(float *out, const int *next, int n) {
  int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int k = 0; k < 4; ++k)
    if (first + k < n)
      out[next[first + k]] = k;
}

int main() {
  const int n = opaque(253);
  auto floats = [&] { return buffer<float>(n + 2); };
  bounded<<<2, 32>>>(floats(), floats(), n);
  checkpoint("bounded");
  bounded<<<1, 32>>>(floats() + 1, floats(), n);
  checkpoint("misaligned");
  float *both = floats();
  bounded<<<1, 1>>>(both + 1, both, n);
  bounded<<<1, 1>>>(both, both, n);
  triples<<<1, 1>>>(both + 1, both);
  checkpoint("overlapping");
  triples<<<2, 32>>>(floats(), floats());
  checkpoint("triples");
  return finish();
}
