// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces expressions other than calls.

#include "Tracer.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

static constexpr StringRef AddressTaken = "its address is taken";

Value Tracer::evaluate(const Expr *E) {
  if (!isInOwnBody())
    return dispatch(E);
  llvm::SaveAndRestore Location(
      Here, E->getBeginLoc().isValid() ? E->getBeginLoc() : Here);
  Evaluation Done;
  Done.Events.Begin = T.Events.size();
  Done.FirstAssignment = T.Assignments.size();
  Done.Result = dispatch(E);
  Done.Events.End = T.Events.size();
  Done.EndAssignment = T.Assignments.size();
  QualType Type = E->getType();
  // Plans ask only about what an address can be made of, and about records.
  if (E->isGLValue() || !Type->isRealFloatingType())
    T.Evaluations[E] = Done;
  return std::move(Done.Result);
}

Value Tracer::dispatch(const Expr *E) {
  if (std::string Name = geometryNameOf(E); !Name.empty())
    return evaluateGeometry(Name);
  if (isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr,
          UnaryExprOrTypeTraitExpr, SubstNonTypeTemplateParmExpr,
          SizeOfPackExpr, ConstantExpr>(E) ||
      (isa<DeclRefExpr, CallExpr>(E) && E->isPRValue() &&
       E->isIntegerConstantExpr(Context)))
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
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return evaluate(Full->getSubExpr());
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
    return evaluateCall(Call);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return evaluateConstruct(Construct);
  if (isa<CXXThisExpr>(E))
    return Frames.back().This;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E)) {
    llvm::SaveAndRestore Quiet(IsQuiet, true);
    return evaluate(Default->getExpr());
  }
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->getNumInits() == 1 &&
      (List->isTransparent() || E->getType()->isScalarType()))
    return evaluate(List->getInit(0));
  return evaluateUnknown(E);
}

Value Tracer::evaluateUnknown(const Expr *E) {
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    evaluate(Choice->getCond());
    runBranches(Choice->getTrueExpr(), Choice->getFalseExpr(),
                [&](const Stmt *S) {
                  pin(evaluate(cast<Expr>(S)), "a '?:' chooses it");
                });
  } else if (isa<MaterializeTemporaryExpr, InitListExpr, CXXParenListInitExpr,
                 CompoundLiteralExpr, CXXStdInitializerListExpr,
                 CXXRewrittenBinaryOperator>(E)) {
    for (const Stmt *Child : E->children())
      if (Child)
        pin(evaluate(cast<Expr>(Child)), "its address is kept");
    if (E->isGLValue())
      return temporary();
  } else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E);
             Default
                 ? !Default->getExpr()->isEvaluatable(Context)
                 : !isa<FloatingLiteral, StringLiteral, ImplicitValueInitExpr,
                        CXXScalarValueInitExpr, CXXNullPtrLiteralExpr,
                        GNUNullExpr, PredefinedExpr, UnaryExprOrTypeTraitExpr,
                        SubstNonTypeTemplateParmExpr, TypeTraitExpr>(E)) {
    runOpaque(E, isa<LambdaExpr>(E) ? "a lambda"
                 : isa<CXXBindTemporaryExpr>(E)
                     ? "a destructor"
                     : "an expression that is not followed");
  }
  return E->isGLValue() ? unknown(Context.VoidPtrTy) : unknown(E->getType());
}

Value Tracer::evaluateName(const DeclRefExpr *Ref) {
  if (const auto *Binding = dyn_cast<BindingDecl>(Ref->getDecl());
      Binding && Binding->getBinding()) {
    llvm::SaveAndRestore Quiet(IsQuiet, true);
    return evaluate(Binding->getBinding());
  }
  const auto *Variable = dyn_cast<VarDecl>(Ref->getDecl());
  if (!Variable)
    return {};
  if (!Variable->getType()->isReferenceType())
    return isTracked(Variable) ? Value{.Variable = Variable}
                               : addressOf(Variable);
  auto *Bound = Variables.find(Variable);
  if (Bound == Variables.end())
    return {};
  return makeSite(Ref, Bound->second, Ref->getType());
}

