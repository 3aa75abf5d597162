// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A kernel's name in a form in which demanglers agree.

#ifndef CUDA_VECTORIZE_LIB_PROFILE_SIGNATURE_H
#define CUDA_VECTORIZE_LIB_PROFILE_SIGNATURE_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace cuda_vectorize {

/// Reads mangled names, bare ones, and signatures such as
/// `void ns::scale<float, (bool)1>(T1 *, const T1 *, int)`.
struct Signature {
  explicit Signature(llvm::StringRef Spelled);

  /// A type or a value, without its namespaces, casts and suffixes. Empty if
  /// demanglers share no spelling for it, as for a lambda.
  using Words = std::vector<std::string>;

  std::vector<std::string> Scopes;
  std::string Name;
  /// Absent if the name does not show them.
  std::optional<std::vector<Words>> Arguments, Parameters;
};

/// How well what a profile calls a kernel fits one of the project's.
enum class Fit : uint8_t {
  None,
  /// It may be an instantiation of that template which was not analysed.
  OtherArguments,
  /// Nsight Compute shortens names by their outer namespaces.
  FewerScopes,
  Exact,
};
Fit fitOf(const Signature &Profiled, const Signature &Own);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PROFILE_SIGNATURE_H
