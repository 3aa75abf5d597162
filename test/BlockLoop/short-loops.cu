// A loop of two to four trips that stores nothing issues their loads together.
// Each length up to six trips gives some threads one trip more than the others.
// RUN: %fix-copy -no-verify -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s --wide=two-trips --maybe-narrow

#include "harness.h"

// CHECK-LABEL: void norm(
// CHECK: .for_every(
// CHECK: .share(cuvec::in_warp(
__global__ void norm(float *out, const float *in, const float *gain, const float *bias, int n) {
  float sum = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    sum += in[j] * in[j];
  sum = __shfl_sync(~0u, sum, 0) + __shfl_sync(~0u, sum, 31);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] * sum * gain[j] + bias[j];
}

// CHECK-LABEL: void total(
// CHECK: .share(cuvec::in_warp(cuvec::sum_into(sum)),
__global__ void total(unsigned *out, const unsigned char *in, size_t n) {
  unsigned sum = 0;
  for (size_t j = threadIdx.x; j < n; j += blockDim.x)
    sum += in[j];
  out[threadIdx.x] = sum;
}

// No thread of a block may leave early while the others take chunks.
// CHECK-LABEL: void histogram(
// CHECK: .share(cuvec::in_block(),
__global__ void histogram(unsigned *__restrict__ counts, const unsigned char *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    atomicAdd(&counts[in[j]], 1u);
}

int main() {
  total<<<1, 32>>>(buffer<unsigned>(32), buffer<unsigned char>(64), opaque(64));
  checkpoint("two-trips");
  for (int n = 0; n <= 192; n += 5) {
    norm<<<1, 32>>>(buffer<float>(n), buffer<float>(n), buffer<float>(n), buffer<float>(n), n);
    total<<<1, 32>>>(buffer<unsigned>(32), buffer<unsigned char>(n), n);
    histogram<<<1, 32>>>(buffer<unsigned>(256), buffer<unsigned char>(n), n);
  }
  checkpoint("lengths");
  return finish();
}
