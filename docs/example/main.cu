#include "kernels.h"
#include <cstdio>
#include <cstdlib>

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

static float *ones(int count) {
  float *data;
  check(cudaMallocManaged(&data, count * sizeof(float)));
  for (int i = 0; i < count; ++i)
    data[i] = 1;
  return data;
}

int main() {
  const int n = 1024, threads = 256;
  auto *particles = reinterpret_cast<Particle *>(ones(4 * n));
  float *image = ones(4 * n), *bright = ones(4 * n);
  float *matrix = ones(n * n), *x = ones(n), *y = ones(n);

  advance<<<n / threads, threads>>>(particles, 0.5f, n);
  brighten<<<n / threads, threads>>>(bright, image, 2, n);
  matvec<<<n / threads, threads>>>(y, matrix, x, n, n);
  check(cudaDeviceSynchronize());

  std::printf("%g %g %g\n", particles[0].x, bright[0], y[0]);
}
