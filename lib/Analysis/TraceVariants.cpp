// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Makes the trace of one build and one instantiation hold for the others, by
/// forgetting what they may change.

#include "Formulas.h"
#include "Overloads.h"
#include "Tracer.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/Support/SaveAndRestore.h"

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
  if (!IndexedPatterns.insert(Pattern).second)
    return;
  auto AddVariable = [&](const Decl *D) {
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->getType()->isDependentType() &&
        !Variable->getType()->isPointerType())
      DependentVariables[Variable->getLocation()] = Variable->getType();
  };
  llvm::for_each(Pattern->parameters(), AddVariable);
  auto Index = [&](const Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S); E && E->isInstantiationDependent())
      T.Patterns[{E->getBeginLoc(), E->getEndLoc()}] = E;
    else if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      llvm::for_each(Declaration->decls(), AddVariable);
  };
  forEachNode(Pattern->getBody(), Index);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Pattern))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      forEachNode(Each->getInit(), Index);
}

const Expr *Tracer::dependentPatternOf(const Expr *E) const {
  const Expr *Pattern =
      Frames.back().Arguments == Variation::None ? nullptr : T.patternOf(E);
  return Pattern && Pattern->isTypeDependent() ? Pattern : nullptr;
}

Variation Tracer::variationOfType(const Expr *E) const {
  const Frame &In = Frames.back();
  if (!In.Others)
    return Variation::None;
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

/// Whether the macro is a library's, as `assert` is, with no assignment in it.
bool Tracer::leavesVariablesAlone(const Stmt *S) const {
  std::vector<Word> Use = Src.wordsOf(S->getBeginLoc());
  const MacroInfo *Macro = Src.manager().isInSystemMacro(S->getBeginLoc())
                               ? Src.macroNamed(Use.front().Text)
                               : nullptr;
  return Macro && !Src.isInProject(Macro->getDefinitionLoc()) &&
         llvm::none_of(Use, [](const Word &Each) {
           return llvm::is_contained({"++", "--"}, Each.Text) ||
                  (Each.Text.ends_with("=") &&
                   !llvm::is_contained({"==", "!=", "<=", ">="}, Each.Text));
         });
}

/// Whether the name is the index, or a parameter on which no operator calls
/// anything.
bool Tracer::namesPlainValue(StringRef Name) const {
  const FunctionDecl &Function = *Frames.back().Function;
  bool IsFound = false, IsPlain = true;
  auto Weigh = [&](const VarDecl *Each, bool MayBeNamed) {
    if (!Each || Each->getNameAsString() != Name)
      return;
    IsFound = true;
    IsPlain &= MayBeNamed && variationOfType(Each) != Variation::Anything &&
               Each->getType()->getPointeeOrArrayElementType()->isBuiltinType();
  };
  for (const ParmVarDecl *Each : Function.parameters())
    Weigh(Each, /*MayBeNamed=*/true);
  forEachNode(Function.getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        Weigh(dyn_cast<VarDecl>(D), D == Opts.ThreadIndex);
  });
  return IsFound && IsPlain;
}

