// RUN: %cuda-vectorize -checks=-*,cuda-vectorize-misaligned-cast %s -- 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <algorithm>
#include <cuda_fp16.h>
#include <stdint.h>
#include <stdlib.h>

struct alignas(8) Pair { float a, b; };
struct Body { float position[4]; int id; };

__global__ void anyType(char *bytes, half *halves) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'uint32_t' needs 4-byte alignment, but this pointer can be off by 3 bytes
  *(uint32_t *)(bytes + 3 * threadIdx.x) = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'double' needs 8-byte alignment, but this pointer is off by 4 bytes
  *(double *)(bytes + 4) = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'uint1' needs 4-byte
  ((uint1 *)(bytes + 2))->x = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'Pair' needs 8-byte
  Pair copy = *(Pair *)(bytes + 12);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'half2' needs 4-byte
  atomicAdd((half2 *)(halves + threadIdx.x), half2());

  *(uint32_t *)(bytes + 4 * threadIdx.x) = 0;
  atomicAdd((half2 *)(halves + (threadIdx.x & ~1)), half2());
  // Nothing is accessed as a `double`.
  *(char *)(double *)(bytes + 1) = 0;
  memcpy(&copy, (Pair *)(bytes + 1), sizeof copy);
}

__global__ void indices(float *p, int pitch, int n, Body *bodies) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} can be off by 4 bytes
  *(float4 *)(p + threadIdx.x / 32 * pitch) = {};
  // CHECK: note: the launch here passes '129'
  // CHECK: note: as in thread 32 of block 0 of this launch
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} can be off by 8 bytes
  *(float4 *)(p + ((threadIdx.x >> 4) << 1)) = {};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} off by 8 bytes
  *(float4 *)(p + min(4 * (int)threadIdx.x, n - 4)) = {};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} can be off by 4 bytes
  *(float4 *)bodies[threadIdx.x].position = {};

  *(float4 *)(p + threadIdx.x / 64 * pitch + blockIdx.x * pitch) = {};
  *(float4 *)(p + max(4 * (int)threadIdx.x - 4, 0)) = {};
}

__global__ void guards(float *to, const float *from, half *halves) {
  if ((uintptr_t)to % 16 == 0)
    // CHECK: :[[@LINE+1]]:22: warning: {{.*}} is off by 4 bytes
    *(float4 *)to = *(const float4 *)from;
  if (threadIdx.x % 2 == 0)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'half2'
    *(half2 *)(halves + threadIdx.x) = half2();

  if ((((uintptr_t)to | (uintptr_t)from) & 15) == 0)
    *(float4 *)to = *(const float4 *)from;
  if (threadIdx.x % 2 == 1)
    *(half2 *)(halves + threadIdx.x) = half2();
  int lead = (16 - (uintptr_t)from % 16) % 16 / sizeof(float);
  *(float4 *)to = *(const float4 *)(from + lead);
  if (__all_sync(~0u, (uintptr_t)from % 16 == 0))
    *(float4 *)to = *(const float4 *)from;
}

// These need no launch.
__global__ void tiles(float4 *out, int count) {
  __shared__ __align__(16) float padded[8][130], roomy[8][132];
  extern __shared__ char dynamic[];
  for (int r = 0; r < count; ++r) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} can be off by 8 bytes
    out[r] = (float4 &)padded[r][4 * threadIdx.x];
    out[r] = (float4 &)roomy[r][4 * threadIdx.x];
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'double' needs 8-byte alignment, but this pointer is off by 4 bytes
  *(double *)(dynamic + 33 * sizeof(float)) = 0;
  *(double *)(dynamic + count * sizeof(float)) = 0;
  *out = *(float4 *)dynamic;
}

__global__ void anyPointer(float *p) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'float2' {{.*}} can be off by 4 bytes
  *(float2 *)(p + 3 * threadIdx.x) = {};
  *(float2 *)(p + 2 * threadIdx.x + 1) = {};
}

__global__ void wipe(void *workspace) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} off by 4 bytes
  *static_cast<float4 *>(workspace) = {};
}

__global__ void scale(double2 *z) { z->x *= 2; }

template <int Bytes> __global__ void decode(char *blocks, int type) {
  if (type == 4)
    *(int *)(blocks + threadIdx.x * Bytes) = 0;
}

void dispatch(char *blocks, int type) {
  if (type == 2)
    decode<34><<<1, 32>>>(blocks, type);
  switch (type) {
  case 3:
    decode<110><<<1, 32>>>(blocks, type);
    break;
  case 4:
    decode<144><<<1, 32>>>(blocks, type);
  }
}

__global__ void byArray(float *p, int first) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} is off by 12 bytes
  *(float4 *)(p + first) = {};
}

int main() {
  char *all;
  cudaMalloc(&all, 1 << 20);
  anyType<<<1, 32>>>(all, (half *)all);
  indices<<<1, 64>>>((float *)all, 129, 250, (Body *)all);
  guards<<<1, 32>>>((float *)all, (float *)all + 1, (half *)all + 1);
  int first = 3;
  void *arguments[] = {&all, &first};
  cudaLaunchKernel((void *)byArray, 1, 1, arguments, 0, nullptr);
  void *parts[3];
  for (int k = 0; k < 3; ++k)
    parts[k] = all + k * std::max<size_t>(1000, 2052);
  for (void *part : parts)
    wipe<<<1, 1>>>(part);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'double2' needs 16-byte alignment, but this pointer is off by 8 bytes
  scale<<<1, 1>>>((double2 *)(all + 24));
  scale<<<1, 1>>>((double2 *)(all + 32));
}
