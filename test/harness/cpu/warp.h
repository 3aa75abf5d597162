// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Shuffles and votes among the 32 lanes of a warp.

#ifndef TEST_HARNESS_CPU_WARP_H
#define TEST_HARNESS_CPU_WARP_H

#include "block.h"
#include <stdint.h>
#include <string.h>

namespace cpu {

inline const Meeting &meetWarp(Wait Kind, unsigned Mask, uint64_t Value) {
  if ((Mask >> Block::Running->lane() & 1) == 0)
    fail("a lane is missing from its own mask");
  return Block::Running->meet(Kind, Mask, Value);
}

/// The caller's place in its group of `Width` lanes.
inline unsigned placeIn(int Width) {
  if (Width < 1 || Width > warpSize || (Width & (Width - 1)) != 0)
    fail("a shuffle's width is not a power of two up to 32");
  return Block::Running->lane() % Width;
}

/// Returns the `Value` of lane `From`, which is undefined if it takes no part.
template <class T> T shuffle(unsigned Mask, T Value, unsigned From) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "too large for a shuffle");
  uint64_t Bits = 0;
  memcpy(&Bits, &Value, sizeof(T));
  const Meeting &Met = meetWarp(Wait::Shuffle, Mask, Bits);
  if ((Met.Lanes >> From & 1) != 0)
    memcpy(&Value, &Met.Values[From], sizeof(T));
  else
    memset(&Value, UndefinedByte, sizeof(T));
  return Value;
}

} // namespace cpu

template <class T>
T __shfl_sync(unsigned Mask, T Value, int Source, int Width = warpSize) {
  unsigned Start = cpu::Block::Running->lane() - cpu::placeIn(Width);
  return cpu::shuffle(Mask, Value, Start + (Source & (Width - 1)));
}

// Like the hardware, the next three look at five bits of their operand.
template <class T>
T __shfl_up_sync(unsigned Mask, T Value, unsigned Delta, int Width = warpSize) {
  unsigned Lane = cpu::Block::Running->lane();
  Delta %= warpSize;
  bool Inside = Delta <= cpu::placeIn(Width);
  return cpu::shuffle(Mask, Value, Inside ? Lane - Delta : Lane);
}

template <class T>
T __shfl_down_sync(unsigned Mask, T Value, unsigned Delta,
                   int Width = warpSize) {
  unsigned Lane = cpu::Block::Running->lane();
  Delta %= warpSize;
  bool Inside = cpu::placeIn(Width) + Delta < static_cast<unsigned>(Width);
  return cpu::shuffle(Mask, Value, Inside ? Lane + Delta : Lane);
}

/// May read an earlier group of lanes, but not a later one.
template <class T>
T __shfl_xor_sync(unsigned Mask, T Value, int LaneMask, int Width = warpSize) {
  unsigned Lane = cpu::Block::Running->lane();
  unsigned From = (Lane ^ LaneMask) % warpSize;
  unsigned End = Lane - cpu::placeIn(Width) + Width;
  return cpu::shuffle(Mask, Value, From < End ? From : Lane);
}

inline unsigned __ballot_sync(unsigned Mask, int Predicate) {
  const cpu::Meeting &Met = cpu::meetWarp(cpu::Wait::Vote, Mask, Predicate);
  unsigned Ballot = 0;
  for (unsigned Lane = 0; Lane < warpSize; ++Lane)
    Ballot |= Met.Values[Lane] != 0 ? 1U << Lane : 0;
  return Ballot;
}

inline int __any_sync(unsigned Mask, int Predicate) {
  return __ballot_sync(Mask, Predicate) != 0;
}

inline int __all_sync(unsigned Mask, int Predicate) {
  return __ballot_sync(Mask, Predicate == 0) == 0;
}

inline void __syncwarp(unsigned Mask = ~0U) {
  cpu::meetWarp(cpu::Wait::Warp, Mask, 0);
}

/// All lanes that come to the same call. A GPU may give fewer.
[[gnu::noinline]] inline unsigned __activemask() {
  auto Place = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  return cpu::Block::Running->meet(cpu::Wait::Active, Place, 0).Lanes;
}

inline int __popc(unsigned Bits) { return __builtin_popcount(Bits); }
inline int __ffs(int Bits) { return __builtin_ffs(Bits); }

#endif // TEST_HARNESS_CPU_WARP_H
