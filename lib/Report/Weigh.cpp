// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Puts each finding to `-min-gain` and to the user's profiles.

#include "Outcome.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_vectorize {

std::string describeTime(double Nanoseconds) {
  const double Size = std::abs(Nanoseconds);
  if (Size >= 1e9)
    return formatv("{0:f2} s", Nanoseconds / 1e9);
  return Size >= 1e6 ? formatv("{0:f2} ms", Nanoseconds / 1e6).str()
                     : formatv("{0:f1} us", Nanoseconds / 1e3).str();
}

std::vector<const KernelRuns *> runsOf(const Measurements &Measured,
                                       const KernelId &Kernel,
                                       const Finding *Found) {
  std::vector<const KernelRuns *> All;
  auto Own = Measured.Kernels.find(Kernel);
  if (Own == Measured.Kernels.end())
    return All;
  for (const auto &[Symbol, Runs] : Own->second)
    if (!Found || Found->Promised.Kernels.empty() || Symbol.empty() ||
        is_contained(Found->Promised.Kernels, Symbol))
      All.push_back(&Runs);
  return All;
}

/// Launches that several kernels lay claim to count once.
static std::map<StringRef, const KernelRuns *>
runsOf(const Measurements &Measured, const Finding &Found) {
  std::map<StringRef, const KernelRuns *> All;
  for (const KernelId &Kernel : Found.Kernels)
    for (const KernelRuns *Runs : runsOf(Measured, Kernel, &Found))
      All.emplace(Runs->Name, Runs);
  return All;
}

/// Returns why the finding is to be left out, if it is.
static std::string estimate(const Measurements &Measured,
                            ReportedFinding &Entry) {
  const Finding &Found = *Entry.Found;
  // A library's kernel may run it, as it does a functor.
  if (Found.Kernels.empty())
    return "";
  std::string WhyNot = "it never ran in " + Measured.BeforeFile;
  double Total = 0, Saved = 0;
  bool MayGain = false;
  for (const auto &[Name, Runs] : runsOf(Measured, Found)) {
    const Prospect Own = estimateSaving(Found.Id, Found.Gain, Runs->Before);
    Total += totalNanoseconds(Runs->Before);
    Saved += Own.SavedNanoseconds;
    MayGain |= Own.WhyNot.empty();
    WhyNot = Own.WhyNot;
  }
  if (!MayGain)
    return WhyNot;
  Entry.SavedNanoseconds = Saved;
  Entry.Gain = Total / (Total - Saved);
  return "";
}

static void compare(const Measurements &Measured, ReportedFinding &Entry) {
  auto Drop = [&](StringRef Reason, std::string Detail) {
    if (Entry.State != FixState::Offered)
      return;
    Entry.State = FixState::Dropped;
    Entry.Reason = Reason;
    Entry.Detail = std::move(Detail);
  };
  auto Times = [](const TimeChange &Change) {
    return describeTime(Change.Before) + " before and " +
           describeTime(Change.After) + " after";
  };
  TimeChange Total;
  bool IsAnyFaster = false;
  for (const auto &[Name, Runs] : runsOf(Measured, *Entry.Found)) {
    const std::optional<TimeChange> Change = compareRuns(*Runs);
    if (!Change) {
      Drop("not-measured", formatv("'{0}' never ran in {1}", Name,
                                   Runs->After.empty() ? Measured.AfterFile
                                                       : Measured.BeforeFile));
      continue;
    }
    if (Change->isSlower())
      Drop("slower",
           formatv("'{0}' got slower: it took {1}", Name, Times(*Change)));
    IsAnyFaster |= Change->isFaster();
    Total += *Change;
  }
  if (Total.Before == 0)
    return Drop("not-measured",
                "no kernel that is known to run it is in the profiles");
  Entry.Gain = Total.Before / Total.After;
  Entry.SavedNanoseconds = Total.Before - Total.After;
  // A long kernel that does not care must not drown out one that gains.
  if (!IsAnyFaster || Total.After >= Total.Before)
    Drop("not-faster", "it is no faster beyond the noise: " + Times(Total));
}

void weighFindings(Outcome &Run) {
  const std::optional<Measurements> &Measured = Run.Project.Measured;
  for (ReportedFinding &Entry : std::exchange(Run.Findings, {})) {
    std::string WhyNot;
    if (Entry.Found->IsForSpeed && Measured) {
      if (Measured->hasAfter())
        compare(*Measured, Entry);
      else
        WhyNot = estimate(*Measured, Entry);
      Entry.Reason = WhyNot.empty() ? Entry.Reason : "the profile";
    }
    if (Entry.Found->IsForSpeed && WhyNot.empty() &&
        Entry.State != FixState::Dropped && Entry.Gain < Run.Opts.MinGain) {
      WhyNot = formatv("its gain of {0:f2} is below -min-gain", Entry.Gain);
      Entry.Reason = "-min-gain";
    }
    if (!WhyNot.empty())
      Entry.Detail = WhyNot;
    (WhyNot.empty() ? Run.Findings : Run.LeftOut).push_back(std::move(Entry));
  }
}

} // namespace cuda_vectorize
