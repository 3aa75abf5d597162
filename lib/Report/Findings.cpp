// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Chooses between an aligned type, a widened kernel and rewritten sites, and
/// words the result.

#include "cuda-vectorize/Report/Findings.h"
#include "KernelReasons.h"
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
  std::optional<Cause> findObstacleToLaunches(llvm::ArrayRef<DeclId> Ids,
                                              KernelText &Text) const;
  bool addWidened(FunctionPlans &F, llvm::ArrayRef<DeclId> Ids,
                  KernelHints &Hints);
  void addPlans(FunctionPlans &F, llvm::ArrayRef<DeclId> Ids,
                KernelHints &Hints);
  std::optional<Finding> describe(const FunctionPlans &F, Plan &P,
                                  KernelHints &Hints);
  std::set<GridText> findGrids(const FunctionPlans &F,
                               llvm::ArrayRef<DeclId> Ids) const;
  void addRemark(const FunctionPlans &F, const Refusal &R);
  std::string describeAccess(const Evidence &Access) const;

  const WholeProgram &Program;
  const Options &Opts;
  std::map<TypeId, AlignDecision> Types;
  std::set<TypeId> Advised;
  KernelReasons Reasons;
  Results All;
};

} // namespace

/// "4 x 32-bit loads -> 1 x 128-bit", for each direction of each operand.
static std::string describeTraffic(const Plan &P) {
  std::vector<std::string> Parts;
  for (const Region &R : P.Regions)
    for (const Operand &Op : R.Operands)
      for (auto [Counts, Noun] :
           {std::pair(Op.Loads, "loads"), std::pair(Op.Stores, "stores")})
        if (Counts.NarrowCount > Counts.WideCount)
          Parts.push_back(formatv("{0} x {1}-bit {2} -> {3} x {4}-bit",
                                  Counts.NarrowCount, 8 * Counts.NarrowBytes,
                                  Noun, Counts.WideCount,
                                  8 * Counts.WideBytes));
  std::stable_partition(Parts.begin(), Parts.end(), [](llvm::StringRef Part) {
    return Part.contains("loads");
  });
  constexpr size_t MostParts = 4;
  if (Parts.size() <= MostParts)
    return llvm::join(Parts, ", ");
  return formatv(
      "{0} and {1} more",
      llvm::join(llvm::ArrayRef(Parts).take_front(MostParts - 1), ", "),
      Parts.size() - MostParts + 1);
}

/// The same for each instantiation, where their elements differ.
static std::string describeTraffic(const FunctionPlans &F, const Plan &P) {
  llvm::MapVector<std::string, std::vector<std::string>,
                  std::map<std::string, unsigned>>
      Instances;
  const std::string Own = describeTraffic(P);
  Instances[Own].push_back(F.Instance);
  for (const auto &[Name, Plans] : F.PlansByInstance) {
    auto Same = llvm::find_if(Plans, [&](const Plan &Other) {
      return Other.Id == P.Id && Other.Offset == P.Offset;
    });
    if (Name != F.Instance && Same != Plans.end())
      Instances[describeTraffic(*Same)].push_back(Name);
  }
  if (Own.empty() || Instances.size() == 1)
    return Own;
  std::vector<std::string> Parts;
  for (const auto &[Traffic, Names] : Instances)
    Parts.push_back(formatv(
        "{0} in '{1}'{2}", Traffic.empty() ? "no change" : Traffic,
        Names.front(),
        Names.size() > 1 ? formatv(" and {0} more", Names.size() - 1).str()
                         : ""));
  return llvm::join(Parts, "; ");
}

static bool onlyBatches(const Region &R) {
  return R.Loop && R.Loop->RunBy == Runner::Shared &&
         R.Loop->Among == Team::Alone;
}

static bool onlyHoists(const Region &R) {
  return R.Kind == Region::Form::Staged &&
         llvm::all_of(R.Operands, [](const Operand &Op) {
           return std::max(Op.Loads.ratio(), Op.Stores.ratio()) <= 1;
         });
}

