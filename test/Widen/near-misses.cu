// Kernels that must keep one element to each thread, each with its reason.
// REQUIRES: nvcc
// RUN: %fix-copy -explain -whole-program -checks='-*,*-widen' -- | FileCheck %s --implicit-check-not=warning:
// RUN: diff %s %t/fixed.cu

#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)
struct Point {
  float x, y, z;
};

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}shared memory
__global__ void sharedMemory(float *out, const float *in) {
  __shared__ float tile[64];
  int i = INDEX;
  tile[i % 64] = in[i];
  out[i] = tile[63 - i % 64];
}

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}a barrier
__global__ void barrier(float *out, const float *in) {
  int i = INDEX;
  float x = in[i];
  __syncthreads();
  out[i] = x;
}

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}warp intrinsic
__global__ void shuffle(float *out, const float *in) {
  int i = INDEX;
  out[i] = __shfl_xor_sync(~0u, in[i], 1);
}

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}atomic operation
__global__ void atomic(float *sum, const float *in) {
  int i = INDEX;
  atomicAdd(sum, in[i]);
}

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}8 bytes
__global__ void doubles(double *out, const double *in) {
  int i = INDEX;
  out[i] = 2 * in[i];
}

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}12 bytes
__global__ void twelveBytes(Point *out, const Point *in) {
  int i = INDEX;
  out[i] = in[i];
}

__device__ int ownThread() { return threadIdx.x; }

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}threadIdx.x
__global__ void position(float *out, const float *in) {
  int i = INDEX;
  out[i] = in[i] + ownThread();
}

__global__ void addressTaken(float *out, const float *in) {
  int i = INDEX;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}address {{.*}}taken
  out[i] = in[i];
}

__global__ void hiddenLaunch(float *out, const float *in) {
  int i = INDEX;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}#if
  out[i] = in[i];
}

__global__ void neverLaunched(float *out, const float *in) {
  int i = INDEX;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}launch
  out[i] = in[i];
}

__device__ double ratio(double a, double b) { return a / b; }

// CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}computes too much
__global__ void arithmetic(float *out, const float *in) {
  int i = INDEX;
  out[i] = ratio(pow(double(in[i]), 0.3), in[i]);
}

void launch(float *out, const float *in, void **arguments) {
  sharedMemory<<<8, 64>>>(out, in);
  barrier<<<8, 64>>>(out, in);
  shuffle<<<8, 64>>>(out, in);
  atomic<<<8, 64>>>(out, in);
  doubles<<<8, 64>>>(nullptr, nullptr);
  twelveBytes<<<8, 64>>>(nullptr, nullptr);
  position<<<8, 64>>>(out, in);
  arithmetic<<<8, 64>>>(out, in);
  addressTaken<<<8, 64>>>(out, in);
  cudaLaunchKernel((void *)addressTaken, 8, 64, arguments);
  hiddenLaunch<<<8, 64>>>(out, in);
#ifdef LARGE
  hiddenLaunch<<<80, 64>>>(out, in);
#endif
}
