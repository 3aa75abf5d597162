// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The kernels as a user would write them. This file is compiled twice: as it
/// is, and as the tool leaves it, with `original` defined as `rewritten`.

#include "bench.h"

namespace {

struct Particle {
  float x, y, z, mass;
};
struct __attribute__((packed)) Vertex {
  float x, y, z;
  uint8_t r, g, b, a;
};
struct Transform {
  float m[12];
};

__global__ void strided_float(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[4 * i + 0] = a[4 * i + 0] * 3;
  out[4 * i + 1] = a[4 * i + 1] * 3;
  out[4 * i + 2] = a[4 * i + 2] * 3;
  out[4 * i + 3] = a[4 * i + 3] * 3;
}

__global__ void strided_half(half *out, const half *a, const half *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int k = 0; k < 8; ++k)
    out[8 * i + k] = a[8 * i + k] + b[8 * i + k];
}

__global__ void strided_byte(uint8_t *out, const uint8_t *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int k = 0; k < 16; ++k)
    out[16 * i + k] = 255 - a[16 * i + k];
}

__global__ void struct_copy(Particle *out, const Particle *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = a[i];
}

__global__ void struct_fields(Particle *out, const Particle *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i].x = a[i].x + 1;
  out[i].y = a[i].y + 2;
  out[i].z = a[i].z + 3;
  out[i].mass = a[i].mass * 2;
}

__global__ void struct_packed(Vertex *out, const float *depth, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  Vertex v;
  v.z = depth[i];
  v.x = v.z * 2;
  v.y = v.z * 3;
  v.r = v.g = v.b = i;
  v.a = 255;
  out[i] = v;
}

__global__ void struct_gather(float *out, const unsigned *index,
                              const Transform *table, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  Transform t = table[(index[i] + i) % table_records];
  float sum = 0;
  for (float entry : t.m)
    sum += entry;
  out[i] = sum;
}

__global__ void row_loop(float *out, const float *a, const float *x, int n,
                         int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float sum = 0;
  for (int j = 0; j < columns; ++j)
    sum += a[i * columns + j] * x[j];
  out[i] = sum;
}

__global__ void row_accumulator(float *out, const float *a, const float *x,
                                int n, int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int j = 0; j < columns; ++j)
      out[i] += a[i * columns + j] * x[j];
}

__global__ void widen_float(float *out, const float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = a[i] * 3;
}

__global__ void widen_half(half *out, const half *a, const half *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = a[i] + b[i];
}

__global__ void widen_byte(uint8_t *out, const uint8_t *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = 255 - a[i];
}

__global__ void widen_grid_stride(half *out, const half *a, const half *b,
                                  int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x)
    out[i] = a[i] + b[i];
}

__global__ void widen_pixel(uchar3 *out, const uchar3 *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = make_uchar3(a[i].z, a[i].y, a[i].x);
}

} // namespace

Variant original() {
  Variant all;
  all["strided float"] = [](Problem p) {
    strided_float<<<blocks_for(p.n), threads>>>((float *)p.out,
                                                (const float *)p.a, p.n);
  };
  all["strided half"] = [](Problem p) {
    strided_half<<<blocks_for(p.n), threads>>>((half *)p.out, (const half *)p.a,
                                               (const half *)p.b, p.n);
  };
  all["strided byte"] = [](Problem p) {
    strided_byte<<<blocks_for(p.n), threads>>>((uint8_t *)p.out,
                                               (const uint8_t *)p.a, p.n);
  };
  all["struct copy"] = [](Problem p) {
    struct_copy<<<blocks_for(p.n), threads>>>((Particle *)p.out,
                                              (const Particle *)p.a, p.n);
  };
  all["struct fields"] = [](Problem p) {
    struct_fields<<<blocks_for(p.n), threads>>>((Particle *)p.out,
                                                (const Particle *)p.a, p.n);
  };
  all["struct packed"] = [](Problem p) {
    struct_packed<<<blocks_for(p.n), threads>>>((Vertex *)p.out,
                                                (const float *)p.a, p.n);
  };
  all["struct gather"] = [](Problem p) {
    struct_gather<<<blocks_for(p.n), threads>>>(
        (float *)p.out, (const unsigned *)p.a, (const Transform *)p.b, p.n);
  };
  all["row loop"] = [](Problem p) {
    row_loop<<<blocks_for(p.n), threads>>>((float *)p.out, (const float *)p.a,
                                           (const float *)p.b, p.n, p.columns);
  };
  all["row accumulator"] = [](Problem p) {
    row_accumulator<<<blocks_for(p.n), threads>>>(
        (float *)p.out, (const float *)p.a, (const float *)p.b, p.n, p.columns);
  };
  all["widen float"] = [](Problem p) {
    widen_float<<<blocks_for(p.n), threads>>>((float *)p.out,
                                              (const float *)p.a, p.n);
  };
  all["widen half"] = [](Problem p) {
    widen_half<<<blocks_for(p.n), threads>>>((half *)p.out, (const half *)p.a,
                                             (const half *)p.b, p.n);
  };
  all["widen byte"] = [](Problem p) {
    widen_byte<<<blocks_for(p.n), threads>>>((uint8_t *)p.out,
                                             (const uint8_t *)p.a, p.n);
  };
  all["widen grid-stride"] = [](Problem p) {
    widen_grid_stride<<<fixed_grid, threads>>>((half *)p.out, (const half *)p.a,
                                               (const half *)p.b, p.n);
  };
  all["widen pixel"] = [](Problem p) {
    widen_pixel<<<blocks_for(p.n), threads>>>((uchar3 *)p.out,
                                              (const uchar3 *)p.a, p.n);
  };
  return all;
}
