// What one fix leaves narrow, the next must leave too.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s -checks=-cuda-vectorize-align-type --wide=binding --wide=captured
// RUN: %compare-on-cpu %s -checks=-cuda-vectorize-align-type -style=cast --maybe-narrow
// RUN: %compare-on-cpu %s --maybe-narrow

#include "harness.h"

struct Pair { int first, second; };
struct alignas(16) Quad { float x, y, z, w; };
struct Octet { int e[8]; };

// The binding keeps both arrays out of a lambda, and only `to` gets loads.
__global__ void withBinding(float *to, const float *from, int n) {
  auto [scale, offset] = Pair{n, 1};
  int i = 8 * threadIdx.x;
  to[i] += from[i];
  to[i + 1] = to[i + 1] * 2 + from[i + 1];
  to[i + 2] = to[i + 2] * 3 + from[i + 2];
  to[i + 3] = to[i + 3] * 4 + from[i + 3];
  to[i + 4] = to[i + 4] * 5 + from[i + 4];
  to[i + 5] = to[i + 5] * 6 + from[i + 5];
  to[i + 6] += from[i + 6] * scale;
  to[i + 7] -= from[i + 7] + offset;
}

// The two instantiations agree on `from` only once `to` is done with.
struct Same { __device__ int operator()(int i) const { return i; } };
struct Swapped { __device__ int operator()(int i) const { return i ^ 1; } };
template <class Order>
static __global__ void byFunctor(Octet *to, const Octet *from) {
  int i = threadIdx.x;
  Octet old = to[i];
  to[i] = from[Order()(i)];
  to[i].e[0] += old.e[1] + old.e[2];
}

// Past the destructor, the pointers are no longer known to be the parameters.
struct Negator {
  float *at;
  __device__ ~Negator() { *at = -*at; }
};
__global__ void pastDestructor(Quad *__restrict__ out,
                               const Quad *__restrict__ in) {
  Quad *to = out + threadIdx.x;
  const Quad *from = in + threadIdx.x;
  to->x = from->x + 1;
  to->y = from->y + 2;
  (void)Negator{&to->x};
  to->z = from->z + 3;
  to->w = from->w + 4;
}

// The lambda captures `scales`, which then seems to overlap `copies`.
__global__ void withCapture(float *to, const float *from,
                            const Quad *__restrict__ scales,
                            Quad *__restrict__ copies) {
  int i = threadIdx.x;
  copies[i].x = scales[i].y;
  copies[i].y = scales[i].x;
  __syncthreads();
  to[2 * i] = from[2 * i] * scales[0].x;
  to[2 * i + 1] = from[2 * i + 1];
}

// An `alignas` would do for each statement, and leave both to a second fix.
struct Complex {
  double re, im;
  __device__ Complex operator*(const Complex &o) const {
    return {re * o.re - im * o.im, re * o.im + im * o.re};
  }
  __device__ Complex operator-(Complex o) const { return {re - o.re, im - o.im}; }
};
template <class Index>
static __global__ void byIndexType(Complex *out, const Complex *in) {
  int i = threadIdx.x;
  out[2 * i] = in[Index(2 * i)] * in[Index(2 * i + 1)];
  out[2 * i + 1] = in[Index(2 * i)] - in[Index(2 * i + 1)];
}
static Complex *allocate() {
  Complex *made;
  cudaMalloc(&made, 256);
  track(made, 256);
  return made;
}

// The vote on `row` takes it by reference, which must not hide what it points to.
__global__ void afterVote(const float *__restrict__ in, float *__restrict__ out, float *again,
                          const int n) {
  float *row = out + threadIdx.y * n;
  for (int j = threadIdx.x; j < n; j += 64)
    row[j] = in[j] - 3;
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    again[j] = row[j] + 9;
}

// Bytes gain most by the stores, but only floats also have a pair to load.
template <class T> static __global__ void byGain(T *out, const T *in) {
  const int i = 4 * threadIdx.x;
  const T first = in[i], second = in[i + 1], third = in[i + 2];
  out[i] = first;
  out[i + 1] = second;
  out[i + 2] = third;
  out[i + 3] = first + third;
}

// The first loop's lambda captures `out`. The compiler still batches the copy.
__global__ void afterCapture(int *__restrict__ out, int *__restrict__ copy, const short *in, int rows, int n) {
  for (int row = 0; row < rows; ++row) {
    for (int j = threadIdx.x; j < n; j += blockDim.x)
      out[row * n + j] = in[j] + (out == nullptr);
    __syncthreads();
    for (int j = threadIdx.x; j < n; j += 32)
      copy[row * n + j] = out[row * n + j];
  }
}

int main() {
  afterCapture<<<1, 32>>>(buffer<int>(1024), buffer<int>(1024), buffer<short>(512), 2, opaque(512));
  checkpoint("restricted");
  byGain<<<1, 8>>>(buffer<float>(32), buffer<float>(32));
  byGain<<<1, 8>>>(buffer<unsigned char>(32), buffer<unsigned char>(32));
  checkpoint("leftovers");
  afterVote<<<1, 64>>>(buffer<float>(1024), buffer<float>(1024), buffer<float>(1024), opaque(1024));
  checkpoint("vote");
  byIndexType<int><<<1, 8>>>(allocate(), allocate());
  byIndexType<unsigned char><<<1, 8>>>(allocate(), allocate());
  checkpoint("index-type");
  withBinding<<<1, 8>>>(buffer<float>(64), buffer<float>(64), opaque(3));
  checkpoint("binding");
  byFunctor<Same><<<1, 8>>>(buffer<Octet>(8), buffer<Octet>(8));
  byFunctor<Swapped><<<1, 8>>>(buffer<Octet>(8), buffer<Octet>(8));
  checkpoint("functor");
  pastDestructor<<<1, 8>>>(buffer<Quad>(8), buffer<Quad>(8));
  checkpoint("destructor");
  withCapture<<<1, 8>>>(buffer<float>(16), buffer<float>(16), buffer<Quad>(8),
                        buffer<Quad>(8));
  checkpoint("captured");
  return finish();
}
