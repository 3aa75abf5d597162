// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the device functions of a unit that may be edited, and their variants.

#include "PlanFunction.h"
#include "cuda-vectorize/Analysis/DeadCode.h"
#include "cuda-vectorize/Analysis/Instantiations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Stamps.h"
#include "cuda-vectorize/Analysis/Templates.h"
#include "cuda-vectorize/Plan/Planning.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"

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
  // The guard would name the macro's parameter, and not the template's.
  if (llvm::any_of(argumentsOf(Function).Numbers, [&](StringRef Name) {
        return parametersOfStamp(Function, Src).contains(Name);
      }))
    return Cause{Reason::BodyInMacro};
  if (Spelling == Style::Cast)
    return std::nullopt;
  if (hidesHelpers(Function))
    return Cause{Reason::HelpersHidden};
  return whyNoInclude(Include);
}

/// A helper that follows no pointer, as an accessor does not, blocks nothing.
static bool mayHaveAccesses(const FunctionDecl &Function) {
  return Function.hasAttr<CUDAGlobalAttr>() ||
         anyNode(Function.getBody(), [](const Stmt *S) {
           const auto *Op = dyn_cast<UnaryOperator>(S);
           return (isa<ArraySubscriptExpr>(S) ||
                   (Op && Op->getOpcode() == UO_Deref)) &&
                  llvm::any_of(S->children(), [](const Stmt *Part) {
                    return cast<Expr>(Part)
                        ->IgnoreParenImpCasts()
                        ->getType()
                        ->isPointerType();
                  });
         });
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
  FunctionSet Instantiated;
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
        planFunction(*T, Src, Opts, MakeScribe, TraceOpts, Unit, Result);
      else if (Opts.FindsReasons &&
               (Why->Code != Reason::ExpandsPack || mayHaveAccesses(*Function)))
        refuseWhole(Result, Why);
    };
    AddPlans({});
    if (Stamp.isValid()) {
      // Its plans hold for its template, but say nothing of other expansions.
      All.back().Covers = Variation::None;
      Instantiated.insert(Function->getTemplateInstantiationPattern());
    } else if (Common.HasAllInstantiations) {
      AddPlans({.IsForOneInstantiation = true});
    }
  }
  for (const Location &Where : findUnseenStamps(Src, Instantiated))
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
