// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Gives texture fetches addresses, which serve only to guess their reuse.

#include "Tracer.h"

using namespace clang;

namespace cuda_vectorize {

/// In texels; longer than any row.
static constexpr int64_t RowLength = 1 << 20;

/// The integer in the coordinate `i`, `(float)i` or `i + 0.5f`.
static const Expr *integerIn(const Expr *Coordinate) {
  Coordinate = Coordinate->IgnoreParens();
  if (Coordinate->getType()->isIntegerType())
    return Coordinate;
  if (const auto *Cast = dyn_cast<CastExpr>(Coordinate))
    return integerIn(Cast->getSubExpr());
  const auto *Sum = dyn_cast<BinaryOperator>(Coordinate);
  return Sum && Sum->getOpcode() == BO_Add &&
                 isa<FloatingLiteral>(Sum->getRHS()->IgnoreParenImpCasts()) &&
                 cast<FloatingLiteral>(Sum->getRHS()->IgnoreParenImpCasts())
                         ->getValueAsApproximateDouble() < 1
             ? integerIn(Sum->getLHS())
             : nullptr;
}

std::optional<Polynomial> Tracer::texelOf(const Call &C) const {
  if (C.Callee->getName() == "tex1Dfetch")
    return T.Symbols.uncut(C.Arguments.back().Passed.Sum);
  if (C.Callee->getName() != "tex2D" || C.Arguments.size() != 3)
    return std::nullopt;
  auto Along = [&](unsigned Index) -> const Evaluation * {
    const Expr *Integer = integerIn(C.Arguments[Index].Written);
    return Integer ? T.evaluationOf(Integer) : nullptr;
  };
  const Evaluation *Column = Along(1), *Row = Along(2);
  if (!Column || !Row)
    return std::nullopt;
  // With `y + 1` or `y + k`, a neighbour may read the same row.
  const Polynomial Y = T.Symbols.uncut(Row->Result.Sum);
  if (Y.constantTerm() != 0 ||
      llvm::count_if(Y.terms(), [](const Polynomial::Term &Each) {
        return Each.first.size() == 1 && std::abs(Each.second) == 1;
      }) > 1)
    return std::nullopt;
  return T.Symbols.uncut(Column->Result.Sum) + Y * RowLength;
}

/// With `t % 32` but no `t / 32`, every warp fetches the same texels.
bool Tracer::isSameInEveryWarp(const Polynomial &Texel) const {
  bool HasLane = false, HasWarp = false;
  for (const auto &[Key, Id] : Interned) {
    const auto &[Tag, Operands] = Key;
    if (Operands.size() != 2 || !Texel.mentions(Id) ||
        T.Symbols.strideOf(Operands.front()) != Polynomial(1))
      continue;
    HasLane |= Tag.starts_with('%') || Tag.starts_with('&');
    HasWarp |= Tag.starts_with('/') || Tag.starts_with(">>");
  }
  return HasLane && !HasWarp;
}

void Tracer::noteFetch(const Call &C) {
  const std::optional<SymbolId> Texture =
      C.Arguments.front().Passed.Sum.asSymbol();
  if (!Texture)
    return;
  std::optional<Polynomial> Texel = texelOf(C);
  if (!Texel || isSameInEveryWarp(*Texel))
    Texel = unknown(Context.LongTy).Sum;
  const int64_t Bytes = sizeOf(C.Written->getType());
  T.Fetches.push_back({.What = Event::Kind::Read,
                       .Address = {*Texel * Bytes, Texture},
                       .Bytes = Bytes,
                       .Scope = Current,
                       .Loc = Here,
                       .Callee = C.Callee});
}

} // namespace cuda_vectorize
