// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans `cuda-vectorize-widen`: the kernel's body becomes the body of a loop
/// over the threads that it had, and that loop is planned much as a row loop
/// is.
///
/// Threads that do not cooperate may run in any order, so only what one thread
/// does to its own element has to keep its order.

#include "Elementwise.h"
#include "Group.h"
#include "cuda-vectorize/Cost/Work.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

class Widener {
public:
  Widener(Planner &P, const ElementwiseShape &Shape)
      : P(P), T(P.T), Shape(Shape) {}

  /// Either makes the plan or says why not.
  std::optional<Obstacle> plan(FunctionPlans &Result);

private:
  bool findBody();
  std::optional<Obstacle> checkIndependence() const;
  std::optional<Obstacle> checkOperands();
  std::optional<Obstacle> checkGain() const;
  std::optional<Obstacle> describeLoop(Draft &D, std::string &GridParameter);
  bool isInBody(SourceLocation Loc) const {
    return Body.contains({P.offsetOf(Loc), P.offsetOf(Loc)});
  }
  int64_t bytesOf(const Group &Row) const {
    return P.sizeOf(T.Sites[Row.Sites.front()].Type) * Row.Count.constantTerm();
  }
  bool isPerElement(const VarDecl *Variable) const {
    return isInBody(Variable->getLocation()) ||
           llvm::is_contained(Shape.FromIndex, Variable);
  }

  Planner &P;
  const Trace &T;
  const ElementwiseShape &Shape;
  ArrayRef<Step> Steps;
  ScopeId Within = 0;
  Span Body;
  std::vector<Group> Rows;
  /// Accesses that stay in memory, and that the guard must keep apart.
  std::vector<EventId> Others;
  bool TrustsRestrict = false, HasAliases = false;
};

} // namespace

static const Stmt *bodyOf(const Stmt *Test) {
  const auto *If = dyn_cast<IfStmt>(Test);
  return If ? If->getThen() : cast<ForStmt>(withoutAttributes(Test))->getBody();
}

/// Without parentheses, unless a comma needs them.
static const Expr *asArgument(const Expr *E) {
  const auto *Op = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  return Op && Op->isCommaOp() ? E : E->IgnoreParenImpCasts();
}

bool Widener::findBody() {
  const Block &Top = T.Blocks.front();
  if (Shape.TestEncloses) {
    const Stmt *Inner = bodyOf(Shape.Test);
    if (const auto *Compound = dyn_cast<CompoundStmt>(Inner))
      Inner = Compound->body_front();
    auto Found = llvm::find_if(T.Blocks, [&](const Block &B) {
      return !B.Steps.empty() && B.Steps.front().Statement == Inner;
    });
    if (Found == T.Blocks.end())
      return false;
    Steps = Found->Steps;
    Within = Found->Scope;
  } else {
    Steps = ArrayRef(Top.Steps).slice(Shape.FirstStep,
                                      Shape.LastStep - Shape.FirstStep + 1);
  }
  std::optional<Span> Text =
      P.spanOfStatements(Steps.front().Statement, Steps.back().Statement);
  Body = Text.value_or(Span());
  return Text.has_value();
}

