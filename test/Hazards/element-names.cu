// The type that is written for an element is its own in every build.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow
// RUN: %compare-on-cpu %s -style=cast --maybe-narrow
// RUN: %fix-copy -- -I%harness
// RUN: %fixed-code | FileCheck %s

#include "harness.h"
#include <type_traits>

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

template <class T> static __global__ void byTrait(float *out, T *data, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    std::add_const_t<T> *row = data + blockIdx.x * n;
    out[j] = weigh(row[j]);
  }
}
__global__ void run(float *out, const float *in) {
  float sum = 0;
  for (int c = 0; c < 4; ++c)
    sum += weigh(in[threadIdx.x * 4 + c]);
  out[threadIdx.x] = sum;
}
struct Quad {
  float x, y, z, w;
  __device__ float fold() const { return x + y + z + w; }
  __device__ float fold() { return x * y * z * w; }
};
__global__ void record(float *out, const Quad *in) {
  out[threadIdx.x] = in[threadIdx.x].fold();
}
__global__ void loadedValue(float *out, float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = weigh(__ldg(&in[j]));
}
__global__ void mirrored(float *out, float *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    decltype(auto) value = __ldg(in + j);
    value += 1;
    out[j] = value + __ldg(in + j);
  }
}

#define SCALAR float
#define POINTER_TO(type) type *
struct Floats {
  SCALAR *data;
};
#undef SCALAR
#define SCALAR int
template <class Item> struct Buffer {
  POINTER_TO(Item) data;
};
__global__ void redefined(float *out, Floats in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in.data[j] * 0.1f;
}
__global__ void outOfSight(float *out, Buffer<float> in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in.data[j] * 0.1f;
}

int main() {
  lookUp<<<1, 32>>>(buffer<int>(640), buffer<int>(2560), buffer<INDEX>(1), 640);
  scatter<<<1, 32>>>(buffer<int>(512), buffer<INDEX>(1));
  checkpoint("indices");
  throughCast<<<1, 32>>>(buffer<float>(640), (REAL *)buffer<float>(640), 640);
  checkpoint("casts");
  constRow<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  byTrait<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  run<<<1, 32>>>(buffer<float>(32), buffer<float>(128));
  record<<<1, 32>>>(buffer<float>(32), (Quad *)buffer<float>(128));
  checkpoint("qualifiers");
  loadedValue<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  mirrored<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  checkpoint("temporaries");
  redefined<<<1, 32>>>(buffer<float>(640), Floats{buffer<float>(640)}, 640);
  outOfSight<<<1, 32>>>(buffer<float>(640), Buffer<float>{buffer<float>(640)}, 640);
  checkpoint("macros");
  return finish();
}
