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

static bool seesAllInstantiations(const FunctionDecl &Function,
                                  const Source &Src, const Options &Opts) {
  return Opts.WholeProgram ||
         (!Function.isExternallyVisible() &&
          Src.manager().isInMainFile(Function.getLocation()) &&
          !Function.getTemplateInstantiationPattern()->isExternallyVisible() &&
          Src.findDirective(
                 {Function.getEndLoc(), Src.manager().getLocForEndOfFile(
                                            Src.manager().getMainFileID())})
              .isInvalid());
}

/// What another instantiation must also do for this one's plans to hold.
static std::map<unsigned, std::string> behaviourOf(const Planner &P) {
  const Trace &T = P.T;
  std::map<unsigned, std::string> Behaviour;
  for (const Event &E : T.Events)
    if (E.What == Event::Kind::Barrier ||
        (E.isAccess() && !E.Address.Through &&
         T.spaceOf(E.Address) != Space::Private &&
         T.spaceOf(E.Address) != Space::Local))
      Behaviour[P.offsetOf(E.Loc)] = "!";
  std::map<std::pair<SymbolId, Polynomial>, std::pair<unsigned, Polynomial>>
      Firsts;
  for (const Site &S : T.Sites) {
    unsigned Offset = P.Src.locate(S.Handle->getBeginLoc()).Offset;
    Polynomial Base =
        S.Address.Sum.select([&](const Polynomial::Product &Factors) {
          return llvm::any_of(Factors, [&](SymbolId Id) {
            return T.Symbols[Id].Text.empty() ||
                   T.Symbols[Id].What == Symbol::Kind::Geometry;
          });
        });
    auto [Leader, Start] =
        Firsts.try_emplace({*S.Address.Root, Base}, Offset, S.Address.Sum)
            .first->second;
    std::optional<Polynomial> Lane =
        (S.Address.Sum - Start).dividedBy(P.sizeOf(S.Type));
    // Whole, or in how many parts.
    size_t Writes = 0;
    for (EventId Id : S.Events)
      if (const Event &E = T.Events[Id]; E.isWrite())
        Writes += E.Bytes == P.sizeOf(S.Type) && !hasPadding(S.Type, P.Context)
                      ? 1
                      : 2;
    bool Reads = llvm::any_of(
        S.Events, [&](EventId Id) { return !T.Events[Id].isWrite(); });
    Behaviour[Offset] += llvm::formatv(
        "{0} {1} {2} {3} {4} {5};", Leader,
        Lane ? T.Symbols.spell(*Lane).value_or("?") : "?", Reads, Writes,
        S.PinnedBy, S.Address.Wrapped && S.Address.Wrapped->CanHappen);
  }
  return Behaviour;
}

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

std::vector<FunctionPlans> planUnit(const Source &Src, const Options &Opts) {
  std::unique_ptr<MangleContext> Mangler(Src.context().createMangleContext());
  std::vector<FunctionPlans> All;
  CallerFacts Callers;
  bool HasAsserts = !Src.context().Idents.get("NDEBUG").hasMacroDefinition();
  for (const auto &[Function, Kernels] : findDeviceFunctions(Src)) {
    const Stmt *Body = Function->getBody();
    IncludePlace Include = findIncludePlace(*Function, Src);
    TraceOptions TraceOpts{Function->isTemplateInstantiation() &&
                           seesAllInstantiations(*Function, Src, Opts)};
    std::optional<Trace> T = traceFunction(*Function, Src, Callers, TraceOpts);
    if (Body->getBeginLoc().isMacroID() || Function->isConstexpr() ||
        !Src.isInProject(Body->getBeginLoc()))
      continue;
    FunctionPlans &Result = All.emplace_back(FunctionPlans{
        .Where = Src.locate(Body->getBeginLoc()),
        .Name = Function->getNameAsString(),
        .Id = idOf(*Function, Src),
        .IsInMainFile = Src.manager().isInMainFile(Body->getBeginLoc()),
        .IncludeAt = Include.Offset,
        .MustNotAssert =
            HasAsserts && llvm::any_of(Kernels, hasRestrictParameter)});
    if (!T || (Opts.Spelling == Style::Helper && !Include.Obstacle.empty())) {
      Result.IsOffLimits = true;
      if (Opts.Explain)
        Result.Refusals.push_back(
            {.Offset = Result.Where.Offset,
             .Subject = Result.Name,
             .Why = {{},
                     T ? Include.Obstacle
                       : llvm::formatv("it has a goto or an error, or nests "
                                       "more than {0} deep",
                                       MaxNesting)
                             .str()}});
      continue;
    }
    for (const FunctionDecl *Kernel : Kernels)
      Result.Kernels.insert(mangledNameOf(*Kernel, *Mangler));

    Planner P(*T, Src, Opts, TraceOpts.SeesAllInstantiations);
    for (const Block &B : T->Blocks) {
      if (B.BodyOf && Opts.enables(Check::RowLoop))
        planRowLoop(P, B);
      planGroups(P, B);
    }
    if (Opts.enables(Check::Struct) || Opts.enables(Check::AlignType))
      planCopies(P);
    Result.Plans = assemblePlans(P);
    // A function that has one variant has nothing to agree with.
    if (!Opts.IsLoneUnit || Function->isTemplateInstantiation() ||
        !Result.IsInMainFile)
      Result.Behaviour = behaviourOf(P);
    Result.Refusals = explainLeftovers(P, Result.Plans);
    if (!Function->hasAttr<CUDAGlobalAttr>())
      continue;
    // The summary counts the kernels that it would suit, even when it is off.
    if (Opts.enables(Check::Widen) || !Opts.IsLoneUnit)
      planWidening(*T, Src, Opts, TraceOpts, Result);
    if (Opts.Explain || Opts.enables(Check::Streaming) ||
        Opts.enables(Check::ReadOnly) || Opts.enables(Check::Texture))
      Result.CacheUses = {describeCacheUse(P)};
  }
  return All;
}

} // namespace cuda_vectorize
