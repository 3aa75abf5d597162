// Each thread ends with the very partial result that it had.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefixes=TEXT,EXACT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefixes=PTX,NARROW
// RUN: %compare-on-cpu %s --wide=greatest --wide=total --wide=counts --wide=ordered
// RUN: %fix-copy -reassociate -- -I%harness | FileCheck %s --check-prefix=FREE-DIAG
// RUN: %fixed-code | FileCheck %s --check-prefixes=TEXT,FREE
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefixes=PTX,WIDE

#include "harness.h"
#include <initializer_list>

// TEXT-LABEL: void greatest(
// TEXT: .share(cuvec::in_warp(cuvec::max_into(top)),
// PTX-DAG: greatest: loads 32 -> 128
__global__ void greatest(float *out, const float *in, int n) {
  float top = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    top = fmaxf(top, in[j]);
  out[threadIdx.x] = top;
}

// DIAG: warning: the loads of several iterations are issued together
// DIAG: note: no access is wider, since the sum 'sum' could round differently, which -reassociate allows: 4 x 32-bit loads -> 1 x 128-bit
// FREE-DIAG: warning: {{.*}}the sum's rounding may change
// TEXT-LABEL: void total(
// EXACT: .for_every(int(threadIdx.x), n, blockDim.x,
// FREE: .share(cuvec::in_warp(cuvec::sum_into(sum)),
// NARROW-DAG: total: loads 32 -> 32
// WIDE-DAG: total: loads 32 -> 128
__global__ void total(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    sum += in[j];
  out[threadIdx.x] = sum;
}

// TEXT-LABEL: void counts(
// TEXT: cuvec::in_warp(cuvec::sum_into(odd), cuvec::min_into(low), cuvec::xor_into(mix))
// PTX-DAG: counts: loads 8 -> 128
__global__ void counts(int *out, const unsigned char *in, int n) {
  int odd = 0, low = 999, mix = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    if (in[j] % 2)
      ++odd;
    low = min(low, int(in[j]) + j);
    mix ^= in[j] << j % 9;
  }
  out[threadIdx.x] = odd + 1000 * low + mix;
}

// The first of equal maxima wins, so the order stays.
// TEXT-LABEL: void ordered(
// TEXT: .for_every(
__global__ void ordered(float *out, const float *in, int n) {
  float top = 0;
  int where = 0;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    if (in[j] > top)
      top = in[j], where = j;
  out[threadIdx.x] = where;
}

template <class Out, class In>
static void sweep(const char *name, void (*kernel)(Out *, const In *, int)) {
  for (int threads : {32, 48, 64})
    for (int n : {0, 70, 333, 1280, 1403})
      for (int offset : {0, 3})
        kernel<<<1, threads>>>(buffer<Out>(threads), buffer<In>(n, offset), n);
  checkpoint(name);
}

int main() {
  sweep("greatest", greatest);
  sweep("total", total);
  sweep("counts", counts);
  sweep("ordered", ordered);
  return finish();
}
