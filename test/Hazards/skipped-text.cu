// Text that this build skips, or a macro that it defines otherwise, changes a
// statement, a constant or a type that a kernel uses.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=invariant
// RUN: %compare-on-cpu %s --rebuild=-DOTHER -style=cast --wide=invariant

#include "harness.h"
#include <math.h>

#define SPAN 16
#ifdef OTHER
#define UNROLLED _Pragma("unroll")
#define ROUNDED_TAPS ((int)ceilf(3 * 2.5f))
#define SHIFTED_TAPS SPAN >> 1
#define ORDER_TAG 0L
#define BY_REFERENCE &
#define WRAP(p)                                                                \
  Bounded { p }
#define VERSION second
#else
#define UNROLLED
#define ROUNDED_TAPS 4
#define SHIFTED_TAPS 4
#define ORDER_TAG 0
#define BY_REFERENCE
#define WRAP(p) (p)
#define VERSION first
#endif

// A pragma must stay in front of its loop.
__global__ void afterPragmaMacro(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  UNROLLED
  for (int c = 0; c < 4; ++c)
    total += in[4 * i + c];
  out[i] = total;
}
__global__ void afterPragma(float *out, const float *in, int n) {
  int i = threadIdx.x;
  float total = 0;
#ifdef OTHER
#pragma unroll 4
#endif
  for (int j = 0; j < n; ++j)
    total += in[i * n + j];
  out[i] = total;
}

// The `if` governs one statement, which must not become two.
__global__ void afterIf(float *out, const float *in, int n) {
  int i = threadIdx.x;
#ifdef OTHER
  if (i < n)
#endif
    out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

// These bounds cannot be template arguments in the other build.
__global__ void byComputedBound(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < ROUNDED_TAPS; ++c)
    total += in[ROUNDED_TAPS * i + c];
  out[i] = total;
}
__global__ void byShiftedBound(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < SHIFTED_TAPS; ++c)
    total += in[16 * i + c];
  out[i] = total;
}
#ifdef OTHER
constexpr float Reach = 3.5f;
#else
constexpr int Reach = 4;
#endif
__global__ void byFractionalBound(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < Reach; ++c)
    total += in[16 * i + c];
  out[i] = total;
}

// The other build adds a term, so the runs are no longer aligned.
constexpr int Pitch = 4
#ifdef OTHER
                      + 1
#endif
    ;
static __global__ void byAppendedTerm(int *counts) {
  for (int c = 0; c < 4; ++c)
    counts[Pitch * threadIdx.x + c] += 1;
}

// The type of a literal selects the overload.
__device__ int place(int i, int c, int) { return 4 * i + c; }
__device__ int place(int i, int c, long) { return i + 8 * c; }
__global__ void byLiteralType(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = in[place(i, 0, ORDER_TAG)] + in[place(i, 1, ORDER_TAG)] +
           in[place(i, 2, ORDER_TAG)] + in[place(i, 3, ORDER_TAG)];
}

// The callee changes its caller's index in the other build.
__device__ int advance(int BY_REFERENCE at) { return at++; }
__global__ void byReference(float *out, const float *in) {
  int at = 8 * threadIdx.x;
  float early = in[at] + in[at + 1];
  advance(at);
  out[threadIdx.x] = early + in[at + 2] + in[at + 3];
}

// `auto` is a pointer here, and a view in the other build.
struct Bounded {
  const float *first;
  __device__ const float &operator[](int k) const { return first[k]; }
};
__global__ void byDeducedView(float *out, const float *p, int n) {
  auto in = WRAP(p);
  int i = threadIdx.x;
  float total = 0;
  for (int j = 0; j < n; ++j)
    total += in[i * n + j];
  out[i] = total;
}

// A skipped macro writes a specialization.
template <class T> struct Spacing {
  static constexpr int value = 1;
};
#define SET_SPACING(T, n)                                                      \
  template <> struct Spacing<T> {                                              \
    static constexpr int value = n;                                            \
  }
#ifdef OTHER
SET_SPACING(float, 2);
#endif
__global__ void bySpecialization(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c)
    total += in[(4 * i + c) * Spacing<float>::value];
  out[i] = total;
}

