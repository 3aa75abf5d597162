// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Chooses between an aligned type, a widened kernel and rewritten sites, and
/// words the result.

#include "cuda-vectorize/Report/Findings.h"
#include "KernelReasons.h"
#include "LaunchChanges.h"
#include "Traffic.h"
#include "cuda-vectorize/Program/AlignType.h"
#include "cuda-vectorize/Program/Proofs.h"
#include "cuda-vectorize/Report/CacheFindings.h"
#include "cuda-vectorize/Report/Reasons.h"
#include "cuda-vectorize/Rewrite/Spelling.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cuda_vectorize {
namespace {

class FindingMaker {
public:
  explicit FindingMaker(const WholeProgram &Program)
      : Program(Program), Opts(Program.Opts), Reasons(Program) {}

  void addFunction(FunctionPlans &F, llvm::ArrayRef<DeclId> Ids);
  Results finish();

private:
  AlignDecision *alignmentOf(const Evidence &Access);
  bool isFixedByType(const FunctionPlans &F, const Plan &P);
  bool addWidened(FunctionPlans &F, llvm::ArrayRef<DeclId> Ids,
                  KernelHints &Hints);
  void addPlans(FunctionPlans &F, llvm::ArrayRef<DeclId> Ids,
                KernelHints &Hints);
  std::optional<Finding> describe(const FunctionPlans &F, Plan &P,
                                  KernelHints &Hints);
  void addRemark(const FunctionPlans &F, const Refusal &R);

  const WholeProgram &Program;
  const Options &Opts;
  std::map<TypeId, AlignDecision> Types;
  std::set<TypeId> Advised;
  KernelReasons Reasons;
  Results All;
};

} // namespace

void FindingMaker::addRemark(const FunctionPlans &F, const Refusal &R) {
  Location Where{F.Where.File, R.Offset};
  llvm::ArrayRef<Cause> Causes = R.Causes;
  Note Why = takeReason(Causes);
  const std::string Subject = llvm::StringRef(R.Subject).starts_with("this ")
                                  ? R.Subject
                                  : "'" + R.Subject + "'";
  Finding Remark{
      .Id = R.Id,
      .Level = Finding::Kind::Remark,
      .Where = Where,
      .Function = F.Name,
      .Message = formatv("{0} is {1}{2}: {3}", Subject,
                         R.Id == Check::Widen ? "not widened" : "left alone",
                         R.Instance.empty() ? "" : " in '" + R.Instance + "'",
                         Why.Message)};
  if (!Why.Where.File.empty() && Why.Where != Where)
    Remark.Notes.push_back({Why.Where, "here, for " + Subject});
  if (R.Facts) {
    std::map<std::string, std::string> Instances;
    for (const auto &[Name, Facts] : R.FactsByInstance)
      Instances.emplace(describeAccess(Facts, Program.Facts), Name);
    if (Instances.size() < 2)
      Remark.Notes.push_back({Where, describeAccess(*R.Facts, Program.Facts)});
    else
      for (const auto &[Access, Name] : Instances)
        Remark.Notes.push_back({Where, "in '" + Name + "', " + Access});
    llvm::append_range(Remark.Notes, originOf(*R.Facts, Program.Facts).Trail);
    if (AlignDecision *Type = alignmentOf(*R.Facts);
        Type && Type->IsAdvice && !R.Facts->IsUniform)
      Remark.Notes.push_back(Type->WhyNot);
  }
  for (std::set<std::string> Told{Why.Message}; !Causes.empty();)
    if (Note Also = takeReason(Causes); Told.insert(Also.Message).second)
      Remark.Notes.push_back({Also.Where.File.empty() ? Where : Also.Where,
                              "also: " + Also.Message});
  All.Findings.push_back(std::move(Remark));
}

