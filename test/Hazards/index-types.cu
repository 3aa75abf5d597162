// A loop's index has another type in another instantiation or build.
// REQUIRES: nvcc
// RUN: %compare-on-cpu %s --rebuild=-DOTHER --maybe-narrow

#include "harness.h"
#include <type_traits>

#ifdef OTHER
#define INDEX long long
#define UNSIGNED_INDEX long long
#else
#define INDEX int
#define UNSIGNED_INDEX unsigned
#endif
namespace constants {
typedef INDEX index_t;
}

template <class Int>
static __global__ void ramp(float *out, const float *in, const Int n) {
  for (std::remove_const_t<Int> j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + (j - 100);
}
template <class Int>
static __global__ void qualified(float *out, const float *in, Int n) {
  for (std::remove_const_t<const Int> j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + (j - 100);
}
template <class Int>
static __global__ void deduced(float *out, const float *in, Int n) {
  for (auto j = Int(threadIdx.x); j < n; j += blockDim.x)
    out[j] = in[j] + (j - 100);
}
__global__ void hash(float *out, const float *in, int n) {
  for (constants::index_t j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + (j * 2654435761u) % 1000;
}
__global__ void window(float *out, const float *in, int reach, unsigned end) {
  const float *row = in + threadIdx.x * 64 + 16;
  float sum = 0;
  for (INDEX j = -reach; j < end; ++j)
    sum += row[j];
  out[threadIdx.x] = sum;
}
__global__ void upTo(float *out, const float *in, int n) {
  for (UNSIGNED_INDEX j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + 1;
}

int main() {
  ramp<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  ramp<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640u);
  qualified<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  qualified<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640u);
  deduced<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  deduced<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640u);
  checkpoint("instantiations");
  hash<<<1, 32>>>(buffer<float>(640), buffer<float>(640), 640);
  window<<<1, 32>>>(buffer<float>(32), buffer<float>(2048), 4, 40);
  upTo<<<1, 32>>>(buffer<float>(640), buffer<float>(640),
                  std::is_signed<UNSIGNED_INDEX>::value ? -1 : 640);
  checkpoint("builds");
  return finish();
}
