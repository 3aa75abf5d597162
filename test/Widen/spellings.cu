// Other ways to reach an element: by a counter, through a helper's results, as
// bits, and in the branches of a template.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness -std=c++17
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=gated-run --wide=scaled-run \
// RUN:   --wide=located-run --wide=punned-run --wide=branches-run --wide=joined-run \
// RUN:   --wide=summed-run

#include "harness.h"
#include <initializer_list>
#include <string.h>

typedef unsigned char Byte;
#define INDEX blockIdx.x * blockDim.x + threadIdx.x

// TEXT-LABEL: void gated(
// TEXT: cuvec::
// PTX-DAG: gated: loads 8 -> {{32|64|128}}, stores 8 -> {{32|64|128}}
static __global__ void gated(Byte *out, const Byte *in, int n) {
  int at = blockIdx.x * blockDim.x * 4 + threadIdx.x;
  for (int k = 0; k < 4; ++k)
    if (at < n) {
      out[at] = in[at] + 1;
      at += blockDim.x;
    }
}

// TEXT-LABEL: void scaled(
// TEXT-NEXT: const float factor = *scale;
// TEXT: cuvec::
// PTX-DAG: scaled: loads 32 -> 128, stores 32 -> 128
static __global__ void scaled(float *out, const float *in, const float *scale, int n) {
  const float factor = *scale;
  int i = INDEX;
  if (i < n)
    out[i] = in[i] * factor;
}

static __device__ void locate(int i, int &row, int &column) {
  row = i / 64;
  column = i % 64;
}
// TEXT-LABEL: void located(
// TEXT: out_i(out[i]) = {{.*}}(in[row * pitch + column]);
// PTX-DAG: located: loads 8 -> 128, stores 8 -> 128
static __global__ void located(Byte *out, const Byte *in, int pitch, int n) {
  int i = INDEX;
  if (i >= n)
    return;
  int row, column;
  locate(i, row, column);
  out[i] = in[row * pitch + column];
}

static __device__ unsigned bitsOf(float value) {
  unsigned bits;
  memcpy(&bits, &value, sizeof(bits));
  return bits;
}
// TEXT-LABEL: void punned(
// TEXT: cuvec::
// PTX-DAG: punned: loads 16 -> 128, stores 16 -> 64
static __global__ void punned(unsigned short *out, const float *in, int n) {
  int i = INDEX;
  if (i < n)
    out[i] = bitsOf(in[i]) >> 16;
}

// The body ends in a branch that one instantiation discards.
// TEXT-LABEL: void branches(
// TEXT:      if constexpr (Adds)
// TEXT-NEXT:   out_i(out[i]) = in_i(in[i]) + bias[i / 256];
// TEXT-NEXT: else
// TEXT-NEXT:   out_i(out[i]) = in_i(in[i]) - bias[i / 256];
// TEXT-NEXT: });
template <bool Adds>
static __global__ void branches(Byte *out, const Byte *in, const Byte *bias, int n) {
  int i = INDEX;
  if (i >= n)
    return;
  if constexpr (Adds)
    out[i] = in[i] + bias[i / 256];
  else
    out[i] = in[i] - bias[i / 256];
}

// TEXT-LABEL: void joined(
// TEXT: cuvec::conditional
// TEXT: cuvec::Optional<cuvec::Reads<Byte>>
// PTX-DAG: joined: loads 8 -> 128, stores 8 -> 128
static __global__ void joined(Byte *out, const Byte *left, const Byte *right, int cut, int n) {
  int i = INDEX;
  if (i >= n)
    return;
  if (i < cut)
    out[i] = left[i];
  else
    out[i] = right[i - cut];
}

// Each element has a sum of its own.
// TEXT-LABEL: void summed(
// TEXT:      .for_each_thread(grid, n,
// TEXT-NEXT:   float sum = 1;
// PTX-DAG: summed: loads 32 -> 128, stores 32 -> 128
static __global__ void summed(float *out, const float *in, int n) {
  int i = INDEX;
  if (i >= n)
    return;
  float sum = 1;
  sum += in[i];
  out[i] = sum;
}

int main() {
  summed<<<16, 64>>>(buffer<float>(1001), buffer<float>(1001), 1001);
  checkpoint("summed-run");
  for (int n : {4096, 1001}) {
    gated<<<(n + 255) / 256, 64>>>(buffer<Byte>(n), buffer<Byte>(n), n);
    gated<<<2, 64>>>(buffer<Byte>(n, 1), buffer<Byte>(n), n);
  }
  checkpoint("gated-run");
  float *scale = buffer<float>(1);
  scaled<<<16, 64>>>(buffer<float>(1001), buffer<float>(1001), scale, 1001);
  checkpoint("scaled-run");
  for (int pitch : {80, 71})
    located<<<32, 64>>>(buffer<Byte>(2000), buffer<Byte>(80 * 40), pitch, 2000);
  checkpoint("located-run");
  punned<<<16, 64>>>(buffer<unsigned short>(1001), buffer<float>(1001), 1001);
  checkpoint("punned-run");
  branches<true><<<32, 64>>>(buffer<Byte>(2000), buffer<Byte>(2000), buffer<Byte>(9), 2000);
  branches<false><<<32, 64>>>(buffer<Byte>(2000), buffer<Byte>(2000), buffer<Byte>(9), 2000);
  checkpoint("branches-run");
  for (int cut : {1024, 1001})
    joined<<<32, 64>>>(buffer<Byte>(2000), buffer<Byte>(cut), buffer<Byte>(2000 - cut), cut, 2000);
  checkpoint("joined-run");
  return finish();
}
