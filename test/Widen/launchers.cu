// Device lambdas that a launcher runs once for each index.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness --extended-lambda
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -ptx -I%harness --extended-lambda %t/fixed.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DWIDE_PAD \
// RUN:   --wide=scale --wide=named --wide=launched --wide=listed --wide=strided --narrow=overlapping

// PTX-DAG: ld.global.v4.f32
// PTX-DAG: st.global.v4.f32

#include "harness.h"
#include <initializer_list>

template <class Body> __global__ void runBounded(int count, Body body) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    body(i);
}
template <class Body> void forEach(int count, Body body) {
  if (count <= 0)
    return;
  runBounded<<<(count + 63) / 64, 64>>>(count, body);
}

// CHECK-LABEL: void scale(
// CHECK-NEXT: const auto chunks = cuvec::stage<cuvec::in_place>(cuvec::reads(in), cuvec::writes(out))
// CHECK-NEXT:     .chunks_of(n);
// CHECK-NEXT: forEach(chunks.count, [=] __device__(int chunk) {
// CHECK-NEXT:   chunks.run(chunk, [&](int i, const float &in_i, float &out_i) {
// CHECK-NEXT:     out_i = in_i * i;
void scale(float *out, const float *in, int n) {
  forEach(n, [=] __device__(int i) {
    out[i] = in[i] * i;
  });
}

// CHECK-LABEL: void listed(
// CHECK: forEach(chunks.count, [=] __device__(int chunk) {
void listed(float *out, const float *in, int n) {
  forEach(n, [out, in, n] __device__(int i) { out[i] = in[i] * n; });
}

// CHECK-LABEL: void named(
// CHECK-NEXT: const auto chunks =
// CHECK: auto twice = [=] __device__(int chunk) {
// CHECK: forEach(chunks.count, twice);
void named(float *out, const float *in, int n) {
  auto twice = [=] __device__(int i) { out[i] = 2 * in[i]; };
  forEach(n, twice);
}

// CHECK-LABEL: void namedEarlier(
// CHECK-NOT: chunks
void namedEarlier(float *out, const float *in, int n) {
  auto twice = [=] __device__(int i) { out[i] = 2 * in[i]; };
  n /= 2;
  forEach(n, twice);
}

// CHECK-LABEL: void launched(
// CHECK: runBounded<<<chunks.shrink(blocks), 64>>>(chunks.count, [=] __device__(int chunk) {
void launched(float *out, const float *in, int n) {
  const int blocks = n / 64 + 1;
  runBounded<<<blocks, 64>>>(n, [=] __device__(int i) { out[i] = 2 * in[i]; });
}

// CHECK-LABEL: void launchedShort(
// CHECK-NOT: chunks
void launchedShort(float *out, const float *in, int n) {
  runBounded<<<n / 128 + 1, 64>>>(n, [=] __device__(int i) { out[i] = 2 * in[i]; });
}

#ifdef WIDE_PAD
#define SOURCE in = in + 4
#else
#define SOURCE in
#endif
// CHECK-LABEL: void listedByMacro(
// CHECK-NOT: chunks
void listedByMacro(float *out, const float *in, int n) {
  forEach(n, [out, SOURCE] __device__(int i) { out[i] = in[i]; });
}

#ifdef WIDE_PAD
#define ON_DEVICE [=] __host__ __device__
#define SHIFTED [=, in = in + 4] __device__
#define SKIPPING [=, skip = 4] __device__
#else
#define ON_DEVICE [=] __device__
#define SHIFTED [=] __device__
#define SKIPPING [=] __device__
#endif
// CHECK-LABEL: void defaultByMacro(
// CHECK: forEach(chunks{{.*}}ON_DEVICE(
void defaultByMacro(float *out, const float *in, int n) {
  forEach(n, ON_DEVICE(int i) { out[i] = in[i]; });
}

// CHECK-LABEL: void renamedByMacro(
// CHECK-NOT: chunks
void renamedByMacro(float *out, const float *in, int n) {
  forEach(n, SHIFTED(int i) { out[i] = in[i]; });
  const int skip = 0;
  forEach(n, SKIPPING(int i) { out[i] = in[i + skip]; });
}

// CHECK-LABEL: void renamed(
// CHECK-NEXT: forEach(n, [out, in = in + 1] __device__(int i) {
void renamed(float *out, const float *in, int n) {
  forEach(n, [out, in = in + 1] __device__(int i) { out[i] = in[i]; });
}

template <class Body> __global__ void runStriding(Body body, long count) {
  for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x)
    body(i);
}
template <class Body> void forAll(long count, const Body &body) {
  runStriding<<<(count + 31) / 32, 32>>>(body, count);
}

