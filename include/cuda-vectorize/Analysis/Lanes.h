// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// How a value surely changes from one lane to the next, where lanes are
/// neighbouring values of an index. `Cost/Strides.h` has what is likely.

#ifndef CUDA_VECTORIZE_ANALYSIS_LANES_H
#define CUDA_VECTORIZE_ANALYSIS_LANES_H

#include "cuda-vectorize/Analysis/Iteration.h"

namespace cuda_vectorize {

struct LaneClass {
  /// Set if it grows by just this much, which is the same in all lanes.
  std::optional<Polynomial> Slope;
  /// Set if it never grows by more. It may fall by any amount.
  std::optional<int64_t> MostGrowth;

  bool isSame() const { return Slope == Polynomial(0); }
};

class LaneClasses {
public:
  /// A guard sees to it that the lanes agree on the quotient of the divisions
  /// whose results are `SharedDivisions`.
  LaneClasses(const Trace &T, const Iteration &It,
              std::set<SymbolId> SharedDivisions = {})
      : T(T), It(It), SharedDivisions(std::move(SharedDivisions)) {}

  LaneClass of(const Polynomial &P);
  /// Whether the address grows by `Bytes` in each lane, if it does so on
  /// average from the first to the last of an even number.
  bool isToldByEnds(const Value &Address, const Polynomial &Bytes);

private:
  LaneClass ofSymbol(SymbolId Id);
  LaneClass derive(SymbolId Id);
  bool loadsTheSame(const Symbol &Loaded);

  const Trace &T;
  const Iteration &It;
  std::set<SymbolId> SharedDivisions;
  std::map<SymbolId, LaneClass> Known;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_LANES_H
