// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// From all units' plans to those that hold.

#ifndef CUDA_VECTORIZE_PROGRAM_PLANSET_H
#define CUDA_VECTORIZE_PROGRAM_PLANSET_H

#include "cuda-vectorize/Plan/Plan.h"

namespace cuda_vectorize {

/// The plans of each function, over its instantiations and the units.
class PlanSet {
public:
  void add(const FunctionPlans &Variant);
  /// One entry for each function, with the plans that hold for all its uses.
  /// `Ids` gets the instantiations of each.
  std::vector<FunctionPlans>
  reconcile(const ProgramFacts &Facts,
            std::map<Location, std::vector<DeclId>> &Ids) const;

private:
  struct Variants {
    /// Plans that hold for a template as it is written, and plans that hold for
    /// just one instantiation or one plain function.
    std::map<DeclId, FunctionPlans> General, Particular;
  };
  std::map<Location, Variants> Functions;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PROGRAM_PLANSET_H
