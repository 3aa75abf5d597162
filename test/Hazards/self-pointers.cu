// Locals that change by way of an address which they hold themselves, or which an
// `assert` hands on in another build.
// RUN: %compare-on-cpu %s --both=-DNDEBUG --rebuild=-UNDEBUG --maybe-narrow

#include "harness.h"
#include <assert.h>

struct Named {
  int v[2];
  int &x = v[0];
  __device__ Named(int a, int b) : v{a, b} {}
};
__global__ void byDefaultInitializer(float *out, const float *in) {
  Named p(2 * threadIdx.x, 0);
  const int old = p.v[0];
  p.x += 1;
  out[threadIdx.x] = in[4 * old] + in[4 * old + 1] + in[4 * p.v[0] + 2] + in[4 * p.v[0] + 3];
}

struct Cursor {
  int at = 0, *own;
  __device__ Cursor() : own(&at) {}
  Cursor(const Cursor &) = delete;
};
struct Cursors {
  Cursor each[2];
  __device__ Cursors() {}
};
__global__ void inMemberArray(float *out, const float *in) {
  Cursors p;
  p.each[0].at = 2 * threadIdx.x;
  const int old = p.each[0].at;
  *p.each[0].own += 1;
  out[threadIdx.x] = in[4 * old] + in[4 * old + 1] + in[4 * p.each[0].at + 2] + in[4 * p.each[0].at + 3];
}
__device__ Cursor start() { return Cursor(); }
__global__ void madeInPlace(float *out, const float *in) {
  Cursor p = start();
  p.at = 2 * threadIdx.x;
  const int old = p.at;
  *p.own += 1;
  out[threadIdx.x] = in[4 * old] + in[4 * old + 1] + in[4 * p.at + 2] + in[4 * p.at + 3];
}

__device__ bool step(int &i) { return ++i > 0; }
__global__ void inAssert(float *out, const float *in) {
  int i = 2 * threadIdx.x;
  const int old = i;
  assert(step(i));
  out[threadIdx.x] = in[4 * old] + in[4 * old + 1] + in[4 * i + 2] + in[4 * i + 3];
}

int main() {
  const float *in = buffer<float>(64);
  byDefaultInitializer<<<1, 8>>>(buffer<float>(8), in);
  inMemberArray<<<1, 8>>>(buffer<float>(8), in);
  madeInPlace<<<1, 8>>>(buffer<float>(8), in);
  inAssert<<<1, 8>>>(buffer<float>(8), in);
  return finish();
}
