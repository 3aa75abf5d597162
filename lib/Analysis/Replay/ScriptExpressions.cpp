// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The expressions of a Script, other than calls.

#include "ScriptWriter.h"
#include "cuda-vectorize/Match/Shapes.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuda_vectorize::replay {

Op arithmetic(BinaryOperatorKind Operator, Op Left, Op Right) {
  if (Operator == BO_Add && Right.What == Op::Constant && Right.Number == 0)
    return Left;
  Op Result = make(Op::Arithmetic, 0, std::move(Left), std::move(Right));
  Result.Operator = Operator;
  return Result;
}

Op ScriptWriter::typed(Op Operation, QualType Type) const {
  if (!isFollowed(Type) || sizeOf(Type) == 0 || sizeOf(Type) > 8)
    return make(Op::Unknown, 0, std::move(Operation));
  Operation.Bits = sizeOf(Type) * CHAR_BIT;
  Operation.IsSigned = !Type->isUnsignedIntegerOrEnumerationType();
  return Operation;
}

Op ScriptWriter::access(Op Operation, QualType Type) const {
  Operation.Number = sizeOf(Type);
  Operation.Alignment = alignmentOf(Type);
  return Operation;
}

Op ScriptWriter::operandsOf(const Stmt &S) {
  Op Result;
  for (const Stmt *Child : S.children())
    if (isa_and_nonnull<Expr>(Child))
      Result.Operands.push_back(value(*cast<Expr>(Child)));
  return Result;
}

Op ScriptWriter::fold(const Expr &E) const {
  Expr::EvalResult Result;
  if (E.isValueDependent() || !E.getType()->isIntegralOrEnumerationType() ||
      !E.EvaluateAsInt(Result, Context))
    return {};
  return constant(Result.Val.getInt().extOrTrunc(64).getZExtValue());
}

/// What `E` adds to a pointer, if that is all it does.
static const Expr *offsetIn(const Expr &E) {
  const auto *Sum = dyn_cast<BinaryOperator>(E.IgnoreParenCasts());
  return Sum && Sum->getOpcode() == BO_Add &&
                 Sum->getLHS()->getType()->isPointerType()
             ? Sum->getRHS()
             : nullptr;
}

Op ScriptWriter::noted(const Expr &E, StringRef Subject) {
  const Expr *Offset = offsetIn(E);
  if (!Current->IsOwn || !isFollowed(E.getType()) || E.isGLValue() ||
      (Subject.empty() && !Offset))
    return value(E);
  Op Result = make(Op::Noted, 0, value(E));
  Result.About = remark(E.getExprLoc(),
                        Subject.empty() ? quote(*Offset) + " is added here"
                        : Offset ? Subject.str() + " adds " + quote(*Offset)
                                 : Subject.str() + " passes " + quote(E));
  return Result;
}

Op ScriptWriter::addressOf(const ValueDecl &Named) {
  if (const FieldDecl *Field = Captures.lookup(&Named)) {
    Op Address = fieldOf({Op::Slot, 0}, *Field);
    if (!Field->getType()->isReferenceType())
      return Address;
    return access(make(Op::Load, 0, std::move(Address)), Field->getType());
  }
  if (auto Known = Slots.find(&Named); Known != Slots.end())
    return {Op::Slot, Known->second};
  if (const auto *Callee = dyn_cast<FunctionDecl>(&Named))
    return {.What = Op::Code,
            .About = Current->Callees.emplace_back(functionFor(*Callee))};
  if (const auto *Binding = dyn_cast<BindingDecl>(&Named))
    return Binding->getBinding() ? value(*Binding->getBinding()) : Op();
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  return Variable && Variable->hasGlobalStorage() ? global(*Variable) : Op();
}

Op ScriptWriter::member(const MemberExpr &Member) {
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field)
    return Member.isGLValue() ? addressOf(*Member.getMemberDecl())
                              : fold(Member);
  const Expr &Base = *Member.getBase();
  QualType Record =
      Member.isArrow() ? Base.getType()->getPointeeType() : Base.getType();
  Op Address = fieldOf(access(make(Op::Enter, 0, value(Base)), Record), *Field);
  if (!Field->getType()->isReferenceType())
    return Address;
  return access(make(Op::Load, 0, std::move(Address)), Field->getType());
}

