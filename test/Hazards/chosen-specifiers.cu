// A name may stand for the same value in all threads in this build, and for each
// thread's own in another. Threads then compare it, or keep their indices.
// RUN: %compare-on-cpu %s --rebuild=-DOWN --maybe-narrow
// RUN: %compare-on-cpu %s --rebuild=-DOWN --maybe-narrow -checks=cuda-vectorize-widen

#include "harness.h"

#ifdef OWN
#define CONSTANT const
#define SCALE (1 + threadIdx.x)
#define STORAGE
#define OWNER true
#else
#define CONSTANT constexpr
#define SCALE 2
#define STORAGE __shared__
#define OWNER (threadIdx.x == 0)
#endif

__global__ void scaled(float *out, const float *in, int n) {
  CONSTANT float scale = SCALE;
  for (int j = threadIdx.x; j < n; j += 32)
    out[j] = scale * in[j];
}

__global__ void scaledInLambda(float *out, const float *in, int n) {
  CONSTANT float scale = SCALE;
  const int lane = threadIdx.x;
  [=] {
    for (int j = lane; j < n; j += 32)
      out[j] = scale * in[j];
  }();
}

__global__ void biased(float *out, const float *in, int n) {
  STORAGE float bias;
  if (OWNER)
    bias = in[threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.x; j < n; j += 32)
    out[j] = in[j] + bias;
}

__global__ void redeclared(float *out, const float *in, int n) {
#ifdef OWN
  const float bias = in[threadIdx.x];
#else
  static constexpr float bias = 2;
#endif
  for (int j = threadIdx.x; j < n; j += 32)
    out[j] = in[j] + bias;
}

__global__ void sharedByDirective(float *out, const float *in, int n) {
#ifndef OWN
  __shared__
#endif
  float shift;
  if (OWNER)
    shift = in[threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.x; j < n; j += 32)
    out[j] = in[j] + shift;
}

__global__ void enumerated(float *out, const float *in, int n) {
#ifdef OWN
  const int more = threadIdx.x;
#else
  enum { more = 2 };
#endif
  for (int j = threadIdx.x; j < n; j += 32)
    out[j] = in[j] + more;
}

constexpr int gain = 3;
__global__ void hidden(float *out, const float *in, int n) {
#ifdef OWN
  const int gain = threadIdx.x;
#endif
  for (int j = threadIdx.x; j < n; j += 32)
    out[j] = in[j] * gain;
}

struct Scaler {
#ifdef OWN
  float alpha;
  __device__ Scaler(float own) : alpha(own) {}
#else
  static constexpr float alpha = 2;
  __device__ Scaler(float) {}
#endif
  __device__ void run(float *out, const float *in, int n) const {
    for (int j = threadIdx.x; j < n; j += 32)
      out[j] = in[j] * alpha;
  }
};
__global__ void member(float *out, const float *in, int n) { Scaler(in[threadIdx.x]).run(out, in, n); }

// The closure is empty only while it reads a constant.
__global__ void uncaptured(float *out, const float *in, int n) {
  const int scale = SCALE;
  auto scaled = [&](float x) { return x * scale; };
  auto twice = [=](float x) { return 2 * scaled(x); };
  for (int j = threadIdx.x; j < n; j += 32)
    out[j] = twice(in[j]);
}

#ifdef OWN
#define lanes (threadIdx.x % 32)
#define DECLARE(name) const float name = in[threadIdx.x]
#define SHARED
#else
constexpr int lanes = 0;
#define DECLARE(name)
#define SHARED static constexpr
#endif
__global__ void becomesMacro(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] * lanes;
}

__global__ void hiddenByMacro(float *out, const float *in, int n) {
  constexpr float factor = 2;
  if (n > 0) {
    DECLARE(factor);
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      out[j] = in[j] * factor;
  }
}

struct Shifter {
  SHARED int by = SCALE;
  __device__ void run(float *out, const float *in, int n) const {
    auto shifted = [&](float x) { return x + by; };
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      out[j] = shifted(in[j]);
  }
};
__global__ void memberInClosure(float *out, const float *in, int n) { Shifter().run(out, in, n); }

#ifdef OWN
static __device__ void twoHeads(float *out, const float *in, int n, int times = threadIdx.x)
#else
template <int times = 3> static __device__ void twoHeads(float *out, const float *in, int n)
#endif
{
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] * times;
}
__global__ void chosenHead(float *out, const float *in, int n) { twoHeads(out, in, n); }

template <int N> struct Extent {
  static constexpr int value = N;
};
template <> struct Extent<0> {
  int value = threadIdx.x;
};
template <int N> struct Stretcher : Extent<N> {
  using Extent<N>::value;
  __device__ void run(float *out, const float *in, int n) const {
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      out[j] = in[j] * value;
  }
};
#ifdef OWN
constexpr int Length = 0;
#else
constexpr int Length = 3;
#endif
__global__ void inherited(float *out, const float *in, int n) { Stretcher<Length>().run(out, in, n); }

