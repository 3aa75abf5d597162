// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Tries the strategies on one variant of a function, in their order.

#include "PlanFunction.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "llvm/Support/CommandLine.h"
#include <mutex>

using namespace clang;

namespace cuda_vectorize {

namespace {

enum class Dumped : uint8_t { Traces, Plans };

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
  void planSharedLoops(const Planner &Whole);
  void dropOneThreadPlans(const Planner &P);
  void planAccesses(Planner &P);
  void planUnwanted(const Trace &T);
  using Widener = Obstacles (*)(Planner &, const Iteration &, FunctionPlans &);
  std::optional<Obstacles> widenByIndex(const Trace &T, Widener Strategy,
                                        FunctionPlans &Into) const;
  Obstacles widenByProbes(const Trace &T, FunctionPlans &Into) const;
  Obstacles widen(const Trace &T);
  void planKernel(const Planner &P);
  void planUnderLaunchers(const FunctionDecl &Body);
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

void refuseWhole(FunctionPlans &Result, const std::optional<Cause> &Why) {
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
void FunctionPlanner::planSharedLoops(const Planner &Whole) {
  const FunctionDecl &Function = *Whole.T.Function;
  if (!Opts.enables(Check::BlockLoop))
    return;
  if (Opts.FindsReasons)
    llvm::append_range(Result.Refusals, explainOtherLoops(Whole));
  if (!anyNode(Function.getBody(), [&](const Stmt *S) {
        return isa<CXXForRangeStmt>(S) || matchSharedLoop(*S, Src.context());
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
  if (Opts.FindsReasons)
    llvm::append_range(Result.Refusals, explainLostLoops(P));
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
    Result.ShrinksFrom = Probed.ShrinksFrom;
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
  // The advice for a kernel with a shared loop is about that loop.
  auto IsSharedLoop = [&](const Obstacle &Each) {
    return Each.Code == Reason::HasInnerLoop &&
           llvm::any_of(Result.Refusals, [&](const Refusal &R) {
             return R.Id == Check::BlockLoop && R.Offset == P.offsetOf(Each.At);
           });
  };
  if (!Found.empty() && llvm::none_of(Found, IsSharedLoop))
    Result.Refusals.push_back({Check::Widen,
                               Src.locate(P.T.Function->getLocation()).Offset,
                               Result.Name, P.causesOf(Found)});
}

void FunctionPlanner::planUnderLaunchers(const FunctionDecl &Body) {
  const std::vector<LauncherCall> Calls = findLauncherCalls(Body, Src);
  if (Calls.empty() || !Result.Plans.empty())
    return;
  CallerGuesses Unused;
  TraceOptions ByIndex = TraceOpts;
  ByIndex.ThreadIndex = Body.getParamDecl(0);
  ByIndex.OwnsThis = !isLambdaCallOperator(&Body);
  const std::optional<Trace> T = traceFunction(Body, Src, Unused, ByIndex);
  Planner P(*T, Src, Opts, MakeScribe);
  const Obstacles Found = planLaunchedBody(P, Calls);
  if (Found.empty()) {
    Result.Plans = P.Writer->assemble(std::move(P.Drafts));
    Result.Refusals.clear();
    // Other kernels that call a functor gain nothing.
    std::unique_ptr<MangleContext> Mangler(Src.context().createMangleContext());
    Result.Kernels.clear();
    Result.KernelIds.clear();
    for (const LauncherCall &Each : Calls) {
      Result.Kernels.insert(mangledNameOf(*Each.Kernel, *Mangler));
      Result.KernelIds.insert(idOfKernel(*Each.Kernel, Src));
    }
  } else if (Opts.FindsReasons) {
    Result.Refusals.push_back(
        {Check::Widen, Result.Where.Offset,
         ByIndex.OwnsThis ? "this functor" : "this lambda", P.causesOf(Found)});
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
    return planSharedLoops(P);
  Result.Plans = planSites(P);
  Result.Refusals = explainLeftovers(P, Result.Plans);
  if (!P.Contested.empty()) {
    Planner Rival(P.T, Src, Opts, MakeScribe);
    Rival.Reserved = P.Contested;
    Result.RowsFirst = planSites(Rival);
  }
  planSharedLoops(P);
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
  Result.Discarded = P.discardedBranches();
  Result.TakesClasses = argumentsOf(*T.Function).Kind == Variation::Anything;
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
    planUnderLaunchers(*T.Function);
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

void planFunction(const Trace &T, const Source &Src, const Options &Opts,
                  ScribeMaker MakeScribe, TraceOptions TraceOpts,
                  UnitMemory &Unit, FunctionPlans &Result) {
  FunctionPlanner(Src, Opts, MakeScribe, TraceOpts, Unit, Result).plan(T);
}

} // namespace cuda_vectorize
