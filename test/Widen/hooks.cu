// No access may pass a hook of a programmatic dependent launch.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- -arch=sm_80
// RUN: %fixed-code | FileCheck %s
// RUN: %cuda-home/bin/nvcc -arch=sm_90 -ptx %t/fixed.cu -o - | FileCheck %s --check-prefix=PTX

static __device__ void waitForInputs() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

// CHECK-LABEL: void ahead(
// CHECK-NEXT: waitForInputs();
// CHECK-NEXT: cuvec::stage
// CHECK:      });
// CHECK-NEXT: #if
// CHECK-NEXT: cudaTriggerProgrammaticLaunchCompletion();
// PTX-LABEL: .entry {{.*}}ahead
// PTX-NOT: ld.global
// PTX: griddepcontrol.wait
// PTX: ld.global.v4
static __global__ void ahead(float *out, const float *in, int n) {
  waitForInputs();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2 * in[i];
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// CHECK-LABEL: void opensBranch(
// CHECK: cuvec::widen
// CHECK-NEXT: cuvec::Reads
// CHECK: cudaGridDependencySynchronize();
// PTX-LABEL: .entry {{.*}}opensBranch
// PTX-NOT: ld.global
// PTX: griddepcontrol.wait
// PTX: ld.global.v4
static __global__ void opensBranch(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
    out[i] = in[i / n] + in[i];
  }
}

// CHECK-LABEL: void closesBranch(
// CHECK-NOT: cuvec
static __global__ void closesBranch(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    out[i] = 2 * in[i];
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
  }
}

// CHECK-LABEL: void opensLoop(
__global__ void opensLoop(float *out, const float *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
    out[i] = 2 * in[i];
  }
}

// CHECK-LABEL: void between(
// CHECK-NOT: cuvec
static __global__ void between(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const float early = out[i];
  waitForInputs();
  out[i] = early + in[i];
}

// CHECK-LABEL: void run(
// CHECK: cudaLaunchKernelEx(cuvec::shrink(&config, 4), ahead, out, in, n, cuvec::Grid(&config));
// CHECK-NEXT: full_grid
// CHECK-NEXT: opensBranch<<<cuvec::shrink{{.*}}
// CHECK-NOT: cuvec
void run(float *out, const float *in, int n, cudaLaunchConfig_t config) {
  cudaLaunchKernelEx(&config, ahead, out, in, n);
  opensBranch<<<(n + 63) / 64, 64>>>(out, in, n);
  closesBranch<<<(n + 63) / 64, 64>>>(out, in, n);
  between<<<(n + 63) / 64, 64>>>(out, in, n);
}
