// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The elementwise benchmarks, through the fastest library call for them.

#include "bench.h"
#include <cub/device/device_transform.cuh>

namespace {

struct Triple {
  __device__ float operator()(float a) const { return a * 3; }
};
struct Add {
  __device__ half operator()(half a, half b) const { return a + b; }
};
struct Invert {
  __device__ uint8_t operator()(uint8_t a) const { return 255 - a; }
};
struct SwapChannels {
  __device__ uchar3 operator()(uchar3 a) const { return {a.z, a.y, a.x}; }
};

template <class T, class Op, int elements_per_item = 1> void unary(Problem p) {
  cub::DeviceTransform::Transform((const T *)p.a, (T *)p.out,
                                  p.n * elements_per_item, Op());
}

template <int elements_per_item = 1> void add_halves(Problem p) {
  auto inputs = cuda::std::make_tuple((const half *)p.a, (const half *)p.b);
  cub::DeviceTransform::Transform(inputs, (half *)p.out,
                                  p.n * elements_per_item, Add());
}

} // namespace

Variant cub_transform() {
  return {
      {"strided float", unary<float, Triple, 4>},
      {"strided half", add_halves<8>},
      {"strided byte", unary<uint8_t, Invert, 16>},
      {"widen float", unary<float, Triple>},
      {"widen half", add_halves<>},
      {"widen byte", unary<uint8_t, Invert>},
      {"widen grid-stride", add_halves<>},
      {"widen pixel", unary<uchar3, SwapChannels>},
  };
}
