// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The same work as original.cu with unguarded wide accesses, as an expert who
/// knows the arguments would write it.

#include "bench.h"

namespace {

template <class T> __device__ T load(const void *array, int i) {
  return static_cast<const T *>(array)[i];
}
template <class T> __device__ void store(void *array, int i, T value) {
  static_cast<T *>(array)[i] = value;
}

__device__ void triple(Problem p, int i) {
  float4 v = load<float4>(p.a, i);
  store(p.out, i, make_float4(v.x * 3, v.y * 3, v.z * 3, v.w * 3));
}

/// On words, since nvcc copies a struct of `half2` one member at a time.
__device__ unsigned add_pair(unsigned a, unsigned b) {
  unsigned sum;
  asm("add.f16x2 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
  return sum;
}

__device__ void add_halves(Problem p, int i) {
  uint4 a = load<uint4>(p.a, i), b = load<uint4>(p.b, i);
  store(p.out, i,
        make_uint4(add_pair(a.x, b.x), add_pair(a.y, b.y), add_pair(a.z, b.z),
                   add_pair(a.w, b.w)));
}

__device__ void invert(Problem p, int i) {
  uint4 v = load<uint4>(p.a, i);
  store(p.out, i, make_uint4(~v.x, ~v.y, ~v.z, ~v.w));
}

__device__ void copy(Problem p, int i) { store(p.out, i, load<uint4>(p.a, i)); }

__device__ void move_particle(Problem p, int i) {
  float4 v = load<float4>(p.a, i);
  store(p.out, i, make_float4(v.x + 1, v.y + 2, v.z + 3, v.w * 2));
}

__device__ void make_vertex(Problem p, int i) {
  float z = load<float>(p.a, i);
  float colour = __uint_as_float(0xff000000 | uint8_t(i) * 0x010101);
  store(p.out, i, make_float4(z * 2, z * 3, z, colour));
}

__device__ void gather(Problem p, int i) {
  int record = (load<unsigned>(p.a, i) + i) % table_records;
  float sum = 0;
  for (int k = 0; k < 3; ++k) {
    float4 v = load<float4>(p.b, 3 * record + k);
    sum = sum + v.x + v.y + v.z + v.w;
  }
  store(p.out, i, sum);
}

template <bool Accumulate> __device__ void dot_row(Problem p, int i) {
  float sum = Accumulate ? load<float>(p.out, i) : 0;
  int chunks = p.columns / 4;
#pragma unroll 4
  for (int j = 0; j < chunks; ++j) {
    float4 a = load<float4>(p.a, i * chunks + j), x = load<float4>(p.b, j);
    sum = sum + a.x * x.x + a.y * x.y + a.z * x.z + a.w * x.w;
  }
  store(p.out, i, sum);
}

/// Four pixels are three words.
__device__ void swap_channels(Problem p, int i) {
  uint3 v = load<uint3>(p.a, i);
  unsigned middle = __byte_perm(__byte_perm(v.y, v.x, 0x3070), v.z, 0x3410);
  store(p.out, i,
        make_uint3(__byte_perm(v.x, v.y, 0x5012), middle,
                   __byte_perm(v.z, v.y, 0x1236)));
}

using Body = void(Problem, int);

template <Body body> __global__ void one_each(Problem p) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < p.n)
    body(p, i);
}

__global__ void add_halves_grid_stride(Problem p) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < p.n / 8;
       i += blockDim.x * gridDim.x)
    add_halves(p, i);
}

template <Body body, int items_per_thread = 1> void launch(Problem p) {
  p.n /= items_per_thread;
  one_each<body><<<blocks_for(p.n), threads>>>(p);
}

void launch_grid_stride(Problem p) {
  add_halves_grid_stride<<<fixed_grid, threads>>>(p);
}

} // namespace

Variant hand_tuned() {
  return {
      {"strided float", launch<triple>},
      {"strided half", launch<add_halves>},
      {"strided byte", launch<invert>},
      {"struct copy", launch<copy>},
      {"struct fields", launch<move_particle>},
      {"struct packed", launch<make_vertex>},
      {"struct gather", launch<gather>},
      {"row loop", launch<dot_row<false>>},
      {"row accumulator", launch<dot_row<true>>},
      {"widen float", launch<triple, 4>},
      {"widen half", launch<add_halves, 8>},
      {"widen byte", launch<invert, 16>},
      {"widen grid-stride", launch_grid_stride},
      {"widen pixel", launch<swap_channels, 4>},
  };
}
