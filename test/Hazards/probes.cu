// A probe runs the body once more, on memory as it was before the lanes' stores.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=plain
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DOTHER --wide=plain
// RUN: %cuda-vectorize -explain -checks=cuda-vectorize-widen %s -- -I%harness --extended-lambda \
// RUN:   | FileCheck %s

#ifndef OTHER
#define NDEBUG
#endif
#include "harness.h"
#include <assert.h>

#define INDEX blockIdx.x * blockDim.x + threadIdx.x

static __global__ void plain(float *out, const float *in, int n) {
  int i = INDEX;
  if (i < n)
    out[i] = in[min(i, n - 2)];
}

// A value that a probe reads too early must not reach a shared division.

static __global__ void clear(int *p) {
  p[threadIdx.x] = 0;
  __syncthreads();
}
static __global__ void staleDividend(int *skip, int *out, int n, int width) {
  int t = INDEX;
  for (int k = 0; k < 4; ++k)
    if (4 * t + k < n) {
      out[4 * t + k] = (4 * t + k + skip[t]) % width;
      skip[t] += 100;
    }
}
static __global__ void staleChoice(int *a, int *out, int n, int width) {
  int i = INDEX;
  if (i >= n)
    return;
  a[i] = -1;
  int j = a[i] != -1 ? i : i + 1000;
  out[i] = j / width;
}
static __global__ void staleBranch(int *a, int *out, int n, int width) {
  int i = INDEX;
  if (i >= n)
    return;
  a[i] = -1;
  int row = 0;
  switch (a[i]) {
  case -1:
    row = i / width;
  }
  out[i] = row;
}

static __global__ void staleGuard(int *a, int *out, int n, int divisor) {
  int i = INDEX;
  if (i >= n)
    return;
  a[i] = divisor != 0;
  int share = 7;
  if (a[i])
    share = 1000 / divisor;
  out[i] = share;
}

// State that outlives a lane.

struct Sum {
  mutable float value;
};
template <class Body> static __global__ void forEach(Body body) { body(INDEX); }

// Text that a cursor or a lambda would break.

struct Pair {
  short first, second;
  template <int Which> __device__ int get() const { return Which ? second : first; }
};
template <int Planes> static __global__ void memberTemplate(float *out, const Pair *in, int n) {
  int i = INDEX;
  if (i >= n)
    return;
  float sum = 0;
  for (int plane = 0; plane < Planes; ++plane)
    sum += in[min(i, n - 2) + plane * n].get<0>();
  out[i] = sum;
}

template <bool Skips> static __global__ void discardedContinue(float *out, const float *in, int n) {
  for (int i = INDEX; i < n; i += blockDim.x * gridDim.x) {
    if constexpr (Skips) {
      if (i == 3)
        continue;
    }
    out[i] = in[min(i, n - 2)];
  }
}

#ifdef OTHER
#define DIRECTION -1
#else
#define DIRECTION 1
#endif
static __global__ void directed(float *out, const float *in, int n) {
  int i = INDEX;
  if (i < n)
    out[i] = in[min(i * DIRECTION, 100)];
}

#ifdef OTHER
#define PERIOD 3 * 16
#else
#define PERIOD 48
#endif
static __global__ void bareDivisor(float *out, const float *in, int n) {
  int i = INDEX;
  if (i < n)
    out[i] = in[i % PERIOD % 64];
}

// An assert that only the other build has may ask for the thread's position.

static __global__ void assertsVariable(float *out, const float *in, int n) {
  int i = INDEX;
  int lane = threadIdx.x;
  if (i >= n)
    return;
  assert(i % 32 == lane);
  out[i] = in[min(i, n - 2)];
}
template <int Width> __device__ int laneIn() { return threadIdx.x % Width; }
static __global__ void assertsCall(float *out, const float *in, int n) {
  int i = INDEX;
  if (i >= n)
    return;
  assert(i % 32 == laneIn<32>());
  out[i] = in[min(i, n - 2)];
}
struct Lanes {
  __device__ int operator[](int k) const { return threadIdx.x + k; }
};
static __global__ void assertsOperator(float *out, const float *in, int n, Lanes lanes) {
  int i = INDEX;
  if (i >= n)
    return;
  assert(i % 32 == lanes[0]);
  out[i] = in[min(i, n - 2)];
}

