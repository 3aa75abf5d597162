// A blocked kernel lists all that is in its way, each at its line and with what
// to change, and nothing that only follows from those.
// REQUIRES: nvcc
// DEFINE: %{check} = FileCheck %s --implicit-check-not="too much" --implicit-check-not="outlives" \
// DEFINE:   --implicit-check-not=cooperate --implicit-check-not="is not known to be"
// RUN: %cuda-vectorize -explain %s -- -std=c++17 | grep -E "^[^ ]*: (note|remark: kernel)" | %{check}
// RUN: %cuda-vectorize -explain -checks=*-widen %s -- -std=c++17 \
// RUN:   | grep -E "^[^ ]*: (note|remark: kernel)" | %{check}

#include <cstdio>
#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)

// CHECK: remark: kernel 'several' is blocked: its threads may cooperate: it has a barrier
static __global__ void several(float *v, int n) {
  int i = INDEX;
  // CHECK-NEXT: :[[@LINE+1]]:{{.*}} may cooperate: it has a barrier; {{.*}}(also on line [[@LINE+4]])
  __syncthreads();
  // CHECK-NEXT: :[[@LINE+1]]:{{.*}} it has a call to 'printf'
  printf("here");
  __syncthreads();
  // CHECK-NEXT: :[[@LINE+1]]:{{.*}} it uses threadIdx.x besides its index; compute
  v[i] = threadIdx.x;
}

// CHECK: remark: kernel 'channels' is blocked: each element runs a loop
static __global__ void channels(char *out, const char *in, int n, int count) {
  int i = INDEX;
  char first = in[i];
  // CHECK-NEXT: :[[@LINE+1]]:{{.*}} each element runs a loop
  for (int c = 0; c < count; ++c)
    // CHECK-NEXT: :[[@LINE+1]]:{{.*}} 'out[c * n + i]' is not known to be at the
    out[c * n + i] = first;
}

// CHECK: remark: kernel 'tiled' is blocked: its threads may cooperate: it uses shared memory
__global__ void tiled(float *out, const float *in) {
  __shared__ float tile[32];
  // CHECK: :[[@LINE+1]]:{{.*}} may cooperate: it uses shared memory
  tile[threadIdx.x] = in[32 * blockIdx.x + threadIdx.x];
  out[32 * blockIdx.x + threadIdx.x] = tile[threadIdx.x];
}

// CHECK: remark: kernel 'byAddress' is blocked
// CHECK-DAG: note: the address of 'byAddress' is taken here; launch it only by its name
// CHECK-DAG: note: no launch of 'byAddress' was seen
__global__ void byAddress(float *v) {
  int i = INDEX;
  v[i] = 0;
}

void launch(float *v, char *c, int n, void **arguments) {
  several<<<n, 256>>>(v, n);
  channels<<<n, 256>>>(c, c, n, n);
  cudaLaunchKernel((void *)byAddress, n, 256, arguments);
}
