// The program that the profiles in this folder were recorded from.
#include <cstddef>
#include <cuda_fp16.h>

enum class Mode { Plain, Negated };
struct Pixel {
  unsigned char r, g, b, a;
};
struct Twice {
  __device__ int operator()(int x) const { return 2 * x; }
};

__device__ inline size_t thread() {
  return blockIdx.x * size_t(blockDim.x) + threadIdx.x;
}

template <class T> __device__ void copy4(T *to, const T *from) {
  to[0] = from[0];
  to[1] = from[1];
  to[2] = from[2];
  to[3] = from[3];
}

template <class T, int N, bool Add>
__global__ void scale(T *out, const T *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
#pragma unroll
    for (int k = 0; k < N; ++k)
      out[N * i + k] = in[N * i + k] + T(Add);
  }
}

__global__ void overloaded(short *out, const short *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int k = 0; k < 8; ++k)
      out[8 * i + k] = in[8 * i + k] + 1;
}

__global__ void overloaded(float *out, const float *in, size_t n) {
  size_t i = thread();
  if (i < n)
    for (int k = 0; k < 4; ++k)
      out[4 * i + k] = in[4 * i + k] + 1;
}

namespace image {
namespace detail {
__global__ void swap(Pixel *out, const Pixel *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i].r = in[i].b;
    out[i].g = in[i].g;
    out[i].b = in[i].r;
    out[i].a = in[i].a;
  }
}
} // namespace detail
inline namespace v1 {
template <Mode M, class F, unsigned Step, char Tag>
__global__ void apply(int *out, const int *in, F f) {
  size_t i = thread();
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = M == Mode::Plain ? in[4 * i + k] : -in[4 * i + k];
}
} // namespace v1
} // namespace image

namespace {
__global__ void hidden(unsigned char *out, const unsigned char *in) {
  size_t i = thread();
  copy4(out + 4 * i, in + 4 * i);
}
} // namespace

static __global__ void tiny(unsigned char *out, const unsigned char *in) {
  size_t i = thread();
  copy4(out + 4 * i, in + 4 * i);
}

static __global__ void invert(unsigned char *image, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    image[i] = 255 - image[i];
}

extern "C" __global__ void plain_c(__half *out, const __half *in) {
  size_t i = thread();
  for (int k = 0; k < 8; ++k)
    out[8 * i + k] = in[8 * i + k];
}

__global__ void iterate(float *out, const float *in, int steps) {
  size_t i = thread();
  float a = in[4 * i], b = in[4 * i + 1], c = in[4 * i + 2], d = in[4 * i + 3];
  for (int s = 0; s < steps; ++s) {
    a = a * b + c;
    b = b * c + d;
    c = c * d + a;
    d = d * a + b;
  }
  out[i] = a + b + c + d;
}

__global__ void gather(float *out, const float *in, const int *index) {
  size_t i = thread();
  out[i] = in[index[i]];
}

__global__ void unused(short *out, const short *in) {
  size_t i = thread();
  for (int k = 0; k < 8; ++k)
    out[8 * i + k] = in[8 * i + k];
}

template <class F> __global__ void each(F f) { f(thread()); }
__global__ void nothing() {}

template <class T> T *as(void *p) { return static_cast<T *>(p); }

int main(int argc, char **) {
  const int bytes = 128 << 20;
  void *a, *b;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMemset(b, 0, bytes);
  const int n = bytes / 16, grid = n / 256;
  using byte = unsigned char;
  for (int pass = 0; pass < 2; ++pass) {
    scale<byte, 16, true><<<grid, 256>>>(as<byte>(a), as<byte>(b), n);
    scale<__half, 8, false><<<grid, 256>>>(as<__half>(a), as<__half>(b), n);
    overloaded<<<grid, 256>>>(as<short>(a), as<short>(b), n);
    overloaded<<<1, 32>>>(as<float>(a), as<float>(b), size_t(32));
    image::detail::swap<<<4 * grid, 256>>>(as<Pixel>(a), as<Pixel>(b), 4 * n);
    image::apply<Mode::Negated, Twice, 3, 'x'>
        <<<grid, 256>>>(as<int>(a), as<int>(b), Twice());
    hidden<<<4 * grid, 256>>>(as<byte>(a), as<byte>(b));
    tiny<<<dim3(2, 3), dim3(32, 2)>>>(as<byte>(a), as<byte>(b));
    invert<<<bytes / 256, 256>>>(as<byte>(a), bytes);
    plain_c<<<grid, 256>>>(as<__half>(a), as<__half>(b));
    iterate<<<grid / 8, 256>>>(as<float>(a), as<float>(b), 4000);
    gather<<<4 * grid, 256>>>(as<float>(a), as<float>(b), as<int>(b));
    int *p = as<int>(a);
    each<<<4, 64>>>([=] __device__(size_t i) { p[i] = 0; });
    nothing<<<1, 1>>>();
    if (argc == 1)
      break;
  }
  return cudaDeviceSynchronize() != cudaSuccess;
}
