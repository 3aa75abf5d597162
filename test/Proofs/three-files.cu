// A proof that spans the allocation, the launch and the kernel, and one more
// launch that takes it away. The helpers keep their guard in any case.
// RUN: rm -rf %t && split-file %s %t
// RUN: cp -r %t/three %t/four && cp %t/extra.cu %t/four

// DEFINE: %{tool} = %cuda-vectorize -style=cast
// RUN: %cuda-vectorize -whole-program %t/three 2>&1 | FileCheck %s --check-prefix=GUARDED
// RUN: %{tool} %t/three 2>&1 | FileCheck %s --check-prefix=GUARDED
// RUN: %{tool} -whole-program -fix -no-verify %t/three 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PROVED
// RUN: not grep size_t %t/three/kernel.cu

// RUN: %{tool} -whole-program -explain -fix -no-verify %t/four 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=GUARDED,WHY
// RUN: grep size_t %t/four/kernel.cu

// PROVED: kernel.cu:{{.*}} warning: {{.*}}proved
// GUARDED: kernel.cu:{{.*}} warning: {{.*}}guarded
// WHY: extra.cu:{{.*}} note: the launch here adds 'n'

//--- three/image.cuh
#pragma once
struct Image {
  float *pixels;
  int count;
};
Image makeImage(int count);
__global__ void reverse(float *pixels);

//--- three/allocate.cu
#include "image.cuh"
#include <cstdlib>
#define CHECK(call) ((call) == cudaSuccess ? void() : abort())

Image makeImage(int count) {
  Image image{nullptr, count};
  CHECK(cudaMalloc((void **)&image.pixels, 4 * count * sizeof(float)));
  return image;
}

//--- three/launch.cu
#include "image.cuh"

int main(int argc, char **) {
  Image image = makeImage(64);
  reverse<<<1, 32>>>(image.pixels + 4 * argc);
}

//--- three/kernel.cu
#include "image.cuh"

__global__ void reverse(float *pixels) {
  int i = 4 * threadIdx.x;
  float r = pixels[i], g = pixels[i + 1], b = pixels[i + 2], a = pixels[i + 3];
  pixels[i] = a;
  pixels[i + 1] = b;
  pixels[i + 2] = g;
  pixels[i + 3] = r;
}

//--- extra.cu
#include "image.cuh"

void reverseTail(int n) { reverse<<<1, 32>>>(makeImage(64).pixels + n); }
