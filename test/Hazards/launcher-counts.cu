// Another build's kernel may take the count in a narrower type.
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DSHORT --maybe-narrow

#include "harness.h"

#ifdef SHORT
using Count = unsigned short;
#else
using Count = int;
#endif
template <class Body> __global__ void run(Count n, Body body) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) body(i);
}
template <class Body> void forEach(int n, Body body) { run<<<(n + 63) / 64, 64>>>(n, body); }
void twice(float *out, const float *in, int n) {
  forEach(n, [=] __device__(int i) { out[i] = 2 * in[i]; });
}

int main() {
  twice(buffer<float>(70000), buffer<float>(70000), opaque(70000));
  return finish();
}
