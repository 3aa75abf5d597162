// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// One model for a row loop, a grid-stride loop and a kernel that gives each
/// thread one element: a body, the values of an index, and who runs each.

#ifndef CUDA_VECTORIZE_ANALYSIS_ITERATION_H
#define CUDA_VECTORIZE_ANALYSIS_ITERATION_H

#include "cuda-vectorize/Analysis/Trace.h"

namespace cuda_vectorize {

enum class Runner : uint8_t {
  Thread, ///< One thread runs them all, in order.
  Grid,   ///< Each thread takes every `blockDim.x * gridDim.x`th.
  Launch, ///< Each has a thread: `blockIdx.x * blockDim.x + threadIdx.x`.
  /// The same, with `blockIdx.y * gridDim.x` added to the block.
  FlatLaunch,
};

/// Whether a thread runs several values of the index as the code stands.
inline bool isLoop(Runner Who) {
  return Who == Runner::Thread || Who == Runner::Grid;
}

/// A variable that the body changes, and that outlives one run of it.
struct Carried {
  const clang::VarDecl *Variable = nullptr;
  clang::SourceLocation At;
  /// Set if the body only folds values into it, all with this operator.
  std::optional<clang::BinaryOperatorKind> Reduction;
};

/// The index goes up by one from its first value. `First` is null where the
/// threads' positions give it, from zero; `Bound` where only the grid ends it.
struct Iteration : LoopHeader {
  Runner RunBy = Runner::Thread;
  /// What stands for the index in addresses, and its first value.
  SymbolId Counter = 0;
  Polynomial FirstValue;

  /// The loop, or the `if` that tests the bound, with any `#pragma`.
  const clang::Stmt *Header = nullptr;
  /// What that `if` also tests.
  std::vector<const clang::Expr *> OtherConditions;
  /// `Header` encloses the body, rather than returning before it.
  bool HeaderEncloses = true;
  /// `Header` stands in a block, and is not all that an `if` or a loop runs.
  bool IsInBlock = true;

  llvm::ArrayRef<Step> Body;
  ScopeId Within = 0;
  /// The events that repeat.
  EventRange Events;
  /// All that a call in place of the header would run.
  Moment Whole;

  /// Variables ahead of the body that are computed from the index.
  std::vector<const clang::VarDecl *> FromIndex;
  /// Those computed from the thread's position, which must become unused.
  std::vector<const clang::VarDecl *> FromGeometry;

  /// What `Header` runs, if it encloses it.
  const clang::Stmt *enclosed() const;
  /// Whether giving values to other threads changes "blockIdx.x" or its like.
  bool changes(llvm::StringRef Geometry) const;
  /// Whether the symbol may differ between neighbouring values of the index.
  bool varies(const Trace &T, SymbolId Id) const;
  /// Whether each run of the body has the variable to itself.
  bool owns(const clang::VarDecl &Variable) const;
  std::vector<Carried> findCarried(const Trace &T) const;
};

/// The iteration of a loop that counts up by one, if `Body` is the body of one.
std::optional<Iteration> findThreadIteration(const Trace &T, const Block &Body);

/// The iteration that is all that a kernel does. `Counter` is set only in a
/// trace whose `TraceOptions::ThreadIndex` is the index.
std::optional<Iteration> findKernelIteration(const Trace &T, const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_ITERATION_H
