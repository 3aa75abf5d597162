// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// One verdict for each kernel, from its reasons and the fate of its fixes.

#include "Outcome.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_vectorize {

StringRef nameOf(KernelVerdict Verdict) {
  static constexpr StringRef Names[] = {"rewritten", "needs-flag", "blocked",
                                        "already-wide", "nothing-to-gain"};
  return Names[to_underlying(Verdict)];
}

static KernelReason reasonOfDropped(const ReportedFinding &Entry) {
  KernelReason Why{KernelVerdict::NothingToGain, Entry.Found->Where,
                   "its fix is dropped: " + Entry.Detail};
  if (Entry.Reason == nameOf(Verdict::AlreadyDone)) {
    Why.Kind = KernelVerdict::AlreadyWide;
  } else if (!is_contained<StringRef>({"not-measured", "not-faster", "slower",
                                       nameOf(Verdict::AddsInstructions)},
                                      Entry.Reason)) {
    Why.Kind = KernelVerdict::Blocked;
    Why.Advice = "see the fix with -diff, and adapt it by hand";
  }
  return Why;
}

static Prospect prospectOf(const Measurements &Measured, const KernelId &Kernel,
                           Check Id, double Gain, const Finding *Found) {
  std::vector<ProfiledLaunch> Launches;
  for (const KernelRuns *Runs : runsOf(Measured, Kernel, Found))
    append_range(Launches, Runs->Before);
  if (Launches.empty())
    return {.WhyNot = "it never ran in " + Measured.BeforeFile};
  return estimateSaving(Id, Gain, Launches);
}

/// A flag is of no use to a kernel that the profile or `-min-gain` rules out.
static void weighFlag(const Outcome &Run, ReportedKernel &Kernel,
                      KernelReason &Why) {
  std::string WhyNot;
  if (const auto &Measured = Run.Project.Measured) {
    const bool Widens = StringRef(Why.Advice).contains("widen") ||
                        StringRef(Why.Advice).contains("whole-program");
    const Prospect Own =
        prospectOf(*Measured, *Kernel.Id,
                   Widens ? Check::Widen : Check::Strided, Why.Gain, nullptr);
    WhyNot = Own.WhyNot;
    if (WhyNot.empty())
      Why.Gain =
          Kernel.Nanoseconds / (Kernel.Nanoseconds - Own.SavedNanoseconds);
  }
  if (WhyNot.empty() && Why.Gain < Run.Opts.MinGain)
    WhyNot = formatv("its gain of {0:f2} with {1} is below -min-gain", Why.Gain,
                     Why.Advice);
  if (!WhyNot.empty())
    Why = {KernelVerdict::NothingToGain, Why.Where, WhyNot};
}

static void measure(const Measurements &Measured, ReportedKernel &Kernel) {
  for (const KernelRuns *Runs : runsOf(Measured, *Kernel.Id)) {
    Kernel.Launches += Runs->Before.size();
    Kernel.Nanoseconds += totalNanoseconds(Runs->Before);
    if (std::optional<TimeChange> Change = compareRuns(*Runs))
      Kernel.Change = Kernel.Change.value_or(TimeChange()) += *Change;
  }
}

/// Sets the gain that its best fix is to bring, and whether it has one.
static bool addFixes(const Outcome &Run, ReportedKernel &Kernel) {
  const std::optional<Measurements> &Measured = Run.Project.Measured;
  bool HasFix = false;
  for (size_t Index : Kernel.Findings) {
    const ReportedFinding &Entry = Run.Findings[Index];
    const Finding &Found = *Entry.Found;
    if (Entry.State == FixState::Dropped)
      Kernel.Reasons.push_back(reasonOfDropped(Entry));
    if (!Entry.hasFix())
      continue;
    HasFix = true;
    double Gain = Found.Gain;
    if (Measured && Kernel.Launches == 0)
      Gain = 1;
    else if (Measured)
      Gain = Kernel.Nanoseconds /
             (Kernel.Nanoseconds -
              prospectOf(*Measured, *Kernel.Id, Found.Id, Gain, &Found)
                  .SavedNanoseconds);
    Kernel.Gain = std::max(Kernel.Gain, Gain);
  }
  return HasFix;
}

