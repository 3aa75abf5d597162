#include "../include/shared.cuh"

__global__ void twice(float *out, const float *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[4 * i] = 2 * in[4 * i];
  out[4 * i + 1] = 2 * in[4 * i + 1]; // Green.
  out[4 * i + 2] = 2 * in[4 * i + 2];
  out[4 * i + 3] = 2 * in[4 * i + 3];
}

void launchA(float *out, const float *in) { sum4<<<1, 32>>>(out, in); }
