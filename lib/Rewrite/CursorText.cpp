// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Captures a body that is to be probed, and its cursors.

#include "Capture.h"
#include "cuda-vectorize/Analysis/GlobalNames.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_vectorize {

/// The second argument of a cursor's type. Empty for the default.
static std::string spellLayout(const Trace &T, const Cursor &C) {
  auto Spell = [&](const Polynomial &P) {
    return T.Symbols.spell(P).value_or(std::to_string(*T.Symbols.valueOf(P)));
  };
  std::string Text;
  if (C.Before + C.After != 0)
    Text = llvm::formatv("cuvec::Window<{0}, {1}{2}>", C.Before, C.After,
                         C.Items == 1 ? "" : ", " + Spell(C.Items));
  else if (C.Items != 1 || C.Every != 1)
    Text = llvm::formatv("cuvec::Step<{0}{1}>", Spell(C.Items),
                         C.Every == 1 ? "" : ", " + std::to_string(C.Every));
  if (C.Lines == 1)
    return Text;
  return llvm::formatv("cuvec::Lines<{0}{1}>", Spell(C.Lines),
                       Text.empty() ? "" : ", " + Text);
}

static std::optional<Use> useOf(const FunctionFacts &F, const Cursor &C,
                                const Cursor::Member &Member) {
  const Site &S = F.T.Sites[Member.Id];
  const std::optional<std::string> Tap = F.T.Symbols.spell(Member.Tap),
                                   Line = F.T.Symbols.spell(Member.Line);
  if (!Tap || !Line)
    return std::nullopt;
  Use Result{.Handle = *F.spanOf(Member.Id),
             .IsPointer = S.IsPointer,
             .Lane = *Tap == "0" ? "" : *Tap,
             .Line = C.Lines == 1 ? "" : *Line,
             .OnlyReads = C.IsWritten && !Member.IsWritten};
  if (S.Hint) {
    // The cursor takes the place of the name, be that a macro's.
    const std::optional<Span> Whole = F.Src.spanOf(S.Hint->getSourceRange()),
                              Argument = F.Src.spanOf(
                                  S.Hint->getArg(0)->getSourceRange());
    if (!Whole || !Argument || !Whole->contains(*Argument))
      return std::nullopt;
    StringRef Name = F.text().slice(Whole->Begin, Argument->Begin).rtrim();
    if (!Name.consume_back("(") || Name.contains('(') ||
        F.text().slice(Argument->End, Whole->End).trim() != ")" ||
        F.Src.manager().isMacroArgExpansion(S.Hint->getBeginLoc()))
      return std::nullopt;
    Result.Handle = {Whole->Begin, Whole->Begin + unsigned(Name.size())};
    Result.Closing = {Whole->End - 1, Whole->End};
  } else if (S.IsPointer) {
    if (!S.Member || S.Member->getOperatorLoc().isMacroID())
      return std::nullopt;
    Result.MemberOperator = F.Src.spanOf(S.Member->getOperatorLoc());
    if (!Result.MemberOperator ||
        Result.MemberOperator->Begin != Result.Handle.End)
      return std::nullopt;
  }
  return Result;
}

