// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces casts and operators, and hands other expressions on.

#include "Tracer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

Value Tracer::evaluate(const Expr *E) {
  auto InEveryVariant = [&] {
    const bool MayAssign = noteLent(findLent(E));
    std::optional<Value> Masked = evaluateConfigurableMacro(E);
    Value Result = Masked ? *Masked : generalize(E, dispatch(E));
    if (Lent.contains(E))
      pin(Result, "another build or instantiation may bind a reference to it");
    // A floating-point variable is in no address, so nothing else changes.
    if (Lent.contains(E) && Result.Variable && !isChangeable(E) &&
        !Result.Variable->getType().isConstQualified() &&
        Result.Variable->getDeclContext()->Encloses(T.Function)) {
      T.Disturbed.insert(Result.Variable);
      T.Assignments.push_back({Result.Variable});
    }
    if (MayAssign)
      runOpaque(OtherTypes, Reach::Lent);
    return Result;
  };
  if (!isInOwnBody())
    return InEveryVariant();
  SourceLocation Begin = E->getBeginLoc();
  llvm::SaveAndRestore Location(Here, Begin.isValid() ? Begin : Here);
  Evaluation Done;
  Done.Events.Begin = T.Events.size();
  Done.FirstAssignment = T.Assignments.size();
  Done.FirstGeometry = T.GeometryUses.size();
  Done.Result = InEveryVariant();
  Done.EndGeometry = T.GeometryUses.size();
  Done.Events.End = T.Events.size();
  Done.EndAssignment = T.Assignments.size();
  QualType Type = E->getType();
  // Plans ask only about what an address can be made of, and about records.
  if (E->isGLValue() || !Type->isRealFloatingType() || Opts.FollowsLanes) {
    T.EvaluationIndex[E] = T.Evaluations.size();
    T.Evaluations.push_back(Done);
  }
  return std::move(Done.Result);
}

/// A default is no part of the body, of which alone the pattern is indexed.
static bool mayDependOnTemplate(const CXXDefaultArgExpr &Default) {
  const auto *Callee = cast<FunctionDecl>(Default.getParam()->getDeclContext());
  return Callee->isTemplateInstantiation() && !isFromToolchain(*Callee) &&
         !isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr,
              CXXNullPtrLiteralExpr>(Default.getExpr()->IgnoreImpCasts());
}

static bool runsDestructors(const FullExpr &Full) {
  const auto *Cleaned = dyn_cast<ExprWithCleanups>(&Full);
  return Cleaned && Cleaned->cleanupsHaveSideEffects() &&
         anyNode(&Full, llvm::IsaPred<CXXBindTemporaryExpr, CXXDefaultArgExpr>);
}

static bool isConstantLeaf(const Expr *E, const ASTContext &Context) {
  return isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr,
             UnaryExprOrTypeTraitExpr, SubstNonTypeTemplateParmExpr,
             SizeOfPackExpr, ConstantExpr>(E) ||
         (isa<DeclRefExpr, CallExpr>(E) && E->isPRValue() &&
          E->isIntegerConstantExpr(Context));
}

/// What `INFINITY` and `NAN` stand for.
static bool isBuiltinConstant(const CallExpr &Call, const ASTContext &Context) {
  return Call.getBuiltinCallee() && Call.getType()->isRealFloatingType() &&
         !anyNode(&Call,
                  [](const Stmt *S) {
                    return isa_and_nonnull<VarDecl>(namedBy(S));
                  }) &&
         Call.isEvaluatable(Context);
}

static bool isInertLeaf(const Expr *E) {
  return isa<IntegerLiteral, FloatingLiteral, StringLiteral,
             ImplicitValueInitExpr, CXXScalarValueInitExpr,
             CXXNullPtrLiteralExpr, GNUNullExpr, PredefinedExpr,
             UnaryExprOrTypeTraitExpr, SubstNonTypeTemplateParmExpr,
             TypeTraitExpr>(E);
}

