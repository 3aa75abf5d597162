// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells the alignment of a record.

#ifndef CUDA_VECTORIZE_REWRITE_ALIGNSPECIFIER_H
#define CUDA_VECTORIZE_REWRITE_ALIGNSPECIFIER_H

#include "cuda-vectorize/Analysis/PointerUses.h"

namespace cuda_vectorize {

/// Such as `alignas(16)`. Without `Bytes`, the alignment is the size of all
/// the lanes of a template: `alignas(2 * sizeof(T))`.
std::string spellAlignment(const flow::RecordText &Record,
                           std::optional<uint64_t> Bytes);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REWRITE_ALIGNSPECIFIER_H
