// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Builds a unit as seldom as possible, and finds the fix to thank or to blame.

#include "UnitTrials.h"
#include "cuda-vectorize/Cost/Thresholds.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace cuda_vectorize {

using Strength = TrialEvidence::Strength;

static FixSet unite(FixSet Left, const FixSet &Right) {
  set_union(Left, Right);
  return Left;
}

static std::optional<Judgement> findDiagnostic(const Compilation &Before,
                                               const Compilation &After) {
  if (After.Failure)
    return Judgement{Verdict::DoesNotCompile,
                     "it does not compile: " + *After.Failure};
  // A message can quote a line number, which an edit moves.
  auto WithoutDigits = [](std::string Message) {
    llvm::erase_if(Message, isDigit);
    return Message;
  };
  std::map<std::string, int> Known;
  for (const std::string &Warning : Before.Warnings)
    ++Known[WithoutDigits(Warning)];
  for (const std::string &Warning : After.Warnings)
    if (--Known[WithoutDigits(Warning)] < 0)
      return Judgement{Verdict::AddsWarning, "it adds a warning: " + Warning};
  return std::nullopt;
}

void UnitTrials::start(ThreadPoolInterface &Pool, bool HasSpareThread) {
  Compilation &Original = Builds[{}], &Fixed = Builds[Own];
  if (HasSpareThread)
    Pool.async([this, &Original] {
      Original = Tools.Compile(Unit, {}, Passes::DeviceAndHost);
    });
  Pool.async([this, &Original, &Fixed, HasSpareThread] {
    Fixed = Tools.Compile(Unit, Tools.Apply(Own), Passes::DeviceAndHost);
    // The original's host pass matters only if it may explain a diagnostic.
    if (!HasSpareThread)
      Original = Tools.Compile(Unit, {},
                               findDiagnostic({}, Fixed) ? Passes::DeviceAndHost
                                                         : Passes::Device);
  });
}

void UnitTrials::chooseBaseline() {
  const Compilation &Original = Builds[{}];
  Unverified = Original.LacksPtx ? "the compiler makes no PTX to compare"
                                 : Original.Failure;
  if (Unverified)
    Builds = {{FixSet(), Compilation()}};
}

const Compilation &UnitTrials::build(const FixSet &Applied) {
  if (Focused && !Builds.contains(Applied)) {
    auto [Partial, IsNew] = PartialBuilds.try_emplace(Applied);
    if (IsNew) {
      Partial->second =
          Tools.Compile(*Focused, Tools.Apply(Applied), Passes::Device);
      // They are for the whole build of the kept fixes to show.
      Partial->second.Warnings = Builds[{}].Warnings;
    }
    if (!Partial->second.Failure)
      return Partial->second;
  }
  auto [Entry, IsNew] = Builds.try_emplace(Applied);
  Compilation &Result = Entry->second;
  if (!IsNew)
    return Result;
  // A host file that did not compile has no parse to fall back on.
  if (Unverified && isHost())
    return Result;
  const FileTexts Edited = Tools.Apply(Applied);
  if (!Unverified)
    Result = Tools.Compile(Unit, Edited, Passes::DeviceAndHost);
  else if (Error Failure = Tools.Reparse(Unit, Edited))
    Result.Failure = toString(std::move(Failure));
  return Result;
}

/// Of architectures on which all fixes together fare alike, takes the newest.
void UnitTrials::chooseFocus(ArrayRef<KernelChange> Changes) {
  std::map<unsigned, TrialResult> ByArchitecture;
  for (auto [Change, Rivals] : zip(Changes, fixesByKernel(Changes, Own)))
    judgeKernel(Change, Rivals, ByArchitecture[Change.Before.Architecture]);
  using Fates = std::vector<std::tuple<unsigned, Strength, Verdict>>;
  std::map<Fates, unsigned> Newest;
  for (const auto &[Architecture, Result] : ByArchitecture) {
    Fates Seen;
    for (const auto &[Fix, Evidence] : Result.ByFix)
      Seen.emplace_back(Fix, Evidence.Weight, Evidence.Judged.Kind);
    Newest[Seen] = Architecture;
  }
  const auto Needed = make_second_range(Newest);
  Focused = Newest.size() == ByArchitecture.size()
                ? Unit
                : onlyFor(Unit, {Needed.begin(), Needed.end()});
}

bool UnitTrials::stopCuttingCorners() {
  MayFocus = false;
  Focused.reset();
  return !std::exchange(PartialBuilds, {}).empty();
}

std::vector<FixSet> UnitTrials::fixesByKernel(ArrayRef<KernelChange> Changes,
                                              const FixSet &Added) const {
  std::vector<FixSet> ByKernel(Changes.size());
  for (unsigned Fix : Added)
    for (unsigned Kernel : promisedKernels(Fixes[Fix]->Promised, Changes))
      ByKernel[Kernel].insert(Fix);
  return ByKernel;
}

/// What goes wrong in a way that points at no fix in particular.
std::optional<Judgement> UnitTrials::findFault(const FixSet &Base,
                                               const FixSet &Added) {
  const Compilation &Before = build(Base), &After = build(unite(Base, Added));
  if (std::optional<Judgement> Fault = findDiagnostic(Before, After))
    return Fault;
  if (all_of(Added,
             [&](unsigned Fix) { return Fixes[Fix]->Promised.SameCode; }))
    return std::nullopt;
  const auto Changes = pairKernels(Before.Kernels, After.Kernels);
  for (auto [Change, Rivals] : zip(Changes, fixesByKernel(Changes, Added)))
    if (Rivals.empty())
      if (auto Harm = findHarm(Change, {}))
        return Harm;
  return std::nullopt;
}