/// The address of the object whose member is named.
Value Tracer::evaluateObject(const MemberExpr *Member) {
  const Expr *Base = Member->getBase();
  // The conversions to a base class apply to the site, not to its pointer.
  const Expr *Handle = Base;
  SmallVector<const CastExpr *> Upcasts;
  while (const auto *Cast = dyn_cast<ImplicitCastExpr>(Handle)) {
    if (!Member->isArrow() ||
        !llvm::is_contained(
            {CK_NoOp, CK_UncheckedDerivedToBase, CK_DerivedToBase},
            Cast->getCastKind()))
      break;
    Upcasts.push_back(Cast);
    Handle = Cast->getSubExpr();
  }
  Value Object = evaluate(Handle);
  if (Member->isArrow())
    Object = makeSite(Handle, Object, Handle->getType()->getPointeeType());
  for (const CastExpr *Cast : llvm::reverse(Upcasts))
    Object = reinterpret(Object, Cast);
  if (Object.Through && isInOwnBody()) {
    Site &Owner = T.Sites[*Object.Through];
    if (Owner.Handle == Handle || Owner.Handle == Handle->IgnoreImpCasts())
      Owner.Member = Member;
  }
  return Object;
}

Value Tracer::evaluateMember(const MemberExpr *Member) {
  Value Object = evaluateObject(Member);
  if (const auto *Static = dyn_cast<VarDecl>(Member->getMemberDecl()))
    return addressOf(Static);
  const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
  if (!Field || Field->getParent()->isInvalidDecl() || Member->isPRValue())
    return Member->isPRValue() ? unknown(Member->getType()) : Value();
  Object.Sum = Object.Sum + Context
                                .toCharUnitsFromBits(static_cast<int64_t>(
                                    Context.getFieldOffset(Field)))
                                .getQuantity();
  if (!Field->getType()->isReferenceType())
    return Object;
  access(Event::Kind::Read, Object, Context.VoidPtrTy);
  return unknown(Context.VoidPtrTy);
}

Value Tracer::evaluateSubscript(const ArraySubscriptExpr *Subscript) {
  const Expr *Base = Subscript->getBase();
  if (!Base->getType()->isPointerType()) {
    runOpaque(Subscript, "an expression that is not followed");
    return {};
  }
  // An element of a member array stays within the site of its record.
  const auto *Decay = dyn_cast<ImplicitCastExpr>(Base);
  bool IsArray = Decay && Decay->getCastKind() == CK_ArrayToPointerDecay;
  Value Pointer = evaluate(IsArray ? Decay->getSubExpr() : Base);
  if (!IsArray) {
    pin(Pointer, AddressTaken);
    Pointer.Through.reset();
  }
  Value Index = evaluate(Subscript->getIdx());
  QualType Type = Subscript->getType(),
           IndexType = Subscript->getIdx()->getType();
  if (Type->isConstantArrayType() && !Pointer.Through &&
      T.mayBeGlobal(Pointer) && hasGenericBound(Base)) {
    int64_t Size = sizeOf(Context.getBaseElementType(Type)),
            Length = sizeOf(Type) / Size;
    SymbolId Row = intern(llvm::formatv("row {0} {1}", *Pointer.Root, Length),
                          {}, [&](Symbol &S) {
                            S.What = Symbol::Kind::Generic;
                            S.Value = Length;
                            S.LikelyBits = Congruence::exactly(Length);
                          });
    return add(Pointer,
               {.Sum = exactly(Index, IndexType) * Polynomial::of(Row)}, Size);
  }
  Value Element = advance(Pointer, Index, IndexType, sizeOf(Type));
  return makeSite(Subscript, Element, Subscript->getType());
}

Value Tracer::evaluateLoad(const Expr *LValue) {
  const Expr *Inner = LValue->IgnoreParens();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Inner)) {
    evaluate(Choice->getCond());
    runBranches(
        Choice->getTrueExpr(), Choice->getFalseExpr(), [&](const Stmt *S) {
          const auto *Branch = cast<Expr>(S);
          pin(Branch->isGLValue() ? evaluateLoad(Branch) : evaluate(Branch),
              AddressTaken);
        });
    return unknown(LValue->getType());
  }
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Inner);
      Cast && Cast->getCastKind() == CK_NoOp &&
      !Cast->getType().isVolatileQualified())
    return evaluateLoad(Cast->getSubExpr());
  const VarDecl *Named = variableOf(Inner);
  if (Named && !Named->hasLocalStorage() &&
      Named->isUsableInConstantExpressions(Context)) {
    std::optional<Value> Constant = evaluateConstant(Inner);
    return Constant ? *Constant : unknown(LValue->getType());
  }
  return load(evaluate(LValue), LValue);
}

