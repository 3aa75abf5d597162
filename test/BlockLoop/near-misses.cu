// Loops that a whole block must not trade, or that must stay as they are.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %compare-on-cpu %s

#include "harness.h"

// TEXT-LABEL: void someLeave(
// TEXT: .share(cuvec::in_warp(),
__global__ void someLeave(float *out, const float *in, int n) {
  if (threadIdx.x % 40 == 39)
    return;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j];
}

// TEXT-LABEL: void ownFactor(
// TEXT: .share(cuvec::in_warp(factor),
__global__ void ownFactor(float *out, const float *in, int n) {
  const float factor = in[threadIdx.x];
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] * factor;
}

// TEXT-LABEL: void ownBound(
// TEXT: .share(cuvec::in_warp(),
__global__ void ownBound(float *out, const float *in, int n) {
  if (threadIdx.x == 5)
    n /= 2;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j];
}

// TEXT-LABEL: void rereads(
// TEXT: .share(cuvec::in_warp(),
__global__ void rereads(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j];
  out[threadIdx.x] += out[threadIdx.x + blockDim.x];
}

// TEXT-LABEL: void usesPosition(
// TEXT: .for_every(
__global__ void usesPosition(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    // DIAG: :[[@LINE+1]]:{{.*}} note: no access is wider, since it uses threadIdx.x
    out[j] = in[j] + threadIdx.x;
}

// TEXT-LABEL: void floatAtomic(
// TEXT: .for_every(
__global__ void floatAtomic(float *__restrict__ out,
                            const float *__restrict__ in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    // DIAG: :[[@LINE+1]]:{{.*}} note: {{.*}}may depend on their order
    atomicAdd(out + j % blockDim.x, in[j]);
}

// TEXT-LABEL: void ownArray(
// TEXT: .for_every(
__global__ void ownArray(float *out, const float *in, int n) {
  float own[16];
  for (int k = 0; k < 16; ++k)
    own[k] = k * threadIdx.x;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    // DIAG: :[[@LINE+1]]:{{.*}} note: {{.*}}'own' may differ between threads
    out[j] = in[j] + own[j % 16];
}

// TEXT-LABEL: void leavesEarly(
// TEXT-NOT: cuvec::
__global__ void leavesEarly(float *out, const float *in, int n) {
  // DIAG: :[[@LINE+1]]:{{.*}} remark: this loop is left alone: a break
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    if (in[j] > 1.5f)
      break;
    out[j] = 0;
  }
}

__global__ void keepsIndex(float *out, const float *in, int n) {
  int j = threadIdx.x;
  // DIAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}its index 'j' may be used after the loop
  for (; j < n; j += blockDim.x)
    out[j] = in[j];
  out[j] = 1;
}

__global__ void growingStep(float *out, const float *in, int n) {
  int step = blockDim.x;
  // DIAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}header does more than count
  for (int j = threadIdx.x; j < n; j += step) {
    out[j] = in[j];
    step *= 2;
  }
}

__global__ void gathers(float *out, const float *in, int n) {
  // DIAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}may depend on another through memory
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j * j % n];
}

// The load must not pass a store to its own element, so not even in place.
// TEXT-LABEL: void hintAfterStore(
// TEXT-NEXT: cuvec::share<cuvec::linear>(
// TEXT: out_j(out[j]) += in_j.load(in + j);
__global__ void hintAfterStore(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    out[j] = 1;
    out[j] += __ldcs(in + j);
  }
}

__global__ void doubles(double *out, const double *in, int n) {
  // DIAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}elements are 8 bytes
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j];
}

__global__ void unrolledByCompiler(float *__restrict__ out,
                                   const float *__restrict__ in, int n) {
  // DIAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}the compiler issues the loads
  for (int j = threadIdx.x; j < n; j += 128)
    out[j] = in[j];
}

__global__ void oneTrip(float *out, const float *in) {
  // DIAG: :[[@LINE+1]]:{{.*}} remark: {{.*}}only once
  for (int j = threadIdx.x; j < 100; j += 128)
    out[j] = in[j];
}

// TEXT-LABEL: int main(
#define RUN(kernel) kernel<<<1, 64>>>(buffer<float>(800), buffer<float>(700), opaque(700))

int main() {
  RUN(someLeave);
  RUN(ownFactor);
  RUN(ownBound);
  RUN(rereads);
  RUN(usesPosition);
  RUN(floatAtomic);
  RUN(ownArray);
  RUN(hintAfterStore);
  float *both = buffer<float>(700);
  hintAfterStore<<<1, 64>>>(both, both, opaque(700));
  return finish();
}
