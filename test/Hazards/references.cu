// What is a copy in this build or instantiation is a reference in another, or
// the other way round, or is reached by code that leaves no trace here.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER -checks=-cuda-vectorize-align-type \
// RUN:   --wide=computed-argument --wide=same-type

#include "harness.h"
#include <type_traits>

struct Quad { float x, y, z, w; };
struct Look {
  __device__ void operator()(int) const {}
  __device__ void operator()(float) const {}
  __device__ void operator()(Quad) const {}
};
struct Touch {
  __device__ void operator()(int &at) const { ++at; }
  __device__ void operator()(float &value) const { value = 0; }
  __device__ void operator()(const Quad &quad) const {
    const_cast<Quad &>(quad).y = 0;
  }
};

#ifdef OTHER
using Visitor = Touch;
using QuadHandle = Quad &;
using FloatHandle = float;
using Wide = double;
__device__ void step(int &at) { ++at; }
#define BY_REFERENCE &
#define WATCH(x) watched = &x
constexpr bool IsOther = true;
#else
using Visitor = Look;
using QuadHandle = Quad;
using FloatHandle = const float &;
using Wide = float;
__device__ void step(int) {}
#define BY_REFERENCE
#define WATCH(x)
constexpr bool IsOther = false;
#endif

// Arguments.

template <class F>
__global__ void indexToFunctor(float *out, const float *in, F visit) {
  int i = 8 * threadIdx.x, j = i;
  visit(i);
  out[threadIdx.x] = in[j] + in[j + 1] + in[i + 2] + in[i + 3];
}
template <class F>
__global__ void elementToFunctor(float *out, float *in, F visit) {
  int i = 4 * threadIdx.x;
  float sum = in[i] + in[i + 1] + in[i + 2];
  visit(in[i + 3]);
  out[threadIdx.x] = sum;
}
template <class F> __global__ void recordToFunctor(Quad *quads, F visit) {
  visit(quads[threadIdx.x]);
}
__global__ void indexToFunction(float *out, const float *in) {
  int i = 8 * threadIdx.x, j = i;
  step(i);
  out[threadIdx.x] = in[j] + in[j + 1] + in[i + 2] + in[i + 3];
}
template <bool Moves>
__device__ void stepIf(std::conditional_t<Moves, int &, int> at) { ++at; }
template <bool Moves>
__global__ void selectedParameter(float *out, const float *in) {
  int i = 8 * threadIdx.x, j = i;
  stepIf<Moves>(i);
  out[threadIdx.x] = in[j] + in[j + 1] + in[i + 2] + in[i + 3];
}
// No reference can change a sum, so this one is rewritten.
template <class F>
__global__ void sumToFunctor(const float *in, F visit) {
  int i = 4 * threadIdx.x;
  visit(in[i] + in[i + 1] + in[i + 2] + in[i + 3]);
}

// Locals.

template <bool Moves>
__global__ void selectedLocal(float *out, const float *in) {
  int i = 8 * threadIdx.x, j = i;
  std::conditional_t<Moves, int &, int> at = i;
  ++at;
  out[threadIdx.x] = in[j] + in[j + 1] + in[i + 2] + in[i + 3];
}
__global__ void localByMacro(float *out, float *in) {
  int i = 4 * threadIdx.x;
  float sum = in[i] + in[i + 1] + in[i + 2];
  float BY_REFERENCE last = in[i + 3];
  last += sum;
  out[threadIdx.x] = last;
}
__global__ void recordByAlias(float *out, Quad *quads) {
  QuadHandle quad = quads[threadIdx.x];
  quad.y += 1;
  out[threadIdx.x] = quad.x + quad.y + quad.z + quad.w;
}
__global__ void boundToTemporary(float *out, const float *in) {
  int i = 4 * threadIdx.x;
  const Wide &first = in[i];
  out[threadIdx.x] = first + in[i + 1] + in[i + 2] + in[i + 3];
}
__global__ void valueElsewhere(float *out, float *in) {
  int i = 4 * threadIdx.x;
  FloatHandle first = in[i];
  in[i] = 0;
  __syncwarp();
  out[threadIdx.x] = in[i + 3] + in[i + 2] + in[i + 1] + first;
}
// This reference has the element's type in every instantiation.
template <class T> __global__ void sameType(T *out, const T *in) {
  int i = 4 * threadIdx.x;
  const T &first = in[i];
  out[threadIdx.x] = first + in[i + 1] + in[i + 2] + in[i + 3];
}

// Addresses that only the other variant takes.

__global__ void takenByMacro(float *out, const float *in) {
  int spare = 0, *watched = &spare, i = 8 * threadIdx.x;
  WATCH(i);
  int j = i;
  ++*watched;
  out[threadIdx.x] = in[j] + in[j + 1] + in[i + 2] + in[i + 3];
}
template <bool Watches>
__global__ void takenInDiscardedBranch(float *out, const float *in) {
  int spare = 0, *watched = &spare, i = 8 * threadIdx.x;
  if constexpr (Watches)
    watched = &i;
  int j = i;
  ++*watched;
  out[threadIdx.x] = in[j] + in[j + 1] + in[i + 2] + in[i + 3];
}
__global__ void takenByCapture(float *out, const float *in) {
  int i = 8 * threadIdx.x;
#ifdef OTHER
  auto next = [&] { return ++i + 1; };
#else
  auto next = [] { return 1; };
#endif
  int j = i;
  next();
  out[threadIdx.x] = in[j] + in[j + 1] + in[i + 2] + in[i + 3];
}

static void run(const char *label, void (*kernel)(float *, const float *)) {
  kernel<<<1, 8>>>(buffer<float>(8), buffer<float>(72));
  checkpoint(label);
}

int main() {
  indexToFunctor<<<1, 8>>>(buffer<float>(8), buffer<float>(72), Visitor());
  checkpoint("index-to-functor");
  elementToFunctor<<<1, 8>>>(buffer<float>(8), buffer<float>(32), Visitor());
  checkpoint("element-to-functor");
  recordToFunctor<<<1, 8>>>(buffer<Quad>(8), Visitor());
  checkpoint("record-to-functor");
  run("index-to-function", indexToFunction);
  run("selected-parameter", selectedParameter<IsOther>);
  sumToFunctor<<<1, 8>>>(buffer<float>(32), Look());
  checkpoint("computed-argument");

  run("selected-local", selectedLocal<IsOther>);
  localByMacro<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("local-by-macro");
  recordByAlias<<<1, 8>>>(buffer<float>(8), buffer<Quad>(8));
  checkpoint("record-by-alias");
  valueElsewhere<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("value-elsewhere");
  run("temporary", boundToTemporary);
  run("same-type", sameType<float>);

  run("taken-by-macro", takenByMacro);
  run("taken-in-discarded-branch", takenInDiscardedBranch<IsOther>);
  run("taken-by-capture", takenByCapture);
  return finish();
}
