// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Relates a replayed vector access to the guards that it stands under.

#ifndef CUDA_VECTORIZE_LIB_PROGRAM_BOUNDS_H
#define CUDA_VECTORIZE_LIB_PROGRAM_BOUNDS_H

#include "cuda-vectorize/Analysis/Replay.h"

namespace cuda_vectorize {

/// A guard on the index of an access, in elements. `i < n` around `p + i`,
/// `i + 3 < n`, and `q < n / 4` around `p4[q]` all have the count `n`.
struct Bound {
  const replay::Guard *Test = nullptr;
  /// The elements in one access, and the index of its first.
  int64_t Lanes = 1, Index = 0;
  int64_t Count = 0;
  replay::StepId CountMade = 0;
  /// The guard lets the access run that holds the last few elements.
  bool AdmitsPartial = false;
  /// It lets every whole access run, and not that one.
  bool OmitsPartial = false;
  /// The address also moves with something that the guard does not test.
  bool HasRows = false;

  /// How much the tested value may still grow, and how much each thread and
  /// block index adds to it.
  int64_t Room = 0;
  replay::Thread Slopes{};
};

/// `Use` has a cast, and an exact offset.
std::vector<Bound> findBounds(const replay::State &Now,
                              const replay::Access &Use);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PROGRAM_BOUNDS_H