AlignDecision *FindingMaker::alignmentOf(const Evidence &Access) {
  if (Access.Record.empty() || !Opts.enables(Check::AlignType))
    return nullptr;
  auto [It, IsNew] = Types.try_emplace(Access.Record);
  if (IsNew) {
    It->second = decideAlignment(Access.Record, Program.Facts);
    // The accesses are rewritten instead.
    if (It->second.Fix && !Program.wants(*It->second.Fix))
      It->second = {};
  }
  return &It->second;
}

/// Whether an `alignas` does the plan's work; if so, credits that finding.
bool FindingMaker::isFixedByType(const FunctionPlans &F, const Plan &P) {
  std::vector<AlignDecision *> Needed;
  for (const Region &R : P.Regions)
    for (const Operand &Op : R.Operands) {
      AlignDecision *Type = alignmentOf(Op.Facts);
      if (!Type || !Type->Fix ||
          Type->Bytes < std::max(Op.Loads.WideBytes, Op.Stores.WideBytes))
        return false;
      Needed.push_back(Type);
    }
  // No alignment lets a compiler move accesses past a possible alias.
  if (llvm::any_of(P.Regions, [](const Region &R) {
        return R.Kind == Region::Form::Staged;
      }))
    return false;
  for (AlignDecision *Type : Needed) {
    Finding &Fix = *Type->Fix;
    Note Gains{{F.Where.File, P.Offset}, describeTraffic(P)};
    if (!llvm::is_contained(Fix.Notes, Gains))
      Fix.Notes.push_back(Gains);
    Fix.Gain = std::max(Fix.Gain, P.expectedGain());
    Fix.IsForSpeed = true;
    llvm::set_union(Fix.Kernels, F.KernelIds);
    promise(F, P, Fix.Promised);
  }
  return true;
}

std::optional<Finding> FindingMaker::describe(const FunctionPlans &F, Plan &P,
                                              KernelHints &Hints) {
  // The helpers' guard costs little, and code changes after we leave.
  Justification Safe = prove(P, Program.Facts,
                             Opts.Spelling == Style::Cast ? Trust::Proofs
                             : F.MustNotAssert ? Trust::Nothing
                                               : Trust::Declarations);
  Location Where{F.Where.File, P.Offset};
  Finding Result{.Id = P.Id,
                 .Where = Where,
                 .Function = F.Name,
                 .Message = describeTraffic(F, P),
                 .Basis = Safe.Basis,
                 .Gain = P.expectedGain()};
  const bool Hoists = llvm::all_of(P.Regions, onlyHoists);
  if (Hoists)
    Result.Message = "no access is wider, but the loads go before the stores";
  if (Result.Message.empty())
    return std::nullopt;
  Result.FixTitle = Hoists ? "Load the elements before storing any"
                    : P.Id == Check::RowLoop ? "Walk the row in wide chunks"
                    : P.Id == Check::Widen ? "Give each thread several elements"
                                           : "Vectorize: " + describeTraffic(P);
  Result.Message =
      (P.Id == Check::RowLoop ? "in each chunk of the row, "
       : P.Regions.front().Text.Launcher
           ? "in each chunk of the launcher's indices, "
       : P.Id == Check::Widen
           ? formatv("with {0} elements to a thread, ", F.WidenedBy).str()
           : "") +
      Result.Message;
  if (P.Id == Check::BlockLoop)
    describeSharing(P, Result);
  for (const Region &R : P.Regions)
    for (const Operand &Op : R.Operands) {
      if (Opts.Explain)
        Result.Notes.push_back(
            {{F.Where.File, Op.Text.Uses.front().Handle.Begin},
             describeAccess(Op.Facts, Program.Facts)});
      AlignDecision *Type = alignmentOf(Op.Facts);
      if (Type && !Type->WhyNot.Message.empty() &&
          (Type->IsAdvice || Opts.Explain) &&
          !llvm::is_contained(Result.Notes, Type->WhyNot))
        Result.Notes.push_back(Type->WhyNot);
    }
  if (Opts.Explain)
    llvm::append_range(Result.Notes, Safe.Trail);

  SourceFile File{F.Where.File, Program.Sources.at(F.Where.File)};
  if (std::string Why = Opts.Spelling == Style::Cast ? whyNotWithCasts(P) : "";
      !Why.empty()) {
    Result.Message += ", but not with -style=cast: " + Why;
    Result.Basis = Safety::NotApplicable;
    Result.FixTitle.clear();
    return Result;
  }
  Result.Message += "; " + Safe.Reason;
  Hints.mergeInto(P, Result);
  Result.UsesHeader = Opts.Spelling == Style::Helper;
  Result.Edits =
      Result.UsesHeader ? spellWithHelpers(P, File) : spellWithCasts(P, File);
  if (Result.UsesHeader && F.IncludeAt)
    Result.IncludeAt.push_back({F.Where.File, *F.IncludeAt});
  promise(F, P, Result.Promised);
  return Result;
}

