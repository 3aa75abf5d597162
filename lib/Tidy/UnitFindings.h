// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The findings of one translation unit, with fixes that stay in its main file.

#ifndef CUDA_VECTORIZE_LIB_TIDY_UNITFINDINGS_H
#define CUDA_VECTORIZE_LIB_TIDY_UNITFINDINGS_H

#include "cuda-vectorize/Driver/Configuration.h"
#include "cuda-vectorize/Engine/Engine.h"

namespace cuda_vectorize {

struct UnitFinding {
  Finding Found;
  /// The insertion of the `#include` that the fix needs, if any.
  std::set<Edit> Includes;
  /// There is a fix, but only the command can make it.
  bool NeedsCommand = false;
};

/// Each fix compiles alone: it comes with the include of the project's
/// `cuvec.cuh`, or has the cast spelling if the project has none.
std::vector<UnitFinding>
findInUnit(clang::ASTContext &, const PreprocessorLog &,
           llvm::ArrayRef<clang::SourceLocation> Errors, Configuration Config);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_TIDY_UNITFINDINGS_H
