// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Keeps functions with errors from the engine, in a parse that another tool
/// owns.

#ifndef CUDA_VECTORIZE_DRIVER_BROKENFUNCTIONS_H
#define CUDA_VECTORIZE_DRIVER_BROKENFUNCTIONS_H

#include "clang/AST/ASTContext.h"

namespace cuda_vectorize {

/// An invalid location stands for an error that ended the parse.
using ErrorPlaces = std::shared_ptr<std::vector<clang::SourceLocation>>;

/// Call before parsing. The result grows as errors arise.
ErrorPlaces watchErrors(clang::DiagnosticsEngine &);

/// While it lives, the functions whose bodies hold errors have no bodies. Clang
/// drops statements with errors, and an edit could move past one.
class HiddenBodies {
public:
  HiddenBodies(clang::ASTContext &,
               llvm::ArrayRef<clang::SourceLocation> Errors);
  HiddenBodies(const HiddenBodies &) = delete;
  HiddenBodies &operator=(const HiddenBodies &) = delete;
  ~HiddenBodies();

  /// Whether no error is left in sight.
  bool hideAllErrors() const { return HideAll; }

private:
  std::vector<std::pair<clang::FunctionDecl *, clang::Stmt *>> Bodies;
  bool HideAll = true;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_BROKENFUNCTIONS_H
