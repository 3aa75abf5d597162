// A template's findings and remarks tell of each type of element.
// REQUIRES: nvcc
// RUN: %cuda-vectorize -explain %s -- | FileCheck %s
// RUN: %cuda-vectorize -format=json %s -- | %python %S/Inputs/verdicts.py \
// RUN:   | FileCheck %s --check-prefix=JSON

// CHECK:      warning:
// CHECK-DAG:  6 x 64-bit loads -> 3 x 128-bit in 'dot<double>'
// CHECK-DAG:  6 x 32-bit loads -> 3 x 64-bit in 'dot<float>'
// CHECK:      remark: kernel 'dot' is rewritten
// CHECK-DAG:  note: in 'dot<float>', stride 4 bytes
// CHECK-DAG:  note: in 'dot<double>', stride 8 bytes
// JSON: dot rewritten {{[0-9.]+}} dot<double> dot<float>
template <class T> __global__ void dot(T *y, const T *c) {
  int i = threadIdx.x;
  c += 6 * i;
  T sum = c[0] * c[1] + c[2] * c[3] + c[4] * c[5];
  y[i] = sum;
}

// CHECK: remark: kernel 'lanes'
// CHECK: note: stride 4 bytes across a warp; 32 of 32 bytes
__global__ void lanes(float *out, int pitch) {
  int lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  out[warp * pitch + lane] = 0;
}

void launch(float *f, double *d) {
  dot<<<1, 32>>>(d, d + 64);
  dot<<<1, 32>>>(f, f + 64);
}