Value Tracer::load(const Value &Address, const Expr *LValue) {
  QualType Type = LValue->getType();
  if (Address.Variable && Address.Variable == Opts.ThreadIndex)
    return {.Sum = Polynomial::of(T.ThreadIndex)};
  if (Address.Variable) {
    auto *Known = Variables.find(Address.Variable);
    return Known == Variables.end() ? unknown(Type) : Known->second;
  }
  if (LValue->refersToBitField()) {
    accessBitField(Event::Kind::Read, Address);
    return unknown(Type);
  }
  EventId Id = access(Event::Kind::Read, Address, Type);
  if (!Address.Root || !T.Events[Id].isAccess() || Type->isRealFloatingType() ||
      (T.spaceOf(Address) == Space::Private &&
       !T.Symbols[*Address.Root].Origin))
    return unknown(Type);

  constexpr EventId FarthestLookBack = 512;
  Polynomial Where =
      exactly(Address, Context.LongTy) + Polynomial::of(*Address.Root);
  if (auto Last = Loaded.find(Where); Last != Loaded.end()) {
    EventId Earlier = Last->second.first;
    auto Clobbers = [&](EventId Other) {
      return mayClobber(T, T.Events[Other], T.Events[Id]);
    };
    // In a loop that began since, a later store may yet come before this load.
    if (Id - Earlier <= FarthestLookBack &&
        Context.hasSameUnqualifiedType(T.Events[Earlier].Type, Type) &&
        T.isWithin(Current, T.Events[Earlier].Scope) &&
        !outermostLoop(T, Current, T.Events[Earlier].Scope) &&
        llvm::none_of(llvm::seq(Earlier, Id), Clobbers))
      return Last->second.second;
  }

  Symbol Facts = T.Symbols.derivedFrom({Where});
  Facts.Loads.push_back(Id);
  const Symbol &Holder = T.Symbols[*Address.Root];
  bool IsInParameter = isInParameter(Address);
  Facts.IsIncoming = Holder.IsIncoming || IsInParameter ||
                     Holder.PointsTo == Space::Constant ||
                     Holder.PointsTo == Space::Global;
  if (Holder.What == Symbol::Kind::Object && !IsInParameter &&
      !T.mayBeGlobal(Address) && Holder.PointsTo != Space::Constant) {
    Facts.Varies = Anything; // What was stored there is not followed.
    Facts.LikelyBits = {};
  }
  if (Type->isPointerType())
    Facts.LikelyBits = Congruence::exactly(0);
  if (const auto *Member = dyn_cast<MemberExpr>(LValue->IgnoreParenImpCasts());
      Member && !Member->getMemberDecl()->getType()->isReferenceType())
    Facts.Origin = Member->getMemberDecl();
  Value Result = valueFor(Type, Facts);
  Loaded[Where] = {Id, Result};
  return Result;
}

void Tracer::store(const Value &Address, const Value &New, const Expr *LValue,
                   const Expr *From) {
  if (Address.Variable)
    return assign(Address.Variable, New, From);
  pin(New, "its address is kept");
  MayLeakPointers |=
      LValue->getType()->isPointerType() &&
      (T.spaceOf(Address) != Space::Private || isInParameter(Address));
  if (LValue->refersToBitField())
    accessBitField(Event::Kind::Write, Address);
  else
    access(Event::Kind::Write, Address, LValue->getType());
}

/// Which bytes a compiler touches for a bit-field is its own choice.
void Tracer::accessBitField(Event::Kind What, const Value &Address) {
  pin(Address, "it has bit-fields");
  access(What, {.Sum = unknown(Context.LongTy).Sum, .Root = Address.Root},
         Context.CharTy);
}

