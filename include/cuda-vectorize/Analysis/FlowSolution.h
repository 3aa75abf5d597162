// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The least values that satisfy every flow of a merged graph.

#ifndef CUDA_VECTORIZE_ANALYSIS_FLOWSOLUTION_H
#define CUDA_VECTORIZE_ANALYSIS_FLOWSOLUTION_H

#include "cuda-vectorize/Analysis/FlowValue.h"
#include "llvm/ADT/DenseMap.h"

namespace cuda_vectorize::flow {

class Solution {
public:
  explicit Solution(Graph Merged);

  const Graph &graph() const { return Program; }
  MaybeValue evaluate(const Term &Expression) const;
  /// The notes along the flows that leave `Expression` least aligned.
  std::vector<Note> trace(const Term &Expression) const;
  /// Whether two nodes, as one call of a function sees them, always point into
  /// different allocations.
  bool areDistinct(Key First, Key Second) const;
  /// The flows of a node in source order, which no hash affects.
  std::vector<const Flow *> flowsOf(Key Id) const;

private:
  void solve();

  Graph Program;
  llvm::DenseMap<Key, Value> Values;
};

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_ANALYSIS_FLOWSOLUTION_H
