// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Weighs a body that names memory through cursors.

#include "cuda-vectorize/Analysis/Dependence.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Cost/CostModel.h"
#include "cuda-vectorize/Cost/Strides.h"
#include "cuda-vectorize/Cost/Work.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace cuda_vectorize {

/// The bytes that it moves on by in `Every` lanes.
static int64_t strideOf(const FunctionFacts &F, const Cursor &C) {
  return *F.T.Symbols.valueOf(C.Items) * F.sizeOf(C.first(F.T).Type);
}

int64_t chooseLanes(const FunctionFacts &F, ArrayRef<Cursor> Cursors) {
  int64_t Lanes = WidestWord;
  for (const Cursor &C : Cursors) {
    const int64_t Stride = strideOf(F, C),
                  Word = F.T.Symbols.valueOf(C.Lines) > LinesOfWholeWords
                             ? WidestWord / 2
                             : WidestWord;
    if (Stride != 0)
      Lanes = std::min(Lanes,
                       llvm::isPowerOf2_64(Stride)
                           ? Word * C.Every / std::min(Stride, Word)
                           : OddLanes / std::min<int64_t>(Stride & -Stride, 4));
  }
  return Lanes;
}

Traffic trafficOf(const FunctionFacts &F, const Cursor &C, int64_t Lanes) {
  const int64_t Bytes = strideOf(F, C) * Lanes / C.Every,
                Narrow = F.Context.getTypeAlignInChars(C.first(F.T).Type)
                             .getQuantity();
  if (Bytes == 0)
    return {};
  const auto Word = static_cast<int64_t>(llvm::MinAlign(Bytes, WidestWord));
  return {static_cast<unsigned>(Bytes / Narrow), static_cast<unsigned>(Narrow),
          static_cast<unsigned>(Bytes / Word), static_cast<unsigned>(Word)};
}

/// The tests on the way to a site, by their text, and their outcomes.
using Tests = std::set<std::pair<std::string, bool>>;

static Tests testsBefore(const FunctionFacts &F, const Iteration &It,
                         const Site &S) {
  const Trace &T = F.T;
  Tests Found;
  auto Add = [&](ScopeId In, bool IsTaken) {
    const auto [Test, Outcome] = T.Scopes[In].Taken;
    if (T.Scopes[In].What != Scope::Kind::Branch ||
        (Test && Test->isIntegerConstantExpr(F.Context)))
      return;
    const std::optional<StringRef> Text =
        Test ? F.Src.textOf(Test->getSourceRange()) : std::nullopt;
    Found.emplace(Text ? Text->str() : std::to_string(In), Outcome == IsTaken);
  };
  for (ScopeId In = S.Scope; In > It.Within; In = T.Scopes[In].Parent)
    Add(In, /*IsTaken=*/true);
  for (const Event &E : T.eventsIn({It.Events.Begin, S.Events.front()}))
    if (E.What == Event::Kind::Exit && T.isWithin(S.Scope, E.Leaves))
      Add(E.Scope, /*IsTaken=*/false);
  return Found;
}

/// Whether the scope runs below a bound on the thread's position, which only
/// the last few threads pass.
static bool isUnderBound(const Trace &T, const Scope &Branch) {
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      Branch.Taken.Test ? Branch.Taken.Test->IgnoreParenImpCasts() : nullptr);
  const Evaluation *Left = Test ? T.evaluationOf(Test->getLHS()) : nullptr;
  return Left && Test->getOpcode() == BO_LT && !Branch.Alternative &&
         T.Symbols.strideOf(Left->Result.Sum).value_or(0).asConstant() > 0;
}

