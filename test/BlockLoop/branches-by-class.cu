// An `if constexpr` in a template that also takes a pointer or a class.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness -std=c++17
// RUN: %fixed-code | FileCheck %s
// RUN: %compare-on-cpu %s --wide=loops --wide=uses --narrow=rows

#include "harness.h"

// CHECK-LABEL: void loops(
// CHECK: out_j = in_j * scale[blockIdx.x];
// CHECK: out_j{{.*}} = in_j{{.*}} * scale;
template <class Scale, bool PerRow>
static __global__ void loops(short *__restrict__ out, const short *in, Scale scale, int n) {
  if constexpr (PerRow) {
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      out[j] = in[j] * scale[blockIdx.x];
  } else {
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      out[j] = in[j] * scale;
  }
}

// CHECK-LABEL: void uses(
// CHECK: out_j = in_j * scale[blockIdx.x];
// CHECK: out_j = in_j * scale;
template <class Scale, bool PerRow>
static __global__ void uses(short *__restrict__ out, const short *in, Scale scale, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    if constexpr (PerRow) out[j] = in[j] * scale[blockIdx.x];
    else out[j] = in[j] * scale;
  }
}

// The other instantiation has no elements to give that row.
// CHECK-LABEL: void rows(
// CHECK-NOT: cuvec
template <class Bias, bool Adds>
static __global__ void rows(short *out, const Bias *bias, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    if constexpr (Adds) out[j] += bias[j];
    else out[j] += 1;
  }
}

int main() {
  const int n = opaque(1024);
  auto shorts = [&] { return buffer<short>(n); };
  loops<short *, true><<<1, 32>>>(shorts(), shorts(), shorts(), n);
  loops<short, false><<<1, 32>>>(shorts(), shorts(), 3, n);
  checkpoint("loops");
  uses<short *, true><<<1, 32>>>(shorts(), shorts(), shorts(), n);
  uses<short, false><<<1, 32>>>(shorts(), shorts(), 3, n);
  checkpoint("uses");
  rows<short, true><<<1, 32>>>(shorts(), shorts(), n);
  rows<void, false><<<1, 32>>>(shorts(), nullptr, n);
  checkpoint("rows");
  return finish();
}