/// Words what a shared loop becomes, given the traffic of its chunks.
static void describeSharing(const Plan &P, Finding &Result) {
  const Region &R = P.Regions.front();
  Result.FixTitle = "Give each thread neighbouring elements";
  if (R.Kind == Region::Form::Chunked) {
    Result.Message =
        "the inner loop runs once for several indices, so " + Result.Message;
    return;
  }
  if (!onlyBatches(R)) {
    Result.Message =
        formatv("the threads of a {0} trade indices, so {1}{2}",
                R.Loop->Among == Team::Warp    ? "warp"
                : R.Loop->Among == Team::Block ? "block"
                                               : "grid",
                Result.Message,
                R.Loop->Reassociates ? "; the sum's rounding may change" : "");
    return;
  }
  llvm::ArrayRef<Cause> Causes = R.Loop->WhyAlone;
  bool NeedsOnlyFlag =
      Causes.size() == 1 && Causes.front().Code == Reason::RoundsDifferently;
  while (!Causes.empty()) {
    Note Why = takeReason(Causes);
    Result.Notes.push_back(
        {Why.Where, "no access is wider, since " + Why.Message +
                        (NeedsOnlyFlag ? ": " + Result.Message : "")});
  }
  Result.FixTitle = "Load several iterations' elements together";
  Result.Message = "the loads of several iterations are issued together";
}

static void promise(const FunctionPlans &F, const Plan &P, Promise &Promised) {
  for (const std::string &Kernel : F.Kernels)
    if (!llvm::is_contained(Promised.Kernels, Kernel))
      Promised.Kernels.push_back(Kernel);
  for (const Region &R : P.Regions)
    for (const Operand &Op : R.Operands) {
      if (onlyBatches(R) || onlyHoists(R) || Op.Facts.IsOnChip) {
        Promised.BatchesLoads |= onlyBatches(R) || onlyHoists(R);
        continue;
      }
      // A compiler narrows a load of which little is used.
      auto Bits = [](const Traffic &T) {
        return T.NarrowCount > T.WideCount
                   ? 8 * std::min<unsigned>(
                             T.WideBytes,
                             llvm::bit_ceil(T.NarrowCount * T.NarrowBytes /
                                            T.WideCount))
                   : 0;
      };
      Promised.LoadBits = std::max(Promised.LoadBits, Bits(Op.Loads));
      Promised.StoreBits = std::max(Promised.StoreBits, Bits(Op.Stores));
    }
}

std::string FindingMaker::describeAccess(const Evidence &Access) const {
  constexpr int64_t Sector = SectorBytes;
  int64_t Bytes = Access.BytesPerThread,
          Stride = Access.IsUniform ? 0 : std::abs(Access.Stride.value_or(0));
  int64_t Used =
      std::min(Sector, Stride == 0 ? Bytes
                                   : Sector * std::min(Bytes, Stride) /
                                         std::min(Stride, Sector));
  std::string Pattern =
      Access.IsUniform || Access.Stride == 0 ? "stride 0 across a warp"
      : Access.Stride
          ? formatv("stride {0} bytes across a warp", *Access.Stride).str()
          : "run-time stride across a warp";
  Origin Known = originOf(Access, Program.Facts);
  std::string Alignment =
      Known.Bits.modulus() == 1
          ? "alignment unknown"
          : formatv("address is {0} modulo {1} ({2})", Known.Bits.remainder(),
                    Known.Bits.modulus(),
                    Known.Declared ? "declared" : "proved")
                .str();
  return formatv("{0}; {1}{2} of 32 bytes used per sector; {3}", Pattern,
                 Access.Stride || Access.IsUniform ? "" : "at least ", Used,
                 Alignment);
}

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
      Instances.emplace(describeAccess(Facts), Name);
    if (Instances.size() < 2)
      Remark.Notes.push_back({Where, describeAccess(*R.Facts)});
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
             describeAccess(Op.Facts)});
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

std::optional<Cause>
FindingMaker::findObstacleToLaunches(llvm::ArrayRef<DeclId> Ids,
                                     KernelText &Text) const {
  for (const DeclId &Id : Ids) {
    auto Own = Program.Launches.Kernels.find(Id);
    if (std::optional<Note> Unseen =
            Program.Launches.findUnseenUse(Id, Program.Facts))
      return Cause{Reason::UnseenUse, Unseen->Where, Unseen->Message};
    if (Own == Program.Launches.Kernels.end())
      return Cause{Reason::NoLaunch};
    const auto &[Grids, Declarations, Launches, Wrapped, Obstacles] =
        Own->second;
    if (!Obstacles.empty())
      return Cause{Obstacles.begin()->second, Obstacles.begin()->first};
    if (Launches.empty())
      return Cause{Reason::NoLaunch};
    llvm::set_union(Text.Declarations, Declarations);
    llvm::set_union(Text.Launches, Launches);
  }
  std::set<ListEnd> Edited = Text.Declarations;
  for (const Launch &L : Text.Launches)
    Edited.insert(L.Arguments);
  for (const ListEnd &End : Edited)
    if (!Program.Chosen.mayEdit(Check::Widen, End.Where.File))
      return Cause{Reason::UnseenUse, End.Where,
                   "it would change a file that is not to be edited"};
  if (auto Twice = llvm::adjacent_find(Text.Launches,
                                       [](const Launch &A, const Launch &B) {
                                         return A.Arguments.Where ==
                                                B.Arguments.Where;
                                       });
      Twice != Text.Launches.end())
    return Cause{Reason::LaunchesDiffer, Twice->Arguments.Where};
  std::set<Location> Own;
  for (const Launch &L : Text.Launches)
    Own.insert(L.Arguments.Where);
  for (const auto &[Id, Other] : Program.Launches.Kernels)
    for (const Launch &L : Other.Launches)
      if (Own.contains(L.Arguments.Where) && !llvm::is_contained(Ids, Id))
        return Cause{Reason::LaunchIsShared, L.Arguments.Where};
  return std::nullopt;
}

