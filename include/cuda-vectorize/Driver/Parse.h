// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Parses one unit as nvcc would, and no more of it than the engine needs.

#ifndef CUDA_VECTORIZE_DRIVER_PARSE_H
#define CUDA_VECTORIZE_DRIVER_PARSE_H

#include "cuda-vectorize/Driver/BuildUnit.h"
#include "cuda-vectorize/Driver/PreprocessorLog.h"
#include "clang/AST/ASTContext.h"

namespace cuda_vectorize {

/// How deep parentheses, brackets and braces may nest.
constexpr unsigned MaxBracketDepth = 1024;
/// How deep the statements and expressions of a function may nest.
constexpr unsigned MaxTreeDepth = 20000;

/// A node that lies more than `Limit` levels below `Root`, or null.
const clang::Stmt *findDeeperThan(const clang::Stmt *Root, unsigned Limit);

using AstCallback =
    llvm::function_ref<void(clang::ASTContext &, const PreprocessorLog &)>;

/// Parses `Input`, and calls any `Use` while the AST lives; again if it takes a
/// second parse. Fills in the files that the unit reads, and any flag without
/// which Clang rejects it. Returns a note for each piece of code that nvcc
/// accepts, and that was passed over for an error. The error is the first in
/// the source, or says that Clang crashed.
llvm::Expected<std::vector<std::string>> parseUnit(BuildUnit &Input,
                                                   AstCallback Use = {});

/// Clang's names of the errors that a parse ignores.
std::vector<std::string> harmlessErrorNames();

/// Parses `Input` as if the files in `Replaced`, which need not exist, had the
/// given text, and returns its first error.
llvm::Error checkSyntax(BuildUnit Input, const FileTexts &Replaced);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_PARSE_H
