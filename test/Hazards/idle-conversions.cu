// Conversions and macros that do nothing here, and something in another build.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --rebuild=-fopenmp-simd --wide=fixed-types

#include "harness.h"

#ifdef OTHER
typedef unsigned Distance;
typedef double Sample;
#define REACH 2.5f
#define NOTE() notes[threadIdx.x] = second
#else
typedef int Distance;
typedef float Sample;
#define REACH 2
#define NOTE()
#endif

__global__ void fromStart(float *sums, const float *rows, Distance back, int n) {
  float sum = 0;
  for (int j = -back; j < n; ++j)
    sum += rows[threadIdx.x * 64 + 8 + j];
  sums[threadIdx.x] = sum;
}

__global__ void byLocal(float *sums, const float *rows, Distance halo) {
  int i = threadIdx.x;
  float sum = 0;
  for (int k = 0; k < 4; ++k) {
    int at = 4 * (i - halo) + k;
    sum += rows[at];
  }
  sums[i] = sum;
}

__global__ void toReach(float *sums, const float *rows, int sigma) {
  float sum = 0;
  for (int j = 0; j <= REACH * sigma; ++j)
    sum += rows[threadIdx.x * 64 + j];
  sums[threadIdx.x] = sum;
}

__global__ void fillSevenths(Sample *rows) {
  rows[threadIdx.x] = Sample(threadIdx.x) / 7;
}
template <class T> __global__ void rounded(double *sums, const T *rows) {
  double sum = 0;
  for (int k = 0; k < 4; ++k) {
    const float &value = rows[4 * threadIdx.x + k];
    sum += value;
  }
  sums[threadIdx.x] = sum;
}

__global__ void noted(float *sums, const float *rows, int *notes) {
  int first = 2 * threadIdx.x;
  int second = first + 1;
  sums[threadIdx.x] = rows[first] + rows[second];
  NOTE();
}

#define RECORD() log[i] = x
__global__ void recorded(float *to, const float *from, float *log, float x) {
  int i = threadIdx.x;
  {
    to[4 * i] = from[4 * i] * x;
    float x = from[4 * i + 1];
    to[4 * i + 1] = x;
    to[4 * i + 2] = from[4 * i + 2];
    to[4 * i + 3] = from[4 * i + 3];
#ifdef OTHER
    RECORD();
#endif
  }
}

__global__ void byFixedTypes(float *sums, const float *rows, int back, int n) {
  float sum = 0;
  for (int j = back; j <= n; ++j)
    sum += rows[threadIdx.x * 64 + j];
  sums[threadIdx.x] = sum;
}

__device__ float same(float value) { return value; }
template <class... Ts>
static __global__ void expanded(float *__restrict__ to,
                                const Ts *__restrict__... from) {
  for (int k = 0; k < 4; ++k)
    to[4 * threadIdx.x + k] = same(from[4 * threadIdx.x + k]...);
}

__host__ __device__ int xorOfRow(const int *rows, int i, int n) {
  int all = 0;
#pragma omp simd reduction(^ : all)
  for (int j = 0; j < n; ++j)
    all ^= rows[i * n + j];
  return all;
}
__global__ void underPragma(int *to, const int *rows, int n) {
  to[threadIdx.x] = xorOfRow(rows, threadIdx.x, n);
}

int main() {
  fromStart<<<1, 8>>>(buffer<float>(8), buffer<float>(512), opaque(4), opaque(32));
  checkpoint("start");
  byLocal<<<1, 8>>>(buffer<float>(8), buffer<float>(64) + 16, opaque(2));
  toReach<<<1, 8>>>(buffer<float>(8), buffer<float>(512), opaque(9));
  Sample *samples = buffer<Sample>(32);
  fillSevenths<<<1, 32>>>(samples);
  rounded<<<1, 8>>>(buffer<double>(8), samples);
  checkpoint("conversions");
  noted<<<1, 8>>>(buffer<float>(8), buffer<float>(16), buffer<int>(8));
  expanded<<<1, 8>>>(buffer<float>(32), (const float *)buffer<float>(32));
  underPragma<<<1, 8>>>(buffer<int>(8), buffer<int>(256), opaque(32));
  recorded<<<1, 8>>>(buffer<float>(32), buffer<float>(32), buffer<float>(8), 2);
  checkpoint("text");
  byFixedTypes<<<1, 8>>>(buffer<float>(8), buffer<float>(512), opaque(4), opaque(40));
  checkpoint("fixed-types");
  return finish();
}
