// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs a launch on the CPU, one thread at a time and in a fixed order.

#ifndef TEST_HARNESS_CPU_GRID_H
#define TEST_HARNESS_CPU_GRID_H

#include "block.h"
#include "vector_types.h"
#include <sanitizer/asan_interface.h>
#include <stddef.h>
#include <string.h>

enum cudaError_t { cudaSuccess, cudaErrorInvalidConfiguration };
using cudaStream_t = struct CUstream_st *;

/// Follows each `extern __shared__` declarator, so that all name one array.
#define CPU_DYNAMIC_SHARED __asm__("CpuDynamicShared")

namespace cpu {

inline cudaError_t LastError = cudaSuccess;

constexpr size_t MaxDynamicShared = 49152;
extern char DynamicShared[MaxDynamicShared] CPU_DYNAMIC_SHARED;

/// What stands between `<<<` and `>>>`.
struct Shape {
  dim3 Grid, Block;
  size_t SharedBytes;

  Shape(dim3 Grid, dim3 Block, size_t SharedBytes = 0, cudaStream_t = nullptr)
      : Grid(Grid), Block(Block), SharedBytes(SharedBytes) {}
};

inline void launch(Shape Launch, const Kernel &Body) {
  unsigned Threads = volume(Launch.Block);
  if (volume(Launch.Grid) == 0 || Threads == 0 || Threads > Block::MaxThreads ||
      Launch.SharedBytes > MaxDynamicShared) {
    LastError = cudaErrorInvalidConfiguration;
    return;
  }
  gridDim = Launch.Grid;
  blockDim = Launch.Block;
  __asan_poison_memory_region(DynamicShared, MaxDynamicShared);
  __asan_unpoison_memory_region(DynamicShared, Launch.SharedBytes);
  for (unsigned Index = 0; Index < volume(gridDim); ++Index) {
    blockIdx = position(Index, gridDim);
    // No block may find what the one before it left.
    memset(DynamicShared, UndefinedByte, Launch.SharedBytes);
    Block(Body).run();
  }
}

} // namespace cpu

#endif // TEST_HARNESS_CPU_GRID_H
