// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans a lambda or a functor that a launcher runs for each index. The host
/// tests its rows, and asks the launcher for one index to each chunk.

#include "Planner.h"

using namespace clang;

namespace cuda_vectorize {

/// Whether the count and the rows mean the same ahead of the call.
static bool canGoAhead(const LauncherCall &Launcher) {
  const auto *Lambda = dyn_cast<LambdaExpr>(Launcher.Body);
  const Expr *Count = Launcher.Count->IgnoreUnlessSpelledInSource();
  SmallVector<const Expr *> Arguments(Launcher.Call->arguments());
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Launcher.Call))
    llvm::append_range(Arguments,
                       llvm::drop_begin(Launch->getConfig()->arguments(), 2));
  auto IsPlainCopy = [&](const LambdaCapture &Each) {
    return Each.getCaptureKind() == LCK_ByCopy && !Lambda->isInitCapture(&Each);
  };
  return (!Lambda || (Lambda->getCaptureDefault() != LCD_ByRef &&
                      llvm::all_of(Lambda->captures(), IsPlainCopy))) &&
         !isa<InitListExpr>(Count) && Count->getType()->isIntegerType() &&
         !Count->getType()->isEnumeralType() &&
         llvm::none_of(Arguments, [&](const Expr *Each) {
           return Each != Launcher.Body &&
                  Each->IgnoreUnlessSpelledInSource() != Lambda &&
                  anyNode(Each, [](const Stmt *S) {
                    const auto *Call = dyn_cast<CXXMemberCallExpr>(S);
                    return assignedBy(S) ||
                           (isa<CallExpr>(S) &&
                            !(Call && Call->getMethodDecl() &&
                              Call->getMethodDecl()->isConst()));
                  });
         });
}

/// Whether the host can compute it: from captured numbers and pointers alone.
static bool isHostAddress(const FunctionFacts &F, const Group &Row) {
  return !Row.Step && llvm::all_of(Row.Sites, [&](SiteId Id) {
    const Site &S = F.T.Sites[Id];
    return !Trace::flatten(S.Address).mentions([&](SymbolId Part) {
      const Symbol &Own = F.T.Symbols[Part];
      return Own.What == Symbol::Kind::Object ||
             Own.What == Symbol::Kind::Geometry;
    });
  });
}

Obstacles planLaunchedBody(Planner &P, ArrayRef<LauncherCall> Calls) {
  const Trace &T = P.T;
  if (T.Blocks.front().Steps.empty())
    return {};
  Iteration It;
  It.RunBy = Runner::Grid;
  It.Index = T.Function->getParamDecl(0);
  It.Counter = T.ThreadIndex;
  It.HeaderEncloses = false;
  It.Body = T.Blocks.front().Steps;
  It.Whole = momentOf(It.Body);
  It.Events = {0, EventId(T.Events.size())};

  Obstacles Found = judge(P, It);
  Changes InBody;
  collectChanges(T.Function->getBody(), InBody);
  for (const LauncherCall &Each : Calls)
    if (InBody.contains(It.Index) || T.Escaped.contains(It.Index) ||
        !canGoAhead(Each))
      Found.push_back({Reason::IrregularCall, Each.Call->getBeginLoc()});
  for (const Event &E : T.Events)
    if (E.isWrite() && E.Address.Root == T.This)
      Found.push_back({Reason::CarriesMemory, E.Loc});
  for (const GeometryUse &Use : T.GeometryUses)
    Found.push_back({Reason::UsesGeometry, Use.At, T.Symbols[Use.Id].Text});
  std::vector<Group> Rows = findRows(P, It);
  llvm::erase_if(Rows, [&](const Group &G) {
    return G.Kind != Shape::Row || !isHostAddress(P, G);
  });
  if (std::optional<Obstacle> NoGain = weighWidening(P, It, Rows))
    Found.push_back(*NoGain);
  llvm::append_range(Found, explainNarrow(P, findScattered(T, It, Rows)));
  if (Rows.empty())
    Found.push_back({Reason::NoRow, It.Body.front().Statement->getBeginLoc()});
  if (!Found.empty())
    return Found;

  chooseElementsPerThread(P, Rows);
  Draft D;
  if (std::optional<Obstacle> Late = draftIteration(P, It, Rows, D))
    return {*Late};
  if (D.MayFault || !D.Planned.Text.Others.empty() ||
      !P.Writer->captureLauncher(It, Calls, D))
    return {{Reason::RowUnspellable, It.Body.front().Statement->getBeginLoc()}};
  P.Drafts.push_back(std::move(D));
  return {};
}

} // namespace cuda_vectorize
