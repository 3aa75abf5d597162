// A helper whose asm only computes is arithmetic. Any other asm stays in the way.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=chosen

#include "harness.h"

__device__ short roundChosen(float x) {
  int whole;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  asm("cvt.rzi.s32.f32 %0, %1;\n\t"
      "min.s32 %0, %0, 100;"
      : "=r"(whole) : "f"(x));
#else
  whole = x > 100 ? 100 : int(x);
#endif
  return whole;
}

// CHECK-LABEL: void chosen(
// CHECK: .share(
// PTX-DAG: chosen: loads 32 -> 128, stores 16 -> 64
__global__ void chosen(short *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = roundChosen(in[j]);
}

#ifdef __CUDACC__
__device__ signed char saturate(float x) {
  unsigned bits;
  asm volatile("cvt.rni.sat.s8.f32 %0, %1;" : "=r"(bits) : "f"(x));
  return bits;
}
template <class To> __device__ To convert(float x) { return x; }
template <> __device__ signed char convert(float x) { return saturate(x); }

// CHECK-LABEL: void plain(
// CHECK: .share(
// PTX-DAG: plain: loads 32 -> 128, stores 8 -> 32
__global__ void plain(signed char *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = saturate(in[j]);
}

// CHECK-LABEL: void specialized(
// CHECK: .share(
template <class To> __global__ void specialized(To *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = convert<To>(in[j]);
}
template __global__ void specialized(short *, const float *, int);

// CHECK-LABEL: int addLane(
// CHECK-NOT: cuvec::
__device__ int addLane(int x) {
  asm("{ .reg .b32 t; mov.u32 t, %%laneid; add.s32 %0, %0, t; }" : "+r"(x));
  return x;
}
__device__ int clobber(int x) {
  asm volatile("neg.s32 %0, %0;" : "+r"(x) : : "memory");
  return x;
}
#ifndef INSTRUCTION
#define INSTRUCTION "neg.s32 %0, %0;"
#endif
__device__ int configured(int x) {
  asm(INSTRUCTION : "+r"(x));
  return x;
}
__device__ int laneElsewhere(int x) {
#ifdef OTHER
  asm("mov.u32 %0, %%laneid;" : "=r"(x));
#endif
  return x;
}

__global__ void others(int *out, const int *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = addLane(in[j]);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = clobber(in[j]);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = configured(in[j]);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = laneElsewhere(in[j]);
}
#endif

int main() {
  chosen<<<1, 32>>>(buffer<short>(1000), buffer<float>(1000), opaque(1000));
  checkpoint("chosen");
  return finish();
}
