// `a[u + k]` is not `(a + u)[k]` where a 32-bit sum wraps around.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %ptx-widths %clang-cuda -S -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=small --narrow=wraps

#include "harness.h"
#include <stdio.h>
#include <sys/mman.h>

// TEXT:      cuvec::load<4>(in, u);
// PTX-DAG: sum: loads 32 -> 128, stores 32 -> 32
__global__ void sum(float *out, const float *in, unsigned start) {
  unsigned u = start + 4 * threadIdx.x;
  out[threadIdx.x] = in[u] + in[u + 1] + in[u + 2] + in[u + 3];
}

// TEXT:      cuvec::stage(cuvec::reads<4>(in, u), cuvec::writes<4>(out, u))
// TEXT-NEXT:     .run([&](cuvec::Indexed<const float> in4, cuvec::Indexed<float> out4) {
// PTX-DAG: negate: loads 32 -> 128, stores 32 -> 128
__global__ void negate(float *out, const float *in, unsigned start) {
  unsigned u = start + 4 * threadIdx.x;
  for (unsigned k = 0; k < 4; ++k)
    out[u + k] = -in[u + k];
}

// TEXT:      cuvec::load<4>(in + u);
// PTX-DAG: cannotWrap: loads 32 -> 128, stores 32 -> 32
__global__ void cannotWrap(float *out, const float *in) {
  unsigned u = 4 * threadIdx.x;
  out[threadIdx.x] = in[u] + in[u + 1] + in[u + 2] + in[u + 3];
}

/// Elements 2^32 - 2, 2^32 - 1, 0 and 1, of which the first is aligned. Only
/// the pages that are touched take memory.
void wrapAround() {
  void *memory = mmap(nullptr, (sizeof(float) << 32) + 4096,
                      PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  float *data = static_cast<float *>(memory) + 2;
  const unsigned start = -2u;
  for (unsigned k = 0; k < 4; ++k)
    data[start + k] = 1 << k;
  sum<<<1, 1>>>(buffer<float>(1), data, start);
  negate<<<1, 1>>>(data, data, start);
  for (unsigned k = 0; k < 4; ++k)
    printf("%g\n", data[start + k]);
}

int main() {
  for (int start = 0; start < 5; ++start) {
    sum<<<1, 3>>>(buffer<float>(3), buffer<float>(start + 12), start);
    negate<<<1, 3>>>(buffer<float>(start + 12), buffer<float>(start + 12),
                     start);
  }
  checkpoint("small");
#ifndef __CUDACC__ // A GPU cannot reach the host's pages.
  wrapAround();
#endif
  checkpoint("wraps");
  return finish();
}
