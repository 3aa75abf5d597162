// Under HIP the header needs no other, and holds no PTX, even where a project
// passes itself off as CUDA.
// DEFINE: %{hip} = %clang-hip %s -I%cuvec-dir -Wall -Wextra -Wshadow -Werror
// RUN: %{hip} --cuda-device-only -std=c++11 -S -o - | FileCheck %s
// RUN: %{hip} --cuda-device-only -D__CUDA_ARCH__=1300 -S -o - | FileCheck %s
// RUN: %{hip} --cuda-host-only -fsyntax-only
// RUN: %if hip-headers %{ %{hip} -DHEADERS --cuda-device-only -S -o - | FileCheck %s %}
// RUN: %if hip-headers %{ %{hip} -DHEADERS --cuda-host-only -fsyntax-only %}

#include "cuvec.cuh"

#ifdef HEADERS
#define __HIP_PLATFORM_AMD__
#define __AMDGCN_WAVEFRONT_SIZE 64 // Older headers expect it of Clang.
#include <__clang_hip_runtime_wrapper.h>
#include <hip/hip_runtime.h>
#else
#define __global__ __attribute__((global))
#endif

#include "Inputs/kernels.cuh"

// CHECK-LABEL: {{^}}promised:
// CHECK-DAG: s_trap
// CHECK-DAG: global_store_dwordx4
// CHECK-LABEL: {{^}}widened:
// CHECK: global_store_dwordx4

#ifdef HEADERS
void launch(float *data, int n) {
  widened<<<cuvec::shrink(n / 64, 4), 64>>>(data, n, cuvec::Grid(n / 64));
}
#endif
