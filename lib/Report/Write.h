// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Writes to the user's tree.

#ifndef CUDA_VECTORIZE_LIB_REPORT_WRITE_H
#define CUDA_VECTORIZE_LIB_REPORT_WRITE_H

#include "Patcher.h"

namespace cuda_vectorize {

/// Writes every file, each atomically and with its mode kept, or writes none
/// and returns those at fault: read-only, or changed since they were read.
std::vector<FileError> writeAllOrNone(llvm::ArrayRef<FileChange>);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REPORT_WRITE_H