std::optional<Reason> Capture::captureCursor(const Iteration &It,
                                             const Cursor &C, OperandText &Text,
                                             Draft &D) {
  std::vector<SiteId> Sites;
  for (const Cursor::Member &Each : C.Members) {
    Sites.push_back(Each.Id);
    const std::optional<Use> Spelled = useOf(F, C, Each);
    if (!Spelled || !D.Planned.Extent.contains(Spelled->Handle))
      return Reason::IndexUnspellable;
    auto Twin = llvm::find_if(
        Text.Uses, [&](const Use &U) { return U.Handle == Spelled->Handle; });
    if (Twin == Text.Uses.end())
      Text.Uses.push_back(*Spelled);
    else if (*Twin != *Spelled)
      return Reason::InMacro;
  }
  if (!F.ownsItsText(Sites))
    return Reason::InMacro;
  if (Text.ElementType.empty())
    Text.ElementType = nameElementFreely(F, C.first(F.T));
  if (Text.ElementType.empty())
    return Reason::TypeUnspellable;
  // Whether they are `const` is up to the element that it is given.
  Text.IsConst = false;
  Text.IsOptional = C.IsOptional;
  Text.Count = spellLayout(F.T, C);
  // What comes through a cursor of a dependent type is dependent too.
  if (!(C.Items.asConstant() && C.Lines.asConstant()) &&
      F.T.Function->isTemplateInstantiation() &&
      anyNode(F.T.Function->getBody(), [](const Stmt *S) {
        const auto *Member = dyn_cast<MemberExpr>(S);
        return Member && Member->hasExplicitTemplateArgs() &&
               !Member->hasTemplateKeyword();
      }))
    return Reason::DiffersInLambda;
  Text.Name = freshName(nameOfElements(F, C.first(F.T)) + "_" +
                        (It.Index ? It.Index->getName().trim('_').str() : "x"));
  return std::nullopt;
}

static bool captureWholeBody(const FunctionFacts &F, const Iteration &It,
                             const Probing &Legal, Draft &D) {
  const std::optional<Span> Body =
      F.spanOfStatements(It.Body.front().Statement, It.Body.back().Statement);
  if (!Body)
    return false;
  D.Planned.Extent = *Body;
  LoopText &Text = D.Planned.Text.Loop = {.Header = {Body->Begin, Body->Begin},
                                          .Body = *Body};
  // Another instantiation may keep a branch that this one lacks.
  const Stmt *Whole = F.T.Function->getBody();
  const llvm::StringSet<> MayUse =
      anyNode(Whole, isConstexprIf)
          ? F.otherBuilds().wordsBehind(Whole->getSourceRange())
          : llvm::StringSet<>();
  auto Parameter = [&](StringRef Type, StringRef Name) {
    const bool IsUsed =
        MayUse.contains(Name) ||
        llvm::any_of(F.T.GeometryUses, [&](const GeometryUse &Use) {
          return F.T.Symbols[Use.Id].Text == Name.str() + ".x";
        });
    return spellGlobal(Type, *F.T.Function) + (IsUsed ? " " + Name.str() : "");
  };
  Text.Index = Parameter("uint3", "threadIdx") + ", " +
               Parameter("uint3", "blockIdx") + ", " +
               Parameter("dim3", "gridDim");
  for (const VarDecl *Each : Legal.Copied)
    Text.Copied.push_back(Each->getNameAsString());
  return true;
}

bool Capture::captureProbedBody(const Iteration &It, const Probing &Legal,
                                ArrayRef<SharedDivision> Divisions, Draft &D) {
  if (!(It.Index ? captureLoop(It, D) : captureWholeBody(F, It, Legal, D)))
    return false;
  LoopText &Text = D.Planned.Text.Loop;
  if (!It.Index || (It.RunBy == Runner::Grid && !Legal.AllowsAnyOrder))
    Text.Grid = freshName("grid");
  for (const SharedDivision &Each : Divisions) {
    const Expr *Divisor = Each.Uses.front()->Operator->getRHS();
    Divisor = Divisor->IgnoreParenImpCasts();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Divisor))
      Divisor = Element->getBase()->IgnoreParenImpCasts();
    const ValueDecl *Named = namedBy(Divisor);
    DivisorText Shared{
        .Name = freshName(Named && Named->getIdentifier()
                              ? "by_" + Named->getName().trim('_').str()
                              : "by"),
        .Items = Each.Items,
        .IsInLoop = Each.IsInLoop};
    for (const Division *Use : Each.Uses)
      Shared.Uses.push_back(
          *F.Src.spanOf(Use->Operator->getRHS()->getSourceRange()));
    Text.Divisors.push_back(std::move(Shared));
  }
  return true;
}

} // namespace cuda_vectorize
