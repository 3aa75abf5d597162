// REQUIRES: nvcc
// RUN: %cuda-vectorize -explain -checks=-*,cuda-vectorize-streaming %s | FileCheck %s

// CHECK: warning: 'c' is touched once and coalesced

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void plain(const float *in, const float *scale, float *out, int n) {
  for (int i = INDEX; i < n; i += blockDim.x * gridDim.x) {
    // CHECK: remark: 'in' is touched once and coalesced
    // CHECK: note: the kernel has no reused data to protect
    float value = in[i];
    // CHECK: remark: 'scale' is the same for all threads
    value *= *scale;
    // CHECK: remark: 'out' is touched once and coalesced
    out[i] += value;
  }
}

__global__ void product(const float *a, const float *b, float *c, int n) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, column = INDEX;
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    // CHECK: remark: 'a' is reused within a block
    float left = a[row * n + k];
    // CHECK: remark: 'b' is reused within a block
    sum += left * b[k * n + column];
  }
  c[row * n + column] = sum;
}

__global__ void kinds(const float *stencil, const float *window, const float *bias,
                      const float *rows, const float *table, const int *keys,
                      const float *twice, const float *quads, float *out, int n) {
  int i = INDEX;
  // CHECK: remark: 'stencil' is reused within a block
  float sum = stencil[i - 1] + stencil[i + 1];
  for (int k = 0; k < n; ++k) {
    // CHECK: remark: 'window' is reused within a block
    sum += window[i + k];
    // CHECK: remark: 'rows' is touched once, but not coalesced
    sum += rows[i * n + k];
    // CHECK: remark: 'twice' is reused within a thread
    sum += twice[k * n + i];
  }
  for (int k = 0; k < n; ++k)
    sum *= twice[k * n + i];
  // CHECK: remark: 'bias' is reused by several blocks
  sum += bias[threadIdx.x];
  // CHECK: remark: 'table' is gathered
  sum += table[keys[i]];
  for (int k = 0; k < 4; ++k)
    // CHECK: remark: 'quads' is touched once and coalesced
    sum += quads[4 * i + k];
  out[i] = sum;
}
