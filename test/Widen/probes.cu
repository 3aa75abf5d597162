// Kernels whose addresses cannot be worked out ahead of the body. Each access
// stays where it is, under a cursor.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness -std=c++17
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %cuda-vectorize -checks='*-widen' -explain %s -- -I%harness -DNDEBUG \
// RUN:   | grep "kernel 'chosen' is rewritten"
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefixes=PTX,NVCC
// RUN: %ptx-widths %clang-cuda -Werror=assume -S -I%harness \
// RUN:   | FileCheck %s --check-prefixes=PTX,CLANG
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=channelBias --wide=slope \
// RUN:   --wide=fixedBlock --wide=viewed --wide=shifted --wide=chosen --narrow=stepped

#include "harness.h"
#include <cassert>
#include <initializer_list>

typedef unsigned char Byte;

// NVCC-DAG: channelBias: loads 32 -> 128, stores 32 -> 128
// CLANG-DAG: channelBias: loads 32 -> {{64|128}}, stores 32 -> 128
// TEXT:      cuvec::widen<cuvec::in_place | cuvec::linear>(grid, n,
// TEXT-NEXT:     [&](int i, cuvec::Reads<float> in_i, cuvec::Writes<float> out_i, cuvec::Divides<> by_plane) {
// TEXT-NEXT:   out_i(out[i]) = in_i(in[i]) + bias[i / by_plane(plane) % channels];
// TEXT-NEXT: });
static __global__ void channelBias(float *out, const float *in, const float *bias, int plane,
                                   int channels, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] + bias[i / plane % channels];
}

// PTX-DAG: slope: loads 8 -> 128, stores 8 -> 128
// TEXT:      cuvec::Reads<Byte, cuvec::Window<0, 1>> in_x
// TEXT-NEXT: = in_x(in[y * width + min(x + 1, width - 1)], 1) - in_x(in[y * width + x]);
static __global__ void slope(Byte *out, const Byte *in, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x >= width)
    return;
  out[y * width + x] = in[y * width + min(x + 1, width - 1)] - in[y * width + x];
}

// PTX-DAG: fixedBlock: loads 8 -> 128, stores 8 -> 128
// TEXT: [&](uint3 threadIdx, uint3 blockIdx, dim3,
// TEXT: out_x(out[i]) = in_x(in[i]) + threadIdx.x;
static __global__ void fixedBlock(Byte *out, const Byte *in, int n) {
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i < n)
    out[i] = in[i] + threadIdx.x;
}

struct View {
  float *data;
  int step;
  __device__ float &operator()(int i) const { return data[i * step]; }
};
// NVCC-DAG: viewed: loads 32 -> 128
// TEXT: out_i(out(i)) = 2 * in_i(in(i));
static __global__ void viewed(View out, View in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out(i) = 2 * in(i);
}

// PTX-DAG: shifted: loads 32 -> 128, stores 32 -> 128
// TEXT: cuvec::widen_loop<{{.*}}>(grid, n,
// TEXT: out_i(out[i]) = i < shift ? 0 : in_i(in[i - shift]);
static __global__ void shifted(float *out, const float *in, int shift, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = i < shift ? 0 : in[i - shift];
}

// PTX-DAG: chosen{{.*}}: loads 32 -> 128, stores 32 -> 128
// TEXT: assert(n > 0);
// TEXT: if constexpr (Negates)
template <bool Negates> static __global__ void chosen(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  assert(n > 0);
  float x = in[i];
  if constexpr (Negates)
    x = -x;
  out[i] = x;
}

// TEXT: channelBias<<<cuvec::shrink_from<1024>(16, 4), 64>>>({{.*}}, n, cuvec::Grid(16));
// TEXT: slope<<<cuvec::shrink_from<1024>({{.*}}, 16, 2), 64>>>
int main() {
  for (int skew : {0, 1}) {
    const int n = opaque(1021), plane = opaque(skew ? 7 : 64);
    auto floats = [&] { return buffer<float>(2 * n, skew); };
    auto bytes = [&] { return buffer<Byte>(n, skew); };
    auto passed = [&](const char *name) { checkpoint(skew ? "misaligned" : name); };
    channelBias<<<16, 64>>>(floats(), floats(), buffer<float>(3), plane, opaque(3), n);
    passed("channelBias");
    slope<<<dim3(4, 3), 64>>>(bytes(), bytes(), opaque(240), 3);
    passed("slope");
    fixedBlock<<<16, 64>>>(bytes(), bytes(), n);
    passed("fixedBlock");
    viewed<<<16, 64>>>(View{floats(), opaque(1)}, View{floats(), opaque(1)}, n);
    passed("viewed");
    viewed<<<16, 64>>>(View{floats(), opaque(2)}, View{floats(), opaque(1)}, n);
    checkpoint("stepped");
    shifted<<<opaque(2), 64>>>(floats(), floats(), opaque(8), n);
    passed("shifted");
    chosen<true><<<16, 64>>>(floats(), floats(), n);
    float *both = floats();
    chosen<false><<<16, 64>>>(both, both, n);
    passed("chosen");
  }
  return finish();
}
