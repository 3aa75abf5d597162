// Functors that a launcher runs once for each index.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -ptx -I%harness %t/fixed.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %cuda-vectorize -checks='*' %t/fixed.cu -- -I%harness | FileCheck %s --check-prefix=AGAIN --allow-empty
// RUN: cp %s %t/verified.cu && %cuda-vectorize -checks='*-widen' -fix %t/verified.cu -- -I%harness
// RUN: diff %t/fixed.cu %t/verified.cu
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DOTHER \
// RUN:   --wide=saxpy --wide=shifted --narrow=direct

// PTX-DAG: ld.global.v4.f32
// PTX-DAG: st.global.v4.f32
// AGAIN-NOT: warning:

#include "harness.h"
#include <initializer_list>

template <class Body> __global__ void run(int count, Body body) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    body(i);
}
template <class Body> void forEach(int count, Body body) {
  if (count <= 0)
    return;
  run<<<(count + 63) / 64, 64>>>(count, body);
}
template <class Body> void forAll(int count, const Body &body) {
  if (count <= 0)
    return;
  run<Body><<<(count + 63) / 64, 64>>>(count, body);
}

// CHECK-LABEL: struct Saxpy {
// CHECK: __device__ void operator()(int i) const { cuvec_run(cuvec::one_index(i)); }
// CHECK-NEXT: CUVEC_FN auto cuvec_rows() const {
// CHECK-NEXT:   return cuvec::stage<cuvec::in_place>(cuvec::reads(x), cuvec::updates(y));
// CHECK-NEXT: }
// CHECK-NEXT: template <class Chunk>
// CHECK-NEXT: __device__ void cuvec_run(Chunk chunk) const {
// CHECK-NEXT:   chunk.run(cuvec_rows(), [&](int i, const float &x_i, float &y_i) {
// CHECK-NEXT:     y_i = a * x_i + y_i + i;
struct Saxpy {
  float a;
  const float *x;
  float *y;
  __device__ void operator()(int i) const {
    y[i] = a * x[i] + y[i] + i;
  }
};

// CHECK-LABEL: void saxpy(
// CHECK-NEXT: const auto chunks = cuvec::chunks_of(n, Saxpy{2, in, out});
// CHECK-NEXT: forEach(chunks.count, chunks.functor);
// CHECK: const auto chunks2 = cuvec::chunks_of(n, again);
// CHECK-NEXT: forAll(chunks2.count, chunks2.functor);
void saxpy(float *out, const float *in, int n) {
  forEach(n, Saxpy{2, in, out});
  const Saxpy again{3, in, out};
  forAll(n, again);
}

// CHECK-LABEL: class Shifted {
// CHECK: cuvec::reads(in_ + by_)
template <class T> class Shifted {
public:
  Shifted(T *out, const T *in, int by) : out_(out), in_(in), by_(by) {}
  __host__ __device__ void operator()(size_t i) { out_[i] = in_[i + by_]; }

private:
  T *out_;
  const T *in_;
  int by_;
};
// CHECK-LABEL: void shifted(
// CHECK-NEXT: const auto chunks = cuvec::chunks_of(n, Shifted<T>(out, in, 4));
template <class T> void shifted(T *out, const T *in, int n) {
  forAll(n, Shifted<T>(out, in, 4));
}

struct Twice {
  float *out;
  const float *in;
  static constexpr int Block = 64;
  __device__ float twice(float value) const { return 2 * value; }
  __device__ void operator()(int i) const { out[i] = twice(in[i]); }
};
// CHECK-LABEL: void helped(
// CHECK-NEXT: const auto chunks = cuvec::chunks_of(n, Twice{out, in});
void helped(float *out, const float *in, int n) {
  forEach(n, Twice{out, in});
}

// Where the guard fails, a thread's functor keeps its state between indices.
template <class Body> __global__ void stride(int count, Body body) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
    body(i);
}
template <class Body> void byStrides(int count, Body body) { stride<<<2, 32>>>(count, body); }
struct Ramp {
  float level;
  __device__ operator float() { return ++level; }
};
// CHECK-LABEL: struct Scale {
// CHECK: cuvec::if_numbers<Gain>()
template <class Gain> struct Scale {
  float *out;
  const float *in;
  Gain gain;
  __device__ void operator()(int i) { out[i] = in[i] * gain; }
};
template <class Gain> void scaleBy(float *out, const float *in, int n) {
  byStrides(n, Scale<Gain>{out, in, Gain{2}});
}
void scaled(float *out, const float *in, int n) {
  scaleBy<float>(out, in, n);
#ifdef OTHER
  scaleBy<Ramp>(out, in, n);
#endif
}

// None of the rest may change.
// CHECK-LABEL: void direct(
// CHECK-NOT: cuvec
__global__ void backwards(Saxpy body, int n) {
  if (threadIdx.x < n)
    body(n - 1 - threadIdx.x);
}
void direct(float *out, const float *in, int n) { backwards<<<1, 64>>>(Saxpy{2, in, out}, n); }

