// cudaLaunchKernel with an array of the arguments' addresses.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=exact --narrow=longer

#include "harness.h"

#ifndef __CUDACC__
template <class Out, class In, class... Rest>
void cudaLaunchKernel(void (*kernel)(Out, In, int, Rest...), dim3 grid, dim3 block, void **slots) {
  kernel<<<grid, block>>>(*(Out *)slots[0], *(In *)slots[1], *(int *)slots[2], *(Rest *)slots[3]...);
}
#endif

// PTX-DAG: exact: loads 32 -> 128, stores 32 -> 128
static __global__ void exact(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}
static __global__ void longer(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3 * in[i];
}

static __global__ void anyLength(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 4 * in[i];
}
template <int Room> void launchWith(float *out, float *in, int n) {
  void *slots[Room] = {&out, &in, &n};
  // CHECK: cudaLaunchKernel(anyLength, 16, 64, slots);
  cudaLaunchKernel(anyLength, 16, 64, slots);
}

int main() {
  int n = opaque(1021);
  const dim3 grid((n + 63) / 64);
  float *out = buffer<float>(n), *in = buffer<float>(n);
  void *slots[] = {&out, &in, &n};
  // CHECK: cudaLaunchKernel(exact, cuvec::shrink(grid, 4), 64, cuvec::with_grid(slots, cuvec::Grid(grid)));
  cudaLaunchKernel(exact, grid, 64, slots);
  checkpoint("exact");

  // The grid would not follow the last argument.
  out = buffer<float>(n), in = buffer<float>(n);
  void *spare[4] = {&out, &in, &n};
  // CHECK: cudaLaunchKernel(longer, grid, 64, spare);
  cudaLaunchKernel(longer, grid, 64, spare);
  launchWith<3>(out, in, n);
  launchWith<8>(out, in, n);
  checkpoint("longer");
  return finish();
}