std::optional<Obstacle> Widener::checkIndependence() const {
  constexpr unsigned LongestBody = 600;
  for (const Event &E : T.Events) {
    if (E.What == Event::Kind::Barrier)
      return Obstacle{
          "its threads may cooperate: it has " + E.Description.str(), E.Loc};
    if (E.isAccess() && T.spaceOf(E.Address) == Space::Shared)
      return Obstacle{"its threads may cooperate: it uses shared memory",
                      E.Loc};
  }
  if (std::optional<Obstacle> Found = findObstacleToLambda(P, Steps, Within))
    return Found;
  for (auto [Id, Loc] : T.GeometryUses)
    if (Shape.changes(T.Symbols[Id].Text) && isInBody(Loc))
      return Obstacle{"it uses " + T.Symbols[Id].Text + " besides its index",
                      Loc};

  // What one element left in a variable, the next would find there.
  Moment Whole = momentOf(Steps);
  for (const Assignment &A :
       ArrayRef(T.Assignments)
           .slice(Whole.FirstAssignment,
                  Whole.EndAssignment - Whole.FirstAssignment))
    if (!isPerElement(A.Variable) &&
        (A.Variable->hasInit() || isa<ParmVarDecl>(A.Variable) ||
         Shape.What == ElementwiseShape::Kind::GridStride))
      return Obstacle{"it changes '" + A.Variable->getNameAsString() +
                          "', which outlives an element",
                      A.Variable->getLocation()};
  for (const Event &E : T.eventsIn(Whole.Events)) {
    const auto *Variable =
        E.isWrite() && E.Address.Root &&
                T.Symbols[*E.Address.Root].What == Symbol::Kind::Object
            ? dyn_cast_or_null<VarDecl>(T.Symbols[*E.Address.Root].Origin)
            : nullptr;
    if (Variable && Variable->getDeclContext() == T.Function &&
        !isPerElement(Variable))
      return Obstacle{"it changes '" + Variable->getNameAsString() +
                          "', which outlives an element",
                      E.Loc};
  }
  unsigned Nodes = 0;
  for (const Step &S : Steps)
    forEachNode(S.Statement, [&](const Stmt *) { ++Nodes; });
  if (Nodes > LongestBody || hasLongLoop(T, Within))
    return Obstacle{"it computes too much on each element to gain",
                    Steps.front().Statement->getBeginLoc()};
  return std::nullopt;
}

std::optional<Obstacle> Widener::checkOperands() {
  // All threads along x must agree on where the rows are.
  auto Varies = [&](SymbolId Id) {
    const Symbol &S = T.Symbols[Id];
    return (S.Likely.Varies & (AlongWarp | OverTime)) ||
           llvm::any_of(S.Loads, [&](EventId Load) {
             return T.spaceOf(T.Events[Load].Address) != Space::Private &&
                    T.spaceOf(T.Events[Load].Address) != Space::Constant;
           });
  };
  Rows = findRows(
      P,
      llvm::to_vector(llvm::seq(Steps.front().FirstSite, Steps.back().EndSite)),
      T.ThreadIndex, Within, Varies);
  llvm::erase_if(Rows,
                 [](const Group &G) { return G.Kind != Operand::Shape::Row; });
  std::set<EventId> Staged;
  for (const Group &G : Rows) {
    for (EventId Id : eventsOf(T, G))
      Staged.insert(Id);
  }

  EventRange Events = momentOf(Steps).Events;
  for (EventId Id : llvm::seq(Events.Begin, Events.End)) {
    const Event &E = T.Events[Id];
    if (!E.isAccess() || Staged.contains(Id) ||
        (E.Address.Root && !T.mayBeGlobal(E.Address)))
      continue;
    if (E.isWrite() || E.Address.Sum.mentions(T.ThreadIndex)) {
      auto Known = E.Address.Through ? P.reasons().find(*E.Address.Through)
                                     : P.reasons().end();
      return Obstacle{
          "this access would no longer be coalesced" +
              (Known == P.reasons().end() ? "" : ": " + Known->second.Message),
          E.Loc};
    }
  }
  for (const Group &G : Rows) {
    Hazards Found = findHazards(P, G, Events, Within,
                                /*AcrossIterations=*/Shape.What ==
                                    ElementwiseShape::Kind::GridStride);
    for (EventId Alias : Found.Aliases)
      if (!Staged.contains(Alias))
        Others.push_back(Alias);
    if (Found.Blocker)
      return Obstacle{describeBlocker(T.Events[*Found.Blocker]),
                      T.Events[*Found.Blocker].Loc};
    TrustsRestrict |= Found.TrustsRestrict;
    HasAliases |= !Found.Aliases.empty();
  }
  if (Rows.empty())
    return Obstacle{"no array is accessed at the thread's index",
                    Steps.front().Statement->getBeginLoc()};
  return std::nullopt;
}

