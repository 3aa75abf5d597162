// `__restrict__` stands in for the overlap check, and the finding says so.
// REQUIRES: nvcc
// RUN: %fix-copy -- | FileCheck %s --check-prefix=DIAG
// RUN: %fixed-code | FileCheck %s --implicit-check-not=cuvec::stage

// DIAG:  warning: {{.*}}alignment is guarded{{.*}}declared
// CHECK: cuvec::load<2>(in + 2 * i);
// CHECK: cuvec::store_pack(out + 2 * i, out2);
__global__ void conjugate(float *__restrict__ out,
                          const float *__restrict__ in) {
  int i = threadIdx.x;
  out[2 * i] = in[2 * i];
  out[2 * i + 1] = -in[2 * i + 1];
}
