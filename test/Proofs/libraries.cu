// Origins through the real toolkit and Thrust, which the unit tests stand in for.
// RUN: %cuda-vectorize -style=cast %s -- -DSKIP=4 2>&1 | FileCheck %s
#include <thrust/device_vector.h>

__attribute__((assume_aligned(16))) float *takeFromPool();

// CHECK: :[[@LINE+2]]:{{.*}} warning: {{.*}}proved
static __global__ void inVector(float *v) {
  for (int k = 0; k < 4; k++) v[4 * threadIdx.x + k] += 1;
}

// CHECK: :[[@LINE+2]]:{{.*}} warning: {{.*}}proved
static __global__ void pitched(float *v, size_t pitch) {
  for (int k = 0; k < 4; k++) v[blockIdx.x * pitch + 4 * threadIdx.x + k] += 1;
}

// CHECK: :[[@LINE+2]]:{{.*}} warning: {{.*}}declared
static __global__ void pooled(float *v) {
  for (int k = 0; k < 4; k++) v[4 * threadIdx.x + k] += 1;
}

// Another build may define SKIP as 1.
// CHECK: :[[@LINE+2]]:{{.*}} warning: {{.*}}guarded
static __global__ void configured(float *v) {
  for (int k = 0; k < 4; k++) v[4 * threadIdx.x + k] += 1;
}

int main() {
  thrust::device_vector<float> values(256);
  inVector<<<1, 32>>>(thrust::raw_pointer_cast(&values[4]));

  float *rows;
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, 1000, 8);
  pitched<<<8, 32>>>(rows, pitch / sizeof(float));
  pooled<<<1, 32>>>(takeFromPool() + 8);
  configured<<<1, 32>>>(rows + SKIP);
}
