// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What of the project a library may use. The bodies of a library's functions
/// are not parsed, so what `std::make_unique` or `std::for_each` instantiates
/// is in no AST.

#ifndef CUDA_VECTORIZE_ANALYSIS_LIBRARYUSES_H
#define CUDA_VECTORIZE_ANALYSIS_LIBRARYUSES_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

class LibraryUses {
public:
  explicit LibraryUses(const Source &Src);

  /// Whether it belongs to a class that a library is given, or to another of
  /// that template.
  bool mayUse(const clang::FunctionDecl &Function) const;
  /// For the text of a templated function or field: whether it is an operator
  /// or a friend that a library may use, or such a class has no instance of it.
  bool mayInstantiateAnew(const clang::Decl &Text) const;

private:
  class Finder;

  const Source &Src;
  /// The classes, by their templates.
  llvm::DenseMap<const clang::Decl *,
                 llvm::SmallVector<const clang::CXXRecordDecl *, 1>>
      Given;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_LIBRARYUSES_H
