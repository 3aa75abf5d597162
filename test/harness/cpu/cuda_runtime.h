// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Enough of CUDA for a test program to compile as plain C++. Device memory is
/// host memory, so the sanitizers watch every access.

#ifndef TEST_HARNESS_CPU_CUDA_RUNTIME_H
#define TEST_HARNESS_CPU_CUDA_RUNTIME_H

#include "grid.h"
#include "vector_types.h"
#include "warp.h"
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __shared__ static
#define __forceinline__ inline
#define __align__(Bytes) __attribute__((aligned(Bytes)))
#define __launch_bounds__(...)

#define CUVEC_HAS_THREADS
#define CUVEC_HAS_WARPS
#define CUVEC_ON_WIDE_ACCESS() (++::cpu::WideAccesses)

namespace cpu {

inline unsigned long WideAccesses = 0;

/// Stands in for a `reinterpret_cast` to a vector type. The alignment sanitizer
/// passes over trivial copies, but not over the binding of a reference.
template <class To, class From> To wideCast(From Pointer) {
  ++WideAccesses;
  auto &Checked = *reinterpret_cast<To>(Pointer);
  return &Checked;
}

} // namespace cpu

enum cudaMemcpyKind {
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};

template <class T> cudaError_t cudaMalloc(T **Result, size_t Bytes) {
  void *Memory = nullptr;
  if (posix_memalign(&Memory, 256, Bytes) != 0)
    abort();
  *Result = static_cast<T *>(Memory);
  return cudaSuccess;
}

template <class T> cudaError_t cudaMallocManaged(T **Result, size_t Bytes) {
  return cudaMalloc(Result, Bytes);
}

template <class T>
cudaError_t cudaMallocPitch(T **Result, size_t *Pitch, size_t Width,
                            size_t Height) {
  *Pitch = (Width + 511) / 512 * 512;
  return cudaMalloc(Result, *Pitch * Height);
}

inline cudaError_t cudaFree(void *Memory) {
  free(Memory);
  return cudaSuccess;
}

inline cudaError_t cudaMemcpy(void *To, const void *From, size_t Bytes,
                              cudaMemcpyKind) {
  memcpy(To, From, Bytes);
  return cudaSuccess;
}

inline cudaError_t cudaMemset(void *To, int Value, size_t Bytes) {
  memset(To, Value, Bytes);
  return cudaSuccess;
}

inline cudaError_t cudaStreamCreate(cudaStream_t *Stream) {
  *Stream = nullptr;
  return cudaSuccess;
}

inline cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }

inline cudaError_t cudaGetLastError() {
  cudaError_t Error = cpu::LastError;
  cpu::LastError = cudaSuccess;
  return Error;
}

inline const char *cudaGetErrorString(cudaError_t Error) {
  return Error == cudaSuccess ? "no error" : "invalid configuration argument";
}

template <class T> T __ldg(const T *From) { return *From; }
template <class T> T __ldca(const T *From) { return *From; }
template <class T> T __ldcg(const T *From) { return *From; }
template <class T> T __ldcs(const T *From) { return *From; }
template <class T> T __ldlu(const T *From) { return *From; }
template <class T> void __stcg(T *To, T Value) { *To = Value; }
template <class T, class V = T> void __stcs(T *To, V Value) { *To = Value; }
template <class T> void __stwt(T *To, T Value) { *To = Value; }

template <class T, class U> auto min(T A, U B) { return B < A ? +B : +A; }
template <class T, class U> auto max(T A, U B) { return A < B ? +B : +A; }
inline float rsqrtf(float X) { return 1 / sqrtf(X); }

// Only one thread runs at a time, so every update is atomic and in order.
inline void __trap() { __builtin_trap(); }
inline void __threadfence() {}
inline void __threadfence_block() {}

template <class T, class U> T atomicExch(T *At, U Value) {
  T Old = *At;
  *At = Value;
  return Old;
}
template <class T, class U> T atomicAdd(T *At, U Value) {
  return atomicExch(At, *At + T(Value));
}
template <class T, class U> T atomicMin(T *At, U Value) {
  return atomicExch(At, min(*At, T(Value)));
}
template <class T, class U> T atomicMax(T *At, U Value) {
  return atomicExch(At, max(*At, T(Value)));
}
template <class T, class U> T atomicOr(T *At, U Value) {
  return atomicExch(At, *At | T(Value));
}
template <class T, class U> T atomicCAS(T *At, U Expected, U Value) {
  return atomicExch(At, *At == T(Expected) ? T(Value) : *At);
}

#endif // TEST_HARNESS_CPU_CUDA_RUNTIME_H