void markOptional(const FunctionFacts &F, const Iteration &It,
                  MutableArrayRef<Cursor> Cursors) {
  auto Keep = [](std::optional<Tests> &Common, const Tests &More) {
    Common = Common ? llvm::set_intersection(*Common, More) : More;
  };
  auto TestsOf = [&](const Cursor &C, auto Counts) {
    std::optional<Tests> Common;
    for (const Cursor::Member &Each :
         llvm::make_filter_range(C.Members, Counts))
      Keep(Common, testsBefore(F, It, F.T.Sites[Each.Id]));
    return Common.value_or(Tests());
  };
  auto Decides = [](const Cursor &C) {
    return [&C](const Cursor::Member &Each) {
      return Each.IsWritten == C.IsWritten;
    };
  };
  const bool Stores = llvm::any_of(Cursors, std::mem_fn(&Cursor::IsWritten));
  std::optional<Tests> Usual;
  for (const Cursor &C : Cursors)
    if (C.IsWritten || !Stores)
      Keep(Usual, TestsOf(C, Decides(C)));
  for (const Cursor &C : Cursors)
    if (const Scope &Own = F.T.Scopes[C.first(F.T).Scope];
        C.IsWritten && Own.Parent == It.Within && isUnderBound(F.T, Own))
      llvm::set_union(*Usual, testsBefore(F, It, C.first(F.T)));
  // A window is wide only where its edges are read, as inside a border.
  for (const Cursor &C : Cursors)
    if (C.Before + C.After != 0)
      llvm::set_union(*Usual, TestsOf(C, [](const Cursor::Member &Each) {
        return Each.Tap != 0;
      }));
  for (Cursor &C : Cursors)
    C.IsOptional = !llvm::set_is_subset(TestsOf(C, Decides(C)), *Usual);
}

bool hasConditions(const FunctionFacts &F, const Iteration &It,
                   ArrayRef<Cursor> Cursors) {
  return llvm::any_of(Cursors, [&](const Cursor &C) {
    return !C.IsOptional &&
           llvm::any_of(C.Members, [&](const Cursor::Member &Each) {
             return !testsBefore(F, It, F.T.Sites[Each.Id]).empty();
           });
  });
}

/// A store that the data decides on would have the probes load that data.
static bool isStoredAlways(const Trace &T, LaneGuesses &Guesses,
                           const Cursor &C) {
  SmallVector<ScopeId> Scopes;
  for (const Cursor::Member &Each : C.Members)
    if (Each.IsWritten)
      Scopes.push_back(T.Sites[Each.Id].Scope);
  return llvm::all_of(C.Members, [&](const Cursor::Member &Each) {
    const Site &S = T.Sites[Each.Id];
    const ScopeId Steady = Guesses.steadyScopeAround(S.Scope);
    SmallVector<ScopeId> Inside;
    llvm::copy_if(Scopes, std::back_inserter(Inside),
                  [&](ScopeId In) { return T.isWithin(In, Steady); });
    return !Each.IsWritten ||
           (oneSurelyRuns(T, Inside, Steady) &&
            !Guesses.dependsOnData(Steady, S.Events.front()));
  });
}

std::vector<EventId> findNarrowAccesses(const FunctionFacts &F,
                                        const Iteration &It,
                                        LaneGuesses &Guesses,
                                        ArrayRef<Cursor> Cursors) {
  const Trace &T = F.T;
  std::set<EventId> Held;
  const int64_t Lanes = chooseLanes(F, Cursors);
  // For a warp's chunks: the bytes that it moves, and the lines that its narrow
  // loads look up.
  int64_t Bytes = 0, Lookups = 0;
  for (const Cursor &C : Cursors) {
    Bytes += WarpSize * Lanes * strideOf(F, C) / C.Every;
    for (const Cursor::Member &Each : C.Members)
      Held.insert(T.Sites[Each.Id].Events.begin(),
                  T.Sites[Each.Id].Events.end());
  }
  std::vector<EventId> Loads, Stores;
  for (EventId Id : llvm::seq(It.Events.Begin, It.Events.End)) {
    const Event &E = T.Events[Id];
    if (!E.isAccess() || Held.contains(Id) ||
        (E.Address.Root && !T.mayBeGlobal(E.Address)))
      continue;
    const std::optional<Pace> Moves = Guesses.paceOf(Trace::flatten(E.Address));
    if (E.isWrite())
      Stores.push_back(Id);
    // A view's own members are read at a fixed place in it.
    if (E.isWrite() || Moves == Pace() ||
        (!E.Address.Through && E.Address.Sum.asConstant()))
      continue;
    Loads.push_back(Id);
    const int64_t Apart =
        Lanes * (Moves ? Moves->Amount / Moves->Every : E.Bytes);
    Lookups +=
        Lanes * std::clamp<int64_t>(WarpSize * Apart / LineBytes, 1, WarpSize);
    if (Moves)
      Bytes += WarpSize * Lanes * E.Bytes;
  }
  if (Lookups * BytesPerLookup > Bytes)
    llvm::append_range(Stores, Loads);
  return Stores;
}

