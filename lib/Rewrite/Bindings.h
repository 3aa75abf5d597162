// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Whether the code can tell an access from the variable that replaces it.

#ifndef CUDA_VECTORIZE_LIB_REWRITE_BINDINGS_H
#define CUDA_VECTORIZE_LIB_REWRITE_BINDINGS_H

#include "Capture.h"

namespace cuda_vectorize {

/// Whether a variable in the place of the call's value could change what binds
/// to it.
bool bindsAsTemporary(const FunctionFacts &F, const Site &Load);

/// Whether the code takes just the elements' values, and so cannot tell a
/// `const`.
bool areOnlyCopied(const Trace &T, const Group &G);

/// Whether an element may be passed by reference to a function of the project.
bool reachOverloads(const Trace &T, const Group &G);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REWRITE_BINDINGS_H
