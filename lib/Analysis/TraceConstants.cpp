// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Constants: numbers where all variants agree, else symbols that stand for any
/// number, as long as each variant has one.

#include "Overloads.h"
#include "Tracer.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace cuda_vectorize {

static constexpr unsigned DeepestDefinition = 8;

bool Tracer::dependsOnTemplate(const Expr *E, unsigned Depth) const {
  return Depth > DeepestDefinition || anyNode(E, [&](const Stmt *S) {
           const auto *Part = dyn_cast<Expr>(S);
           if (!Part || isa<SubstNonTypeTemplateParmExpr, SizeOfPackExpr>(S) ||
               T.patternOf(Part))
             return true;
           if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
             return !isa<BuiltinType>(Trait->getTypeOfArgument());
           const auto *Ref = dyn_cast<DeclRefExpr>(S);
           if (!Ref)
             return false;
           if (const auto *Enumerator =
                   dyn_cast<EnumConstantDecl>(Ref->getDecl()))
             return cast<EnumDecl>(Enumerator->getDeclContext())
                        ->getInstantiatedFromMemberEnum() != nullptr;
           const VarDecl *Variable = variableOf(Ref);
           return Variable && Variable->getAnyInitializer() &&
                  dependsOnTemplate(Variable->getAnyInitializer(), Depth + 1);
         });
}

/// Whether it computes in every variant, whichever of its rivals that calls.
static bool alwaysComputes(const FunctionDecl &Callee, const Source &Src) {
  if (isFromToolchain(Callee) || Callee.getBuiltinID())
    return Callee.isConstexpr() ||
           (Callee.getBuiltinID() &&
            Src.context().BuiltinInfo.isConstantEvaluated(
                Callee.getBuiltinID()));
  SmallVector<const FunctionDecl *> All = findRivals(Callee);
  All.push_back(&Callee);
  return llvm::all_of(All, [&](const FunctionDecl *Each) {
    const FunctionDecl *Pattern = Each->getTemplateInstantiationPattern();
    return (Each->isConstexpr() || Each->isDeleted()) &&
           onlyComputes(Pattern ? *Pattern : *Each, Src);
  });
}

/// Whether a constant has an untaken arm that needs a run-time value, as
/// `roundUp(N ? N : n)` does.
bool Tracer::mayNeedRunTime(const Stmt *S, unsigned Depth) const {
  if (!S || isa<UnaryExprOrTypeTraitExpr, ConstantExpr>(S))
    return false;
  if (isa<CXXThisExpr>(S) || Depth > DeepestDefinition)
    return true;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
    return mayNeedRunTime(Default->getExpr(), Depth + 1);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    return mayNeedRunTime(Default->getExpr(), Depth + 1);
  if (const auto *Call = dyn_cast<CallExpr>(S))
    if (const Expr *Pattern = dependentPatternOf(Call);
        !Call->getDirectCallee() ||
        (Pattern && !isFromToolchain(*Call->getDirectCallee()) &&
         !hasFixedOwner(*Pattern, *Call->getDirectCallee())))
      return true;
  const auto *Made = dyn_cast<CXXConstructExpr>(S);
  const ValueDecl *Named = Made ? Made->getConstructor() : namedBy(S);
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Named);
  const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
  if (isa_and_nonnull<BindingDecl>(Named) ||
      (Function && !Function->isTrivial() && !alwaysComputes(*Function, Src)) ||
      (Variable &&
       (!isPlainConstant(*Variable) ||
        (!Variable->isConstexpr() &&
         mayNeedRunTime(Variable->getAnyInitializer(), Depth + 1)))))
    return true;
  // A static member has no use for its object.
  return !(isa<MemberExpr>(S) && !Named->isCXXInstanceMember()) &&
         llvm::any_of(S->children(), [&](const Stmt *Part) {
           return mayNeedRunTime(Part, Depth);
         });
}

