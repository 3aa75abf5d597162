// DEFINE: %{tool} = %cuda-vectorize -checks=-*,cuda-vectorize-vector-tail %s --
// RUN: %{tool} -DCOUNT=100001 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %{tool} -DCOUNT='atoi(argv[1])' 2>&1 | grep warning: | count 10
// RUN: %{tool} -DCOUNT=100000 | count 0
// RUN: %{tool} -DCOUNT=argc | count 0
#include <stdlib.h>

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS (gridDim.x * blockDim.x)

__global__ void overrun(float *p, int n) {
  int i = 4 * THREAD;
  if (i < n)
    // CHECK: :[[@LINE+1]]:6: warning: this 'float4' can reach 3 elements past the bound of 100001 [cuda-vectorize-vector-tail]
    *(float4 *)(p + i) = {};
  // CHECK: note: the bound is 'i < n'
  // CHECK: note: the launch here passes 'n', which is 100001
  // CHECK: note: as in thread 168 of block 97 of this launch
}

__global__ void overrunAfterReturn(float *p, int n) {
  int i = 2 * THREAD;
  if (i >= n)
    return;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this 'float2' can reach 1 element past
  ((float2 *)p)[i / 2] = {};
}

__global__ void overrunInLoop(float *p, int n) {
  for (int i = 4 * THREAD; i < n; i = i + 4 * THREADS)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: this 'float4' can reach 3 elements past
    (float4 &)p[i] = {};
}

__global__ void roundedUp(float *p, int n) {
  if (THREAD < (n + 3) / 4)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: this 'float4' can reach 3 elements past
    ((float4 *)p)[THREAD] = {};
}

__global__ void unbounded(float *p) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this 'float4' can reach 12 bytes past the end of a buffer of 400004
  ((float4 *)p)[blockIdx.x] = {};
}

__global__ void dropped(float *p, int n) {
  for (int q = THREAD; q < n / 4; q += THREADS)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: this 'float4' takes 4 elements at a time, and nothing handles the last 1 of 100001
    ((float4 *)p)[q] = {};
}

__global__ void droppedByMargin(float *p, int n) {
  for (int i = 4 * threadIdx.x; i + 3 < n; i += 4 * blockDim.x)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} nothing handles the last 1 of 100001
    *(float4 *)(p + i) = {};
}

__global__ void droppedByMask(float *p, int n) {
  for (int i = 0; i < (n & ~3); i += 4)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} nothing handles the last 1 of 100001
    *(float4 *)(p + i) = {};
}

__global__ void droppedByBlock(float *p) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} nothing handles the last 1 of
  ((float4 *)p)[threadIdx.x] = {};
}

__global__ void ofVectors(float4 *p, int count) {
  if (THREAD < count)
    p[THREAD] = {};
}

static float *buffer(int n) {
  float *p;
  cudaMalloc(&p, n * sizeof(float));
  return p;
}

int main(int argc, char **argv) {
  int n = COUNT, blocks = (n + 255) / 256;
  overrun<<<blocks, 256>>>(buffer(n), n);
  overrunAfterReturn<<<blocks, 256>>>(buffer(n), n);
  overrunInLoop<<<2, 64>>>(buffer(n), n);
  roundedUp<<<blocks, 256>>>(buffer(n), n);
  unbounded<<<(n + 3) / 4, 1>>>(buffer(n));
  dropped<<<2, 64>>>(buffer(n), n);
  droppedByMargin<<<1, 64>>>(buffer(n), n);
  droppedByMask<<<1, 1>>>(buffer(n), n);
  int few = n == 100000 ? 1000 : min(n, 1001);
  droppedByBlock<<<1, few / 4>>>(buffer(few));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} nothing handles the last 1 of 100001
  ofVectors<<<blocks, 256>>>((float4 *)buffer(n), n >> 2);
}
