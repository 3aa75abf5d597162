// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Where a file can take an `#include`.

#ifndef CUDA_VECTORIZE_ANALYSIS_INCLUDEPLACE_H
#define CUDA_VECTORIZE_ANALYSIS_INCLUDEPLACE_H

#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

struct IncludePlace {
  /// The file is included inside a namespace or class, so it can take none.
  bool IsNested = false;
  /// A macro that would change the header, or a call of it.
  std::string ClashingMacro;
  /// Nothing if the file has the include already.
  std::optional<unsigned> Offset;
};
/// Where `cuvec.cuh` goes in the file of a declaration that will use it.
IncludePlace findIncludePlace(const clang::Decl &User, const Source &Src);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_INCLUDEPLACE_H