Value Tracer::evaluatePosition(const Expr *E, const std::string &Name) {
  if (std::max(variationOfToken(E->getBeginLoc()),
               variationOfToken(E->getEndLoc())) == Variation::None)
    return evaluateGeometry(Name, isInOwnBody());
  noteEachAxis();
  return unknownLike(evaluateGeometry(Name), E->getType());
}

/// If it `Loads`, the value of the lvalue that it chooses.
Value Tracer::evaluateChoice(const ConditionalOperator &Choice, bool Loads) {
  evaluate(Choice.getCond());
  SmallVector<Value, 2> Arms;
  runBranches({Choice.getCond()}, Choice.getTrueExpr(), Choice.getFalseExpr(),
              [&](const Stmt *S) {
                const auto *Arm = cast<Expr>(S);
                Arms.push_back(Loads && Arm->isGLValue() ? evaluateLoad(Arm)
                                                         : evaluate(Arm));
                pin(Arms.back(), Loads ? AddressTaken : "a '?:' chooses it");
              });
  if (bool Holds = false;
      Choice.getType()->isIntegerType() && !Choice.isValueDependent() &&
      Choice.getCond()->EvaluateAsBooleanCondition(Holds, Context)) {
    Value Result = Loads ? unknown(Choice.getType()) : unknownFor(&Choice);
    if (std::optional<SymbolId> Id = Result.Sum.asSymbol())
      T.Symbols[*Id].Likely.Like = Arms[!Holds].Sum;
    return Result;
  }
  return oneOf(Loads ? unknown(Choice.getType()) : unknownFor(&Choice), Arms);
}

Value Tracer::evaluateDefault(const CXXDefaultArgExpr *Default) {
  llvm::SaveAndRestore Quiet(IsQuiet, true);
  if (Builds *Others = Frames.back().Others;
      Others && Others->ofValue(*Default) == Variation::Anything)
    runOpaque(OtherBuilds);
  else if (mayDependOnTemplate(*Default))
    barrier(OtherTypes);
  else
    return evaluate(Default->getExpr());
  return unknownFor(Default);
}

Value Tracer::dispatch(const Expr *E) {
  if (std::string Name = geometryNameOf(E); !Name.empty())
    return evaluatePosition(E, Name);
  if (isConstantLeaf(E, Context))
    if (std::optional<Value> Constant = evaluateConstant(E))
      return *Constant;

  if (const auto *Paren = dyn_cast<ParenExpr>(E)) {
    Value Inner = evaluate(Paren->getSubExpr());
    // An index macro can be replaced only whole, with its parentheses.
    if (Inner.Through &&
        T.Sites[*Inner.Through].Handle == Paren->getSubExpr() &&
        !Src.spanOf(Paren->getSubExpr()->getSourceRange()))
      T.Sites[*Inner.Through].Handle = Paren;
    return Inner;
  }
  if (const auto *Full = dyn_cast<FullExpr>(E)) {
    Value Inner = evaluate(Full->getSubExpr());
    if (runsDestructors(*Full))
      barrier("a destructor");
    return Inner;
  }
  if (const auto *Ref = dyn_cast<DeclRefExpr>(E))
    return evaluateName(Ref);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast);
  if (const auto *Op = dyn_cast<BinaryOperator>(E))
    return Op->isAssignmentOp() ? evaluateAssignment(Op) : evaluateBinary(Op);
  if (const auto *Op = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(Op);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return evaluateSubscript(Subscript);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return evaluateMember(Member);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return isBuiltinConstant(*Call, Context) ? Value() : evaluateCall(Call);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return evaluateConstruct(Construct);
  if (isa<CXXThisExpr>(E))
    return Frames.back().This;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return evaluateDefault(Default);
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->getNumInits() == 1 &&
      (List->isTransparent() || E->getType()->isScalarType()))
    return evaluate(List->getInit(0));
  if (mayBindAnArm(E)) {
    runOpaque("a '?:' whose arms may have one type in another build");
    return unknown(Context.VoidPtrTy);
  }
  if (isa<MaterializeTemporaryExpr, InitListExpr, CXXParenListInitExpr,
          CompoundLiteralExpr, CXXStdInitializerListExpr,
          CXXRewrittenBinaryOperator>(E))
    return evaluateAggregate(E);

  // A lambda that can capture nothing is only a name for its body.
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    if (Lambda->getCaptureDefault() == LCD_None && Lambda->captures().empty())
      return {};
    if (isInOwnBody())
      noteCaptures(*Lambda);
  }

  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return evaluateChoice(*Choice, /*Loads=*/false);
  const auto *Default = dyn_cast<CXXDefaultInitExpr>(E);
  if (Default ? !Default->getExpr()->isEvaluatable(Context) ||
                    variationOfValue(Default->getExpr()) == Variation::Anything
              : !isInertLeaf(E)) {
    runOpaque(isa<LambdaExpr>(E) ? "a lambda"
              : isa<CXXBindTemporaryExpr>(E)
                  ? "a destructor"
                  : "an expression that is not followed");
  }
  return unknownFor(E);
}

