// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What any iteration has in common, and that of a thread's own loop.

#include "cuda-vectorize/Analysis/Iteration.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/Syntax.h"

using namespace clang;

namespace cuda_vectorize {

const Stmt *Iteration::enclosed() const {
  assert(Header && HeaderEncloses);
  const auto *If = dyn_cast<IfStmt>(Header);
  return If ? If->getThen()
            : cast<ForStmt>(withoutAttributes(Header))->getBody();
}

bool Iteration::changes(StringRef Geometry) const {
  return RunBy != Runner::Thread &&
         (Geometry.ends_with(".x") ||
          (RunBy == Runner::FlatLaunch && Geometry.ends_with(".y")));
}

bool Iteration::varies(const Trace &T, SymbolId Id) const {
  if (RunBy == Runner::Thread)
    return variesIn(T, Id, Within);
  const Symbol &S = T.Symbols[Id];
  return (S.Likely.Varies & (AlongWarp | OverTime)) ||
         llvm::any_of(S.Loads, [&](EventId Load) {
           return !llvm::is_contained({Space::Private, Space::Constant},
                                      T.spaceOf(T.Events[Load].Address));
         });
}

bool Iteration::owns(const VarDecl &Variable) const {
  const SourceManager &SM = Variable.getASTContext().getSourceManager();
  return SM.isPointWithin(
             SM.getExpansionLoc(Variable.getLocation()),
             SM.getExpansionLoc(Body.front().Statement->getBeginLoc()),
             SM.getExpansionRange(Body.back().Statement->getEndLoc())
                 .getEnd()) ||
         llvm::is_contained(FromIndex, &Variable);
}

static std::optional<BinaryOperatorKind> reductionOf(const VarDecl &Total,
                                                     ArrayRef<Step> Body) {
  std::set<BinaryOperatorKind> Operators;
  size_t Mentions = 0, InSteps = 0;
  for (const Step &Each : Body)
    forEachNode(Each.Statement, [&](const Stmt *S) {
      Mentions += isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == &Total;
      std::optional<ReductionStep> Fold =
          matchReductionStep(*S, Total.getASTContext());
      if (Fold && Fold->Total == &Total) {
        Operators.insert(Fold->Operator);
        InSteps += Fold->Mentions;
      }
    });
  return Operators.size() == 1 && Mentions == InSteps
             ? std::optional(*Operators.begin())
             : std::nullopt;
}

std::vector<Carried> Iteration::findCarried(const Trace &T) const {
  llvm::MapVector<const VarDecl *, SourceLocation> Changed;
  // A thread with one element cannot have read what has no value yet.
  for (const Assignment &A : T.assignmentsIn(momentOf(Body)))
    if (isLoop(RunBy) || A.Variable->hasInit() || isa<ParmVarDecl>(A.Variable))
      Changed.try_emplace(A.Variable, A.Variable->getLocation());
  for (const Event &E : T.eventsIn(momentOf(Body).Events))
    if (E.isWrite() && E.Address.Root &&
        T.Symbols[*E.Address.Root].What == Symbol::Kind::Object)
      if (const auto *Variable =
              dyn_cast_or_null<VarDecl>(T.Symbols[*E.Address.Root].Origin);
          Variable && Variable->getDeclContext() == T.Function)
        Changed.try_emplace(Variable, E.Loc);
  std::vector<Carried> Found;
  for (auto [Variable, At] : Changed)
    if (!owns(*Variable))
      Found.push_back({Variable, At,
                       T.Escaped.contains(Variable)
                           ? std::nullopt
                           : reductionOf(*Variable, Body)});
  return Found;
}

std::optional<Iteration> findThreadIteration(const Trace &T,
                                             const Block &Body) {
  const Scope &Loop = T.Scopes[Body.Scope];
  if (!Body.BodyOf || !Loop.Counted || Loop.Counted->Step != 1 ||
      Body.Steps.empty() ||
      T.Symbols[Loop.Counted->Counter].Text != Loop.Counted->Index->getName())
    return std::nullopt;
  for (const Block &Around : T.Blocks) {
    if (Around.Scope != Loop.Parent)
      continue;
    for (const Step &Whole : Around.Steps) {
      if (withoutAttributes(Whole.Statement) != Loop.Counted->Statement)
        continue;
      Iteration It{LoopHeader(*Loop.Counted)};
      It.Counter = Loop.Counted->Counter;
      It.FirstValue = Loop.Counted->FirstValue;
      It.Header = Whole.Statement;
      It.IsInBlock = Around.HasBraces;
      It.Body = Body.Steps;
      It.Within = Body.Scope;
      It.Events = Loop.Events;
      It.Whole = Moment(Whole);
      return It;
    }
  }
  return std::nullopt;
}

} // namespace cuda_vectorize
