// What would stand in the way is no blocker where nothing could be wider.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -explain %s 2>&1 | FileCheck %s

// CHECK-DAG: kernel 'column' has nothing to gain
__global__ void column(float *out, const float *in, int rows) {
  float sum = 0;
  for (int r = threadIdx.x; r < rows; r += blockDim.x)
    sum += in[r * 1024 + blockIdx.x];
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

// CHECK-DAG: kernel 'seen' is blocked: {{.*}}also expanded where this build does not analyse it
#define SCALE(Name, T)                                                         \
  __global__ void Name(T *a, int n) {                                          \
    for (int j = threadIdx.x; j < n; j += blockDim.x)                          \
      a[j] *= 2;                                                               \
  }
SCALE(seen, float)
#ifdef OTHER
SCALE(unseen, short)
#endif