/// Code that was traced once may run many times, unless it keeps to itself.
void Tracer::barrierIfPublic(EventId Since) {
  if (llvm::any_of(llvm::drop_begin(T.Events, Since), [&](const Event &Each) {
        return T.spaceOf(Each.Address) != Space::Private;
      }))
    barrier("a constructor");
}

/// Whether a `?:` gives the reference a copy only because its arms differ in
/// type, as they need not in another variant.
bool Tracer::mayBindAnArm(const Expr *E) const {
  const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E);
  const auto *Choice = Temporary && Temporary->getExtendingDecl()
                           ? dyn_cast<ConditionalOperator>(
                                 Temporary->getSubExpr()->IgnoreParenImpCasts())
                           : nullptr;
  return Choice && Choice->isPRValue() &&
         Choice->getTrueExpr()->IgnoreParenImpCasts()->isGLValue() &&
         Choice->getFalseExpr()->IgnoreParenImpCasts()->isGLValue() &&
         variationOfType(Choice) != Variation::None;
}

/// An object that is made of its operands, of whose values few are followed.
Value Tracer::evaluateAggregate(const Expr *E) {
  const EventId Start = T.Events.size();
  SmallVector<Value> Parts;
  for (const Stmt *Child : E->children())
    pin(Parts.emplace_back(Child ? evaluate(cast<Expr>(Child)) : Value()),
        "its address is kept");
  const auto *List = dyn_cast<InitListExpr>(E);
  const auto *Parens = dyn_cast<CXXParenListInitExpr>(E);
  if (const Expr *Filler = List     ? List->getArrayFiller()
                           : Parens ? Parens->getArrayFiller()
                                    : nullptr) {
    llvm::SaveAndRestore Quiet(IsQuiet, true);
    EventId First = T.Events.size();
    evaluate(Filler);
    barrierIfPublic(First);
  }
  // A later initializer may assign to an earlier field, by the object's name.
  if (List &&
      llvm::all_of(llvm::drop_begin(T.Events, Start), [](const Event &Each) {
        return Each.What == Event::Kind::Read;
      }))
    if (Value Made = makeAggregate(*List, Parts); Made.Record)
      return Made;
  const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E);
  const auto *Holder =
      Temporary ? dyn_cast_or_null<VarDecl>(Temporary->getExtendingDecl())
                : nullptr;
  if (!Holder && (!E->isGLValue() || isa<CXXRewrittenBinaryOperator>(E)))
    return unknownFor(E);
  if (!Holder) {
    const Value Object = temporary();
    // It may be bound to a constant reference, and not be constant itself.
    if (Temporary)
      remember(Object, Parts.front(), E->getType().getUnqualifiedType());
    return Object;
  }
  // It lives on as a local to which a reference is bound.
  Value Local{
      .Root = T.Symbols.add(
          {.What = Symbol::Kind::Object,
           .Origin = Holder,
           .Home = Current,
           .PointsTo = Frames.size() == 1 ? Space::Local : Space::Private})};
  if (Frames.size() > 1)
    T.Symbols[*Local.Root].Origin = nullptr;
  access(Event::Kind::Write, Local, E->getType());
  return Local;
}

