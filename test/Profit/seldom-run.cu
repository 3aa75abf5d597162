// Code that no GPU runs, or that one thread does, has no finding.
// REQUIRES: nvcc
// RUN: %cuda-vectorize %s -- | FileCheck %s --implicit-check-not=warning:
// RUN: %cuda-vectorize -explain %s -- | FileCheck %s --check-prefix=WHY
// RUN: %cuda-vectorize %s -- -rdc=true | FileCheck %s --check-prefixes=CHECK,LINKED \
// RUN:   --implicit-check-not=warning:

static __device__ float calledByDeadCode(const float *p) {
  return p[0] + p[1] + p[2] + p[3];
}
static __device__ float dead(const float *p) {
  return calledByDeadCode(p + 4 * threadIdx.x);
}

// LINKED: :[[@LINE+2]]:{{.*}} warning:
__device__ float neverCalled(const float *p) {
  return p[0] + p[1] + p[2] + p[3];
}

static __host__ __device__ float onlyOnHost(const float *p) {
  return p[0] + p[1] + p[2] + p[3];
}
float host(const float *p) { return onlyOnHost(p); }

// CHECK: :[[@LINE+2]]:{{.*}} warning:
static __device__ float byPointer(const float *p) {
  return p[0] + p[1] + p[2] + p[3];
}
__device__ float (*table)(const float *) = byPointer;

struct ForLibrary {
  // CHECK: :[[@LINE+2]]:{{.*}} warning:
  __device__ float operator()(const float *p) const {
    return p[0] + p[1] + p[2] + p[3];
  }
};

// WHY: kernel 'tail' has nothing to gain: {{.*}}only one thread of a warp runs it
__global__ void tail(float *data, int count) {
  int t = threadIdx.x, from = 0, i;
  for (i = 2; i <= 512; i *= 2)
    if (count >= i)
      from = i;
  if (t == from - 1) {
    float sum = 0;
    for (i = from; i < count; i++)
      sum += data[blockIdx.x * 512 + i];
    data[blockIdx.x] = sum;
  }
}

__global__ void firstLane(float *out, bool wanted) {
  int i = threadIdx.x;
  if (wanted && !(i % 32))
    for (int k = 0; k < 4; ++k)
      out[4 * i + k] = 0;
  if (i != 0)
    return;
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = 1;
}

__global__ void manyThreads(float *out, const int *owner) {
  int i = threadIdx.x;
  // CHECK: :[[@LINE+3]]:{{.*}} warning:
  if (i == owner[i])
    for (int k = 0; k < 4; ++k)
      out[4 * i + k] = 0;
  // CHECK: :[[@LINE+3]]:{{.*}} warning:
  if (i != 0)
    for (int k = 0; k < 4; ++k)
      out[4 * i + k] = 1;
}
