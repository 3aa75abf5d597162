// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces and plans each device function of a unit.

#include "Planner.h"
#include "cuda-vectorize/Plan/Planning.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "llvm/Support/CommandLine.h"
#include <mutex>

using namespace clang;

namespace cuda_vectorize {

static std::string mangledNameOf(const FunctionDecl &Kernel,
                                 MangleContext &Mangler) {
  if (!Mangler.shouldMangleDeclName(&Kernel))
    return Kernel.getNameAsString();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Mangler.mangleName(GlobalDecl(&Kernel, KernelReferenceKind::Kernel), Out);
  return Name;
}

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

/// Plans one variant of a function.
class FunctionPlanner {
public:
  FunctionPlanner(const Source &Src, const Options &Opts,
                  ScribeMaker MakeScribe, TraceOptions TraceOpts,
                  FunctionPlans &Result)
      : Src(Src), Opts(Opts), MakeScribe(MakeScribe), TraceOpts(TraceOpts),
        Result(Result) {}

  void plan(const Trace &T);

private:
  std::vector<Plan> planSites(Planner &P) const;
  void planKernel(const Planner &P);

  const Source &Src;
  const Options &Opts;
  ScribeMaker MakeScribe;
  TraceOptions TraceOpts;
  FunctionPlans &Result;
};

} // namespace

static llvm::cl::bits<Dumped>
    Dump("dump", llvm::cl::Hidden, llvm::cl::CommaSeparated,
         llvm::cl::desc("Print what each function becomes, on standard error"),
         llvm::cl::values(clEnumValN(Dumped::Traces, "trace", "its accesses"),
                          clEnumValN(Dumped::Plans, "plan", "its plans")));

std::vector<Plan> FunctionPlanner::planSites(Planner &P) const {
  for (const Block &B : P.T.Blocks) {
    if (Opts.enables(Check::RowLoop))
      planRowLoop(P, B);
    planGroups(P, B);
  }
  if (Opts.enables(Check::Struct) || Opts.enables(Check::AlignType))
    planCopies(P);
  return P.Writer->assemble(std::move(P.Drafts));
}

void FunctionPlanner::planKernel(const Planner &P) {
  const FunctionDecl &Kernel = *P.T.Function;
  std::optional<Iteration> It = P.T.VectorizedRoots.empty()
                                    ? findKernelIteration(P.T, Src)
                                    : std::nullopt;
  if (!It)
    return;
  Obstacles Found{{Reason::ChangesIndex, It->Index->getLocation()}};
  if (keepsIndex(P.T, *It)) {
    CallerGuesses Unused;
    TraceOpts.ThreadIndex = It->Index;
    std::optional<Trace> ByIndex =
        traceFunction(Kernel, Src, Unused, TraceOpts);
    It = ByIndex ? findKernelIteration(*ByIndex, Src) : std::nullopt;
    if (!It || It->Index != TraceOpts.ThreadIndex)
      return;
    Planner Widening(*ByIndex, Src, Opts, MakeScribe);
    Found = planWidening(Widening, *It, Result);
  }
  if (!Found.empty() && Opts.Explain && Opts.enables(Check::Widen))
    Result.Refusals.push_back({Check::Widen,
                               Src.locate(Kernel.getLocation()).Offset,
                               Result.Name, P.causesOf(Found)});
}

void FunctionPlanner::plan(const Trace &T) {
  Planner P(T, Src, Opts, MakeScribe);
  Result.Plans = planSites(P);
  Result.Refusals = explainLeftovers(P, Result.Plans);
  if (!P.Contested.empty()) {
    Planner Rival(T, Src, Opts, MakeScribe);
    Rival.Reserved = P.Contested;
    Result.RowsFirst = planSites(Rival);
  }
  for (const Event &E : T.Events)
    if (E.What == Event::Kind::Barrier)
      Result.Barriers.insert(P.offsetOf(E.Loc));
  if (T.Function->hasAttr<CUDAGlobalAttr>()) {
    // The summary counts the kernels that it would suit, even when it is off.
    if (Opts.enables(Check::Widen) || !Opts.IsLoneUnit)
      planKernel(P);
    if (Opts.Explain || Opts.enables(Check::Streaming) ||
        Opts.enables(Check::ReadOnly) || Opts.enables(Check::Texture))
      Result.CacheUses = {describeCacheUse(P)};
  }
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
                                         Style Spelling) {
  if (!IsTraced && argumentsOf(Function).HasPack)
    return Cause{Reason::ExpandsPack};
  if (!IsTraced)
    return Cause{Reason::Untraceable, {}, std::to_string(MaxNesting)};
  if (Spelling == Style::Cast)
    return std::nullopt;
  if (hidesHelpers(Function))
    return Cause{Reason::HelpersHidden};
  return whyNoInclude(Include);
}

std::vector<FunctionPlans> planUnit(const Source &Src, const Options &Opts,
                                    ScribeMaker MakeScribe) {
  std::unique_ptr<MangleContext> Mangler(Src.context().createMangleContext());
  std::vector<FunctionPlans> All;
  CallerGuesses Callers;
  Instantiations Templates(Src, Opts.WholeProgram);
  bool HasAsserts = !Src.context().Idents.get("NDEBUG").hasMacroDefinition();
  for (const auto &[Function, Kernels] : findDeviceFunctions(Src)) {
    const Stmt *Body = Function->getBody();
    if (Body->getBeginLoc().isMacroID() || Function->isConstexpr() ||
        !Src.isInProject(Body->getBeginLoc())) {
      // It is not edited, but tells what its callees are passed.
      traceFunction(*Function, Src, Callers, {.IsForOneInstantiation = true});
      continue;
    }
    IncludePlace Include = findIncludePlace(*Function, Src);
    FunctionPlans Common{
        .Where = Src.locate(Body->getBeginLoc()),
        .Name = Function->getNameAsString(),
        .Id = idOf(*Function, Src),
        .IsInMainFile = Src.manager().isInMainFile(Body->getBeginLoc()),
        .IncludeAt = Include.Offset,
        .Covers = argumentsOf(*Function).Kind,
        .HasAllInstantiations = Templates.areAllSeen(*Function),
        .MustNotAssert =
            HasAsserts && llvm::any_of(Kernels, hasRestrictParameter)};
    for (const FunctionDecl *Kernel : Kernels)
      Common.Kernels.insert(mangledNameOf(*Kernel, *Mangler));

    auto AddPlans = [&](TraceOptions TraceOpts) {
      FunctionPlans &Result = All.emplace_back(Common);
      if (TraceOpts.IsForOneInstantiation)
        Result.Covers = Variation::None;
      std::optional<Trace> T =
          traceFunction(*Function, Src, Callers, TraceOpts);
      std::optional<Cause> Why =
          whyOffLimits(*Function, T.has_value(), Include, Opts.Spelling);
      Result.IsOffLimits = Why.has_value();
      if (!Result.IsOffLimits)
        FunctionPlanner(Src, Opts, MakeScribe, TraceOpts, Result).plan(*T);
      else if (Opts.Explain)
        Result.Refusals.push_back({.Offset = Result.Where.Offset,
                                   .Subject = Result.Name,
                                   .Causes = {*Why}});
    };
    AddPlans({});
    if (Common.HasAllInstantiations)
      AddPlans({.IsForOneInstantiation = true});
  }
  return All;
}

} // namespace cuda_vectorize
