// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Prints changes as a patch.

#ifndef CUDA_VECTORIZE_LIB_REPORT_DIFF_H
#define CUDA_VECTORIZE_LIB_REPORT_DIFF_H

#include "Patcher.h"

namespace cuda_vectorize {

/// A unified diff for `git apply` or `patch -p1`. Its paths start from
/// `WorkingDirectory` if that holds every file; else its first line says where.
void printDiff(llvm::ArrayRef<FileChange>, llvm::StringRef WorkingDirectory,
               llvm::raw_ostream &);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REPORT_DIFF_H
