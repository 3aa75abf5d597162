// A template has one text, which must be right for each instantiation, whether
// the tool sees it or not.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DLATER --wide=functors-alike \
// RUN:   --wide=overloads --wide=template-width
// RUN: %compare-on-cpu %s --rebuild=-DLATER -whole-program --wide=functors-alike \
// RUN:   --wide=overloads --wide=template-width

#include "harness.h"
#include <cuda_fp16.h>

// Instantiations that are in sight, and differ.

struct ByRows {
  static __device__ int index(int y, int x, int n) { return y * n + x; }
};
struct ByColumns {
  static __device__ int index(int y, int x, int n) { return x * n + y; }
};
template <class Order>
static __global__ void lineTotals(float *out, const float *matrix, int n) {
  int y = threadIdx.x;
  float total = 0;
  for (int x = 0; x < n; ++x)
    total += matrix[Order::index(y, x, n)];
  out[y] = total;
}

struct Overwrite {
  __device__ void operator()(int &to, int from) const { to = from; }
};
struct OverwriteWithOdd {
  __device__ void operator()(int &to, int from) const {
    if (from & 1)
      to = from;
  }
};
template <class Rule>
static __global__ void merge(int *out, const int *in, Rule rule) {
  int i = threadIdx.x;
  for (int k = 0; k < 4; ++k)
    rule(out[4 * i + k], in[4 * i + k]);
}

template <class Slot> static __global__ void enqueue(int *queue, int packet) {
  int first = 4 * (packet + threadIdx.x);
  for (int k = 0; k < 8; ++k)
    queue[Slot(first + k)] = k;
}

// An instantiation that only another build has.

template <bool Planar> struct Image {
  float *data;
  int pixels;
  __device__ float &operator()(int i, int c) const { return data[4 * i + c]; }
};
template <> struct Image<true> {
  float *data;
  int pixels;
  __device__ float &operator()(int i, int c) const {
    return data[c * pixels + i];
  }
};
template <class AnyImage> __global__ void grey(float *out, AnyImage image) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c)
    total += image(i, c);
  out[i] = total;
}
// The same where only an integer selects the specialization.
template <bool Planar> __global__ void greyOf(float *out, Image<Planar> image) {
  int i = threadIdx.x;
  float total = 0;
  for (int c = 0; c < 4; ++c)
    total += image(i, c);
  out[i] = total;
}

// These are still rewritten.

struct Negate {
  __device__ void operator()(float &to, float from) const { to = -from; }
};
struct Square {
  __device__ void operator()(float &to, float from) const { to = from * from; }
};
template <class Rule>
static __global__ void transform(float *out, const float *in, Rule rule) {
  int i = threadIdx.x;
  for (int k = 0; k < 4; ++k)
    rule(out[4 * i + k], in[4 * i + k]);
}

__device__ float asFloat(float x) { return x; }
__device__ float asFloat(__half x) { return __half2float(x); }
template <class T> __global__ void quadTotals(float *out, const T *in) {
  int i = threadIdx.x;
  float total = 0;
  for (int k = 0; k < 4; ++k)
    total += asFloat(in[4 * i + k]);
  out[i] = total;
}

template <int Width> __global__ void count(int *out) {
  int i = threadIdx.x;
  for (int k = 0; k < Width; ++k)
    out[Width * i + k] = k;
}

int main() {
  lineTotals<ByRows><<<1, 16>>>(buffer<float>(16), buffer<float>(256), opaque(16));
  lineTotals<ByColumns><<<1, 16>>>(buffer<float>(16), buffer<float>(256), opaque(16));
  checkpoint("layout");
  merge<<<1, 8>>>(buffer<int>(32), buffer<int>(32), Overwrite());
  merge<<<1, 8>>>(buffer<int>(32), buffer<int>(32), OverwriteWithOdd());
  checkpoint("conditional-store");
  enqueue<int><<<1, 1>>>(buffer<int>(260), opaque(63));
  enqueue<unsigned char><<<1, 1>>>(buffer<int>(260), opaque(63));
  checkpoint("narrow-index");
  grey<<<1, 8>>>(buffer<float>(8), Image<false>{buffer<float>(32), 8});
#ifdef LATER
  grey<<<1, 8>>>(buffer<float>(8), Image<true>{buffer<float>(32), 8});
#endif
  checkpoint("unseen-class");
  greyOf<<<1, 8>>>(buffer<float>(8), Image<false>{buffer<float>(32), 8});
#ifdef LATER
  greyOf<<<1, 8>>>(buffer<float>(8), Image<true>{buffer<float>(32), 8});
#endif
  checkpoint("unseen-specialization");

  transform<<<1, 8>>>(buffer<float>(32), buffer<float>(32), Negate());
  transform<<<1, 8>>>(buffer<float>(32), buffer<float>(32), Square());
  checkpoint("functors-alike");
  quadTotals<<<1, 8>>>(buffer<float>(8), buffer<float>(32));
#ifdef LATER
  quadTotals<<<1, 8>>>(buffer<float>(8), buffer<__half>(32));
#endif
  checkpoint("overloads");
  count<4><<<1, 8>>>(buffer<int>(32));
#ifdef LATER
  count<3><<<1, 8>>>(buffer<int>(24));
#endif
  checkpoint("template-width");
  return finish();
}
