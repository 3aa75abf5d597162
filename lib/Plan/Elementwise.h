// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Recognises kernels that give each thread one element.

#ifndef CUDA_VECTORIZE_LIB_PLAN_ELEMENTWISE_H
#define CUDA_VECTORIZE_LIB_PLAN_ELEMENTWISE_H

#include "Planner.h"

namespace cuda_vectorize {

struct ElementwiseShape {
  enum class Kind : uint8_t {
    AlongX,    ///< `blockIdx.x * blockDim.x + threadIdx.x`
    Flattened, ///< The same, with `blockIdx.y * gridDim.x` added to the block.
    GridStride,
  };

  Kind What = Kind::AlongX;
  const clang::VarDecl *Index = nullptr;
  /// The index is below this. Null if only the grid limits it.
  const clang::Expr *Bound = nullptr;
  /// The `if` that tests the bound, or the loop.
  const clang::Stmt *Test = nullptr;
  /// What `Test` also tests.
  std::vector<const clang::Expr *> OtherConditions;
  /// `Test` encloses the body, rather than returning before it.
  bool TestEncloses = false;
  /// The kernel's statements that are or hold the body.
  size_t FirstStep = 0, LastStep = 0;
  /// Variables ahead of the body that are computed from the index.
  std::vector<const clang::VarDecl *> FromIndex;
  /// Those computed from the thread's position, which must become unused.
  std::vector<const clang::VarDecl *> FromGeometry;

  /// Whether widening changes the meaning of "blockIdx.x" or its like.
  bool changes(llvm::StringRef Geometry) const;
};

std::optional<ElementwiseShape> matchElementwise(const Trace &T,
                                                 const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PLAN_ELEMENTWISE_H
