// The compiler loads the pair once. One fix makes that wide, and each further one
// would load it again.
// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && cp %s %t/k.cu
// RUN: %cuda-vectorize -fix %t/k.cu -- 2>&1 | FileCheck %s
// RUN: grep -v "^//" %t/k.cu | grep cuvec::load | count 1
// CHECK: fix dropped: 'k' goes from 3 to 4 memory instructions on its wide path
// CHECK: Dropped 2 fixes (2 adds-instructions)

struct Sums {
  float m[3];
  __device__ float &operator[](int i) { return m[i]; }
};

inline __device__ void add(const float *g, float a, float b, Sums &sums) {
  sums[0] += g[0] * a + g[1] * b;
  sums[1] += g[0] * b + g[1] * a;
  sums[2] += g[0] * a - g[1] * b;
}

__global__ void k(float *__restrict__ y, const float *__restrict__ g, float a,
                  float b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Sums sums = {};
  add(g + 2 * i, a, b, sums);
  y[i] = sums[0] * sums[1] * sums[2];
}