/// No helper shares a quick division, so each lane does all that follows it.
static bool followsUpperProduct(const Trace &T, const Polynomial &P,
                                unsigned Depth = 0) {
  constexpr unsigned Deepest = 8;
  return Depth != Deepest && P.mentions([&](SymbolId Id) {
    const Symbol &S = T.Symbols[Id];
    return S.MadeBy == Symbol::Operation::UpperProduct ||
           (S.Likely.Like &&
            followsUpperProduct(T, *S.Likely.Like, Depth + 1)) ||
           llvm::any_of(S.Operands, [&](const Polynomial &Each) {
             return followsUpperProduct(T, Each, Depth + 1);
           });
  });
}

static int64_t instructionsOf(const FunctionFacts &F, const Iteration &It,
                              ArrayRef<Cursor> Cursors,
                              ArrayRef<SharedDivision> Divisions,
                              LaneGuesses &Guesses) {
  const Trace &T = F.T;
  llvm::DenseSet<const Stmt *> Saved;
  for (const Cursor &C : Cursors)
    for (const Cursor::Member &Each : C.Members)
      Saved.insert(T.Sites[Each.Id].Handle);
  int64_t Total = 0;
  // Its lanes work out once what they agree on.
  for (const auto &[E, Index] : T.EvaluationIndex)
    if (const Evaluation &When = T.Evaluations[Index];
        E->isPRValue() && E->getType()->isIntegerType() &&
        !followsUpperProduct(T, When.Result.Sum))
      // Of a helper that computes an index, the trace has the divisions.
      if (const std::optional<Pace> Moves = Guesses.paceOf(When.Result.Sum);
          Moves == Pace() || (Moves && isa<CallExpr>(E)))
        Saved.insert(E);
  for (const SharedDivision &Each : Divisions)
    for (const Division *Use : Each.Uses)
      Saved.insert(Use->Operator);
  std::set<std::pair<Polynomial, Polynomial>> Priced;
  for (const Division &Each : T.Divisions)
    if (!Each.Operator && It.runs(T, Each) &&
        !T.Symbols.valueOf(Each.Divisor) &&
        Guesses.paceOf(Each.Dividend) != Pace() &&
        Priced.emplace(Each.Dividend, Each.Divisor).second)
      Total += InstructionsPerDivision;
  for (const Step &S : It.Body)
    Total += estimateInstructions(
        S.Statement, [&](const Stmt *Part) { return Saved.contains(Part); });
  return Total;
}

/// Whether an earlier loop has brought one of the arrays into the cache.
static bool isSecondPass(const Trace &T, const Iteration &It,
                         ArrayRef<Cursor> Cursors) {
  return llvm::any_of(T.eventsIn({0, It.Events.Begin}), [&](const Event &E) {
    return E.What == Event::Kind::Read && outermostLoop(T, E.Scope, 0) &&
           llvm::any_of(Cursors, [&](const Cursor &C) {
             return C.IsRead && C.first(T).Address.Root == E.Address.Root;
           });
  });
}

std::optional<Obstacle> weighProbes(const FunctionFacts &F, const Iteration &It,
                                    LaneGuesses &Guesses,
                                    ArrayRef<Cursor> Cursors,
                                    ArrayRef<SharedDivision> Divisions) {
  const Trace &T = F.T;
  const SourceLocation Body = It.Body.front().Statement->getBeginLoc();
  int64_t Moved = 0, Least = INT_MAX, Lines = 0;
  for (const Cursor &C : Cursors) {
    const SourceLocation At = C.first(T).Handle->getBeginLoc();
    const int64_t Stride = strideOf(F, C);
    if (Stride > LargestProbedElement)
      return Obstacle{Reason::LargeElements, At, std::to_string(Stride)};
    if (C.IsWritten && !isStoredAlways(T, Guesses, C))
      return Obstacle{Reason::StoreDependsOnData, At};
    // A pixel of three shorts is as narrow as they are.
    if (Stride != 0)
      Least = std::min(Least, Stride % 3 == 0 ? Stride / 3 : Stride);
    Lines += *T.Symbols.valueOf(C.Lines);
    Moved += *T.Symbols.valueOf(C.Lines) * Stride * (C.IsRead + C.IsWritten);
  }
  if (Moved == 0)
    return Obstacle{Reason::NoRow, Body};
  if (Least > LargestWidenedElement)
    return Obstacle{Reason::LargeElements, Body, std::to_string(Least)};
  // nvcc unrolls it, and its loads are too quick to pay for probes.
  if (It.RunBy == Runner::Shared && Least >= NarrowestWord && It.Increment &&
      It.Increment->isIntegerConstantExpr(F.Context) &&
      isSecondPass(T, It, Cursors))
    return Obstacle{Reason::CompilerBatches, Body};
  if (Lines > MostLines)
    return Obstacle{Reason::TooManyLines, Body, std::to_string(Lines)};
  const int64_t Instructions =
      instructionsOf(F, It, Cursors, Divisions, Guesses);
  if (Instructions >
      std::max(InstructionsPerByte * Moved, InstructionsPerThreadStart))
    return Obstacle{Reason::ComputeBound, Body, std::to_string(Instructions)};
  return std::nullopt;
}