// CHECK-LABEL: void strided(
// CHECK: forAll(chunks.count,
void strided(float *out, const float *in, int n) {
  forAll(n + 1, [=] __device__(long i) { out[i] += in[i]; });
}

// CHECK-LABEL: void governed(
// CHECK-NEXT: #pragma omp critical
// CHECK-NEXT: {
// CHECK-NEXT: const auto chunks
void governed(float *out, const float *in, int n) {
#pragma omp critical
  forEach(n, [=] __device__(int i) { out[i] = in[i]; });
}

// None of the rest may change.
// CHECK-LABEL: struct Interior
// CHECK-NOT: cuvec
template <class Body> struct Interior {
  Body body;
  Interior(Body body) : body(body) {}
  __device__ void operator()(int i) const {
    if (i != 0)
      body(i);
  }
};
template <class Body> __global__ void runInterior(int count, Interior<Body> body) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    body(i);
}
template <class Body> void forInterior(int count, Body body) {
  runInterior<Body><<<(count + 63) / 64, 64>>>(count, body);
}
void adapted(float *out, const float *in, int n) {
  forInterior(n + 1, [=] __device__(int i) { out[i] = in[i]; });
}

template <class Body> void forWholeBlocks(int count, Body body) {
  runBounded<<<count / 64 + 1, 32>>>(count, body);
}
void tooFewThreads(float *out, const float *in, int n) {
  forWholeBlocks(n, [=] __device__(int i) { out[i] = in[i]; });
}

// Another build or instantiation calls another launcher, or has another count.
struct Everywhere {
  template <class Body> static void each(int count, Body body) {
    runBounded<<<(count + 63) / 64, 64>>>(count, body);
  }
};
struct Inside {
  template <class Body> static void each(int count, Body body) { forInterior(count + 1, body); }
};
#ifdef WIDE_PAD
using Domain = Inside;
#else
using Domain = Everywhere;
#endif
void byAlias(float *out, const float *in, int n) {
  Domain::each(n + 1, [=] __device__(int i) { out[i] = in[i]; });
}
template <class Policy> void byPolicy(float *out, const float *in, int n) {
  Policy::each(n, [=] __device__(int i) { out[i] = in[i]; });
}
template void byPolicy<Everywhere>(float *, const float *, int);
template <class Count> void byCount(float *out, const float *in, Count n) {
  forEach(n, [=] __device__(int i) { out[i] = in[i]; });
}
template void byCount(float *, const float *, int);

void usesThread(float *out, const float *in, int n) {
  forEach(n, [=] __device__(int i) { out[i] = in[i] + threadIdx.x; });
}

// The host's pass has another value, or no such function.
#if __CUDA_ARCH__ >= 800 || defined(WIDE_PAD)
#define PAD 8
#else
#define PAD 4
#endif
void padded(float *out, const float *in, int n) {
  forEach(n, [=] __device__(int i) { out[i] = in[i + PAD]; });
}
void paddedByConstant(float *out, const float *in, int n) {
  constexpr int pad = PAD;
  forEach(n, [=] __device__(int i) { out[i] = in[i + pad]; });
}
__device__ int rowAt(int row) { return 4 * row; }
#define ROW(row) rowAt(row)
void deviceOnly(float *out, const float *in, int n) {
  const int row = opaque(1);
  forEach(n, [=] __device__(int i) { out[i] = in[ROW(row) + i]; });
}

// nvcc lets no lambda capture a type that is made from a local one.
void localCount(float *out, const float *in, int) {
  enum { Count = 8 };
  forEach(Count, [=] __device__(int i) { out[i] = in[i]; });
}

void hooked(float *out, const float *in, int n) {
  forEach(n, [=] __device__(int i) {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
    out[i] = in[i];
  });
}

static void sweep(const char *name, void (*run)(float *, const float *, int)) {
  for (int n : {0, 3, 256, 1021})
    for (int offset : {0, 1})
      run(buffer<float>(n + 8, offset), buffer<float>(n + 8), n);
  checkpoint(name);
}

int main() {
  sweep("scale", scale);
  sweep("named", named);
  sweep("launched", launched);
  sweep("listed", listed);
  sweep("strided", strided);
  for (auto run : {renamed, listedByMacro, namedEarlier, launchedShort, adapted, byAlias, tooFewThreads, usesThread, padded, paddedByConstant,
                   deviceOnly, localCount})
    sweep("unchanged", run);
  float *both = buffer<float>(300);
  scale(both, both + 4, 1);
  checkpoint("overlapping");
  return finish();
}
