// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the functions and types of the toolkit and the C++ library do. What is
/// not listed here is unknown.

#ifndef CUDA_VECTORIZE_ANALYSIS_LIBRARYFUNCTIONS_H
#define CUDA_VECTORIZE_ANALYSIS_LIBRARYFUNCTIONS_H

#include "clang/AST/Decl.h"

namespace cuda_vectorize {

enum class LibraryRole : uint8_t {
  Unknown,
  Arithmetic, ///< Computes on its operands, and touches nothing else.
  Identity,   ///< Returns its first argument, as `std::move` does.
  AssumeAligned,
  CachedLoad,
  CachedStore,
  TextureFetch,
  Barrier,
  Atomic,
  Warp,
};

LibraryRole roleOf(const clang::FunctionDecl &Function);

/// Whether the toolkit, the compiler or the C++ library declares it, so that it
/// does the same in every build. Other system headers do not count.
bool isFromToolchain(const clang::NamedDecl &Decl);

/// An arithmetic type, `__half` or `__nv_bfloat16`, as in `cuvec::if_numbers`.
bool isNumber(clang::QualType Type);
/// A number, or one of the libraries' vectors or complex numbers.
bool isLibraryValue(clang::QualType Type);

/// For text that is not parsed: whether the word names a library's value type,
/// or one of its arithmetic functions.
bool namesLibraryValue(llvm::StringRef Word);
bool namesArithmetic(llvm::StringRef Word);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_LIBRARYFUNCTIONS_H
