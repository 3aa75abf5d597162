// A grid that is sized for the GPU must not shrink.
// RUN: %fix-copy -checks='*' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s -checks=* --wide=fills

#include "harness.h"

// CHECK-LABEL: void fills(
// CHECK-NEXT: cuvec::share<
static __global__ void fills(short *out, const short *in, const short *bias, int cols, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i] + bias[i % cols];
}

// CHECK-LABEL: void capped(
// CHECK: cuvec::widen_loop
static __global__ void capped(short *out, const short *in, const short *bias, int cols, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i] + bias[i % cols];
}

// CHECK-LABEL: void given(
// CHECK: cuvec::widen_loop
static __global__ void given(short *out, const short *in, const short *bias, int cols, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = in[i] + bias[i % cols];
}

// CHECK-LABEL: int main(
// CHECK: fills{{<+}}4, 32
// CHECK: capped{{<+}}cuvec::shrink_from<1024>(blocks,
// CHECK: given{{<+}}cuvec::shrink_from<4096>(unknown,
int main() {
  int n = 8192;
  fills<<<4, 32>>>(buffer<short>(n), buffer<short>(n), buffer<short>(64), 64, n);
  checkpoint("fills");
  const int blocks = n / 32 < 65535 ? n / 32 : 65535;
  capped<<<blocks, 32>>>(buffer<short>(n), buffer<short>(n), buffer<short>(64), 64, n);
  const int unknown = opaque(16);
  given<<<unknown, 32>>>(buffer<short>(n), buffer<short>(n), buffer<short>(64), 64, n);
  return finish();
}
