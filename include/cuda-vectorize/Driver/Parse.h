// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Parses one unit as nvcc would, and no more of it than the engine needs.

#ifndef CUDA_VECTORIZE_DRIVER_PARSE_H
#define CUDA_VECTORIZE_DRIVER_PARSE_H

#include "cuda-vectorize/Driver/PreprocessorLog.h"
#include "cuda-vectorize/Driver/Translator.h"
#include "clang/AST/ASTContext.h"

namespace cuda_vectorize {

/// How deep parentheses, brackets and braces may nest.
constexpr unsigned MaxBracketDepth = 1024;
/// How deep the statements and expressions of a function may nest.
constexpr unsigned MaxTreeDepth = 20000;

using AstCallback =
    llvm::function_ref<void(clang::ASTContext &, const PreprocessorLog &)>;

struct ParsedUnit {
  /// The project's files that the unit reads, as its command spells them.
  std::vector<std::string> ProjectFiles;
  /// Errors in code that nvcc accepts. Their functions were passed over.
  std::vector<std::string> ToleratedErrors;
};

/// Parses `Input`, and calls `Use` while the AST lives; again if it takes a
/// second parse. The error is the first in the source, or says
/// that Clang crashed.
llvm::Expected<ParsedUnit> parseUnit(const Unit &Input, AstCallback Use);

/// Parses `Input` to fill in the files that it reads, and any flag without
/// which Clang rejects it.
llvm::Error survey(Unit &Input);

/// Clang's names of the errors that a parse ignores.
std::vector<std::string> harmlessErrorNames();

/// Parses `Input` with the files in `Replaced`, by path, holding other text.
llvm::Error checkSyntax(const Unit &Input, const FileTexts &Replaced);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_PARSE_H
