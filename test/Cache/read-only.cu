// REQUIRES: nvcc
// RUN: rm -rf %t && mkdir %t && grep -v '^ *//' %s > %t/a.cu
// DEFINE: %{tool} = %cuda-vectorize -no-verify -checks=-*,cuda-vectorize-read-only
// RUN: %{tool} -explain -whole-program %t/a.cu -- -arch=sm_90 | FileCheck %s --implicit-check-not=warning:
// RUN: %{tool} -explain %t/a.cu -- -arch=sm_90 | FileCheck %s --check-prefix=OPEN --implicit-check-not=warning:
// RUN: %{tool} -diff -whole-program -style=cast %t/a.cu -- -arch=sm_90 | FileCheck %s --check-prefix=CAST
// RUN: echo 'cudaLaunchAttributeID id = cudaLaunchAttributeProgrammaticStreamSerialization;' > %t/b.cu
// RUN: %{tool} -explain -whole-program %t/a.cu %t/b.cu -- -arch=sm_90 | FileCheck %s --check-prefix=LAUNCH --implicit-check-not=warning:
// RUN: %{tool} -fix -whole-program %t/a.cu -- -arch=sm_90
// RUN: FileCheck %s --check-prefix=FIXED --implicit-check-not=cuvec:: < %t/a.cu
// RUN: nvcc -arch=sm_90 -ptx %t/a.cu -o - | FileCheck %s --check-prefix=PTX

// CHECK:     warning: 'table' is gathered; nothing writes it while the kernel runs
// OPEN:      note: it is not proved read-only
// LAUNCH:    b.cu:1:{{.*}}note: the kernel may take part in a programmatic dependent launch
// FIXED:     out[threadIdx.x] = cuvec::load<cuvec::read_only>(&table[threadIdx.x % 7]);
// CAST:      + out[threadIdx.x] = __ldg(&table[threadIdx.x % 7]);
// PTX-LABEL: .entry {{.*}}proved
// PTX:       ld.global.nc
__global__ void proved(const float *table, float *out) {
  out[threadIdx.x] = table[threadIdx.x % 7];
}

// CHECK: warning: 'table' is gathered
// FIXED: atomicAdd(&out[0], cuvec::load<cuvec::read_only>(&table[threadIdx.x % 7]));
__global__ void atomic_elsewhere(const float *table, float *out) {
  __syncthreads();
  atomicAdd(&out[0], table[threadIdx.x % 7]);
}

// CHECK: note: it may overlap 'out', which the kernel writes
__global__ void second_launch_aliases(const float *table, float *out) {
  out[threadIdx.x] = table[threadIdx.x % 7];
}

// CHECK: note: it may overlap 'counts', which the kernel writes
__global__ void atomic_alias(const float *table, float *counts, float *out) {
  atomicAdd(counts + 1, 1.0f);
  __syncthreads();
  out[threadIdx.x] = table[threadIdx.x % 7];
}

__device__ void clear(const float *p) { *const_cast<float *>(p) = 0; }

// CHECK: note: the kernel writes it
__global__ void callee_writes(const float *table, float *out) {
  clear(table + threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = table[threadIdx.x % 7];
}

// CHECK: note: the kernel writes through a pointer of unknown origin
__global__ void chosen_pointer(float *table, float *out) {
  (threadIdx.x & 1 ? table : out)[threadIdx.x] = 0;
  __syncthreads();
  out[threadIdx.x] = table[threadIdx.x % 7];
}

// CHECK: note: the kernel has an asm statement
__global__ void assembly(const float *table, float *out) {
  float value = table[threadIdx.x % 7];
  asm volatile("st.f32 [%0], %1;" ::"l"(out), "f"(value) : "memory");
}

// CHECK: note: the kernel has a call of '__threadfence_system'
__global__ void waits_for_host(const float *table, float *out) {
  while (atomicAdd(out, 0.0f) == 0) {
  }
  __threadfence_system();
  out[1 + threadIdx.x] = table[threadIdx.x % 7];
}

// CHECK: note: the kernel has a preprocessor directive
__global__ void other_build(float *table, float *out) {
  out[threadIdx.x] = table[threadIdx.x % 7];
  __syncthreads();
#ifdef RESET
  table[threadIdx.x] = 0;
#endif
}

// CHECK: note: the kernel takes part in a programmatic dependent launch
__global__ void primary(const float *table, float *out) {
  cudaTriggerProgrammaticLaunchCompletion();
  out[threadIdx.x] = table[threadIdx.x % 7];
}

// CHECK: note: the kernel takes part in a programmatic dependent launch
__global__ void secondary(const float *table, float *out) {
  cudaGridDependencySynchronize();
  out[threadIdx.x] = table[threadIdx.x % 7];
}

// CHECK:     note: '__restrict__' lets nvcc use the read-only path already
// PTX-LABEL: .entry {{.*}}restricted_input
// PTX:       ld.global.nc
__global__ void restricted_input(const float *__restrict__ table, float *out) {
  out[threadIdx.x] = table[threadIdx.x % 7];
}

// CHECK:     note: '__restrict__' lets nvcc use the read-only path already
// PTX-LABEL: .entry {{.*}}restricted_output
// PTX:       ld.global.nc
__global__ void restricted_output(const float *table, float *__restrict__ out) {
  out[threadIdx.x] = table[threadIdx.x % 7];
}

// CHECK: note: it may overlap 'out', which the kernel writes
template <class T> __global__ void one_instance_aliases(const T *table, T *out) {
  out[threadIdx.x] = table[threadIdx.x % 7];
}

int main() {
  float *a, *b;
  int *c;
  cudaMalloc(&a, 512);
  cudaMalloc(&b, 512);
  cudaMalloc(&c, 512);
  proved<<<1, 32>>>(a, b);
  proved<<<1, 32>>>(b, a);
  atomic_elsewhere<<<1, 32>>>(a, b);
  second_launch_aliases<<<1, 32>>>(a, b);
  second_launch_aliases<<<1, 32>>>(a, a + 64);
  atomic_alias<<<1, 32>>>(a, a, b);
  callee_writes<<<1, 32>>>(a, b);
  chosen_pointer<<<1, 32>>>(a, b);
  assembly<<<1, 32>>>(a, b);
  waits_for_host<<<1, 32>>>(a, b);
  other_build<<<1, 32>>>(a, b);
  primary<<<1, 32>>>(a, b);
  secondary<<<1, 32>>>(a, b);
  restricted_input<<<1, 32>>>(a, b);
  restricted_output<<<1, 32>>>(a, b);
  one_instance_aliases<<<1, 32>>>(a, b);
  one_instance_aliases<<<1, 32>>>(c, c + 64);
}
