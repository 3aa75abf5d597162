// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Tells the causes that block a gain from those that show there is none.

#include "KernelReasons.h"
#include "cuda-vectorize/Report/Reasons.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_vectorize {

KernelReasons::Rank KernelReasons::rankOf(Reason Code) {
  switch (Code) {
  case Reason::ComputeBound:
  case Reason::SkewedRows:
  case Reason::RecordSize:
  case Reason::RunTooLong:
  case Reason::OddStride:
  case Reason::OddPitch:
  case Reason::OddRecord:
  case Reason::PairFromTable:
  case Reason::GuardOutweighs:
  case Reason::ProbesOutweigh:
  case Reason::WrapsAround:
  case Reason::LinesInterleave:
  case Reason::ShortRows:
    return Rank::Telling;
  case Reason::AlreadyWide:
  case Reason::ElementFillsWord:
  case Reason::Vectorized:
  case Reason::UsesHelpers:
    return Rank::Wide;
  case Reason::Uniform:
  case Reason::Coalesced:
  case Reason::NoRow:
    return Rank::Trivial;
  default:
    return isBlocker(Code) ? Rank::Open : Rank::Plain;
  }
}

void KernelReasons::add(const std::set<KernelId> &Kernels, Rank Order,
                        const KernelReason &Why) {
  if (Program.Opts.FindsReasons)
    for (const KernelId &Kernel : Kernels)
      Reasons[Kernel].emplace(Order, Why);
}

/// The cause that leaves nothing to gain, whatever else is in the way.
static const Cause *findDecisive(const Refusal &R) {
  // An access gathers the causes of several strategies, of which one may do.
  if (R.Facts)
    return isBlocker(R.Causes.front().Code) ? nullptr : &R.Causes.front();
  auto Found = find_if(R.Causes, [](const Cause &Each) {
    return !isBlocker(Each.Code) && Each.Code != Reason::NoRow &&
           Each.Code != Reason::CompilerBatches;
  });
  if (Found != R.Causes.end())
    return &*Found;
  return any_of(R.Causes, [](const Cause &C) { return isBlocker(C.Code); })
             ? nullptr
             : &R.Causes.front();
}

/// As in "for 'a[i]' in 'helper', ".
static std::string contextOf(const FunctionPlans &F, const Refusal &R) {
  const bool IsKernel = any_of(F.KernelIds, [&](const KernelId &Kernel) {
    return StringRef(Kernel.Name).ends_with(F.Name);
  });
  const std::string Function = StringRef(R.Instance).contains('<') ? R.Instance
                               : IsKernel                          ? ""
                                                                   : F.Name;
  SmallVector<std::string> Parts;
  if (R.Facts || StringRef(R.Subject).starts_with("this "))
    Parts.push_back(formatv(
        StringRef(R.Subject).starts_with("this ") ? "for {0}" : "for '{0}'",
        R.Subject));
  if (!Function.empty())
    Parts.push_back("in '" + Function + "'");
  return Parts.empty() ? "" : join(Parts, " ") + ", ";
}

void KernelReasons::addRefusal(const FunctionPlans &F, const Refusal &R,
                               std::map<Location, const Refusal *> &Told) {
  const std::set<KernelId> &Kernels =
      R.Kernels.empty() ? F.KernelIds : R.Kernels;
  auto Word = [&](KernelVerdict Kind, const Note &Why) {
    return KernelReason{
        Kind,
        Why.Where.File.empty() ? Location{F.Where.File, R.Offset} : Why.Where,
        contextOf(F, R) + Why.Message};
  };
  if (const Cause *Decisive = findDecisive(R)) {
    const Rank Order = rankOf(Decisive->Code);
    return add(Kernels, Order,
               Word(Order == Rank::Wide ? KernelVerdict::AlreadyWide
                                        : KernelVerdict::NothingToGain,
                    {Decisive->Where, wordsFor(*Decisive)}));
  }
  const bool NeedsFlag = all_of(R.Causes, [](const Cause &Each) {
    return !isBlocker(Each.Code) || Each.Code == Reason::RoundsDifferently;
  });
  for (ArrayRef<Cause> Rest = R.Causes; !Rest.empty();) {
    const Note Taken = takeReason(Rest);
    const Cause &Last = *std::prev(Rest.begin());
    KernelReason Why = Word(KernelVerdict::Blocked, Taken);
    // One statement may be in the way of several rewrites.
    if (!isBlocker(Last.Code))
      continue;
    if (const Refusal *First = Told.try_emplace(Why.Where, &R).first->second;
        First != &R && First->Kernels == R.Kernels)
      continue;
    Why.Advice = adviceFor(Last);
    if (Last.Code == Reason::RoundsDifferently) {
      Why.Kind = NeedsFlag ? KernelVerdict::NeedsFlag : Why.Kind;
      Why.Advice = NeedsFlag ? "-reassociate" : "pass -reassociate";
      Why.Gain = NeedsFlag ? WidenedWordsGain : 1;
    }
    add(Kernels, Rank::Open, Why);
  }
}

