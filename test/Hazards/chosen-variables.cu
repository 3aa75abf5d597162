// A macro may name another variable in another build, or a wider number type.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -style=cast -whole-program --rebuild=-DOTHER --maybe-narrow
// RUN: %cuda-vectorize -checks='-*,*-align-type' -whole-program %s -- -I%harness 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// CHECK: warning: alignas(2 * sizeof(T)) on 'Pair'

#include "harness.h"

#ifdef OTHER
#define PADDED source
#define TARGET from
typedef double Real;
#else
#define PADDED spare
#define TARGET to
typedef float Real;
#endif

static __global__ void afterPadding(float *out, const float *in) {
  for (int k = 0; k < 4; ++k)
    out[4 * threadIdx.x + k] = in[4 * threadIdx.x + k] + 1;
}
static void pad() {
  float *out, *source, *spare;
  cudaMalloc(&out, 256);
  cudaMalloc(&source, 256);
  cudaMalloc(&spare, 256);
  track(out, 256);
  track(source, 256);
  track(spare, 256);
  PADDED += 1;
  afterPadding<<<1, 8>>>(out, source);
}

struct Buffer {
  float *values;
  Buffer() {
    cudaMalloc(&values, 256);
    track(values, 256);
  }
  float *data() const { return values; }
};
static __global__ void reverse(float *out, const float *in) {
  for (int k = 0; k < 4; ++k)
    out[4 * threadIdx.x + k] = in[4 * threadIdx.x + 3 - k] + 1;
}

template <class T> struct Quad { T x, y, z, w; };
template <class T> struct Payload { T re, im; };
template <class T> struct Pair { T re, im; };
static __global__ void copyQuad(Quad<Real> *p) { p[threadIdx.x] = p[threadIdx.x + 4]; }
static __global__ void copyPayload(Payload<Real> *p) { p[threadIdx.x] = p[threadIdx.x + 4]; }
static __global__ void copyPair(Pair<Real> *p) { p[threadIdx.x] = p[threadIdx.x + 4]; }
static void copy() {
  char *bytes;
  cudaMalloc(&bytes, 256);
  track(bytes, 256);
  copyQuad<<<1, 4>>>((Quad<Real> *)bytes);
  copyPayload<<<1, 4>>>((Payload<Real> *)(bytes + 8));
  copyPair<<<1, 4>>>((Pair<Real> *)(bytes + 16));
}

int main() {
  pad();
  Buffer from, to;
  reverse<<<1, 8>>>(TARGET.data(), from.data());
  copy();
  return finish();
}
