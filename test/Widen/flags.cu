// A store at one place for all threads stays as it is, and blocks nothing.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=raises --wide=rereads

#include "harness.h"
#include <initializer_list>

// CHECK-LABEL: void raises(
// CHECK-NEXT: cuvec::stage(cuvec::updates(data))
// CHECK: *found = 1;
// PTX-DAG: raises: loads 16 -> 128, stores {{.*}} -> 128
static __global__ void raises(short *data, int *found, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const short value = data[i];
  if (value > 100)
    *found = 1;
  data[i] = value / 2;
}

// The place may be the thread's own element.
// CHECK-LABEL: void rereads(
// CHECK: cuvec::widen
static __global__ void rereads(short *data, short *last, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  if (i == n - 1)
    *last = 7;
  data[i] = data[i] * 3;
}

// CHECK-LABEL: void scatters(
// CHECK-NOT: cuvec
static __global__ void scatters(short *data, int *found, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const short value = data[i];
  if (value > 100)
    found[value & 7] = 1;
  data[i] = value / 2;
}

// One thread's stores must keep their order.
// CHECK-LABEL: void keepsLast(
// CHECK-NOT: .grid_stride(
static __global__ void keepsLast(short *data, int *last, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    const short value = data[i];
    if (i % 64 == 0)
      *last = i;
    data[i] = value / 2;
  }
}

// CHECK-LABEL: int main(
int main() {
  for (int n : {37, 1024})
    raises<<<32, 32>>>(buffer<short>(n), buffer<int>(1), n);
  checkpoint("raises");
  short *data = buffer<short>(1024);
  rereads<<<32, 32>>>(data, data + 1023, 1024);
  rereads<<<32, 32>>>(data, buffer<short>(1), 1024);
  checkpoint("rereads");
  keepsLast<<<2, 32>>>(buffer<short>(4000), buffer<int>(1), 4000);
  checkpoint("keepsLast");
  scatters<<<32, 32>>>(buffer<short>(1024), buffer<int>(8), 1024);
  return finish();
}
