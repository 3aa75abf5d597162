// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Gathers for each kernel why it, and the functions that it calls, stay as
/// they are.

#ifndef CUDA_VECTORIZE_LIB_REPORT_KERNELREASONS_H
#define CUDA_VECTORIZE_LIB_REPORT_KERNELREASONS_H

#include "cuda-vectorize/Report/Findings.h"

namespace cuda_vectorize {

class KernelReasons {
public:
  explicit KernelReasons(const WholeProgram &Program) : Program(Program) {}

  /// Takes its refusals, and what the checks that are off would do.
  void addFunction(const FunctionPlans &F);
  void addFinding(const Finding &Found);
  /// For a kernel whose body may be widened, and which `First` may yet keep
  /// from that. Returns whether flags are all that it takes.
  bool addUnwidened(const FunctionPlans &F, llvm::ArrayRef<DeclId> Ids,
                    const std::optional<Cause> &First);
  std::map<KernelId, KernelFacts> finish();

private:
  /// Which reason a verdict is told by: the lowest.
  enum class Rank : uint8_t { Open, Telling, Wide, Plain, Trivial };
  static Rank rankOf(Reason Code);
  void add(const std::set<KernelId> &Kernels, Rank Order,
           const KernelReason &Why);
  void addRefusal(const FunctionPlans &F, const Refusal &R,
                  std::map<Location, const Refusal *> &Told);

  const WholeProgram &Program;
  std::map<KernelId, std::multimap<Rank, KernelReason>> Reasons;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REPORT_KERNELREASONS_H
