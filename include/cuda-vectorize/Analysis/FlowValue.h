// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What is known of all the values that a node or term can take.

#ifndef CUDA_VECTORIZE_ANALYSIS_FLOWVALUE_H
#define CUDA_VECTORIZE_ANALYSIS_FLOWVALUE_H

#include "cuda-vectorize/Analysis/Congruence.h"
#include "cuda-vectorize/Analysis/FlowGraph.h"

namespace cuda_vectorize::flow {

/// The allocations that one place in the code makes.
struct Site {
  /// The allocation, then the calls that it was returned from or the object
  /// that owns it. This tells apart two uses of one wrapper around
  /// `cudaMalloc`.
  std::vector<Key> Path;
  /// It was made during the running call, so the path may grow on return.
  bool IsFresh = true;

  auto operator<=>(const Site &) const = default;
};

/// The default knows nothing.
struct Value {
  Congruence Bits;
  /// Only kept from 0 to 2^31 - 1, where `int` and all wider types agree.
  std::optional<int64_t> Exact;
  /// Where a pointer may point. Without a set, anywhere.
  std::optional<std::set<Site>> Sites;
  bool IsDeclared = false;

  static Value constant(int64_t Number);
  Value join(const Value &Other) const;
  /// The same value once it is kept beyond the call that made it.
  Value stored() const;
  bool isApartFrom(const Value &Other) const;

  bool operator==(const Value &) const = default;
};

/// Empty where no value ever arrives.
using MaybeValue = std::optional<Value>;

/// The value of `Operation`, which is no Node or Missing, given a way to find
/// those of its operands.
MaybeValue apply(const Term &Operation,
                 llvm::function_ref<MaybeValue(const Term &)> Evaluate);

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_ANALYSIS_FLOWVALUE_H
