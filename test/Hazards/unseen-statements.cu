// Another build has statements, names or specifiers that this one lacks.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=count
// RUN: %fix-copy -checks=cuda-vectorize-widen -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -ptx %t/fixed.cu -I%harness -DOTHER -o %t/other.ptx
// RUN: echo 'out[i] += last;' > %t/extra.inc
// RUN: %nvcc -ptx %t/fixed.cu -I%harness -DEXTRA -o %t/extra.ptx

#include "harness.h"

#ifdef OTHER
#define SKIP_IF(condition) if (condition) goto done
#define DONE done:
#define ADD(name) out[i] += name##_part
#define CONSTEXPR constexpr
#define CONSTANT
#else
#define SKIP_IF(condition)
#define DONE
#define ADD(name)
#define CONSTEXPR
#define CONSTANT const
#endif

__global__ void skippedElse(float *out, const float *in, int n) {
  int i = threadIdx.x;
  float early = in[4 * i] + in[4 * i + 1];
  if (n > 0)
    out[i] = early + in[4 * i + 2] + in[4 * i + 3];
#ifdef OTHER
  else
    out[i] = early;
#endif
}
__global__ void skippedElseAfterStores(float *out, int n) {
  int i = 4 * threadIdx.x;
  out[i] = 1;
  out[i + 1] = 2;
  out[i + 2] = 3;
  out[i + 3] = 4;
  if (n > 0)
    out[i + 3] = 5;
#ifdef OTHER
  else
    out[i] = 6;
#endif
}

struct Advancer {
  int *target;
  __device__ ~Advancer() { *target += 1; }
};
__global__ void skippedDestructor(float *out, const float *in, int *cursors) {
  int *cursor, j;
  {
#ifdef OTHER
    Advancer advancer{cursors + threadIdx.x};
#endif
    cursor = cursors + threadIdx.x;
    j = 4 * *cursor;
  }
  int k = 4 * *cursor;
  out[threadIdx.x] = in[j] + in[j + 1] + in[k + 2] + in[k + 3];
}

// A jump must not pass the declaration of a pack.
__global__ void gotoInMacro(float *out, const float *in, int n) {
  int i = threadIdx.x;
  SKIP_IF(i >= n);
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
  DONE;
}

// These locals seem to be left unused.
__global__ void pastedLocal(float *out, const float *in) {
  int i = threadIdx.x;
  int last_part = 4 * i + 3;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[last_part];
  ADD(last);
}
#ifdef OTHER
#define NOTE(x) out[i] += last
#else
#define NOTE(last)
#endif
__global__ void hiddenByParameter(float *out, const float *in) {
  int i = threadIdx.x;
  int last = 4 * i + 3;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[last];
  NOTE(0);
}
__global__ void namedInInclude(float *out, const float *in) {
  int i = threadIdx.x;
  int last = 4 * i + 3;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[last];
#ifdef EXTRA
#include "extra.inc"
#endif
}

// Specifiers.

CONSTEXPR __host__ __device__ float total(const float *in, int i) {
  return in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}
#ifdef OTHER
constexpr float Ones[] = {1, 1, 1, 1};
static_assert(total(Ones, 0) == 4, "");
#endif
__global__ void constexprFunction(float *out, const float *in) {
  out[threadIdx.x] = total(in, threadIdx.x);
}
__device__ CONSTANT int Taps = 4;
__global__ void constantByMacro(float *out, const float *in) {
  float sum = 0;
  for (int c = 0; c < Taps; ++c)
    sum += in[Taps * threadIdx.x + c];
  out[threadIdx.x] = sum;
}

// The loop never runs for a small N, where its count would not fit an `int`.
template <unsigned N> __global__ void unsignedCount(float *out, const float *in) {
  float sum = 0;
  if (N > 4)
    for (unsigned c = 4; c < N; ++c)
      sum += in[N * threadIdx.x + c];
  out[threadIdx.x] = sum;
}

// An argument changes the variable that holds the grid.
static __global__ void twice(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}
static int take(int &blocks) {
  int n = blocks * 64;
  blocks = 1;
  return n;
}

static void run(const char *label, void (*kernel)(float *, const float *)) {
  kernel<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  checkpoint(label);
}

int main() {
  skippedElse<<<1, 8>>>(buffer<float>(8), buffer<float>(32), opaque(0));
  skippedElseAfterStores<<<1, 8>>>(buffer<float>(32), opaque(0));
  checkpoint("else");
  int *cursors = buffer<int>(8);
  cudaMemset(cursors, 0, 8 * sizeof(int));
  skippedDestructor<<<1, 8>>>(buffer<float>(8), buffer<float>(8), cursors);
  checkpoint("destructor");
  gotoInMacro<<<1, 8>>>(buffer<float>(8), buffer<float>(32), opaque(6));
  checkpoint("goto");
  run("pasted", pastedLocal);
  run("hidden", hiddenByParameter);
  run("included", namedInInclude);

  run("constexpr", constexprFunction);
  run("constant", constantByMacro);
  run("count", unsignedCount<8>);
#ifdef OTHER
  run("no-count", unsignedCount<2>);
#endif

  int n = opaque(1024), blocks = (n + 63) / 64;
  float *x = buffer<float>(n), *y = buffer<float>(n);
  // CHECK: const dim3 [[GRID:.*]] = blocks;
  // CHECK-NEXT: take(blocks), cuvec::Grid([[GRID]])
  twice<<<blocks, 64>>>(x, y, take(blocks));
  checkpoint("grid");
  return finish();
}