static void judge(const Outcome &Run, ReportedKernel &Kernel,
                  const std::set<Location> &Reported) {
  const bool HasFix = addFixes(Run, Kernel);
  std::vector<KernelReason> &Reasons = Kernel.Reasons;
  std::vector<KernelReason> Others;
  for (KernelReason Why : Kernel.Facts->Reasons) {
    if (Why.Kind == KernelVerdict::NeedsFlag) {
      weighFlag(Run, Kernel, Why);
      Reasons.push_back(Why);
    } else if (Why.Kind != KernelVerdict::Rewritten) {
      Others.push_back(Why);
    } else if (!Reported.contains(Why.Where)) {
      Reasons.push_back({KernelVerdict::Blocked, Why.Where,
                         "its finding is suppressed",
                         "remove the NOLINT comment, or the filter"});
    }
  }
  // What became of a fix says more than what blocks another.
  stable_sort(Reasons, [](const KernelReason &A, const KernelReason &B) {
    return std::tie(A.Kind, B.Gain) < std::tie(B.Kind, A.Gain);
  });
  append_range(Reasons, Others);
  if (Reasons.empty() && !HasFix)
    Reasons.push_back({KernelVerdict::NothingToGain, Kernel.Id->Where,
                       "it has no accesses to global memory that a wider one "
                       "could replace"});
  Kernel.Verdict = HasFix ? KernelVerdict::Rewritten : Reasons.front().Kind;
  if (Kernel.Verdict == KernelVerdict::NeedsFlag)
    Kernel.Gain = Reasons.front().Gain;
  if (Kernel.Change && !Kernel.Findings.empty())
    Kernel.Gain = Kernel.Change->Before / Kernel.Change->After;
  // An estimate has no place among measurements.
  if (!Kernel.Change || !Kernel.Findings.empty())
    Kernel.SavedNanoseconds = Kernel.Nanoseconds * (1 - 1 / Kernel.Gain);
}

std::vector<ReportedKernel> judgeKernels(const Outcome &Run) {
  std::map<KernelId, ReportedKernel> ById;
  for (const auto &[Id, Facts] : Run.Project.Found.Kernels)
    ById.emplace(Id, ReportedKernel{&Id, &Facts});
  std::set<Location> Reported;
  auto ForKernels = [&](const ReportedFinding &Entry, auto Visit) {
    if (!Entry.Found->IsForSpeed)
      return;
    Reported.insert(Entry.Found->Where);
    for (const KernelId &Id : Entry.Found->Kernels)
      if (auto Own = ById.find(Id); Own != ById.end())
        Visit(Own->second);
  };
  for (size_t Index : seq(Run.Findings.size()))
    ForKernels(Run.Findings[Index], [&](ReportedKernel &Kernel) {
      Kernel.Findings.push_back(Index);
    });
  for (const ReportedFinding &Entry : Run.LeftOut)
    ForKernels(Entry, [&](ReportedKernel &Kernel) {
      Kernel.Reasons.push_back(
          {KernelVerdict::NothingToGain, Entry.Found->Where, Entry.Detail});
    });

  std::vector<ReportedKernel> All;
  for (ReportedKernel &Kernel : make_second_range(ById)) {
    if (Run.Project.Measured)
      measure(*Run.Project.Measured, Kernel);
    judge(Run, Kernel, Reported);
    All.push_back(std::move(Kernel));
  }
  stable_sort(All, [](const ReportedKernel &A, const ReportedKernel &B) {
    return std::tie(B.SavedNanoseconds, B.Nanoseconds, B.Gain, A.Verdict) <
           std::tie(A.SavedNanoseconds, A.Nanoseconds, A.Gain, B.Verdict);
  });
  return All;
}

std::string describeVerdict(const Outcome &Run, const ReportedKernel &Kernel) {
  const std::string Subject = "kernel '" + Kernel.Id->Name + "' ";
  if (Kernel.Verdict == KernelVerdict::Rewritten)
    return Subject + (Run.Opts.Fix ? "is rewritten" : "is rewritten by -fix");
  const KernelReason &First = Kernel.Reasons.front();
  if (Kernel.Verdict == KernelVerdict::NeedsFlag)
    return Subject + "would gain with " + First.Advice + ": " + First.Message;
  return Subject +
         (Kernel.Verdict == KernelVerdict::Blocked ? "is blocked: "
          : Kernel.Verdict == KernelVerdict::AlreadyWide
              ? "is already wide: "
              : "has nothing to gain: ") +
         First.Message;
}

TimeChange totalChange(const Outcome &Run) {
  TimeChange Total;
  std::set<StringRef> Counted;
  for (const ReportedKernel &Kernel : Run.Kernels)
    if (Kernel.Verdict == KernelVerdict::Rewritten)
      for (const KernelRuns *Runs : runsOf(*Run.Project.Measured, *Kernel.Id))
        if (Counted.insert(Runs->Name).second)
          Total += compareRuns(*Runs).value_or(TimeChange());
  return Total;
}

} // namespace cuda_vectorize
