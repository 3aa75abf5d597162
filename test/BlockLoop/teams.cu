// Loops whose threads trade indices: in a block, a grid or a warp.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %ptx-widths %clang-cuda -S -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=scale --wide=gridWhile --wide=warpRows \
// RUN:   --wide=quarterWarps --wide=optional --wide=hinted --wide=throughTile \
// RUN:   --wide=callsHelper --wide=byMacro --wide=mixedSizes --wide=histogram \
// RUN:   --wide=atLeastOnce --wide=twoInHeader --wide=in-place --narrow=overlapping

#include "harness.h"
#include <initializer_list>

// DIAG: warning: the threads of a block trade indices, so 4 x 32-bit loads -> 1 x 128-bit{{.*}} [cuda-vectorize-block-loop]
// TEXT-LABEL: void scale(
// TEXT-NEXT: cuvec::stage<cuvec::in_place>(cuvec::reads(in, blockIdx.x * n),
// TEXT-NEXT:    cuvec::writes(out, blockIdx.x * n))
// TEXT:        .share(cuvec::in_block(), int(threadIdx.x), n, blockDim.x,
// TEXT:        [&](int j, const float &in_j, float &out_j) {
// TEXT-NEXT:   out_j = in_j * j; // The index is data too.
// TEXT-NEXT: });
// PTX-DAG: scale: loads 32 -> 128, stores 32 -> 128
__global__ void scale(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[blockIdx.x * n + j] = in[blockIdx.x * n + j] * j; // The index is data too.
}

// TEXT-LABEL: void gridWhile(
// TEXT:      .share(cuvec::in_grid(), at, n, step,
// TEXT:        out_at += in_at;
// TEXT-NEXT: });
// PTX-DAG: gridWhile: loads 32 -> 128, stores 32 -> 128
__global__ void gridWhile(float *out, const float *in, int n) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  const int step = blockDim.x * gridDim.x;
  while (at < n) {
    out[at] += in[at];
    at += step;
  }
}

// TEXT-LABEL: void atLeastOnce(
// TEXT:      cuvec::after_first(n / 2), blockDim.x,
// TEXT:        out_j += in_j;
// TEXT-NEXT: });
// TEXT-NEXT: }
// PTX-DAG: atLeastOnce: loads 32 -> 128, stores 32 -> 128
__global__ void atLeastOnce(float *out, const float *in, int n) {
  if (n < 32)
    return;
  int j = threadIdx.x;
  do {
    out[j] += in[j];
    j += blockDim.x;
  } while (j < n / 2);
}

// TEXT-LABEL: void twoInHeader(float *out, const float *in, int n) {
// TEXT-NEXT: {
// TEXT-NEXT:   long j = threadIdx.x, hop = blockDim.x;
// TEXT:            .share(cuvec::in_block(), j, n, hop,
// TEXT:          out_j = in_j;
// TEXT-NEXT:   });
// TEXT-NEXT: }
// TEXT-NEXT: }
// PTX-DAG: twoInHeader: loads 32 -> 128, stores 32 -> 128
__global__ void twoInHeader(float *out, const float *in, int n) {
  for (long j = threadIdx.x, hop = blockDim.x; j < n; j += hop)
    out[j] = in[j];
}

// TEXT-LABEL: void warpRows(
// TEXT: .share(cuvec::in_warp(row), {{.*}}threadIdx.x % 32{{.*}}, n, 32,
// PTX-DAG: warpRows: loads 32 -> 128, stores 32 -> 128
__global__ void warpRows(float *out, const float *in, int n) {
  const int row = threadIdx.x / 32;
  for (int j = threadIdx.x % 32; j < n; j += 32)
    out[row * n + j] = in[row * n + j] + row;
}

// TEXT-LABEL: void quarterWarps(
// TEXT: .share(cuvec::in_warp(row), {{.*}}, n / 4, 8,
// PTX-DAG: quarterWarps: loads 32 -> 128, stores 32 -> 128
__global__ void quarterWarps(float *out, const float *in, int n) {
  const int row = threadIdx.x >> 3;
  for (int j = threadIdx.x & 7; j < n / 4; j += 8)
    out[row * (n / 4) + j] = in[row * (n / 4) + j] + row;
}

// TEXT-LABEL: void optional(
// TEXT:      cuvec::only_if(in != nullptr, cuvec::reads(in))
// TEXT:      const float *in_j
// TEXT:      value = *in_j;
// PTX-DAG: optional: loads 32 -> 128, stores 32 -> 128
__global__ void optional(float *out, const float *in, int n) {
  for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < n;
       j += blockDim.x * gridDim.x) {
    float value = 1;
    if (in != nullptr)
      value = in[j];
    out[j] = value;
  }
}

template <class T> __device__ T readOnly(const T *p) {
#if __CUDA_ARCH__ >= 350
  return __ldg(p);
#else
  return *p;
#endif
}

