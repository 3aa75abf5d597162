// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Turns expressions into terms.

#include "Terms.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize::flow {

static constexpr unsigned MaxTermDepth = 40;
static constexpr size_t MaxQuoteLength = 48;

std::string quote(const Expr &E, const Source &Src) {
  StringRef Text = Src.textOf(E.getSourceRange()).value_or("");
  StringRef Shown = Text.take_front(MaxQuoteLength).take_while(llvm::isPrint);
  return Shown.str() + (Text.empty() || Shown != Text ? "..." : "");
}

bool Terms::isConfigurable(SourceLocation Loc) const {
  return Loc.isMacroID() && !Context.getSourceManager().isInSystemMacro(Loc) &&
         Unit.Src.buildsAt(Loc).ofToken(Loc) != Variation::None;
}

bool Terms::isChosenByMacro(SourceLocation Loc) const {
  const SourceManager &SM = Context.getSourceManager();
  while (SM.isMacroArgExpansion(Loc))
    Loc = SM.getImmediateSpellingLoc(Loc);
  return isConfigurable(Loc);
}

bool Terms::mayReadOtherwise(const Decl &Initialized) const {
  SourceLocation Name = Initialized.getLocation();
  return Unit.Src.buildsAt(Name).mayHaveMoreText(
      {Name, Initialized.getEndLoc()});
}

bool Terms::hasFixedLayout(QualType Type, const Expr &Typed) const {
  Builds &Others = Unit.Src.buildsAt(Typed.getExprLoc());
  const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(&Typed);
  return Others.ofLayout(Type) == Variation::None &&
         (!Trait ? Others.ofTypeOf(Typed)
          : Trait->isArgumentType()
              ? Others.ofValue(Typed)
              : Others.ofTypeOf(*Trait->getArgumentExpr())) == Variation::None;
}

static bool keepsObject(const CastExpr &Cast) {
  QualType From = Cast.getSubExpr()->getType(), To = Cast.getType();
  switch (Cast.getCastKind()) {
  case CK_NoOp:
    return true;
  case CK_LValueBitCast:
    return From->isPointerType() && To->isPointerType();
  case CK_BitCast:
    return From->isPointerType() && From->getPointeeType()->isPointerType() &&
           To->isPointerType() && To->getPointeeType()->isPointerType();
  default:
    return false;
  }
}

const Expr &Terms::strip(const Expr &Outer) const {
  const Expr *E = Outer.IgnoreParens();
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return strip(*Full->getSubExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return strip(*Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return strip(*Default->getExpr());
  if (const auto *Cast = dyn_cast<CastExpr>(E); Cast && keepsObject(*Cast))
    return strip(*Cast->getSubExpr());
  if (const auto *Call = dyn_cast<CallExpr>(E);
      Call && Unit.effectOf(Call->getDirectCallee()) == PointerEffect::Forwards)
    return strip(*Call->getArg(0));
  return *E;
}

static Cell targetCell(Slots &Unit, const VarDecl &Variable, const Expr &Name) {
  return {Unit.of(Variable, Facet::Read), Unit.of(Variable, Facet::Written),
          &Name, Variable.getType()->isPointerType()};
}

std::optional<Cell> Terms::cellOf(const Expr &LValue) {
  const Expr &E = strip(LValue);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
    return cellAt(*Element->getBase());
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary && Unary->getOpcode() == UO_Deref)
    return cellAt(*Unary->getSubExpr());
  if (const Expr *Target = assignedBy(&E); Target && E.isGLValue()) {
    std::optional<Cell> Changed = cellOf(*Target);
    return Changed ? Cell{Changed->Read, Changed->Written, &E} : Changed;
  }

  const ValueDecl *Named = namedBy(&E);
  if (!isa_and_nonnull<VarDecl, FieldDecl>(Named))
    return std::nullopt;
  if (const auto *Variable = dyn_cast<VarDecl>(Named);
      Variable && Named->getType()->isReferenceType() && isIndirect(*Variable))
    return targetCell(Unit, *Variable, E);
  if (!hasContents(Named->getType()) || !Unit.isOwn(*Named))
    return std::nullopt;
  Key Contents = Unit.contentsOf(*Named);
  return Cell{Contents, Contents, &E};
}

std::optional<Cell> Terms::cellAt(const Expr &Pointer) {
  const Expr &E = strip(Pointer);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary && Unary->getOpcode() == UO_AddrOf)
    return cellOf(*Unary->getSubExpr());
  const auto *Cast = dyn_cast<CastExpr>(&E);
  if (Cast && Cast->getCastKind() == CK_ArrayToPointerDecay)
    return cellOf(*Cast->getSubExpr());
  if (!Cast || Cast->getCastKind() != CK_LValueToRValue)
    return std::nullopt;
  const auto *Name = dyn_cast<DeclRefExpr>(&strip(*Cast->getSubExpr()));
  const VarDecl *Variable = Name ? variableOf(Name) : nullptr;
  if (Variable && Variable->getType()->isPointerType() && isIndirect(*Variable))
    return targetCell(Unit, *Variable, *Name);
  return std::nullopt;
}

