// Functors and traits that an `#if` specializes: some compute in every build.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=functor --wide=trait
// RUN: %fix-copy -- -I%harness && %fixed-code | FileCheck %s

#include "harness.h"

#define OVER_BLOCK for (int j = threadIdx.x; j < n; j += blockDim.x)

template <class T> struct Plus {
  __device__ T operator()(const T &left, const T &right) const { return left + right; }
};
template <class T> struct Wider {
  using Type = T;
  static constexpr int scale = 2;
};
#ifdef OTHER
template <> struct Plus<short> {
  __device__ short operator()(const short &left, const short &right) const {
    return short(int(left) / 2 + int(right) / 2);
  }
};
template <> struct Wider<short> {
  typedef float Type;
  static constexpr int scale = 3;
};
#endif

// CHECK-LABEL: void functor(
// CHECK: out_j = add(in_j, out_j);
template <class T> __global__ void functor(T *out, const T *in, int n) {
  const Plus<T> add{};
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = add(in[j], out[j]);
}

// CHECK-LABEL: void trait(
// CHECK: out_j = Wide(in_j) / Wider<T>::scale;
template <class T> __global__ void trait(T *out, const T *in, int n) {
  using Wide = typename Wider<T>::Type;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = Wide(in[j]) / Wider<T>::scale;
}

// CHECK-LABEL: struct ByThread
// CHECK-NOT: cuvec
template <class T> struct ByThread { __device__ T operator()(T x) const { return x; } };
template <class T> struct ByField { __device__ T operator()(T x) const { return x; } };
template <class T> struct ByBase { __device__ T operator()(T x) const { return x; } };
template <class T> struct ByMember { __device__ T apply(T x) const { return x; } };
template <class T> struct BySeenMember { __device__ T operator()(T x) const { return x; } };
template <class T> struct ByReference { __device__ T operator()(T x) const { return x; } };
template <class Inner> struct Applies {
  __device__ short operator()(short x) const { return Inner()(x); }
};
template <class T, unsigned Bits> struct ByParameter { __device__ int operator()(int x) const { return x; } };
template <class T> struct ByPattern { using Type = short; };
struct Noisy {
  short value;
  __device__ Noisy(short x) : value(x + threadIdx.x) {}
  __device__ operator short() const { return value; }
};
struct Dither { __device__ short operator()(short x) const { return x + threadIdx.x; } };
template <> __device__ short BySeenMember<short>::operator()(short x) const { return x + threadIdx.x; }
#ifdef OTHER
template <> struct ByThread<short> {
  __device__ short operator()(short x) const { return x + threadIdx.x; }
};
template <> struct ByField<short> {
  short calls = 0;
  __device__ short operator()(short x) { return x + ++calls; }
};
template <unsigned int Bits> struct ByParameter<short, Bits> {
  __device__ int operator()(int &x) const { return x += Bits; }
};
template <class T> struct ByPattern<T *> { using Type = T; };
template <> struct ByBase<short> : Dither {};
template <> __device__ short ByMember<short>::apply(short x) const { return x + threadIdx.x; }
template <> struct BySeenMember<int> { __device__ int operator()(int x) const { return -x; } };
template <> struct ByReference<short> { __device__ short operator()(short &x) const { return ++x; } };
template <> struct Applies<int> { __device__ short operator()(short x) const { return x; } };
#endif

template <class T> __global__ void calls(T *out, T *in, int n) {
  OVER_BLOCK out[j] = ByThread<T>()(in[j]);
  __syncthreads();
  ByField<T> counts;
  OVER_BLOCK out[j] += counts(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += ByBase<T>()(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += ByMember<T>().apply(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += BySeenMember<T>()(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += ByReference<T>()(in[j]);
  __syncthreads();
  int state = 0;
  OVER_BLOCK out[j] += in[j] + ByParameter<T, 2>()(state);
  __syncthreads();
  OVER_BLOCK out[j] += ByPattern<Noisy *>::Type(in[j]);
  __syncthreads();
  OVER_BLOCK out[j] += Applies<Dither>()(in[j]);
}

int main() {
  const int n = opaque(1024);
  functor<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  checkpoint("functor");
  trait<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  checkpoint("trait");
  calls<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  return finish();
}
