// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A body that names memory through cursors is first run as a probe for each
/// lane, and that tests whatever is believed of its addresses. What is left to
/// judge is whether it may run twice, and whether its stores may wait.

#ifndef CUDA_VECTORIZE_LEGALITY_PROBES_H
#define CUDA_VECTORIZE_LEGALITY_PROBES_H

#include "cuda-vectorize/Legality/Legality.h"

namespace cuda_vectorize {

/// Sites that are believed to move through one array together.
struct Cursor {
  struct Member {
    SiteId Id = 0;
    /// Which of its lane's elements it is, and in which line.
    Polynomial Tap, Line;
    bool IsWritten = false;
  };
  std::vector<Member> Members;
  /// It moves on by `Items` elements after `Every` lanes.
  Polynomial Items = 1, Lines = 1;
  int64_t Every = 1;
  /// The elements that a stencil reads on either side.
  int64_t Before = 0, After = 0;
  bool IsRead = false, IsWritten = false;
  /// Chunks that use the other cursors may well do without it.
  bool IsOptional = false;

  const Site &first(const Trace &T) const { return T.Sites[Members[0].Id]; }
};

/// Divisions of one dividend by one divisor, which the lanes are believed to
/// share.
struct SharedDivision {
  std::vector<const Division *> Uses;
  /// What the dividend grows by in each lane.
  int64_t Items = 1;
  /// They are in a loop, and only those of its first trip are shared.
  bool IsInLoop = false;
};

struct Probing {
  Obstacles Found;
  /// Pairs of cursors must be tested for overlap: those that both write, or
  /// also those of which one only reads.
  bool TestsStores = false, TestsLoads = false;
  bool TrustsRestrict = false;
  /// Within one index, a load may follow a store of another cursor.
  bool LoadsAfterStore = false;
  /// The addresses of the first and the last lane tell those between.
  bool IsLinear = true;
  /// No index of a loop that threads share depends on another.
  bool AllowsAnyOrder = true;
  /// The parameters that the body changes, of which each run needs copies.
  std::vector<const clang::VarDecl *> Copied;
};

/// What keeps the body from running twice in a lambda, whatever its cursors.
Obstacles checkProbedBody(const FunctionFacts &F, const Iteration &It);
/// A cursor's element must be plain data, and be accessed once the code gets to
/// its site.
std::optional<Reason> whyNoCursor(const FunctionFacts &F, SiteId Id);
/// Whether a store of the body may come before the read, and change it.
bool mayFollowStore(const Trace &T, const Iteration &It, EventId Read);
/// Whether such a store may also change an integer or a pointer that is read.
bool mayFollowClobber(const Trace &T, const Iteration &It, EventId Read);
Probing checkProbes(const FunctionFacts &F, const Iteration &It,
                    llvm::ArrayRef<Cursor> Cursors,
                    llvm::ArrayRef<SharedDivision> Divisions);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LEGALITY_PROBES_H
