// Code that reads the same, but means something else in another build, another
// instantiation or another overload.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER -checks=cuda-vectorize-widen \
// RUN:   --wide=invariant
// RUN: %compare-on-cpu %s --rebuild=-DOTHER -style=cast --wide=invariant

#include "harness.h"
#include <type_traits>

#ifdef OTHER
#define IS_OTHER true
#define EXTRA_TAPS 0
#define SKEW(j) ((j) >> 3)
#define DITHER(seed) ((seed) & 3)
#define IF_SCANNING(x) (x)
#define ALIGNED __attribute__((aligned(32)))
#else
#define IS_OTHER false
#define EXTRA_TAPS 4
#define SKEW(j) 0
#define DITHER(seed) 0
#define IF_SCANNING(x) 0.f
#define ALIGNED
#endif

// The argument that this build drops names the loop's counter.
__global__ void dropsCounter(float *out, const float *in, int n) {
  int i = threadIdx.x;
  float total = 0;
  for (int j = 0; j < n; ++j)
    total += in[i * n + j + SKEW(j)];
  out[i] = total;
}

// The dropped argument depends on which thread has the element.
static __global__ void dropsThread(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] + DITHER(threadIdx.x);
}

// The dropped argument reads what was just stored.
__global__ void dropsLoad(float *out, float v) {
  int i = threadIdx.x;
  out[4 * i] = v;
  out[4 * i + 1] = v + IF_SCANNING(out[4 * i]);
  out[4 * i + 2] = v + IF_SCANNING(out[4 * i + 1]);
  out[4 * i + 3] = v + IF_SCANNING(out[4 * i + 2]);
}

// The record has padding in the other build only.
struct Quad {
  float x, y, z, w;
} ALIGNED;
__global__ void byTrailingAttribute(Quad *quads) {
  int i = threadIdx.x;
  quads[i].x = 1;
  quads[i].y = 2;
  quads[i].z = 3;
  quads[i].w = 4;
}

// A private array here is a pointer to the output in the other build.
__global__ void byLocal(float *out, float v) {
  int i = threadIdx.x;
#ifdef OTHER
  float *previous = out + 4 * i;
#else
  float previous[3] = {0, 0, 0};
#endif
  out[4 * i] = v;
  out[4 * i + 1] = previous[0] + v;
  out[4 * i + 2] = previous[1] + v;
  out[4 * i + 3] = previous[2] + v;
}

// A field is a pointer here, and a view in the other build.
struct EveryOther {
  const float *first;
  __device__ const float &operator[](int k) const { return first[2 * k]; }
};
struct Arguments {
#ifdef OTHER
  EveryOther samples;
#else
  const float *samples;
#endif
};
__global__ void byField(float *out, Arguments given) {
  int i = threadIdx.x;
  out[i] = given.samples[4 * i] + given.samples[4 * i + 1] +
           given.samples[4 * i + 2] + given.samples[4 * i + 3];
}

// The cast changes the type in the other build only.
#ifdef OTHER
typedef unsigned char Unit;
#else
typedef unsigned Unit;
#endif
__global__ void byIdleCast(unsigned *out, const unsigned *in) {
  int i = threadIdx.x;
  const Unit *units = reinterpret_cast<const Unit *>(in);
  out[i] = in[4 * i] + in[4 * i + 1] + units[4 * i + 2] + units[4 * i + 3];
}

// The other build's jump must not pass a new declaration.
__global__ void underJump(float *out, const float *in, int n) {
  int i = threadIdx.x;
#ifdef OTHER
  if (i >= n)
    goto done;
#endif
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
#ifdef OTHER
done:;
#endif
}

// A using-directive selects the function.
namespace packed {
__device__ int place(int i, int c) { return 4 * i + c; }
} // namespace packed
namespace planar {
__device__ int place(int i, int c) { return i + 8 * c; }
} // namespace planar
#ifdef OTHER
using namespace planar;
#else
using namespace packed;
#endif
__global__ void byUsingDirective(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] =
      in[place(i, 0)] + in[place(i, 1)] + in[place(i, 2)] + in[place(i, 3)];
}

// The specialization has a constructor that stores.
template <bool Stores> struct Publish {
  float *to;
  float value;
};
template <> struct Publish<true> {
  __device__ Publish(float *to, float value) { *to = value; }
};
template <bool Stores> __global__ void byConstructor(float *out, float *data) {
  int i = threadIdx.x;
  float *third = data + 4 * i + 2;
  float early = data[4 * i] + data[4 * i + 1];
  Publish<Stores>{third, early};
  out[i] = early + data[4 * i + 2] + data[4 * i + 3];
}

