// A kernel that other builds reduce to a stub is rewritten as if it had no #if.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=stubbed --narrow=near-misses
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DOLD --maybe-narrow

#include "harness.h"

#ifndef OLD
#define HAS_SHORTS
#endif

// CHECK-LABEL: void add({{.*}}, cuvec::Grid grid) {
// CHECK-NEXT: #ifdef HAS_SHORTS
// CHECK:      cuvec::stage
// CHECK:      });
// CHECK-NEXT: #else
// PTX-DAG: add: loads 16 -> 128, stores 16 -> 128
static __global__ void add(short *out, const short *in, int n) {
#ifdef HAS_SHORTS
  const int i = blockIdx.x * blockDim.x + threadIdx.x;;
  if (i < n)
    out[i] += in[i];
#else
  return;
#endif
}

// CHECK-LABEL: void copy(
// CHECK: .share(cuvec::in_block(),
__global__ void copy(short *__restrict__ out, const short *__restrict__ in, int n) {
#if defined(ANCIENT)
  assert(false && "needs a newer GPU");
#elif !defined(OLD)
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j];
#endif
}

// CHECK-LABEL: void twoBodies(
// CHECK-NOT: cuvec::
static __global__ void twoBodies(short *out, int n) {
#ifdef HAS_SHORTS
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
#else
  if (threadIdx.x == 0)
    out[blockIdx.x] = 2;
#endif
}

static __global__ void goesOn(short *out, int n) {
#ifndef HAS_SHORTS
  if (blockIdx.x % 2)
    return;
#endif
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 3;
}

// A caller's accesses depend on what its callee does.
#define KERNEL __global__
static __device__ void put(short &element) {
#ifdef HAS_SHORTS
  element = 4;
#endif
}
static __global__ void callsStub(short *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    put(out[i]);
}

// CHECK-LABEL: int main(
int main() {
  const int n = opaque(1024);
  add<<<n / 64, 64>>>(buffer<short>(n), buffer<short>(n), n);
  copy<<<1, 32>>>(buffer<short>(n), buffer<short>(n), n);
  checkpoint("stubbed");
  twoBodies<<<n / 64, 64>>>(buffer<short>(n), n);
  goesOn<<<n / 64, 64>>>(buffer<short>(n), n);
  callsStub<<<n / 64, 64>>>(buffer<short>(n), n);
  checkpoint("near-misses");
  return finish();
}
