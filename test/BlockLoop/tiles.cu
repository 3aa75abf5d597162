// A loop that steps a tile's base is a loop over each thread's index.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- -I%harness | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --check-prefix=TEXT --strict-whitespace
// RUN: %ptx-widths %nvcc -ptx -I%harness | FileCheck %s --check-prefix=PTX
// RUN: %compare-on-cpu %s --wide=tiles --narrow=near-misses
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow

#include "harness.h"

// TEXT-LABEL: void enclosed(
// TEXT:      .share(cuvec::in_grid(), int(blockDim.x * blockIdx.x + threadIdx.x), n,
// TEXT:      short &out_i) {
// TEXT-NEXT: {{^}}    out_i = in_i + 1;
// TEXT-NEXT: {{^}}  });
// PTX-DAG: enclosed: loads 16 -> 128, stores 16 -> 128
__global__ void enclosed(short *out, const short *in, int n) {
  for (int base = 0; base < n; base += blockDim.x * gridDim.x) {
    int i = base + blockDim.x * blockIdx.x + threadIdx.x;
    if (i < n) {
      out[i] = in[i] + 1;
    }
  }
}

// TEXT-LABEL: void leaves(
// TEXT:      .share(cuvec::in_warp(cuvec::sum_into(sum)), lane, n, blockDim.x,
// TEXT:      .share({{.*}}, int(lane + first), n, blockDim.x,
// TEXT-NOT:  return
// PTX-DAG: leaves: loads 8 -> 128, stores 32 -> 128
__global__ void leaves(int *sums, char *out, const char *in, int first, int n) {
  const int lane = threadIdx.x;
  int sum = 0;
  for (int base = 0; base < n; base += blockDim.x) {
    const int i = base + lane;
    if (i >= n)
      break;
    sum += in[i];
  }
  sums[lane] = sum;
  for (int base = first; base < n; base += blockDim.x) {
    const int i = lane + base;
    if (i >= n) return;
    out[i] = in[i];
  }
}

// TEXT-LABEL: void rows(
// TEXT-NEXT: for (size_t top = 0;
// TEXT:      size_t(threadIdx.x % 32), columns, blockDim.x,
__global__ void rows(short *out, const short *in, size_t rows, size_t columns) {
  for (size_t top = 0; top < rows; top += gridDim.x) {
    size_t row = top + blockIdx.x;
    if (row < rows)
      for (size_t left = 0; left < columns; left += blockDim.x) {
        size_t column = left + threadIdx.x % 32;
        if (column < columns)
          out[row * columns + column] = in[row * columns + column];
      }
  }
}

// TEXT-LABEL: void otherBound(
// TEXT-NOT: cuvec::
// DIAG-DAG: :[[@LINE+2]]:{{.*}} remark: this loop is left alone: the loop's header does more
__global__ void otherBound(short *out, int tiles, int n) {
  for (int base = 0; base < tiles; base += blockDim.x) {
    int i = base + threadIdx.x;
    if (i < n)
      out[i] = 1;
  }
}

// The last index below the bound has its base beyond it.
__global__ void stepsBack(short *out, int back, int n) {
  for (int base = 64; base < n; base += blockDim.x) {
    int i = base + back + threadIdx.x;
    if (i < n)
      out[i] = 2;
  }
}

__global__ void negativeBase(short *out, int first, unsigned n) {
  for (int base = first; base < n; base += blockDim.x) {
    int i = base + threadIdx.x;
    if (i < n)
      out[i] = 3;
  }
}

// A thread that skips the first tile has an index in each of the others.
__global__ void countsDown(short *out, unsigned n) {
  for (unsigned base = (n - 1) / 32 * 32; base < n; base += -blockDim.x) {
    unsigned i = base + threadIdx.x;
    if (i < n)
      out[i] = 7;
  }
}

