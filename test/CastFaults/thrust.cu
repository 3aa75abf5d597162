// RUN: %cuda-vectorize -checks=-*,*-misaligned-cast,*-vector-tail %s -- -std=c++17 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <thrust/complex.h>
#include <thrust/device_vector.h>

using Complex = thrust::complex<double>;
__global__ void twice(Complex *z) { z[threadIdx.x] *= 2.0; }

__global__ void clear(float *p, int n) {
  if (4 * threadIdx.x < n)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: this 'float4' can reach 2 elements past the bound of 30
    ((float4 *)p)[threadIdx.x] = {};
}

int main() {
  thrust::device_vector<double> work(64);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'Complex' needs 16-byte alignment, but this pointer is off by 8 bytes
  twice<<<1, 8>>>((Complex *)thrust::raw_pointer_cast(&work[3]));
  twice<<<1, 8>>>((Complex *)thrust::raw_pointer_cast(work.data() + 4));
  thrust::device_vector<float> values(30);
  clear<<<1, 32>>>(values.data().get(), values.size());
}
