// PyTorch's short floats are numbers, for the analysis and for the guard.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%S/../Inputs/torch
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -ptx -I%S/../Inputs/torch %t/fixed.cu -o - | FileCheck %s --check-prefix=PTX

#include <c10/Half.h>

// CHECK-LABEL: void gate(
// CHECK: cuvec::if_numbers<T>()
// PTX-LABEL: .entry {{.*}}gate{{.*}}Half
// PTX: ld.global.v4
// PTX: st.global.v4
template <class T> __global__ void gate(T *out, const T *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = T(float(in[j]) + 1) * in[n + j];
}
template __global__ void gate(c10::Half *, const c10::Half *, int);

// CHECK-LABEL: void sum(
// CHECK-NOT: cuvec
__global__ void sum(float *out, const c10::Counter *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] += float(in[j]);
}