// TEXT-LABEL: void hinted(
// TEXT: cuvec::reads<cuvec::read_only>(in)
// TEXT: cuvec::writes<cuvec::write_through>(out)
// TEXT: out_j = 2 * in_j;
// PTX-DAG: hinted: loads 32 -> 128, stores 32 -> 128
__global__ void hinted(float *out, const float *in, int n) {
  for (int j = blockIdx.x * blockDim.x + threadIdx.x; j < n;
       j += blockDim.x * gridDim.x)
    __stwt(out + j, 2 * readOnly(&in[j]));
}

// TEXT-LABEL: void throughTile(
// TEXT: cuvec::writes(tile))
// TEXT: .share(cuvec::in_block()
// TEXT: __syncthreads();
// PTX-DAG: throughTile: loads 32 -> 128
__global__ void throughTile(float *out, const float *in, int n) {
  __shared__ __align__(16) float tile[640];
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    tile[j] = in[blockIdx.x * n + j];
  __syncthreads();
  if (threadIdx.x < n)
    out[blockIdx.x * n + threadIdx.x] = tile[n - 1 - threadIdx.x];
}

// Its callers may pass each thread anything, so a warp compares.
// TEXT-LABEL: void addTo(
// TEXT: .share(cuvec::in_warp(to, from, factor)
__device__ void addTo(float *to, const float *from, float factor, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    to[j] += from[j] * factor;
}
// PTX-DAG: callsHelper: loads 32 -> 128, stores 32 -> 128
__global__ void callsHelper(float *out, const float *in, int n) {
  addTo(out + blockIdx.x * n, in + blockIdx.x * n,
        blockIdx.x ? threadIdx.x : 2, n);
}

#define OVER_GRID(i, count)                                                    \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (count);             \
       i += blockDim.x * gridDim.x)

// TEXT-LABEL: void byMacro(
// TEXT: .share(cuvec::in_grid(), static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x), (n), blockDim.x * gridDim.x,
__global__ void byMacro(float *out, const float *in, int n) {
  OVER_GRID(k, n) { out[k] = -in[k]; }
}

// PTX-DAG: mixedSizes: loads 8 -> 32, stores 32 -> 128
__global__ void mixedSizes(float *out, const unsigned char *in, size_t n) {
  for (size_t j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j];
}

// TEXT-LABEL: void histogram(
// TEXT: .share(cuvec::in_block()
// TEXT: atomicAdd(&counts[in_j % 32], 1u);
// PTX-DAG: histogram: loads 8 -> 128
__global__ void histogram(unsigned *out, const unsigned char *in, int n) {
  __shared__ unsigned counts[32];
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    atomicAdd(&counts[in[j] % 32], 1u);
  __syncthreads();
  out[threadIdx.x] = counts[threadIdx.x];
}

static void sweep(const char *name, void (*kernel)(float *, const float *, int),
                  int blocks, int threads) {
  for (int n : {0, 5, 64, 131, 512, 613})
    for (int offset : {0, 3, 4})
      kernel<<<blocks, threads>>>(buffer<float>(2 * n, offset % 4),
                                  buffer<float>(2 * n, offset), n);
  kernel<<<blocks, threads>>>(buffer<float>(1200, 1), buffer<float>(1200, 2), 600);
  checkpoint(name);
}

int main() {
  sweep("scale", scale, 2, 24);
  sweep("gridWhile", gridWhile, 3, 16);
  sweep("atLeastOnce", atLeastOnce, 1, 64);
  sweep("twoInHeader", twoInHeader, 1, 32);
  sweep("warpRows", warpRows, 1, 64);
  sweep("quarterWarps", quarterWarps, 1, 64);
  optional<<<2, 32>>>(buffer<float>(opaque(301)), nullptr, 301);
  sweep("optional", optional, 2, 32);
  sweep("hinted", hinted, 2, 32);
  sweep("throughTile", throughTile, 2, 32);
  sweep("callsHelper", callsHelper, 2, 64);
  sweep("byMacro", byMacro, 2, 32);
  for (int offset : {0, 1})
    mixedSizes<<<1, 32>>>(buffer<float>(203, offset),
                          buffer<unsigned char>(203, offset), 203);
  checkpoint("mixedSizes");
  for (int offset : {0, 7})
    histogram<<<1, 32>>>(buffer<unsigned>(32), buffer<unsigned char>(999, offset), 999);
  checkpoint("histogram");
  float *both = buffer<float>(300);
  scale<<<1, 32>>>(both, both, 300);
  checkpoint("in-place");
  // Each thread reads what it wrote one iteration before.
  both = buffer<float>(332);
  scale<<<1, 32>>>(both + 32, both, 300);
  checkpoint("overlapping");
  return finish();
}
