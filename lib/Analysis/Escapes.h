// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which locals of a function can change other than in plain sight.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_ESCAPES_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_ESCAPES_H

#include "cuda-vectorize/Analysis/Syntax.h"
#include "clang/AST/ParentMap.h"

namespace cuda_vectorize {

struct BodyFacts {
  unsigned Nodes = 0;
  /// It has an error, a `goto` or a skipped `#include`, or nests too deeply.
  bool IsUntraceable = false;
  /// Variables whose address, or a reference to which, other code may hold.
  llvm::DenseSet<const clang::VarDecl *> Escaped;
  /// Those of them that more than a lambda's capture lets escape.
  llvm::DenseSet<const clang::VarDecl *> Exposed;
  /// The parts of what compiles only for integers, such as a subscript.
  llvm::DenseSet<const clang::Expr *> IntegerTerms;
};

class BodyScanner {
public:
  explicit BodyScanner(const Source &Src) : Src(Src) {}

  const BodyFacts &factsOf(const clang::FunctionDecl &Function);
  /// Whether, in every build and instantiation, no pointer or reference to the
  /// local exists while one of the function's lambdas runs.
  bool hasOneName(const clang::VarDecl &Local,
                  const clang::FunctionDecl &Function);

private:
  BodyFacts scan(const clang::FunctionDecl &Function);
  bool escapes(const clang::Expr *Use, const clang::FunctionDecl &Function,
               const clang::ParentMap &Parents);
  bool onlyReads(const clang::CallExpr &Call, const clang::Expr *Argument,
                 const clang::FunctionDecl &Caller);

  const Source &Src;
  std::map<const clang::FunctionDecl *, BodyFacts> Known;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_ESCAPES_H