/// Whether it is an `assert` of which no build calls anything, or asks for the
/// thread's position.
bool Tracer::isPlainAssertion(const Stmt *S) const {
  const std::vector<Word> Use = Src.wordsOf(S->getBeginLoc());
  if (Use.front().Text != "assert")
    return false;
  // With NDEBUG, only the words tell what another build asserts.
  if (!anyNode(S, [&](const Stmt *Part) {
        return Src.manager().isMacroArgExpansion(Part->getBeginLoc());
      }))
    return llvm::all_of(llvm::drop_begin(Use), [&](const Word &Each) {
      return Each.Kind != tok::raw_identifier ||
             llvm::is_contained({"sizeof", "nullptr", "true", "false"},
                                Each.Text) ||
             (!Src.userMacro(Each.Text, S->getBeginLoc()) &&
              namesPlainValue(Each.Text));
    });
  for (auto [Each, Next] :
       llvm::zip(llvm::drop_begin(Use), llvm::drop_begin(Use, 2)))
    if (Each.Kind == tok::raw_identifier &&
        ((Next.Kind == tok::l_paren && Each.Text != "sizeof") ||
         Each.Text.ends_with("Idx") || Each.Text == "gridDim" ||
         Src.userMacro(Each.Text, S->getBeginLoc())))
      return false;
  return !anyNode(S, [](const Stmt *Part) {
    const auto *Call = dyn_cast<CallExpr>(Part);
    const auto *Construct = dyn_cast<CXXConstructExpr>(Part);
    const FunctionDecl *Callee = Call        ? Call->getDirectCallee()
                                 : Construct ? Construct->getConstructor()
                                             : nullptr;
    return isa<LambdaExpr>(Part) ||
           ((Call || Construct) && !(Callee && isFromToolchain(*Callee)));
  });
}

void Tracer::runLibraryMacro(const Stmt *S) {
  pinVariablesIn(S);
  barrier(OtherBuilds);
  T.Events.back().IsAssertion = isPlainAssertion(S);
}

/// Whether a branch of the template's `if`, which no instantiation need have,
/// could not stand in a lambda.
static bool mayNeedItsPlace(const IfStmt &If, const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern && anyNode(Pattern->getBody(), [&](const Stmt *S) {
           return isa<IfStmt>(S) && S->getBeginLoc() == If.getBeginLoc() &&
                  anyNode(S, [](const Stmt *Part) {
                    return isa<BreakStmt, ContinueStmt, SwitchCase>(Part) ||
                           isa_and_nonnull<BindingDecl>(namedBy(Part));
                  });
         });
}

bool Tracer::isSettled(const IfStmt &If) const {
  const Frame &In = Frames.back();
  // A rewrite that moves accesses would not reach those of a discarded branch.
  return If.isConstexpr() && In.Arguments == Variation::None &&
         (Frames.size() > 1 ||
          (Opts.FollowsLanes && !mayNeedItsPlace(If, *In.Function))) &&
         (!In.Others || In.Others->ofValue(*If.getCond()) == Variation::None) &&
         If.getNondiscardedCase(Context);
}

bool Tracer::mayHideChanges(const Stmt *Root) const {
  bool Hides = findUnseenCode(Root->getSourceRange()).isValid();
  SmallVector<const Stmt *> Pending{Root};
  while (!Hides && !Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    const auto *If = dyn_cast_or_null<IfStmt>(S);
    const auto *E = dyn_cast_or_null<Expr>(S);
    if (!S)
      continue;
    Variation Own = variationOfToken(E ? E->getExprLoc() : S->getBeginLoc());
    if (Own != Variation::None && leavesVariablesAlone(S))
      continue;
    const Expr *Target = assignedBy(S);
    Hides =
        llvm::any_of(findLent(S), isChangeable) ||
        (If && (If->isConstexpr() || If->isConsteval()) && !isSettled(*If)) ||
        Own == Variation::Anything ||
        (Own != Variation::None &&
         (E ? Target || E->getType()->isVoidType() : !isa<DeclStmt>(S))) ||
        (Target && variationOfToken(Target->getExprLoc()) != Variation::None);
    llvm::append_range(Pending, S->children());
  }
  return Hides;
}

/// The integer parameter that a macro yields, if its use and its definitions
/// name nothing else but macros.
static const VarDecl *onlyParameterOf(const Expr &Use, const Source &Src) {
  const VarDecl *Only = Use.isPRValue() ? variableOf(&Use) : nullptr;
  if (!isa_and_nonnull<ParmVarDecl>(Only) ||
      !Only->getType()->isIntegerType() || !Use.getType()->isIntegerType() ||
      !Src.spanOf(Use.getSourceRange()))
    return nullptr;
  const llvm::StringSet<> Words =
      Src.buildsAt(Use.getBeginLoc()).wordsBehind(Use.getSourceRange());
  return llvm::all_of(Words.keys(),
                      [&](StringRef Each) {
                        return Each == Only->getName() ||
                               Src.userMacro(Each, Use.getBeginLoc());
                      })
             ? Only
             : nullptr;
}

