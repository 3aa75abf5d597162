// Bodies that cannot run as probes, or would gain nothing by it.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -checks='-*,*-widen' -- | FileCheck %s --implicit-check-not=warning:
// RUN: diff %s %t/fixed.cu

#define INDEX blockIdx.x * blockDim.x + threadIdx.x

// CHECK: kernel 'steered' is blocked
// CHECK: note: what it reads after a store that may overlap it decides on an address
static __global__ void steered(int *marks, const int *other, int *out, int n, int width) {
  int i = INDEX;
  if (i >= n)
    return;
  marks[i] = -1;
  out[i] = i / width + other[other[i] & 3];
}

// CHECK: kernel 'scattered' is blocked: 'out{{.}}to[i]]' is not known to be at the thread's index
static __global__ void scattered(float *out, const float *in, const int *to, int n) {
  int i = INDEX;
  if (i < n)
    out[to[i]] = in[i];
}

// CHECK: kernel 'storedByValue' is blocked: each element's own value decides whether it is stored
static __global__ void storedByValue(float *out, const float *in, int n, int width) {
  int i = INDEX;
  if (i < n && in[i] > 0)
    out[i] = i / width;
}

// CHECK: kernel 'transposed' is blocked: 'out[x * n + y]' is not known to be at the thread's index
static __global__ void transposed(float *out, const float *in, int n) {
  int x = INDEX, y = blockIdx.y;
  if (x < n)
    out[x * n + y] = in[y * n + x];
}

// CHECK: kernel 'counted' is blocked: {{.*}} an atomic operation
static __global__ void counted(float *out, const float *in, int *count, int n, int width) {
  int i = INDEX;
  if (i < n)
    out[i] = in[i % width] + atomicAdd(count, 1);
}

void run(float *a, float *b, int *c, int *d, int n) {
  dim3 grid((n + 255) / 256);
  steered<<<grid, 256>>>(c, d, d, n, n);
  scattered<<<grid, 256>>>(a, b, c, n);
  storedByValue<<<grid, 256>>>(a, b, n, n);
  transposed<<<grid, 256>>>(a, b, n);
  counted<<<grid, 256>>>(a, b, c, n, n);
}
