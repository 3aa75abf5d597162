// Another build's choice reaches a kernel by a way that names no macro there.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DMODE=1 --wide=unchosen
// RUN: %compare-on-cpu %s --rebuild=-DMODE=1 -checks=cuda-vectorize-widen \
// RUN:   -whole-program --wide=unchosen

#include "harness.h"
#include <type_traits>

#ifndef MODE
#define MODE 0
#endif
#define ARRAYS buffer<float>(64), buffer<float>(256)

// Instantiations that no call spells out.

template <int Mode> struct Order {
  static __device__ int at(int i, int c) { return 2 * i + c; }
};
template <> struct Order<1> {
  static __device__ int at(int i, int c) { return 64 * c + i; }
};
template <class O> static __global__ void byVariable(float *out, const float *in) {
  out[threadIdx.x] = in[O::at(threadIdx.x, 0)] - in[O::at(threadIdx.x, 1)];
}
template <class O> static __global__ void byInheritedAlias(float *out, const float *in) {
  out[threadIdx.x] = in[O::at(threadIdx.x, 0)] - in[O::at(threadIdx.x, 1)];
}
template <class O> static __global__ void byVirtual(float *out, const float *in) {
  out[threadIdx.x] = in[O::at(threadIdx.x, 0)] - in[O::at(threadIdx.x, 1)];
}
template <class O> static __global__ void byDestructor(float *out, const float *in) {
  out[threadIdx.x] = in[O::at(threadIdx.x, 0)] - in[O::at(threadIdx.x, 1)];
}
template <class O> static __global__ void byExplicit(float *out, const float *in) {
  out[threadIdx.x] = in[O::at(threadIdx.x, 0)] - in[O::at(threadIdx.x, 1)];
}

template <int Mode> static void startVariable() { byVariable<Order<Mode>><<<1, 64>>>(ARRAYS); }
template <int Mode> static constexpr auto entry = &startVariable<Mode>;

template <int Mode> struct Traits { using Chosen = Order<Mode>; };
struct Application : Traits<MODE> {
  void start() { byInheritedAlias<Chosen><<<1, 64>>>(ARRAYS); }
};

namespace {
struct Task { virtual void start() = 0; };
template <int Mode> struct Job : Task {
  void start() override { byVirtual<Order<Mode>><<<1, 64>>>(ARRAYS); }
};
template <int Mode> struct Flush {
  ~Flush() { byDestructor<Order<Mode>><<<1, 64>>>(ARRAYS); }
};
} // namespace

template <int Mode> void startExplicit() { byExplicit<Order<Mode>><<<1, 64>>>(ARRAYS); }
template void startExplicit<MODE>();

template <bool Biased> static __global__ void byTable(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float value = in[j];
    if constexpr (Biased)
      value += threadIdx.x;
    out[j] = value;
  }
}
template <bool Biased> struct Table {
  static constexpr void (*kernel)(float *, const float *, int) = byTable<Biased>;
};

// An object whose type is chosen, and whose method does nothing here.

struct Keep { __device__ void visit(float *) const {} };
struct Damp { __device__ void visit(float *pair) const { pair[1] /= 2; } };
template <int Mode> __device__ auto makeVisitor() {
  if constexpr (Mode == 0)
    return Keep();
  else
    return Damp();
}
__global__ void byResult(float *out, float *in) {
  auto visitor = makeVisitor<MODE>();
  const float first = in[2 * threadIdx.x];
  visitor.visit(in + 2 * threadIdx.x);
  out[threadIdx.x] = first + in[2 * threadIdx.x + 1];
}
struct Settings { std::conditional_t<MODE == 0, Keep, Damp> visitor; };
__global__ void byField(float *out, float *in, Settings settings) {
  const float first = in[2 * threadIdx.x];
  settings.visitor.visit(in + 2 * threadIdx.x);
  out[threadIdx.x] = first + in[2 * threadIdx.x + 1];
}

// Members of a base that is chosen.

struct Near { static constexpr int gap = 1; };
struct Far { static constexpr int gap = 2; };
template <int Mode> struct Spacing { using Gap = Near; };
template <> struct Spacing<1> { using Gap = Far; };
struct Slope : Spacing<MODE> {
  __device__ float of(const float *in, int i) const { return in[4 * i] - in[4 * i + Gap::gap]; }
};
__global__ void byInheritedType(float *out, const float *in) {
  out[threadIdx.x] = Slope().of(in, threadIdx.x);
}
struct Mesh : Order<MODE> {
  struct Edge {
    __device__ float of(const float *in, int i) const { return in[at(i, 0)] - in[at(i, 1)]; }
  };
};
__global__ void byInheritedFunction(float *out, const float *in, Mesh mesh) {
  out[threadIdx.x] = in[mesh.at(threadIdx.x, 0)] - in[mesh.at(threadIdx.x, 1)];
}
__global__ void byNestedClass(float *out, const float *in) {
  out[threadIdx.x] = Mesh::Edge().of(in, threadIdx.x);
}

__global__ void unchosen(float *out, const float *in) {
  out[threadIdx.x] = in[2 * threadIdx.x] - in[2 * threadIdx.x + 1];
}

int main() {
  entry<MODE>();
  checkpoint("variable");
  Application().start();
  checkpoint("inherited-alias");
  Job<MODE> job;
  static_cast<Task &>(job).start();
  checkpoint("virtual");
  { Flush<MODE> flush; }
  checkpoint("destructor");
  startExplicit<MODE>();
  checkpoint("explicit");
  const auto kernel = Table<MODE == 1>::kernel;
  kernel<<<1, 32>>>(buffer<float>(256), buffer<float>(256), opaque(256));
  checkpoint("table");
  byResult<<<1, 64>>>(ARRAYS);
  byField<<<1, 64>>>(ARRAYS, Settings());
  checkpoint("visitors");
  byInheritedType<<<1, 64>>>(ARRAYS);
  byInheritedFunction<<<1, 64>>>(ARRAYS, Mesh());
  byNestedClass<<<1, 64>>>(ARRAYS);
  checkpoint("bases");
  unchosen<<<1, 64>>>(ARRAYS);
  checkpoint("unchosen");
  return finish();
}
