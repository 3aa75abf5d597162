// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells an address without the terms that tell lanes apart.

#include "AddressText.h"
#include "Precedence.h"
#include "Speller.h"

using namespace clang;

namespace cuda_vectorize {

Polynomial Speller::atStart(Polynomial Sum) const {
  for (auto [Counter, Number] : From.Counters)
    Sum = Sum.substitute(Counter, Number);
  const CountedLoop *Loop = nullptr;
  auto IsInner = [&](SymbolId Id) {
    const Scope &Home = T.Scopes[T.Symbols[Id].Home];
    if (T.Symbols[Id].What != Symbol::Kind::Counter || !Home.Counted)
      return false;
    Loop = &*Home.Counted;
    const Evaluation *First = T.evaluationOf(Loop->First);
    return First && First->EndAssignment >= From.Region.FirstAssignment;
  };
  while (Sum.mentions(IsInner))
    Sum = Sum.substitute(Loop->Counter, Loop->FirstValue);
  return Sum;
}

void Speller::flatten(const Expr *E, bool IsNegative,
                      SmallVectorImpl<Term> &Terms) const {
  const Expr *Inner = E->IgnoreImpCasts();
  if (F.Context.hasSameUnqualifiedType(Inner->getType(), E->getType()) &&
      !isHidden(Inner->getBeginLoc()))
    Inner = Inner->IgnoreParens();
  bool KeepsType =
      F.Context.hasSameUnqualifiedType(Inner->getType(), E->getType());
  if (const BinaryOperator *Sum = KeepsType ? asSum(Inner) : nullptr) {
    flatten(Sum->getLHS(), IsNegative, Terms);
    flatten(Sum->getRHS(), IsNegative != (Sum->getOpcode() == BO_Sub), Terms);
    return;
  }
  Terms.push_back({E, IsNegative});
}

/// `E + Extra`, without the terms that come to a constant.
std::string Speller::spellSum(const Expr *E, Polynomial Extra,
                              bool DropsConstants, QualType *Type) {
  // An index that is just a variable is spelled by its definition's terms.
  if (const auto *Ref = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
      Ref && !From.Numbers.contains(variableOf(Ref)))
    if (const Assignment *Last = lastAssignment(Ref);
        Last && Last->From && F.hasFixedType(Last->From) &&
        asSum(Last->From->IgnoreParens())) {
      auto Named = Result.Named;
      spellVariable(Ref); // For its checks.
      Result.Named = std::move(Named);
      return spellSum(Last->From, Extra, DropsConstants, Type);
    }
  SmallVector<Term> All, Kept;
  flatten(E, false, All);
  for (const Term &Each : All) {
    const Evaluation *When = T.evaluationOf(Each.Part);
    Polynomial Start = !When ? Polynomial::of(0) : atStart(When->Result.Sum);
    bool IsLiteral = isa<IntegerLiteral>(Each.Part->IgnoreParenImpCasts()) &&
                     !isHidden(Each.Part->getBeginLoc());
    bool IsCancelled = Extra != 0 && !Start.asConstant() &&
                       T.Symbols.valueOf(Start) && T.Symbols.spell(Start);
    bool IsLane = Start.asConstant() && (IsLiteral || changes(Each.Part));
    if (DropsConstants ? IsLane || IsCancelled : IsLane && Start == 0)
      Extra = Each.IsNegative ? Extra - Start : Extra + Start;
    else
      Kept.push_back(Each);
  }

  // Dropping a term or parentheses must not narrow the first operation.
  auto HasFullType = [&](const Term &Each) {
    return F.Context.hasSameUnqualifiedType(
        Each.Part->IgnoreImpCasts()->getType(), E->getType());
  };
  bool IsNarrowed =
      !Kept.empty() &&
      llvm::none_of(ArrayRef(Kept).take_front(Kept.front().IsNegative ? 1 : 2),
                    HasFullType);
  bool IsAlone = DropsConstants && Kept.size() == 1 && Extra == 0 &&
                 !Kept.front().IsNegative;
  // A generic constant is spelled without the conversions around it.
  if (Type)
    *Type = Kept.empty() || IsNarrowed || !Extra.asConstant() ? QualType()
                                                              : E->getType();
  std::string Text;
  if (IsNarrowed && !IsAlone && All.size() > 1)
    Text = "(" + spellInteger(E->getType()) + ")0";
  for (const Term &Each : Kept) {
    Text += Text.empty()      ? (Each.IsNegative ? "-" : "")
            : Each.IsNegative ? " - "
                              : " + ";
    std::string Part = IsAlone && KeepsBrackets
                           ? spell(Each.Part)
                           : enclosed(Each.Part, spell(Each.Part));
    Text += Each.IsNegative && bringsOpenMacro(Each.Part) ? "(" + Part + ")"
            : IsAlone ? Part
                      : parenthesized(Part, Text == "-");
  }
  SubtractsOpenConstant =
      (T.Symbols.valueOf(Extra) < 0 ||
       llvm::any_of(Kept, std::mem_fn(&Term::IsNegative))) &&
      llvm::any_of(Kept, [&](const Term &Each) {
        return anyNode(Each.Part,
                       [&](const Stmt *S) {
                         return isa<IntegerLiteral, DeclRefExpr>(S) &&
                                F.otherBuilds().ofToken(
                                    cast<Expr>(S)->getExprLoc()) !=
                                    Variation::None;
                       }) ||
               bringsOpenMacro(Each.Part);
      });
  std::optional<std::string> Rest = T.Symbols.spell(Extra);
  if (!Rest || Text.empty())
    return Rest ? *Rest : fail();
  return Extra == 0 ? Text
                    : Text + (Rest->starts_with("-") ? " - " + Rest->substr(1)
                                                     : " + " + *Rest);
}

std::optional<AddressText>
Speller::spellAddress(const Site &S, const std::optional<Polynomial> &Wanted,
                      bool KeepsIndex) {
  if (S.Hint && !F.Src.isInDefinition())
    Parameter = parameterOf(S.Handle->getBeginLoc());
  if (Parameter != parameterOf(S.Handle->getEndLoc()))
    Parameter = {};
  std::optional<Polynomial> Extra = 0;
  if (Wanted)
    Extra = (*Wanted - atStart(S.Address.Sum)).dividedBy(F.sizeOf(S.Type));
  if (!Extra || !T.Symbols.valueOf(*Extra) || !canReadEarlier(S.Handle))
    return std::nullopt;

  const Expr *Handle =
      isHidden(S.Handle->getBeginLoc()) ? S.Handle : S.Handle->IgnoreParens();
  const auto *Subscript =
      S.IsPointer ? nullptr : dyn_cast<ArraySubscriptExpr>(Handle);
  const auto *Deref = S.IsPointer ? nullptr : dyn_cast<UnaryOperator>(Handle);
  if (Subscript && !isHidden(Subscript->getRBracketLoc()) &&
      Subscript->getBase() == Subscript->getLHS()) {
    const Expr *Index = Subscript->getIdx();
    bool IsUnsigned = Index->getType()->isUnsignedIntegerType();
    // The wanted element may lie before the base, out of an unsigned's reach.
    if (IsUnsigned && T.Symbols.valueOf(*Extra) < 0 && !changes(Index) &&
        !asSum(Index->IgnoreParens()))
      return std::nullopt;
    QualType Type;
    KeepsBrackets = isHidden(Index->getBeginLoc());
    std::string Base = spellOperand(Subscript->getBase()),
                Sum = spellSum(Index, *Extra, true, &Type);
    if (KeepsIndex) {
      const Evaluation *When = T.evaluationOf(Index);
      const std::optional<Wrap> &Wrapped = S.Address.Wrapped;
      if (F.sizeOf(Index->getType()) != 4 || !Wrapped || !When ||
          (IsUnsigned ? T.Symbols[Wrapped->Base].Truncated.value_or(
                            Polynomial::of(Wrapped->Base))
                      : Polynomial::of(Wrapped->Base)) +
                  Wrapped->Addend !=
              (IsUnsigned ? When->Result.Sum.reducedTo32Bits()
                          : When->Result.Sum))
        return std::nullopt;
      Result.Pointer = Base;
      Result.IndexType = IsUnsigned ? "unsigned" : "int";
      Result.Index = Type.isNull() ? Result.IndexType + "(" + Sum + ")" : Sum;
    } else if (SubtractsOpenConstant && !IsUnsigned) {
      // Term by term, the pointer moves the same way for any type.
      Result.Pointer =
          Base + (Sum.starts_with("-") ? " - " + Sum.substr(1) : " + " + Sum);
    } else {
      Result.Pointer = Sum == "0" ? Base
                       : bindsTightly(Sum, false) && !KeepsBrackets
                           ? Base + " + " + Sum
                           : "&" + Base + "[" + Sum + "]";
    }
  } else if (KeepsIndex) {
    return std::nullopt;
  } else {
    const Expr *Pointer = S.IsPointer ? Handle
                          : Deref && !isHidden(Deref->getOperatorLoc())
                              ? Deref->getSubExpr()->IgnoreParenImpCasts()
                              : nullptr;
    // `p + j` starts at `p`.
    if (const auto *Sum = dyn_cast_or_null<BinaryOperator>(Pointer);
        Sum && Sum->getOpcode() == BO_Add && !isHidden(Sum->getOperatorLoc()) &&
        From.Numbers.contains(variableOf(Sum->getRHS())) &&
        From.Numbers.lookup(variableOf(Sum->getRHS())) == 0)
      Pointer = Sum->getLHS();
    Result.Pointer = Pointer ? enclosed(Pointer, spell(Pointer))
                             : "&" + spellOperand(Handle);
    std::optional<std::string> Rest = T.Symbols.spell(*Extra);
    Failed |= !Rest;
    if (Rest && *Extra != 0)
      Result.Pointer = (Result.Pointer.starts_with("&")
                            ? Result.Pointer
                            : parenthesized(Result.Pointer, false)) +
                       " + " + parenthesized(*Rest, false);
  }
  // A comment would swallow the rest of the line that it moves to.
  Failed |= StringRef(Result.Pointer + Result.Index).contains("//");
  return Failed ? std::nullopt : std::optional(std::move(Result));
}

std::optional<AddressText> spellAddress(const FunctionFacts &F, const Site &S,
                                        const Vantage &From,
                                        const std::optional<Polynomial> &Wanted,
                                        bool KeepsIndex) {
  return Speller(F, From).spellAddress(S, Wanted, KeepsIndex);
}

} // namespace cuda_vectorize
