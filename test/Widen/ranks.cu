// A loop that takes an index apart divides once for a chunk.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=gathers --wide=subtracts

#include "harness.h"
#include <initializer_list>

struct Shape {
  int rank, size[4], stride[4];
};

// CHECK-LABEL: void gathers(
// CHECK: cuvec::DividesFirst<2> by_size
// CHECK: at += rest % by_size(shape.size[d]) * shape.stride[d];
// CHECK-NEXT: rest /= by_size(shape.size[d]);
// PTX-DAG: gathers{{.*}}: loads 16 -> 128, stores 16 -> 128
template <int Rank> static __global__ void gathers(short *out, const short *in, Shape shape, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int at = 0, rest = i;
#pragma unroll
  for (int d = Rank - 1; d >= 0; --d) {
    at += rest % shape.size[d] * shape.stride[d];
    rest /= shape.size[d];
  }
  out[i] = in[at];
}

// CHECK-LABEL: void subtracts(
// CHECK: cuvec::DividesFirst<1> by_size
static __global__ void subtracts(short *out, const short *in, Shape shape, unsigned n) {
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    unsigned at = 0, rest = i;
    for (int d = 2; d >= 0; --d) {
      const unsigned next = rest / shape.size[d];
      at += (rest - next * shape.size[d]) * shape.stride[d];
      rest = next;
    }
    out[i] = in[at];
  }
}

// CHECK-LABEL: void anyRank(
// CHECK-NOT: cuvec
static __global__ void anyRank(short *out, const short *in, Shape shape, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int at = 0, rest = i;
  for (int d = shape.rank - 1; d >= 0; --d) {
    at += rest % shape.size[d] * shape.stride[d];
    rest /= shape.size[d];
  }
  out[i] = in[at];
}

// CHECK-LABEL: int main(
int main() {
  const Shape shapes[] = {{3, {4, 8, 32}, {32, 128, 1}}, {3, {8, 12, 12}, {144, 0, 1}},
                          {3, {64, 4, 4}, {16, 1, 4}},   {3, {32, 32, 1}, {1, 32, 1}}};
  for (const Shape &shape : shapes) {
    gathers<3><<<32, 32>>>(buffer<short>(1024), buffer<short>(2048), shape, 1021);
    gathers<1><<<32, 32>>>(buffer<short>(1024), buffer<short>(2048), shape, 1021);
  }
  checkpoint("gathers");
  for (const Shape &shape : shapes)
    subtracts<<<2, 32>>>(buffer<short>(1024), buffer<short>(2048), shape, 1021);
  checkpoint("subtracts");
  anyRank<<<32, 32>>>(buffer<short>(1024), buffer<short>(2048), shapes[0], 1021);
  return finish();
}
