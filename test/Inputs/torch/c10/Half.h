// A stand-in for a library's short float, with fixed-point arithmetic.
#pragma once
namespace c10 {
struct alignas(2) Half {
  unsigned short x;
  struct from_bits_t {};
  Half() = default;
  __device__ Half(float value) {
#if __CUDA_ARCH__ >= 800
    x = (unsigned short)(int)(value * 16);
#else
    x = (unsigned short)(int)(16 * value);
#endif
  }
  __device__ operator float() const { return x / 16.f; }
};
__device__ inline Half operator*(const Half &a, const Half &b) { return float(a) * float(b); }

struct alignas(2) Counter {
  unsigned short x;
  __device__ operator float() const { return x + threadIdx.x + clock(); }
};
} // namespace c10
