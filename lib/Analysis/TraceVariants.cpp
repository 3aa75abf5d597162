// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Makes the trace of one build and one instantiation hold for the others, by
/// forgetting what their types and layouts may change.

#include "Tracer.h"

using namespace clang;

namespace cuda_vectorize {

void Tracer::enterFunction(const FunctionDecl &Function, const Value &This,
                           Variation Arguments) {
  Frame &Entered = Frames.emplace_back(
      Frame{.Function = &Function, .Facts = &factsOf(Function), .This = This});
  if (isFromToolchain(Function))
    return;
  Entered.Others = &Src.buildsAt(Function.getBody()->getBeginLoc());
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  if (!Pattern)
    return;
  Entered.Arguments = Arguments;
  // A lambda's constants may come from the function around it.
  for (const DeclContext *In = Pattern; In; In = In->getParent())
    if (const auto *Text = dyn_cast<FunctionDecl>(In);
        Text && IndexedPatterns.insert(Text).second)
      indexPattern(*Text);
}

void Tracer::indexPattern(const FunctionDecl &Pattern) {
  auto AddVariable = [&](const Decl *D) {
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->getType()->isDependentType() &&
        !Variable->getType()->isPointerType())
      DependentVariables[Variable->getLocation()] = Variable->getType();
  };
  llvm::for_each(Pattern.parameters(), AddVariable);
  auto Index = [&](const Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S); E && E->isInstantiationDependent())
      T.Patterns[{E->getBeginLoc(), E->getEndLoc()}] = E;
    else if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      llvm::for_each(Declaration->decls(), AddVariable);
  };
  forEachNode(Pattern.getBody(), Index);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Pattern))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      forEachNode(Each->getInit(), Index);
}

const Expr *Tracer::dependentPatternOf(const Expr *E) const {
  const Expr *Pattern =
      Frames.back().Arguments == Variation::None ? nullptr : T.patternOf(E);
  return Pattern && Pattern->isTypeDependent() ? Pattern : nullptr;
}

// The text tells macros and template parameters apart.
unsigned Tracer::meaningOf(SourceRange Text, llvm::FoldingSetNodeID Named) {
  Named.AddPointer(Frames.back().Function);
  Named.AddInteger(Frames.back().ChosenBy);
  if (const std::optional<StringRef> Written = Src.textOf(Text))
    Named.AddString(*Written);
  else
    Named.AddInteger(Text.getBegin().getRawEncoding());
  return Meanings.try_emplace(Named, Meanings.size() + 1).first->second;
}

unsigned Tracer::meaningOf(const Expr *E) {
  llvm::FoldingSetNodeID Named;
  E->Profile(Named, Context, /*Canonical=*/false);
  return meaningOf(E->getSourceRange(), Named);
}

/// Code that is not followed may give a class or a reference elsewhere, where
/// it gives a number here. `Since` is the initializer's first event.
void Tracer::noteDeduction(const VarDecl &Variable, EventId Since) {
  const QualType Type = Variable.getType().getNonReferenceType();
  if ((Type->getContainedDeducedType() || Type->getAs<DecltypeType>()) &&
      variationOfType(&Variable) != Variation::None &&
      llvm::any_of(llvm::drop_begin(T.Events, Since), [](const Event &E) {
        return E.What == Event::Kind::Barrier && !E.IsAssertion &&
               !(E.Callee && isFromToolchain(*E.Callee));
      }))
    OfAnyType.insert(&Variable);
}

Variation Tracer::variationOfType(const Expr *E) const {
  const Frame &In = Frames.back();
  if (!In.Others)
    return Variation::None;
  if (!OfAnyType.empty() && anyNode(E, [&](const Stmt *S) {
        const auto *Part = dyn_cast_or_null<BindingDecl>(namedBy(S));
        return OfAnyType.contains(Part ? Part->getDecomposedDecl()
                                       : namedBy(S));
      }))
    return Variation::Anything;
  Variation ByBuild = In.Others->ofTypeOf(*E);
  const Expr *Pattern = dependentPatternOf(E);
  if (!Pattern)
    return ByBuild;
  // In a specialization, the name of a field may stand for anything.
  const auto *Member = dyn_cast<MemberExpr>(E);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (Field && isa<CXXDependentScopeMemberExpr>(Pattern) &&
      !isFromToolchain(*Field) && !isSoleDefinition(*Field->getParent()))
    return Variation::Anything;
  // A conversion has the place of its operand, but not its type.
  if (!E->hasPlaceholderType() &&
      mayBeAnotherClass(Pattern->getType(),
                        E->IgnoreUnlessSpelledInSource()->getType()))
    return Variation::Anything;
  return std::max(ByBuild, In.Arguments);
}

Variation Tracer::variationOfType(const VarDecl *Variable) const {
  const Frame &In = Frames.back();
  if (!In.Others)
    return Variation::None;
  if (OfAnyType.contains(Variable))
    return Variation::Anything;
  QualType Written = In.Arguments == Variation::None
                         ? QualType()
                         : DependentVariables.lookup(Variable->getLocation());
  return std::max(In.Others->ofTypeOf(*Variable),
                  Written.isNull() ? Variation::None
                  : mayBeAnotherClass(Written, Variable->getType())
                      ? Variation::Anything
                      : In.Arguments);
}