// The specialization has a destructor that stores.
template <bool Stores> struct Reset {
  float *to;
};
template <> struct Reset<true> {
  float *to;
  __device__ ~Reset() { *to = 0; }
};
template <bool Stores> __global__ void byDestructor(float *out, float *data) {
  int i = threadIdx.x;
  float *third = data + 4 * i + 2;
  float early = data[4 * i] + data[4 * i + 1];
  {
    Reset<Stores> atEnd{third};
  }
  out[i] = early + data[4 * i + 2] + data[4 * i + 3];
}

// A template's argument selects a pointer or a view.
template <bool IsView> __global__ void bySelection(float *out, const float *p) {
  std::conditional_t<IsView, EveryOther, const float *> in{p};
  int i = threadIdx.x;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

// A loop that does not run must not load its index: there is none.
template <int Taps>
__global__ void withoutTrips(float *out, const float *in, const int *rows) {
  int i = threadIdx.x;
  float total = 0;
  for (int k = 0; k < Taps; ++k)
    total += in[4 * rows[i] + k];
  out[i] = total;
}

// One mutable copy for all of these elements would select the first overload.
__device__ float take(float &x) {
  float old = x;
  x = 0;
  return old;
}
__device__ float take(const float &x) { return x; }
__global__ void byConstElement(float *out, float *data) {
  int i = threadIdx.x;
  const float *fixed = data;
  out[i] = take(fixed[4 * i]) + take(fixed[4 * i + 1]) +
           take(fixed[4 * i + 2]) + take(fixed[4 * i + 3]);
  data[4 * i] += 1;
  data[4 * i + 1] += 1;
  data[4 * i + 2] += 1;
  data[4 * i + 3] += 1;
}

// So would a mutable copy in place of the reference to const.
struct Body {
  float x, y, z, w;
};
__device__ float weigh(Body &body) { return (body.x *= 2) + body.y; }
__device__ float weigh(const Body &body) { return body.x + body.y; }
__global__ void byConstRecord(float *out, Body *bodies) {
  int i = threadIdx.x;
  const Body &fixed = bodies[i];
  out[i] = weigh(fixed) + bodies[i].z + bodies[i].w;
}

// The fields can be stored through a pointer to const, but the record cannot.
struct Memo {
  mutable float x, y, z, w;
};
__global__ void intoMutableFields(const Memo *memos) {
  int i = threadIdx.x;
  memos[i].x = 1;
  memos[i].y = 2;
  memos[i].z = 3;
  memos[i].w = 4;
}

// This one is the same everywhere, and is still rewritten.
__global__ void invariant(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

int main() {
  dropsCounter<<<1, 8>>>(buffer<float>(8), buffer<float>(512), opaque(32));
  checkpoint("dropped-counter");
  int n = opaque(1024);
  dropsThread<<<(n + 63) / 64, 64>>>(buffer<float>(n), buffer<float>(n), n);
  checkpoint("dropped-thread");
  dropsLoad<<<1, 8>>>(buffer<float>(32), 3);
  checkpoint("dropped-load");
  byTrailingAttribute<<<1, 8>>>(buffer<Quad>(8));
  checkpoint("trailing-attribute");
  byLocal<<<1, 8>>>(buffer<float>(32), 3);
  checkpoint("local");
  byField<<<1, 8>>>(buffer<float>(8), Arguments{buffer<float>(64)});
  checkpoint("field");
  byIdleCast<<<1, 8>>>(buffer<unsigned>(8), buffer<unsigned>(32));
  checkpoint("idle-cast");
  underJump<<<1, 8>>>(buffer<float>(8), buffer<float>(32), 6);
  checkpoint("jump");
  byUsingDirective<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("using-directive");

  byConstructor<IS_OTHER><<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("constructor");
  byDestructor<IS_OTHER><<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("destructor");
  bySelection<IS_OTHER><<<1, 8>>>(buffer<float>(8), buffer<float>(64));
  checkpoint("selection");
  withoutTrips<EXTRA_TAPS>
      <<<1, 8>>>(buffer<float>(8), buffer<float>(32), nullptr);
  checkpoint("no-trips");

  byConstElement<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("const-element");
  byConstRecord<<<1, 8>>>(buffer<float>(8), buffer<Body>(8));
  checkpoint("const-record");
  intoMutableFields<<<1, 8>>>(buffer<Memo>(8));
  checkpoint("mutable-fields");

  invariant<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("invariant");
  return finish();
}
