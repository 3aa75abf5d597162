// Declarations and launches whose careless rewrite would not compile, or would
// not start. Verification is off, so nothing hides it.
// REQUIRES: nvcc
// DEFINE: %{build} = nvcc -arch=sm_90 -Werror=all-warnings -Xcompiler=-fopenmp -c %t/fixed.cu -o %t/fixed.o
// RUN: %fix-copy -checks=cuda-vectorize-widen -whole-program -- -arch=sm_90
// RUN: %fixed-code | FileCheck %s
// RUN: %{build} -DEXTRA
// RUN: %fix-copy -style=cast -checks=-*-align-type -- -arch=sm_90
// RUN: %{build}

#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)

// CHECK: void prototype(float *grid, int n, cuvec::Grid);
__global__ void prototype(float *grid, int n);
__global__ void prototype(float *a, int n) {
  int i = INDEX;
  if (i < ((void)a, n))
    a[i] = 0;
}

// CHECK: cluster(float *a) {
__global__ void __cluster_dims__(2, 1, 1) cluster(float *a) {
  int i = INDEX;
  a[i] = 0;
}

__global__ void inCondition(float *a) {
  int i = INDEX;
  a[i] = 0;
}

__global__ void typeOfMoved(float *a) {
  int i = INDEX;
  auto twice = i * 2;
  decltype(twice) three = 3;
  a[i] = twice + three;
}

__global__ void declarators(float *y, const float *a, int n) {
  int j, weight(3);
  int k,
#ifdef EXTRA
      extra = 1,
#endif
      i = threadIdx.x;
  float sum = 0;
  for (j = 0; j < n; ++j)
    sum += weight * a[threadIdx.x * n + j];
  for (k = 0; k < n; ++k)
    sum += a[threadIdx.x * n + k];
  y[i] = sum;
#ifdef EXTRA
  y[i] += extra;
#endif
}

struct Point {
  float x, y, z, w;
};
struct Unmakeable {
  Unmakeable() = delete;
  float x, y, z, w;
};
struct alignas(32) Large {
  float x, y, z, w, rest[4];
};

__global__ void namesTaken(float *out, const Point *p, float p_i_at) {
  int i = threadIdx.x;
  out[i] = p[i].x + p[i].y + p[i].z + p[i].w + p_i_at;
}

__global__ void noDefaultConstructor(float *out, const Unmakeable *p) {
  int i = threadIdx.x;
  out[i] = p[i].x + p[i].y + p[i].z + p[i].w;
}

__global__ void overAligned(float *out, const Large *p) {
  int i = threadIdx.x;
  out[4 * i] = p[i].x;
  out[4 * i + 1] = p[i].y;
  out[4 * i + 2] = p[i].z;
  out[4 * i + 3] = p[i].w;
}

template <bool Twice> void launchFromTemplate(float *a, int n) {
  if constexpr (Twice)
    prototype<<<n + 1, 1>>>(a, n);
  prototype<<<(n + 255) / 256, 256>>>(a, n);
}

void launch(float *a, int n) {
  launchFromTemplate<true>(a, n);
  launchFromTemplate<false>(a, n);
#pragma omp single
  prototype<<<n / 256, 256>>>(a, n);
  cluster<<<1026, 256>>>(a);
  typeOfMoved<<<4, 64>>>(a);
  if (inCondition<<<n / 256, 256>>>(a); n)
    return;
}