Variation Tracer::variationOfLayout(QualType Type) const {
  const Frame &In = Frames.back();
  return In.Others ? In.Others->ofLayout(Type) : Variation::None;
}

Variation Tracer::variationOfToken(SourceLocation Loc) const {
  const Frame &In = Frames.back();
  return In.Others && Loc.isMacroID() ? In.Others->ofToken(Loc)
                                      : Variation::None;
}

SourceLocation Tracer::findUnseenCode(SourceRange Range) const {
  const Frame &In = Frames.back();
  return In.Others ? In.Others->findUnseenCode(Range) : SourceLocation();
}

/// Whether `E` runs no code of its own, whatever its type is.
static bool onlyNames(const Expr *E, const Expr *Pattern) {
  QualType Written = (Pattern ? Pattern : E)->getType();
  const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
  const auto *Op = dyn_cast<UnaryOperator>(E);
  return isa<DeclRefExpr, ParenExpr, ArraySubscriptExpr, FullExpr>(E) ||
         isa<PointerType, ArrayType, FunctionType>(Written) ||
         E->getType()->isFunctionPointerType() ||
         E->getType()->isFunctionType() ||
         (Cast && Cast->getCastKind() == CK_NoOp) ||
         (Op && Op->getOpcode() == UO_Deref);
}

/// `V` as far as it holds when `E` has another type.
Value Tracer::generalize(const Expr *E, Value V) {
  Variation OfType = variationOfType(E);
  const auto *Ref = dyn_cast<DeclRefExpr>(E);
  const auto *Member = dyn_cast<MemberExpr>(E);
  const ValueDecl *Named = Ref      ? Ref->getDecl()
                           : Member ? Member->getMemberDecl()
                                    : nullptr;
  if (OfType == Variation::Anything &&
      (!onlyNames(E, dependentPatternOf(E)) ||
       (isa_and_nonnull<VarDecl, FieldDecl>(Named) &&
        Frames.back().Others->ofRedeclaration(*Named) ==
            Variation::Anything))) {
    // The helpers copy a record of any type as the original did.
    const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
    if (!Call || !Call->getDirectCallee() ||
        !Call->getDirectCallee()->isTrivial())
      pin(V, "its type may be any other");
    barrier(OtherTypes);
    return V.Variable ? V : unknownFor(E);
  }
  if (OfType == Variation::None || !E->isPRValue() ||
      !E->getType()->isIntegerType())
    return V;
  if (isa<ExplicitCastExpr, CallExpr>(E))
    return convertToAnyWidth(V, E->getType());
  if (!isa<BinaryOperator, UnaryOperator>(E))
    return V;
  // In a floating-point type, the sum would be rounded and then cut off.
  return Frames.back().Facts->IntegerTerms.contains(E)
             ? wrapAtAnyWidth(V, E->getType())
             : convertToAnyWidth(V, E->getType());
}

Value Tracer::convertToAnyWidth(const Value &V, QualType Type) {
  Polynomial Whole = exactly(V, Type);
  std::optional<Interval> Range = T.Symbols.rangeOf(Whole);
  if (Range && Range->Min >= 0 && Range->Max <= INT8_MAX)
    return {.Sum = Whole};
  Symbol Facts = T.Symbols.derivedFrom({Whole});
  T.Symbols.standFor(Facts, Whole);
  Facts.IsNarrow = true;
  return valueFor(Type, std::move(Facts));
}

/// Keeps apart only what is added to a sum without a carry.
Value Tracer::wrapAtAnyWidth(const Value &V, QualType Type) {
  Polynomial Whole = exactly(V, Context.LongTy);
  Polynomial Addend = Whole.select([&](const Polynomial::Product &Factors) {
    return llvm::all_of(Factors, [&](SymbolId Id) {
      return T.Symbols[Id].What == Symbol::Kind::Counter && T.Symbols[Id].Range;
    });
  });
  std::optional<Interval> Range = T.Symbols.rangeOf(Addend);
  if (!Range || Range->Min < 0 ||
      (Addend != Whole &&
       Range->Max >=
           static_cast<int64_t>(T.Symbols.bitsOf(Whole - Addend).alignment())))
    Addend = 0;
  Polynomial Rest = Whole - Addend;
  if (Rest == 0 || Rest.asSymbol())
    return {.Sum = Whole};
  SymbolId Id = intern("wrapped " + Type.getCanonicalType().getAsString(),
                       {Rest}, [&](Symbol &S) {
                         T.Symbols.standFor(S, Rest);
                         S.IsNarrow = true;
                       });
  SymbolTypes[Id] = Type;
  return {.Sum = Polynomial::of(Id) + Addend};
}

/// Where fields may move, what lies in one is no neighbour of what lies
/// outside.
Value Tracer::leaveLayout(Value Address) {
  if (!std::exchange(Address.HasGenericOffset, false) || !mayHaveSites(Address))
    return Address;
  Polynomial Offset = exactly(Address, Context.LongTy);
  Address.Sum = Polynomial::of(intern("field", {Offset}, [&](Symbol &S) {
    T.Symbols.standForOffset(S, Offset);
  }));
  Address.Wrapped.reset();
  return Address;
}

} // namespace cuda_vectorize