Term Terms::sizeOf(QualType Type, const Expr &Typed) {
  if (Type->isVoidType())
    return Term::constant(1);
  if (Type->isIncompleteType() || !Type->isConstantSizeType() ||
      !hasFixedLayout(Type, Typed))
    return {};
  return Term::constant(Context.getTypeSizeInChars(Type).getQuantity());
}

Term Terms::advance(Term Pointer, Term Count, QualType Element,
                    const Expr &Typed) {
  return Term::binary(
      Term::Offset, std::move(Pointer),
      Term::binary(Term::Multiply, std::move(Count), sizeOf(Element, Typed)));
}

static Term negate(Term Operand) {
  return Term::binary(Term::Subtract, Term::constant(0), std::move(Operand));
}

Term Terms::calculate(BinaryOperatorKind Op, const Expr &Left,
                      const Expr &Right) {
  if (Op == BO_Comma)
    return valueOf(Right);
  if (!isScalar(Left.getType()) || !isScalar(Right.getType()))
    return {};
  if (Right.getType()->isPointerType())
    return Op == BO_Add ? calculate(Op, Right, Left) : Term();
  if (Left.getType()->isPointerType() && (Op == BO_Add || Op == BO_Sub))
    return advance(valueOf(Left),
                   Op == BO_Add ? valueOf(Right) : negate(valueOf(Right)),
                   Left.getType()->getPointeeType(), Left);

  static constexpr std::pair<BinaryOperatorKind, Term::Kind> Kinds[] = {
      {BO_Add, Term::Add},        {BO_Sub, Term::Subtract},
      {BO_Mul, Term::Multiply},   {BO_Div, Term::Divide},
      {BO_Rem, Term::Remainder},  {BO_Shl, Term::ShiftLeft},
      {BO_Shr, Term::ShiftRight}, {BO_And, Term::And}};
  for (auto [Written, Kind] : Kinds)
    if (Written == Op)
      return Term::binary(Kind, valueOf(Left), valueOf(Right));
  return {};
}

static Term convert(Term Value, QualType To, const ASTContext &Context) {
  return Context.getTypeSize(To) < 32
             ? Term::unary(Term::Narrowed, 0, std::move(Value))
             : Value;
}

Term Terms::storedBy(const Expr &Update) {
  const Expr &Target = *assignedBy(&Update);
  QualType Type = Target.getType();
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Update)) {
    if (!Binary->isCompoundAssignmentOp())
      return valueOf(*Binary->getRHS());
    return convert(calculate(BinaryOperator::getOpForCompoundAssignment(
                                 Binary->getOpcode()),
                             Target, *Binary->getRHS()),
                   Type, Context);
  }
  Term Step =
      Term::constant(cast<UnaryOperator>(Update).isIncrementOp() ? 1 : -1);
  if (Type->isPointerType())
    return advance(valueOf(Target), Step, Type->getPointeeType(), Target);
  return convert(Term::binary(Term::Add, valueOf(Target), Step), Type, Context);
}

Term Terms::addressOf(const Expr &LValue) {
  const Expr &E = strip(LValue);
  if (isConfigurable(E.getExprLoc()))
    return {};
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    // The declaration gives an array its alignment.
    return Variable && Unit.Src.buildsAt(E.getExprLoc()).ofName(*Variable) ==
                           Variation::None
               ? Term::node(Unit.addressOf(*Variable))
               : Term();
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
    return Element->getBase()->getType()->isPointerType()
               ? calculate(BO_Add, *Element->getBase(), *Element->getIdx())
               : Term();
  if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field || Field->getType()->isReferenceType())
      return Field ? Term::node(Unit.of(*Field)) : Term();
    const Expr &Base = *Member->getBase();
    bool MayMove = !hasFixedLayout(
                       Context.getCanonicalTagType(Field->getParent()), Base) ||
                   isConfigurable(Member->getMemberLoc());
    return Term::binary(
        Term::Offset, Member->isArrow() ? valueOf(Base) : addressOf(Base),
        MayMove ? Term()
                : Term::constant(Context.getFieldOffset(Field) / CHAR_BIT));
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return Unary->getOpcode() == UO_Deref ? valueOf(*Unary->getSubExpr())
                                          : Term();
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return Cast->getCastKind() == CK_LValueBitCast
               ? addressOf(*Cast->getSubExpr())
               : Term();
  const auto *Call = dyn_cast<CallExpr>(&E);
  return Call && Call->isGLValue() ? resultOf(*Call) : Term();
}

