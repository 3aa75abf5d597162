// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces and plans each device function of a unit.

#include "Planner.h"
#include "Records.h"
#include "cuda-vectorize/Analysis/IncludePlace.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"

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

static void planTraced(const Trace &T, const Source &Src, const Options &Opts,
                       TraceOptions TraceOpts, FunctionPlans &Result) {
  Planner P(T, Src, Opts);
  for (const Block &B : T.Blocks) {
    if (B.BodyOf && Opts.enables(Check::RowLoop))
      planRowLoop(P, B);
    planGroups(P, B);
  }
  if (Opts.enables(Check::Struct) || Opts.enables(Check::AlignType))
    planCopies(P);
  Result.Plans = assemblePlans(P);
  for (const Event &E : T.Events)
    if (E.What == Event::Kind::Barrier)
      Result.Barriers.insert(P.offsetOf(E.Loc));
  Result.Refusals = explainLeftovers(P, Result.Plans);
  if (!T.Function->hasAttr<CUDAGlobalAttr>())
    return;
  // The summary counts the kernels that it would suit, even when it is off.
  if (Opts.enables(Check::Widen) || !Opts.IsLoneUnit)
    planWidening(T, Src, Opts, TraceOpts, Result);
  if (Opts.Explain || Opts.enables(Check::Streaming) ||
      Opts.enables(Check::ReadOnly) || Opts.enables(Check::Texture))
    Result.CacheUses = {describeCacheUse(P)};
}

static std::string whyOffLimits(const FunctionDecl &Function, bool IsTraced,
                                TraceOptions TraceOpts,
                                const IncludePlace &Include, Style Spelling) {
  if (!IsTraced && !TraceOpts.IsForOneInstantiation &&
      argumentsOf(Function).HasPack)
    return "another instantiation may expand its pack differently";
  if (!IsTraced)
    return llvm::formatv(
        "it has a goto or an error, or nests more than {0} deep", MaxNesting);
  return Spelling == Style::Cast ? ""
         : hidesHelpers(Function)
             ? "the project has something else that is named 'cuvec'"
             : Include.Obstacle;
}

std::vector<FunctionPlans> planUnit(const Source &Src, const Options &Opts) {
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
      std::string Why = whyOffLimits(*Function, T.has_value(), TraceOpts,
                                     Include, Opts.Spelling);
      Result.IsOffLimits = !Why.empty();
      if (!Result.IsOffLimits)
        planTraced(*T, Src, Opts, TraceOpts, Result);
      else if (Opts.Explain)
        Result.Refusals.push_back({.Offset = Result.Where.Offset,
                                   .Subject = Result.Name,
                                   .Why = {{}, Why}});
    };
    AddPlans({});
    if (Common.HasAllInstantiations)
      AddPlans({.IsForOneInstantiation = true});
  }
  return All;
}

} // namespace cuda_vectorize