/// The same address, seen as another class or type.
Value Tracer::reinterpret(Value Pointer, const CastExpr *Cast) {
  auto Pointee = [](const Expr *E) {
    return E->isGLValue() ? E->getType() : E->getType()->getPointeeType();
  };
  QualType From = Pointee(Cast->getSubExpr()), To = Pointee(Cast);
  if (Cast->getCastKind() == CK_NoOp || From.isNull() || To.isNull())
    return Pointer;
  if (Cast->getCastKind() == CK_DerivedToBase ||
      Cast->getCastKind() == CK_UncheckedDerivedToBase) {
    const CXXRecordDecl *Derived = From->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier *Base : Cast->path()) {
      if (Base->isVirtual()) {
        pin(Pointer, AddressTaken);
        return unknown(Context.VoidPtrTy);
      }
      const CXXRecordDecl *Next = Base->getType()->getAsCXXRecordDecl();
      Pointer.Sum = Pointer.Sum + Context.getASTRecordLayout(Derived)
                                      .getBaseClassOffset(Next)
                                      .getQuantity();
      Derived = Next;
    }
    return Pointer;
  }

  pin(Pointer, "it is read as another type");
  if (!Pointer.Root)
    return {};
  // Bytes are also how a pitch is added; but then they were cast to, as well.
  bool IsPitchArithmetic =
      sizeOf(From) == 1 &&
      (!From->isCharType() || !To->isRecordType() ||
       anyNode(Cast->getSubExpr(), llvm::IsaPred<ExplicitCastExpr>));
  if (!IsPitchArithmetic && sizeOf(To) > 1 &&
      Context.getTypeAlign(To) > Context.getTypeAlign(From))
    T.VectorizedRoots.insert(*Pointer.Root);
  // Offsets in units of different types are not compared: either may be
  // generic.
  Polynomial Offset = exactly(Pointer, Context.LongTy);
  std::string Tag =
      "as " + To.getCanonicalType().getUnqualifiedType().getAsString();
  SymbolId Id = intern(Tag, {Offset}, [&](Symbol &S) {
    S.Truncated = Offset;
    S.Bits = T.Symbols.bitsOf(Offset);
    S.LikelyBits = T.Symbols.likelyBitsOf(Offset);
    S.Stride = T.Symbols.strideOf(Offset);
  });
  return {.Sum = Polynomial::of(Id), .Root = Pointer.Root};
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
    return V;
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
    [[fallthrough]];
  default:
    pin(V, AddressTaken);
    return Cast->isGLValue() ? Value() : unknown(Cast->getType());
  }
}

Value Tracer::evaluateUnary(const UnaryOperator *Op) {
  const Expr *Operand = Op->getSubExpr();
  Value V = evaluate(Operand);
  QualType Type = Operand->getType();
  if (Op->isIncrementDecrementOp()) {
    Value Old = load(V, Operand), New = unknown(Type);
    int64_t Sign = Op->isIncrementOp() ? 1 : -1;
    if (Type->isPointerType())
      New = add(Old, {.Sum = Sign * sizeOf(Type->getPointeeType())});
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
    return {.Sum = V.Sum, .Root = V.Root, .Wrapped = V.Wrapped};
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
    return Op->isGLValue() ? Value() : unknown(Op->getType());
  }
}

Value Tracer::evaluateBinary(const BinaryOperator *Op) {
  const Expr *LHS = Op->getLHS(), *RHS = Op->getRHS();
  Value Left = evaluate(LHS);
  if (Op->isCommaOp())
    return evaluate(RHS);
  if (Op->isLogicalOp()) {
    runBranches(RHS, nullptr, [&](const Stmt *) { evaluate(RHS); });
    return unknown(Op->getType());
  }
  Value Right = evaluate(RHS);
  pin(Left, AddressTaken);
  pin(Right, AddressTaken);
  Left.Through = Right.Through = std::nullopt;
  if (Op->isPtrMemOp())
    return {};
  if (Op->getType()->isPointerType()) {
    int64_t Scale = sizeOf(Op->getType()->getPointeeType()) *
                    (Op->getOpcode() == BO_Sub ? -1 : 1);
    return LHS->getType()->isPointerType()
               ? advance(Left, Right, RHS->getType(), Scale)
               : advance(Right, Left, LHS->getType(), Scale);
  }
  if (Op->isComparisonOp() || !LHS->getType()->isIntegralOrEnumerationType())
    return unknown(Op->getType());
  if (Op->isShiftOp())
    Right = {.Sum = exactly(Right, RHS->getType())};
  if (comesFromConfigurableMacro(Op->getOperatorLoc()) &&
      Src.isInProject(Op->getOperatorLoc())) {
    // The whole macro may be one generic constant; else its formula may change.
    if (std::optional<Value> Constant = evaluateConstant(Op))
      return *Constant;
    return unknownLike(combine(Op->getOpcode(), Left, Right, Op->getType()),
                       Op->getType());
  }
  return combine(Op->getOpcode(), Left, Right, Op->getType());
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
    if (Type->isPointerType())
      New = advance(Old, New, RHS->getType(),
                    sizeOf(Type->getPointeeType()) * (Kind == BO_Sub ? -1 : 1));
    else if (Type->isIntegerType() && Working->isIntegerType())
      New = convert(combine(Kind, convert(Old, Type, Working),
                            convert(New, RHS->getType(), Working), Working),
                    Working, Type);
    else
      New = unknown(Type);
  }
  store(Target, New, LHS, Op->isCompoundAssignmentOp() ? nullptr : RHS);
  return Target;
}

} // namespace cuda_vectorize
