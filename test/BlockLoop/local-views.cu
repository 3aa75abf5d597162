// A view that is made ahead of the loop is as good as what it was made from,
// for as long as nothing changes either.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=rows --narrow=forgotten --narrow=moved

#include "harness.h"

struct Line {
  short *first;
  const int *step;
  __device__ short &operator[](int x) { return first[x * *step]; }
};
struct Plane {
  short *first;
  int steps[2];
  __device__ Line operator[](int y) const { return {first + y * steps[0], steps + 1}; }
};

// CHECK-LABEL: void rows(
// CHECK: cuvec::in_warp(y)
// PTX-DAG: rows: loads 16 -> 128, stores 16 -> 128
__global__ void rows(Plane out, Plane in, int height, int width) {
  for (int y = threadIdx.y; y < height; y += blockDim.y) {
    Line to = out[y], from = in[y];
    for (int x = threadIdx.x; x < width; x += blockDim.x)
      to[x] = from[x] / 2;
  }
}

// CHECK-LABEL: void forgotten(
// CHECK-NOT: cuvec::
__global__ void forgotten(Plane out, Plane in, int width) {
  int y = threadIdx.x % 2;
  Line to = out[y], from = in[y];
  y = 0;
  for (int x = threadIdx.x; x < width; x += blockDim.x)
    to[x] = from[x] / 2 + y;
}

__global__ void moved(Plane out, Plane in, int width) {
  Line to = out[0], from = in[0];
  for (int x = threadIdx.x; x < width; x += blockDim.x) {
    to[x] = from[x] / 2;
    from.first += 8;
  }
}

__global__ void hidden(Plane out, Plane in, int width) {
  const int y = threadIdx.x / 16;
  Line to = out[0], from = in[y];
  {
    enum { y = 0 };
    for (int x = threadIdx.x; x < width; x += blockDim.x)
      to[x] = from[x] / 2;
  }
}

static Plane plane() { return {buffer<short>(2048), {512, 1}}; }

int main() {
  rows<<<1, dim3(32, 2)>>>(plane(), plane(), opaque(4), opaque(512));
  checkpoint("rows");
  forgotten<<<1, 32>>>(plane(), plane(), opaque(512));
  checkpoint("forgotten");
  moved<<<1, 32>>>(plane(), plane(), opaque(512));
  checkpoint("moved");
  hidden<<<1, 32>>>(plane(), plane(), opaque(512));
  checkpoint("hidden");
  return finish();
}