// These launchers want more of the functor than a call.
template <class Body> void byTrait(int count, Body body) {
  static_assert(Body::Block == 64, "");
  run<<<(count + 63) / 64, 64>>>(count, body);
}
template <class Body> void forwarded(int count, Body &&body) {
  run<Body><<<(count + 63) / 64, 64>>>(count, body);
}
template <class Op> void byAnyOp(int n, Op op) { forEach(n + 1, op); }
Twice *Latest;
template <class Body> void late(int count, const Body &body) {
  Latest->in += 1;
  run<<<(count + 63) / 64, 64>>>(count, body);
}
#define BOUNDS __launch_bounds__(Body::Block)
template <class Body> __global__ void BOUNDS runBounded(int count, Body body) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    body(i);
}
template <class Body> void byMacro(int count, Body body) {
  runBounded<<<(count + 63) / 64, 64>>>(count, body);
}
struct FloatsIn {
  size_t bytes;
  explicit FloatsIn(size_t bytes) : bytes(bytes) {}
  operator int() const { return bytes / sizeof(float); }
};
template <class Body> void once(int count, Body body) {
  static bool isDone;
  if (isDone)
    return;
  run<<<(count + 63) / 64, 64>>>(count, body);
  isDone = true;
}
struct Scope {
  int n;
  int size() const { return n; }
  ~Scope() { cudaDeviceSynchronize(); }
};
Twice makeTwice(float *out, const float *in, const Scope & = Scope()) { return {out, in}; }
void demanding(float *out, const float *in, int n) {
  once(n + 1, Twice{out, in});
  forEach(n, makeTwice(out, in));
  forEach(Scope{n}.size(), Twice{out, in});
  byMacro(n + 1, Twice{out, in});
  byTrait(n + 1, Twice{out, in});
  forwarded(n + 1, Twice{out, in});
  forEach<Twice>(n, Twice{out, in});
  byAnyOp(n, Twice{out, in});
  Twice changed{out, in};
  Latest = &changed;
  late(n + 1, changed);
}

struct Walks {
  float *out;
  const float *in;
  __device__ void step() { ++in; }
  __device__ void operator()(int i) {
    step();
    out[i] = in[i];
  }
};
struct Peeks {
  float *out;
  const float *in;
  __device__ float own(int i) const { return out[i]; }
  __device__ void operator()(int i) const {
    out[i] = in[i];
    out[i] += own(i);
  }
};
struct Configured {
  float *out;
  const float *in;
  __device__ void operator()(long i) const { out[i] = in[i]; }
#ifdef OTHER
  __device__ void operator()(int i) const { out[i] = -in[i]; }
#endif
};
template <class T> struct Special {
  T *out;
  const T *in;
  __device__ void operator()(int i) const { out[i] = in[i]; }
};
template <> struct Special<short> {
  short *out;
  const short *in;
  __device__ void operator()(int i) const { out[i] = i % 3 ? in[i] : 0; }
};
template <class T> void special(T *out, const T *in, int n) { forEach(n, Special<T>{out, in}); }
struct Deduced {
  float *out;
  const float *in;
  __device__ auto operator()(int i) const { out[i] = in[i]; }
};
extern "C" {
struct Linked {
  float *out;
  const float *in;
  __device__ void operator()(int i) const { out[i] = in[i]; }
};
}
#ifdef OTHER
#define STEP(x) x += 1
#else
#define STEP(x) x
#endif
struct Stepping {
  float *out;
  const float *in;
  float level;
  __device__ void operator()(int i) { out[i] = (STEP(level)) * in[i]; }
};
struct Enclosed {
  float *out;
  const float *in;
  __device__ void(operator())(int i) const { out[i] = in[i]; }
};
struct Counted {
  float *out;
  const float *in;
  __device__ void operator()(int i) const { out[i] = in[i]; }
};
namespace library {
template <class T> struct Overloaded {
  T *out;
  const T *in;
  __device__ void operator()(int i) const { out[i] = in[i]; }
};
inline void forEach(int, Overloaded<int>) {}
} // namespace library
template <class T> void overloaded(T *out, const T *in, int n) {
  forEach(n, library::Overloaded<T>{out, in});
}
void unfit(float *out, const float *in, int n) {
  const FloatsIn count(4 * n);
  forEach(count, Counted{out, in});
  forEach(n, Deduced{out, in});
  forEach(n, Stepping{out, in, 1});
  forEach(n, Enclosed{out, in});
  forEach(n, Linked{out, in});
  overloaded(out, in, n);
  forEach(n, Walks{out, in});
  forEach(n, Peeks{out, in});
  forEach(n, Configured{out, in});
  special(out, in, n);
}

template <class T> static void sweep(const char *name, void (*launch)(T *, const T *, int)) {
  for (int n : {0, 3, 256, 1021})
    for (int offset : {0, 1})
      launch(buffer<T>(n + 8, offset), buffer<T>(n + 8), n);
  checkpoint(name);
}

int main() {
  sweep("saxpy", saxpy);
  sweep<float>("shifted", shifted);
  sweep<short>("shifted", shifted);
  sweep("direct", direct);
  for (auto launch : {helped, scaled, demanding, unfit})
    sweep("others", launch);
  float *both = buffer<float>(300);
  saxpy(both, both, 256);
  checkpoint("in-place");
  return finish();
}