Term Terms::valueOf(const Expr &E) {
  if (Depth == MaxTermDepth || !isScalar(E.getType()) ||
      isConfigurable(E.getExprLoc()) || isConfigurable(strip(E).getExprLoc()))
    return {};
  const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&E);
  const auto *Member = dyn_cast<CXXDefaultInitExpr>(&E);
  if ((Argument && mayReadOtherwise(*Argument->getParam())) ||
      (Member && mayReadOtherwise(*Member->getField())))
    return {};
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  return translate(strip(E));
}

Term Terms::translate(const Expr &E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return valueOfName(*Name);
  if (std::optional<Cell> Held = E.isGLValue() ? cellOf(E) : std::nullopt) {
    const auto *Member = dyn_cast<MemberExpr>(&E);
    return Member ? ownedBy(*Member->getBase(), E, Term::node(Held->Read))
                  : Term::node(Held->Read);
  }
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return valueOfCast(*Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return valueOfUnary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return calculate(Binary->getOpcode(), *Binary->getLHS(), *Binary->getRHS());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return Term::binary(Term::Either, valueOf(*Choice->getTrueExpr()),
                        valueOf(*Choice->getFalseExpr()));
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return valueOfCall(*Call);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E))
    return valueOf(*Temporary->getSubExpr());
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return List->getNumInits() ? valueOf(*List->getInit(0)) : Term{Term::Null};
  return valueOfLeaf(E);
}

/// `Value` is the field that `Member` names, as `Object` holds it.
Term Terms::ownedBy(const Expr &Object, const Expr &Member, Term Value) {
  const auto *Field = dyn_cast_or_null<FieldDecl>(namedBy(&Member));
  const ValueDecl *Owner = namedBy(Object.IgnoreParenImpCasts());
  if (!Field || !Field->getType()->isPointerType() ||
      !isa_and_nonnull<VarDecl, FieldDecl>(Owner) ||
      !Owner->getType()->isRecordType())
    return Value;
  Term Result = Term::binary(Term::Owned, std::move(Value),
                             Term::node(Unit.of(*Field, Facet::Copied)));
  Result.Number = Unit.of(*Owner);
  return Result;
}

Key Terms::templateArgument(int64_t Value) {
  return keyOf("template argument " + std::to_string(Value));
}

std::optional<int64_t> evaluate(const Expr &E, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (!E.EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

Term Terms::valueOfLeaf(const Expr &E) {
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, GNUNullExpr>(E))
    return {Term::Null};
  if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(&E))
    return Trait->getKind() == UETT_SizeOf
               ? sizeOf(Trait->getTypeOfArgument().getNonReferenceType(), E)
               : Term();
  if (!isa<IntegerLiteral, CharacterLiteral, SubstNonTypeTemplateParmExpr>(E))
    return {};
  std::optional<int64_t> Value = evaluate(E, Context);
  if (!Value)
    return {};
  if (!isa<SubstNonTypeTemplateParmExpr>(E))
    return Term::constant(*Value);
  return Term::binary(Term::Either, Term::constant(*Value),
                      Term::node(templateArgument(*Value)));
}

Term Terms::valueOfName(const DeclRefExpr &Name) {
  Builds &Others = Unit.Src.buildsAt(Name.getLocation());
  if (std::max(Others.ofName(*Name.getDecl()), Others.ofLookup(Name)) !=
      Variation::None)
    return {};
  if (std::optional<Cell> Held = cellOf(Name))
    return Term::node(Held->Read);
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Name.getDecl());
      Enumerator && Unit.isOwn(*Enumerator)) {
    if (Others.ofValue(Name) != Variation::None ||
        mayReadOtherwise(*Enumerator))
      return {};
    if (Enumerator->getInitExpr())
      return valueOf(*Enumerator->getInitExpr());
  }
  std::optional<int64_t> Value = evaluate(Name, Context);
  return Value ? Term::constant(*Value) : Term();
}

Term Terms::valueOfCast(const CastExpr &Cast) {
  const Expr &Operand = *Cast.getSubExpr();
  switch (Cast.getCastKind()) {
  case CK_NullToPointer:
    return {Term::Null};
  case CK_ArrayToPointerDecay:
    return addressOf(Operand);
  case CK_LValueToRValue:
  case CK_BitCast:
  case CK_IntegralToPointer:
  case CK_UserDefinedConversion:
    return valueOf(Operand);
  case CK_IntegralCast:
  case CK_PointerToIntegral:
    return convert(valueOf(Operand), Cast.getType(), Context);
  default:
    return {};
  }
}

Term Terms::valueOfUnary(const UnaryOperator &Unary) {
  const Expr &Operand = *Unary.getSubExpr();
  switch (Unary.getOpcode()) {
  case UO_AddrOf:
    return addressOf(Operand);
  case UO_Plus:
  case UO_PostInc:
  case UO_PostDec:
    return valueOf(Operand);
  case UO_Minus:
    return negate(valueOf(Operand));
  case UO_Not:
    return Term::binary(Term::Subtract, Term::constant(-1), valueOf(Operand));
  default:
    return {};
  }
}

} // namespace cuda_vectorize::flow
