// One edit serves instantiations that keep different branches of an `if constexpr`.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness -std=c++17
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness -std=c++17 | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=eitherArm --wide=withBias --wide=withoutBias --wide=cyclic \
// RUN:   --wide=twoLoops --maybe-narrow

#include "harness.h"

// CHECK-LABEL: void eitherArm(
// CHECK-NEXT: cuvec::reads(in + row), cuvec::writes(out + row))
// CHECK: if constexpr (Negates) out_j = -in_j;
// CHECK-NEXT: else out_j = in_j;
// PTX-DAG: eitherArm{{.*}}: loads 32 -> 128, stores 32 -> 128
template <bool Negates> static __global__ void eitherArm(float *out, const float *in, int row, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    const int at = row + j;
    if constexpr (Negates) out[at] = -in[at];
    else out[at] = in[at];
  }
}

// CHECK-LABEL: void optional(
// CHECK: cuvec::only_if(HasBias, cuvec::reads(bias))
// CHECK: cuvec::only_if(HasGate, cuvec::reads(gate))
// CHECK: if constexpr (HasBias) x += *bias_j;
template <bool HasBias, bool HasGate>
static __global__ void optional(float *out, const float *in, const float *bias, const float *gate, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float x = in[j];
    if constexpr (HasBias) x += bias[j];
    if constexpr (HasGate) x *= gate[j];
    out[j] = x;
  }
}

// CHECK-LABEL: void cyclic(
// CHECK: cuvec::Optional<cuvec::Reads<float>> gain_j, cuvec::Divides<> by_period
// CHECK: else out_j(out[j]) = in_j(in[j]);
template <bool Scales>
static __global__ void cyclic(float *out, const float *in, const float *gain, int period, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    if constexpr (Scales) out[j] = in[j] * gain[j % period];
    else out[j] = in[j];
  }
}

// One instantiation counts in order, so no thread may take another's indices.
// CHECK-LABEL: void orderedInOne(
// CHECK: .for_every(
template <bool Numbers> static __global__ void orderedInOne(float *out, const float *in, int n) {
  int seen = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    if constexpr (Numbers) seen = 3 * seen % 7 + 1;
    out[j] = in[j] + seen;
  }
}

// Only one instantiation reads the row that it writes.
// CHECK-LABEL: void readsInOne(
// CHECK-NEXT: for (int j
template <bool Adds> static __global__ void readsInOne(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    if constexpr (Adds) out[j] += in[j];
    else out[j] = in[j];
  }
}

// No instantiation replaces the other use of `at`.
// CHECK-LABEL: void neverKept(
// CHECK: const int at = row + j;
template <bool Negates> static __global__ void neverKept(float *out, const float *in, int row, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    const int at = row + j;
    if constexpr (Negates) out[at] = -in[at];
    else out[at] = in[at];
  }
}

// CHECK-LABEL: void twoLoops(
// CHECK-COUNT-2: .share(
template <bool Negates> static __global__ void twoLoops(float *out, const float *in, int n) {
  if constexpr (Negates) {
    for (int j = threadIdx.x; j < n; j += blockDim.x) out[j] = -in[j];
  } else {
    for (int j = threadIdx.x; j < n; j += blockDim.x) out[j] = in[j];
  }
}

int main() {
  const int n = opaque(1024);
  auto floats = [&] { return buffer<float>(n + 8); };
  eitherArm<true><<<1, 32>>>(floats(), floats(), 8, n);
  eitherArm<false><<<1, 32>>>(floats(), floats(), 8, n);
  checkpoint("eitherArm");
  optional<true, false><<<1, 32>>>(floats(), floats(), floats(), nullptr, n);
  checkpoint("withBias");
  optional<false, true><<<1, 32>>>(floats(), floats(), nullptr, floats(), n);
  checkpoint("withoutBias");
  optional<false, false><<<1, 32>>>(floats(), floats(), nullptr, nullptr, n);
  cyclic<false><<<1, 32>>>(floats(), floats(), nullptr, 0, n);
  cyclic<true><<<1, 32>>>(floats(), floats(), floats(), 64, n);
  checkpoint("cyclic");
  twoLoops<true><<<1, 32>>>(floats(), floats(), n);
  twoLoops<false><<<1, 32>>>(floats(), floats(), n);
  checkpoint("twoLoops");
  orderedInOne<false><<<1, 32>>>(floats(), floats(), n);
  orderedInOne<true><<<1, 32>>>(floats(), floats(), n);
  readsInOne<false><<<1, 32>>>(floats(), floats(), n);
  readsInOne<true><<<1, 32>>>(floats(), floats(), n);
  neverKept<false><<<1, 32>>>(floats(), floats(), 8, n);
  return finish();
}
