// Any assert takes a kernel's loads off the read-only path, so a proof replaces
// the guard of a `__restrict__` kernel only where asserts are off.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- | FileCheck %s --check-prefix=GUARDED
// RUN: %nvcc -ptx %t/fixed.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %fix-copy -- -DNDEBUG | FileCheck %s --check-prefix=PROVED
// RUN: %nvcc -ptx -DNDEBUG %t/fixed.cu -o - | FileCheck %s --check-prefix=PTX

// GUARDED: warning: {{.*}} alignment is guarded
// GUARDED: note: without NDEBUG the guard stays
// PROVED: warning: {{.*}} alignment is proved
// PTX: ld.global.nc.v4
static __global__ void sum(float *__restrict__ out, const float *__restrict__ in) {
  int i = threadIdx.x;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

void run() {
  float *out, *in;
  cudaMalloc(&out, 4096);
  cudaMalloc(&in, 4096);
  sum<<<1, 64>>>(out, in);
}