std::optional<Obstacle> Widener::checkGain() const {
  for (const Group &G : Rows) {
    const Site &S = T.Sites[G.Sites.front()];
    if (bytesOf(G) > 4)
      return Obstacle{
          llvm::formatv(
              "its elements are {0} bytes, which gain nothing from widening",
              bytesOf(G)),
          S.Handle->getBeginLoc()};
    if (likelyWordAt(T, {.Sum = G.Lowest, .Root = S.Address.Root}) < G.Word)
      return Obstacle{"its rows are not aligned alike, as in a stencil",
                      S.Handle->getBeginLoc()};
  }
  // Where arithmetic sets the pace, fewer threads only hide less of its
  // latency. An H100 runs about this many instructions while it moves a byte,
  // and while it starts a thread.
  constexpr int64_t PerByte = 10, PerThreadStart = 128;
  int64_t Bytes = 0, Instructions = 0;
  for (const Group &G : Rows)
    Bytes += bytesOf(G) * (G.IsRead + G.IsWritten);
  for (const Step &S : Steps)
    Instructions += estimateInstructions(S.Statement);
  if (Instructions <= std::max(PerByte * Bytes, PerThreadStart))
    return std::nullopt;
  return Obstacle{"it computes too much on each element to gain",
                  Steps.front().Statement->getBeginLoc()};
}

std::optional<Obstacle> Widener::describeLoop(Draft &D,
                                              std::string &GridParameter) {
  Obstacle InMacro{"a macro hides the text to change",
                   Steps.front().Statement->getBeginLoc()};
  std::optional<LoopText> Text =
      LoopText{.Header = {Body.Begin, Body.Begin}, .Body = Body};
  D.Planned.Extent = Body;
  if (Shape.TestEncloses)
    Text = describeBody(P, Shape.Test, bodyOf(Shape.Test), D.Planned.Extent);
  std::optional<StringRef> Bound =
      Shape.Bound ? P.Src.textOf(asArgument(Shape.Bound)->getSourceRange())
                  : "cuvec::unbounded";
  std::vector<StringRef> Conditions;
  for (const Expr *Other : Shape.OtherConditions)
    Conditions.push_back(P.Src.textOf(Other->getSourceRange()).value_or(""));
  if (!Text || !Bound || llvm::is_contained(Conditions, ""))
    return InMacro;
  if (Shape.Bound) {
    if (!T.staysIn(Shape.Bound, {Space::Private, Space::Constant}))
      return Obstacle{"its bound is read from memory",
                      Shape.Bound->getBeginLoc()};
    for (const Expr *Kept : llvm::concat<const Expr *const>(
             ArrayRef(Shape.Bound), Shape.OtherConditions))
      forEachNode(Kept, [&](const Stmt *S) {
        D.Named.insert(isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S))
                                           : nullptr);
      });
  }

  if (Shape.TestEncloses) {
    Text->Condition = llvm::join(Conditions, " && ");
    D.Removed.push_back(Text->Header);
  } else if (Shape.Test) {
    const auto *If = cast<IfStmt>(Shape.Test);
    std::optional<Span> Test =
        Conditions.empty() ? P.spanOfStatements(If, If)
                           : P.Src.spanOf(If->getCond()->getSourceRange());
    if (!Test)
      return InMacro;
    D.Removed.push_back(*Test);
    D.Cleanups.push_back({*Test, llvm::join(Conditions, " || ")});
  }

  bool IsGridStride = Shape.What == ElementwiseShape::Kind::GridStride;
  GridParameter = IsGridStride ? "" : P.freshName("grid");
  Text->Method = IsGridStride ? "grid_stride"
                 : Shape.What == ElementwiseShape::Kind::Flattened
                     ? "for_each_flat_thread"
                     : "for_each_thread";
  Text->Arguments = (IsGridStride ? "" : GridParameter + ", ") + Bound->str();
  Text->Index = typeOfIndex(P, *Shape.Index);
  Text->AllowsInPlace = allowsInPlace(T, Rows, Within);
  D.Planned.Loop = std::move(*Text);
  return std::nullopt;
}

