// A variable that follows from the index moves into the body, also out of a
// declaration of several.
// RUN: %fix-copy -no-verify -checks=cuda-vectorize-widen -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=ramp --wide=perRow

#include "harness.h"

// CHECK-LABEL: void ramp(
// CHECK-NEXT: const int y = blockIdx.y;
// CHECK: [&](int x,
// CHECK-NEXT: const int i = y * width + x;
static __global__ void ramp(float *out, const float *in, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, i = y * width + x;
  if (x < width)
    out[i] = in[i] + i;
}

// CHECK-LABEL: void perRow(
// CHECK: [&](int i,
// CHECK-NEXT: int row = i / by_width(width);
// CHECK-NEXT: int column = i % by_width(width);
static __global__ void perRow(float *out, const float *in, const float *scales, int width, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int row = i / width, column = i % width;
  if (i < n)
    out[i] = in[column] * scales[row];
}

constexpr int shift = 1;
// In the body, `shift` would be the one that is declared after `j`.
// CHECK-LABEL: void hidden(
// CHECK: j = i + shift, shift = 7;
static __global__ void hidden(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, j = i + shift, shift = 7;
  if (i < n)
    out[i] = in[i] * j + shift;
}

static __global__ void hiddenInAddress(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, from = i + shift, shift = n / 2;
  if (i < n)
    out[i] = in[from] + shift;
}

static __global__ void withPointers(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float weight = i * 0.5f, *planes[2] = {in, in + n};
  if (i < n)
    out[i] = planes[1][i] + weight;
}

int main() {
  const int width = opaque(256), n = 3 * width;
  ramp<<<dim3(4, 3), 64>>>(buffer<float>(n), buffer<float>(n), width);
  checkpoint("ramp");
  perRow<<<12, 64>>>(buffer<float>(n), buffer<float>(width), buffer<float>(3), width, n);
  checkpoint("perRow");
  hidden<<<12, 64>>>(buffer<float>(n), buffer<float>(n), n);
  hiddenInAddress<<<12, 64>>>(buffer<float>(n), buffer<float>(2 * n), n);
  withPointers<<<12, 64>>>(buffer<float>(n), buffer<float>(2 * n), n);
  return finish();
}
