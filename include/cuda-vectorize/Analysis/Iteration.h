// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// One model for a row loop, a loop that threads share and a kernel that gives
/// each thread one element: a body, the values of an index, and who runs each.

#ifndef CUDA_VECTORIZE_ANALYSIS_ITERATION_H
#define CUDA_VECTORIZE_ANALYSIS_ITERATION_H

#include "cuda-vectorize/Analysis/FunctionFacts.h"

namespace cuda_vectorize {

enum class Runner : uint8_t {
  Thread, ///< One thread runs them all, in order.
  Shared, ///< Each thread takes every `Increment`th, from its own first.
  Grid,   ///< Each thread takes every `blockDim.x * gridDim.x`th.
  Launch, ///< Each has a thread: `blockIdx.x * blockDim.x + threadIdx.x`.
  /// The same, with `blockIdx.y * gridDim.x` added to the block.
  FlatLaunch,
  Ranked, ///< The same, by its rank in a grid and a block of any shape.
  /// There is no index but `threadIdx.x`, and the body is the whole kernel.
  AnyThread,
};

/// Whether a thread runs several values of the index as the code stands.
inline bool isLoop(Runner Who) { return Who <= Runner::Grid; }
/// Whether the iteration is all that a kernel does, so its launch may change.
inline bool isWholeKernel(Runner Who) { return Who >= Runner::Grid; }

/// A variable that the body changes, and that outlives one run of it.
struct Carried {
  const clang::VarDecl *Variable = nullptr;
  clang::SourceLocation At;
  /// Set if the body only folds values into it, and their order can change
  /// nothing but the rounding of a floating-point sum.
  std::optional<Fold> Reduction;
};

/// The index goes up from its first value. `First` is null where the threads'
/// positions give it, from zero, or a shared loop finds it set; `Bound` where
/// only the grid ends it.
struct Iteration : LoopHeader {
  Runner RunBy = Runner::Thread;
  /// What a shared loop adds to the index, and the expression that does so.
  const clang::Expr *Increment = nullptr, *Bump = nullptr;
  /// What stands for the index in addresses, and its first value.
  SymbolId Counter = 0;
  Polynomial FirstValue;

  /// The loop, or the `if` that tests the bound, with any `#pragma`.
  const clang::Stmt *Header = nullptr;
  /// What a shared loop's header declares, if that is more than its index.
  const clang::DeclStmt *Declarations = nullptr;
  /// What that `if` also tests.
  std::vector<const clang::Expr *> OtherConditions;
  /// `Header` encloses the body, rather than returning before it.
  bool HeaderEncloses = true;
  /// `Header` stands in a block, and is not all that an `if` or a loop runs.
  bool IsInBlock = true;

  /// A kernel's iteration stands in loops over the grid's other axes, which
  /// stay as they are.
  bool IsRepeated = false;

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

  /// Whether the body runs once before the bound is tested.
  bool testsLast() const {
    return llvm::isa_and_nonnull<clang::DoStmt>(
        Header ? withoutAttributes(Header) : nullptr);
  }
  /// What `Header` runs, if it encloses it.
  const clang::Stmt *enclosed() const;
  /// Whether giving values to other threads changes "blockIdx.x" or its like.
  bool changes(llvm::StringRef Geometry) const;
  /// Whether the symbol may differ between neighbouring values of the index.
  bool varies(const Trace &T, SymbolId Id) const;
  /// Whether a shared loop's step has the size of the grid in it.
  bool stepsByGrid(const Trace &T) const;
  /// Whether the division is part of it; all of a kernel's are.
  bool runs(const Trace &T, const Division &Made) const {
    return RunBy != Runner::Shared || T.isWithin(Made.Scope, Within);
  }
  /// Whether it is a `continue` that can become a `return` from the body.
  bool canReturnAt(const Event &Exit) const;
  /// Whether each run of the body has the variable to itself.
  bool owns(const clang::VarDecl &Variable) const;
  std::vector<Carried> findCarried(const FunctionFacts &F) const;
  /// Whether `E` only reads, and gives the same anywhere in the loop.
  bool isInvariant(const FunctionFacts &F, const clang::Expr *E) const;
};

/// The iteration of a loop that counts up by one or strides, if `Body` is the
/// body of one. Only a trace that follows lanes has the second kind.
std::optional<Iteration> findLoopIteration(const Trace &T, const Block &Body);

/// The iteration that is all that a kernel does. `Counter` is set only in a
/// trace whose `TraceOptions::ThreadIndex` is the index.
std::optional<Iteration> findKernelIteration(const Trace &T, const Source &Src);
/// The kernel as it stands, with its threads along x for the values.
std::optional<Iteration> findThreadIteration(const Trace &T);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_ITERATION_H
