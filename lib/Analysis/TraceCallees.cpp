// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Works out what a call reaches in other builds and instantiations.

#include "Formulas.h"
#include "Namesakes.h"
#include "Overloads.h"
#include "Tracer.h"

using namespace clang;

namespace cuda_vectorize {

/// Of which member a name finds in the bases of the running function's class.
Variation Tracer::variationOfInherited(const Decl &Member) const {
  const Frame &In = Frames.back();
  const auto *Owner =
      dyn_cast<CXXRecordDecl>(Member.getDeclContext()->getRedeclContext());
  const auto *Class = dyn_cast<CXXRecordDecl>(In.Function->getDeclContext());
  if (!In.Others || !Owner || !Class || !Class->isDerivedFrom(Owner))
    return Variation::None;
  const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
  Variation Found = In.Others->ofBases(Class);
  if (Pattern && In.Arguments != Variation::None)
    for (auto [Written, Base] : llvm::zip(Pattern->bases(), Class->bases()))
      if (Written.getType()->isDependentType())
        Found =
            std::max(Found, mayBeAnotherClass(Written.getType(), Base.getType())
                                ? Variation::Anything
                                : In.Arguments);
  return Found;
}

unsigned Tracer::choiceOfCallee(const Call &C) {
  llvm::FoldingSetNodeID Choice;
  auto Add = [&](const Expr *Part) { Choice.AddInteger(meaningOf(Part)); };
  Choice.AddInteger(Frames.back().ChosenBy);
  // No part of these has the type that is wanted of them.
  if (isa<CXXConstructorDecl, CXXConversionDecl>(C.Callee))
    Choice.AddPointer(C.Written);
  else if (!isa<CXXOperatorCallExpr>(C.Written))
    Add(cast<CallExpr>(C.Written)->getCallee());
  if (C.Object)
    Add(C.Object->Written);
  const FunctionTemplateDecl *Deduces = C.Callee->getPrimaryTemplate();
  for (const auto &[Index, Each] : llvm::enumerate(C.Arguments)) {
    const Type *Passed = Each.Written->getType().getTypePtr();
    const FunctionDecl *Pattern =
        Deduces ? Deduces->getTemplatedDecl() : nullptr;
    const bool IsDeduced =
        Pattern && (Index >= Pattern->getNumParams() ||
                    Pattern->getParamDecl(Index)->getType()->isDependentType());
    if (!Passed->getPointeeOrArrayElementType()->isScalarType() ||
        Passed->isArrayType() ||
        (IsDeduced && anyNode(Each.Written, [&](const Stmt *Part) {
           return isa<Expr>(Part) &&
                  variationOfType(cast<Expr>(Part)) != Variation::None;
         })))
      Add(Each.Written);
  }
  return Meanings.try_emplace(Choice, Meanings.size() + 1).first->second;
}

/// A function that Clang gives another body on the host.
static bool hasHostTwin(const FunctionDecl &Callee) {
  return llvm::any_of(
      Callee.getDeclContext()->getRedeclContext()->lookup(Callee.getDeclName()),
      [&](const NamedDecl *Other) {
        const auto *Twin = dyn_cast<FunctionDecl>(Other);
        return Twin && Twin->getCanonicalDecl() != Callee.getCanonicalDecl() &&
               !Twin->hasAttr<CUDADeviceAttr>() &&
               Twin->getType().getCanonicalType() ==
                   Callee.getType().getCanonicalType();
      });
}

/// Whether its template's arguments may make its result a reference or a class.
static bool selectsResult(const FunctionDecl &Callee) {
  const FunctionDecl *Pattern = Callee.getTemplateInstantiationPattern();
  if (!Pattern)
    return false;
  const QualType Written = Pattern->getDeclaredReturnType();
  const AutoType *Deduced = Written->getContainedAutoType();
  return isa<DecltypeType>(Written) || (Deduced && Deduced->isDecltypeAuto())
             ? anyNode(Callee.getBody(), llvm::IsaPred<ConditionalOperator>)
             : Written->isDependentType() && maySelectNonNumber(Written);
}

Variation Tracer::variationOfCallee(const Call &C) const {
  const FunctionDecl &Callee = *C.Callee;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const Frame &In = Frames.back();
  // A template names its own members without depending on its arguments.
  bool IsOwnMember = Method && Method->isTemplateInstantiation() &&
                     Method->getParent()->Encloses(In.Function);
  // A variable's or a parameter's class is in no expression of the template.
  const bool MakesUnnamed =
      C.Written->getStmtClass() == Stmt::CXXConstructExprClass &&
      Callee.isTemplateInstantiation() && !isFromToolchain(Callee);
  Variation Chosen = std::max(
      {In.Others->ofName(Callee), In.Others->ofLookup(*C.Written),
       In.Others->ofContest(
           Callee,
           findRivals(Callee, {.Written = C.Written, .Caller = In.Function})),
       variationOfInherited(Callee),
       dependentPatternOf(C.Written) || IsOwnMember || MakesUnnamed
           ? In.Arguments
           : Variation::None});
  if (isa<CXXConstructorDecl>(Callee))
    for (const Argument &Each : C.Arguments)
      Chosen = std::max(Chosen, variationOfType(Each.Written));
  if (In.Others->mayGainFreeForm(Callee))
    return Variation::Anything;
  // The type that is wanted chooses among these, and may be a build's.
  if (!findOtherConversions(Callee).empty())
    Chosen = std::max(Chosen, Variation::Values);
  return Chosen;
}

bool Tracer::mayNameAnother(const Call &C) const {
  const Frame &In = Frames.back();
  return In.Others && (variationOfCallee(C) == Variation::Anything ||
                       std::max(In.Others->ofName(*C.Callee),
                                variationOfToken(C.Written->getExprLoc())) !=
                           Variation::None);
}

Tracer::Resolution Tracer::resolve(const Call &C) const {
  const FunctionDecl &Callee = *C.Callee;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const Frame &In = Frames.back();
  if (Method && Method->isVirtual())
    return Resolution::Unknown;
  if (!In.Others)
    return Resolution::Exact;
  bool IsLibrary = isFromToolchain(Callee);
  const Expr *Pattern = dependentPatternOf(C.Written);
  const Variation Chosen = variationOfCallee(C);
  if (!IsLibrary && T.Function->hasAttr<CUDAHostAttr>() && hasHostTwin(Callee))
    return Resolution::Unknown;
  // One whose branches of an `#if` all compute need not be followed.
  const bool HasBranches =
      !IsLibrary && Callee.getBody() &&
      Src.findDirective(Callee.getBody()->getSourceRange()).isValid();
  if (Chosen == Variation::None)
    return HasBranches && isFormulaInAllBuilds(Callee, Src)
               ? Resolution::Computation
               : Resolution::Exact;
  if (Chosen == Variation::Anything ||
      (!IsLibrary &&
       (selectsResult(Callee) || findNamesakes(Callee, C.Written).IsOpen)) ||
      (Pattern && !hasFixedOwner(*Pattern, Callee) && !(IsLibrary && Method)))
    return Resolution::Unknown;

  // The command line may put any other of the project's functions there.
  if (const SourceLocation Name = C.Written->getExprLoc();
      !IsLibrary && isa<CallExpr>(C.Written) &&
      Src.manager().isMacroBodyExpansion(Name) &&
      Src.manager().isAtEndOfImmediateMacroExpansion(Name.getLocWithOffset(
          static_cast<int>(Callee.getNameAsString().size()))) &&
      variationOfToken(Name) != Variation::None)
    return Resolution::Unknown;
  bool IsRenamed = In.Others->ofName(Callee) != Variation::None ||
                   variationOfToken(C.Written->getExprLoc()) != Variation::None;
  SmallVector<const FunctionDecl *> Rivals =
      findRivals(Callee, {C.Written, Pattern, In.Function});
  if (const FunctionDecl *Text = Callee.getTemplateInstantiationPattern();
      Rivals.empty() && !IsRenamed && !IsLibrary && Text &&
      (HasBranches || anyNode(Text->getBody(), isConstexprIf)) &&
      onlyComputes(*Text, Src))
    return Resolution::Computation;
  if (Rivals.empty() && !IsRenamed && HasBranches &&
      isFormulaInAllBuilds(Callee, Src))
    return Resolution::Computation;
  if (Rivals.empty() && !IsRenamed)
    return !IsLibrary && argumentsOf(Callee).HasPack ? Resolution::Unknown
                                                     : Resolution::SameText;
  Rivals.push_back(&Callee);
  if (const FunctionDecl *Load =
          Opts.FollowsLanes ? wrappedLoadOf(Callee) : nullptr;
      Load && variationOfToken(C.Written->getExprLoc()) == Variation::None &&
      llvm::all_of(Rivals, [&](const FunctionDecl *Each) {
        return onlyLoads(*Each, *Load, Src);
      }))
    return Resolution::SameText;
  // Another text may follow a pointer that this one only tests.
  auto IsValue = [](const Argument &Each) {
    const QualType Given =
        Each.Written->IgnoreUnlessSpelledInSource()->getType();
    return isLibraryValue(Given) || Given->isEnumeralType();
  };
  if (IsRenamed &&
      !llvm::all_of(ArrayRef(C.Arguments).take_back(Callee.getNumParams()),
                    IsValue))
    return Resolution::Unknown;
  auto IsFormula = [&](const FunctionDecl *Each) {
    return onlyComputes(*Each, Src) || isFormulaInAllBuilds(*Each, Src);
  };
  return llvm::all_of(Rivals, IsFormula) ? Resolution::Computation
                                         : Resolution::Unknown;
}

} // namespace cuda_vectorize
