// Headers with a second counter, an inclusive bound, or a bound in memory.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=twin --wide=twoDeclarations --wide=inclusive --wide=segment \
// RUN:   --wide=searched --narrow=overwrittenBound --maybe-narrow

#include "harness.h"
#include <cstdint>

#define EACH(i, n)                                                                       \
  int64_t _wide = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;           \
  for (int i = _wide; _wide < (n); _wide += blockDim.x * gridDim.x, i = _wide)
#define EACH_OF(Type, i, n)                                                              \
  int64_t _at = blockIdx.x * blockDim.x + threadIdx.x;                                   \
  int64_t _step = blockDim.x * gridDim.x;                                                \
  for (Type i = _at; _at < (n); _at += _step, i = _at)

// CHECK-LABEL: void twin(
// CHECK-NEXT: cuvec::stage
// CHECK-NEXT: .share(cuvec::in_grid(), static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x, (n), blockDim.x * gridDim.x,
// CHECK-NEXT: [&](int i, const short &in_i, short &out_i) {
// PTX-DAG: twin: loads 16 -> 128, stores 16 -> 128
__global__ void twin(short *out, const short *in, int n) {
  EACH(i, n) { out[i] = in[i] + i; }
}

// CHECK-LABEL: void twoDeclarations(
// CHECK: static_cast<int64_t>(blockDim.x * gridDim.x),
__global__ void twoDeclarations(short *out, const short *in, int64_t n) {
  EACH_OF(int64_t, i, n) { out[i] = in[i]; }
}

// The index may not hold the counter's value.
// CHECK-LABEL: void narrowIndex(
// CHECK-NEXT: EACH(i, n)
__global__ void narrowIndex(short *out, const short *in, int64_t n) {
  EACH(i, n) { out[i] = in[i]; }
}
// CHECK-LABEL: void namesCounter(
// CHECK-NEXT: EACH(i, n)
__global__ void namesCounter(short *out, const short *in, int n) {
  EACH(i, n) { out[i] = in[i] + _wide; }
}
// CHECK-LABEL: void namesStep(
// CHECK-NEXT: EACH_OF(int, i, n)
__global__ void namesStep(short *out, const short *in, int n) {
  EACH_OF(int, i, n) { out[i] = in[i] + _step; }
}
// CHECK-LABEL: void counterAfter(
// CHECK-NEXT: EACH(i, n)
__global__ void counterAfter(short *out, const short *in, int n) {
  EACH(i, n) { out[i] = in[i]; }
  out[n + threadIdx.x] = _wide;
}

// CHECK-LABEL: void inclusive(
// CHECK: static_cast<int64_t>(last) + 1
__global__ void inclusive(short *out, const short *in, int last) {
  for (int64_t j = threadIdx.x; j <= last; j += blockDim.x) out[j] = in[j];
}

// CHECK-LABEL: void segment(
// CHECK: .apart_from(ends + blockIdx.x)
// CHECK: cuvec::reread(ends[blockIdx.x])
// PTX-DAG: segment: loads 32 -> 128, stores 32 -> 128
__global__ void segment(int *out, const int *in, const int *ends) {
  for (int j = threadIdx.x; j < ends[blockIdx.x]; j += blockDim.x) out[j] = in[j] & 15;
}
// No guard covers the other store.
// CHECK-LABEL: void scatters(
// CHECK-NEXT: for (int j
__global__ void scatters(int *out, const short *in, const int *ends) {
  for (int j = threadIdx.x; j < ends[0]; j += blockDim.x) out[j * j % 64] = in[j];
}
// What is added to the thread's place need not be known.
// CHECK-LABEL: void searched(
// CHECK: .share(
__global__ void searched(short *out, const short *in, int n) {
  int first = 1;
  while (first * first < n) first *= 2;
  for (int j = first + threadIdx.x; j < n; j += blockDim.x) out[j] = in[j];
}
__global__ void set(int *p, int value) { *p = value; }

int main() {
  const int n = opaque(1001);
  auto shorts = [&] { return buffer<short>(n + 32); };
  twin<<<2, 32>>>(shorts(), shorts(), n);
  checkpoint("twin");
  twoDeclarations<<<2, 32>>>(shorts(), shorts(), n);
  checkpoint("twoDeclarations");
  inclusive<<<1, 32>>>(shorts(), shorts(), n);
  checkpoint("inclusive");
  searched<<<1, 32>>>(shorts(), shorts(), n);
  checkpoint("searched");
  int *ends = buffer<int>(1);
  set<<<1, 1>>>(ends, n);
  segment<<<1, 32>>>(buffer<int>(n), buffer<int>(n), ends);
  checkpoint("segment");
  int *out = buffer<int>(n);
  set<<<1, 1>>>(out + 20, n);
  segment<<<1, 1>>>(out, buffer<int>(n), out + 20);
  checkpoint("overwrittenBound");
  narrowIndex<<<2, 32>>>(shorts(), shorts(), n);
  namesCounter<<<2, 32>>>(shorts(), shorts(), n);
  namesStep<<<2, 32>>>(shorts(), shorts(), n);
  counterAfter<<<1, 32>>>(shorts(), shorts(), n);
  return finish();
}
