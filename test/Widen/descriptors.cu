// A thread's copy of a descriptor does not change with the stores that it directs.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=planar

#include "harness.h"
#include <initializer_list>

struct Sample {
  unsigned char *out;
  const unsigned char *in;
  int plane;
};

// CHECK-LABEL: void planar(
// CHECK: cuvec::widen
// PTX-DAG: planar: loads {{.*}}, stores 8 -> 64
static __global__ void planar(const Sample *samples) {
  const Sample sample = samples[blockIdx.y];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= sample.plane)
    return;
  for (int c = 0; c < 3; ++c)
    sample.out[c * sample.plane + i] = sample.in[3 * i + c];
}

// CHECK-LABEL: void steered(
// CHECK-NOT: cuvec::widen
static __global__ void steered(const Sample *samples) {
  Sample sample = samples[blockIdx.y];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= 256)
    return;
  for (int c = 0; c < 3; ++c) {
    const unsigned char value = sample.in[3 * i + c];
    sample.out[c * sample.plane + i] = value;
    sample.plane = value > 100 ? 256 : 1024;
  }
}

// CHECK-LABEL: int main(
int main() {
  Sample *samples = nullptr;
  cudaMalloc(&samples, sizeof(Sample));
  for (int plane : {1000, 1024}) {
    const Sample own{buffer<unsigned char>(3 * 1024), buffer<unsigned char>(3 * 1024), plane};
    cudaMemcpy(samples, &own, sizeof own, cudaMemcpyHostToDevice);
    planar<<<32, 32>>>(samples);
    steered<<<1, 1>>>(samples);
    checkpoint("planar");
  }
  cudaFree(samples);
  return finish();
}
