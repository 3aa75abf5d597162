// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Tries sets of fixes on one translation unit.

#ifndef CUDA_VECTORIZE_LIB_VERIFY_UNITTRIALS_H
#define CUDA_VECTORIZE_LIB_VERIFY_UNITTRIALS_H

#include "cuda-vectorize/Verify/Verifier.h"
#include "llvm/Support/ThreadPool.h"

namespace cuda_vectorize {

/// What one unit shows of one fix.
struct TrialEvidence {
  /// In rising order of weight, when units or kernels disagree.
  enum class Strength : uint8_t {
    None,
    NoGain,
    /// A kernel gained too little for all of its fixes to have worked.
    SharedGain,
    Gain,
    /// A kernel got worse, through this fix or another.
    SharedHarm,
    Harm,
  };

  Strength Weight = Strength::None;
  Judgement Judged{Verdict::Compiles};

  void merge(const TrialEvidence &Other) {
    if (Other.Weight > Weight)
      *this = Other;
  }
};

struct TrialResult {
  std::map<unsigned, TrialEvidence> ByFix;
  /// The sets of fixes that met in one kernel.
  std::vector<FixSet> Rivals;
  /// False if the unit broke, so that nothing is known of its innocent fixes.
  bool Conclusive = true;
};

class UnitTrials {
public:
  /// `Own` are the fixes that edit a file of the unit.
  UnitTrials(const BuildUnit &Unit, FixSet Own,
             llvm::ArrayRef<const Finding *> Fixes, const VerifierTools &Tools)
      : Unit(Unit), Own(std::move(Own)), Fixes(Fixes), Tools(Tools) {}

  /// Queues the two builds that are always needed: with no fix, and with all.
  void start(llvm::ThreadPoolInterface &Pool, bool HasSpareThread);
  /// Once these are done, settles what later builds are compared with.
  void chooseBaseline();

  /// Adds `Candidates` to `Kept`. Both may hold other units' fixes.
  TrialResult attempt(const FixSet &Kept, const FixSet &Candidates);
  /// From now on every build is whole. Returns whether some were not.
  bool stopCuttingCorners();
  VerifiedUnit summarize(const FixSet &Kept);

  const FixSet &fixes() const { return Own; }
  bool isHost() const { return Unit.IsHost; }
  bool isVerified() const { return !Unverified; }

private:
  const Compilation &build(const FixSet &Applied);
  std::optional<Judgement> findFault(const FixSet &Base, const FixSet &Added);
  void bisect(const FixSet &Base, FixSet &Sound,
              llvm::ArrayRef<unsigned> Suspects, TrialResult &Result);
  void chooseFocus(llvm::ArrayRef<KernelChange> Changes);
  std::vector<FixSet> fixesByKernel(llvm::ArrayRef<KernelChange> Changes,
                                    const FixSet &Added) const;
  void judgeKernel(const KernelChange &Change, FixSet Rivals,
                   TrialResult &Result) const;

  const BuildUnit &Unit;
  FixSet Own;
  llvm::ArrayRef<const Finding *> Fixes;
  const VerifierTools &Tools;
  std::optional<std::string> Unverified;
  std::map<FixSet, Compilation> Builds;
  /// While fixes that share a kernel are told apart, builds have no host pass
  /// and only the architectures that behave differently.
  std::optional<BuildUnit> Focused;
  bool MayFocus = true;
  std::map<FixSet, Compilation> PartialBuilds;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_VERIFY_UNITTRIALS_H
