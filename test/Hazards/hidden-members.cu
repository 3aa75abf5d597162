// Another build gives an accessor a rival that reads the thread's position.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks='*-widen' --rebuild=-DOTHER --maybe-narrow

#include "harness.h"

#define ODD (4096 * int(threadIdx.x & 1))
#define SPECIALIZE template <>
#ifdef OTHER
typedef long Index;
#define EXTRA __device__ float &byMacro(int i) { return p[i + ODD]; }
#else
typedef int Index;
#define EXTRA
#endif

struct Mixin {
#ifdef OTHER
  static __device__ int inBase(int i) { return i + ODD; }
#endif
};
struct Outer {
  static __device__ int inBase(int i) { return i; }
  static __device__ int inNested(int i) { return i; }
  struct Mixed : Mixin {
    float *p;
    __device__ float &at(int i) { return p[inBase(i)]; }
  };
  struct Late;
};
struct Outer::Late {
  float *p;
#ifdef OTHER
  static __device__ int inNested(int i) { return i + ODD; }
#endif
  __device__ float &at(int i) { return p[inNested(i)]; }
};

struct Base {
  float *p;
  __device__ float &byMacro(int i) { return p[i]; }
  __device__ float &byIndex(int i) { return p[i]; }
};
struct Extended : Base { EXTRA };
struct Overloaded : Base {
  using Base::byIndex;
  __device__ float &byIndex(long i) { return p[i + ODD]; }
  __device__ float &at(Index i) { return byIndex(i); }
};

template <class T> struct Sealed {
  float *p;
  __device__ float &sealed(int i) { return p[i]; }
};
template <class T> struct Aliased {
  float *p;
  __device__ float &aliased(int i) { return p[i]; }
};
typedef Aliased<float> Alias;
#ifdef OTHER
template <> struct alignas(8) Sealed<float> final {
  float *p;
  __device__ float &sealed(int i) { return p[i + ODD]; }
};
SPECIALIZE __device__ float &Alias::aliased(int i) { return p[i + ODD]; }
#endif

static __global__ void mixed(Outer::Mixed v) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  v.at(i) = i;
}
static __global__ void late(Outer::Late v) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  v.at(i) = i;
}
static __global__ void extended(Extended v) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  v.byMacro(i) = i;
}
static __global__ void overloaded(Overloaded v) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  v.at(i) = i;
}
static __global__ void specializedClass(Sealed<float> v) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  v.sealed(i) = i;
}
static __global__ void specializedMember(Alias v) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  v.aliased(i) = i;
}

// The elements' type is that of the second base.
template <int> struct Tag {};
template <class T, int N> struct Slot {
  T *p;
  __device__ T &operator()(Tag<N>, int i) { return p[i]; }
};
template <class A, class B> struct Pair : Slot<A, 0>, Slot<B, 1> {
  using Slot<A, 0>::operator();
  using Slot<B, 1>::operator();
};
template <class A, class B> static __global__ void second(Pair<A, B> v) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  v(Tag<1>(), i) = i;
}
#ifdef OTHER
typedef short First;
#else
typedef float First;
#endif

template <class View> View make() {
  View view;
  view.p = buffer<float>(8192);
  return view;
}

int main() {
  mixed<<<128, 32>>>(make<Outer::Mixed>());
  late<<<128, 32>>>(make<Outer::Late>());
  checkpoint("nested");
  extended<<<128, 32>>>(make<Extended>());
  overloaded<<<128, 32>>>(make<Overloaded>());
  checkpoint("heirs");
  specializedClass<<<128, 32>>>(make<Sealed<float>>());
  specializedMember<<<128, 32>>>(make<Alias>());
  checkpoint("specializations");
  second<<<128, 32>>>(Pair<First, float>{{nullptr}, {buffer<float>(4096)}});
  checkpoint("bases");
  return finish();
}
