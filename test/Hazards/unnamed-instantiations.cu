// A launch may stand in a function that no expression of the project names.
// A library or another build then instantiates the kernel out of sight.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen -whole-program \
// RUN:   --rebuild=-DMODE=1 --wide=direct-call

#include "harness.h"
#include <memory>
#include <numeric>
#include <tuple>
#include <type_traits>

#ifndef MODE
#define MODE 0
#endif

struct Twice {
  __device__ float operator()(float x) const { return 2 * x; }
};
struct PlusThread {
  __device__ float operator()(float x) const { return x + threadIdx.x; }
};
using Chosen = std::conditional_t<MODE == 0, Twice, PlusThread>;

constexpr int Count = 512;

template <class Op> __global__ void inherited(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = Op()(in[i]);
}
template <class Op> struct Base {
  Base(float *out, const float *in) { inherited<Op><<<16, 32>>>(out, in, Count); }
};
template <class Op> struct Derived : Base<Op> {
  using Base<Op>::Base;
};

template <class Op> __global__ void implicit(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = Op()(in[i]);
}
template <class Op> struct Member {
  Member() { implicit<Op><<<16, 32>>>(buffer<float>(Count), buffer<float>(Count), Count); }
};
template <class Op> struct Owner {
  Member<Op> member;
};

template <class Op> __global__ void byLibrary(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = Op()(in[i]);
}
template <class Op> struct Job {
  Job(float *out, const float *in) { byLibrary<Op><<<16, 32>>>(out, in, Count); }
};

template <class Op> __global__ void byOperator(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = Op()(in[i]);
}
template <class Op> struct Step {};
template <class Op> float *operator+(float *in, Step<Op>) {
  float *out = buffer<float>(Count);
  byOperator<Op><<<16, 32>>>(out, in, Count);
  return out;
}

template <class Op> __global__ void byConversion(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = Op()(in[i]);
}
template <class Op> struct Table {
  Table(int n) { byConversion<Op><<<16, 32>>>(buffer<float>(n), buffer<float>(n), n); }
};
struct Engine {
  Engine(const Table<PlusThread> &) {}
};

template <class Op> __global__ void byBinding(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = Op()(in[i]);
}
template <class Op> void apply(Op) {
  byBinding<Op><<<16, 32>>>(buffer<float>(Count), buffer<float>(Count), Count);
}

template <class Op> __global__ void byAllocation(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = Op()(in[i]);
}
template <class Op> struct Pooled {
  static void *operator new(size_t bytes) {
    byAllocation<Op><<<16, 32>>>(buffer<float>(Count), buffer<float>(Count), Count);
    return ::operator new(bytes);
  }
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
template <class Rule> __global__ void merge(int *out, const int *in) {
  int i = threadIdx.x;
  for (int k = 0; k < 4; ++k)
    Rule()(out[4 * i + k], in[4 * i + k]);
}
template <class Rule> struct Merger {
  Merger() { merge<Rule><<<1, 8>>>(buffer<int>(32), buffer<int>(32)); }
};

template <class Op> __global__ void named(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = Op()(in[i]);
}
template <class Op> struct Direct {
  Direct(float *out, const float *in) { named<Op><<<16, 32>>>(out, in, Count); }
};

int main() {
  Base<Twice> base(buffer<float>(Count), buffer<float>(Count));
  Derived<Chosen> derived(buffer<float>(Count), buffer<float>(Count));
  checkpoint("using-declaration");
  Owner<Chosen> owner;
  checkpoint("generated-constructor");
  Job<Twice> first(buffer<float>(Count), buffer<float>(Count));
  auto second = std::make_unique<Job<PlusThread>>(buffer<float>(Count), buffer<float>(Count));
  checkpoint("library");
  Step<PlusThread> steps[2];
  std::accumulate(steps, steps + 2, buffer<float>(Count) + Step<Twice>());
  checkpoint("library-operator");
  Table<Twice> table(Count);
  auto engine = std::make_unique<Engine>(Count);
  checkpoint("library-conversion");
  auto [op, count] = std::tuple<Chosen, int>();
  apply(op);
  checkpoint("tuple");
  ::delete new Pooled<Chosen>;
  checkpoint("operator-new");
  merge<Overwrite><<<1, 8>>>(buffer<int>(32), buffer<int>(32));
  auto merger = std::make_unique<Merger<OverwriteWithOdd>>();
  checkpoint("library-alone");
  Direct<Twice> direct(buffer<float>(Count), buffer<float>(Count));
  checkpoint("direct-call");
  return finish();
}
