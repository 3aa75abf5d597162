// Code whose careless rewrite would not compile, or would draw a new warning,
// in this configuration or in another. Verification is off, so nothing hides it.
// REQUIRES: nvcc
// RUN: %fix-copy -checks=cuda-vectorize-widen -whole-program -- -DNDEBUG
// RUN: %fixed-code | grep cuvec::
// RUN: %nvcc -ptx %t/fixed.cu -DNDEBUG -o %t/release.ptx
// RUN: %nvcc -ptx %t/fixed.cu -DTRACE -DPRECISE -o %t/debug.ptx
// RUN: %clang-cuda -fsyntax-only -Wall -Werror %t/fixed.cu -DNDEBUG

#include <assert.h>
#include <stdio.h>

#ifdef TRACE
#define LOG(x) printf("%d", x)
#else
#define LOG(x)
#endif
#ifdef PRECISE
#define REAL double
typedef double Scalar;
#else
#define REAL float
typedef float Scalar;
#endif
typedef Scalar Value;

// Names that only the rewritten text seems to use.

__global__ void usedByAssert(float *out, const float *in) {
  int i = threadIdx.x;
  out[2 * i] = in[2 * i];
  float odd = in[2 * i + 1];
  out[2 * i + 1] = odd;
  assert(odd > 0);
}

template <int K> __device__ float times(float x) { return K * x; }

__global__ void usedAsTemplateArgument(float *out, const float *in) {
  int i = threadIdx.x;
  const int one = 1;
  float sum = in[2 * i] + in[2 * i + one];
  out[i] = times<one>(sum);
}

__global__ void usedInType(float *out, const float *in, float *other) {
  int i = threadIdx.x;
  out[2 * i] = in[2 * i];
  const int Length = 3;
  out[2 * i + 1] = in[2 * i + 1] * Length;
  float table[Length] = {};
  other[i] = table[i % 3];
}

__global__ void counterUsedInOtherBuild(float *out, const float *in, int n) {
  int i = threadIdx.x, j;
  float sum = 0;
  for (j = 0; j < n; ++j)
    sum += in[i * n + j];
#ifdef TRACE
  sum += j;
#endif
  out[i] = sum;
}

__global__ void indexUsedInOtherBuild(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
  LOG(i);
}

// Names that would be left unused.

static const int Green = 1;

__global__ void onlyUseOfConstant(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = in[2 * i] + in[2 * i + Green];
}

__global__ void onlyUseOfLocals(float *out, const float *in) {
  int i = threadIdx.x, last;
  int first = 4 * i, second = first + 1, third = second + 1;
  last = third + 1;
  out[i] = in[first] + in[second] + in[third] + in[last];
}

// Types that cannot simply be spelled.

__global__ void typeFromMacro(REAL *out, const REAL *in) {
  int i = threadIdx.x;
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = in[4 * i + k];
}

__global__ void typeThroughTypedefs(Value *out) {
  int i = threadIdx.x;
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = k;
}

struct node {
  int left, right;
};

__global__ void typeHiddenByVariable(node *out) {
  int node = threadIdx.x;
  out[node].left = 1;
  out[node].right = 2;
}

struct Keyed {
  const int key;
  float a, b, c;
};

__global__ void constantMember(Keyed *out) {
  out[threadIdx.x].b = out[threadIdx.x].key;
  out[threadIdx.x].c = out[threadIdx.x].a;
}

__global__ void constantAlias(float *data) {
  int i = threadIdx.x;
  const float *in = data;
  for (int k = 0; k < 4; ++k)
    data[4 * i + k] = 2 * in[4 * i + k];
}

// Places where a declaration or a lambda cannot simply go.

__global__ void cases(float *out, const float *in, int mode) {
  int i = threadIdx.x;
  switch (mode) {
  case 0:
    out[i] = in[2 * i] + in[2 * i + 1];
    break;
  default:
    out[2 * i] = 1;
    out[2 * i + 1] = 2;
  }
}

__global__ void pragmas(float *out, const float *in, int n) {
  int i = threadIdx.x;
  float sum = 0;
  constexpr int Unroll = 8;
  if (n > 3)
#pragma unroll
    for (int k = 0; k < 4; ++k)
      sum += in[4 * i + k];
#pragma unroll Unroll
  for (int j{0}; j < n; ++j)
    sum += in[i * n + j];
  out[i] = sum;
}

__global__ void laterTypedef(float *out, const float *in) {
  int i = threadIdx.x;
  float sum = in[2 * i + 1];
  typedef long Index;
  out[i] = sum + in[Index(2) * i];
}

__global__ void emptyBody(int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
  }
}

void launch(float *out) {
  indexUsedInOtherBuild<<<4, 64>>>(out, 256);
  emptyBody<<<4, 64>>>(256);
}
