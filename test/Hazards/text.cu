// What an edit's own text can break: strings, names and the project's macros.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --both=-DNDEBUG --wide=plain-argument --wide=own-assert \
// RUN:   --wide=thread-local --wide=wchar-t --wide=static-cast

#include <assert.h>
#undef assert
#define assert(ok) ((ok) ? (void)0 : __builtin_trap())

#include "harness.h"

#define PLUS_ITS_LENGTH(e) ((e) + sizeof(#e))
__global__ void quoted(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = PLUS_ITS_LENGTH(in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3]);
}

#define PLUS_ONE(e) ((e) + 1)
__global__ void unquoted(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = PLUS_ONE(in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3]);
}

// A copy is named after its array and its index, which here make keywords.

struct Point {
  float x, y;
};
__global__ void threadLocal(float *out, const Point *thread) {
  int local = threadIdx.x;
  out[local] = thread[local].x * thread[local].y;
}
__global__ void wideCharacter(float *out, const Point *wchar) {
  int t = threadIdx.x;
  out[t] = wchar[t].x * wchar[t].y;
}
__global__ void staticCast(float *out, const Point *static_) {
  int cast = threadIdx.x;
  out[cast] = static_[cast].x * static_[cast].y;
}

// No local of this type can be declared.
struct Base {
  float x, y, z, w;

protected:
  ~Base() = default;
};
__global__ void indestructible(float *out, Base *in) {
  int i = threadIdx.x;
  out[i] = in[i].x + in[i].y + in[i].z;
}

__global__ void increment(int *a) {
  for (int k = 0; k < 4; ++k)
    a[4 * threadIdx.x + k] += 1;
}
bool launchIncrement(int *a) {
  increment<<<1, 8>>>(a);
  return true;
}

int main() {
  quoted<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("quoted-argument");
  unquoted<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
  checkpoint("plain-argument");
  threadLocal<<<1, 8>>>(buffer<float>(8), buffer<Point>(8));
  checkpoint("thread-local");
  wideCharacter<<<1, 8>>>(buffer<float>(8), buffer<Point>(8));
  checkpoint("wchar-t");
  staticCast<<<1, 8>>>(buffer<float>(8), buffer<Point>(8));
  checkpoint("static-cast");
  indestructible<<<1, 8>>>(buffer<float>(8), buffer<Base>(8));
  checkpoint("protected-destructor");
  int *counters = buffer<int>(32);
  assert(launchIncrement(counters));
  checkpoint("own-assert");
  return finish();
}
