// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Sorts Clang's errors by how much of the AST they spoil.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_ERRORLOG_H
#define CUDA_VECTORIZE_LIB_DRIVER_ERRORLOG_H

#include "clang/Basic/Diagnostic.h"
#include <set>

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace cuda_vectorize {

class ErrorLog : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Tells in which function an error arises.
  clang::Sema *Semantics = nullptr;

  struct Entry {
    std::string Message;
    clang::SourceLocation Where;
    /// Clang may have dropped statements of this function. Null for an error in
    /// a declaration.
    const clang::FunctionDecl *Function;
  };
  /// The errors that came before `Fatal`.
  std::vector<Entry> Local;
  std::vector<clang::SourceLocation> inDeclarations() const;
  /// More errors in declarations than this are fatal.
  size_t MostInDeclarations = 0;
  /// The kernels that are passed over for an error in a declaration.
  std::set<std::string> DependentKernels;
  /// The first error that makes the whole unit unusable.
  std::optional<std::string> Fatal;
  /// An error is due to `__host__` and `__device__` attributes.
  bool HasTargetMismatch = false;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_ERRORLOG_H
