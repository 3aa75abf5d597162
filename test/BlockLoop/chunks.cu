// Shared loops around an inner loop that is the same for all lanes.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=gathered --wide=hinted

#include "harness.h"
#include <initializer_list>

// TEXT-LABEL: void gathered(
// TEXT-NEXT: cuvec::share_chunks(cuvec::in_grid(),
// TEXT:      cuvec::PerLane<float> total;
// TEXT:      for (int p = 0; p < picks; ++p) {
// TEXT-NEXT:   const int row = rowOf[p] % 4;
// TEXT-NEXT:   if (row == 3)
// TEXT-NEXT:     continue;
// TEXT-NEXT:   auto in_c = chunk.load(
// TEXT:          total[k] += in_c[k] * p;
// TEXT:      chunk.store(
// PTX-DAG: gathered: loads 32 -> 128, stores 32 -> 128
__global__ void gathered(float *out, const float *in, const unsigned *rowOf, int picks, int n) {
  for (int c = blockIdx.x * blockDim.x + threadIdx.x; c < n; c += blockDim.x * gridDim.x) {
    float total = 0;
    for (int p = 0; p < picks; ++p) {
      const int row = rowOf[p] % 4;
      if (row == 3)
        continue;
      total += in[row * n + c] * p;
    }
    out[c] = total;
  }
}

// DIAG-DAG: kernel 'ownTrips' is blocked
__global__ void ownTrips(float *out, const float *in, const unsigned *, int picks, int n) {
  for (int c = blockIdx.x * blockDim.x + threadIdx.x; c < n; c += blockDim.x * gridDim.x) {
    float total = 0;
    for (int p = 0; p < (picks + c) % 4; ++p)
      total += in[p * n + c];
    out[c] = total;
  }
}

// DIAG-DAG: kernel 'ownExit' is blocked
__global__ void ownExit(float *out, const float *in, const unsigned *, int picks, int n) {
  for (int c = blockIdx.x * blockDim.x + threadIdx.x; c < n; c += blockDim.x * gridDim.x) {
    float total = 0;
    for (int p = 0; p < picks; ++p) {
      total += in[p % 4 * n + c];
      if (total > 1)
        break;
    }
    out[c] = total;
  }
}

// A branch that this build leaves out has no `else`.
constexpr bool Accumulates = false;
__global__ void discarded(float *out, const float *in, const unsigned *, int picks, int n) {
  for (int c = blockIdx.x * blockDim.x + threadIdx.x; c < n; c += blockDim.x * gridDim.x) {
    float total = 0;
    for (int p = 0; p < picks; ++p)
      total += in[p % 4 * n + c];
    if constexpr (Accumulates)
      total += out[c];
    out[c] = total;
  }
}

// TEXT-LABEL: void hinted(
// TEXT: auto in_c = chunk.ldg(in, p % 4 * n + c
// PTX-DAG: hinted: loads 32 -> 128, stores 32 -> 128
#define LDG(address) __ldg(address)
__global__ void hinted(float *out, const float *in, const unsigned *, int picks, int n) {
  for (int c = blockIdx.x * blockDim.x + threadIdx.x; c < n; c += blockDim.x * gridDim.x) {
    float total = 0;
    for (int p = 0; p < picks; ++p)
      total += LDG(&in[p % 4 * n + c]);
    out[c] = total;
  }
}

// TEXT-LABEL: void sweep(
static void sweep(const char *name,
                  void (*kernel)(float *, const float *, const unsigned *, int, int)) {
  for (int n : {0, 37, 256, 515})
    for (int offset : {0, 1})
      kernel<<<2, 32>>>(buffer<float>(n, offset), buffer<float>(4 * n), buffer<unsigned>(9), 9, n);
  float *both = buffer<float>(1024);
  kernel<<<2, 32>>>(both, both, buffer<unsigned>(9), 9, 256);
  checkpoint(name);
}

int main() {
  sweep("gathered", gathered);
  sweep("ownTrips", ownTrips);
  sweep("ownExit", ownExit);
  sweep("discarded", discarded);
  for (int n : {37, 256})
    for (int offset : {0, 1})
      hinted<<<2, 32>>>(buffer<float>(n), buffer<float>(4 * n, offset), nullptr, 9, n);
  checkpoint("hinted");
  return finish();
}
