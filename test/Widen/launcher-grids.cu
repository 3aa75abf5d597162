// Launchers that work out their grids in other ways, and lambdas in templates.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness --extended-lambda
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -ptx -I%harness --extended-lambda %t/fixed.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=helped --wide=capped --narrow=cut

// PTX-DAG: ld.global.v4.f32
// PTX-DAG: ld.global.v4.{{[bu]}}32

#include "harness.h"
#include <algorithm>

static int blocksFor(int count, int block) { return (count - 1) / block + 1; }

template <class Body> __global__ void runBounded(int count, Body body) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    body(i);
}
template <class Body> __global__ void runStriding(int count, Body body) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
    body(i);
}

template <class Body> void forEach(int count, Body body) {
  int block = 64;
  runBounded<<<blocksFor(count, block), block>>>(count, body);
}
// CHECK-LABEL: void addTo(
// CHECK: forEach(chunks.count,
template <class T> static void addTo(T *out, const T *in, int n) {
  forEach(n, [=] __device__(int i) { out[i] += in[i]; });
}

template <class Body> void forAll(int count, Body body) {
  runStriding<<<std::min(count / 64 + 1, 3), 64>>>(count, body);
}
// CHECK-LABEL: void doubled(
// CHECK: forAll(chunks.count,
void doubled(float *data, int n) {
  forAll(n, [=] __device__(int i) { data[i] *= 2; });
}

// Without a loop, the cap leaves indices out.
template <class Body> void forSome(int count, Body body) {
  runBounded<<<std::min(count / 64 + 1, 3), 64>>>(count, body);
}
// CHECK-LABEL: void partly(
// CHECK-NOT: cuvec
void partly(float *data, int n) {
  forSome(n, [=] __device__(int i) { data[i] *= 2; });
}

int main() {
  addTo(buffer<float>(1001), buffer<float>(1001), 1001);
  addTo(buffer<int>(1001), buffer<int>(1001, 1), 1001);
  checkpoint("helped");
  doubled(buffer<float>(1001), 1001);
  checkpoint("capped");
  partly(buffer<float>(1001), 1001);
  checkpoint("cut");
  return finish();
}
