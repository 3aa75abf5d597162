// Constants and variables that look alike here, and differ in another build.
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow --wide=sameConstant

#include "harness.h"

#ifdef OTHER
#define SECOND 4
typedef short Element;
#else
#define SECOND 2
typedef float Element;
#endif
#ifndef FIRST
#define FIRST 2
#define REAL float
#endif

template <class T> __device__ const float *row(const float *p, int i, const T *) {
  return p + i * (8 / (int)sizeof(T));
}
template <class T, class U> __global__ void deduced(float *out, const float *in, T *a, U *b) {
  int t = threadIdx.x;
  out[t] = row(in, t, a)[0] + row(in, t, b)[1] + a[t] + b[t];
}
__global__ void deducedFromAliases(float *out, const float *in, REAL *a, Element *b) {
  int t = threadIdx.x;
  out[t] = row(in, t, a)[0] + row(in, t, b)[1] + a[t] + b[t];
}

template <int Width> struct View {
  const float *p;
  __device__ View(const float *all) : p(all + threadIdx.x * Width) {}
};
template <int A, int B> __global__ void constructed(float *out, const float *in) {
  View<A> v = in, direct(in);
  View<B> w = in, other(in);
  out[threadIdx.x] = v.p[0] + w.p[1] + (v.p == w.p);
  out[threadIdx.x] += direct.p[2] + other.p[3] + (direct.p == other.p);
}

template <int A, int B> __global__ void inBlocks(float *out, const float *in) {
  int t = threadIdx.x, i, j;
  { static constexpr int K = A; i = t * K; }
  { static constexpr int K = B; j = t * K; }
  out[t] = in[i] + in[j + 1] + i + j;
}

namespace first { constexpr int pitch = FIRST; }
namespace second { constexpr int pitch = SECOND; }
__global__ void inNamespaces(float *out, const float *in) {
  int t = threadIdx.x, i, j;
  { using namespace first; i = t * pitch; }
  { using namespace second; j = t * pitch; }
  out[t] = in[i] + in[j + 1] + i + j;
}
__global__ void sameConstant(float *out, const float *in) {
  int t = threadIdx.x;
  out[t] = in[t * second::pitch] + in[t * second::pitch + 1];
}

__global__ void shadowed(float *out, const float *in) {
  int j = 0;
  {
#ifdef OTHER
    int j = 0;
#endif
    j = 2 * threadIdx.x + 1;
  }
  int i = 2 * threadIdx.x;
  out[threadIdx.x] = in[i] + in[j] + j + i;
}

int main() {
  const float *in = buffer<float>(32);
  deduced<<<1, 4>>>(buffer<float>(4), in, buffer<float>(4), buffer<Element>(4));
  deducedFromAliases<<<1, 4>>>(buffer<float>(4), in, buffer<REAL>(4), buffer<Element>(4));
  constructed<2, SECOND><<<1, 4>>>(buffer<float>(4), in);
  inBlocks<2, SECOND><<<1, 4>>>(buffer<float>(4), in);
  inNamespaces<<<1, 4>>>(buffer<float>(4), in);
  shadowed<<<1, 4>>>(buffer<float>(4), in);
  checkpoint("namesakes");
  sameConstant<<<1, 4>>>(buffer<float>(4), buffer<float>(32));
  checkpoint("sameConstant");
  return finish();
}
