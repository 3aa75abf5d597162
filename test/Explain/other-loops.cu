// A shared loop that the tool cannot take is blocked, and not without gain.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -explain %s -- | grep "remark: kernel" | FileCheck %s

// CHECK-DAG: 'tiles' is blocked: for this loop, threads share it, but its header
__global__ void tiles(short *out, const short *in, int n) {
  for (int first = 0; first < n; first += 256)
    if (first + threadIdx.x < n)
      out[first + threadIdx.x] = in[first + threadIdx.x];
}

// CHECK-DAG: 'twoBounds' is blocked: for this loop, threads share it, but its header
__global__ void twoBounds(short *out, const short *in, int n, int most) {
  for (int j = threadIdx.x; j < n && j < most; j += blockDim.x)
    out[j] = in[j];
}

__device__ void copyOne(short *out, const short *in, int j) { out[j] = in[j]; }
// CHECK-DAG: 'inCallee' is blocked: for this loop, an access here is not to an array element
__global__ void inCallee(short *out, const short *in, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    copyOne(out, in, j);
}

// CHECK-DAG: 'doubles' has nothing to gain
__global__ void doubles(double *out, const double *in, int n, int most) {
  for (int j = threadIdx.x; j < n && j < most; j += blockDim.x)
    out[j] = in[j];
}
