// Any assert takes a kernel's loads off the read-only path, so a declaration
// replaces the guard of a `__restrict__` kernel only where asserts are off.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -- | FileCheck %s --check-prefix=GUARDED
// RUN: %nvcc -ptx %t/fixed.cu -o - | FileCheck %s --check-prefix=PTX
// RUN: %fix-copy -- -DNDEBUG | FileCheck %s --check-prefix=DECLARED
// RUN: %nvcc -ptx -DNDEBUG %t/fixed.cu -o - | FileCheck %s --check-prefix=PTX

// GUARDED: warning: {{.*}} alignment is guarded
// DECLARED: warning: {{.*}} alignment is declared
// PTX: ld.global.nc.v4
static __global__ void sum(float *__restrict__ out, const float *__restrict__ in) {
  int i = threadIdx.x;
  out[i] = in[4 * i] + in[4 * i + 1] + in[4 * i + 2] + in[4 * i + 3];
}

__attribute__((assume_aligned(16))) float *take();

void run() {
  sum<<<1, 64>>>(take(), take());
}
