// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Whether a template has instantiations that are out of sight.

#ifndef CUDA_VECTORIZE_ANALYSIS_INSTANTIATIONS_H
#define CUDA_VECTORIZE_ANALYSIS_INSTANTIATIONS_H

#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LibraryUses.h"

namespace cuda_vectorize {

/// Who instantiates which function of a unit.
class Instantiations {
public:
  Instantiations(const Source &Src, bool IsWholeProgram)
      : Src(Src), IsWholeProgram(IsWholeProgram) {}

  /// Whether no other file and no other build can add an instantiation, as far
  /// as the AST shows. Code that an `#if` hides is ProgramFacts' to judge.
  bool areAllSeen(const clang::FunctionDecl &Instantiation);

private:
  struct Uses {
    /// The templates, by their patterns, whose bodies use it.
    llvm::SmallPtrSet<const clang::FunctionDecl *, 2> Users;
    /// Another build gives some use other arguments.
    bool Varies = false;
  };
  class Finder;
  bool isClosed(const clang::FunctionDecl &Pattern,
                llvm::SmallPtrSetImpl<const clang::FunctionDecl *> &Visited);

  const Source &Src;
  bool IsWholeProgram;
  std::optional<llvm::DenseMap<const clang::FunctionDecl *, Uses>> ByPattern;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_INSTANTIATIONS_H
