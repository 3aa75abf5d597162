// What stands for a lane's variable, or for an iterator, must choose the same
// overloads as it, in every build.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --maybe-narrow
// RUN: %fix-copy -- -I%harness
// RUN: %nvcc -ptx -DBIG -I%harness %t/fixed.cu -o %t/big.ptx

#include "harness.h"
#include <cuda_fp16.h>

#ifdef BIG
typedef __half Real;
typedef long Count;
#else
typedef float Real;
typedef int Count;
#endif
__global__ void biased(Real *__restrict__ out, const Real *__restrict__ in, Count bias, int m, int n) {
  for (int c = blockIdx.x * blockDim.x + threadIdx.x; c < n; c += blockDim.x * gridDim.x) {
    Real sum = bias;
    for (int p = 0; p < m; ++p)
      sum += in[p * n + c];
    out[c] = sum;
  }
}

__device__ float pick(const float &x) { return x; }
__device__ float pick(float &x) { return x *= 2; }
__global__ void afterComma(float *__restrict__ out, const float *__restrict__ in, int m, int n) {
  for (int c = blockIdx.x * blockDim.x + threadIdx.x; c < n; c += blockDim.x * gridDim.x) {
    float sum = 0;
    for (int p = 0; p < m; ++p) {
      const float x = in[p * n + c];
      sum += pick((void(0), x));
    }
    out[c] = sum;
  }
}

struct Greedy {
  int at, step;
  __device__ Greedy(int at, int step) : at(at), step(step) {}
  template <class From> __device__ Greedy(From &&from) : at(int(from)), step(blockDim.x * gridDim.x) {}
  __device__ explicit operator int() const { return at; }
  __device__ int operator*() const { return at; }
  __device__ void operator++() { at += step; }
  __device__ bool operator!=(const Greedy &end) const { return at < end.at; }
};
struct Range {
  int n;
  __device__ Greedy begin() const { return Greedy(threadIdx.x, blockDim.x); }
  __device__ Greedy end() const { return Greedy(n, 0); }
};
__global__ void ranged(float *out, const float *in, int n) {
  for (int c : Range{n})
    out[blockIdx.x * n + c] = in[c] * 2;
}

int main() {
  afterComma<<<2, 32>>>(buffer<float>(1024), buffer<float>(8192), opaque(5), opaque(1024));
  ranged<<<2, 32>>>(buffer<float>(2048), buffer<float>(1024), 1024);
  checkpoint("all");
  return finish();
}
