// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the code that another build gets from a macro, and this one does not.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_MACROUSES_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_MACROUSES_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize::flow {

struct MacroUse {
  clang::SourceLocation Where;
  /// Its other definitions, and the arguments that they get.
  std::vector<Word> Unseen;
  /// That code may be part of a statement around the use.
  bool SplitsStatement = false;
};

/// Leaves out the uses that can only read, or only decorate a declaration.
std::vector<MacroUse> findHidingMacroUses(const Source &Src);

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_MACROUSES_H