/// Nothing unless another build's macro may give `E` another form.
std::optional<Value> Tracer::evaluateConfigurableMacro(const Expr *E) {
  Variation Own = variationOfToken(E->getExprLoc());
  // A macro that only names the callee or the type is for those to judge.
  if (Own == Variation::None ||
      (isa<CallExpr, CXXConstructExpr, ExplicitCastExpr>(
           E->IgnoreUnlessSpelledInSource()) &&
       variationOfToken(E->getEndLoc()) == Variation::None &&
       !isa<CXXOperatorCallExpr, CStyleCastExpr>(
           E->IgnoreUnlessSpelledInSource())))
    return std::nullopt;
  bool NamesVariable = anyNode(E, [&](const Stmt *S) {
    const VarDecl *Named =
        isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
    const auto *Call = dyn_cast<CallExpr>(S);
    return (Named && !Named->isUsableInConstantExpressions(Context)) ||
           !geometryNameOf(S).empty() ||
           (Call && !(Call->getDirectCallee() &&
                      Call->getDirectCallee()->isConstexpr()));
  });
  if (Own == Variation::Values && E->isPRValue() && !NamesVariable &&
      E->isIntegerConstantExpr(Context))
    if (std::optional<Value> Constant = evaluateConstant(E))
      return Constant;
  // Each build makes of that parameter, and of constants, what it will.
  if (const VarDecl *Only =
          Own == Variation::Values ? onlyParameterOf(*E, Src) : nullptr;
      Only && Variables.contains(Only) && !T.Escaped.contains(Only) &&
      !mayHideChanges(E))
    if (const std::optional<SymbolId> Given = Variables[Only].Sum.asSymbol();
        Given && T.Symbols[*Given].Origin == Only) {
      Symbol Facts = T.Symbols.derivedFrom({Polynomial::of(*Given)});
      Facts.IsNarrow = true;
      return valueFor(E->getType(), std::move(Facts));
    }
  if (leavesVariablesAlone(E) && Own == Variation::Anything) {
    runLibraryMacro(E);
  } else if (Own == Variation::Anything || mayHideChanges(E)) {
    runOpaque(OtherBuilds);
  } else {
    // It only computes, here and elsewhere; but maybe not from all of this, and
    // maybe along another axis.
    if (anyNode(E, [](const Stmt *S) { return !geometryNameOf(S).empty(); }))
      noteEachAxis();
    llvm::SaveAndRestore Quiet(IsQuiet, true);
    Value Here = dispatch(E);
    pinVariablesIn(E);
    if (Here.Variable)
      forgetAll();
    if (E->isPRValue())
      return unknownLike(Here, E->getType());
  }
  return unknownFor(E);
}