std::optional<Obstacle> Widener::plan(FunctionPlans &Result) {
  SourceLocation Start = T.Function->getLocation();
  if (!findBody())
    return Obstacle{"a macro hides the text to change", Start};
  Draft D{.Id = Check::Widen,
          .Planned = {.Kind = Region::Form::Loop},
          .Rebound = Shape.Index,
          .Displaced = Shape.FromIndex,
          .Doomed = Shape.FromGeometry};
  std::string GridParameter;
  std::optional<Obstacle> Found = checkIndependence();
  if (Found)
    return Found;
  Found = checkOperands();
  // A plan that gains nothing here shows that another instantiation's is legal.
  std::optional<Obstacle> NoGain = Rows.empty() ? std::nullopt : checkGain();
  if (NoGain && (Found || !T.Function->isTemplateInstantiation()))
    return NoGain;
  if (Found || (Found = describeLoop(D, GridParameter)))
    return Found;

  D.Planned.TrustsRestrict = TrustsRestrict;
  Vantage From(momentOf(Steps));
  From.Numbers[Shape.Index] = From.Counters[T.ThreadIndex] = 0;
  From.Gone.insert_range(Shape.FromIndex);
  From.NeedsStable = true;

  int64_t Elements = WidestWord;
  for (const Group &G : Rows)
    Elements = std::clamp<int64_t>(
        bytesOf(G) == 3 ? 4 : WidestWord / bytesOf(G), 1, Elements);
  noteAliases(P, Rows, D.Planned);
  for (EventId Other : Others) {
    if (!addOther(P, Other, From, Within, D) || D.ReadsMemory)
      return Obstacle{describeBlocker(T.Events[Other]), T.Events[Other].Loc};
    for (const Group &G : Rows)
      noteAlias(P, T.Sites[G.Sites.front()].Address, T.Events[Other].Address,
                D.Planned);
  }
  for (Group &G : Rows) {
    const Site &S = T.Sites[G.Sites.front()];
    G.Word =
        static_cast<int64_t>(llvm::MinAlign(Elements * bytesOf(G), WidestWord));
    if (!addOperand(P, G, From, Steps, Within, D))
      return Obstacle{
          "the address of this row cannot be spelled ahead of the body",
          S.Handle->getBeginLoc()};
  }
  P.Drafts.push_back(std::move(D));
  std::vector<Plan> Plans = assemblePlans(P);
  if (Plans.empty())
    return Obstacle{"it uses the thread's position besides its index", Start};
  Result.Widened = std::move(Plans.front());
  Result.Widened->GridParameter = GridParameter;
  Result.Widened->HasAliases = HasAliases;
  Result.WidenedBy = NoGain ? 0 : Elements;
  return NoGain;
}

void planWidening(const Trace &T, const Source &Src, const Options &Opts,
                  TraceOptions TraceOpts, FunctionPlans &Result) {
  std::optional<ElementwiseShape> Shape =
      T.VectorizedRoots.empty() ? matchElementwise(T, Src) : std::nullopt;
  if (!Shape)
    return;
  std::optional<Obstacle> Found =
      Obstacle{"it changes its index", Shape->Index->getLocation()};
  size_t Assignments = llvm::count_if(T.Assignments, [&](const Assignment &A) {
    return A.Variable == Shape->Index;
  });
  Changes InBody;
  collectChanges(Shape->TestEncloses ? bodyOf(Shape->Test)
                                     : T.Function->getBody(),
                 InBody);
  if (Assignments != 0 && !InBody.contains(Shape->Index) &&
      !T.Escaped.contains(Shape->Index)) {
    CallerGuesses Unused;
    TraceOpts.ThreadIndex = Shape->Index;
    std::optional<Trace> ByIndex =
        traceFunction(*T.Function, Src, Unused, TraceOpts);
    if (!ByIndex)
      return;
    Planner P(*ByIndex, Src, Opts);
    Found = Widener(P, *Shape).plan(Result);
  }
  if (Found && Opts.Explain && Opts.enables(Check::Widen))
    Result.Refusals.push_back({Check::Widen,
                               Src.locate(T.Function->getLocation()).Offset,
                               Result.Name,
                               {Src.locate(Found->At), Found->Why},
                               {}});
}

} // namespace cuda_vectorize
