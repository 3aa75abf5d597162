// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// How often a kernel touches the elements of each of its arrays.
///
/// These are estimates from addresses. They choose hints, and prove nothing.

#ifndef CUDA_VECTORIZE_COST_REUSE_H
#define CUDA_VECTORIZE_COST_REUSE_H

#include "cuda-vectorize/Analysis/Trace.h"

namespace cuda_vectorize {

/// An array that is touched in several ways has the last of them in this order.
enum class Reuse : uint8_t {
  Once,      ///< And coalesced.
  Strided,   ///< Once, but a warp leaves gaps.
  Repeated,  ///< One element for a thread or block, which a register can hold.
  Irregular, ///< The index is not understood.
  Uniform,   ///< The same for all threads.
  InThread,
  InBlock,
  InGrid,
  Gathered,
};

/// As in "'table' is gathered".
llvm::StringRef describe(Reuse Kind);

struct ArrayUse {
  /// The parameter, field or variable through which it is reached, if any.
  const clang::ValueDecl *Origin = nullptr;
  std::vector<EventId> Events;
  Reuse Kind = Reuse::Once;
  bool IsRead = false, IsWritten = false;
  /// Many of its elements are read more than once, so they belong in cache.
  bool GainsFromCache = false;
};

/// The arrays in global memory, in order of first use.
std::vector<ArrayUse> classifyArrays(const Trace &Kernel);

/// The same for accesses that are all to one array, or to one texture.
Reuse classifyAccesses(const Trace &Kernel,
                       llvm::ArrayRef<const Event *> Accesses);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_COST_REUSE_H
