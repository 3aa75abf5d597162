// What a shared loop may not assume of its values: that a table's index is in
// range outside its test, that `const` does not matter, or that one address
// gives all threads one value.
// RUN: %compare-on-cpu %s --wide=own-local

#include "harness.h"

struct Table {
  const float *rows[4];
};
__global__ void guarded(float *out, const float *in, Table table, unsigned which, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float v = in[j];
    if (which != ~0u)
      v += table.rows[which][j];
    out[j] = v;
  }
}

template <class T> __device__ T squared(const T &x) { return x * x; }
template <class T> __device__ T squared(T &x) { return x *= x, x + 1; }
template <class T> __device__ float weight(T &x) { return x & 3; }

struct Square {
  float value;
  __device__ Square(const float &x) : value(x * x) {}
  __device__ Square(float &x) : value(x + 1) {}
};
__global__ void constMade(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float sum = 0;
    for (int r = 0; r < rows; ++r) {
      const float v = in[r * n + j];
      sum += Square(v).value;
    }
    out[j] = sum;
  }
}

__global__ void constLocal(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float sum = 0;
    for (int r = 0; r < rows; ++r) {
      const float v = in[r * n + j];
      sum += squared(v);
    }
    out[j] = sum;
  }
}

template <class T>
static __global__ void constRow(T *__restrict__ out, const T *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    T sum = 0;
    for (int r = 0; r < rows; ++r)
      sum += squared(in[r * n + j]);
    out[j] = sum;
  }
}

__global__ void constIndex(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    const int column = j + rows;
    float sum = 0;
    for (int r = 0; r < rows; ++r)
      sum += in[r * n + j] * weight(column);
    out[j] = sum;
  }
}

__global__ void ownLocal(float *__restrict__ out, const float *__restrict__ in, int rows, int n) {
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    float sum = 0;
    bool isFull = false;
    for (int r = 0; r < rows; ++r) {
      sum += in[r * n + j];
      if (!isFull) {
        float bonus = 0.5f * sum;
        sum += bonus;
      }
      isFull = sum > 2;
    }
    out[j] = sum;
  }
}

__global__ void inTurn(int *out, const int *in, int *state, int n) {
  while (atomicAdd(&state[0], 0) != threadIdx.x) {
  }
  __threadfence();
  int start = state[1];
  state[1] = start + 100;
  __threadfence();
  atomicAdd(&state[0], 1);
  __syncthreads();
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    out[j] = in[j] + start;
}

int main() {
  const int n = opaque(2048), rows = opaque(3);
  ownLocal<<<1, 64>>>(buffer<float>(n), buffer<float>(3 * n), rows, n);
  checkpoint("own-local");
  guarded<<<1, 64>>>(buffer<float>(n), buffer<float>(n), Table{{buffer<float>(n)}}, opaque(-1), n);
  constMade<<<1, 64>>>(buffer<float>(n), buffer<float>(3 * n), rows, n);
  constLocal<<<1, 64>>>(buffer<float>(n), buffer<float>(3 * n), rows, n);
  constRow<float><<<1, 64>>>(buffer<float>(n), buffer<float>(3 * n), rows, n);
  constIndex<<<1, 64>>>(buffer<float>(n), buffer<float>(3 * n), rows, n);
  int *state = buffer<int>(2);
  cudaMemset(state, 0, 8);
  inTurn<<<1, 64>>>(buffer<int>(n), buffer<int>(n), state, n);
  return finish();
}
