// Declarations that disagree on __host__ and __device__, as nvcc allows.
// REQUIRES: nvcc
// RUN: nvcc -ptx %s -o %t.ptx
// RUN: %cuda-vectorize -explain %s -- 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='passed over'

template <class T> __device__ constexpr int size() { return 0; }
template <> __host__ __device__ constexpr int size<float>() { return 4; }

__device__ int twice(int);
__host__ __device__ int twice(int x) { return 2 * x; }

decltype(twice(1)) host() { return sizeof(size<int>()); }

__global__ void k(int *out) {
  static_assert(size<float>() == 4, "the specialization was dropped");
  __shared__ int tile[32];
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}the same address
  tile[threadIdx.x] = twice(out[0]);
  out[1] = tile[0];
}
