// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs a launch on the CPU, one thread at a time and in a fixed order.

#ifndef TEST_HARNESS_CPU_GRID_H
#define TEST_HARNESS_CPU_GRID_H

#include "vector_types.h"
#include <pthread.h>
#include <semaphore.h>
#include <stddef.h>

enum cudaError_t { cudaSuccess, cudaErrorInvalidConfiguration };
using cudaStream_t = struct CUstream_st *;

inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;
constexpr int warpSize = 32;

namespace cpu {

inline cudaError_t LastError = cudaSuccess;

/// What stands between `<<<` and `>>>`.
struct Shape {
  dim3 Grid, Block;

  Shape(dim3 Grid, dim3 Block, size_t = 0, cudaStream_t = nullptr)
      : Grid(Grid), Block(Block) {}
};

/// A reference to a closure; far cheaper to compile than `std::function`.
class Kernel {
public:
  template <class F>
  Kernel(const F &Body)
      : Closure(&Body),
        Call([](const void *P) { (*static_cast<const F *>(P))(); }) {}

  void operator()() const { Call(Closure); }

private:
  const void *Closure;
  void (*Call)(const void *);
};

inline unsigned volume(dim3 Size) { return Size.x * Size.y * Size.z; }

inline uint3 position(unsigned Index, dim3 Size) {
  return {Index % Size.x, Index / Size.x % Size.y, Index / Size.x / Size.y};
}

/// The threads of one block run as plain calls until one reaches a barrier.
/// From then on each has a stack of its own, and they take turns: a thread runs
/// to its next barrier or its end, then wakes the next one that is alive.
class Block {
public:
  static constexpr unsigned MaxThreads = 1024;
  static inline Block *Running = nullptr;

  explicit Block(const Kernel &Body) : Body(Body) {}

  void run() {
    Running = this;
    for (unsigned Index = 0; Index < Size && !TakingTurns; ++Index) {
      enter(Index);
      Body();
    }
    if (!TakingTurns)
      return;
    retire();
    for (unsigned Index = First + 1; Index < Size; ++Index)
      pthread_join(Threads[Index].Handle, nullptr);
  }

  void barrier() {
    if (!TakingTurns)
      startTakingTurns();
    unsigned Self = Current;
    wakeNext();
    awaitTurn(Self);
  }

private:
  struct Thread {
    pthread_t Handle;
    sem_t Turn;
    bool Done;
  };

  void enter(unsigned Index) {
    Current = Index;
    threadIdx = position(Index, blockDim);
  }

  void startTakingTurns() {
    TakingTurns = true;
    First = Current;
    for (unsigned Index = First; Index < Size; ++Index) {
      Thread &Other = Threads[Index];
      Other.Done = false;
      sem_init(&Other.Turn, 0, 0);
      if (Index != First)
        pthread_create(&Other.Handle, nullptr, runThread, &Other);
    }
  }

  static void *runThread(void *Self) {
    Running->awaitTurn(static_cast<Thread *>(Self) - Threads);
    Running->Body();
    Running->retire();
    return nullptr;
  }

  void awaitTurn(unsigned Index) {
    sem_wait(&Threads[Index].Turn);
    enter(Index);
  }

  void wakeNext() {
    unsigned Count = Size - First;
    for (unsigned Step = 1; Step <= Count; ++Step) {
      Thread &Next = Threads[First + (Current - First + Step) % Count];
      if (!Next.Done) {
        sem_post(&Next.Turn);
        return;
      }
    }
  }

  void retire() {
    Threads[Current].Done = true;
    wakeNext();
  }

  static inline Thread Threads[MaxThreads];
  const Kernel &Body;
  unsigned Size = volume(blockDim);
  unsigned Current = 0;
  /// The first thread to reach a barrier; those before it have ended.
  unsigned First = 0;
  bool TakingTurns = false;
};

inline void launch(Shape Launch, const Kernel &Body) {
  unsigned Threads = volume(Launch.Block);
  if (volume(Launch.Grid) == 0 || Threads == 0 || Threads > Block::MaxThreads) {
    LastError = cudaErrorInvalidConfiguration;
    return;
  }
  gridDim = Launch.Grid;
  blockDim = Launch.Block;
  for (unsigned Index = 0; Index < volume(gridDim); ++Index) {
    blockIdx = position(Index, gridDim);
    Block(Body).run();
  }
}

} // namespace cpu

inline void __syncthreads() { cpu::Block::Running->barrier(); }

#endif // TEST_HARNESS_CPU_GRID_H