Op ScriptWriter::view(const CastExpr &Conversion) {
  const Expr &Operand = *Conversion.getSubExpr();
  Op Result = make(Op::View, 0, value(Operand));
  QualType To = Current->IsOwn && isa<ExplicitCastExpr>(Conversion)
                    ? matchViewCast(Conversion, Context)
                    : QualType();
  if (To.isNull() || sizeOf(To) == 0 || alignmentOf(To) == 1)
    return Result;
  // A step through `void *` hides the elements.
  const Expr *Inner = Operand.IgnoreParens();
  while (isa<CastExpr>(Inner) &&
         (Inner->getType()->isVoidPointerType() ||
          cast<CastExpr>(Inner)->getCastKind() == CK_NoOp))
    Inner = cast<CastExpr>(Inner)->getSubExpr()->IgnoreParens();
  QualType From = Inner->getType();
  if (!Conversion.isGLValue())
    From = From->isPointerType() ? From->getPointeeType() : Context.VoidTy;
  Current->HasCast = true;
  Result.About = &Out.Casts.emplace_back(
      Cast{placeOf(Conversion.getBeginLoc()),
           To.getUnqualifiedType().getAsString(Context.getPrintingPolicy()),
           CurrentName, alignmentOf(To), sizeOf(To),
           std::max<int64_t>(sizeOf(Context.getBaseElementType(From)), 1)});
  return Result;
}

Op ScriptWriter::convert(const CastExpr &Conversion) {
  const Expr &Operand = *Conversion.getSubExpr();
  QualType Type = Conversion.getType();
  switch (Conversion.getCastKind()) {
  case CK_LValueToRValue: {
    const Expr *Inner = Operand.IgnoreParens();
    // A constant that is not captured has no address here.
    if (const auto *Name = dyn_cast<DeclRefExpr>(Inner);
        Name && Name->isNonOdrUse() == NOUR_Constant &&
        !Slots.contains(Name->getDecl()) &&
        !isa_and_nonnull<BinaryOperator>(
            variableOf(Name) && variableOf(Name)->hasGlobalStorage()
                ? variableOf(Name)->getInit()
                : nullptr))
      return fold(Conversion);
    if (Type->isRecordType())
      return value(Operand);
    return typed(access(make(Op::Load, 0, value(Operand)), Operand.getType()),
                 Type);
  }
  case CK_NoOp:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
  case CK_AddressSpaceConversion:
    return value(Operand);
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_IntegralToPointer:
    return view(Conversion);
  case CK_NullToPointer:
    return constant(0);
  case CK_IntegralCast:
  case CK_PointerToIntegral:
    return typed(make(Op::Convert, 0, value(Operand)), Type);
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
    return arithmetic(BO_NE, value(Operand), constant(0));
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    const bool IsDown = Conversion.getCastKind() == CK_BaseToDerived;
    QualType Derived = IsDown ? Type : Operand.getType();
    if (Derived->isPointerType())
      Derived = Derived->getPointeeType();
    int64_t Offset = 0;
    for (const CXXBaseSpecifier *Base : Conversion.path()) {
      if (Base->isVirtual())
        return operandsOf(Conversion);
      Offset += Context.getASTRecordLayout(Derived->getAsCXXRecordDecl())
                    .getBaseClassOffset(Base->getType()->getAsCXXRecordDecl())
                    .getQuantity();
      Derived = Base->getType();
    }
    return arithmetic(BO_Add, value(Operand),
                      constant(IsDown ? -Offset : Offset));
  }
  default:
    return operandsOf(Conversion);
  }
}

/// `Type` is that of `Left`. For a pointer, `Right` counts elements.
Op ScriptWriter::calculate(BinaryOperatorKind Operator, Op Left, Op Right,
                           QualType Type) const {
  if (Type->isPointerType() && BinaryOperator::isAdditiveOp(Operator)) {
    int64_t Bytes = sizeOf(Type->getPointeeType());
    Right =
        arithmetic(BO_Mul, std::move(Right), Bytes ? constant(Bytes) : Op());
  }
  return typed(arithmetic(Operator, std::move(Left), std::move(Right)), Type);
}

Op ScriptWriter::unary(const UnaryOperator &Unary) {
  Op Operand = value(*Unary.getSubExpr());
  QualType Type = Unary.getSubExpr()->getType();
  switch (Unary.getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return Operand;
  case UO_Minus:
    return calculate(BO_Sub, constant(0), std::move(Operand), Type);
  case UO_Not:
    return calculate(BO_Xor, std::move(Operand), constant(-1), Type);
  case UO_LNot:
    return arithmetic(BO_EQ, std::move(Operand), constant(0));
  default:
    if (!Unary.isIncrementDecrementOp())
      return make(Op::Unknown, 0, std::move(Operand));
  }
  Op Steps{Op::Sequence};
  const Op Address = keep(std::move(Operand), Steps);
  const Op Old =
      keep(typed(access(make(Op::Load, 0, Address), Type), Type), Steps);
  Op New = calculate(Unary.isIncrementOp() ? BO_Add : BO_Sub, Old, constant(1),
                     Type);
  Steps.Operands.push_back(
      access(make(Op::Store, 0, Address, std::move(New)), Type));
  if (Unary.isPostfix())
    Steps.Operands.push_back(Old);
  return Steps;
}