const Site *findLineAmongOthers(const Trace &T, ArrayRef<Cursor> Cursors) {
  for (const Cursor &C : Cursors)
    if (C.IsWritten &&
        (C.Lines != 1 || llvm::any_of(Cursors, [&](const Cursor &Other) {
           return &Other != &C &&
                  Other.first(T).Address.Root == C.first(T).Address.Root;
         })))
      return &C.first(T);
  return nullptr;
}

// Such a sum over three or four rows lost up to a quarter of its speed.
bool loadsEnoughAtOnce(const FunctionFacts &F, ArrayRef<Cursor> Cursors) {
  return llvm::all_of(Cursors,
                      [&](const Cursor &C) {
                        return strideOf(F, C) >= NarrowestWord;
                      }) &&
         llvm::any_of(Cursors, [](const Cursor &C) {
           return !C.IsWritten && C.Lines != 1;
         });
}

/// Whether a test on the way to the site compares what a branch has chosen.
static bool hasChosenTest(const Trace &T, const Iteration &It, const Site &S) {
  for (ScopeId In = S.Scope; In > It.Within; In = T.Scopes[In].Parent)
    if (anyNode(T.Scopes[In].Taken.Test, [&](const Stmt *Part) {
          const Evaluation *When = T.evaluationOf(dyn_cast<Expr>(Part));
          const std::optional<SymbolId> Id =
              When ? When->Result.Sum.asSymbol() : std::nullopt;
          return Id && T.Symbols[*Id].Likely.Like;
        }))
      return true;
  return false;
}

std::optional<Obstacle> weighChunk(const FunctionFacts &F, const Iteration &It,
                                   LaneGuesses &Guesses,
                                   ArrayRef<Cursor> Cursors,
                                   ArrayRef<SharedDivision> Divisions) {
  const Trace &T = F.T;
  const int64_t Lanes = chooseLanes(F, Cursors);
  // The neighbour `(x + 1) % width` is never aligned where `x` is.
  for (const SharedDivision &Each : Divisions)
    if (const Division &First = *Each.Uses.front();
        First.Dividend.constantTerm() % Lanes != 0 &&
        First.Operator->getOpcode() == BO_Rem)
      return Obstacle{Reason::WrapsAround, First.Operator->getOperatorLoc()};
  int64_t Chunk = ChunkPrice +
                  Lanes * instructionsOf(F, It, Cursors, Divisions, Guesses),
          Waits = ThreadPrice, Rounds = 1, Bytes = 0;
  // Neighbouring lines of one array come from the cache.
  std::map<std::pair<SymbolId, bool>, int64_t> Moved;
  for (const Cursor &C : Cursors) {
    const Site &First = C.first(T);
    const int64_t Lines = *T.Symbols.valueOf(C.Lines),
                  Edges = C.Before + C.After;
    Chunk += Lines * (LinePrice + Edges * EdgePrice +
                      (testsBefore(F, It, First).empty() ? 0 : ConditionPrice) +
                      (hasChosenTest(T, It, First) ? ChoicePrice : 0) +
                      (C.IsOptional ? Lanes * LanePrice : 0));
    if (followsUpperProduct(T, First.Address.Sum))
      Chunk += Lines * Lanes * LanePrice;
    if (C.IsRead) {
      Waits += Lines * (*T.Symbols.valueOf(C.Items) + Edges) * LoadPrice;
      if (mayFollowStore(T, It, T.Sites[C.Members.back().Id].Events.front()))
        Rounds = std::max(Rounds, Lines);
    }
    int64_t &Most = Moved[{*First.Address.Root, C.IsWritten}];
    Most = std::max(Most, (Edges ? 1 : Lines) * strideOf(F, C) *
                              (C.IsRead + C.IsWritten) / C.Every);
  }
  for (int64_t Each : llvm::make_second_range(Moved))
    Bytes += Each;
  const int64_t Original =
      Lanes * std::max({Waits + (Rounds - 1) * RoundPrice, Bytes * BytePrice,
                        instructionsOf(It) + ThreadPrice / 2});
  if (double(Original) >= LeastProbedGain * double(Chunk))
    return std::nullopt;
  return Obstacle{Reason::ProbesOutweigh,
                  It.Body.front().Statement->getBeginLoc(),
                  std::to_string(Chunk)};
}

