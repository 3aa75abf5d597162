// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the text of explicit instantiations, of which Clang keeps no tree.

#ifndef CUDA_VECTORIZE_LIB_PROGRAM_EXPLICITINSTANTIATIONS_H
#define CUDA_VECTORIZE_LIB_PROGRAM_EXPLICITINSTANTIATIONS_H

#include "cuda-vectorize/Analysis/Source.h"
#include <set>

namespace cuda_vectorize {

/// The places after the last parameter of each explicit instantiation of that
/// name, also in a macro's definition. Nothing if the name stands anywhere else
/// than there and at `Known`, as it may then be instantiated out of sight.
std::optional<std::vector<Location>>
findInstantiationEnds(llvm::StringRef Name, const std::set<Location> &Known,
                      const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PROGRAM_EXPLICITINSTANTIATIONS_H
