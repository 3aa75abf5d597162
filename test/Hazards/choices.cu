// Another build or instantiation chooses another type, function or namespace.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=fixed-choice
// RUN: %compare-on-cpu %s --rebuild=-DOTHER -style=cast -whole-program \
// RUN:   --wide=fixed-choice --wide=own-vector

#include "harness.h"
#include <type_traits>

#ifdef OTHER
using Real = double;
using Count = float;
using Lanes = float2;
#define WIDTH 6
#define TAG 0L
#define START 4u
#define ORDER spreadOrder
#define VERSION spread
#else
using Real = float;
using Count = int;
using Lanes = float;
#define WIDTH 4
#define TAG 0
#define START 4
#define ORDER denseOrder
#define VERSION dense
#endif

struct Dense {
  static constexpr int gap = 1;
  static __device__ int at(int k) { return k; }
};
struct Spread {
  static constexpr int gap = 2;
  static __device__ int at(int k) { return 2 * k; }
};
constexpr Dense denseOrder;
constexpr Spread spreadOrder;

// An `#if` inside a declaration.

using Patched =
#ifdef OTHER
    Spread
#else
    Dense
#endif
    ;
__global__ void byAlias(float *out, const float *in) {
  for (int c = 0; c < 4; ++c)
    out[4 * threadIdx.x + c] = in[Patched::at(4 * threadIdx.x + c)];
}
struct Derived :
#ifdef OTHER
    Spread
#else
    Dense
#endif
{};
__global__ void byBaseList(float *out, const float *in) {
  for (int c = 0; c < 4; ++c)
    out[4 * threadIdx.x + c] = in[(4 * threadIdx.x + c) * Derived::gap];
}
__device__ int scaled(int k, int by =
#ifdef OTHER
                                 2
#else
                                 1
#endif
);
__device__ int scaled(int k, int by) { return k * by; }
__global__ void byDefault(float *out, const float *in) {
  for (int c = 0; c < 4; ++c)
    out[4 * threadIdx.x + c] = in[scaled(4 * threadIdx.x + c)];
}
#ifndef OTHER
inline
#endif
    namespace older {
constexpr int Gap = 1;
}
#ifdef OTHER
inline
#endif
    namespace newer {
constexpr int Gap = 2;
}
__global__ void byInlineNamespace(float *out, const float *in) {
  for (int c = 0; c < 4; ++c)
    out[4 * threadIdx.x + c] = in[(4 * threadIdx.x + c) * Gap];
}
template <class Order>
static __global__ void byTemplateArgument(float *out, const float *in) {
  for (int c = 0; c < 4; ++c)
    out[4 * threadIdx.x + c] = in[Order::at(4 * threadIdx.x + c)];
}
static void launchByTemplateArgument() {
  byTemplateArgument<
#ifdef OTHER
      Spread
#else
      Dense
#endif
      ><<<1, 8>>>(buffer<float>(32), buffer<float>(64));
}

// The type of a macro.

template <class Order>
static __global__ void byMacroArgument(float *out, const float *in, Order) {
  for (int c = 0; c < 4; ++c)
    out[4 * threadIdx.x + c] = in[Order::at(4 * threadIdx.x + c)];
}
__device__ int place(int k, int) { return k; }
__device__ int place(int k, long) { return 2 * k; }
__global__ void byInnerLiteral(float *out, const float *in) {
  for (int c = 0; c < 4; ++c)
    out[4 * threadIdx.x + c] = in[place(4 * threadIdx.x + c, 1 + TAG)];
}
__global__ void byUnsignedLocal(float *out, const float *in) {
  int i = threadIdx.x;
  auto first = 4 * i - START;
  out[i] = in[first + 4] + in[first + 5] + in[first + 6] + in[first + 7];
}
__global__ void byUnsignedStart(float *out, const float *in, int n) {
  int i = threadIdx.x;
  float total = 0;
  for (int j = START - 8; j < n; ++j)
    total += in[(i + 1) * n + j];
  out[i] = total;
}

