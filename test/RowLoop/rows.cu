// Loops in which each thread walks a row of its own.
// REQUIRES: nvcc
// RUN: %fix-copy -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %ptx-widths %clang-cuda -S -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=dot --wide=globalAccumulator \
// RUN:   --wide=lateStart --wide=indexAsData --wide=runningSum \
// RUN:   --wide=twoPasses --wide=mixedSizes --wide=constantLength \
// RUN:   --wide=inclusive --wide=sharedCounter --wide=in-place --narrow=out-of-step

#include "harness.h"

// DIAG: warning: {{.*}}4 x 32-bit loads -> 1 x 128-bit{{.*}}guarded{{.*}} [cuda-vectorize-row-loop]
// TEXT:      float sum = 0;
// TEXT-NEXT: cuvec::stage(cuvec::reads(a + i * n), cuvec::reads(x))
// TEXT-NEXT:     .for_each(0, n, [&](int, const float &a_j, const float &x_j) {
// TEXT-NEXT:   sum += a_j * x_j;
// TEXT-NEXT: });
// TEXT-NEXT: y[i] = sum;
// PTX-DAG: dot: loads 32 -> 128, stores 32 -> 32
__global__ void dot(float *y, const float *a, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += a[i * n + j] * x[j];
  y[i] = sum;
}

// TEXT:      cuvec::updates<1>(y + i))
// TEXT-NEXT:     .for_each(0, n, [&](int, const float &a_j, const float &x_j, float &y_i) {
// TEXT-NEXT:   y_i += a_j * x_j;
// PTX-DAG: globalAccumulator: loads 32 -> 128, stores 32 -> 32
__global__ void globalAccumulator(float *y, const float *a, const float *x,
                                  int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; j++) {
    y[i] += a[i * n + j] * x[j];
  }
}

// TEXT:      .for_each(1, n,
// PTX-DAG: lateStart: loads 32 -> 128, stores 32 -> 32
__global__ void lateStart(float *y, const float *a, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
#pragma unroll 4
  for (int j = 1; j < n; ++j)
    sum += a[i * n + j] - x[j];
  y[i] = sum;
}

// TEXT:      [&](int j, const float &row_j) {
// TEXT-NEXT:   if (row_j > most) {
// PTX-DAG: indexAsData: loads 32 -> 128, stores 32 -> 32
__global__ void indexAsData(int *best, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float *row = a + i * n;
  float most = 0;
  int where = -1;
  for (int j = 0; j < n; ++j) {
    if (row[j] > most) {
      most = row[j];
      where = j;
    }
  }
  best[i] = where;
}

// DIAG: warning: {{.*}}4 x 32-bit stores -> 1 x 128-bit
// TEXT:      cuvec::stage<cuvec::in_place>(cuvec::reads(in + i * n),
// PTX-DAG: runningSum: loads 32 -> 128, stores 32 -> 128
__global__ void runningSum(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) {
    sum += in[i * n + j];
    out[i * n + j] = sum;
  }
}

// PTX-DAG: twoPasses: loads 32 -> 128, stores 32 -> 128
__global__ void twoPasses(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float total = 0;
  for (int j = 0; j < n; ++j)
    total += in[i * n + j];
  for (int j = 0; j < n; ++j)
    out[i * n + j] = in[i * n + j] - total;
}

// DIAG: warning: {{.*}}16 x 8-bit loads -> 1 x 128-bit
// PTX-DAG: mixedSizes: loads 8 -> 128, stores 32 -> 128
__global__ void mixedSizes(float *out, const unsigned char *in, int n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    out[i * n + j] = in[i * n + j] / 255.0f;
}

// PTX-DAG: constantLength: loads 32 -> 128, stores 32 -> 32
__global__ void constantLength(float *y, const float *a) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
#pragma unroll
  for (int j = 0; j < 128; ++j)
    sum += a[128 * i + j];
  y[i] = sum;
}

constexpr int Blocks = 2, Threads = 3, Rows = Blocks * Threads;
// Past two chunks of 16 bytes, after the longest lead-in.
constexpr int Longest = 13, LongestOfBytes = 49;

void sweep(const char *label,
           void (*kernel)(float *, const float *, const float *, int)) {
  for (int n = 0; n <= Longest; ++n)
    for (int offset = 0; offset < 16; ++offset)
      kernel<<<Blocks, Threads>>>(buffer<float>(Rows),
                                  buffer<float>(Rows * n, offset % 4),
                                  buffer<float>(n, offset / 4), n);
  checkpoint(label);
  // The result lies within an input.
  for (int at = 0; at < 12; ++at) {
    float *a = buffer<float>(12), *x = buffer<float>(12);
    kernel<<<1, 1>>>(a + at, a, x, 12);
    kernel<<<1, 1>>>(x + at, a, x, 12);
  }
  checkpoint("overlaps");
}

// TEXT: .for_each(0, last + 1, [&](int, const float &a_j) {
// PTX-DAG: inclusive: loads 32 -> 128, stores 32 -> 32
__global__ void inclusive(float *y, const float *a, const float *, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, last = n - 1;
  float sum = 0;
  for (int j = 0; j <= last; ++j)
    sum += a[i * n + j];
  y[i] = sum;
}

// C code declares one counter for all its loops.
// PTX-DAG: sharedCounter: loads 32 -> 128, stores 32 -> 32
__global__ void sharedCounter(float *y, const float *a, const float *, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j;
  float sum = 0;
  for (j = 0; j < n; ++j)
    sum += a[i * n + j];
  for (j = n; j > 0; j /= 2)
    sum += j;
  y[i] = sum;
}

void sweep(const char *label, void (*kernel)(float *, const float *, int)) {
  for (int n = 0; n <= Longest; ++n)
    for (int offset = 0; offset < 16; ++offset)
      kernel<<<Blocks, Threads>>>(buffer<float>(Rows * n, offset % 4),
                                  buffer<float>(Rows * n, offset / 4), n);
  checkpoint(label);
  for (int to = 0; to <= 24; ++to) {
    float *shared = buffer<float>(36);
    kernel<<<1, 1>>>(shared + to, shared + 12, 12);
  }
  checkpoint("overlaps");
  float *both = buffer<float>(Rows * 12);
  kernel<<<Blocks, Threads>>>(both, both, 12);
  checkpoint("in-place");
}

#define SWEEP(kernel) sweep(#kernel, kernel)

int main() {
  SWEEP(dot);
  SWEEP(globalAccumulator);
  SWEEP(lateStart);
  SWEEP(runningSum);
  SWEEP(twoPasses);
  SWEEP(inclusive);
  SWEEP(sharedCounter);

  for (int n = 0; n <= Longest; ++n)
    for (int offset = 0; offset < 4; ++offset)
      indexAsData<<<Blocks, Threads>>>(buffer<int>(Rows),
                                       buffer<float>(Rows * n, offset), n);
  checkpoint("indexAsData");
  for (int n = 0; n <= LongestOfBytes; ++n)
    for (int offset = 0; offset < 16; ++offset)
      mixedSizes<<<1, Threads>>>(buffer<float>(Threads * n, offset),
                                 buffer<unsigned char>(Threads * n, offset), n);
  checkpoint("mixedSizes");
  for (int offset = 0; offset < 4; ++offset)
    constantLength<<<1, Threads>>>(buffer<float>(Threads),
                                   buffer<float>(Threads * 128, offset));
  checkpoint("constantLength");
  dot<<<1, Threads>>>(buffer<float>(Threads), buffer<float>(Threads * 12),
                      buffer<float>(12, 1), 12);
  checkpoint("out-of-step");
  return finish();
}
