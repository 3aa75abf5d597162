// A hint and widening combine into one access.
// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && cp %s %t/a.cu
// RUN: %cuda-vectorize -fix -whole-program -checks=cuda-vectorize-* %t/a.cu
// RUN: %nvcc -ptx %t/a.cu -o - | FileCheck %s
// RUN: %clang-cuda -S %t/a.cu -o - | FileCheck %s

// CHECK-DAG: ld.global.cs.v4
// CHECK-DAG: ld.global.nc
// CHECK-DAG: st.global.cs.v4
__global__ void decode(const int *codes, const float *table, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = table[codes[i]];
}

int main() {
  int *codes;
  float *table, *out;
  cudaMalloc(&codes, 4096);
  cudaMalloc(&table, 4096);
  cudaMalloc(&out, 4096);
  decode<<<4, 256>>>(codes, table, out, 1000);
}
