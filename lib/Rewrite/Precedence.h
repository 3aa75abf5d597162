// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Where an expression's text needs parentheses.

#ifndef CUDA_VECTORIZE_LIB_REWRITE_PRECEDENCE_H
#define CUDA_VECTORIZE_LIB_REWRITE_PRECEDENCE_H

#include <string>

namespace cuda_vectorize {

/// Whether the text needs no parentheses as an operand of `+` (or, if
/// `OfAnything`, of any operator).
bool bindsTightly(const std::string &Written, bool OfAnything);
/// With parentheses if it needs them there.
std::string parenthesized(const std::string &Text, bool OfAnything);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REWRITE_PRECEDENCE_H