// The build chooses the base from which a constant is inherited.
struct Dense {
  static constexpr int gap = 1;
};
struct Spread {
  static constexpr int gap = 2;
};
#ifdef OTHER
using Chosen = Spread;
#else
using Chosen = Dense;
#endif
struct Settings : Chosen {};
__global__ void byBase(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c)
    total += in[(4 * i + c) * Settings::gap];
  out[i] = total;
}

// A field of the other build has a destructor that stores.
struct Eraser {
  float *target;
  __device__ ~Eraser() { *target = 0; }
};
struct Session {
  float *target;
#ifdef OTHER
  Eraser eraser{target};
#endif
};
__global__ void byFieldDestructor(float *out, float *data) {
  int i = threadIdx.x;
  float *third = data + 4 * i + 2;
  float early = data[4 * i] + data[4 * i + 1];
  {
    Session session{third};
  }
  out[i] = early + data[4 * i + 2] + data[4 * i + 3];
}

// The record is free of padding in this build only.
#ifndef OTHER
#pragma pack(push, 4)
#endif
struct Mixed {
  float head;
  double middle;
  float tail;
};
#ifndef OTHER
#pragma pack(pop)
#endif
__global__ void byPacking(Mixed *records) {
  int i = threadIdx.x;
  records[i].head = 1;
  records[i].middle = 4;
  records[i].tail = 2;
}

// The fields have no address in the other build.
struct Cell {
#ifdef OTHER
  unsigned low : 16;
  unsigned high : 16;
#else
  unsigned low;
  unsigned high;
#endif
  unsigned left, right;
};
__global__ void byBitFields(Cell *cells) {
  int i = threadIdx.x;
  cells[i].low = cells[i].left & 255;
  cells[i].high = cells[i].right & 255;
}

// The arrays may overlap in the other build.
__global__ void byRestrict(float *
#ifndef OTHER
                           __restrict__
#endif
                           out,
                           const float *in) {
  int i = threadIdx.x;
  for (int c = 0; c < 4; ++c)
    out[4 * i + c] = in[4 * i + c] + 1;
}

// This one is the same everywhere, and is still rewritten.
__global__ void invariant(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

// A macro names the namespace of a using-directive.
namespace first {
struct Format {
  static constexpr int skip = 1;
};
} // namespace first
namespace second {
struct Format {
  static constexpr int skip = 2;
};
} // namespace second
using namespace VERSION;
__global__ void byNamespace(float *out, const float *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c)
    total += in[(4 * i + c) * Format::skip];
  out[i] = total;
}

int main() {
  int n = opaque(32);
  afterPragmaMacro<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  afterPragma<<<1, 8>>>(buffer<float>(8), buffer<float>(256), n);
  checkpoint("pragmas");
  afterIf<<<1, 8>>>(buffer<float>(8), buffer<float>(32), 6);
  checkpoint("if");

  byComputedBound<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  byShiftedBound<<<1, 8>>>(buffer<float>(8), buffer<float>(128));
  byFractionalBound<<<1, 8>>>(buffer<float>(8), buffer<float>(128));
  checkpoint("bounds");
  int *counts;
  cudaMalloc(&counts, 256);
  track(counts, 256);
  byAppendedTerm<<<1, 8>>>(counts);
  checkpoint("appended-term");

  byLiteralType<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("literal-type");
  byReference<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  checkpoint("reference");
  byDeducedView<<<1, 8>>>(buffer<float>(8), buffer<float>(256), n);
  checkpoint("deduced-view");
  bySpecialization<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  checkpoint("specialization");
  byBase<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  checkpoint("base");
  byNamespace<<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  checkpoint("namespace");

  byFieldDestructor<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("field-destructor");
  byPacking<<<1, 8>>>(buffer<Mixed>(8));
  checkpoint("packing");
  byBitFields<<<1, 8>>>(buffer<Cell>(8));
  checkpoint("bit-fields");
  float *shared = buffer<float>(8);
#ifdef OTHER
  byRestrict<<<1, 1>>>(shared + 1, shared);
#else
  byRestrict<<<1, 1>>>(shared + 4, shared);
#endif
  checkpoint("restrict");

  invariant<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("invariant");
  return finish();
}
