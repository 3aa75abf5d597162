// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && grep -v '^ *//' %s > %t/a.cu
// DEFINE: %{tool} = %cuda-vectorize -checks=-*,cuda-vectorize-misaligned-cast
// RUN: %{tool} -fix %t/a.cu | FileCheck %s --check-prefix=SAYS --implicit-check-not=warning:
// RUN: FileCheck %s --implicit-check-not='alignas(16)' < %t/a.cu
// RUN: %nvcc -G -ptx %t/a.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %clang-cuda -S %t/a.cu -o %t/a.ptx
// RUN: %{tool} %t/a.cu | grep warning: | count 3
#include <stdint.h>

struct __align__(128) Box { float v[32]; };
struct Four { float x, y, z, w; };

struct Bytes {
  unsigned char b[4];
  // SAYS: warning: 'uchar4' needs 4-byte alignment, but 'bytes' is only sure to have 1
  __device__ void read(const uchar4 *p) { *(uchar4 *)b = *p; }
};

// CHECK: alignas(16) __device__ float table[64];
// PTX:   .global .align 16 .b8 table
__device__ float table[64];

__global__ void faults(float4 *out, const uchar4 *in, int k) {
  // CHECK: alignas(16) float first[4], second[4];
  float first[4], second[4];
  // SAYS: warning: 'float4' needs 16-byte alignment, but 'first' is only sure to have 4
  // SAYS: note: 'first' is declared here, and needs alignas(16)
  *(float4 *)first = out[0];
  *(float2 *)second = {};
  // CHECK: alignas(16) __shared__ float tile[64];
  __shared__ float tile[64];
  if (threadIdx.x == 77)
    // SAYS: warning: {{.*}} 'tile' is only sure to have 4
    out[1] = ((float4 *)tile)[k];
  // CHECK: alignas(128) extern __shared__ char dynamic[];
  extern __shared__ char dynamic[];
  // SAYS: warning: 'Box' needs 128-byte alignment, but 'dynamic' is only sure to have 16
  ((Box *)dynamic)->v[k] = first[k] + second[k];
  // CHECK: alignas(4) Bytes bytes;
  Bytes bytes;
  bytes.read(in);
  // SAYS: warning: {{.*}} 'table' is only sure to have 4
  out[bytes.b[k]] = *(float4 *)table;
}

template <class T> __global__ void generic(uint4 *out) {
  // CHECK: alignas(16) alignas(T) T items[16 / sizeof(T)] = {};
  T items[16 / sizeof(T)] = {};
  // SAYS: warning: {{.*}} 'items' is only sure to have
  *out = *(uint4 *)items;
}
template __global__ void generic<short>(uint4 *);

__global__ void unfixable(float4 *out, Four given) {
  // SAYS: warning: {{.*}} 'given' is only sure to have 4
  // SAYS: note: 'given' is declared here; copy it to a variable with alignas(16), or align its type
  out[0] = *(float4 *)&given;
  // CHECK: {{^  char text}}
  char text[4] = {}, *end = text + 4;
  // SAYS: warning: {{.*}} 'text' is only sure to have 1
  out[2].x = *(float *)(end - 4);
  // SAYS: warning: {{.*}} a temporary is only sure to have 4
  out[1] = reinterpret_cast<const float4 &>(static_cast<const Four &>(Four{}));
}

__global__ void nearMisses(float4 *out, float f) {
  __align__(16) float stated[4] = {};
  out[0] = *(float4 *)stated;
  float4 wide = {};
  *(float2 *)&wide.z = {};
  out[6] = wide;
  out[1].x = *(int *)&f;
  float loose[8] = {};
  if ((uintptr_t)loose % 16 == 0)
    out[2] = *(float4 *)loose;
  out[3] = *(float4 *)(((uintptr_t)loose + 15) & ~(uintptr_t)15);
  out[4] = *(float4 *)(loose + (16 - (uintptr_t)loose % 16) % 16 / 4);
  if (sizeof f == 16)
    out[5] = *(float4 *)&f;
}
