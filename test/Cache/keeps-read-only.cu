// Beside some calls, nvcc stops using .nc for a pointer whose address is tested.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -ptx -I%harness %t/fixed.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=all

#include "harness.h"
#include <cassert>

// CHECK-LABEL: void sums(
// CHECK: cuvec::reads<cuvec::read_only>(in, threadIdx.x * n)
// PTX-LABEL: .entry {{.*}}sums
// PTX: ld.global.nc.v4
__global__ void sums(float *__restrict__ out, const float *__restrict__ in, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += in[threadIdx.x * n + j];
  atomicAdd(out + threadIdx.x, sum);
}

// CHECK-LABEL: void asserts(
// CHECK: cuvec::load<4, cuvec::read_only>(
// PTX-LABEL: .entry {{.*}}asserts
// PTX: ld.global.nc.v4
__global__ void asserts(float *__restrict__ out, const float *__restrict__ in, int n) {
  assert(n > 0);
  const int i = threadIdx.x;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

// CHECK-LABEL: void needsNoHelp(
// CHECK-NOT: read_only
// PTX-LABEL: .entry {{.*}}needsNoHelp
// PTX: ld.global.nc.v4
__global__ void needsNoHelp(int *__restrict__ out, const int *__restrict__ in) {
  const int i = threadIdx.x;
  const int bits = in[4 * i] ^ in[4 * i + 1] ^ in[4 * i + 2] ^ in[4 * i + 3];
  atomicMax(out, bits);
}

__global__ void mayOverlap(float *out, const float *in) {
  const int i = threadIdx.x;
  const float sum = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
  atomicAdd(out + i, sum);
}

__global__ void fenced(float *__restrict__ out, const float *__restrict__ in) {
  const int i = threadIdx.x;
  __threadfence();
  const float sum = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
  atomicAdd(out + i, sum);
}

int main() {
  for (int offset = 0; offset != 2; ++offset) {
    sums<<<1, 8>>>(buffer<float>(8), buffer<float>(8 * 64, offset), opaque(64));
    asserts<<<1, 8>>>(buffer<float>(8), buffer<float>(32, offset), 1);
  }
  checkpoint("all");
  return finish();
}