Op ScriptWriter::binary(const BinaryOperator &Binary) {
  const Expr *Left = Binary.getLHS(), *Right = Binary.getRHS();
  BinaryOperatorKind Operator = Binary.getOpcode();
  QualType Type = Left->getType();
  if (Operator == BO_Comma)
    return make(Op::Sequence, 0, value(*Left), value(*Right));
  if (Operator == BO_Assign)
    return access(make(Op::Store, 0, value(*Left), noted(*Right, "")), Type);
  if (Binary.isPtrMemOp() || Operator == BO_Cmp)
    return operandsOf(Binary);
  if (Binary.isLogicalOp()) {
    Op Result = make(Op::Logical, 0, value(*Left), value(*Right));
    Result.Operator = Operator;
    return Result;
  }
  if (Binary.isCompoundAssignmentOp()) {
    Op Steps{Op::Sequence};
    const Op Address = keep(value(*Left), Steps);
    Op New = calculate(BinaryOperator::getOpForCompoundAssignment(Operator),
                       typed(access(make(Op::Load, 0, Address), Type), Type),
                       value(*Right), Type);
    Steps.Operands.push_back(
        access(make(Op::Store, 0, Address, std::move(New)), Type));
    return Steps;
  }
  if (Operator == BO_Sub && Right->getType()->isPointerType())
    return arithmetic(BO_Div, arithmetic(BO_Sub, value(*Left), value(*Right)),
                      constant(sizeOf(Type->getPointeeType())));
  if (Operator == BO_Add && Right->getType()->isPointerType())
    std::swap(Left, Right);
  Op Result = calculate(Operator, value(*Left), value(*Right), Left->getType());
  if (Binary.isRelationalOp() && Result.What == Op::Arithmetic)
    Result.About = remark(Binary.getOperatorLoc(), quote(Binary));
  return Result;
}

static std::optional<int64_t> axisOf(StringRef Name) {
  constexpr StringRef Names[] = {"threadIdx", "blockIdx", "blockDim",
                                 "gridDim"};
  auto [Variable, Letter] = Name.split('.');
  if (Letter.size() != 1)
    return std::nullopt;
  return 3 * (llvm::find(Names, Variable) - Names) + (Letter.front() - 'x');
}

Op ScriptWriter::value(const Expr &Outer) {
  const Expr &E = *Outer.IgnoreParens();
  if (E.isTypeDependent() || E.isValueDependent() || E.getType().isNull())
    return {};
  if (const auto *Conversion = dyn_cast<CastExpr>(&E))
    return convert(*Conversion);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return isa<EnumConstantDecl>(Name->getDecl()) ? fold(E)
                                                  : addressOf(*Name->getDecl());
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return binary(*Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return unary(*Unary);
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return member(*Member);
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return call(*Call);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
    return calculate(BO_Add, value(*Element->getBase()),
                     value(*Element->getIdx()), Element->getBase()->getType());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return make(Op::If, 0, value(*Choice->getCond()),
                value(*Choice->getTrueExpr()), value(*Choice->getFalseExpr()));
  if (isa<PseudoObjectExpr>(E)) {
    std::optional<int64_t> Which = axisOf(geometryNameOf(&E));
    return Which ? Op{Op::Geometry, *Which} : Op();
  }
  if (isa<CXXThisExpr>(E)) {
    if (!CapturedThis)
      return {Op::Slot, 0};
    Op Address = fieldOf({Op::Slot, 0}, *CapturedThis);
    if (!CapturedThis->getType()->isPointerType())
      return Address;
    return access(make(Op::Load, 0, std::move(Address)), E.getType());
  }
  if (isa<CXXThrowExpr>(E))
    return {Op::Halt};
  if (isa<ConstantExpr>(E) && E.isPRValue())
    if (Op Folded = fold(E); Folded.What == Op::Constant)
      return Folded;
  if (const auto *Full = dyn_cast<FullExpr>(&E))
    return value(*Full->getSubExpr());
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(&E))
    return value(*Bound->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return value(*Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return value(*Default->getExpr());
  if (const auto *Compound = dyn_cast<StmtExpr>(&E))
    return statement(Compound->getSubStmt());
  if (const auto *New = dyn_cast<CXXNewExpr>(&E))
    return create(*New);
  if (const auto *List = dyn_cast<InitListExpr>(&E);
      List && (List->isGLValue() || E.getType()->isScalarType()))
    return List->getNumInits() ? value(*List->getInit(0)) : constant(0);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E))
    return isFollowed(E.getType()) ? constant(0) : Op();

  const auto *Materialized = dyn_cast<MaterializeTemporaryExpr>(&E);
  if (Materialized || isa<CXXConstructExpr, InitListExpr, LambdaExpr>(E)) {
    Op Steps{Op::Sequence};
    const Op Address = keep(temporary(E.getType(), E.getBeginLoc()), Steps);
    Steps.Operands.push_back(initialize(
        Address, E.getType(), Materialized ? *Materialized->getSubExpr() : E));
    Steps.Operands.push_back(Address);
    return Steps;
  }
  if (Op Folded = E.isPRValue() ? fold(E) : Op();
      Folded.What == Op::Constant ||
      isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr>(E))
    return Folded;
  return operandsOf(E);
}

} // namespace cuda_vectorize::replay
