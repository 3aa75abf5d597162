// Arms that end in a jump exclude each other, and an error path blocks nothing.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=cases --wide=trapped --wide=pixels

#include "harness.h"

// CHECK-LABEL: void cases(
// CHECK: cuvec::widen<cuvec::in_place
// PTX-DAG: cases: loads 8 -> 128, stores 8 -> 128
static __global__ void cases(char *out, const char *a, const char *b, int n, int how) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  switch (how) {
  case 0:
    out[i] = a[i] & b[i];
    break;
  case 1:
    out[i] = a[i] | b[i];
    break;
  default:
    out[i] = ~a[i];
  }
}

// Its second case may read what the first has stored.
// CHECK-LABEL: void fallsThrough(
// CHECK-NOT: cuvec::in_place
static __global__ void fallsThrough(char *out, const char *a, int n, int how) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  switch (how) {
  case 0:
    out[i] = a[i] + 1;
  case 1:
    out[i] = a[i] * 3;
    break;
  }
}

// CHECK-LABEL: void trapped(
// PTX-DAG: trapped: loads 16 -> 128, stores 16 -> 128
static __global__ void trapped(short *out, const short *in, int n, int width, int height) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  if (i / width >= height)
    __trap();
  out[i] = in[i];
}

// PTX-DAG: pixels: loads 16 -> 64, stores 16 -> 64
static __global__ void pixels(ushort3 *out, const ushort3 *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    ushort3 pixel = in[i];
    pixel.y /= 2;
    out[i] = pixel;
  }
}

int main() {
  for (int how = 0; how < 3; ++how) {
    char *both = buffer<char>(1000);
    cases<<<32, 32>>>(both, both, buffer<char>(1000), opaque(1000), how);
  }
  checkpoint("cases");
  char *both = buffer<char>(1000);
  fallsThrough<<<32, 32>>>(both, both, opaque(1000), opaque(0));
  checkpoint("fallsThrough");
  trapped<<<32, 32>>>(buffer<short>(1000), buffer<short>(1000), opaque(1000), opaque(200), opaque(5));
  checkpoint("trapped");
  pixels<<<32, 32>>>(buffer<ushort3>(1000), buffer<ushort3>(1000), opaque(1000));
  checkpoint("pixels");
  return finish();
}
