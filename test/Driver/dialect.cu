// What nvcc accepts and stock Clang does not, all without a lost function.
// A remark shows that its kernel was analysed.
// REQUIRES: nvcc
// RUN: nvcc -ptx -arch=sm_90 -rdc=true -Xcompiler -fopenmp %s -o %t.ptx
// RUN: %cuda-vectorize -explain %s -- -arch=sm_90 -rdc=true -Xcompiler -fopenmp \
// RUN:   2>&1 | FileCheck %s --implicit-check-not='passed over'

#if !__CUDACC__ || !__NVCC__ || __CUDACC_VER_MAJOR__ < 12 || !defined(_OPENMP)
#error "a macro of nvcc is missing"
#endif

int namesWithoutIncludes(int n, unsigned u, float x) {
  assert(isfinite(x) && !isnan(x) && clock() >= 0 && time(nullptr) > 0);
  printf("%f", rsqrtf(x) + normcdf(1.0) + max(x, 1.0));
  sincos(x, &x, &x);
  return min(n, 1) + max(n, u) + umin(u, 2);
}

__global__ void intrinsics(float *a, float4 *v, int *flag) {
  __stcs(a, __ldcs(a + 1) + __ldca(a + 2) + __ldlu(a + 3));
  __stcg(v, __ldcg(v + 1));
  __stwb(a, 1);
#if CUDART_VERSION >= 12080
  __nv_atomic_fetch_add(flag, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
#endif
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}the same address
  __nanosleep(__match_any_sync(~0u, *flag));
}

__global__ void narrowing(int n, float *out) {
  float values[] = {n, 1.5};
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}the same address
  out[0] = values[0];
}

__global__ void loosePtx(unsigned *out) {
  asm("mov.u32 %0, %laneid;" : "=r"(out[0]));
#pragma unroll
  // CHECK: :[[@LINE+1]]:{{.*}} remark: {{.*}}the same address
  out[1] = 0;
}

#include <omp.h>
