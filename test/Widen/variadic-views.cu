// A view that takes any number of coordinates, in a kernel that takes any view.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -explain -- -I%harness -std=c++17 \
// RUN:   | FileCheck %s --check-prefix=TOLD --implicit-check-not='its pack'
// RUN: %fixed-code | FileCheck %s
// RUN: %ptx-widths %nvcc -ptx -std=c++17 -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --rebuild=-DSWAPPED \
// RUN:   --wide=bytes --wide=pixels --wide=floats --narrow=reordered

#include "harness.h"
#include <cassert>
#include <utility>

template <class Pixel> struct Planes {
  unsigned char *bytes;
  int pitches[2];

  template <class... Ints> __device__ Pixel *at(Ints... given) const {
    constexpr int count = sizeof...(Ints), pitched = count < 2 ? count : 2;
    const int place[] = {std::forward<int>(given)...};
    int offset = 0;
    for (int axis = 0; axis < pitched; ++axis)
      offset += place[axis] * pitches[axis];
    return reinterpret_cast<Pixel *>(bytes + offset + place[2] * int(sizeof(Pixel)));
  }
};

// TOLD: kernel 'crop' is rewritten
// CHECK-LABEL: void crop(
// CHECK: cuvec::Reads<cuvec::Element<decltype(from.at(1, 1, 1))>> from_x,
// CHECK: to_x(*to.at(plane, y, x)) = from_x(*from.at(plane, y + top, x));
// PTX: crop: loads 8 -> 128, stores 8 -> 128
// PTX: crop: loads 8 -> 64, stores 8 -> 64
// PTX: crop: loads 32 -> 128, stores 32 -> 128
template <class From, class To>
static __global__ void crop(From from, To to, int top, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y, plane = blockIdx.z;
  if (x < width)
    *to.at(plane, y, x) = *from.at(plane, y + top, x);
}

// An assert has no say in the type that this gives.
template <class Pixel> auto makePlanes(int width, int height) {
  assert(width > 0);
  const int pitch = width * int(sizeof(Pixel));
  return Planes<Pixel>{buffer<unsigned char>(2 * height * pitch), {height * pitch, pitch}};
}

template <class Pixel> static void run(const char *name) {
  const int width = opaque(2048);
  auto from = makePlanes<const Pixel>(width, 3);
  auto to = makePlanes<Pixel>(width, 2);
  crop<<<dim3(width / 32, 2, 2), 32>>>(from, to, 1, width);
  checkpoint(name);
}

// No number could stand in for these arguments.
template <class Item> struct Checked {
  Item *items;
  __device__ Item &at(int x, bool *) const { return items[x]; }
  template <class Int> __device__ Item &named(Int &x) const { return items[x]; }
};
template <class View> static __global__ void checked(View from, View to, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < n)
    to.at(x, 0) = from.named(x);
}

// Another build puts the coordinates in another order.
__device__ int offsetOf(int y, int x, int pitch) {
  const int place[] = {
#ifdef SWAPPED
      x, y
#else
      y, x
#endif
  };
  return place[0] * pitch + place[1];
}

// CHECK-LABEL: void reordered(
// CHECK-NOT: cuvec
static __global__ void reordered(short *out, const short *in, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < n)
    out[offsetOf(blockIdx.y, x, n)] = in[x];
}

int main() {
  run<unsigned char>("bytes");
  run<uchar3>("pixels");
  run<float>("floats");
  run<int4>("wide already");
  checked<<<2, 32>>>(Checked<short>{buffer<short>(64)}, Checked<short>{buffer<short>(64)}, 64);
  checked<<<2, 32>>>(Checked<char>{buffer<char>(64)}, Checked<char>{buffer<char>(64)}, 64);
  reordered<<<dim3(2, 2), 32>>>(buffer<short>(64 * 64), buffer<short>(64), opaque(64));
  checkpoint("reordered");
  return finish();
}
