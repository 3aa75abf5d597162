// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// How an address is likely to change from one lane to the next. Probes test
/// that as the kernel runs, so a wrong guess costs only time.

#ifndef CUDA_VECTORIZE_COST_STRIDES_H
#define CUDA_VECTORIZE_COST_STRIDES_H

#include "cuda-vectorize/Analysis/Iteration.h"
#include <array>

namespace cuda_vectorize {

/// A value grows by `Amount` after each `Every` lanes.
struct Pace {
  int64_t Amount = 0, Every = 1;

  bool operator==(const Pace &) const = default;
};

class LaneGuesses {
public:
  LaneGuesses(const FunctionFacts &F, const Iteration &It);

  /// In a chunk that starts at a round index, away from any edge.
  std::optional<Pace> paceOf(const Polynomial &P);
  /// In elements.
  std::optional<Pace> paceOf(const Site &S);
  /// The value, without the conversions and clamps of what moves.
  Polynomial straighten(const Polynomial &P, unsigned Depth = 0);
  /// Whether the lanes' own elements decide that the scope runs, or that
  /// `Before` is reached in it.
  bool dependsOnData(ScopeId In, EventId Before) const;
  /// The innermost scope around `In` of which that is not so.
  ScopeId steadyScopeAround(ScopeId In) const;

private:
  /// The difference of each lane from the first.
  using Offsets = std::array<int64_t, WidestWord>;

  std::optional<Offsets> offsetsOf(const Polynomial &P);
  std::optional<Offsets> offsetsOf(SymbolId Id);
  std::optional<Offsets> derive(const Symbol &S);
  bool moves(SymbolId Id) { return offsetsOf(Id) != Offsets(); }
  bool isLikelyOne(SymbolId Factor) const;
  std::optional<Pace> paceByText(const Site &S);
  bool isData(const clang::Stmt *S) const;
  void findData();

  const FunctionFacts &F;
  const Trace &T;
  const Iteration &It;
  std::map<SymbolId, std::optional<Offsets>> Known;
  /// The variables and expressions that hold the lanes' own elements.
  llvm::DenseSet<const void *> Data;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_COST_STRIDES_H
