// Shared loops whose addresses are only known inside the body, and ranges.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=pitched --wide=byRange --wide=byMacro \
// RUN:   --wide=eitherLoop --narrow=overlapping

#include "harness.h"
#include <initializer_list>

// TEXT-LABEL: void pitched(
// TEXT-NEXT: cuvec::share<{{.*}}>(cuvec::in_warp(), int(threadIdx.x), n, blockDim.x,
// TEXT: out_j(out[j]) = in_j(in[j / by_width(width) * 2 * width + j % by_width(width)]);
// PTX-DAG: pitched: loads 32 -> 128, stores 32 -> 128
__global__ void pitched(float *out, const float *in, int n, int width) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j / width * 2 * width + j % width];
}

struct Walker {
  int at, hop;
  __device__ int operator*() const { return at; }
  __device__ void operator++() { at += hop; }
  __device__ bool operator!=(const Walker &end) const { return at < end.at; }
};
template <class Iterator> struct Walk {
  int first, last, hop;
  __device__ Iterator begin() const { return {first, hop}; }
  __device__ Iterator end() const { return {last, 0}; }
};
template <class Iterator = Walker> __device__ Walk<Iterator> overBlock(int n) {
  return {int(threadIdx.x), n, int(blockDim.x)};
}

// TEXT-LABEL: void byRange(
// TEXT-NEXT: cuvec::share<{{.*}}>(cuvec::in_warp(), overBlock(n),
// PTX-DAG: byRange: loads 32 -> 128, stores 32 -> 128
__global__ void byRange(float *out, const float *in, int n, int width) {
  for (int j : overBlock(n))
    out[j] += in[j] * width;
}

#define ALL_BUT(j, n, margin) for (int j : overBlock(-margin + n))

// The two signs must not become a decrement.
// TEXT-LABEL: void byMacro(
// TEXT: overBlock(- -width + n)
__global__ void byMacro(float *out, const float *in, int n, int width) {
  ALL_BUT(j, n, -width) { out[j] = in[j] + 1; }
}

// Looking ahead would use these up.
struct Consumes {
  int at, hop;
  __device__ int operator*() { return (at += hop) - hop; }
  __device__ void operator++() {}
  __device__ bool operator!=(const Consumes &end) const { return at < end.at; }
};
struct CountsTests {
  int at, hop, left = 3;
  __device__ int operator*() const { return at; }
  __device__ void operator++() { at += hop; }
  __device__ bool operator!=(const CountsTests &end) { return at < end.at && left-- > 0; }
};
// DIAG-DAG: kernel 'consumes' is blocked
__global__ void consumes(float *out, const float *in, int n, int) {
  for (int j : overBlock<Consumes>(n))
    out[j] += in[j];
}
// DIAG-DAG: kernel 'countsTests' is blocked
__global__ void countsTests(float *out, const float *in, int n, int) {
  for (int j : overBlock<CountsTests>(n))
    out[j] += in[j];
}

// DIAG-DAG: kernel 'ownValue' is blocked
__global__ void ownValue(float *out, const float *in, int n, int width) {
  float seen = 0;
  for (int j : overBlock(n))
    out[j] = seen += in[j / width * 2 * width + j % width];
}

// What one loop divides is nothing to the other.
// TEXT-LABEL: void eitherLoop(
// TEXT-COUNT-2: cuvec::share<
__global__ void eitherLoop(float *out, const float *in, int n, int width) {
  if (n > 200) {
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      out[j] = in[j / width * 2 * width + j % width];
  } else {
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      out[j] = -in[j / width * 2 * width + j % width];
  }
}

// TEXT-LABEL: void sweep(
static void sweep(const char *name, void (*kernel)(float *, const float *, int, int)) {
  for (int n : {0, 100, 512, 701})
    for (int width : {16, 7})
      for (int offset : {0, 1})
        kernel<<<1, 64>>>(buffer<float>(n + 16, offset), buffer<float>(2 * n + 32), n, width);
  checkpoint(name);
}

int main() {
  sweep("pitched", pitched);
  sweep("eitherLoop", eitherLoop);
  sweep("byRange", byRange);
  sweep("byMacro", byMacro);
  sweep("consumes", consumes);
  sweep("countsTests", countsTests);
  sweep("ownValue", ownValue);
  // Each thread reads what it wrote one iteration before.
  float *both = buffer<float>(600);
  byRange<<<1, 32>>>(both + 32, both, 512, 1);
  checkpoint("overlapping");
  return finish();
}
