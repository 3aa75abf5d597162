// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The words for why code stays as it is.

#ifndef CUDA_VECTORIZE_REPORT_REASONS_H
#define CUDA_VECTORIZE_REPORT_REASONS_H

#include "cuda-vectorize/Plan/Plan.h"

namespace cuda_vectorize {

std::string wordsFor(const Cause &Why);

/// What the user could change about a blocker.
std::string adviceFor(const Cause &Why);

/// The first cause; and the second too, if the first only leads up to it.
/// Removes those from `Causes`.
Note takeReason(llvm::ArrayRef<Cause> &Causes);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_REASONS_H
