// A library can give an address a type, or hold a record, with no cast or
// declaration in the project's text.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -checks='-*,*-align-type' -whole-program %s -- -std=c++17 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// CHECK: warning: alignas(16) on 'Owned'

#include <thrust/device_vector.h>
#include <utility>

struct Mapped { float x, y, z, w; };
struct Pooled { float x, y, z, w; };
struct Paired { float x, y, z, w; };
struct Owned { float x, y, z, w; };

static __global__ void shiftMapped(Mapped *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }
static __global__ void shiftPooled(Pooled *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }
static __global__ void shiftPaired(Paired *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }
static __global__ void shiftOwned(Owned *p) { p[threadIdx.x] = p[threadIdx.x + 8]; }

int main() {
  char *file;
  cudaHostAlloc(&file, 1024, cudaHostAllocMapped);
  Mapped *mapped;
  cudaHostGetDevicePointer(&mapped, file + 4, 0);
  shiftMapped<<<1, 8>>>(mapped);

  thrust::device_vector<float> pool(1024);
  const thrust::device_ptr<void> rest = pool.data() + 1;
  shiftPooled<<<1, 8>>>(thrust::device_ptr<Pooled>(rest).get());

  Paired *paired;
  cudaMalloc(&paired, 1024);
  shiftPaired<<<1, 8>>>(paired);

  thrust::device_vector<Owned> owned(16);
  shiftOwned<<<1, 8>>>(thrust::raw_pointer_cast(owned.data()));
  return sizeof(std::pair<int, Paired>);
}