Value Tracer::evaluateCast(const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  if (Cast->getCastKind() == CK_LValueToRValue)
    return evaluateLoad(Operand);
  Value V = evaluate(Operand);
  switch (Cast->getCastKind()) {
  case CK_ToVoid:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return {};
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return V;
  case CK_IntegralCast:
    return convert(V, Operand->getType(), Cast->getType());
  case CK_ArrayToPointerDecay:
    pin(V, AddressTaken);
    V.Through.reset();
    return leaveLayout(std::move(V));
  case CK_NoOp:
    if (isa<CXXConstCastExpr, CStyleCastExpr>(Cast) && Cast->isGLValue())
      pin(V, "it is cast");
    [[fallthrough]];
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BitCast:
  case CK_LValueBitCast:
    return reinterpret(V, Cast);
  case CK_LValueToRValueBitCast:
    load(V, Operand);
    return unknown(Cast->getType());
  case CK_PointerToIntegral: // Code that looks at an address checks alignment.
    if (V.Root)
      T.VectorizedRoots.insert(*V.Root);
    MayLeakPointers = true;
    break;
  case CK_NullToPointer:
  case CK_IntegralToPointer:
  case CK_PointerToBoolean:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast:
  case CK_FloatingRealToComplex:
  case CK_FloatingComplexToReal:
  case CK_FloatingComplexCast:
  case CK_BaseToDerived:
    break;
  default:
    barrier("a conversion that is not followed");
  }
  pin(V, AddressTaken);
  return unknownFor(Cast);
}

/// The address of a callee's `*(const U *)&x` or `*(const U *)this`, if that
/// covers just the object.
std::optional<Value> Tracer::evaluatePun(const UnaryOperator *Op) {
  const auto *Cast =
      dyn_cast<ExplicitCastExpr>(Op->getSubExpr()->IgnoreParens());
  if (Frames.size() == 1 || Op->getOpcode() != UO_Deref || !Cast ||
      Cast->getCastKind() != CK_BitCast || !Op->getType().isConstQualified() ||
      !isNumber(Op->getType()))
    return std::nullopt;
  const Expr *Pointer = Cast->getSubExprAsWritten()->IgnoreParens();
  const auto *Address = dyn_cast<UnaryOperator>(Pointer);
  const Expr *Object = Address && Address->getOpcode() == UO_AddrOf
                           ? dyn_cast<MemberExpr>(Address->getSubExpr())
                           : nullptr;
  if ((!Object && !isa<CXXThisExpr>(Pointer)) ||
      sizeOf(Pointer->getType()->getPointeeType()) != sizeOf(Op->getType()) ||
      Context.getTypeAlign(Pointer->getType()->getPointeeType()) <
          Context.getTypeAlign(Op->getType()) ||
      anyNode(Cast, [&](const Stmt *S) {
        const auto *Part = dyn_cast<Expr>(S);
        return !Part || std::max(variationOfType(Part),
                                 variationOfToken(Part->getExprLoc())) !=
                            Variation::None;
      }))
    return std::nullopt;
  return evaluate(Object ? Object : Pointer);
}

