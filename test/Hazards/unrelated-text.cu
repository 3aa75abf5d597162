// Skipped text blocks a rewrite only if it can change what the kernel does.
// RUN: %fix-copy -no-verify -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DOTHER --maybe-narrow

#include "harness.h"
#include <cuda_fp16.h>

#define RANGE(Name, Step)                                                      \
  struct Name {                                                                \
    struct Step {                                                              \
      int index;                                                               \
      __device__ Step(int index) : index(index) {}                             \
      __device__ int operator*() const { return index; }                       \
      __device__ void operator++() { index += blockDim.x; }                    \
      __device__ bool operator!=(const Step &end) const { return index < end.index; } \
    };                                                                         \
    int last;                                                                  \
    __device__ Step begin() const { return Step(threadIdx.x); }                \
    __device__ Step end() const { return Step(last); }                         \
  }
RANGE(Range, iterator);

#ifdef OTHER
struct Quad { float lanes[4]; };
inline Quad operator*(const Quad &left, const Quad &) { return left; }
inline bool operator!=(const Quad &, const Quad &) { return false; }
typedef Quad *iterator;
// So is a parameter of the toolkit's `__hadd` called.
Quad *a;
#endif

#if 0
template <class T> bool operator!=(T &, T &);
void launchFill(short *out) { fill<<<1, 32>>>(out, 32); }
#endif

#undef DOCUMENTATION
#ifdef DOCUMENTATION
template <class T> int operator*(T &);
#endif

// CHECK-LABEL: void walk(
// CHECK: cuvec::share
__global__ void walk(short *out, const short *in, int n) {
  for (int j : Range{n})
    out[j] = in[j];
}

// CHECK-LABEL: void twice(
// CHECK: .share(
__global__ void twice(half *out, const half *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = __hadd(in[j], in[j]);
}

// CHECK-LABEL: void fill({{.*}}, cuvec::Grid grid)
static __global__ void fill(short *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}

// A free operator that takes the object as it is may beat the member.
struct Named {
  __device__ short operator-(short by) const { return by; }
};
struct Aliased {
  __device__ short operator+(short by) const { return by; }
};
using Alias = Aliased;
struct Generic {
  __device__ short operator^(short by) const { return by; }
  __device__ short operator|(short by) const { return by; }
  __device__ short operator<<(short by) const { return by; }
  __device__ short operator>>(short by) const { return by; }
};
#define FOR_ANY template <class Any>
#ifdef OTHER
__device__ short operator-(Named &, short by) { return by + threadIdx.x; }
__device__ short operator+(Alias &, short by) { return by + threadIdx.x; }
FOR_ANY __device__ auto operator^(Any &any, short by) -> decltype(any.operator^(by)) { return by + threadIdx.x; }
__device__ short operator bitor(Generic &, short by) { return by + threadIdx.x; }
__device__ short (operator<<)(Generic &, short by) { return by + threadIdx.x; }
using Chosen = Generic;
#else
using Chosen = Named;
#endif
__device__ short operator>>(Chosen &, short by) { return by + threadIdx.x; }

// CHECK-LABEL: void rivalled(
// CHECK-NOT: cuvec::
__global__ void rivalled(short *out, const short *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    Named named;
    out[j] = named - in[j];
  }
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    Aliased aliased;
    out[n + j] = aliased + in[j];
  }
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    Generic generic;
    out[2 * n + j] = generic ^ in[j];
  }
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    Generic generic;
    out[3 * n + j] = generic | in[j];
  }
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    Generic generic;
    out[4 * n + j] = generic << in[j];
  }
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    Generic generic;
    out[5 * n + j] = generic >> in[j];
  }
}

// CHECK-LABEL: int main(
int main() {
  const int n = opaque(1024);
  walk<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  twice<<<1, 32>>>(buffer<half>(n), buffer<half>(n), n);
  fill<<<n / 64, 64>>>(buffer<short>(n), n);
  rivalled<<<1, 32>>>(buffer<short>(6 * n), buffer<short>(n), n);
  checkpoint("all");
  return finish();
}
