// A helper takes the stored value by reference, and gives a loaded one by value.
// Neither may ask more of it than the assignment did, in this build or another.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --wide=copied
// RUN: %fix-copy -no-verify -- -std=c++17 -I%harness
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -std=c++17 -ptx -I%harness -DOTHER %t/fixed.cu -o %t/other.ptx

#include "harness.h"

struct Color { float r, g, b, a; };
#pragma pack(push, 1)
struct Message { unsigned char kind; Color color; };
#pragma pack(pop)

// CHECK-LABEL: void unpack(
// CHECK-NEXT: out[threadIdx.x] = in[threadIdx.x].color;
__global__ void unpack(Color *out, const Message *in) {
  out[threadIdx.x] = in[threadIdx.x].color;
}

constexpr Color black{0, 0, 0, 1};
#ifdef OTHER
constexpr Color background{1, 1, 1, 1};
#else
__device__ Color background;
#endif

// CHECK-LABEL: void clear(
// CHECK-NEXT: image[threadIdx.x] = black;
__global__ void clear(Color *image) {
  image[threadIdx.x] = black;
}
// CHECK-LABEL: void fill(
// CHECK-NEXT: image[threadIdx.x] = background;
__global__ void fill(Color *image) {
  image[threadIdx.x] = background;
}

// CHECK-LABEL: void copy(
// CHECK-NEXT: cuvec::store(&out[threadIdx.x], cuvec::load(&in[threadIdx.x]));
template <class T> __global__ void copy(T *out, const T *in) {
  out[threadIdx.x] = in[threadIdx.x];
}
#ifdef OTHER
struct Pinned {
  float x, y, z, w;
  Pinned &operator=(const Pinned &) = default;
  Pinned &operator=(Pinned &&) = delete;
};
template __global__ void copy(Pinned *, const Pinned *);
#endif

int main() {
  unpack<<<1, 8>>>(buffer<Color>(8), buffer<Message>(8));
  checkpoint("unpacked");
  copy<<<1, 8>>>(buffer<Color>(8), buffer<Color>(8));
  checkpoint("copied");
  return finish();
}
