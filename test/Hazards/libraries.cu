// A library's bodies are not parsed. What they call or instantiate of the
// project may pass any pointer and any functor, so nothing is proved of it.
// RUN: %compare-on-cpu %s --both=-I%S/Inputs --maybe-narrow
// RUN: %compare-on-cpu %s --both=-I%S/Inputs --maybe-narrow -style=cast
// RUN: %cuda-vectorize -no-verify -style=cast %s -- -I%harness -I%S/Inputs \
// RUN:   | FileCheck %s --implicit-check-not='is proved'

#include "harness.h"
#include "library.h"
#include <algorithm>
#include <memory>
#include <numeric>

static float *floats() {
  float *p;
  cudaMalloc(&p, 4096);
  track(p, 4096);
  return p;
}

// CHECK: libraries.cu:[[@LINE+3]]:{{.*}}alignment is proved
static __global__ void inSight(float *p) {
  for (int k = 0; k < 4; ++k)
    p[4 * threadIdx.x + k] *= 2;
}

static __global__ void byLambda(float *p) {
  for (int k = 0; k < 4; ++k)
    p[4 * threadIdx.x + k] *= 2;
}
struct Gpu {
  static void scale(float *p) { byLambda<<<1, 32>>>(p); }
};

static __global__ void byOverload(float *p) {
  for (int k = 0; k < 4; ++k)
    p[4 * threadIdx.x + k] *= 2;
}
static void scale(float *p) { byOverload<<<1, 32>>>(p); }
static void scale(int *) {}
template <class T> struct Job {
  Job(T *p) { scale(p + 129); }
};

static __global__ void byTemplate(float *p) {
  for (int k = 0; k < 4; ++k)
    p[4 * threadIdx.x + k] *= 2;
}
template <class T> struct Row {
  static void run(T *p) { byTemplate<<<1, 32>>>(p); }
};

static __global__ void byNestedClass(float *p) {
  for (int k = 0; k < 4; ++k)
    p[4 * threadIdx.x + k] *= 2;
}
struct Config {
  struct Stage {
    static void run(float *p) { byNestedClass<<<1, 32>>>(p); }
  };
};

struct Overwrite {
  __device__ void operator()(int &to, int from) const { to = from; }
};
struct OverwriteWithOdd {
  __device__ void operator()(int &to, int from) const {
    if (from & 1)
      to = from;
  }
};
template <class Rule> static __global__ void merge(int *out, const int *in) {
  for (int k = 0; k < 4; ++k)
    Rule()(out[4 * threadIdx.x + k], in[4 * threadIdx.x + k]);
}
template <class Rule> static int *merged(int *to) {
  merge<Rule><<<1, 8>>>(to, buffer<int>(32));
  return to;
}
template <class Rule> struct Merger {
  Merger(int *to) : result(merged<Rule>(to)) {}
  int *result;
};

// Neither type may become aligned.
struct Texel {
  float u, v, w, a;
};
struct Normal {
  float x, y, z, w;
};
template <class T> static T *records() {
  T *p;
  cudaMalloc(&p, 512);
  track(p, 512);
  return p;
}
static __global__ void copyTexels(Texel *out, const Texel *in) { out[threadIdx.x] = in[threadIdx.x]; }
static __global__ void copyNormals(Normal *out, const Normal *in) { out[threadIdx.x] = in[threadIdx.x]; }

static __global__ void byOperator(float *p) {
  for (int k = 0; k < 4; ++k)
    p[4 * threadIdx.x + k] *= 2;
}
static __global__ void byFriend(float *p) {
  for (int k = 0; k < 4; ++k)
    p[4 * threadIdx.x + k] *= 2;
}
struct Spans {
  static void add(float *p) { byOperator<<<1, 32>>>(p); }
  static void trade(float *p) { byFriend<<<1, 32>>>(p); }
};
template <class T> struct Span {
  T *p;
  template <class U> friend void swap(Span<U> &, Span<U> &);
};
template <class U> void swap(Span<U> &a, Span<U> &) { Spans::trade(a.p); }
template <class T> static Span<T> operator+(Span<T> a, Span<T> b) {
  Spans::add(b.p);
  return a;
}

static __global__ void byTraits(float *p) {
  for (int k = 0; k < 4; ++k)
    p[4 * threadIdx.x + k] *= 2;
}
struct Applier {
  static void twice(float *p) { byTraits<<<1, 32>>>(p); }
};
template <class T> struct rows::Traits {
  static void apply(T *p) { Applier::twice(p); }
};

static __global__ void byAlias(float *p) {
  for (int k = 0; k < 4; ++k)
    p[4 * threadIdx.x + k] *= 2;
}
struct Picked {
  static void go(float *p) { byAlias<<<1, 32>>>(p); }
};
template <> struct rows::Pick<float> {
  using type = Picked;
};

static __global__ void byMember(float *p) {
  for (int k = 0; k < 4; ++k)
    p[4 * threadIdx.x + k] *= 2;
}
struct Launcher {
  static void launch(float *p) { byMember<<<1, 32>>>(p); }
};
template <class T> void rows::Runner<T>::go(T *p) { Launcher::launch(p); }

int main() {
  inSight<<<1, 32>>>(floats());
  checkpoint("seen");

  const int starts[] = {129};
  float *p = floats();
  Gpu::scale(p);
  std::for_each(starts, starts + 1, [p](auto at) { Gpu::scale(p + at); });
  checkpoint("generic-lambda");

  int onHost[200];
  scale(floats());
  Job<int> seen(onHost);
  auto job = std::make_unique<Job<float>>(floats());
  checkpoint("overload");

  Row<float>::run(floats());
  rows::shifted<Row>(floats());
  checkpoint("template-template");

  Config::Stage::run(floats());
  rows::staged<Config>(floats());
  checkpoint("nested-class");

  merged<Overwrite>(buffer<int>(32));
  auto merger = std::make_unique<Merger<OverwriteWithOdd>>(buffer<int>(32));
  checkpoint("initializer");

  Spans::add(floats());
  Spans::trade(floats());
  Span<float> spans[] = {{floats() + 1}, {floats() + 1}};
  std::accumulate(spans, spans + 1, Span<float>{});
  std::reverse(spans, spans + 2);
  checkpoint("operator-and-friend");

  Applier::twice(floats());
  rows::applied(floats());
  Picked::go(floats());
  rows::picked(floats());
  Launcher::launch(floats());
  rows::ran(floats());
  checkpoint("traits");

  char *blob = buffer<char>(1024);
  Texel *texels = records<Texel>();
  std::for_each(starts, starts + 1, [&](auto) { texels = reinterpret_cast<Texel *>(blob + 4); });
  copyTexels<<<1, 32>>>(records<Texel>(), texels);
  rows::section<Normal>(blob, [](Normal *in) { copyNormals<<<1, 32>>>(records<Normal>(), in); });
  checkpoint("casts");
  return finish();
}