static GridSize smallestGridOf(const KernelText &Text) {
  GridSize Least = GridSize::PerElement;
  for (const Launch &Each : Text.Launches)
    Least = std::min(Least, Each.Size);
  return Least;
}

bool FindingMaker::addWidened(FunctionPlans &F, llvm::ArrayRef<DeclId> Ids,
                              KernelHints &Hints) {
  Plan &P = *F.Widened;
  KernelText Text;
  std::optional<Cause> Obstacle = findObstacleToLaunches(Program, Ids, Text);
  // A copy, since hints add regions.
  const Region Body = P.Regions.front();
  if (!Opts.enables(Check::Widen)) {
    All.WidenableKernels += Reasons.addUnwidened(
        F, Ids, Body.Text.Loop.Grid.empty() ? std::nullopt : Obstacle);
    return false;
  }
  if (Body.Text.Loop.Grid.empty()) {
    // A grid-stride kernel gains only where it has fewer threads than elements.
    // Its grid is free to change unless one element may depend on another.
    bool IsFree = !Obstacle &&
                  (!Body.Disjoint.HasAliases || areApart(Body, Program.Facts));
    Text.Declarations.clear();
    std::erase_if(Text.Launches, [&](const Launch &L) {
      return !IsFree || L.Size != GridSize::PerElement;
    });
  } else if (Obstacle) {
    // The user asked for this check, so its reason is shown in any case.
    addRemark(F, {Check::Widen, P.Offset, F.Name, {*Obstacle}});
    Reasons.addUnwidened(F, Ids, Obstacle);
    return false;
  } else if (Body.Loop && isLoop(Body.Loop->RunBy)) {
    const GridSize Least = smallestGridOf(Text);
    // A shared loop gains with the grid as it is.
    if (Least == GridSize::Persistent && Opts.enables(Check::BlockLoop) &&
        llvm::any_of(F.Plans, [](const Plan &Each) {
          return spansGrid(Each) &&
                 Each.Regions.front().Loop->Among != Team::Alone;
        }))
      return false;
    if (Least < GridSize::Large)
      F.ShrinksFrom = std::max(F.ShrinksFrom, ManyBlocks);
  }
  std::optional<Finding> Result = describe(F, P, Hints);
  if (!Result)
    return false;
  bool IsFixed = !Result->Edits.empty();
  if (IsFixed) {
    const std::map<Location, Shrinking> By =
        chooseShrinkings(F, Text, Program.Launches, Result->Promised);
    llvm::append_range(Result->Edits,
                       spellLaunches(Text, Body.Text.Loop.Grid, By,
                                     F.ShrinksFrom, Program.Sources));
    for (const Launch &L : Text.Launches) {
      const bool Shrinks = By.at(L.Arguments.Where).Elements > 1;
      if (!Shrinks && Body.Text.Loop.Grid.empty())
        continue;
      Text.Declarations.insert(L.Arguments);
      Result->Notes.push_back({{L.Arguments.Where.File, L.Grid.Begin},
                               Shrinks ? "this launch's grid shrinks with it"
                                       : "this launch keeps its grid"});
    }
    for (const ListEnd &End : Text.Declarations)
      if (End.IncludeAt)
        Result->IncludeAt.push_back({End.Where.File, *End.IncludeAt});
  }
  All.Findings.push_back(std::move(*Result));
  return IsFixed;
}

