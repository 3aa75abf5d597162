// A launch is not edited if another build may start another kernel there, or if
// its text would not bear the edit.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' -- --extended-lambda
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -c --extended-lambda -DOTHER -w %t/fixed.cu -o %t/fixed.o

#define LAUNCH(kernel, grid, block, ...) kernel<<<grid, block>>>(__VA_ARGS__)
template <class Kernel, class... Rest> void launch(Kernel kernel, dim3 grid, dim3 block, Rest... rest) {
  kernel<<<grid, block>>>(rest...);
}

static __global__ void count(float *data, int n) { atomicAdd(data, n); }
static __global__ void byMacro(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] /= 2;
}
static __global__ void byTemplate(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] /= 2;
}

#ifdef OTHER
#define FIRST count
#define SECOND count
#endif
#ifndef FIRST
#define FIRST byMacro
#define SECOND byTemplate
#endif

void run(float *data, int n, int blocks) {
  LAUNCH(FIRST, blocks, 64, data, n);
  launch(SECOND, blocks, 64, data, n);
}

template <class Body> __global__ void runEach(int n, Body body) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    body(i);
}
template <class Body> void each(int n, Body body) { runEach<<<(n + 63) / 64, 64>>>(n, body); }

void oddly(float *out, const float *in, int n) {
  each({n}, [=] __device__(int i) { out[i] = in[i]; });
  each(n, [=] __device__(int i) -> decltype(void(i)) { out[i] = in[i]; });
}

// The project's operator would also take a shared divisor.
template <class Vector> __device__ Vector operator/(int left, const Vector &right) {
  return Vector{left / right.x};
}
// CHECK-NOT: cuvec::
// CHECK: void divides(
// CHECK: bias[i / by_plane(plane)]
static __global__ void divides(float *out, const float *in, const float *bias, int plane, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] + bias[i / plane];
}
void runDivides(float *data, int n, int blocks) { divides<<<blocks, 64>>>(data, data, data, 64, n); }
