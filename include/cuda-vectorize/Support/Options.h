// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the user asked of the engine.

#ifndef CUDA_VECTORIZE_SUPPORT_OPTIONS_H
#define CUDA_VECTORIZE_SUPPORT_OPTIONS_H

#include "cuda-vectorize/Support/Finding.h"
#include <map>
#include <set>

namespace cuda_vectorize {

enum class Style : uint8_t { Helper, Cast };

/// A rule of legality that the fuzzer switches off, to test itself.
enum class Rule : uint8_t { None, Alias, Coverage, Barrier };

struct Options {
  std::set<Check> Checks;
  Style Spelling = Style::Helper;
  /// The analysed sources hold every launch and every use of their types.
  bool WholeProgram = false;
  /// Floating-point sums may change their order, and so their rounding.
  bool Reassociate = false;
  /// Keeps why code stays as it is, for the kernels' verdicts.
  bool FindsReasons = false;
  /// Also makes remarks of that. Needs `FindsReasons`.
  bool Explain = false;
  /// As in an editor: no other unit is merged in, and there is no summary.
  bool IsLoneUnit = false;
  Rule SkippedRule = Rule::None;
  /// Allocators and accessors by qualified name, with the alignment in bytes
  /// that the user declares for the memory that they return.
  std::map<std::string, unsigned> AlignedFunctions;

  bool enables(Check Id) const { return Checks.contains(Id); }
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_SUPPORT_OPTIONS_H
