// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces and plans each device function of a unit.

#include "Planner.h"
#include "cuda-vectorize/Analysis/DeadCode.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Stamps.h"
#include "cuda-vectorize/Plan/Planning.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "llvm/Support/CommandLine.h"
#include <mutex>

using namespace clang;

namespace cuda_vectorize {

static bool hasRestrictParameter(const FunctionDecl *Kernel) {
  return llvm::any_of(Kernel->parameters(), [](const ParmVarDecl *Parameter) {
    return Parameter->getType().isRestrictQualified();
  });
}

/// Whether `cuvec::` would name something of the project's own there.
static bool hidesHelpers(const FunctionDecl &Function) {
  ASTContext &Context = Function.getASTContext();
  auto Name = Context.Idents.find("cuvec");
  if (Name == Context.Idents.end())
    return false;
  for (const DeclContext *In = Function.getDeclContext(); In;
       In = In->getParent())
    if (In->isLookupContext() && !In->isTransparentContext())
      for (const NamedDecl *Found : In->lookup(Name->second))
        if (!In->isTranslationUnit() || !isa<NamespaceDecl>(Found))
          return true;
  return llvm::any_of(Function.decls(), [&](const Decl *Local) {
    const auto *Named = dyn_cast<NamedDecl>(Local);
    return Named && !isa<ValueDecl>(Named) &&
           Named->getIdentifier() == Name->second;
  });
}

namespace {

enum class Dumped : uint8_t { Traces, Plans };

/// What the functions of a unit learn from each other.
struct UnitMemory {
  CallerGuesses Callers;
  Precedents Siblings;
};

/// Plans one variant of a function.
class FunctionPlanner {
public:
  FunctionPlanner(const Source &Src, const Options &Opts,
                  ScribeMaker MakeScribe, TraceOptions TraceOpts,
                  UnitMemory &Unit, FunctionPlans &Result)
      : Src(Src), Opts(Opts), MakeScribe(MakeScribe), TraceOpts(TraceOpts),
        Unit(Unit), Result(Result) {}

  void plan(const Trace &T);

private:
  std::vector<Plan> planSites(Planner &P) const;
  void planSharedLoops(const FunctionDecl &Function);
  void dropOneThreadPlans(const Planner &P);
  void planAccesses(Planner &P);
  void planUnwanted(const Trace &T);
  using Widener = Obstacles (*)(Planner &, const Iteration &, FunctionPlans &);
  std::optional<Obstacles> widenByIndex(const Trace &T, Widener Strategy,
                                        FunctionPlans &Into) const;
  Obstacles widenByProbes(const Trace &T, FunctionPlans &Into) const;
  Obstacles widen(const Trace &T);
  void planKernel(const Planner &P);
  void planLambda(const FunctionDecl &Body);
  void dump(const Trace &T) const;