void KernelReasons::addFunction(const FunctionPlans &F) {
  if (!Program.Opts.FindsReasons)
    return;
  for (const KernelId &Kernel : F.KernelIds)
    Reasons[Kernel];
  std::map<Location, const Refusal *> Told;
  for (const Refusal &R : F.Refusals)
    addRefusal(F, R, Told);
  for (const Plan &P : F.Unwanted)
    add(F.KernelIds, Rank::Open,
        {KernelVerdict::NeedsFlag,
         {F.Where.File, P.Offset},
         "its check is off",
         ("-checks=" + infoOf(P.Id).Name).str(),
         P.expectedGain()});
}

void KernelReasons::addFinding(const Finding &Found) {
  if (!Program.Opts.FindsReasons || !Found.IsForSpeed ||
      Found.Id == Check::Texture)
    return;
  for (const KernelId &Kernel : Found.Kernels)
    Reasons[Kernel].emplace(
        Rank::Open, Found.Edits.empty()
                        ? KernelReason{KernelVerdict::NeedsFlag, Found.Where,
                                       "casts cannot spell its fix",
                                       "-style=helper", Found.Gain}
                        : KernelReason{KernelVerdict::Rewritten, Found.Where});
}

bool KernelReasons::addUnwidened(const FunctionPlans &F, ArrayRef<DeclId> Ids,
                                 const std::optional<Cause> &First) {
  const Plan &P = *F.Widened;
  std::set<Cause> Blockers;
  bool IsOpen = false;
  for (const DeclId &Id : First ? Ids : ArrayRef<DeclId>()) {
    const ProgramFacts::UnseenUses Unseen = Program.Facts.listUnseenUses(Id);
    IsOpen |= Unseen.IsOpen;
    auto Own = Program.Launches.Kernels.find(Id);
    const bool IsKnown = Own != Program.Launches.Kernels.end();
    for (const Note &Use : Unseen.Others)
      if (!IsKnown || !Own->second.Wrapped.contains(Use.Where))
        Blockers.insert({Reason::UnseenUse, Use.Where, Use.Message});
    if (IsKnown)
      for (const auto &[Where, Code] : Own->second.Obstacles)
        if (none_of(Unseen.Others,
                    [&](const Note &Use) { return Use.Where == Where; }))
          Blockers.insert({Code, Where});
  }
  if (First && !IsOpen && Blockers.empty())
    Blockers.insert(*First);
  if (!Blockers.empty()) {
    std::map<Location, const Refusal *> Told;
    addRefusal(
        F, {Check::Widen, P.Offset, F.Name, {Blockers.begin(), Blockers.end()}},
        Told);
    return false;
  }
  SmallVector<std::string> Flags;
  if (!Program.Opts.enables(Check::Widen))
    Flags.push_back(("-checks=" + infoOf(Check::Widen).Name).str());
  if (IsOpen)
    Flags.push_back("-whole-program");
  if (Program.Opts.Spelling == Style::Cast)
    Flags.push_back("-style=helper");
  add(F.KernelIds, Rank::Open,
      {KernelVerdict::NeedsFlag,
       {F.Where.File, P.Offset},
       formatv("each thread can take {0} elements", F.WidenedBy),
       join(Flags, " "),
       P.expectedGain()});
  return true;
}

std::map<KernelId, KernelFacts> KernelReasons::finish() {
  std::map<KernelId, KernelFacts> All;
  for (const auto &[Id, Listed] : Program.Kernels) {
    auto Known = Reasons.find(Id);
    // The run did not look at it.
    if (Known == Reasons.end() && !Listed.Symbols.empty())
      continue;
    KernelFacts &Facts = All[Id] = Listed;
    if (Known == Reasons.end()) {
      const Cause Why{Reason::NotInstantiated};
      Facts.Reasons = {
          {KernelVerdict::Blocked, Id.Where, wordsFor(Why), adviceFor(Why)}};
      continue;
    }
    std::set<std::tuple<Location, StringRef, StringRef>> Seen;
    for (const KernelReason &Why : make_second_range(Known->second))
      if (Seen.emplace(Why.Where, Why.Message, Why.Advice).second)
        Facts.Reasons.push_back(Why);
  }
  return All;
}

} // namespace cuda_vectorize
