// The type that is written for an element is its own in every build.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s

#include "harness.h"

#ifdef OTHER
#define INDEX short
#define REAL double
#else
#define INDEX int
#define REAL float
#endif

// CHECK: const int &table_j
__global__ void lookUp(int *__restrict__ out, const int *__restrict__ table,
                       const INDEX *__restrict__ ids, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = table[(size_t)(ids[blockIdx.x] & 3) * n + j];
}
__global__ void scatter(int *__restrict__ out, const INDEX *__restrict__ ids) {
  for (int c = 0; c < 4; ++c)
    out[(ids[0] & 3) * 128 + threadIdx.x * 4 + c] = 70000 + c;
}
// CHECK: const float &in_j
__global__ void throughCast(float *out, REAL *scratch, int n) {
  const float *in = reinterpret_cast<const float *>(scratch);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] * 0.1f + in[j] / 3;
}

struct Config {
  typedef float value_type;
};
__device__ float weigh(const float &x) { return 2 * x; }
__device__ float weigh(float &x) { return x += 5; }
// CHECK: const cuvec::Element<decltype({{.*}}(size_t)blockIdx.x{{.*}})> &row_j
__global__ void constRow(float *out, Config::value_type *data, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    const size_t line = blockIdx.x;
    const Config::value_type *row = data + line * n;
    out[j] = weigh(row[j]);
  }
}

int main() {
  lookUp<<<1, 32>>>(buffer<int>(640), buffer<int>(2560), buffer<INDEX>(1), 640);
  scatter<<<1, 32>>>(buffer<int>(512), buffer<INDEX>(1));
  checkpoint("indices");
  throughCast<<<1, 32>>>(buffer<float>(640), (REAL *)buffer<float>(640), 640);
  checkpoint("casts");
  constRow<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  checkpoint("qualifiers");
  return finish();
}
