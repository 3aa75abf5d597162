// No rewrite loses an .nc that nvcc chose, or a hint that the source has.
// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && cp %s %t/helper.cu && cp %s %t/cast.cu
// RUN: %cuda-vectorize -fix -no-verify -checks=cuda-vectorize-widen %t/helper.cu
// RUN: %cuda-vectorize -fix -no-verify -style=cast %t/cast.cu
// DEFINE: %{check} = FileCheck %s --implicit-check-not='ld.global.{{[^nc]}}' --implicit-check-not='ld.{{[vfub]}}'
// RUN: %nvcc -ptx %t/helper.cu -o - | %{check} --check-prefixes=CHECK,HELPER
// RUN: %nvcc -ptx %t/cast.cu -o - | %{check}

struct Texel {
  float r, g, b, a;
};

// CHECK-LABEL: .entry strided(
// CHECK:       ld.global.nc.v4
extern "C" __global__ void strided(const float *__restrict__ in, float *out) {
  int i = threadIdx.x;
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = 2 * in[4 * i + k];
}

// CHECK-LABEL: .entry record(
// HELPER:      ld.global.nc.v4
extern "C" __global__ void record(const Texel *__restrict__ in, Texel *out) {
  out[threadIdx.x] = in[threadIdx.x];
}

// CHECK-LABEL: .entry row(
// HELPER:      ld.global.nc.v4
extern "C" __global__ void row(const float *__restrict__ in, float *out, int n) {
  int i = threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j)
    sum += in[i * n + j];
  out[i] = sum;
}

// CHECK-LABEL: .entry widened(
// HELPER:      ld.global.nc.v4
extern "C" __global__ void widened(const float *__restrict__ in, float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] = 2 * in[i];
}

// CHECK-LABEL:   .entry by_hand(
// CHECK-COUNT-2: ld.global.nc.f32
// CHECK-COUNT-2: ld.global.cs.f32
// CHECK-COUNT-2: st.global.cs.f32
extern "C" __global__ void by_hand(const float *in, float *out) {
  int i = threadIdx.x;
  float a = __ldg(&in[4 * i]), b = __ldg(&in[4 * i + 1]);
  float c = __ldcs(&in[4 * i + 2]), d = __ldcs(&in[4 * i + 3]);
  __stcs(&out[2 * i], a + b);
  __stcs(&out[2 * i + 1], c + d);
}

void launch(const float *in, float *out, int n) {
  widened<<<64, 256>>>(in, out, n);
}
