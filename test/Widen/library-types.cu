// Views and pairs that the toolkit defines.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -std=c++17 -arch=sm_80
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -std=c++17 | FileCheck %s --check-prefix=PTX

#include <cuda/std/mdspan>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

using Sizes = cuda::std::dextents<int, 2>;

// TEXT-LABEL: void viewed(
// TEXT: (out(y, x)) = 2 * {{.*}}(in(y, x));
// PTX-DAG: viewed: loads 32 -> 128, stores 32 -> 128
static __global__ void viewed(cuda::std::mdspan<float, Sizes> out,
                              cuda::std::mdspan<const float, Sizes> in) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < out.extent(1))
    out(y, x) = 2 * in(y, x);
}

// The conversion takes a `__half_raw`, which is a class without a name.
// TEXT-LABEL: void narrowed(
// TEXT: .share(
// PTX-DAG: narrowed: loads 16 -> 128, stores 8 -> 64
__global__ void narrowed(unsigned char *out, const half *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = __nv_cvt_halfraw_to_fp8(in[j], __NV_SATFINITE, __NV_E4M3);
}

// Neighbouring threads are a column apart.
// TEXT-LABEL: void byColumns(
// TEXT-NOT: cuvec
static __global__ void byColumns(cuda::std::mdspan<float, Sizes, cuda::std::layout_left> out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < out.extent(1))
    out(y, x) = 0;
}

// TEXT-LABEL: void pairs(
// TEXT: cuvec::Reads<{{.*}}half2>
// PTX-DAG: pairs: loads 32 -> 128, stores 32 -> 128
static __global__ void pairs(half2 *out, const half2 *in, const half2 *bias, int plane, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = __hadd2(in[i], bias[i / plane]);
}

struct OwnHalf {
  unsigned short bits;
  __device__ operator float() const { return *reinterpret_cast<const half *>(this); }
};
// PTX-DAG: punned: loads 16 -> {{64|128}}, stores 32 -> 128
static __global__ void punned(float *out, const OwnHalf *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * float(in[i]);
}

// The code adds a channel, so the stride is a pixel's and not a byte's.
// TEXT-LABEL: void mixed(
// TEXT-NOT: cuvec
// TEXT-LABEL: void run(
static __global__ void mixed(char *out, const char *in, int channels, int blue, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i * channels + blue] + in[i * channels + 1];
}

void run(float *out, const float *in, half2 *halves, int n, dim3 grid) {
  viewed<<<grid, 256>>>({out, Sizes(n, n)}, {in, Sizes(n, n)});
  byColumns<<<grid, 256>>>({out, Sizes(n, n)});
  punned<<<grid, 256>>>(out, (const OwnHalf *)halves, n);
  mixed<<<grid, 256>>>((char *)out, (const char *)in, n % 5, n % 3, n);
  pairs<<<grid, 256>>>(halves, halves + n, halves + 2 * n, 64, n);
}
