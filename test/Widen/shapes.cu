// Kernels that give each thread one element.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -I%harness \
// RUN:   | FileCheck %s --check-prefix=DIAG --implicit-check-not=remark:
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %ptx-widths %clang-cuda -S -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=bounded \
// RUN:   --wide=earlyReturn --wide=unbounded --wide=gridStride \
// RUN:   --wide=flattened --wide=image --wide=inPlace --wide=mixedSizes \
// RUN:   --wide=generic --wide=pixelRecords --wide=pixelBytes \
// RUN:   --wide=same-array --wide=pixelsInPlace --narrow=misaligned

#include "harness.h"
#include <initializer_list>

struct Rgb {
  unsigned char r, g, b;
};

// DIAG: warning: {{.*}}4 elements to a thread{{.*}} [cuda-vectorize-widen]
// PTX-DAG: bounded: loads 32 -> 128, stores 32 -> 128
// TEXT:      bounded(float *out, const float *in, int n, cuvec::Grid grid) {
// TEXT-NEXT:   cuvec::stage<cuvec::in_place>(cuvec::reads(in), cuvec::writes(out))
// TEXT-NEXT:       .for_each_thread(grid, n, [&](int, const float &in_i, float &out_i) {
// TEXT-NEXT:     out_i = 2 * in_i;
// TEXT-NEXT:   });
static __global__ void bounded(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
}

// PTX-DAG: earlyReturn: loads 32 -> 128, stores 32 -> 128
// TEXT: .for_each_thread(grid, n, [&](size_t i,
static __global__ void earlyReturn(float *out, const float *in, int n) {
  const size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x;
  if (i >= n)
    return;
  float x = in[i];
  out[i] = x * x + i;
}

// PTX-DAG: unbounded: loads 32 -> 128, stores 32 -> 128
// TEXT: .for_each_thread(grid, cuvec::unbounded,
static __global__ void unbounded(float *out, const float *in) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = -in[i];
}

// TEXT:      gridStride(float *out, const float *in, int n) {
// TEXT-NEXT:   cuvec::stage<cuvec::in_place>(cuvec::reads(in), cuvec::updates(out))
// TEXT-NEXT:       .grid_stride(n, [&](int, const float &in_i, float &out_i) {
// TEXT-NEXT:     out_i += in_i;
// TEXT-NEXT:   });
// PTX-DAG: gridStride: loads 32 -> 128, stores 32 -> 128
static __global__ void gridStride(float *out, const float *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x)
    out[i] += in[i];
}

// PTX-DAG: flattened: loads 32 -> 128, stores 32 -> 128
// TEXT: .for_each_flat_thread(grid, n,
static __global__ void flattened(float *out, const float *in, int n) {
  int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] + 1;
}

// PTX-DAG: image: loads 32 -> 128, stores 32 -> 128
// TEXT: .for_each_thread(grid, width,
static __global__ void image(float *out, const float *in, int width,
                             int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    out[y * width + x] = in[y * width + x] + y;
}

__device__ float leaky(float x) { return x > 0 ? x : x / 8; }

// PTX-DAG: inPlace: loads 32 -> 128, stores 32 -> 128
static __global__ void inPlace(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = leaky(data[i]);
}

// PTX-DAG: mixedSizes: loads 8 -> 32, stores 32 -> 128
static __global__ void mixedSizes(float *out, const unsigned char *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] / 255.0f;
}

// PTX-DAG: generic: loads 8 -> 128, stores 8 -> 128
// PTX-DAG: generic: loads 16 -> 128, stores 16 -> 128
template <class T> static __global__ void generic(T *out, const T *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] + T(1);
}

// PTX-DAG: pixelRecords: loads 8 -> 32, stores 8 -> 32
static __global__ void pixelRecords(unsigned char *grey, const Rgb *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    grey[i] = (in[i].r + 2 * in[i].g + in[i].b) / 4;
}

// PTX-DAG: pixelBytes: loads 8 -> 32, stores 8 -> 32
// TEXT: cuvec::tuples<3>(in)
static __global__ void pixelBytes(unsigned char *grey, const unsigned char *in,
                                  int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    grey[i] = (in[3 * i] + 2 * in[3 * i + 1] + in[3 * i + 2]) / 4;
}

// PTX-DAG: pixelsInPlace: loads 8 -> 32, stores 8 -> 32
static __global__ void pixelsInPlace(uchar3 *image, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    image[i] = make_uchar3(image[i].z, image[i].y, image[i].x);
}

