// Stores stay wide where a 64-bit index is added to a 64-bit offset.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s
// RUN: %ptx-widths %clang-cuda -S -I%harness | FileCheck %s
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=pitched --wide=gridStride \
// RUN:   --wide=stretch --wide=byteStrides --narrow=otherStrides

#include "harness.h"
#include <stdint.h>

// CHECK-DAG: pitched: loads 32 -> 128, stores 32 -> 128
static __global__ void pitched(float *out, const float *in, size_t pitch, size_t width) {
  const size_t x = size_t(blockIdx.x) * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < width)
    out[y * pitch + x] = 2 * in[y * pitch + x];
}

// CHECK-DAG: gridStride: loads 32 -> 128, stores 32 -> 128
static __global__ void gridStride(float *out, const float *in, int64_t offset, int64_t n) {
  for (int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += int64_t(blockDim.x) * gridDim.x)
    out[offset + i] = 2 * in[offset + i];
}

struct Stretch {
  int64_t begin, end;
};

// A copy of a record that the block shares is the same in all its threads.
// CHECK-DAG: stretch: loads {{[0-9]+}} -> 128, stores 32 -> 128
static __global__ void stretch(float *out, const float *in, const Stretch *stretches) {
  const Stretch own = stretches[blockIdx.x];
  for (int64_t i = own.begin + threadIdx.x; i < own.end; i += blockDim.x)
    out[i] = 2 * in[i];
}

// CHECK-DAG: byteStrides: loads 16 -> 128, stores 16 -> 128
static __global__ void byteStrides(char *out, const char *in, int64_t outStride, int64_t inStride, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    *(short *)(out + i * outStride) = *(const short *)(in + i * inStride) / 2;
}

int main() {
  pitched<<<dim3(8, 3), 32>>>(buffer<float>(768), buffer<float>(768), opaque(256), opaque(250));
  checkpoint("pitched");
  gridStride<<<2, 32>>>(buffer<float>(608), buffer<float>(608), opaque(8), opaque(600));
  checkpoint("gridStride");
  Stretch *stretches = buffer<Stretch>(2);
  const Stretch both[] = {{3, 500}, {500, 1021}};
  cudaMemcpy(stretches, both, sizeof both, cudaMemcpyHostToDevice);
  stretch<<<2, 32>>>(buffer<float>(1021), buffer<float>(1021), stretches);
  checkpoint("stretch");
  byteStrides<<<16, 32>>>(buffer<char>(2048), buffer<char>(2048), opaque(2), opaque(2), opaque(512));
  checkpoint("byteStrides");
  byteStrides<<<16, 32>>>(buffer<char>(2048), buffer<char>(2048), opaque(2), opaque(4), opaque(512));
  checkpoint("otherStrides");
  return finish();
}
