// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Searches for the fixes to keep, over all units at once.
///
/// All fixes are tried together, which is usually the end of it. Those that
/// fail are taken out until the rest pass. Fixes that cannot be told apart,
/// because they share a kernel, then come back one to a kernel at a time.

#include "cuda-vectorize/Verify/Verifier.h"
#include "UnitTrials.h"
#include "cuda-vectorize/Support/Paths.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace cuda_vectorize {
namespace {

using Strength = TrialEvidence::Strength;

class Search {
public:
  Search(ArrayRef<const Finding *> Fixes, ArrayRef<BuildUnit> AllUnits,
         const VerifierTools &Tools, unsigned Jobs);

  Verification run();

private:
  TrialResult attempt(const FixSet &Candidates);
  FixSet keepWhatPasses(FixSet Candidates);
  FixSet oneToAKernel(const FixSet &Undecided) const;
  void findFixesToKeep();
  bool confirm();

  ArrayRef<const Finding *> Fixes;
  std::deque<UnitTrials> Units;
  DefaultThreadPool Pool;
  FixSet Kept;
  std::vector<Judgement> Judged;
  /// For each fix, those that it has met in a kernel.
  std::vector<FixSet> RivalsOf;
};

} // namespace

Search::Search(ArrayRef<const Finding *> Fixes, ArrayRef<BuildUnit> AllUnits,
               const VerifierTools &Tools, unsigned Jobs)
    : Fixes(Fixes), Pool(hardware_concurrency(Jobs)), Judged(Fixes.size()),
      RivalsOf(Fixes.size()) {
  std::map<StringRef, FixSet> FixesByFile;
  for (auto [Index, Fix] : enumerate(Fixes))
    for (const Edit &Change : Fix->Edits)
      FixesByFile[Change.Where.File].insert(Index);

  for (const BuildUnit &Unit : AllUnits) {
    FixSet Own;
    auto Reads = [&](StringRef File) {
      if (auto Found = FixesByFile.find(realPath(File));
          Found != FixesByFile.end())
        set_union(Own, Found->second);
    };
    Reads(Unit.MainFile);
    for_each(Unit.Files, Reads);
    if (!Own.empty())
      Units.emplace_back(Unit, std::move(Own), Fixes, Tools);
  }
}

TrialResult Search::attempt(const FixSet &Candidates) {
  std::vector<TrialResult> Results(Units.size());
  for (size_t I : seq(Units.size()))
    Pool.async([&, I] { Results[I] = Units[I].attempt(Kept, Candidates); });
  Pool.wait();

  TrialResult Merged;
  for (const TrialResult &Result : Results) {
    Merged.Conclusive &= Result.Conclusive;
    for (const auto &[Fix, Seen] : Result.ByFix)
      Merged.ByFix[Fix].merge(Seen);
    for (const FixSet &Rivals : Result.Rivals)
      for (unsigned Fix : Rivals)
        set_union(RivalsOf[Fix], Rivals);
  }
  // A widening changes launches, so it must be seen to gain.
  for (unsigned Fix : Candidates)
    if (Merged.Conclusive && Fixes[Fix]->Id == Check::Widen &&
        Merged.ByFix[Fix].Weight == Strength::None &&
        all_of(Units, [&](const UnitTrials &Unit) {
          return Unit.isVerified() || Unit.isHost() ||
                 !Unit.fixes().contains(Fix);
        }))
      Merged.ByFix[Fix] = {
          Strength::NoGain,
          {Verdict::NotAsPromised, "no compiled kernel has a wider access"}};
  return Merged;
}

/// Returns the candidates that could be neither kept nor dropped.
FixSet Search::keepWhatPasses(FixSet Candidates) {
  FixSet Undecided;
  for (bool Settled = false; !Settled;) {
    TrialResult Result = attempt(Candidates);
    Settled = 0 == std::erase_if(Candidates, [&](unsigned Fix) {
                const TrialEvidence &Seen = Result.ByFix[Fix];
                Judged[Fix] = Seen.Judged;
                if (!Result.Conclusive)
                  return Seen.Weight == Strength::Harm;
                if (Seen.Weight != Strength::SharedGain &&
                    Seen.Weight != Strength::SharedHarm)
                  return !Seen.Judged.keepsFix();
                return Undecided.insert(Fix).second;
              });
  }
  set_union(Kept, Candidates);
  return Undecided;
}

/// Where not all of a kernel's fixes fit, those that gain most go first.
FixSet Search::oneToAKernel(const FixSet &Undecided) const {
  auto Order = to_vector(Undecided);
  stable_sort(Order, [&](unsigned A, unsigned B) {
    return Fixes[A]->Gain > Fixes[B]->Gain;
  });
  FixSet Chosen;
  for (unsigned Fix : Order)
    if (!set_intersects(RivalsOf[Fix], Chosen))
      Chosen.insert(Fix);
  return Chosen;
}

void Search::findFixesToKeep() {
  // The last round is what a second run of the tool would do, and keeps
  // nothing. Its builds are mostly known by then.
  const auto Indices = seq<unsigned>(Fixes.size());
  FixSet Remaining(Indices.begin(), Indices.end());
  for (size_t Before = 0; Before != Remaining.size();) {
    Before = Remaining.size();
    for (FixSet Undecided = keepWhatPasses(Remaining); !Undecided.empty();) {
      const FixSet Wave = oneToAKernel(Undecided);
      set_subtract(Undecided, Wave);
      set_union(Undecided, keepWhatPasses(Wave));
    }
    set_subtract(Remaining, Kept);
  }
}

/// Whether the fixes that were kept on partial builds pass on whole ones.
bool Search::confirm() {
  bool HasCutCorners = false;
  for (UnitTrials &Unit : Units)
    HasCutCorners |= Unit.stopCuttingCorners();
  if (!HasCutCorners)
    return true;
  const FixSet Chosen = std::exchange(Kept, {});
  const TrialResult Result = attempt(Chosen);
  if (!Result.Conclusive ||
      !all_of(make_second_range(Result.ByFix),
              [](const TrialEvidence &Seen) { return Seen.Judged.keepsFix(); }))
    return false;
  Kept = Chosen;
  return true;
}

Verification Search::run() {
  for (UnitTrials &Unit : Units)
    Unit.start(Pool, 2 * Units.size() <= Pool.getMaxConcurrency());
  Pool.wait();
  for (UnitTrials &Unit : Units)
    Unit.chooseBaseline();
  findFixesToKeep();
  if (!confirm())
    findFixesToKeep();

  Verification Result{Judged};
  for (UnitTrials &Unit : Units) {
    // It has no kernels to tell of.
    if (Unit.isHost() && Unit.isVerified())
      continue;
    if (auto Why = Result.Units.emplace_back(Unit.summarize(Kept)).Unverified)
      for (unsigned Fix : set_intersection(Unit.fixes(), Kept))
        Result.Fixes[Fix] = {Verdict::Unverified, *Why};
  }
  return Result;
}

Verification verifyFixes(ArrayRef<const Finding *> Fixes,
                         ArrayRef<BuildUnit> Units, const VerifierTools &Tools,
                         unsigned Jobs) {
  return Search(Fixes, Units, Tools, Jobs).run();
}

} // namespace cuda_vectorize