/// Calls `launch(blocks, threads, n, to, from)` for lengths past two chunks,
/// odd blocks, grids that cover too little and too much, and all offsets.
template <class Launch>
void sweep(const char *label, int chunk, Launch launch) {
  for (int n = 0; n <= 2 * chunk + 3; ++n) {
    for (int threads : {1, 3, 7})
      for (int spare : {-1, 0, 2})
        if (int blocks = (n + threads - 1) / threads + spare; blocks > 0)
          launch(blocks, threads, n, 0, 0);
    for (int offset = 1; offset < chunk; ++offset) {
      launch(n / 3 + 1, 3, n, offset, 0);
      launch(n / 3 + 1, 3, n, 0, offset);
    }
  }
  checkpoint(label);
}

// TEXT: bounded<<<cuvec::shrink(blocks, 4), threads>>>
// TEXT: gridStride<<<2, threads>>>
// TEXT: generic<<<cuvec::shrink(blocks, 16, 2), threads>>>
int main() {
  using Byte = unsigned char;
  sweep("bounded", 4, [](int blocks, int threads, int n, int to, int from) {
    bounded<<<blocks, threads>>>(buffer<float>(n, to), buffer<float>(n, from),
                                 n);
  });
  sweep("earlyReturn", 4, [](int blocks, int threads, int n, int to, int from) {
    earlyReturn<<<blocks, threads>>>(buffer<float>(n, to),
                                     buffer<float>(n, from), n);
  });
  sweep("unbounded", 4, [](int blocks, int threads, int, int to, int from) {
    int n = blocks * threads;
    unbounded<<<blocks, threads>>>(buffer<float>(n, to),
                                   buffer<float>(n, from));
  });
  sweep("gridStride", 4, [](int, int threads, int n, int to, int from) {
    gridStride<<<2, threads>>>(buffer<float>(n, to), buffer<float>(n, from), n);
  });
  sweep("flattened", 4, [](int blocks, int threads, int n, int to, int from) {
    flattened<<<dim3(blocks, 2), threads>>>(buffer<float>(2 * n, to),
                                            buffer<float>(2 * n, from), 2 * n);
  });
  sweep("image", 4, [](int blocks, int threads, int n, int to, int from) {
    image<<<dim3(blocks, 2), dim3(threads, 2)>>>(
        buffer<float>(3 * n, to), buffer<float>(3 * n, from), n, 3);
  });
  sweep("inPlace", 4, [](int blocks, int threads, int n, int to, int) {
    inPlace<<<blocks, threads>>>(buffer<float>(n, to), n);
  });
  sweep("mixedSizes", 4, [](int blocks, int threads, int n, int to, int from) {
    mixedSizes<<<blocks, threads>>>(buffer<float>(n, to), buffer<Byte>(n, from),
                                    n);
  });
  sweep("generic", 16, [](int blocks, int threads, int n, int to, int from) {
    generic<<<blocks, threads>>>(buffer<Byte>(n, to), buffer<Byte>(n, from), n);
    generic<short>
        <<<blocks, threads>>>(buffer<short>(n, to), buffer<short>(n, from), n);
  });
  sweep("pixelRecords", 4,
        [](int blocks, int threads, int n, int to, int from) {
          pixelRecords<<<blocks, threads>>>(buffer<Byte>(n, to),
                                            buffer<Rgb>(n, from), n);
        });
  sweep("pixelBytes", 4, [](int blocks, int threads, int n, int to, int from) {
    pixelBytes<<<blocks, threads>>>(buffer<Byte>(n, to),
                                    buffer<Byte>(3 * n, from), n);
  });
  sweep("pixelsInPlace", 4, [](int blocks, int threads, int n, int to, int) {
    pixelsInPlace<<<blocks, threads>>>(buffer<uchar3>(n, to), n);
  });

  float *both = buffer<float>(21);
  bounded<<<3, 7>>>(both, both, 21);
  checkpoint("same-array");
  // One thread has no race, however the arrays overlap.
  for (int to = 0; to <= 24; ++to) {
    float *shared = buffer<float>(36);
    gridStride<<<1, 1>>>(shared + to, shared + 12, 12);
  }
  checkpoint("overlaps");
  bounded<<<3, 7>>>(buffer<float>(21, 1), buffer<float>(21), 21);
  checkpoint("misaligned");
  return finish();
}
