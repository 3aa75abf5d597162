// Text that means something else once it is an argument or a parameter.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --wide=comment --wide=own-pragma --wide=wrapping
// RUN: %compare-on-cpu %s -checks=cuda-vectorize-widen --wide=const-index

#include "harness.h"

struct Quad { float x, y, z, w; };

struct Length {
  int value;
  __device__ explicit Length(int value) : value(value) {}
  Length(const Length &) = delete;
  __device__ operator int() const { return value; }
};
__global__ void toConvertedBound(float *sums, const float *rows, int pitch) {
  Length length(pitch);
  float sum = 0;
  for (int j = 0; j < length; ++j)
    sum += rows[threadIdx.x * pitch + j];
  sums[threadIdx.x] = sum;
}

__global__ void toOwnSize(float *sums, const float *rows, int pitch, char j) {
  float sum = j;
  for (int j = 0; j < sizeof(j) * (pitch / 4); ++j)
    sum += rows[threadIdx.x * pitch + j];
  sums[threadIdx.x] = sum;
}

struct Cursor {
  Quad *at;
  __device__ Quad &operator*() const { return *at; }
};
struct Borrowed {
  Quad *at;
  __device__ operator Quad *() const { return at; }
};
__global__ void throughWrappers(Quad *to, Quad *from) {
  Cursor target{to + threadIdx.x};
  Borrowed source{from + threadIdx.x};
  Quad value = *source;
  *target = value;
}

__global__ void pastComment(Quad *to, Quad value) {
  to[threadIdx.x] // slot = thread
      = value;
}

#define UNROLLED _Pragma("unroll")
#define WAVES(x) (sinf(x) + cosf(2 * x) + sinf(3 * x) + cosf(4 * x))
__global__ void underOwnPragma(float *sums, const float *rows) {
  float sum = 0;
  UNROLLED
  for (int k = 0; k < 16; ++k) {
    float value = rows[16 * threadIdx.x + k];
    sum += WAVES(value);
  }
  sums[threadIdx.x] = sum;
}

template <class T> __global__ void bySizeInIndex(long *to, unsigned before) {
  unsigned first = before + 2 * threadIdx.x;
  to[first + 1u + int(sizeof(T) - 1)] = 1;
  to[first + 2u + int(sizeof(T) - 1)] = 2;
  to[64 + 2 * int(threadIdx.x)] = 3;
  to[65 + 2 * int(threadIdx.x)] = 4;
}

__device__ float weight(int &) { return 1; }
__device__ float weight(const int &) { return 2; }
static __global__ void byConstIndex(float *to, const float *from, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    to[i] = from[i] * weight(i);
}

int main() {
  toConvertedBound<<<1, 8>>>(buffer<float>(8), buffer<float>(256), opaque(32));
  toOwnSize<<<1, 8>>>(buffer<float>(8), buffer<float>(256), opaque(32), 0);
  checkpoint("bounds");
  throughWrappers<<<1, 8>>>(buffer<Quad>(8), buffer<Quad>(8));
  checkpoint("wrappers");
  pastComment<<<1, 8>>>(buffer<Quad>(8), Quad{1, 2, 3, 4});
  checkpoint("comment");
  underOwnPragma<<<1, 8>>>(buffer<float>(8), buffer<float>(128));
  checkpoint("own-pragma");
  bySizeInIndex<char><<<1, 8>>>(buffer<long>(80), opaque(-1));
  checkpoint("wrapping");
  byConstIndex<<<8, 8>>>(buffer<float>(64), buffer<float>(64), 64);
  checkpoint("const-index");
  return finish();
}
