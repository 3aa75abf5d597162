#include "kernels.h"

__global__ void advance(Particle *particles, float dt, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  Particle p = particles[i];
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  particles[i] = p;
}

__global__ void brighten(float *out, const float *rgba, float gain,
                         int pixels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pixels) {
    out[4 * i + 0] = rgba[4 * i + 0] * gain;
    out[4 * i + 1] = rgba[4 * i + 1] * gain;
    out[4 * i + 2] = rgba[4 * i + 2] * gain;
    out[4 * i + 3] = rgba[4 * i + 3]; // Alpha stays.
  }
}

__global__ void matvec(float *y, const float *matrix, const float *x, int rows,
                       int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows)
    return;
  float sum = 0;
  for (int j = 0; j < columns; ++j)
    sum += matrix[i * columns + j] * x[j];
  y[i] = sum;
}
