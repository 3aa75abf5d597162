// nvcc unrolls a loop whose step is a constant, and issues its loads together.
// The loop is rewritten only if that leaves fewer than 16 bytes in flight.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -no-verify -explain %s -- | FileCheck %s

// CHECK-DAG: kernel 'floats' has nothing to gain: for this loop, the compiler issues the loads of several iterations together already
__global__ void floats(float *out, const float *in, int n) {
  float top = 0;
  for (int j = threadIdx.x; j < n; j += 32)
    top = fmaxf(top, in[j]);
  out[threadIdx.x] = top;
}

// CHECK-DAG: kernel 'inPlace' has nothing to gain: for this loop, the compiler issues the loads of several iterations together already
__global__ void inPlace(short *row, int n) {
  for (int j = threadIdx.x; j < n; j += 32)
    row[j] *= 3;
}

// CHECK-DAG: kernel 'shorts' has nothing to gain: for this loop, the compiler issues the loads of several iterations together already
__global__ void shorts(int *out, const short *in, int n) {
  int sum = 0;
  for (int j = threadIdx.x; j < n; j += 32)
    sum += in[j];
  out[threadIdx.x] = sum;
}

// Not even with -reassociate.
// CHECK-DAG: kernel 'total' has nothing to gain: for this loop, the compiler issues the loads of several iterations together already
__global__ void total(float *out, const float *in, int n) {
  float sum = 0;
  for (int j = threadIdx.x; j < n; j += 32)
    sum += in[j];
  out[threadIdx.x] = sum;
}

// CHECK-DAG: kernel 'fourAtOnce' is rewritten
__global__ void fourAtOnce(int *out, const short *in, int n) {
  int sum = 0;
  for (int j = threadIdx.x; j < n; j += warpSize)
    sum += in[j];
  out[threadIdx.x] = sum;
}

// CHECK-DAG: kernel 'divided' is rewritten
__global__ void divided(float *out, const float *in, float by, int n) {
  float top = 0;
  for (int j = threadIdx.x; j < n; j += 32)
    top = fmaxf(top, in[j] / by);
  out[threadIdx.x] = top;
}

// CHECK-DAG: kernel 'mayOverlap' is rewritten
__global__ void mayOverlap(float *out, const float *in, int n) {
  for (int j = threadIdx.x; j < n; j += 32)
    out[j] = in[j] * 3;
}
