// Shared loops whose bodies hide what ties an iteration to its thread.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -c -I%harness %t/fixed.cu -o %t/fixed.o

#include "harness.h"

#ifdef OTHER
#define PER_THREAD 1
#define PICK fminf
#define AXIS x
#else
#define PER_THREAD 0
#define PICK fmaxf
#define AXIS y
#endif

// CHECK-LABEL: void deadArm(
// CHECK: .for_every(
__global__ void deadArm(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + (PER_THREAD ? threadIdx.x : 1);
}

// CHECK-LABEL: void constantHere(
// CHECK: cuvec::in_warp(shift)
template <int Own> __global__ void constantHere(float *out, const float *in, int n) {
  const int shift = Own ? threadIdx.x : 1;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + shift;
}

// CHECK-LABEL: void renamedFold(
// CHECK: .for_every(
__global__ void renamedFold(float *out, const float *in, int n) {
  float best = 1;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    best = PICK(best, in[j]);
  out[threadIdx.x] = best;
}

// CHECK-LABEL: void indexOfOuterHeader(
// CHECK: while (j < n)
__global__ void indexOfOuterHeader(float *out, const float *in, int n) {
  for (int round = 0, j = 0; round < 2; ++round, out[n + threadIdx.x] = j) {
    j = threadIdx.x;
    while (j < n) {
      out[j] = in[j] * round;
      j += blockDim.x;
    }
  }
}

// CHECK-LABEL: float topWith(
// CHECK: .for_every(
__device__ float topWith(const float *in, const float &table, int n) {
  float top = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    top = fmaxf(top, in[j] + (&table)[j >> 6 & 1]);
  return top;
}
__global__ void pastReference(float *out, const float *in, int n) {
  const float table[2] = {1, 1.f * threadIdx.x};
  out[threadIdx.x] = topWith(in, table[0], n);
}

// CHECK-LABEL: void pastField(
// CHECK: cuvec::in_warp(pair,
__global__ void pastField(float *out, const float *in, int n) {
  const float2 pair = {1, in[threadIdx.x]};
  float top = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    top = fmaxf(top, in[j] + (&pair.x)[j >> 6 & 1]);
  out[threadIdx.x] = top;
}

// CHECK-LABEL: void copy(
// CHECK: cuvec::stage<cuvec::apart>(
// CHECK: cuvec::in_warp(out, in)
__device__ void copy(float *__restrict__ out, const float *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j];
}
__global__ void restricted(float *out, const float *in, int n) { copy(out, in, n); }

struct Settings {
  static const bool HasInput = true;
};
// CHECK-LABEL: void hostConstant(
// CHECK: cuvec::only_if(Settings::HasInput,
__global__ void hostConstant(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = Settings::HasInput ? in[j] + 1 : 1;
}

// CHECK-LABEL: void chosenAxis(
// CHECK-NOT: in_block
// CHECK: cuvec::in_warp(own)
__global__ void chosenAxis(float *out, const float *in, int n) {
  const int own = threadIdx.AXIS;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + own;
}

// CHECK-LABEL: void skippedBarrier(
// CHECK: cuvec::in_warp()
__global__ void skippedBarrier(float *out, const float *in, int n) {
  out[threadIdx.x] = threadIdx.x;
  switch (n % 2) {
  case 1:
    __syncthreads();
  case 0:
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      out[j] += in[j];
  }
}

// Only the first thread has a second round, and it wrote what it reads there.
// CHECK-LABEL: void lateReturn(
// CHECK: cuvec::in_warp()
__global__ void lateReturn(float *__restrict__ out, float *__restrict__ seen, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = 5 * j;
  for (int round = 0; round < n; ++round) {
    if (round == 1)
      *seen = out[32];
    if (threadIdx.x != 0)
      return;
  }
}

// CHECK-LABEL: void onBothSides(
// CHECK: .share(
__host__ __device__ void onBothSides(float *out, const float *in, int n, int first, int all) {
  for (int j = first; j < n; j += all)
    out[j] = in[j] + 1;
}
__global__ void callsBoth(float *out, const float *in, int n) {
  onBothSides(out, in, n, threadIdx.x, blockDim.x);
}

// CHECK-LABEL: #define TAKES_NAMES(
// CHECK: static_cast<Index>(threadIdx.x)
// CHECK: in_j_2 + in_j;
#define TAKES_NAMES(name, Index, in_j)                                         \
  __global__ void name(float *out, const float *in, int n) {                   \
    for (Index j = threadIdx.x; j < n; j += blockDim.x)                        \
      out[j] = in[j] + in_j;                                                   \
  }
TAKES_NAMES(takesNames, long long, 1)

// CHECK-LABEL: #define TAKES_HELPER(
// CHECK-NEXT: __global__
// CHECK-NEXT: for (int j
#define TAKES_HELPER(name, stage)                                              \
  __global__ void name(float *out, const float *in, int n) {                   \
    for (int j = threadIdx.x; j < n; j += blockDim.x)                          \
      out[j] = in[j] + stage;                                                  \
  }
TAKES_HELPER(takesHelper, 1)

#define RUN(...)                                                               \
  __VA_ARGS__<<<1, 32>>>(buffer<float>(672), buffer<float>(640), 640);         \
  checkpoint(#__VA_ARGS__)

int main() {
  float sums[8] = {}, ones[8] = {};
  onBothSides(sums, ones, 8, 0, 1);
  RUN(deadArm);
  RUN(constantHere<PER_THREAD>);
  RUN(renamedFold);
  RUN(indexOfOuterHeader);
  RUN(pastReference);
  RUN(pastField);
  RUN(restricted);
  RUN(hostConstant);
  RUN(chosenAxis);
  RUN(skippedBarrier);
  RUN(lateReturn);
  RUN(callsBoth);
  RUN(takesNames);
  RUN(takesHelper);
  return finish();
}