// Overloads and specializations that store.

__device__ void visit(float *, float) {}
__device__ void visit(float *row, float2) { row[3] = 0; }
__global__ void byVector(float *out, float *in) {
  Lanes tag{};
  float *row = in + 4 * threadIdx.x, early = row[0] + row[1];
  visit(row, tag);
  out[threadIdx.x] = early + row[2] + row[3];
}
__device__ void scan(float *, const int (&)[4]) {}
__device__ void scan(float *row, const int (&)[6]) { row[3] = 0; }
__global__ void byArrayBound(float *out, float *in) {
  int table[WIDTH] = {};
  float *row = in + 4 * threadIdx.x, early = row[0] + row[1];
  scan(row, table);
  out[threadIdx.x] = early + row[2] + row[3];
}
struct Keep { static __device__ void apply(float *) {} };
struct Clear { static __device__ void apply(float *row) { row[3] = 0; } };
__global__ void bySelectedClass(float *out, float *in) {
  float *row = in + 4 * threadIdx.x, early = row[0] + row[1];
  std::conditional_t<WIDTH == 4, Keep, Clear>::apply(row);
  out[threadIdx.x] = early + row[2] + row[3];
}
__device__ float *logged;
template <class T> __device__ T inner(T x) { return x; }
template <> __device__ double inner(double x) {
  return logged[4 * threadIdx.x + 3] = x;
}
__device__ Real outer(Real x) { return inner(x); }
__device__ int outer(int x) { return x; }
__global__ void byInnerSpecialization(float *out, float *in) {
  logged = in;
  __syncthreads();
  float *row = in + 4 * threadIdx.x;
  Real early = row[0] + row[1];
  early = outer(early);
  out[threadIdx.x] = early + row[2] + row[3];
}
// Both overloads seem only to compute.
struct Counter {
  mutable int calls;
  __device__ int next(float) const { return calls = calls + 1; }
  __device__ int next(double) const { return calls = calls + 1; }
};
__global__ void byMutable(float *out, const float *in) {
  Counter counter{0};
  int j = 4 * counter.calls;
  counter.next(Real(0));
  const float *row = in + 8 * threadIdx.x;
  int k = 4 * counter.calls;
  out[threadIdx.x] = row[j] + row[j + 1] + row[k + 2] + row[k + 3];
}

// Namespaces.

namespace dense {
__device__ int pick(int k) { return k; }
static __global__ void bump(int *counts) {
  for (int c = 0; c < 4; ++c)
    counts[4 * threadIdx.x + c] += 1;
}
} // namespace dense
namespace spread {
__device__ int pick(int k) { return 2 * k; }
static __global__ void bump(int *counts) {
  for (int c = 0; c < 4; ++c)
    counts[4 * threadIdx.x + c] += 2;
}
} // namespace spread
namespace chosen = VERSION;
__global__ void byNamespaceAlias(float *out, const float *in) {
  for (int c = 0; c < 4; ++c)
    out[4 * threadIdx.x + c] = in[chosen::pick(4 * threadIdx.x + c)];
}
namespace user {
using namespace chosen;
__global__ void byDirective(float *out, const float *in) {
  for (int c = 0; c < 4; ++c)
    out[4 * threadIdx.x + c] = in[pick(4 * threadIdx.x + c)];
}
} // namespace user

// A cast must name the toolkit's type.
namespace own {
struct int4 { short x, y, z, w; };
static __global__ void byOwnVector(int *counts) {
  for (int c = 0; c < 4; ++c)
    counts[4 * threadIdx.x + c] += 3;
}
} // namespace own

// The type of what is loaded, the length of a row, and a record's layout.

