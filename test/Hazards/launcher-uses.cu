// Another build may use a launcher's count, or a lambda's name, once more.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DOTHER --wide=plain

#ifndef OTHER
#define NDEBUG
#endif
#include "harness.h"
#include <cassert>

template <class Body> __global__ void run(int n, Body body) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    body(i);
}
template <class Body> void forEach(int n, Body body) {
  run<<<(n + 63) / 64, 64>>>(n, body);
}
template <class Body> void forTiles(int n, Body body) {
  assert(n % 64 == 0);
  run<<<(n + 63) / 64, 64>>>(n, body);
}

#ifdef OTHER
#define REDO_HALO() forEach(8, add)
#else
#define REDO_HALO() (void)0
#endif

void byTiles(float *out, const float *in, int n) {
  forTiles(n, [=] __device__(int i) { out[i] = 2 * in[i]; });
}
void withHalo(float *out, const float *in, int n) {
  auto add = [=] __device__(int i) { out[i] += in[i]; };
  forEach(n, add);
  REDO_HALO();
}
void plain(float *out, const float *in, int n) {
  forEach(n, [=] __device__(int i) { out[i] = 2 * in[i]; });
}

int main() {
  const int n = opaque(320);
  byTiles(buffer<float>(n), buffer<float>(n), n);
  withHalo(buffer<float>(n), buffer<float>(n), n);
  checkpoint("others");
  plain(buffer<float>(n), buffer<float>(n), n);
  checkpoint("plain");
  return finish();
}