__global__ void wrapsDown(short *out, unsigned n) {
  for (unsigned base = 992; base < n; base += 0xFFFFFFE0u) {
    unsigned i = base + threadIdx.x;
    if (i < n)
      out[i] = 7;
  }
}

// The base ends the loop while the index is still in range.
__global__ void breaksDown(short *out, unsigned n) {
  for (int base = 896; base < n; base += -32) {
    int i = base + 64 + threadIdx.x;
    if (i >= n)
      break;
    out[i] = 7;
  }
}

__global__ void namesBase(short *out, int n) {
  for (int base = 0; base < n; base += blockDim.x) {
    decltype(base) i = base + threadIdx.x;
    if (i < n)
      out[i] = 8;
  }
}

__global__ void digraphs(short *out, int n) {
  for (int base = 0; base < n; base += blockDim.x) {
    int i = base + threadIdx.x;
    if (i < n) <% out[i] = 9; %>
  }
}

__global__ void otherType(short *out, int n) {
  for (int base = 0; base < n; base += blockDim.x) {
    unsigned i = base + threadIdx.x;
    if (i < n)
      out[i] = 4;
  }
}

__global__ void usesBase(short *out, int n) {
  for (int base = 0; base < n; base += blockDim.x) {
    int i = base + threadIdx.x;
    if (i < n)
      out[i] = base;
  }
}

__global__ void returnsEarly(short *out, short *done, int n) {
  for (int base = 0; base < n; base += blockDim.x) {
    int i = base + threadIdx.x;
    if (i >= n)
      return;
    out[i] = 5;
  }
#ifdef OTHER
  done[threadIdx.x] = 1;
#endif
}

#ifdef OTHER
#define TILES (n / 2)
#else
#define TILES n
#endif
__global__ void chosenBound(short *out, int n) {
  for (int base = 0; base < TILES; base += blockDim.x) {
    int i = base + threadIdx.x;
    if (i < n)
      out[i] = 6;
  }
}

// TEXT-LABEL: void withinShared(
__global__ void withinShared(int *out, const short *in, int width, int n) {
  for (int j = threadIdx.x; j < width; j += blockDim.x) {
    int sum = 0;
    for (int base = 0; base < n; base += width) {
      int k = base + j;
      if (k < n)
        sum += in[k];
    }
    out[j] = sum;
  }
}

// TEXT-LABEL: int main(
int main() {
  for (int n = 0; n < 2100; n += 171) {
    enclosed<<<2, 32>>>(buffer<short>(n), buffer<short>(n), n);
    leaves<<<1, 32>>>(buffer<int>(32), buffer<char>(n), buffer<char>(n), opaque(16), n);
    rows<<<2, 32>>>(buffer<short>(3 * n), buffer<short>(3 * n), 3, n);
  }
  withinShared<<<1, 32>>>(buffer<int>(100), buffer<short>(950), opaque(100), opaque(950));
  checkpoint("tiles");
  const int n = opaque(1000);
  otherBound<<<1, 32>>>(buffer<short>(n), n / 2, n);
  stepsBack<<<1, 32>>>(buffer<short>(n), opaque(-64), n);
  negativeBase<<<1, 32>>>(buffer<short>(n), opaque(-8), n);
  countsDown<<<1, 32>>>(buffer<short>(n), n);
  wrapsDown<<<1, 32>>>(buffer<short>(n), n);
  breaksDown<<<1, 32>>>(buffer<short>(n), n);
  namesBase<<<1, 32>>>(buffer<short>(n), n);
  digraphs<<<1, 32>>>(buffer<short>(n), n);
  otherType<<<1, 32>>>(buffer<short>(n), -n);
  usesBase<<<1, 32>>>(buffer<short>(n), n);
  returnsEarly<<<1, 32>>>(buffer<short>(n), buffer<short>(32), n);
  chosenBound<<<1, 32>>>(buffer<short>(n), n);
  checkpoint("near-misses");
  return finish();
}