Value Tracer::evaluateUnary(const UnaryOperator *Op) {
  if (std::optional<Value> Punned = evaluatePun(Op))
    return *Punned;
  const Expr *Operand = Op->getSubExpr();
  Value V = evaluate(Operand);
  QualType Type = Operand->getType();
  if (Op->isIncrementDecrementOp()) {
    Value Old = load(V, Operand), New = unknown(Type);
    int64_t Sign = Op->isIncrementOp() ? 1 : -1;
    if (Type->isPointerType())
      New = stepPointer(Old, Operand, {.Sum = Sign}, Context.LongTy);
    else if (Type->isIntegerType())
      New = sizeOf(Type) >= 4
                ? add(Old, {.Sum = Sign})
                : convert(add(Old, {.Sum = Sign}), Context.IntTy, Type);
    store(V, New, Operand);
    return Op->isPrefix() ? V : Old;
  }
  switch (Op->getOpcode()) {
  case UO_Deref:
    return makeSite(Op, V, Op->getType());
  case UO_AddrOf:
    pin(V, AddressTaken);
    V.Through.reset();
    V.Variable = nullptr;
    return leaveLayout(std::move(V));
  case UO_Plus:
  case UO_Extension:
    return V;
  case UO_Minus:
    return combine(BO_Sub, {}, V, Op->getType());
  case UO_Not:
    return combine(BO_Sub, {.Sum = -1}, V, Op->getType());
  case UO_Real: // How libstdc++ keeps a `std::complex`.
  case UO_Imag:
    if (Op->isGLValue() && Type->isAnyComplexType())
      return add(
          V, {.Sum = Op->getOpcode() == UO_Imag ? sizeOf(Op->getType()) : 0});
    [[fallthrough]];
  default:
    pin(V, AddressTaken);
    return unknownFor(Op);
  }
}

Value Tracer::evaluateBinary(const BinaryOperator *Op) {
  const Expr *LHS = Op->getLHS(), *RHS = Op->getRHS();
  Value Left = evaluate(LHS);
  if (Op->isCommaOp())
    return evaluate(RHS);
  if (Op->isLogicalOp()) {
    runBranches({LHS, Op->getOpcode() == BO_LAnd}, RHS, nullptr,
                [&](const Stmt *) { evaluate(RHS); });
    return unknown(Op->getType());
  }
  Value Right = evaluate(RHS);
  pin(Left, AddressTaken);
  pin(Right, AddressTaken);
  Left.Through = Right.Through = std::nullopt;
  if (Op->isPtrMemOp())
    return Op->isGLValue() ? Value() : unknown(Op->getType());
  if (Op->getType()->isPointerType())
    return LHS->getType()->isPointerType()
               ? stepPointer(Left, LHS, Right, RHS->getType(),
                             Op->getOpcode() == BO_Sub ? -1 : 1)
               : stepPointer(Right, RHS, Left, LHS->getType());
  if (Op->isComparisonOp() || !LHS->getType()->isIntegralOrEnumerationType())
    return unknown(Op->getType());
  if (Op->isShiftOp())
    Right = {.Sum = exactly(Right, RHS->getType())};
  const size_t Divisions = T.Divisions.size();
  Value Result = combine(Op->getOpcode(), Left, Right, Op->getType());
  noteOperator(Op, Divisions);
  return Result;
}

Value Tracer::evaluateAssignment(const BinaryOperator *Op) {
  const Expr *LHS = Op->getLHS(), *RHS = Op->getRHS();
  Value New = evaluate(RHS), Target = evaluate(LHS);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(Op)) {
    BinaryOperatorKind Kind =
        BinaryOperator::getOpForCompoundAssignment(Op->getOpcode());
    QualType Type = LHS->getType(),
             Working = Compound->getComputationResultType();
    Value Old = load(Target, LHS);
    const size_t Divisions = T.Divisions.size();
    if (Type->isPointerType())
      New = stepPointer(Old, LHS, New, RHS->getType(), Kind == BO_Sub ? -1 : 1);
    else if (Type->isIntegerType() && Working->isIntegerType())
      New = convert(combine(Kind, convert(Old, Type, Working),
                            convert(New, RHS->getType(), Working), Working),
                    Working, Type);
    else
      New = unknown(Type);
    noteOperator(Op, Divisions);
  }
  store(Target, New, LHS, Op->isCompoundAssignmentOp() ? nullptr : RHS);
  return Target;
}

} // namespace cuda_vectorize
