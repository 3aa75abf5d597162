// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs the threads of a block one at a time, and lets them wait for each
/// other.

#ifndef TEST_HARNESS_CPU_BLOCK_H
#define TEST_HARNESS_CPU_BLOCK_H

#include "vector_types.h"
#include <sanitizer/asan_interface.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;
constexpr int warpSize = 32;

namespace cpu {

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

[[noreturn]] inline void fail(const char *Message) {
  fprintf(stderr, "error: %s\n", Message);
  exit(1);
}

/// Fills what CUDA leaves undefined.
constexpr int UndefinedByte = 0x5a;

/// What a thread waits in.
enum class Wait : uint8_t { None, Block, Warp, Shuffle, Vote, Active, Ended };

/// What the threads that met brought.
struct Meeting {
  /// The lanes that came, and their values.
  unsigned Lanes;
  uint64_t Values[warpSize];
  /// At a block's barrier: how many threads came, and how many brought
  /// non-zero.
  unsigned Count, NonZero;
};

/// The threads of one block run as plain calls until one has to wait. From then
/// on each has a stack of its own, and they take turns: a thread runs until it
/// waits or ends. When none can run, those whose partners have come go on.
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
    if (TakingTurns)
      pause(Wait::Ended);
  }

  unsigned lane() const { return Current % warpSize; }

  /// Waits for the other threads that give the same `Kind` and `Key`. The key
  /// is a mask of lanes, but for `Wait::Active` the place of the call.
  const Meeting &meet(Wait Kind, uintptr_t Key, uint64_t Value) {
    if (!TakingTurns)
      startTakingTurns();
    unsigned Self = Current;
    Threads[Self].Key = Key;
    Threads[Self].Value = Value;
    pause(Kind);
    return Threads[Self].Met;
  }

private:
  static constexpr size_t StackBytes = 256 * 1024;

  struct Thread {
    ucontext_t Context;
    bool Started;
    Wait State;
    uintptr_t Key;
    uint64_t Value;
    Meeting Met;
  };

  void enter(unsigned Index) {
    Current = Index;
    threadIdx = position(Index, blockDim);
  }

  void startTakingTurns() {
    TakingTurns = true;
    First = Current;
    // The lanes that a last warp lacks count as ended.
    for (unsigned Index = 0; Index < Size || Index % warpSize != 0; ++Index) {
      bool Runs = Index >= First && Index < Size;
      Threads[Index].State = Runs ? Wait::None : Wait::Ended;
      Threads[Index].Started = Index == First;
    }
  }

  static void runThread() {
    Running->Body();
    Running->pause(Wait::Ended);
  }

  static void start(unsigned Index) {
    ucontext_t &Context = Threads[Index].Context;
    // The thread that last ended here never left its frames.
    __asan_unpoison_memory_region(Stacks[Index], StackBytes);
    getcontext(&Context);
    Context.uc_stack.ss_sp = Stacks[Index];
    Context.uc_stack.ss_size = StackBytes;
    makecontext(&Context, runThread, 0);
    Threads[Index].Started = true;
  }

  /// Returns when the turn comes back. With `swapcontext`, the address
  /// sanitizer would forget the red zones of the stack.
  void switchTo(unsigned Next) {
    if (Next == Current)
      return;
    if (!Threads[Next].Started)
      start(Next);
    volatile bool IsBack = false;
    getcontext(&Threads[Current].Context);
    if (IsBack)
      return;
    IsBack = true;
    enter(Next);
    setcontext(&Threads[Next].Context);
  }

  /// Hands the turn to the next thread that can run. When all have ended, it
  /// goes to the one that has the launch's stack.
  void pause(Wait Kind) {
    Threads[Current].State = Kind;
    unsigned Next = find(Wait::None, Current);
    if (Next == Size && (releaseWarps() || releaseActive() || releaseBlock()))
      Next = find(Wait::None, 0);
    switchTo(Next == Size ? First : Next);
  }

  /// The first thread from `From` on that is in `State`, or else `Size`.
  unsigned find(Wait State, unsigned From) const {
    while (From < Size && Threads[From].State != State)
      ++From;
    return From;
  }

  static Thread *warpOf(unsigned Index) {
    return Threads + Index - Index % warpSize;
  }

  /// Releases the lanes that wait as thread `Index` does, unless one of those
  /// in `Needed` has neither come nor ended.
  static bool releaseWith(unsigned Index, unsigned Needed) {
    Thread *Warp = warpOf(Index);
    Meeting Met = {};
    for (unsigned Lane = 0; Lane < warpSize; ++Lane) {
      const Thread &Other = Warp[Lane];
      if (Other.State == Threads[Index].State &&
          Other.Key == Threads[Index].Key) {
        Met.Lanes |= 1U << Lane;
        Met.Values[Lane] = Other.Value;
      } else if ((Needed >> Lane & 1) != 0 && Other.State != Wait::Ended) {
        return false;
      }
    }
    for (unsigned Lane = 0; Lane < warpSize; ++Lane) {
      if ((Met.Lanes >> Lane & 1) != 0) {
        Warp[Lane].Met = Met;
        Warp[Lane].State = Wait::None;
      }
    }
    return true;
  }

  bool releaseWarps() const {
    bool Released = false;
    for (unsigned Index = First; Index < Size; ++Index) {
      Wait State = Threads[Index].State;
      if (State == Wait::Warp || State == Wait::Shuffle || State == Wait::Vote)
        Released |= releaseWith(Index, Threads[Index].Key);
    }
    return Released;
  }

  /// The earliest call goes first, so that lanes that diverged can catch up.
  bool releaseActive() const {
    unsigned Earliest = find(Wait::Active, First);
    for (unsigned Index = Earliest; Index < Size; ++Index)
      if (Threads[Index].State == Wait::Active &&
          Threads[Index].Key < Threads[Earliest].Key)
        Earliest = Index;
    return Earliest != Size && releaseWith(Earliest, /*Needed=*/0);
  }

  bool releaseBlock() const {
    Meeting Met = {};
    for (unsigned Index = First; Index < Size; ++Index) {
      if (Threads[Index].State == Wait::Ended)
        continue;
      if (Threads[Index].State != Wait::Block)
        fail("deadlock: a lane waits for one that does not come");
      ++Met.Count;
      Met.NonZero += Threads[Index].Value != 0 ? 1 : 0;
    }
    for (unsigned Index = First; Index < Size; ++Index) {
      if (Threads[Index].State == Wait::Block) {
        Threads[Index].Met = Met;
        Threads[Index].State = Wait::None;
      }
    }
    return Met.Count != 0;
  }

  static inline Thread Threads[MaxThreads];
  static inline char Stacks[MaxThreads][StackBytes];
  const Kernel &Body;
  unsigned Size = volume(blockDim);
  unsigned Current = 0;
  /// The first thread to wait; those before it have ended.
  unsigned First = 0;
  bool TakingTurns = false;
};

inline const Meeting &meetBlock(int Predicate) {
  return Block::Running->meet(Wait::Block, 0, Predicate);
}

} // namespace cpu

inline void __syncthreads() { cpu::meetBlock(0); }

inline int __syncthreads_count(int Predicate) {
  return static_cast<int>(cpu::meetBlock(Predicate).NonZero);
}

inline int __syncthreads_or(int Predicate) {
  return __syncthreads_count(Predicate) != 0;
}

inline int __syncthreads_and(int Predicate) {
  const cpu::Meeting &Met = cpu::meetBlock(Predicate);
  return Met.NonZero == Met.Count;
}

#endif // TEST_HARNESS_CPU_BLOCK_H
