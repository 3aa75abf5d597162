// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Sorts Clang's errors into faults of the source and differences from nvcc.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_ERRORLOG_H
#define CUDA_VECTORIZE_LIB_DRIVER_ERRORLOG_H

#include "clang/Basic/Diagnostic.h"
#include <string>
#include <vector>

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

  /// The first error that makes the unit unusable; empty if there is none.
  std::string FirstError;
  /// Declarations of one function disagree on `__host__` and `__device__`.
  bool HasTargetMismatch = false;

  struct Tolerated {
    std::string Message;
    /// Clang may have dropped statements of this function.
    clang::FunctionDecl *Function;
  };
  std::vector<Tolerated> ToleratedErrors;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_ERRORLOG_H