/// Whether it compares the index with a number, as in `x > 0`. That splits a
/// chunk in each row, which a test of the row's length rarely does.
static bool testsBorder(const Trace &T, const Iteration &It,
                        LaneGuesses &Guesses) {
  auto IsBorder = [&](const Stmt *S) {
    const auto *Test = dyn_cast<BinaryOperator>(S);
    const Evaluation *Left = Test && Test->isComparisonOp()
                                 ? T.evaluationOf(Test->getLHS())
                                 : nullptr;
    return Left && isa<IntegerLiteral>(Test->getRHS()->IgnoreParenImpCasts()) &&
           Guesses.paceOf(Left->Result.Sum).value_or(Pace()) != Pace();
  };
  return llvm::any_of(
      It.Body, [&](const Step &S) { return anyNode(S.Statement, IsBorder); });
}

unsigned breakEvenOfProbes(const FunctionFacts &F, const Iteration &It,
                           LaneGuesses &Guesses, ArrayRef<Cursor> Cursors,
                           ArrayRef<SharedDivision> Divisions) {
  int64_t Bytes = 0;
  bool IsStencil = false, HasSeveral = false;
  for (const Cursor &C : Cursors) {
    const int64_t Lines = *F.T.Symbols.valueOf(C.Lines);
    Bytes += Lines * strideOf(F, C) * (C.IsRead + C.IsWritten);
    IsStencil |= C.Before + C.After != 0 && strideOf(F, C) >= NarrowestWord;
    HasSeveral |= C.IsWritten && Lines > 1;
  }
  // In a grid that keeps its size, a thread that had several elements loses
  // more than it does by chunks that come too early.
  if (HasSeveral)
    return SmallGrid;
  // A stencil of words runs more instructions than before. That pays only once
  // the arrays have outgrown L2.
  if (IsStencil)
    return llvm::bit_ceil<unsigned>(CacheBytes / UsualBlock / Bytes);
  return breakEvenOf(chooseLanes(F, Cursors) * instructionsOf(F, It, Cursors,
                                                              Divisions,
                                                              Guesses) -
                         instructionsOf(It),
                     testsBorder(F.T, It, Guesses));
}

bool isWorthProbing(const Trace &T, const Iteration &It) {
  const Scope &Loop = T.Scopes[It.Within];
  return Loop.isShortLoop() && It.FirstValue == 0 && It.Comparison == BO_LT &&
         *T.Symbols.valueOf(*Loop.Counted->Trips) <= AlwaysUnrolledTrips &&
         It.Bound->isIntegerConstantExpr(T.Function->getASTContext()) &&
         llvm::any_of(T.eventsIn(It.Events), [&](const Event &E) {
           return E.Scope != It.Within &&
                  (E.Address.Through || E.What == Event::Kind::Exit);
         });
}

bool areLikelyAligned(const FunctionFacts &F, const Iteration &It,
                      ArrayRef<Cursor> Cursors, int64_t Lanes) {
  bool Gains = false;
  for (const Cursor &C : Cursors) {
    const Traffic Moved = trafficOf(F, C, Lanes);
    const Value &Address = C.first(F.T).Address;
    const Value Start{
        .Sum = F.T.Symbols.uncut(Address.Sum).substitute(It.Counter, 0) -
               C.Members.front().Tap * F.sizeOf(C.first(F.T).Type),
        .Root = Address.Root};
    if (C.Items != 0 && likelyWordAt(F.T, Start) < Moved.WideBytes)
      return false;
    Gains |= Moved.ratio() >= 4 &&
             (F.T.Symbols.varianceOf(Trace::flatten(Start)) & AlongWarp);
  }
  return Gains;
}

} // namespace cuda_vectorize
