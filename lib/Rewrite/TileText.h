// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The text of a loop over tiles, as that of one over each thread's index.

#ifndef CUDA_VECTORIZE_LIB_REWRITE_TILETEXT_H
#define CUDA_VECTORIZE_LIB_REWRITE_TILETEXT_H

#include "Capture.h"

namespace cuda_vectorize {

/// The one term besides a base that starts at zero, or null.
const clang::Expr *soleOffsetOf(const FunctionFacts &F, const Tiling &Tile);
/// The index's initializer, with the base at its first value.
std::optional<std::string> spellFirstOfTiles(const FunctionFacts &F,
                                             const Iteration &It);
/// Removes the index's declaration and its test.
bool removeTile(const FunctionFacts &F, const Tiling &Tile, Draft &D);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REWRITE_TILETEXT_H
