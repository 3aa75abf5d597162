// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// From a unit's AST to plans, and from all units' plans to those that hold.

#ifndef CUDA_VECTORIZE_PLAN_PLANNING_H
#define CUDA_VECTORIZE_PLAN_PLANNING_H

#include "cuda-vectorize/Plan/Plan.h"
#include "cuda-vectorize/Support/Options.h"

namespace cuda_vectorize {

std::vector<FunctionPlans> planUnit(const Source &Src, const Options &Opts);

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

/// The expected speed-up of a plan's accesses, from measurements of its kind.
double expectedGain(const Plan &P);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PLAN_PLANNING_H
