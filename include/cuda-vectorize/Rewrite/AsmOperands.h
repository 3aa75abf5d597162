// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Expresses a hand-written load or store in C++ types.

#ifndef CUDA_VECTORIZE_REWRITE_ASMOPERANDS_H
#define CUDA_VECTORIZE_REWRITE_ASMOPERANDS_H

#include "cuda-vectorize/Analysis/PtxStatement.h"
#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Plan/CachePolicy.h"
#include "cuda-vectorize/Support/Options.h"
#include "clang/AST/Stmt.h"
#include "llvm/Support/Error.h"

namespace cuda_vectorize {

/// What such a statement does, in the words of its operands.
struct AsmAccess {
  /// With its `;`.
  Span Statement;
  bool IsLoad = false;
  const CachePolicy *Policy = &DefaultPolicy;
  /// Points to `ElementType`.
  std::string Pointer;
  std::string ElementType;
  /// One for each element.
  std::vector<std::string> Values;
  /// The instruction needs more alignment than the element type has.
  bool IsOverAligned = false;
  /// A free name, if there are several values.
  std::string Temporary;

  bool operator==(const AsmAccess &) const = default;
};

struct AsmOperand {
  const clang::Expr *Value = nullptr;
  /// The register class, such as "l".
  std::string Class;
};

/// Outputs, then inputs, as `%0` and on number them.
std::vector<AsmOperand> operandsOf(const clang::GCCAsmStmt &Asm);

/// The pointer behind any casts that make an integer of it, or null.
const clang::Expr *pointerBehind(const clang::Expr *Address);

/// The error says why nothing can replace the statement.
llvm::Expected<AsmAccess> translateAsm(const clang::GCCAsmStmt &Asm,
                                       const PtxStatement &Ptx,
                                       const Source &Src, Style Spelling);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REWRITE_ASMOPERANDS_H