// One cursor's slot must stand for one element.

static __global__ void clampedLines(float *__restrict__ out, const float *__restrict__ in, int n) {
  int i = INDEX;
  if (i >= n)
    return;
  for (int c = 0; c < 3; ++c)
    out[i + min(c, 2) * n] = in[i] + c;
}
static __global__ void lineOfOneLane(float *out, const float *in, int n, int lane) {
  int t = INDEX;
  for (int k = 0; k < 4; ++k) {
    float sum = 0;
    if (4 * t + k < n) {
      for (int c = 0; c < 2; ++c)
        if (c == 0 || k == lane)
          sum += in[4 * t + k + min(c, 1) * 128];
      out[4 * t + k] = sum;
    }
  }
}
#ifdef OTHER
#define WIDTH 1
#else
#define WIDTH 2
#endif
static __global__ void narrowed(float *__restrict__ out, const float *__restrict__ in, int n) {
  int i = INDEX;
  if (i >= n)
    return;
  if (i % 2 == 0) {
    out[i * WIDTH] = in[i];
    out[i * WIDTH + 1] = 3;
  }
}

// A pointer of unknown origin may lead to a local, or to shared memory.

struct Source {
  const float *data;
  bool isOwn;
};
static __global__ void ownLocal(float *out, Source source, int n) {
  float own = blockIdx.x + threadIdx.x * 2;
  if (source.isOwn)
    source.data = &own;
  int i = INDEX;
  out[i] = 1;
  out[i + n] = source.data[0];
}

static __device__ float *sharedRoom() {
  __shared__ float room[32];
  return room;
}
// CHECK: kernel 'maybeShared' is blocked: its threads may cooperate: it uses shared memory
static __global__ void maybeShared(float *__restrict__ out, float *scratch, bool fits) {
  int i = INDEX;
  float *room = fits ? sharedRoom() : scratch + blockIdx.x * blockDim.x;
  room[threadIdx.x] = i;
  out[i] = room[threadIdx.x];
}

static float *floats() { return buffer<float>(256); }
static int *ints() { return buffer<int>(256); }

int main() {
  const int n = opaque(128), width = opaque(64);
  plain<<<4, 32>>>(floats(), floats(), n);
  checkpoint("plain");

  int *skip = ints();
  clear<<<1, 64>>>(skip);
  staleDividend<<<2, 32>>>(skip, ints(), 2 * n, width);
  staleChoice<<<4, 32>>>(ints(), ints(), n, width);
  staleBranch<<<4, 32>>>(ints(), ints(), n, width);
  staleGuard<<<4, 32>>>(ints(), ints(), n, opaque(0));
  checkpoint("stale");

  float *in = floats(), *out = floats();
  const Sum sum{0};
  forEach<<<1, 32>>>([=] __device__(int i) {
    for (int k = 0; k < 4; ++k)
      if (4 * i + k < n) {
        sum.value += in[4 * i + k];
        out[4 * i + k] = sum.value;
      }
  });
  checkpoint("mutable-capture");

  memberTemplate<2><<<4, 32>>>(floats(), buffer<Pair>(256), n);
  discardedContinue<false><<<4, 32>>>(floats(), floats(), n);
  directed<<<4, 32>>>(floats(), floats() + 128, n);
  bareDivisor<<<4, 32>>>(floats(), floats(), n);
  checkpoint("text");

  assertsVariable<<<4, 32>>>(floats(), floats(), n);
  assertsCall<<<4, 32>>>(floats(), floats(), n);
  assertsOperator<<<4, 32>>>(floats(), floats(), n, Lanes());
  checkpoint("asserts");

  clampedLines<<<4, 32>>>(buffer<float>(512, 1), buffer<float>(128, 1), n);
  lineOfOneLane<<<1, 32>>>(floats(), floats(), n, opaque(1));
  narrowed<<<4, 32>>>(buffer<float>(256, 1), buffer<float>(128, 1), n);
  checkpoint("slots");

  ownLocal<<<4, 32>>>(floats(), Source{floats(), true}, n);
  maybeShared<<<4, 32>>>(floats(), floats(), true);
  checkpoint("origins");
  return finish();
}