/// Moves each of `Suspects` into `Sound`, or blames it.
void UnitTrials::bisect(const FixSet &Base, FixSet &Sound,
                        ArrayRef<unsigned> Suspects, TrialResult &Result) {
  FixSet Added = unite(Sound, {Suspects.begin(), Suspects.end()});
  const std::optional<Judgement> Fault = findFault(Base, Added);
  if (!Fault) {
    Sound = std::move(Added);
  } else if (Suspects.size() == 1) {
    Result.ByFix[Suspects.front()] = {Strength::Harm, *Fault};
  } else {
    const size_t Half = Suspects.size() / 2;
    bisect(Base, Sound, Suspects.take_front(Half), Result);
    bisect(Base, Sound, Suspects.drop_front(Half), Result);
  }
}

/// A kernel that needs many registers as it is does more than stream, so the
/// little that shared loops gain on words would not repay the lost warps.
static bool mayTakeRegisters(const Finding &Fix, const KernelChange &Change) {
  const bool IsHeavy = Change.Before.Usage && Change.Before.Usage->Registers >
                                                  RegistersOfFullOccupancy;
  return Fix.Id != Check::Streaming &&
         Fix.Gain >
             (Fix.Id == Check::BlockLoop && IsHeavy ? WidenedWordsGain : 1);
}

static bool shrinksGrid(const Promise &Widening, const KernelChange &Change) {
  return none_of(Widening.Unshrunk, [&](StringRef Symbol) {
    return KernelName(Symbol).Instance == Change.Name.Instance;
  });
}

void UnitTrials::judgeKernel(const KernelChange &Change, FixSet Rivals,
                             TrialResult &Result) const {
  Allowance Allowed{.TakesRegisters = Rivals.empty()};
  for (unsigned Fix : Rivals) {
    const Finding &Each = *Fixes[Fix];
    Allowed.ReplacesPolicy |= !Each.Promised.CacheOperator.empty();
    Allowed.ReshapesLoops |=
        Each.Promised.BatchesLoads ||
        is_contained({Check::RowLoop, Check::BlockLoop, Check::Widen}, Each.Id);
    Allowed.TakesRegisters |=
        Each.Promised.SameCode || mayTakeRegisters(Each, Change);
  }
  std::erase_if(Rivals,
                [&](unsigned Fix) { return Fixes[Fix]->Promised.SameCode; });
  std::vector<const Promise *> Promises;
  for (unsigned Fix : Rivals)
    Promises.push_back(&Fixes[Fix]->Promised);

  const std::optional<Judgement> Harm = findHarm(Change, Allowed);
  const bool Alone = Rivals.size() == 1;
  for (auto [Fix, Promised] : zip(Rivals, Promises)) {
    TrialEvidence &Seen = Result.ByFix[Fix];
    const Judgement Gain = judgeGain(*Promised, Change);
    if (Harm)
      Seen.merge({Alone ? Strength::Harm : Strength::SharedHarm, *Harm});
    else if (Fixes[Fix]->Id == Check::Widen && !gainsWidth(Change) &&
             shrinksGrid(*Promised, Change))
      // Its launches shrink all the same, so no other kernel makes up for it.
      Seen.merge({Strength::Harm, Gain.keepsFix()
                                      ? Judgement{Verdict::NotAsPromised,
                                                  "the compiler gives '" +
                                                      Change.Name.Instance +
                                                      "' no wider access"}
                                      : Gain});
    else if (!Gain.keepsFix())
      Seen.merge({Strength::NoGain, Gain});
    else
      Seen.merge({gainIsOwn(*Promised, Promises, Change) ? Strength::Gain
                                                         : Strength::SharedGain,
                  Gain});
  }
  if (Rivals.size() > 1)
    Result.Rivals.push_back(std::move(Rivals));
}

TrialResult UnitTrials::attempt(const FixSet &Kept, const FixSet &Candidates) {
  TrialResult Result;
  const FixSet Base = set_intersection(Own, Kept);
  const FixSet Added = set_intersection(Own, Candidates);
  if (Added.empty())
    return Result;

  // Each step of a bisection would wait for the time limit again.
  if (const Compilation &All = build(unite(Base, Added)); All.TimedOut) {
    for (unsigned Fix : Added)
      Result.ByFix[Fix] = {Strength::Harm, {Verdict::TimedOut, *All.Failure}};
    Result.Conclusive = false;
    return Result;
  }

  FixSet Sound;
  bisect(Base, Sound, to_vector(Added), Result);
  Result.Conclusive = Sound == Added;
  if (!Result.Conclusive)
    return Result;

  const auto Changes =
      pairKernels(build(Base).Kernels, build(unite(Base, Added)).Kernels);
  for (auto [Change, Rivals] : zip(Changes, fixesByKernel(Changes, Added)))
    judgeKernel(Change, Rivals, Result);
  if (MayFocus && Added == Own &&
      any_of(make_second_range(Result.ByFix), [](const TrialEvidence &Seen) {
        return Seen.Weight == Strength::SharedGain ||
               Seen.Weight == Strength::SharedHarm;
      }))
    chooseFocus(Changes);
  return Result;
}

VerifiedUnit UnitTrials::summarize(const FixSet &Kept) {
  VerifiedUnit Summary{Unit.MainFile, Unverified};
  const FixSet Applied = set_intersection(Own, Kept);
  const auto Changes = pairKernels(build({}).Kernels, build(Applied).Kernels);
  for (auto [Change, Rivals] : zip(Changes, fixesByKernel(Changes, Applied)))
    if (!Rivals.empty() || Change.Before.Accesses != Change.After.Accesses)
      Summary.Kernels.push_back(Change);
  return Summary;
}

} // namespace cuda_vectorize
