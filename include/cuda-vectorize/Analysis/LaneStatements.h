// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Parts the body of a loop into what neighbouring indices do alike, such as an
/// inner loop's header, and the statements that each runs with its own values.

#ifndef CUDA_VECTORIZE_ANALYSIS_LANESTATEMENTS_H
#define CUDA_VECTORIZE_ANALYSIS_LANESTATEMENTS_H

#include "cuda-vectorize/Analysis/Iteration.h"
#include "llvm/ADT/SetVector.h"

namespace cuda_vectorize {

struct LaneStatement {
  const Step *Own = nullptr;
  const Block *In = nullptr;
  /// The sites that all lanes get to or none, as `base[index]` with a base
  /// that they share and an index that goes up by one.
  std::vector<SiteId> Rows;
};

struct LaneBody {
  std::vector<LaneStatement> Statements;
  /// Each lane's is the first lane's plus its number. The index is one.
  llvm::SetVector<const clang::VarDecl *> Consecutive;
  /// Each lane has a value of its own.
  llvm::SetVector<const clang::VarDecl *> Varying;

  bool differs(const clang::Stmt *S) const;
};

LaneBody findLaneStatements(const FunctionFacts &F, const Iteration &It);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_LANESTATEMENTS_H
