// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Takes the base and the test out of a loop over tiles.

#include "TileText.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_vectorize {

static bool startsAtZero(const FunctionFacts &F, const Tiling &Tile) {
  return F.Src.textOf(Tile.Base->getInit()->getSourceRange()) == "0";
}

const Expr *soleOffsetOf(const FunctionFacts &F, const Tiling &Tile) {
  return Tile.Terms.size() == 2 && startsAtZero(F, Tile)
             ? Tile.Terms[Tile.isBase(Tile.Terms.front())]
             : nullptr;
}

std::optional<std::string> spellFirstOfTiles(const FunctionFacts &F,
                                             const Iteration &It) {
  const Tiling &Tile = *It.Tile;
  const QualType Type = Tile.Base->getType();
  // A 64-bit base keeps the sum of the others from wrapping.
  const bool OmitsBase =
      startsAtZero(F, Tile) && (Tile.Terms.size() == 2 || F.sizeOf(Type) == 4);
  SmallVector<std::string> Terms;
  for (const Expr *Term : Tile.Terms) {
    const bool IsBase = Tile.isBase(Term);
    const Expr *Written = IsBase ? Tile.Base->getInit() : Term;
    const std::optional<StringRef> Text =
        F.Src.textOf(Written->getSourceRange());
    if (!Text || (IsBase && F.Src.isInMacro(Term->getBeginLoc())))
      return std::nullopt;
    if (!IsBase || (variableOf(Written) && F.hasFixedType(Written) &&
                    F.Context.hasSameUnqualifiedType(
                        Written->IgnoreImpCasts()->getType(), Type)))
      Terms.push_back(Text->str());
    else if (!OmitsBase)
      Terms.push_back(llvm::formatv("static_cast<{0}>({1})",
                                    typeOfIndex(F, *Tile.Base), *Text));
  }
  return llvm::join(Terms, " + ");
}

bool removeTile(const FunctionFacts &F, const Tiling &Tile, Draft &D) {
  const Stmt *Then = Tile.Test->getThen();
  const std::optional<Span> Declaration = F.spanOfStatements(Tile.Declaration,
                                                             Tile.Declaration),
                            Test = F.spanOfStatements(Tile.Test, Tile.Test),
                            Inner = F.spanOfStatements(Then, Then);
  if (!Declaration || !Test || !Inner ||
      F.Src.isInMacro(Tile.Test->getIfLoc()) ||
      F.Src.isInMacro(Tile.Test->getRParenLoc()) ||
      (isa<CompoundStmt>(Then) && !hasPlainBraces(F, *Inner)))
    return false;
  SmallVector<Span> Gone{*Declaration};
  if (Tile.Jump)
    Gone.push_back(*Test);
  else if (isa<CompoundStmt>(Then))
    Gone.append(
        {{Test->Begin, Inner->Begin + 1}, {Inner->End - 1, Inner->End}});
  else
    Gone.push_back({Test->Begin, F.offsetOf(Tile.Test->getRParenLoc()) + 1});
  if (!Tile.Jump)
    D.Planned.Text.Loop.Unnested = *Test;
  for (const Span Text : Gone) {
    // A comment would go with it.
    if (!commentsIn(F.text().slice(Text.Begin, Text.End).str()).empty())
      return false;
    D.Removed.push_back(Text);
    D.Cleanups.push_back({Text, ""});
  }
  return true;
}

} // namespace cuda_vectorize
