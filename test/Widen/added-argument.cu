// The grid that launches gain must reach the parameter that their kernel gains.
// REQUIRES: nvcc
// RUN: %fix-copy -checks='*-widen' --
// RUN: %fixed-code | FileCheck %s
// RUN: %nvcc -c %t/fixed.cu -o %t/fixed.o

// CHECK: void hidden(float *out, int n, cuvec::Grid grid) {
// CHECK: const ::dim3 {{.*}} = (n + 255) / 256;
static __global__ void hidden(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}
void runHidden(float *out, int dim2, int dim3) {
  const int n = dim2 * dim3;
  hidden<<<(n + 255) / 256, 256>>>(out, n);
}

// CHECK: void declared(float *out, int n, cuvec::Grid);
template <int grid> static __global__ void declared(float *out, int n);
template <int By> static __global__ void declared(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += By;
}
void runDeclared(float *out, int n) { declared<3><<<(n + 255) / 256, 256>>>(out, n); }

struct Take {
  int count;
  Take(int &from) : count(from) { from = 0; }
};
static __global__ void taking(float *out, int n, Take) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}
// CHECK: const dim3 {{.*}} = left;
struct Batches {
  int &left;
  Take next() { return Take(left); }
};
void runBatch(float *out, int n, int left) {
  Batches batches{left};
  taking<<<left, 256>>>(out, n, batches.next());
}
// CHECK: const dim3 {{.*}} = blocks;
void runTaking(float *out, int n, int blocks) { taking<<<blocks, 256>>>(out, n, Take(blocks)); }

// CHECK-LABEL: void overloaded(
// CHECK-NOT: cuvec
static __global__ void overloaded(float *out, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}
template <class Tag> __global__ void overloaded(float *out, int n, Tag) { out[n] = 0; }
void runOverloaded(float *out, int n) { overloaded<<<(n + 255) / 256, 256>>>(out, n); }

#ifdef NO_STATS
#define STATS
#else
#define STATS , int *stats
#endif
static __global__ void configured(float *out, int n STATS) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}
void runConfigured(float *out, int n, int *stats) {
  void *slots[] = {&out, &n, &stats};
  cudaLaunchKernel((void *)configured, 4096, 256, slots, 0, 0);
}

template <class Kernel, class... Arguments>
void launch(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments) {
  void *slots[] = {&arguments...};
  cudaLaunchKernel((void *)kernel, grid, block, slots, 0, 0);
}
static __global__ void surplus(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}
void runSurplus(float *out, int n) { launch(surplus, 16, 64, out, n, 0); }

#define SQUARE(side) side, side
static __global__ void squared(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}
void runSquared(float *out, int side) { squared<<<SQUARE(side)>>>(out, side * side); }

template <class... Arguments> struct Fixed {
  template <class = void>
  static void launch(void (*kernel)(Arguments...), dim3 grid, dim3 block, Arguments... arguments) {
    kernel<<<grid, block>>>(arguments...);
  }
};
static __global__ void spelled(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}
static __global__ void ofClass(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}
void runSpelled(float *out, int n) {
  void *slots[] = {&out, &n};
  cudaLaunchKernel<void(float *, int)>(spelled, 4096, 256, slots, 0, 0);
  Fixed<float *, int>::launch(ofClass, 4096, 256, out, n);
}

// The helpers read a configuration early, and copy it.
static __global__ void planned(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}
static __global__ void derived(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}
struct Plan : cudaLaunchConfig_t {
  int fit(int n);
  ~Plan();
};
void runPlanned(float *out, int n, Plan &plan) {
  const cudaLaunchConfig_t *config = &plan;
  cudaLaunchKernelEx(config, planned, out, plan.fit(n));
  cudaLaunchKernelEx(&plan, derived, out, n);
}
