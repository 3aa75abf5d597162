// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans loops in which a thread walks a row: `cuda-vectorize-row-loop`.

#include "Group.h"
#include "Records.h"

using namespace clang;

namespace cuda_vectorize {

/// Makes a group of sites that all name one element, or `Width` neighbours.
static std::optional<Group> makeOperand(Planner &P, Group G, ScopeId Within) {
  const Trace &T = P.T;
  const Site &Sample = T.Sites[G.Sites.front()];
  std::map<Polynomial, std::vector<SiteId>> ByLane;
  for (SiteId Id : G.Sites) {
    std::optional<Footprint> F = footprintOf(T, T.Sites[Id].Address, Within);
    for (int64_t Offset :
         (F ? F->offsets() : std::nullopt).value_or(std::vector<int64_t>()))
      ByLane[F->Base + Offset - G.Lowest - G.Progress].push_back(Id);
  }
  std::set<bool> Written;
  for (int64_t Lane : llvm::seq(G.Count.constantTerm())) {
    auto Users = ByLane.find(Lane * P.sizeOf(Sample.Type));
    if (Users == ByLane.end() ||
        ByLane.size() != static_cast<size_t>(G.Count.constantTerm()))
      return std::nullopt;
    ElementUse Use = useOfElement(P, Users->second, Within);
    if (!Use.IsSurelyTouched || !Use.SurelyWritten ||
        (Use.IsWritten && !Use.IsWrittenWhole)) {
      P.refuse(G.Sites,
               "it is accessed only under a condition, or only in part",
               Sample.Handle->getBeginLoc());
      return std::nullopt;
    }
    G.IsRead |= Use.IsRead;
    G.IsWritten |= Use.IsWritten;
    Written.insert(Use.IsWritten);
  }
  return Written.size() == 1 ? std::optional(G) : std::nullopt;
}

/// The `incx` of BLAS's `x[i * incx]`, which is 1 more often than not.
static const ParmVarDecl *stepParameterOf(const Planner &P, const Site &S,
                                          const Polynomial &Slope) {
  std::optional<Polynomial> Elements = Slope.dividedBy(P.sizeOf(S.Type));
  std::optional<SymbolId> Id = Elements ? Elements->asSymbol() : std::nullopt;
  const auto *Step =
      Id ? dyn_cast_or_null<ParmVarDecl>(P.T.Symbols[*Id].Origin) : nullptr;
  // Other factors are pitches and counts, which are hardly ever 1.
  if (!Step || !Step->getType()->isSignedIntegerType() || S.Address.Wrapped ||
      P.declarationsOf(Step->getName()) != 0 ||
      !(Step->getName().starts_with_insensitive("inc") ||
        Step->getName().contains_insensitive("stride")))
    return nullptr;
  return llvm::none_of(P.T.Assignments,
                       [&](const Assignment &A) { return A.Variable == Step; })
             ? Step
             : nullptr;
}

std::vector<Group> findRows(Planner &P, ArrayRef<SiteId> Sites,
                            SymbolId Counter, ScopeId Within,
                            llvm::function_ref<bool(SymbolId)> Varies) {
  const Trace &T = P.T;
  std::map<std::tuple<SymbolId, Polynomial, Polynomial, std::string>, Group>
      Rows;
  for (SiteId Id : Sites) {
    const Site &S = T.Sites[Id];
    std::optional<Footprint> F =
        P.isAvailable(Id) ? footprintOf(T, S.Address, Within) : std::nullopt;
    if (!F || !F->offsets())
      continue;
    int64_t Size = P.sizeOf(S.Type);
    std::optional<Polynomial> Slope = F->Base.coefficientOf(Counter);
    if (!Slope)
      continue;
    const ParmVarDecl *Step = stepParameterOf(P, S, *Slope);
    int64_t Stride = Step ? Size : Slope->asConstant().value_or(-1);
    Polynomial Progress = Polynomial::of(Counter) * *Slope,
               Base = F->Base - Progress;
    bool IsTuple = Size == 1 && Stride == 3 && !S.Type->isRecordType() &&
                   dependentTypeOf(T, S).isNull();
    if ((Stride != 0 && Stride != Size && !IsTuple) ||
        (Base + Polynomial::of(*S.Address.Root)).mentions(Varies) ||
        (!IsTuple && !F->Dimensions.empty()))
      continue;
    Base =
        Base + (IsTuple ? F->Offset - llvm::mod(F->Offset, Stride) : F->Offset);
    Group &G =
        Rows[{*S.Address.Root, Base, Progress,
              S.Type.getCanonicalType().getUnqualifiedType().getAsString()}];
    G.Kind = Stride ? Operand::Shape::Row : Operand::Shape::Fixed;
    G.Sites.push_back(Id);
    G.Lowest = Base;
    G.Count = IsTuple ? Stride / Size : 1;
    G.Progress = Progress;
    G.Step = Step;
    G.Word = !Stride ? static_cast<int64_t>(llvm::MinAlign(Size, WidestWord))
             : llvm::isPowerOf2_64(Stride)
                 ? WidestWord
                 : static_cast<int64_t>(llvm::MinAlign(4 * Stride, WidestWord));
  }
  std::vector<Group> Found;
  for (const Group &Candidate : llvm::make_second_range(Rows))
    if (std::optional<Group> G = makeOperand(P, Candidate, Within))
      Found.push_back(std::move(*G));
  // The elements of a member array move with their record.
  std::set<SiteId> Held;
  for (const Group &G : Found)
    Held.insert(G.Sites.begin(), G.Sites.end());
  llvm::erase_if(Found, [&](const Group &G) {
    return llvm::any_of(G.Sites, [&](SiteId Id) {
      return T.Sites[Id].Parent && Held.contains(*T.Sites[Id].Parent);
    });
  });
  llvm::sort(Found, [](const Group &A, const Group &B) {
    return A.Sites.front() < B.Sites.front();
  });
  return Found;
}

bool allowsInPlace(const Trace &T, ArrayRef<Group> Rows, ScopeId Within) {
  auto IsWrittenRow = [](const Group &G) {
    return G.Kind == Operand::Shape::Row && G.IsWritten;
  };
  const auto *Target = llvm::find_if(Rows, IsWrittenRow);
  if (llvm::count_if(Rows, IsWrittenRow) != 1 ||
      llvm::count_if(Rows, [](const Group &G) {
        return G.Kind == Operand::Shape::Row;
      }) < 2)
    return false;
  std::vector<EventId> Own = eventsOf(T, *Target);
  EventId FirstWrite =
      *llvm::find_if(Own, [&](EventId Id) { return T.Events[Id].isWrite(); });
  if (std::optional<ScopeId> Loop =
          outermostLoop(T, T.Events[FirstWrite].Scope, Within))
    FirstWrite = T.Scopes[*Loop].Events.Begin;
  return llvm::all_of(Rows, [&](const Group &G) {
    return &G == Target || G.Kind != Operand::Shape::Row ||
           eventsOf(T, G).back() < FirstWrite;
  });
}

std::string typeOfIndex(const Planner &P, const VarDecl &Index) {
  if (std::optional<StringRef> Written = P.Src.textOf(
          Index.getTypeSourceInfo()->getTypeLoc().getSourceRange());
      Written && !Index.getType()->getContainedAutoType() &&
      !Written->contains("const") && !Written->contains("register"))
    return Written->str();
  return Index.getType().getCanonicalType().getUnqualifiedType().getAsString(
      P.Context.getPrintingPolicy());
}

std::optional<LoopText> describeBody(const Planner &P, const Stmt *Header,
                                     const Stmt *Body, Span &Extent) {
  std::optional<Span> Whole = P.spanOfStatements(Header, Header),
                      Inner = P.spanOfStatements(Body, Body);
  if (!Whole || !Inner ||
      (isa<CompoundStmt>(Body) && Body->getBeginLoc().isMacroID()))
    return std::nullopt;
  // A comment in the header would go with it.
  StringRef Head = P.text().slice(Whole->Begin,
                                  P.text().take_front(Inner->Begin).rfind(')'));
  if (Head.contains("//") || Head.contains("/*"))
    return std::nullopt;
  Extent = *Whole;
  if (isa<CompoundStmt>(Body))
    return LoopText{.Header = {Whole->Begin, Inner->Begin + 1},
                    .Body = {Inner->Begin + 1, Inner->End - 1}};
  // A comment between the parenthesis and the body belongs to the body.
  std::optional<Token> Last = Lexer::findPreviousToken(
      P.Src.manager().getExpansionLoc(withoutAttributes(Body)->getBeginLoc()),
      P.Src.manager(), P.Context.getLangOpts(), false);
  unsigned End = Last && Last->is(tok::r_paren) && !isa<AttributedStmt>(Body)
                     ? P.offsetOf(Last->getLocation()) + 1
                     : P.text().take_front(Inner->Begin).rtrim().size();
  return LoopText{.Header = {Whole->Begin, End}, .Body = {End, Inner->End}};
}

/// Whether a variable declared outside the loop is used only as a counter.
static bool isOnlyACounter(const Trace &T, const Source &Src,
                           const VarDecl *Variable) {
  size_t All = 0, InLoops = 0;
  bool IsNested = false;
  SourceLocation LastEnd = T.Function->getBody()->getBeginLoc();
  auto Count = [&](const Stmt *Root, size_t &Total) {
    forEachNode(Root, [&](const Stmt *S) {
      Total += isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == Variable;
    });
  };
  Count(T.Function->getBody(), All);
  forEachNode(T.Function->getBody(), [&](const Stmt *S) {
    const auto *For = dyn_cast<ForStmt>(S);
    const auto *Start =
        For ? dyn_cast_or_null<BinaryOperator>(For->getInit()) : nullptr;
    if (!Start || Start->getOpcode() != BO_Assign ||
        variableOf(Start->getLHS()) != Variable ||
        mentions(Start->getRHS(), Variable))
      return;
    Count(For, InLoops);
    // The outer of two such loops would see what the inner one left.
    IsNested |=
        !Src.manager().isBeforeInTranslationUnit(LastEnd, For->getBeginLoc());
    LastEnd = For->getEndLoc();
  });
  return All == InLoops && !IsNested && !isa<ParmVarDecl>(Variable);
}

static std::optional<Obstacle> findObstacleToChunks(const Planner &P,
                                                    const Block &Body) {
  constexpr unsigned LongestBody = 600;
  const Trace &T = P.T;
  const Scope &Loop = T.Scopes[*Body.BodyOf];
  const CountedLoop &Counted = *Loop.Counted;
  const ForStmt *For = Counted.Statement;
  if (std::optional<Obstacle> Found =
          findObstacleToLambda(P, Body.Steps, Body.Scope))
    return Found;
  const auto *Declaration = dyn_cast<DeclStmt>(For->getInit());
  const Expr *Stepped = assignedBy(For->getInc()->IgnoreParens());
  // With one type, `last + 1` overflows only where the loop would not end.
  bool CountsUp = Counted.Comparison == BO_LT ||
                  (Counted.Comparison == BO_LE &&
                   P.Context.hasSameUnqualifiedType(
                       Counted.Bound->IgnoreImpCasts()->getType(),
                       Counted.Variable->getType()) &&
                   !P.T.patternOf(Counted.Bound->IgnoreImpCasts()));
  bool HasNamelessType = T.GenericVariables.contains(Counted.Variable) &&
                         Counted.Variable->getType()->getContainedAutoType();
  if (!CountsUp || HasNamelessType ||
      (Declaration ? !Declaration->isSingleDecl()
                   : !isOnlyACounter(T, P.Src, Counted.Variable) ||
                         !P.unseenUsesOf(Counted.Variable).empty()) ||
      isa<InitListExpr>(Counted.First->IgnoreImplicit()) || !Stepped ||
      variableOf(Stepped) != Counted.Variable)
    return Obstacle{"the loop's header does more than count up to a bound",
                    For->getForLoc()};
  const Evaluation *Bound = T.evaluationOf(Counted.Bound),
                   *First = T.evaluationOf(Counted.First);
  if (!Bound || !First || anyNode(Counted.Bound, assignedBy) ||
      anyNode(Counted.First, assignedBy) ||
      Bound->Result.Sum.mentions(
          [&](SymbolId Id) { return variesIn(T, Id, Body.Scope); }) ||
      llvm::any_of(llvm::seq(First->Events.Begin, Bound->Events.End),
                   [&](EventId Id) {
                     return T.Events[Id].What != Event::Kind::Read &&
                            T.spaceOf(T.Events[Id].Address) != Space::Private;
                   }))
    return Obstacle{"the loop's bound may change as it runs",
                    Counted.Bound->getBeginLoc()};
  unsigned Nodes = 0;
  forEachNode(For->getBody(), [&](const Stmt *) { ++Nodes; });
  if (Nodes > LongestBody || hasLongLoop(T, Body.Scope))
    return Obstacle{
        "the loop's body is too long to repeat for each element of a chunk",
        For->getForLoc()};
  return std::nullopt;
}

bool hasLongLoop(const Trace &T, ScopeId Within) {
  for (ScopeId Id = Within + 1; Id != T.Scopes.size() && T.isWithin(Id, Within);
       ++Id)
    if (T.Scopes[Id].What == Scope::Kind::Loop && !T.Scopes[Id].isShortLoop())
      return true;
  return false;
}

/// Whether the row is one line of a window, as in pooling: threads stand side
/// by side at a run-time distance, and an outer loop steps by an unrelated
/// pitch. Such lines are mostly shorter than a chunk.
static bool isLineOfWindow(const Trace &T, const Polynomial &Start) {
  std::optional<Polynomial> Apart = T.Symbols.strideOf(Start);
  if (!Apart || T.Symbols.valueOf(*Apart))
    return false;
  return Start.mentions([&](SymbolId Outer) {
    std::optional<Polynomial> Pitch = Start.coefficientOf(Outer);
    return T.Symbols[Outer].What == Symbol::Kind::Counter && Pitch &&
           !T.Symbols.valueOf(*Pitch) &&
           !Pitch->mentions([&](SymbolId Id) { return Apart->mentions(Id); });
  });
}

/// Keeps the rows that are likely to be aligned together, a thread's own first.
static void keepProfitable(Planner &P, const CountedLoop &Loop,
                           std::vector<Group> &Found) {
  const Trace &T = P.T;
  auto StartOf = [&](const Group &G) {
    return G.Lowest + Polynomial::of(*T.Sites[G.Sites.front()].Address.Root);
  };
  auto IsOwn = [&](const Group &G) {
    Polynomial Start =
        StartOf(G) + G.Progress.substitute(Loop.Counter, Loop.FirstValue);
    std::optional<Polynomial> Stride = T.Symbols.strideOf(Start);
    std::optional<int64_t> Apart =
        Stride ? T.Symbols.valueOf(*Stride) : std::nullopt;
    return G.Kind == Operand::Shape::Row &&
           (T.Symbols.varianceOf(Start) & AlongWarp) &&
           (!Apart || std::abs(*Apart) >= 2 * WidestWord);
  };
  llvm::erase_if(Found, [&](const Group &G) {
    if (G.Kind == Operand::Shape::Fixed)
      return !G.IsWritten;
    return G.Count != 1 || G.Step ||
           !llvm::is_contained({1, 2, 4, 8},
                               P.sizeOf(T.Sites[G.Sites.front()].Type));
  });
  auto Leader = llvm::find_if(Found, IsOwn);
  if (Leader == Found.end()) {
    for (const Group &G : Found)
      if (G.Kind == Operand::Shape::Row)
        P.refuse(
            G.Sites,
            "the threads of a warp share this row, or walk it side by side");
    return Found.clear();
  }
  if (const Evaluation *Bound = T.evaluationOf(Loop.Bound);
      Bound && !T.Symbols.valueOf(Bound->Result.Sum) &&
      isLineOfWindow(T, StartOf(*Leader))) {
    P.refuse(Leader->Sites,
             "it is a line of a window, which is likely to be short");
    return Found.clear();
  }
  std::rotate(Found.begin(), Leader, std::next(Leader));
  // The helper steps up to the leader's alignment; the others must get there
  // too.
  Group First = Found.front();
  int64_t FirstSize = P.sizeOf(T.Sites[First.Sites.front()].Type);
  llvm::erase_if(Found, [&](const Group &G) {
    int64_t Size = P.sizeOf(T.Sites[G.Sites.front()].Type);
    Polynomial Skew = G.Lowest * FirstSize - First.Lowest * Size;
    return G.Kind == Operand::Shape::Row &&
           T.Symbols.likelyBitsOf(Skew).alignment() <
               static_cast<uint64_t>(WidestWord * FirstSize);
  });
}

/// Drops the operands that cannot be held, such as an accumulator that may
/// overlap a column: those stay in memory, like any other access.
static bool settleOperands(Planner &P, const Block &Body, const Vantage &From,
                           std::vector<Group> &Operands, Draft &D) {
  const Trace &T = P.T;
  const Scope &Loop = T.Scopes[Body.Scope];
  for (bool IsSettled = false; !IsSettled;) {
    IsSettled = true;
    D.Planned.Others.clear();
    std::set<EventId> Staged;
    for (const Group &G : Operands)
      for (EventId Id : eventsOf(T, G))
        Staged.insert(Id);
    for (const Group &G : Operands) {
      Hazards Found =
          findHazards(P, G, Loop.Events, Body.Scope, /*AcrossIterations=*/true);
      for (EventId Alias : Found.Aliases)
        if (!Found.Blocker && !Staged.contains(Alias) &&
            !addOther(P, Alias, From, Body.Scope, D))
          Found.Blocker = Alias;
      for (EventId Alias : Found.Aliases)
        noteAlias(P, T.Sites[G.Sites.front()].Address, T.Events[Alias].Address,
                  D.Planned);
      D.Planned.TrustsRestrict |= Found.TrustsRestrict;
      if (!Found.Blocker)
        continue;
      P.refuse(G.Sites, "one iteration may depend on another through memory",
               T.Events[*Found.Blocker].Loc);
      if (&G == &Operands.front() ||
          (G.Kind == Operand::Shape::Row && G.IsWritten))
        return false;
      Operands.erase(Operands.begin() + (&G - Operands.data()));
      IsSettled = false;
      break;
    }
  }
  return true;
}

static std::optional<Draft> draftRowLoop(Planner &P, const Block &Body,
                                         const Block &Around,
                                         std::vector<Group> &Operands) {
  const Trace &T = P.T;
  const Scope &Loop = T.Scopes[Body.Scope];
  const CountedLoop &Counted = *Loop.Counted;
  const Step &Whole = *llvm::find_if(Around.Steps, [&](const Step &S) {
    return withoutAttributes(S.Statement) == Counted.Statement;
  });
  Draft D{.Id = Check::RowLoop,
          .Planned = {.Kind = Region::Form::Loop},
          .Rebound = Counted.Variable};
  std::optional<LoopText> Text = describeBody(
      P, Whole.Statement, Counted.Statement->getBody(), D.Planned.Extent);
  std::optional<StringRef> First =
                               P.Src.textOf(Counted.First->getSourceRange()),
                           Bound =
                               P.Src.textOf(Counted.Bound->getSourceRange());
  if (!Text || !First || !Bound)
    return std::nullopt;
  Vantage From(Whole);
  From.Numbers[Counted.Variable] = From.Counters[Counted.Counter] = 0;
  From.NeedsStable = Counted.FirstValue != 0;

  if (!settleOperands(P, Body, From, Operands, D))
    return std::nullopt;
  noteAliases(P, Operands, D.Planned);
  for (const Group &G : Operands)
    if (!addOperand(P, G, From, Body.Steps, Body.Scope, D))
      return std::nullopt;

  if (std::optional<SymbolId> Id =
          T.evaluationOf(Counted.Bound)->Result.Sum.asSymbol();
      Id && T.Symbols[*Id].Origin)
    D.Planned.Operands.front().Facts.Addresses.front().Bound =
        idOf(*T.Symbols[*Id].Origin, P.Src);

  std::string Type = typeOfIndex(P, *Counted.Variable);
  bool HasItsType = P.Context.hasSameUnqualifiedType(
                        Counted.First->IgnoreImpCasts()->getType(),
                        Counted.Variable->getType()) &&
                    Counted.Variable->getType().getCanonicalType() ==
                        Counted.Variable->getType();
  Text->Method = "for_each";
  std::string Start = (HasItsType ? First->str()
                                  : llvm::formatv(StringRef(Type).contains(' ')
                                                      ? "static_cast<{0}>({1})"
                                                      : "{0}({1})",
                                                  Type, *First)
                                        .str());
  std::string End = Bound->str();
  if (Counted.Comparison == BO_LE) {
    // Only a shift binds between `+` and `<=`, and a macro may hide one.
    bool IsLoose =
        Bound->contains("<<") || Bound->contains(">>") ||
        anyNode(Counted.Bound, [](const Stmt *S) {
          return isa<Expr>(S) && cast<Expr>(S)->getExprLoc().isMacroID();
        });
    End = (IsLoose ? "(" + End + ")" : End) + " + 1";
  }
  Text->Arguments = Start + ", " + End;
  // A loop that does not run must not read what its addresses are made of.
  if (D.ReadsMemory && !(Counted.Trips && Counted.Trips->asConstant())) {
    Text->Condition = (isa<BinaryOperator, ConditionalOperator>(
                           Counted.First->IgnoreImpCasts()) &&
                               HasItsType
                           ? "(" + Start + ")"
                           : Start) +
                      " < " + End;
    D.Planned.NeedsBraces = !Around.HasBraces;
  }
  Text->Index = Type;
  Text->AllowsInPlace = allowsInPlace(T, Operands, Body.Scope);
  for (const Expr *Kept : {Counted.First, Counted.Bound})
    forEachNode(Kept, [&](const Stmt *S) {
      D.Named.insert(isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr);
    });
  D.Removed.push_back(Text->Header);
  D.Planned.Loop = std::move(*Text);
  return D;
}

void planRowLoop(Planner &P, const Block &Body) {
  constexpr int64_t ShortestRow = 16;
  const Trace &T = P.T;
  const std::optional<CountedLoop> &Counted = T.Scopes[Body.Scope].Counted;
  if (!Counted || Counted->Step != 1 || Body.Steps.empty() ||
      T.Symbols[Counted->Counter].Text != Counted->Variable->getName() ||
      (Counted->Trips && T.Symbols.valueOf(*Counted->Trips) < ShortestRow))
    return;
  auto Sites = llvm::to_vector(
      llvm::seq(Body.Steps.front().FirstSite, Body.Steps.back().EndSite));
  if (llvm::any_of(Sites, [&](SiteId Id) { return P.isClaimed(Id); }))
    return;
  std::vector<Group> Operands =
      findRows(P, Sites, Counted->Counter, Body.Scope,
               [&](SymbolId Id) { return variesIn(T, Id, Body.Scope); });
  keepProfitable(P, *Counted, Operands);
  if (Operands.empty())
    return;
  if (std::optional<Obstacle> Found = findObstacleToChunks(P, Body)) {
    for (const Group &G : Operands)
      P.refuse(G.Sites, Found->Why, Found->At);
    return;
  }
  auto Around = llvm::find_if(T.Blocks, [&](const Block &B) {
    return B.Scope == T.Scopes[Body.Scope].Parent &&
           llvm::any_of(B.Steps, [&](const Step &S) {
             return withoutAttributes(S.Statement) == Counted->Statement;
           });
  });
  if (std::optional<Draft> D = Around == T.Blocks.end()
                                   ? std::nullopt
                                   : draftRowLoop(P, Body, *Around, Operands)) {
    P.claimAll(Sites.front(), Sites.back() + 1);
    P.Drafts.push_back(std::move(*D));
  }
}

} // namespace cuda_vectorize
