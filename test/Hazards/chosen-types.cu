// A number type or a width that another build changes also changes what a
// reference binds, how rows lie, and what a store may alias.
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow

#include "harness.h"
#include <cuda_fp16.h>

#ifdef OTHER
typedef float Real;
typedef double Wide;
typedef int Count;
typedef int Small;
typedef unsigned char Index;
#define SECOND 8
#else
typedef double Real;
typedef float Wide;
typedef float Count;
typedef __half Small;
typedef int Index;
#define SECOND 4
#endif
#ifndef FIRST
#define FIRST 4
#endif

template <int Width> __device__ const float &at(const float *p, int i, int j) {
  return ((const float(*)[Width])p)[i][j];
}
template <int A, int B> __global__ void rowsInHelper(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = at<A>(in, i, 0) + at<A>(in, i, 1) + at<B>(in, i, 2) + at<B>(in, i, 3);
}
#define ROWS(p, Width) ((const float(*)[Width])(p))
__global__ void rowsInMacro(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = ROWS(in, FIRST)[i][0] + ROWS(in, FIRST)[i][1] + ROWS(in, SECOND)[i][2] + ROWS(in, SECOND)[i][3];
}

template <class T> __device__ float bump(const float &x, T *p, int i) {
  p[i] += 1;
  return x;
}
template <class T> __global__ void convertedOrBound(float *out, T *a) {
  int i = 4 * threadIdx.x;
  float sum = bump(a[i], a, i);
  sum += bump(a[i + 1], a, i + 1);
  out[threadIdx.x] = sum;
}

template <class T> struct Passed { typedef T type; };
template <> struct Passed<double> { typedef const double &type; };
template <class T> __device__ T bumpAny(typename Passed<T>::type x, T *p, int i) {
  p[i] += 1;
  return x;
}
__device__ Wide bumpWide(Passed<Wide>::type x, Wide *p, int i) {
  p[i] += 1;
  return x;
}
template <class T> __global__ void byTrait(T *out, T *a) {
  int i = 4 * threadIdx.x;
  T sum = bumpAny<T>(a[i], a, i);
  sum += bumpAny<T>(a[i + 1], a, i + 1);
  out[threadIdx.x] = sum;
}
__global__ void byTraitOfAlias(Wide *out, Wide *a) {
  int i = 4 * threadIdx.x;
  Wide sum = bumpWide(a[i], a, i);
  sum += bumpWide(a[i + 1], a, i + 1);
  out[threadIdx.x] = sum;
}

__global__ void updatedByOperator(float *out, const float *in, Small *count, const int *at) {
  float sum = in[2 * (*at + threadIdx.x)];
  *count += (Small)1;
  out[0] = sum + in[2 * (*at + threadIdx.x) + 1];
}
__global__ void storedWithHint(float *out, const float *in, Count *count, const int *at) {
  const int old = *at + threadIdx.x;
  __stcg(count, (Count)1);
  const int now = *at + threadIdx.x;
  out[0] = in[2 * old] + in[2 * now + 1] + now;
}
__global__ void clear(int *p) { *p = 0; }

template <class I> struct Slot {
  I offset;
  __device__ Slot(int given) : offset(given) {}
};
template <class I> __device__ Slot<I> slotOf(int given) { return Slot<I>(given); }
__global__ void truncatedField(float *out, const float *in) {
  const int i = 4 * threadIdx.x;
  auto slot = slotOf<Index>(i);
  out[threadIdx.x] = in[slot.offset] + in[i + 1] + in[i + 2] + in[i + 3];
}

template <class T> T *counterAt(int *at) { return T(1) / T(2) == T(0) ? (T *)at : buffer<T>(1); }

int main() {
  const float *in = buffer<float>(512);
  rowsInHelper<4, SECOND><<<1, 8>>>(buffer<float>(8), in);
  rowsInMacro<<<1, 8>>>(buffer<float>(8), in);
  convertedOrBound<<<1, 8>>>(buffer<float>(8), buffer<Real>(32));
  byTrait<<<1, 8>>>(buffer<Wide>(8), buffer<Wide>(32));
  byTraitOfAlias<<<1, 8>>>(buffer<Wide>(8), buffer<Wide>(32));
  int *at = buffer<int>(1);
  clear<<<1, 1>>>(at);
  updatedByOperator<<<1, 1>>>(buffer<float>(1), in, counterAt<Small>(at), at);
  clear<<<1, 1>>>(at);
  storedWithHint<<<1, 1>>>(buffer<float>(1), in, counterAt<Count>(at), at);
  truncatedField<<<1, 128>>>(buffer<float>(128), in);
  return finish();
}
