// Hints change no byte, alone or with the other checks, in either style.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -whole-program -checks=cuda-vectorize-*
// RUN: %compare-on-cpu %s --maybe-narrow -whole-program -style=cast -checks=cuda-vectorize-*
// RUN: %cuda-vectorize -diff -no-verify -checks=cuda-vectorize-streaming %s -- -I %S/../harness | FileCheck %s
#include "harness.h"

constexpr float Half = 0.5f;

// CHECK: {{^\+.*}}cuvec::store<cuvec::streaming>(&halves[i], Half);
__global__ void decode(const unsigned char *codes, const float *table, float *out, float *halves, short *narrowed) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0.1 * table[codes[i]];
  halves[i] = Half;
  narrowed[i] = 1000 * i;
}

// CHECK: {{^\+.*}}cuvec::reads<4, cuvec::streaming>
__global__ void quads(const float *in, const float *table, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float scale = table[i % 5];
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = scale * in[4 * i + k];
}

__global__ void in_place(float4 *points, const float *table) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 p = points[i];
  p.y = table[i % 3];
  points[i] = p;
}

int main() {
  decode<<<2, 32>>>(buffer<unsigned char>(64), buffer<float>(256), buffer<float>(64), buffer<float>(64), buffer<short>(64));
  for (int offset = 0; offset < 2; ++offset) {
    float *data = buffer<float>(256, offset);
    quads<<<2, 32>>>(data, buffer<float>(5), buffer<float>(256));
    quads<<<2, 32>>>(data, buffer<float>(5), data);
  }
  in_place<<<2, 32>>>(buffer<float4>(64), buffer<float>(3));
  return finish();
}