void FindingMaker::addFunction(FunctionPlans &F, llvm::ArrayRef<DeclId> Ids) {
  KernelHints Hints(F, Program);
  const size_t Earlier = All.Findings.size();
  if (!F.Widened || !addWidened(F, Ids, Hints)) {
    addPlans(F, Ids, Hints);
    Reasons.addFunction(F);
  }
  Hints.finish(All.Findings);
  for (Finding &Found : llvm::drop_begin(All.Findings, Earlier)) {
    Found.Kernels = F.KernelIds;
    Found.IsForSpeed = Found.Level == Finding::Kind::Warning;
  }
}

void FindingMaker::addPlans(FunctionPlans &F, llvm::ArrayRef<DeclId> Ids,
                            KernelHints &Hints) {
  std::set<GridText> Grids =
      F.SuitsAnyGrid ? findGrids(Program, F, Ids) : std::set<GridText>();
  bool IsThinned = false;
  for (Plan &P : F.Plans) {
    const std::optional<LoopPlan> &Loop = P.Regions.front().Loop;
    bool Thins =
        !Grids.empty() && Loop && Loop->Among == Team::Grid && Loop->SpansGrid;
    if (isFixedByType(F, P) || !Opts.enables(P.Id))
      continue;
    if (std::optional<Cause> Why = whyNoGain(P, Program.Facts))
      F.Refusals.push_back({P.Id, P.Offset, "this access", {*Why}});
    else if (!Thins && hasThreadPerElement(P, Ids, Program.Launches))
      F.Refusals.push_back(
          {P.Id, P.Offset, "this loop", {{Reason::ThreadPerElement}}});
    else if (std::optional<Finding> Result = describe(F, P, Hints)) {
      if (Thins && !Result->Edits.empty() && !std::exchange(IsThinned, true))
        addThinning(P, Grids, *Result);
      All.Findings.push_back(std::move(*Result));
    }
  }
  for (const Refusal &R : F.Refusals) {
    if (!Opts.enables(R.Id))
      continue;
    AlignDecision *Type =
        R.Facts && !R.Facts->IsUniform ? alignmentOf(*R.Facts) : nullptr;
    if (Opts.Explain)
      addRemark(F, R);
    else if (Type && Type->IsAdvice && Advised.insert(R.Facts->Record).second)
      All.Findings.push_back({.Id = Check::AlignType,
                              .Level = Finding::Kind::Remark,
                              .Where = Type->WhyNot.Where,
                              .Message = Type->WhyNot.Message});
  }
}

Results FindingMaker::finish() {
  for (AlignDecision &Type : llvm::make_second_range(Types))
    if (Type.Fix &&
        (Type.Fix->Promised.LoadBits || Type.Fix->Promised.StoreBits))
      All.Findings.push_back(std::move(*Type.Fix));
  for (const Finding &Found : All.Findings)
    Reasons.addFinding(Found);
  All.Kernels = Reasons.finish();
  return std::move(All);
}

Results makeFindings(const PlanSet &Plans, const WholeProgram &Program) {
  std::map<Location, std::vector<DeclId>> Ids;
  FindingMaker Maker(Program);
  for (FunctionPlans &F : Plans.reconcile(Program.Facts, Ids))
    if (Program.Sources.contains(F.Where.File) &&
        (F.MayRunAnyway || !F.Kernels.empty()) &&
        Program.Chosen.takeFunction(F.Where.File, F.Name, F.Kernels,
                                    !F.Plans.empty()))
      Maker.addFunction(F, Ids[F.Where]);
  return Maker.finish();
}

} // namespace cuda_vectorize
