// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads the text of an `asm` statement that loads, stores or computes.

#ifndef CUDA_VECTORIZE_ANALYSIS_PTXSTATEMENT_H
#define CUDA_VECTORIZE_ANALYSIS_PTXSTATEMENT_H

#include "clang/AST/Stmt.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace cuda_vectorize {

/// As in `ld.global.cs.v2.f32 {%0, %1}, [%2+8];`.
struct PtxStatement {
  bool IsLoad = false;
  /// Otherwise the address is generic.
  bool IsGlobal = false;
  bool IsNonCoherent = false;
  /// "cs" and its like, or empty.
  std::string CacheOperator;
  /// It has a qualifier such as `.volatile` or `.L2::128B`.
  bool HasOtherQualifier = false;
  bool IsSigned = false;
  /// Of each value.
  unsigned Bits = 0;
  /// Numbers of the statement's operands.
  llvm::SmallVector<unsigned, 4> Values;
  unsigned Address = 0;
  unsigned Offset = 0;
};

/// Gives nothing for any other text, or for memory that cannot be global.
std::optional<PtxStatement> parsePtxStatement(llvm::StringRef Text);

/// Whether any instruction of `Text` writes to memory.
bool writesMemory(llvm::StringRef Text);

/// Whether `Text` only computes on its operands and on registers of its own,
/// as `cvt.rni.sat.s8.f32 %0, %1;` does.
bool isArithmeticPtx(llvm::StringRef Text);
/// Whether the constraint is that of a number, as `=f` is.
bool isNumberConstraint(llvm::StringRef Constraint);
/// Whether both hold of the statement, and no macro can make it another.
bool isArithmeticAsm(const clang::Stmt &S);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_PTXSTATEMENT_H
