// -explain puts the largest expected gain first, and promises none where none
// was measured.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -explain %s -- | FileCheck %s

// CHECK: warning: 16 x 8-bit
// CHECK: note: {{.*}}x as fast
// CHECK: warning: 4 x 32-bit
// CHECK: note: {{.*}}x as fast
// CHECK: warning: 2 x 32-bit
// CHECK-NOT: as fast
// CHECK: note: no speed-up

__global__ void twoLoads(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = in[2 * i] + in[2 * i + 1];
}

__global__ void fourFloats(float *out, const float *in) {
  int i = threadIdx.x;
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = -in[4 * i + k];
}

__global__ void sixteenBytes(char *out, const char *in) {
  int i = threadIdx.x;
  for (int k = 0; k < 16; ++k)
    out[16 * i + k] = ~in[16 * i + k];
}