/// Of a constant. With `Anything`, it need not be a constant elsewhere.
Variation Tracer::variationOfValue(const Expr *E) const {
  Builds *Others = Frames.back().Others;
  // No text is made of a callee's constants, so they need not stay generic.
  const bool IsChosen = Opts.IsForOneInstantiation && Frames.size() > 1 &&
                        Frames.back().Arguments == Variation::None;
  Variation Found = std::max(
      Others ? Others->ofValue(*E) : Variation::None,
      !IsChosen && dependsOnTemplate(E) ? Variation::Values : Variation::None);
  forEachNode(E, [&](const Stmt *S) {
    if (const auto *Ref = dyn_cast<DeclRefExpr>(S))
      Found = std::max(Found, variationOfInherited(*Ref->getDecl()));
  });
  return Found == Variation::Values && mayNeedRunTime(E) ? Variation::Anything
                                                         : Found;
}

/// Whether the declaration of an array's rows gives them a generic length.
bool Tracer::hasGenericBound(const Expr *Array) const {
  if (variationOfType(Array) != Variation::None)
    return true;
  return anyNode(Array, [&](const Stmt *S) {
    const TypeSourceInfo *Written = nullptr;
    const auto *Ref = dyn_cast<DeclRefExpr>(S);
    const auto *Member = dyn_cast<MemberExpr>(S);
    if (const auto *Declared =
            dyn_cast_or_null<DeclaratorDecl>(Ref      ? Ref->getDecl()
                                             : Member ? Member->getMemberDecl()
                                                      : nullptr))
      Written = Declared->getTypeSourceInfo();
    else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(S))
      Written = Cast->getTypeInfoAsWritten();
    for (TypeLoc Part = Written ? Written->getTypeLoc() : TypeLoc(); Part;) {
      auto Bounded = Part.getAs<ArrayTypeLoc>();
      if (Bounded && Bounded.getSizeExpr() &&
          dependsOnTemplate(Bounded.getSizeExpr()))
        return true;
      auto Alias = Part.getAs<TypedefTypeLoc>();
      const TypeSourceInfo *Aliased =
          Alias ? Alias.getDecl()->getTypeSourceInfo() : nullptr;
      Part = Aliased ? Aliased->getTypeLoc() : Part.getNextTypeLoc();
    }
    return false;
  });
}

std::optional<Value> Tracer::evaluateConstant(const Expr *E) {
  Expr::EvalResult Result;
  if (!E->getType()->isIntegralOrEnumerationType() ||
      !E->EvaluateAsInt(Result, Context))
    return std::nullopt;
  auto Number =
      static_cast<int64_t>(Result.Val.getInt().extOrTrunc(64).getZExtValue());
  Variation Elsewhere = variationOfValue(E);
  if (Elsewhere == Variation::None)
    return Value{.Sum = Number};
  if (Elsewhere == Variation::Anything)
    return std::nullopt;

  std::string Text = Src.textOf(E->getSourceRange()).value_or("").str();
  std::string Tag = llvm::formatv("generic {0} {1}", Number, meaningOf(E));
  bool IsVisibleThroughout =
      Frames.size() == 1 && !anyNode(E, [](const Stmt *S) {
        const auto *Ref = dyn_cast<DeclRefExpr>(S);
        return Ref && Ref->getDecl()->getParentFunctionOrMethod();
      });
  SymbolId Id = intern(Tag, {}, [&](Symbol &S) {
    S.What = Symbol::Kind::Generic;
    S.Text = IsVisibleThroughout ? Text : "";
    S.Likely = Guesses::constant(Number);
  });
  SymbolTypes[Id] = E->getType();
  return Value{.Sum = Polynomial::of(Id)};
}

/// The number that a callee's initializer comes to in all variants, however it
/// is worked out; else `Traced`.
Value Tracer::folded(const Expr *Init, Value Traced) {
  return Frames.size() > 1 && Init->isPRValue() &&
                 Init->isIntegerConstantExpr(Context) &&
                 variationOfValue(Init) == Variation::None
             ? evaluateConstant(Init).value_or(Traced)
             : Traced;
}

} // namespace cuda_vectorize
