// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && grep -v '^ *//' %s > %t/a.cu && cp %t/a.cu %t/cast.cu
// RUN: %cuda-vectorize -fix -no-verify -checks=cuda-vectorize-streaming %t/a.cu | FileCheck %s --check-prefix=SAYS
// RUN: FileCheck %s < %t/a.cu
// RUN: %nvcc -ptx %t/a.cu -o - | FileCheck %s --check-prefixes=PTX,NVCC
// RUN: %clang-cuda -S %t/a.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %cuda-vectorize -fix -no-verify -style=cast -checks=cuda-vectorize-streaming %t/cast.cu
// RUN: FileCheck %s --check-prefix=CAST < %t/cast.cu
// RUN: %nvcc -ptx %t/cast.cu -o %t/cast.ptx

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

// SAYS:      warning: 'in' is touched once and coalesced; streaming it leaves the cache to 'table', which is gathered
// CHECK:     float4 p = cuvec::load<cuvec::streaming>(&in[i]);
// CHECK:     p.x += table[i % n];
// CHECK:     cuvec::store<cuvec::streaming>(&out[i], p);
// CAST:      float4 p = __ldcs(&in[i]);
// CAST:      __stcs(&out[i], p);
// PTX-LABEL: .entry records(
// PTX:       ld.global.cs.v4
// PTX:       st.global.cs.v4
extern "C" __global__ void records(const float4 *in, const float *table, float4 *out, unsigned n) {
  unsigned i = INDEX;
  float4 p = in[i];
  p.x += table[i % n];
  out[i] = p;
}

// CHECK:     cuvec::store<cuvec::streaming>(&out[i], 0.5 * table[cuvec::load<cuvec::streaming>(&codes[i])]);
// CAST:      __stcs(&out[i], 0.5 * table[__ldcs(&codes[i])]);
// PTX-LABEL: .entry nested(
// PTX:       ld.global.cs.u8
// PTX:       st.global.cs.u32
extern "C" __global__ void nested(const unsigned char *codes, const float *table, float *out) {
  int i = INDEX;
  out[i] = 0.5 * table[codes[i]];
}

// PTX-LABEL: .entry wide(
// PTX-DAG:   ld.global.cs.v4
// PTX-DAG:   st.global.cs.v4
extern "C" __global__ void wide(const float *in, const float *table, float *out, int n) {
  int i = INDEX;
  float scale = table[i % n];
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = scale * in[4 * i + k];
}

// CHECK:     cuvec::load<cuvec::streaming_read_only>(&codes[i])
// CAST:      __stcs(&out[i], table[codes[i]]);
// PTX-LABEL: .entry keeps_nc(
// PTX:       ld.global.cs.nc.u32
// NVCC:      ld.global.nc.{{[uf]}}32
extern "C" __global__ void keeps_nc(const int *__restrict__ codes, const float *__restrict__ table, float *out) {
  int i = INDEX;
  out[i] = table[codes[i]];
}

// A hint would cost this loop its unrolling, and with it half its speed.
// PTX-LABEL: .entry reduction(
// PTX-NOT:   ld.global.cs
extern "C" __global__ void reduction(const float *weights, const float *rows, float *out, int n, int pitch) {
  int i = INDEX;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += weights[k] * rows[k * pitch + i];
  out[i] = sum;
}

// PTX-LABEL: .entry plain(
// PTX-NOT:   .cs
extern "C" __global__ void plain(const float *in, const float *scale, float *out) {
  int i = INDEX;
  out[i] = *scale * in[i] * in[i];
}

// The stored value is used; the index moves; a warp leaves gaps; it is volatile.
extern "C" __global__ void near_misses(const float *table, float *used, float *moved, float *gaps, volatile float *shared, int n) {
  int i = INDEX;
  float value = used[i] = table[i % n];
  gaps[8 * i] = value;
  shared[i] = value;
  moved[i++] = value;
}
