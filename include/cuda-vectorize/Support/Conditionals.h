// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The branches of the `#if`s in a text, whatever the macros say.

#ifndef CUDA_VECTORIZE_SUPPORT_CONDITIONALS_H
#define CUDA_VECTORIZE_SUPPORT_CONDITIONALS_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace cuda_vectorize {

class Conditionals {
public:
  /// A null character follows `Text`.
  explicit Conditionals(llvm::StringRef Text);

  /// The start of the innermost branch that opens by `Limit` and holds
  /// `Offset`, or 0.
  unsigned branchAround(unsigned Offset, unsigned Limit) const;
  /// Whether every build that reads `Later` has read `Earlier`.
  bool alwaysPrecedes(unsigned Earlier, unsigned Later) const;
  /// Whether a build can leave `Offset` out. Include guards do not count.
  bool isOptional(unsigned Offset) const;

private:
  /// The lines between two directives.
  struct Branch {
    unsigned Begin = 0;
    unsigned End = ~0U;
    bool IsGuard = false;

    bool holds(unsigned Offset) const {
      return Begin <= Offset && Offset < End;
    }
  };
  /// In the order in which they open.
  std::vector<Branch> Branches;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_SUPPORT_CONDITIONALS_H