  const Source &Src;
  const Options &Opts;
  ScribeMaker MakeScribe;
  TraceOptions TraceOpts;
  UnitMemory &Unit;
  FunctionPlans &Result;
};

} // namespace

static llvm::cl::bits<Dumped>
    Dump("dump", llvm::cl::Hidden, llvm::cl::CommaSeparated,
         llvm::cl::desc("Print what each function becomes, on standard error"),
         llvm::cl::values(clEnumValN(Dumped::Traces, "trace", "its accesses"),
                          clEnumValN(Dumped::Plans, "plan", "its plans")));

static void refuseWhole(FunctionPlans &Result,
                        const std::optional<Cause> &Why) {
  if (Why)
    Result.Refusals.push_back({.Offset = Result.Where.Offset,
                               .Subject = Result.Name,
                               .Causes = {*Why}});
}

std::vector<Plan> FunctionPlanner::planSites(Planner &P) const {
  for (const Block &B : P.T.Blocks) {
    if (Opts.enables(Check::RowLoop))
      planRowLoop(P, B);
    planGroups(P, B);
  }
  if (Opts.enables(Check::Strided) && Opts.Spelling == Style::Helper)
    for (const Block &B : P.T.Blocks)
      planProbedLoop(P, B);
  if (Opts.enables(Check::Struct) || Opts.enables(Check::AlignType))
    planCopies(P);
  if (Opts.Spelling == Style::Helper && P.T.VectorizedRoots.empty())
    for (const Block &B : P.T.Blocks)
      planHoists(P, B);
  P.dropDraftsBesideLeftovers();
  if (Opts.enables(Check::Strided))
    planGathers(P);
  return P.Writer->assemble(std::move(P.Drafts));
}

/// A plan within such a loop keeps it, and one around it gives way.
void FunctionPlanner::planSharedLoops(const FunctionDecl &Function) {
  if (!Opts.enables(Check::BlockLoop) ||
      !anyNode(Function.getBody(), [&](const Stmt *S) {
        return isa<CXXForRangeStmt>(S) || matchStridingLoop(*S, Src.context());
      }))
    return;
  TraceOptions ByLanes = TraceOpts;
  ByLanes.FollowsLanes = true;
  std::optional<Trace> T = traceFunction(Function, Src, Unit.Callers, ByLanes);
  if (!T)
    return;
  SmallVector<std::vector<Plan> *> Alternatives{&Result.Plans};
  if (Result.RowsFirst)
    Alternatives.push_back(&*Result.RowsFirst);
  std::vector<Span> Taken;
  for (const std::vector<Plan> *Plans : Alternatives)
    for (const Plan &Each : *Plans)
      for (const Region &R : Each.Regions)
        Taken.push_back(R.Extent);

  Planner P(*T, Src, Opts, MakeScribe);
  for (const Block &B : T->Blocks)
    if (std::optional<Refusal> Refused = planSharedLoop(
            P, B, Taken,
            TraceOpts.IsForOneInstantiation ? &Unit.Siblings : nullptr);
        Refused && Opts.FindsReasons)
      Result.Refusals.push_back(std::move(*Refused));
  Result.SuitsAnyGrid = Result.Covers == Variation::None &&
                        Opts.enables(Check::Widen) && suitsAnyGrid(P);
  for (const Plan &Loop : P.Writer->assemble(std::move(P.Drafts))) {
    auto Overlaps = [&](Span Text) {
      return llvm::any_of(Loop.Regions, [&](const Region &R) {
        return R.Extent.overlaps(Text);
      });
    };
    llvm::erase_if(Result.Refusals, [&](const Refusal &R) {
      return Overlaps({R.Offset, R.Offset + 1});
    });
    for (std::vector<Plan> *Plans : Alternatives) {
      llvm::erase_if(*Plans, [&](const Plan &Other) {
        return llvm::any_of(
            Other.Regions, [&](const Region &R) { return Overlaps(R.Extent); });
      });
      Plans->push_back(Loop);
    }
  }
}

/// Nothing for a kernel that is not one iteration.
std::optional<Obstacles>
FunctionPlanner::widenByIndex(const Trace &T, Widener Strategy,
                              FunctionPlans &Into) const {
  std::optional<Iteration> It = findKernelIteration(T, Src);
  if (!It || !keepsIndex(T, *It))
    return std::nullopt;
  CallerGuesses Unused;
  TraceOptions ByIndex = TraceOpts;
  ByIndex.ThreadIndex = It->Index;
  ByIndex.FollowsLanes = Strategy == planProbedKernel;
  std::optional<Trace> Again = traceFunction(*T.Function, Src, Unused, ByIndex);
  It = Again ? findKernelIteration(*Again, Src) : std::nullopt;
  if (!It || It->Index != ByIndex.ThreadIndex ||
      It->RunBy == (ByIndex.FollowsLanes ? Runner::FlatLaunch : Runner::Ranked))
    return std::nullopt;
  Planner P(*Again, Src, Opts, MakeScribe);
  return Strategy(P, *It, Into);
}

/// An index makes for less code and fewer tests than the threads' positions.
Obstacles FunctionPlanner::widenByProbes(const Trace &T,
                                         FunctionPlans &Into) const {
  CallerGuesses Unused;
  TraceOptions ByLanes = TraceOpts;
  ByLanes.FollowsLanes = true;
  const std::optional<Trace> Own =
      traceFunction(*T.Function, Src, Unused, ByLanes);
  if (!Own)
    return {};
  const std::optional<Obstacles> Found =
      widenByIndex(*Own, planProbedKernel, Into);
  const std::optional<Iteration> It = findThreadIteration(*Own);
  if (Into.Widened || !It)
    return Found.value_or(Obstacles());
  const bool IsIndexInTheWay =
      !Found || llvm::all_of(*Found, [](const Obstacle &Each) {
        return llvm::is_contained({Reason::UsesGeometry, Reason::UsesPosition,
                                   Reason::BoundInMemory,
                                   Reason::CarriesVariable, Reason::TextInMacro,
                                   Reason::NotAtIndex, Reason::NoRow},
                                  Each.Code);
      });
  if (!IsIndexInTheWay)
    return *Found;
  Planner P(*Own, Src, Opts, MakeScribe);
  const Obstacles ByThreads = planProbedKernel(P, *It, Into);
  // With no array along its threads, the kernel is of another kind.
  const bool HasNoRow = llvm::any_of(ByThreads, [](const Obstacle &Each) {
    return Each.Code == Reason::NoRow;
  });
  return !Into.Widened && (Found || HasNoRow) ? Found.value_or(Obstacles())
                                              : ByThreads;
}

/// The accesses that a plan makes wide, and the divisions that it saves.
static size_t countGains(const std::optional<Plan> &Widened) {
  if (!Widened)
    return 0;
  const Region &Body = Widened->Regions.front();
  size_t Gains = Body.Text.Loop.Divisors.size();
  for (const Operand &Op : Body.Operands)
    Gains += Op.Loads.WideCount + Op.Stores.WideCount ? Op.Text.Uses.size() : 0;
  return Gains;
}

static bool hasMacroHeader(const Trace &T) {
  return T.Blocks.front().Steps.back().Statement->getBeginLoc().isMacroID();
}

/// Rows are tested once for the whole kernel, and cursors for each chunk.
Obstacles FunctionPlanner::widen(const Trace &T) {
  if (!T.VectorizedRoots.empty())
    return {};
  const std::optional<Obstacles> ByRows = widenByIndex(T, planWidening, Result);
  size_t Best = countGains(Result.Widened);
  // As a shared loop it takes any alignment, and launches that are not seen.
  for (const Plan &Each : Result.Plans)
    if (const std::optional<LoopPlan> &Loop = Each.Regions.front().Loop;
        Loop && Loop->Among == Team::Grid) {
      Best = std::max(Best, countGains(Each));
      if (Result.Widened && hasMacroHeader(T))
        Result.Widened.reset();
    }
  FunctionPlans Probed;
  const Obstacles ByProbes = widenByProbes(T, Probed);
  if (countGains(Probed.Widened) > Best ||
      (Probed.WidenedBy && Result.Widened && !Result.WidenedBy &&
       !T.Function->isTemplateInstantiation())) {
    Result.Widened = std::move(Probed.Widened);
    Result.WidenedBy = Probed.WidenedBy;
    return ByProbes;
  }
  return ByRows && (Result.Widened || ByRows->empty() || ByProbes.empty())
             ? *ByRows
             : ByProbes;
}

void FunctionPlanner::planKernel(const Planner &P) {
  Obstacles Found = widen(P.T);
  if (!Opts.FindsReasons || (Result.Widened && Result.WidenedBy))
    return;
  Found = explainNotWidened(P, std::move(Found));
  if (!Found.empty())
    Result.Refusals.push_back({Check::Widen,
                               Src.locate(P.T.Function->getLocation()).Offset,
                               Result.Name, P.causesOf(Found)});
}

void FunctionPlanner::planLambda(const FunctionDecl &Body) {
  const std::optional<LauncherCall> Launcher = findLauncherCall(Body, Src);
  if (!Launcher || !Result.Plans.empty())
    return;
  CallerGuesses Unused;
  TraceOptions ByIndex = TraceOpts;
  ByIndex.ThreadIndex = Body.getParamDecl(0);
  const std::optional<Trace> T = traceFunction(Body, Src, Unused, ByIndex);
  Planner P(*T, Src, Opts, MakeScribe);
  const Obstacles Found = planLaunchedLambda(P, *Launcher);
  if (Found.empty()) {
    Result.Plans = P.Writer->assemble(std::move(P.Drafts));
    Result.Refusals.clear();
  } else if (Opts.FindsReasons) {
    Result.Refusals.push_back(
        {Check::Widen, Result.Where.Offset, "this lambda", P.causesOf(Found)});
  }
}

void FunctionPlanner::dropOneThreadPlans(const Planner &P) {
  const std::vector<Span> Lonely = findOneThreadCode(P);
  auto IsLonely = [&](unsigned Offset) {
    return llvm::any_of(
        Lonely, [&](Span Text) { return Text.contains({Offset, Offset}); });
  };
  auto GainsNothing = [&](const Plan &Each) {
    return llvm::all_of(Each.Regions, [&](const Region &R) {
      return IsLonely(R.Extent.Begin);
    });
  };
  for (Refusal &R : Result.Refusals)
    if (IsLonely(R.Offset) && isBlocker(R.Causes.front().Code))
      R.Causes = {{Reason::OneThread}};
  for (const Plan &Each : Result.Plans)
    if (GainsNothing(Each))
      Result.Refusals.push_back(
          {Each.Id, Each.Offset, "this access", {{Reason::OneThread}}});
  llvm::erase_if(Result.Plans, GainsNothing);
  if (Result.RowsFirst)
    llvm::erase_if(*Result.RowsFirst, GainsNothing);
}

void FunctionPlanner::planAccesses(Planner &P) {
  if (Src.isInDefinition())
    return planSharedLoops(*P.T.Function);
  Result.Plans = planSites(P);
  Result.Refusals = explainLeftovers(P, Result.Plans);
  if (!P.Contested.empty()) {
    Planner Rival(P.T, Src, Opts, MakeScribe);
    Rival.Reserved = P.Contested;
    Result.RowsFirst = planSites(Rival);
  }
  planSharedLoops(*P.T.Function);
  if (!Result.Plans.empty() || Result.RowsFirst || Opts.FindsReasons)
    dropOneThreadPlans(P);
}

/// A kernel's verdict does not depend on which checks are on, but for the flag.
void FunctionPlanner::planUnwanted(const Trace &T) {
  Options All = Opts;
  All.Checks.insert(
      {Check::Strided, Check::Struct, Check::RowLoop, Check::BlockLoop});
  if (All.Checks == Opts.Checks)
    return;
  FunctionPlans WithAll;
  Planner P(T, Src, All, MakeScribe);
  FunctionPlanner(Src, All, MakeScribe, TraceOpts, Unit, WithAll)
      .planAccesses(P);
  Result.Refusals = std::move(WithAll.Refusals);
  for (Plan &Each : WithAll.Plans)
    if (!Opts.enables(Each.Id))
      Result.Unwanted.push_back(std::move(Each));
}

void FunctionPlanner::plan(const Trace &T) {
  Planner P(T, Src, Opts, MakeScribe);
  planAccesses(P);
  if (Opts.FindsReasons)
    planUnwanted(T);
  if (Src.isInDefinition()) {
    if (Opts.FindsReasons && Result.Plans.empty() && Result.Refusals.empty())
      refuseWhole(Result, explainUneditable(T, Src));
    return dump(T);
  }
  for (const Event &E : T.Events)
    if (E.What == Event::Kind::Barrier)
      Result.Barriers.insert(P.offsetOf(E.Loc));
  if (Opts.enables(Check::Widen))
    planLambda(*T.Function);
  if (T.Function->hasAttr<CUDAGlobalAttr>()) {
    // The summary counts the kernels that it would suit, even when it is off.
    if (Opts.enables(Check::Widen) || !Opts.IsLoneUnit)
      planKernel(P);
    if (Opts.enables(Check::Streaming) || Opts.enables(Check::ReadOnly) ||
        Opts.enables(Check::Texture))
      Result.CacheUses = {describeCacheUse(P)};
  }
  dump(T);
}

void FunctionPlanner::dump(const Trace &T) const {
  static std::mutex Output;
  std::scoped_lock Lock(Output);
  if (Dump.isSet(Dumped::Traces))
    T.dump(llvm::errs(), Src);
  if (Dump.isSet(Dumped::Plans))
    Result.dump(llvm::errs());
}

std::optional<Cause> whyNoInclude(const IncludePlace &Include) {
  if (Include.IsNested)
    return Cause{Reason::IncludedInScope};
  if (!Include.ClashingMacro.empty())
    return Cause{Reason::MacroClashes, {}, Include.ClashingMacro};
  return std::nullopt;
}

static std::optional<Cause> whyOffLimits(const FunctionDecl &Function,
                                         bool IsTraced,
                                         const IncludePlace &Include,
                                         const Source &Src, Style Spelling) {
  if (!IsTraced && argumentsOf(Function).HasPack)
    return Cause{Reason::ExpandsPack};
  if (!IsTraced)
    return Cause{Reason::Untraceable, {}, std::to_string(MaxNesting)};
  if (Src.isInDefinition() && !Src.hasAllIncluders() &&
      !Src.manager().isInMainFile(Src.place(Function.getLocation())))
    return Cause{Reason::OtherExpansions};
  if (Spelling == Style::Cast)
    return std::nullopt;
  if (hidesHelpers(Function))
    return Cause{Reason::HelpersHidden};
  return whyNoInclude(Include);
}

static FunctionPlans identify(const DeviceFunction &Device, const Source &Src,
                              MangleContext &Mangler) {
  const FunctionDecl &Function = *Device.Definition;
  FunctionPlans Result{.Where = Src.locate(Function.getBody()->getBeginLoc()),
                       .Name = Function.getNameAsString(),
                       .Id = idOf(Function, Src)};
  llvm::raw_string_ostream Instance(Result.Instance);
  const auto *Owner =
      dyn_cast<ClassTemplateSpecializationDecl>(Function.getDeclContext());
  if (Owner) {
    Owner->getNameForDiagnostic(Instance, Src.context().getPrintingPolicy(),
                                /*Qualified=*/false);
    Instance << "::";
  }
  Function.getNameForDiagnostic(Instance, Src.context().getPrintingPolicy(),
                                /*Qualified=*/false);
  for (const FunctionDecl *Kernel : Device.Kernels) {
    Result.Kernels.insert(mangledNameOf(*Kernel, Mangler));
    Result.KernelIds.insert(idOfKernel(*Kernel, Src));
  }
  return Result;
}

static std::vector<FunctionPlans> planFunctions(const Source &Src,
                                                const Options &Opts,
                                                ScribeMaker MakeScribe,
                                                UnitMemory &Unit) {
  std::unique_ptr<MangleContext> Mangler(Src.context().createMangleContext());
  std::vector<FunctionPlans> All;
  Instantiations Templates(Src, Opts.WholeProgram);
  bool HasAsserts = !Src.context().Idents.get("NDEBUG").hasMacroDefinition();
  const std::vector<DeviceFunction> Functions = findDeviceFunctions(Src);
  const auto Uncalled = findUncalled(Src, Functions);
  for (const DeviceFunction &Device : Functions) {
    const auto &[Function, Kernels] = Device;
    if (isFromToolchain(*Function))
      continue;
    const Stmt *Body = Function->getBody();
    FileID Stamp = stampOf(*Function, Src);
    if ((Body->getBeginLoc().isMacroID() && Stamp.isInvalid()) ||
        !Src.isInProject(Body->getBeginLoc()) ||
        Src.buildsAt(Body->getBeginLoc()).mayBeConstexpr(*Function)) {
      // It is not edited, but tells what its callees are passed.
      std::optional<Trace> T = traceFunction(*Function, Src, Unit.Callers,
                                             {.IsForOneInstantiation = true});
      if (!Opts.FindsReasons)
        continue;
      FunctionPlans &Result = All.emplace_back(identify(Device, Src, *Mangler));
      Result.IsOffLimits = true;
      refuseWhole(
          Result,
          T ? explainUneditable(*T, Src)
            : Cause{Reason::Untraceable, {}, std::to_string(MaxNesting)});
      continue;
    }
    // A kernel is where its macro is used, and its text where that is defined.
    FunctionPlans Common = identify(Device, Src, *Mangler);
    auto View = Src.lookInto(Stamp);
    IncludePlace Include = findIncludePlace(*Function, Src);
    Common.Where = Src.locate(Body->getBeginLoc());
    Common.MayRunAnyway =
        Src.manager().isInMainFile(Src.place(Body->getBeginLoc())) &&
        !Uncalled.contains(Function);
    Common.IncludeAt = Include.Offset;
    Common.Covers = argumentsOf(*Function).Kind;
    Common.HasAllInstantiations = Templates.areAllSeen(*Function);
    Common.MustNotAssert =
        HasAsserts && llvm::any_of(Kernels, hasRestrictParameter);

    auto AddPlans = [&](TraceOptions TraceOpts) {
      FunctionPlans &Result = All.emplace_back(Common);
      if (TraceOpts.IsForOneInstantiation)
        Result.Covers = Variation::None;
      std::optional<Trace> T =
          traceFunction(*Function, Src, Unit.Callers, TraceOpts);
      std::optional<Cause> Why =
          whyOffLimits(*Function, T.has_value(), Include, Src, Opts.Spelling);
      Result.IsOffLimits = Why.has_value();
      if (!Result.IsOffLimits)
        FunctionPlanner(Src, Opts, MakeScribe, TraceOpts, Unit, Result)
            .plan(*T);
      else if (Opts.FindsReasons)
        refuseWhole(Result, Why);
    };
    AddPlans({});
    if (Common.HasAllInstantiations)
      AddPlans({.IsForOneInstantiation = true});
  }
  for (const Location &Where : findUnseenStamps(Src))
    All.push_back({.Where = Where, .IsOffLimits = true});
  return All;
}

std::vector<FunctionPlans> planUnit(const Source &Src, const Options &Opts,
                                    ScribeMaker MakeScribe) {
  UnitMemory Unit;
  std::vector<FunctionPlans> All = planFunctions(Src, Opts, MakeScribe, Unit);
  if (!Unit.Siblings.HaveChanged)
    return All;
  Unit.Callers.clear();
  return planFunctions(Src, Opts, MakeScribe, Unit);
}

} // namespace cuda_vectorize