/// Pins the caller's sites that a callee's expression can reach.
void Tracer::pinVariablesIn(const Stmt *Root) {
  forEachNode(Root, [&](const Stmt *S) {
    const VarDecl *Named =
        isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
    if (isa<CXXThisExpr>(S))
      pin(Frames.back().This, UsedByMacro);
    else if (Variables.contains(Named))
      pin(Variables[Named], UsedByMacro);
  });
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
  return isa<BinaryOperator, UnaryOperator>(E) ? wrapAtAnyWidth(V, E->getType())
                                               : V;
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

/// What an argument or initializer is a copy of.
static const Expr *sourceOf(const Expr *E) {
  E = E->IgnoreUnlessSpelledInSource();
  const auto *Copy = dyn_cast<CXXConstructExpr>(E);
  const auto *List = dyn_cast<InitListExpr>(E);
  if (Copy && Copy->getNumArgs() == 1 && Copy->getConstructor()->isTrivial())
    return sourceOf(Copy->getArg(0));
  return List && List->getNumInits() == 1 ? sourceOf(List->getInit(0)) : E;
}

/// Whether its type is deduced, or has the same name as its initializer's.
static bool takesInitializersType(const VarDecl &Variable) {
  auto NameOf = [](QualType Type) -> const void * {
    if (const auto *Argument = dyn_cast<SubstTemplateTypeParmType>(Type))
      return Argument->getReplacedParameter();
    return Type.getTypePtr();
  };
  QualType Own = Variable.getType().getNonReferenceType();
  return Own->getContainedAutoType() ||
         (!isa<BuiltinType>(Own) &&
          NameOf(Own) == NameOf(sourceOf(Variable.getInit())->getType()));
}

/// Whether a local that is a copy here may be a reference in another variant.
bool Tracer::mayBeReference(const VarDecl *Variable) const {
  if (!Variable || !Variable->isLocalVarDecl() || !Variable->hasInit() ||
      Variable->getType()->isReferenceType() ||
      Variable->getInit()->isInstantiationDependent() ||
      !sourceOf(Variable->getInit())->isGLValue() ||
      variationOfType(Variable) != Variation::Anything)
    return false;
  return findUnseenCode({Variable->getBeginLoc(), Variable->getLocation()})
             .isValid() ||
         (!isa<PointerType>(Variable->getType()) &&
          !takesInitializersType(*Variable));
}

/// Whether a local reference may stand for a copy in another variant.
bool Tracer::mayBindTemporary(const VarDecl *Reference) const {
  Variation Own = variationOfType(Reference);
  return Own == Variation::Anything ||
         (Reference->getType()->getPointeeType().isConstQualified() &&
          std::max(Own, variationOfType(Reference->getInit())) !=
              Variation::None &&
          !takesInitializersType(*Reference));
}

/// Whether another variant may pass by reference what is passed by value here.
bool Tracer::mayTakeReferences(const Call &C) const {
  if (!C.Callee)
    return variationOfType(cast<CallExpr>(C.Written)->getCallee()) !=
           Variation::None;
  if (C.Callee->isTrivial() || isInNamespace(C.Callee, "cuvec"))
    return false;
  Resolution Reached = resolve(C);
  const FunctionDecl *Pattern = C.Callee->getTemplateInstantiationPattern();
  return Reached == Resolution::Unknown ||
         llvm::any_of(llvm::zip(C.Callee->parameters(),
                                (Pattern ? Pattern : C.Callee)->parameters()),
                      [&](const auto &Pair) {
                        auto [Actual, Written] = Pair;
                        QualType Type = Written->getType();
                        return !Type->isReferenceType() &&
                               (Frames.back().Others->ofTypeOf(*Actual) ==
                                    Variation::Anything ||
                                (Reached == Resolution::SameText &&
                                 Type->isDependentType() &&
                                 !Type->isPointerType() &&
                                 mayBeAnotherClass(Type, Actual->getType())));
                      });
}

/// Adds an lvalue, and those that it is a part or a choice of.
static void addLValues(const Expr *E, SmallVectorImpl<const Expr *> &Found) {
  const auto *Cast = dyn_cast_or_null<CastExpr>(E);
  if (!E || (!E->isGLValue() &&
             !(Cast && Cast->getCastKind() == CK_ArrayToPointerDecay)))
    return;
  Found.push_back(E);
  for (const Stmt *Child : E->children())
    addLValues(dyn_cast_or_null<Expr>(Child), Found);
}

SmallVector<const Expr *> Tracer::findLent(const Stmt *S) const {
  SmallVector<const Expr *> Found;
  const auto *E = dyn_cast<Expr>(S);
  if (!Frames.back().Others || (E && E->isInstantiationDependent()))
    return Found;
  // A use of such a local is a use of what it may refer to.
  if (isa<DeclRefExpr>(S) && mayBeReference(variableOf(E)))
    return {E};
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    for (const Decl *Each : Declaration->decls())
      if (const auto *Local = dyn_cast<VarDecl>(Each); mayBeReference(Local))
        addLValues(sourceOf(Local->getInit()), Found);
  if (!isa<CallExpr, CXXConstructExpr>(S))
    return Found;

  const auto *Construct = dyn_cast<CXXConstructExpr>(S);
  Call C{.Written = E,
         .Callee = Construct ? Construct->getConstructor()
                             : cast<CallExpr>(S)->getDirectCallee()};
  for (const Expr *Each :
       Construct ? Construct->arguments() : cast<CallExpr>(S)->arguments()) {
    C.Arguments.push_back({Each});
    if (Each->isPRValue() || Each->getType().isConstQualified())
      addLValues(sourceOf(Each), Found);
  }
  if (!Found.empty() && !mayTakeReferences(C))
    Found.clear();
  return Found;
}

/// Whether it names a variable by which an address may change.
bool Tracer::isChangeable(const Expr *LValue) {
  return isa<DeclRefExpr>(LValue) && !LValue->getType().isConstQualified() &&
         !LValue->getType()->isRealFloatingType();
}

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

std::string Tracer::spellChoiceOfCallee(const Call &C) const {
  std::string Text = Frames.back().ChosenBy;
  auto Add = [&](const Expr *Part) {
    std::optional<StringRef> Written = Src.textOf(Part->getSourceRange());
    Text += Written ? Written->str()
                    : std::to_string(Part->getExprLoc().getRawEncoding());
    Text += ';';
  };
  if (!isa<CXXConstructExpr, CXXOperatorCallExpr>(C.Written))
    Add(cast<CallExpr>(C.Written)->getCallee());
  if (C.Object)
    Add(C.Object->Written);
  for (const Argument &Each : C.Arguments)
    if (const Type *Passed = Each.Written->getType().getTypePtr();
        !Passed->getPointeeOrArrayElementType()->isScalarType() ||
        Passed->isArrayType())
      Add(Each.Written);
  return Text;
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

Variation Tracer::variationOfCallee(const Call &C) const {
  const FunctionDecl &Callee = *C.Callee;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const Frame &In = Frames.back();
  // A template names its own members without depending on its arguments.
  bool IsOwnMember = Method && Method->isTemplateInstantiation() &&
                     Method->getParent()->Encloses(In.Function);
  Variation Chosen = std::max(
      {In.Others->ofName(Callee), In.Others->ofLookup(*C.Written),
       variationOfInherited(Callee),
       dependentPatternOf(C.Written) || IsOwnMember ? In.Arguments
                                                    : Variation::None});
  if (isa<CXXConstructorDecl>(Callee))
    for (const Argument &Each : C.Arguments)
      Chosen = std::max(Chosen, variationOfType(Each.Written));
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
  SmallVector<const FunctionDecl *> Rivals = findRivals(Callee, Pattern);
  if (const FunctionDecl *Text = Callee.getTemplateInstantiationPattern();
      Rivals.empty() && !IsRenamed && !IsLibrary && Text &&
      (HasBranches || anyNode(Text->getBody(),
                              [](const Stmt *S) {
                                return isa<IfStmt>(S) &&
                                       cast<IfStmt>(S)->isConstexpr();
                              })) &&
      onlyComputes(*Text, Src))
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
  return llvm::all_of(Rivals,
                      [&](const FunctionDecl *Each) {
                        return onlyComputes(*Each, Src) ||
                               isFormulaInAllBuilds(*Each, Src);
                      })
             ? Resolution::Computation
             : Resolution::Unknown;
}

} // namespace cuda_vectorize
