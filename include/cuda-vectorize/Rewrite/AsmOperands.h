// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Expresses a hand-written load or store in C++ types.

#ifndef CUDA_VECTORIZE_REWRITE_ASMOPERANDS_H
#define CUDA_VECTORIZE_REWRITE_ASMOPERANDS_H

#include "cuda-vectorize/Analysis/PtxStatement.h"
#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Support/Options.h"

namespace cuda_vectorize {

struct AsmOperand {
  const clang::Expr *Value = nullptr;
  /// The register class, such as "l".
  std::string Class;
};

/// Outputs, then inputs, as `%0` and on number them.
std::vector<AsmOperand> operandsOf(const clang::GCCAsmStmt &Asm);

/// The error says why nothing can replace the statement.
llvm::Expected<std::vector<Edit>> translateAsm(const clang::GCCAsmStmt &Asm,
                                               const PtxStatement &Ptx,
                                               const Source &Src,
                                               Style Spelling);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REWRITE_ASMOPERANDS_H
