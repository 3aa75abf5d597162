// -min-gain leaves out what gains too little, and never a warning of a fault.
// REQUIRES: nvcc
// RUN: %fix-copy -min-gain=1.5 -- 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %fixed-code | grep cuvec:: | not grep 'in + 2'
// RUN: %cuda-vectorize -explain -min-gain=1.5 %s -- | FileCheck %s --check-prefix=WHY
// RUN: not %cuda-vectorize -min-gain=-1 %s -- 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: -min-gain needs a speed-up

// WHY: kernel 'pairs' has nothing to gain: its gain of 1.00 is below -min-gain
__global__ void pairs(float *out, const float *in) {
  int i = threadIdx.x;
  out[i] = in[2 * i] + in[2 * i + 1];
}

// CHECK: warning: 16 x 8-bit
// CHECK: note: these accesses may run about {{[0-9.]+}}x as fast
__global__ void bytes(char *out, const char *in) {
  int i = threadIdx.x;
  for (int k = 0; k < 16; ++k)
    out[16 * i + k] = ~in[16 * i + k];
}

// CHECK: warning: {{.*}}misaligned-cast
static __global__ void faults(float *data) {
  reinterpret_cast<float4 *>(data + 1)[threadIdx.x] = {};
}

void launch() {
  float *data;
  cudaMalloc(&data, 4096);
  faults<<<1, 32>>>(data);
}
// CHECK: 2 findings in 1 analysed file; 1 more left out by -min-gain.
