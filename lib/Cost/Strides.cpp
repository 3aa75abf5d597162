// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Works an index out for each lane of a typical chunk.

#include "cuda-vectorize/Cost/Strides.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Cost/Thresholds.h"

using namespace clang;

namespace cuda_vectorize {

LaneGuesses::LaneGuesses(const FunctionFacts &F, const Iteration &It)
    : F(F), T(F.T), It(It) {
  findData();
}

/// A stride comes in a record, or is a parameter that does nothing else. A
/// pitch or a count, which is hardly ever 1, is also compared or divided by.
bool LaneGuesses::isLikelyOne(SymbolId Factor) const {
  const Symbol &S = T.Symbols[Factor];
  if (S.Truncated && S.Truncated->asSymbol())
    return isLikelyOne(*S.Truncated->asSymbol());
  if (!S.Origin)
    return S.MadeBy == Symbol::Operation::Load;
  size_t Mentions = 0, AsFactor = 0;
  forEachNode(T.Function->getBody(), [&](const Stmt *Part) {
    Mentions += namedBy(Part) == S.Origin;
    if (const auto *Op = dyn_cast<BinaryOperator>(Part);
        Op && Op->getOpcode() == BO_Mul)
      for (const Expr *Side : {Op->getLHS(), Op->getRHS()})
        AsFactor += namedBy(Side->IgnoreParenCasts()) == S.Origin;
  });
  return Mentions == AsFactor;
}

std::optional<LaneGuesses::Offsets>
LaneGuesses::offsetsOf(const Polynomial &P) {
  Offsets Sum = {};
  for (const auto &[Factors, Coefficient] : P.terms()) {
    std::optional<Offsets> Moving;
    int64_t Scale = Coefficient;
    SmallVector<SymbolId> AtRunTime;
    for (SymbolId Id : Factors) {
      if (moves(Id)) {
        if (Moving || !(Moving = offsetsOf(Id)))
          return std::nullopt;
      } else if (std::optional<int64_t> Number = T.Symbols[Id].Likely.Value) {
        Scale *= *Number;
      } else {
        AtRunTime.push_back(Id);
      }
    }
    if (!Moving)
      continue;
    if (AtRunTime.size() > 1 || std::abs(Scale) > WidestStride ||
        (!AtRunTime.empty() && !isLikelyOne(AtRunTime.front())))
      return std::nullopt;
    for (auto [Total, Own] : llvm::zip_equal(Sum, *Moving))
      Total += Own * Scale;
  }
  return std::abs(Sum.back()) <= WidestStride * WidestWord ? std::optional(Sum)
                                                           : std::nullopt;
}

std::optional<LaneGuesses::Offsets> LaneGuesses::offsetsOf(SymbolId Id) {
  if (Known.contains(Id))
    return Known[Id];
  Offsets Own = {};
  if (Id == It.Counter)
    std::iota(Own.begin(), Own.end(), 0);
  const bool IsOutside =
      !isWholeKernel(It.RunBy) && !variesIn(T, Id, It.Within);
  std::optional<Offsets> Found =
      Id == It.Counter || IsOutside ? Own : derive(T.Symbols[Id]);
  return Known[Id] = Found;
}

/// What the operation makes of an offset from a multiple of all divisors.
static std::optional<int64_t> applyTo(int64_t Offset, Symbol::Operation How,
                                      std::optional<int64_t> By) {
  using enum Symbol::Operation;
  if (How == Mask)
    return By ? std::optional(Offset & *By) : std::nullopt;
  if (How == Shift)
    return Offset >> std::clamp<int64_t>(By.value_or(INT_MAX), 0, 31);
  const int64_t Divisor = By > 0 ? *By : INT_MAX;
  return How == Quotient ? Offset / Divisor : Offset % Divisor;
}

std::optional<LaneGuesses::Offsets> LaneGuesses::derive(const Symbol &S) {
  using enum Symbol::Operation;
  if (S.Truncated || S.Likely.Like)
    return offsetsOf(S.Truncated ? *S.Truncated : *S.Likely.Like);
  if (S.What != Symbol::Kind::Opaque || S.MadeBy == UpperProduct)
    return Offsets();
  // Operands of which nothing is known may still be like something.
  if (S.MadeBy == Unknown ||
      (S.Likely.Varies == Anything &&
       llvm::none_of(S.Operands, [&](const Polynomial &Each) {
         return T.Symbols.varianceOf(Each) == Anything;
       })))
    return S.Likely.Varies & AlongWarp ? std::nullopt
                                       : std::optional(Offsets());
  SmallVector<std::optional<Offsets>> Moving;
  for (const Polynomial &Each : S.Operands)
    if (std::optional<Offsets> Own = offsetsOf(Each); Own != Offsets())
      Moving.push_back(Own);
  if (Moving.empty())
    return Offsets();
  std::optional<Offsets> Result = Moving.front();
  if (Moving.size() > 1 || !Result || S.MadeBy == Clamp)
    return Moving.size() > 1 ? std::nullopt : Result;
  if (!llvm::is_contained({Quotient, Remainder, Shift, Mask}, S.MadeBy) ||
      offsetsOf(S.Operands.front()) != Result)
    return std::nullopt;
  // With `n - 1`, a mask is a remainder.
  const std::optional<int64_t> By = T.Symbols.valueOf(S.Operands.back());
  for (int64_t &Offset : *Result)
    Offset = applyTo(Offset, S.MadeBy, By).value_or(Offset);
  return Result;
}

std::optional<Pace> LaneGuesses::paceOf(const Polynomial &P) {
  const std::optional<Offsets> Own = offsetsOf(P);
  for (int64_t Every = 1; Own && Every != WidestWord; Every *= 2)
    if (const int64_t Amount = (*Own)[Every];
        Amount >= 0 && llvm::all_of(llvm::seq(WidestWord), [&](int64_t Lane) {
          return (*Own)[Lane] == Lane / Every * Amount;
        }))
      return Pace{Amount, Every};
  return std::nullopt;
}

/// Where the tracer loses an accessor: `a[b][c][i]` and `view(j, i)` are
/// written to be coalesced along the index that moves.
std::optional<Pace> LaneGuesses::paceByText(const Site &S) {
  Pace Found;
  for (const Expr *E = S.Handle; E;) {
    const bool IsLast = E == S.Handle;
    E = E->IgnoreUnlessSpelledInSource();
    if (!isa<CallExpr, ArraySubscriptExpr, MemberExpr, DeclRefExpr>(E) ||
        (IsLast && isa<DeclRefExpr>(E)))
      return std::nullopt;
    const Expr *Next = nullptr;
    for (const Stmt *Child : E->children()) {
      const auto *Part = cast<Expr>(Child);
      if (!Part->getType()->isIntegerType()) {
        Next = Part;
        continue;
      }
      const Evaluation *When = T.evaluationOf(Part);
      const std::optional<Pace> Own =
          When && Part->isPRValue() ? paceOf(When->Result.Sum) : std::nullopt;
      if (!Own || (Own->Amount && (Found.Amount || !IsLast)))
        return std::nullopt;
      Found = Own->Amount ? *Own : Found;
    }
    E = Next;
  }
  return Found.Amount ? std::optional(Found) : std::nullopt;
}

std::optional<Pace> LaneGuesses::paceOf(const Site &S) {
  const int64_t Size = F.sizeOf(S.Type);
  const std::optional<Pace> Bytes = paceOf(Trace::flatten(S.Address));
  if (!Bytes)
    return T.Symbols[*S.Address.Root].MadeBy == Symbol::Operation::Unknown &&
                   !T.Symbols[*S.Address.Root].Origin
               ? paceByText(S)
               : std::nullopt;
  // In `x * height + y`, it is `y` that steps by one.
  const Polynomial Straight = straighten(S.Address.Sum);
  bool IsScaled = false, HasOtherUnit = false;
  for (const auto &[Factors, Coefficient] : Straight.terms()) {
    const size_t AtRunTime = llvm::count_if(
        Factors, [&](SymbolId Id) { return !T.Symbols[Id].Likely.Value; });
    if (llvm::any_of(Factors, [&](SymbolId Id) { return moves(Id); }))
      IsScaled |= AtRunTime > 1;
    else if (Factors.size() == 1 && Coefficient == Size)
      HasOtherUnit |= T.Symbols[Factors.front()].Likely.Varies != 0;
  }
  // A stride is a pixel's size if the code adds channels to it.
  HasOtherUnit |= IsScaled && llvm::any_of(T.Sites, [&](const Site &Other) {
                    return Other.Address.Root == S.Address.Root &&
                           straighten(Other.Address.Sum).constantTerm() == Size;
                  });
  // A stride in bytes is likely to be the element's size.
  if (IsScaled && !HasOtherUnit && Bytes->Amount == 1)
    return Bytes;
  if (Bytes->Amount % Size != 0 || (IsScaled && HasOtherUnit))
    return std::nullopt;
  return Pace{Bytes->Amount / Size, Bytes->Every};
}

Polynomial LaneGuesses::straighten(const Polynomial &P, unsigned Depth) {
  constexpr unsigned Deepest = 8;
  std::set<SymbolId> Parts;
  for (const Polynomial::Term &Each : P.terms())
    Parts.insert(Each.first.begin(), Each.first.end());
  Polynomial Result = P;
  for (SymbolId Id : Parts) {
    const Symbol &S = T.Symbols[Id];
    std::optional<Polynomial> Inner = S.Truncated ? S.Truncated : S.Likely.Like;
    if (S.MadeBy == Symbol::Operation::Clamp)
      Inner = S.Operands[offsetsOf(S.Operands.front()) == Offsets()];
    if (Inner && (moves(Id) || T.Symbols.valueOf(*Inner)) && Depth != Deepest &&
        !Result.isUnwieldy())
      Result = Result.substitute(Id, straighten(*Inner, Depth + 1));
  }
  return Result;
}

bool LaneGuesses::isData(const Stmt *S) const {
  return anyNode(S, [&](const Stmt *Part) {
    return Data.contains(Part) || Data.contains(namedBy(Part));
  });
}

void LaneGuesses::findData() {
  for (const auto &[E, Index] : T.EvaluationIndex)
    if (isa<CallExpr, ImplicitCastExpr, CXXConstructExpr>(E) &&
        llvm::any_of(
            T.eventsIn(T.Evaluations[Index].Events), [&](const Event &Each) {
              return Each.What == Event::Kind::Read &&
                     T.mayBeGlobal(Each.Address) &&
                     (Each.Address.Through || !Each.Address.Sum.asConstant()) &&
                     offsetsOf(Trace::flatten(Each.Address)) != Offsets();
            }))
      Data.insert(E);
  for (size_t Before = 0; Before != Data.size();) {
    Before = Data.size();
    forEachNode(T.Function->getBody(), [&](const Stmt *S) {
      if (const Expr *Target = assignedBy(S);
          Target && variableOf(Target) && isData(S))
        Data.insert(variableOf(Target));
      if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        for (const Decl *D : Declaration->decls())
          if (const auto *Made = dyn_cast<VarDecl>(D);
              Made && isData(Made->getInit()))
            Data.insert(Made);
    });
  }
  Data.erase(nullptr);
}

ScopeId LaneGuesses::steadyScopeAround(ScopeId In) const {
  ScopeId Steady = In;
  for (; In > It.Within; In = T.Scopes[In].Parent)
    if (isData(T.Scopes[In].Taken.Test))
      Steady = T.Scopes[In].Parent;
  return Steady;
}

bool LaneGuesses::dependsOnData(ScopeId In, EventId Before) const {
  return steadyScopeAround(In) != In ||
         llvm::any_of(
             T.eventsIn({It.Events.Begin, Before}), [&](const Event &E) {
               return E.What == Event::Kind::Exit && T.isWithin(In, E.Leaves) &&
                      steadyScopeAround(E.Scope) != E.Scope;
             });
}

} // namespace cuda_vectorize
