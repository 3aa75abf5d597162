// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Makes findings of cache hints and textures.

#ifndef CUDA_VECTORIZE_REPORT_CACHEFINDINGS_H
#define CUDA_VECTORIZE_REPORT_CACHEFINDINGS_H

#include "cuda-vectorize/Report/Findings.h"

namespace cuda_vectorize {

/// The hints of one kernel. Those within another fix become part of that fix,
/// and the rest make fixes of their own.
class KernelHints {
public:
  KernelHints(const FunctionPlans &Kernel, const WholeProgram &Program);

  /// Call for each plan that is about to be spelled, with its finding.
  void mergeInto(Plan &P, Finding &Fix);
  /// Adds the remaining fixes, the advice and the remarks.
  void finish(std::vector<Finding> &Findings);

private:
  struct Pending {
    const Hint *Owner;
    LoneAccess Access;
  };

  bool canSpell(const Hint &Owner, const LoneAccess &Access) const;
  Note describe(const Hint &Owner) const;
  void credit(const Hint &Owner, Finding &Fix);
  void addFix(Check Id, llvm::ArrayRef<Pending> Accesses,
              std::vector<Finding> &Findings);
  Finding explain(const Hint &Owner) const;
  void adviseOnTextures(std::vector<Finding> &Findings) const;

  const FunctionPlans &Kernel;
  const WholeProgram &Program;
  std::vector<Hint> Hints;
  std::vector<Pending> Remaining;
  std::set<const Hint *> Applied;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_CACHEFINDINGS_H
