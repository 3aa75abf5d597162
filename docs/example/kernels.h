#pragma once

struct Particle {
  float x, y;
  float vx, vy;
};

__global__ void advance(Particle *particles, float dt, int count);
__global__ void brighten(float *out, const float *rgba, float gain, int pixels);
__global__ void matvec(float *y, const float *matrix, const float *x, int rows,
                       int columns);