#ifdef OWN
#define OVERRIDE(name) const int name = threadIdx.x
#define ENTRY __device__
#else
#define OVERRIDE(name) static_assert(name > 0, "")
#define ENTRY __global__
#endif
constexpr int level = 2;
__global__ void overridden(float *out, const float *in, int n) {
  OVERRIDE(level);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] * level;
}

ENTRY void kernelOrHelper(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < 1000; j += blockDim.x)
    out[j] = in[j] * n;
}
#ifdef OWN
__global__ void chosenEntry(float *out, const float *in, int) { kernelOrHelper(out, in, threadIdx.x); }
#else
#define chosenEntry kernelOrHelper
#endif

#ifndef OWN
template <int length = 4>
#endif
static __device__ void bump(float *out
#ifdef OWN
                            , int length = 4
#endif
) {
  for (int k = 0; k < length; ++k)
    out[k] += 1;
}
__global__ void chosenTemplate(float *out, const float *, int) { bump(out + 8 * threadIdx.x); }

static __device__ float withLane(float x) { return x + lanes; }
__global__ void macroInCallee(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = withLane(in[j]);
}
static __global__ void macroInWidened(float *out, const float *in, int n) {
  for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < n; j += blockDim.x * gridDim.x)
    out[j] = in[j] + lanes;
}

struct Place {
#ifdef OWN
  int lane = threadIdx.x % 32;
#else
  enum { lane = 0 };
#endif
};
__global__ void throughObjects(float *out, const float *in, int n) {
  Place place;
  Shifter shifter;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + place.lane;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] += shifter.by;
}

struct Stretch {
#ifdef OWN
  int times;
  __device__ void set(int own) { times = own; }
#else
  enum { times = 2 };
  __device__ void set(int) {}
#endif
  __device__ float operator()(float x) const { return x * times; }
};
static __device__ void stretchAll(float *out, const float *in, int n, Stretch stretch) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = stretch(in[j]);
}
__global__ void emptyFunctor(float *out, const float *in, int n) {
  Stretch stretch;
  stretch.set(threadIdx.x);
  stretchAll(out, in, n, stretch);
}

template <class T
#ifndef OWN
          , int steps = 3
#endif
          >
static __device__ void stepAll(T *out, const T *in, int n
#ifdef OWN
                               , int steps = threadIdx.x
#endif
) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] * steps;
}
__global__ void chosenParameter(float *out, const float *in, int n) { stepAll(out, in, n); }

// The row must not become `const`.
#ifdef OWN
#define READ_ONLY
#else
#define READ_ONLY const
#endif
static __device__ float square(READ_ONLY float &x) { return x * x; }
__global__ void chosenConst(float *out, float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = square(in[j]);
}

#define CONSTANT_INT CONSTANT int
__global__ void nestedMacro(float *out, const float *in, int n) {
  CONSTANT_INT scale = SCALE;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] * scale;
}

constexpr float tiny = 2;
static __device__ void addTiny(float *out, const float *in, int n
#ifdef OWN
                               , float tiny
#endif
) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + tiny;
}
__global__ void lastParameter(float *out, const float *in, int n) {
#ifdef OWN
  addTiny(out, in, n, threadIdx.x);
#else
  addTiny(out, in, n);
#endif
}

struct Braced {
#ifdef OWN
  unsigned lane{threadIdx.x};
#else
  unsigned lane{0};
#endif
};
struct Split {
  unsigned lane =
#ifdef OWN
      threadIdx.x;
#else
      0;
#endif
};
__global__ void initializers(float *out, const float *in, int n) {
  Braced braced;
  Split split;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + braced.lane;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] += split.lane;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] += Place{}.lane;
}

#define RUN(kernel)                                                          \
  kernel<<<1, 32>>>(buffer<float>(1024), buffer<float>(1024), opaque(1024)); \
  checkpoint(#kernel)

int main() {
  RUN(scaled);
  RUN(scaledInLambda);
  RUN(biased);
  RUN(redeclared);
  RUN(sharedByDirective);
  RUN(enumerated);
  RUN(hidden);
  RUN(member);
  RUN(uncaptured);
  RUN(becomesMacro);
  RUN(hiddenByMacro);
  RUN(memberInClosure);
  RUN(chosenHead);
  RUN(inherited);
  RUN(overridden);
  RUN(chosenEntry);
  RUN(chosenTemplate);
  RUN(macroInCallee);
  RUN(macroInWidened);
  RUN(throughObjects);
  RUN(emptyFunctor);
  RUN(chosenParameter);
  RUN(chosenConst);
  RUN(nestedMacro);
  RUN(lastParameter);
  RUN(initializers);
  return finish();
}
