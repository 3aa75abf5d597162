// DEFINE: %{tool} = %cuda-vectorize -checks=-*,cuda-vectorize-vector-tail %s --
// RUN: %{tool} | count 0
// RUN: %{tool} -DNDEBUG | count 0
// Without its host check, the same program has a fault.
// RUN: %{tool} -DUNCHECKED | grep warning: | count 1
#include <assert.h>
#include <stdlib.h>

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS (gridDim.x * blockDim.x)

__global__ void tailLoop(float *p, int n) {
  for (int q = THREAD; q < n / 4; q += THREADS)
    ((float4 *)p)[q] = {};
  for (int i = n / 4 * 4 + THREAD; i < n; i += THREADS)
    p[i] = 0;
}

__global__ void counterGoesOn(float *p, int n) {
  int i = 0;
  for (; i + 4 <= n; i += 4)
    *(float4 *)(p + i) = {};
  for (; i < n; ++i)
    p[i] = 0;
}

__global__ void lastThread(float *p, int n) {
  int i = 4 * THREAD;
  if (i >= n)
    return;
  if (n - i >= 4)
    *(float4 *)(p + i) = {};
  else
    for (; i < n; ++i)
      p[i] = 0;
}

__global__ void oddThread(float *p, int n) {
  if (THREAD < n / 4)
    ((float4 *)p)[THREAD] = {};
  int left = n % 4;
  if (THREAD == 77)
    for (; left; --left)
      p[n - left] = 0;
}

__global__ void laneByLane(const float *p, float *sum, int n) {
  int i = 2 * THREAD;
  if (i < n) {
    float2 v = *(const float2 *)(p + i);
    atomicAdd(sum, v.x + (i + 1 < n ? v.y : 0));
  }
}

__global__ void paddedRows(float *p, int columns, int pitch) {
  for (int j = 4 * threadIdx.x; j < columns; j += 4 * blockDim.x)
    *(float4 *)(p + blockIdx.x * pitch + j) = {};
}

__global__ void notABound(float *p, int split) {
  int i = 4 * THREAD;
  float value = i < split ? 1 : 2;
  *(float4 *)(p + i) = {value};
}

__global__ void asserts(float *p, int n) {
  assert(n % 4 == 0);
  if (4 * THREAD < n)
    ((float4 *)p)[THREAD] = {};
}

__global__ void whole(float *p, int n) {
  if (THREAD < n / 4)
    ((float4 *)p)[THREAD] = {};
}
__global__ void rest(float *p, int n) {
  if (int i = n / 4 * 4 + threadIdx.x; i < n)
    p[i] = 0;
}

__global__ void trusting(float *p, int n) {
  if (4 * THREAD < n)
    ((float4 *)p)[THREAD] = {};
}

static float *buffer(int n) {
  float *p;
  cudaMalloc(&p, n * sizeof(float));
  return p;
}

int main(int, char **argv) {
  int n = 100001;
  tailLoop<<<2, 64>>>(buffer(n), n);
  counterGoesOn<<<1, 1>>>(buffer(n), n);
  lastThread<<<128, 256>>>(buffer(n), n);
  oddThread<<<128, 256>>>(buffer(n), n);
  laneByLane<<<256, 256>>>(buffer(200000), buffer(1), n);
  paddedRows<<<8, 32>>>(buffer(8 * 1004), 1001, 1004);
  notABound<<<4, 64>>>(buffer(1024), 101);
  asserts<<<128, 256>>>(buffer(n), n);
  trusting<<<128, 256>>>(buffer((n + 255) / 256 * 256), n);

  int chosen = atoi(argv[1]);
#ifndef UNCHECKED
  if (chosen & 3)
    return 1;
#endif
  trusting<<<128, 256>>>(buffer(chosen), chosen);
}

void secondKernel() {
  float *p = buffer(1001);
  whole<<<1, 256>>>(p, 1001);
  rest<<<1, 4>>>(p, 1001);
}

void hostAsserts(const char *text) {
  int n = atoi(text);
  assert(n % 4 == 0);
  whole<<<128, 256>>>(buffer(n), n);
}