__global__ void byLoadedBound(float *out, const float *in, const Count *limit,
                              int pitch) {
  float total = 0;
  for (int j = 0; j < *limit; ++j) {
    total += in[pitch * threadIdx.x + j];
    if (j == 2)
      out[0] = 8;
  }
  out[1] = total;
}
struct Scaler {
  Count scale;
  __device__ void fill(float *out) const {
    for (int c = 0; c < 4; ++c)
      out[4 * threadIdx.x + c] = scale + 1;
  }
};
__global__ void byLoadedField(float *out, const Scaler *scaler) { scaler->fill(out); }
__global__ void setLimit(Count *limit) { *limit = 16; }
__global__ void byRowStep(float *out, const float (*rows)[WIDTH]) {
  const float(*row)[WIDTH] = rows + 2 * threadIdx.x;
  float early = (*row)[2] + (*row)[3];
  ++row;
  out[threadIdx.x] = early + (*row)[0] + (*row)[1];
}

struct Header {
  unsigned low : 8 * WIDTH - 16, high : 16;
  int tag, values[2];
};
static __global__ void byBitFieldWidth(Header *headers) {
  for (int c = 0; c < 2; ++c)
    headers[threadIdx.x].values[c] += 1;
}

static __global__ void byElementSize(Header *headers) {
  int *words = reinterpret_cast<int *>(headers + threadIdx.x);
  for (int c = 0; c < 4; ++c)
    words[c] += 1;
}

// No build chooses it, or inherits it by a choice.
struct Plain {
  static __device__ int at(int k) { return k; }
};
static __global__ void fixedChoice(int *counts) {
  for (int c = 0; c < 4; ++c)
    counts[Plain::at(4 * threadIdx.x + c)] += 4;
}

template <class In>
static void run(const char *label, void (*kernel)(float *, In *)) {
  kernel<<<1, 8>>>(buffer<float>(32), buffer<float>(72));
  checkpoint(label);
}
static int *allocate() {
  int *made;
  cudaMalloc(&made, 256);
  track(made, 256);
  return made;
}

int main() {
  run("alias", byAlias);
  run("base-list", byBaseList);
  run("default", byDefault);
  run("inline-namespace", byInlineNamespace);
  launchByTemplateArgument();
  checkpoint("template-argument");

  byMacroArgument<<<1, 8>>>(buffer<float>(32), buffer<float>(64), ORDER);
  checkpoint("macro-argument");
  run("inner-literal", byInnerLiteral);
  run("unsigned-local", byUnsignedLocal);
  byUnsignedStart<<<1, 8>>>(buffer<float>(8), buffer<float>(128), opaque(12));
  checkpoint("unsigned-start");

  run("vector", byVector);
  run("array-bound", byArrayBound);
  run("selected-class", bySelectedClass);
  run("inner-specialization", byInnerSpecialization);
  run("mutable", byMutable);

  run("namespace-alias", byNamespaceAlias);
  run("directive", user::byDirective);
  spread::bump<<<1, 8>>>(allocate());
  chosen::bump<<<1, 8>>>(allocate() + 1);
  checkpoint("launch");
  own::byOwnVector<<<1, 8>>>(allocate());
  checkpoint("own-vector");

  float *data = buffer<float>(4);
  Count *limit = std::is_same_v<Count, float> ? (Count *)data : buffer<Count>(1);
  setLimit<<<1, 1>>>(limit);
  byLoadedBound<<<1, 1>>>(data, buffer<float>(16), limit, opaque(16));
  byLoadedField<<<1, 1>>>(data, (const Scaler *)limit);
  checkpoint("loaded");
  byRowStep<<<1, 8>>>(buffer<float>(8), (float(*)[WIDTH])buffer<float>(96));
  checkpoint("row-step");
  byBitFieldWidth<<<1, 8>>>((Header *)allocate());
  byElementSize<<<1, 8>>>((Header *)allocate());
  checkpoint("layout");

  fixedChoice<<<1, 8>>>(allocate());
  checkpoint("fixed-choice");
  return finish();
}