bool FindingMaker::addWidened(FunctionPlans &F, llvm::ArrayRef<DeclId> Ids,
                              KernelHints &Hints) {
  Plan &P = *F.Widened;
  KernelText Text;
  std::optional<Cause> Obstacle = findObstacleToLaunches(Ids, Text);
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
      return !IsFree || !L.GrowsWithProblem;
    });
  } else if (Obstacle) {
    // The user asked for this check, so its reason is shown in any case.
    addRemark(F, {Check::Widen, P.Offset, F.Name, {*Obstacle}});
    Reasons.addUnwidened(F, Ids, Obstacle);
    return false;
  }
  std::optional<Finding> Result = describe(F, P, Hints);
  if (!Result)
    return false;
  bool IsFixed = !Result->Edits.empty();
  if (IsFixed) {
    llvm::append_range(
        Result->Edits,
        spellLaunches(Text, Body.Text.Loop.Grid, F.WidenedBy, Program.Sources));
    for (const Launch &L : Text.Launches) {
      Text.Declarations.insert(L.Arguments);
      Result->Notes.push_back({{L.Arguments.Where.File, L.Grid.Begin},
                               "this launch's grid shrinks with it"});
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

/// Whether it is a grid-stride loop, and each launch that is in sight has a
/// grid that grows with the problem.
static bool hasThreadPerElement(const Plan &P, llvm::ArrayRef<DeclId> Ids,
                                const LaunchSummary &Launches) {
  bool IsLaunched = false;
  for (const DeclId &Id : Ids)
    if (auto Own = Launches.Kernels.find(Id); Own != Launches.Kernels.end())
      for (const Launch &Each : Own->second.Launches) {
        if (!Each.GrowsWithProblem)
          return false;
        IsLaunched = true;
      }
  return IsLaunched && llvm::all_of(P.Regions, [](const Region &R) {
           return R.Loop && R.Loop->SpansGrid;
         });
}

/// Those of the launches that start no other kernel.
std::set<GridText> FindingMaker::findGrids(const FunctionPlans &F,
                                           llvm::ArrayRef<DeclId> Ids) const {
  std::set<GridText> Own, Others;
  for (const auto &[Id, Text] : Program.Launches.Kernels) {
    bool IsFree = llvm::is_contained(Ids, Id) &&
                  !llvm::is_contained(llvm::make_second_range(Text.Obstacles),
                                      Reason::TiedToClusters);
    llvm::set_union(IsFree ? Own : Others, Text.Grids);
  }
  // Another file may be of a program with another kernel of this name.
  std::erase_if(Own, [&](const GridText &Grid) {
    return Grid.Where.File != F.Where.File || Others.contains(Grid);
  });
  return Own;
}

static void addThinning(const Plan &P, const std::set<GridText> &Grids,
                        Finding &Fix) {
  const Operand &Leader = P.Regions.front().Operands.front();
  unsigned Elements =
      std::max(Leader.Loads.NarrowCount, Leader.Stores.NarrowCount);
  for (const GridText &Grid : Grids) {
    Fix.Id = Check::Widen;
    llvm::append_range(Fix.Edits, spellThinning(Grid, Elements));
    Fix.Notes.push_back({Grid.Where, "this launch's grid shrinks with it"});
    if (Grid.IncludeAt)
      Fix.IncludeAt.push_back({Grid.Where.File, *Grid.IncludeAt});
  }
}

void FindingMaker::addPlans(FunctionPlans &F, llvm::ArrayRef<DeclId> Ids,
                            KernelHints &Hints) {
  std::set<GridText> Grids =
      F.SuitsAnyGrid ? findGrids(F, Ids) : std::set<GridText>();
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
