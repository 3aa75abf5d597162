// A loop over the grid's y or z stays outside, and each of its trips is widened.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=rows --wide=planes

#include "harness.h"
#include <initializer_list>

// CHECK-LABEL: void rows(
// CHECK-NEXT: for (int y = blockIdx.y; y < height; y += gridDim.y)
// CHECK-NEXT: cuvec::widen<{{.*}}cuvec::repeated>(grid, width,
// PTX-DAG: rows: loads 16 -> 128, stores 16 -> 128
static __global__ void rows(short *out, const short *in, int width, int height, int pitch) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width)
    return;
  for (int y = blockIdx.y; y < height; y += gridDim.y)
    out[y * pitch + x] += in[y * width + y + x];
}

// CHECK-LABEL: void planes(
// CHECK-NEXT: for (int z
// CHECK-NEXT: for (int y
// CHECK-NEXT: cuvec::widen<{{.*}}cuvec::repeated>(grid, width,
static __global__ void planes(short *out, const short *in, int width, int height, int depth) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  for (int z = blockIdx.z; z < depth; z += gridDim.z) {
    for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < height; y += gridDim.y * blockDim.y) {
      if (x < width)
        out[(z * height + y) * width + x] = in[y * width + x] + z;
    }
  }
}

// CHECK-LABEL: void leaves(
// CHECK-NOT: cuvec
static __global__ void leaves(short *out, const short *in, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width)
    return;
  for (int y = blockIdx.y; y < height; y += gridDim.y) {
    if (y == 2)
      break;
    out[y * width + x] = in[y * width + x];
  }
}

static __global__ void carries(short *out, const short *in, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width)
    return;
  short sum = 0;
  for (int y = blockIdx.y; y < height; y += gridDim.y)
    out[y * width + x] = sum += in[y * width + x];
}

static __global__ void startsBlank(short *out, const short *in, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width)
    return;
  short above;
  for (int y = blockIdx.y; y < height; y += gridDim.y) {
    const short value = in[y * width + x];
    out[y * width + x] = y == blockIdx.y ? value : value - above;
    above = value;
  }
}

static __global__ void walks(short *out, const short *in, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, at = blockIdx.y * width + x;
  if (x >= width)
    return;
  for (int row = blockIdx.y; row < height; row += gridDim.y) {
    out[at] = in[at] + 1;
    at += gridDim.y * width;
  }
}

static __global__ void bumps(short *out, const short *in, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width)
    return;
  for (int row = blockIdx.y; row < height; row += gridDim.y) {
    out[row * width + x] = in[x];
    in += width;
  }
}

static __global__ void hides(short *out, const short *in, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= width)
    return;
  for (int width = blockIdx.y; width < height; width += gridDim.y)
    out[width * 256 + x] = in[width * 256 + x];
}

// CHECK-LABEL: int main(
int main() {
  // With a pitch of 0, each trip updates what the one before has stored.
  for (int width : {37, 256})
    for (int pitch : {0, 256})
      rows<<<dim3(8, 1), 32>>>(buffer<short>(9 * 256), buffer<short>(10 * 256), width, 9, pitch);
  checkpoint("rows");
  for (int width : {37, 256})
    planes<<<dim3(8, 2, 2), dim3(32, 2)>>>(buffer<short>(27 * 256), buffer<short>(9 * 256), width, 9, 3);
  checkpoint("planes");
  leaves<<<dim3(8, 2), 32>>>(buffer<short>(9 * 256), buffer<short>(9 * 256), 256, 9);
  carries<<<dim3(8, 2), 32>>>(buffer<short>(9 * 256), buffer<short>(9 * 256), 256, 9);
  startsBlank<<<dim3(8, 2), 32>>>(buffer<short>(9 * 256), buffer<short>(9 * 256), 256, 9);
  walks<<<dim3(8, 2), 32>>>(buffer<short>(9 * 256), buffer<short>(9 * 256), 256, 9);
  bumps<<<dim3(8, 2), 32>>>(buffer<short>(9 * 256), buffer<short>(9 * 256), 256, 9);
  hides<<<dim3(8, 2), 32>>>(buffer<short>(9 * 256), buffer<short>(9 * 256), 200, 9);
  return finish();
}
