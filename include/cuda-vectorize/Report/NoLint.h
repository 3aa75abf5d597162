// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Suppresses findings by clang-tidy's comments.

#ifndef CUDA_VECTORIZE_REPORT_NOLINT_H
#define CUDA_VECTORIZE_REPORT_NOLINT_H

#include "cuda-vectorize/Driver/SourceText.h"
#include "cuda-vectorize/Report/Deliver.h"

namespace cuda_vectorize {

/// Removes each finding whose own line, or any line that it edits, is marked.
/// Returns how many, and adds an error for each block that lacks an end.
unsigned removeSuppressed(std::vector<Finding> &, SourceText &,
                          std::vector<FileError> &Errors);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_NOLINT_H
