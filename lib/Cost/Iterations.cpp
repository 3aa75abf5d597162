// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Weighs giving a thread several values of an index at once.

#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Cost/CostModel.h"
#include "cuda-vectorize/Cost/Work.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_vectorize {

// For the same accesses a run is cheaper: it has no lead-in and no remainder.
bool prefersRows(size_t WideByRows, size_t WideByRuns) {
  return WideByRows > WideByRuns;
}

bool isLongEnough(const Trace &T, const Iteration &It) {
  const Scope &Loop = T.Scopes[It.Within];
  return !Loop.isShortLoop() ||
         T.Symbols.valueOf(*Loop.Counted->Trips) >= ShortestRow;
}

// BLAS's `incx` does nothing but scale the index. A pitch or a count, which is
// hardly ever 1, also bounds a loop or scales another index.
bool isLikelyUnitStep(const Trace &T, const Iteration &It,
                      const VarDecl &Parameter) {
  size_t Mentions = 0, AsStep = 0;
  forEachNode(T.Function->getBody(), [&](const Stmt *S) {
    Mentions += isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == &Parameter;
    AsStep += matchScaledIndex(*S, *It.Index) == &Parameter;
  });
  return Mentions == AsStep;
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

/// As in a sparse matrix or a list of neighbours: a warp's threads part ways at
/// the lead-in and the remainder.
static bool isRagged(const Trace &T, const Iteration &It) {
  auto IsLoadedPerThread = [&](const Expr *E) {
    const Evaluation *When = T.evaluationOf(E);
    return When && When->Result.Sum.mentions([&](SymbolId Id) {
      return !T.Symbols[Id].Loads.empty() &&
             (T.Symbols[Id].Likely.Varies & AlongWarp);
    });
  };
  auto Gathers = [&](const Event &E) {
    return E.isAccess() && T.seemsGlobal(E.Address) &&
           E.Address.Sum.mentions([&](SymbolId Id) {
             return llvm::any_of(T.Symbols[Id].Loads, [&](EventId Load) {
               return It.Events.contains(Load);
             });
           });
  };
  return IsLoadedPerThread(It.Bound) &&
         (IsLoadedPerThread(It.First) ||
          llvm::any_of(T.eventsIn(It.Events), Gathers));
}

/// Whether only quotients by run-time numbers tell the threads' rows apart, so
/// that neighbours mostly walk the same one.
static bool isSharedByNeighbours(const Trace &T, const Polynomial &Start) {
  return !Start.mentions([&](SymbolId Id) {
    const Symbol &S = T.Symbols[Id];
    if (!(S.Likely.Varies & AlongWarp))
      return false;
    if (S.MadeBy == Symbol::Operation::Quotient &&
        !T.Symbols.valueOf(S.Operands.back()))
      return false;
    return S.MadeBy != Symbol::Operation::Remainder ||
           !isSharedByNeighbours(T, S.Operands.front());
  });
}

void chooseOperands(const FunctionFacts &F, const Iteration &It,
                    std::vector<Group> &Operands, Refuse Dropped) {
  if (It.RunBy != Runner::Thread)
    return llvm::erase_if(Operands,
                          [](const Group &G) { return G.Kind != Shape::Row; });
  const Trace &T = F.T;
  auto StartOf = [&](const Group &G) {
    return G.Lowest + Polynomial::of(*G.first(T).Address.Root);
  };
  auto IsOwn = [&](const Group &G) {
    Polynomial Start =
        StartOf(G) + G.Progress.substitute(It.Counter, It.FirstValue);
    std::optional<Polynomial> Stride = T.Symbols.strideOf(Start);
    std::optional<int64_t> Apart =
        Stride ? T.Symbols.valueOf(*Stride) : std::nullopt;
    return G.Kind == Shape::Row && (T.Symbols.varianceOf(Start) & AlongWarp) &&
           !isSharedByNeighbours(T, Start) &&
           (!Apart || std::abs(*Apart) >= SectorBytes);
  };
  llvm::erase_if(Operands, [&](const Group &G) {
    if (G.Kind == Shape::Fixed)
      return !G.IsWritten;
    return G.Count != 1 || G.Step ||
           !llvm::is_contained({1, 2, 4, 8}, F.sizeOf(G.first(T).Type));
  });
  auto Leader = llvm::find_if(Operands, IsOwn);
  if (Leader == Operands.end()) {
    for (const Group &G : Operands)
      if (G.Kind == Shape::Row)
        Dropped(G, {Reason::SharedRow});
    return Operands.clear();
  }
  if (const Evaluation *Bound = T.evaluationOf(It.Bound);
      Bound && !T.Symbols.valueOf(Bound->Result.Sum) &&
      isLineOfWindow(T, StartOf(*Leader))) {
    Dropped(*Leader, {Reason::LineOfWindow});
    return Operands.clear();
  }
  if (isRagged(T, It)) {
    Dropped(*Leader, {Reason::RaggedRow});
    return Operands.clear();
  }
  std::rotate(Operands.begin(), Leader, std::next(Leader));
  // The helper steps up to the leader's alignment; the others must get there
  // too.
  Group First = Operands.front();
  int64_t FirstSize = F.sizeOf(First.first(T).Type);
  llvm::erase_if(Operands, [&](const Group &G) {
    int64_t Size = F.sizeOf(G.first(T).Type);
    Polynomial Skew = G.Lowest * FirstSize - First.Lowest * Size;
    return G.Kind == Shape::Row &&
           T.Symbols.likelyBitsOf(Skew).alignment() <
               static_cast<uint64_t>(WidestWord * FirstSize);
  });
}

/// Where the body has a loop of many or unknown trips, or calls one.
static std::optional<SourceLocation> findLongLoop(const Trace &T,
                                                  const Iteration &It) {
  for (ScopeId Id = It.Within + 1;
       Id != T.Scopes.size() && T.isWithin(Id, It.Within); ++Id) {
    const Scope &Loop = T.Scopes[Id];
    if (Loop.What != Scope::Kind::Loop || Loop.isShortLoop() ||
        Loop.DividedDown)
      continue;
    // The innermost statement around its events, if it has any.
    const Stmt *Around = It.Body.front().Statement;
    for (const Block &B : T.Blocks)
      for (const Step &Each : B.Steps)
        if (B.Scope < Id && T.isWithin(Id, B.Scope) &&
            Each.Events.Begin <= Loop.Events.Begin &&
            Loop.Events.End <= Each.Events.End &&
            anyNode(Each.Statement,
                    llvm::IsaPred<ForStmt, WhileStmt, DoStmt, CallExpr>))
          Around = Each.Statement;
    return withoutAttributes(Around)->getBeginLoc();
  }
  return std::nullopt;
}

std::optional<Obstacle> weighBody(const Trace &T, const Iteration &It) {
  int64_t Nodes = 0;
  for (const Step &S : It.Body)
    forEachNode(S.Statement, [&](const Stmt *) { ++Nodes; });
  if (std::optional<SourceLocation> Loop = findLongLoop(T, It))
    return Obstacle{Reason::HasInnerLoop, *Loop};
  if (Nodes <= MostUnrolledNodes)
    return std::nullopt;
  return Obstacle{Reason::BodyTooLong,
                  isWholeKernel(It.RunBy)
                      ? It.Body.front().Statement->getBeginLoc()
                      : withoutAttributes(It.Header)->getBeginLoc()};
}

static int64_t bytesPerIndex(const FunctionFacts &F, const Group &Row) {
  return F.sizeOf(Row.first(F.T).Type) * Row.Count.constantTerm();
}

/// The instructions of the integer divisions, and the place of the first.
static std::pair<int64_t, SourceLocation> priceDivisions(ArrayRef<Step> Body) {
  int64_t Price = 0;
  SourceLocation First;
  for (const Step &Each : Body)
    forEachNode(Each.Statement, [&](const Stmt *S) {
      const auto *Op = dyn_cast<BinaryOperator>(S);
      if (!Op || !Op->getType()->isIntegerType() ||
          !llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign},
                              Op->getOpcode()))
        return;
      Price += int64_t{estimateInstructions(Op)} -
               estimateInstructions(Op->getLHS()) -
               estimateInstructions(Op->getRHS());
      if (First.isInvalid())
        First = Op->getOperatorLoc();
    });
  return {Price, First};
}

int64_t instructionsOf(const Iteration &It) {
  int64_t Instructions = 0;
  for (const Step &S : It.Body)
    Instructions += estimateInstructions(S.Statement);
  return Instructions;
}

std::optional<Obstacle> weighWidening(const FunctionFacts &F,
                                      const Iteration &It,
                                      ArrayRef<Group> Rows) {
  int64_t Moved = 0;
  for (const Group &G : Rows) {
    const Site &S = G.first(F.T);
    int64_t Bytes = bytesPerIndex(F, G);
    if (Bytes > LargestWidenedElement)
      return Obstacle{Reason::LargeElements, S.Handle->getBeginLoc(),
                      std::to_string(Bytes)};
    if (likelyWordAt(F.T, {.Sum = G.Lowest, .Root = S.Address.Root}) < G.Word)
      return Obstacle{Reason::SkewedRows, S.Handle->getBeginLoc()};
    Moved += Bytes * (G.IsRead + G.IsWritten);
  }
  const int64_t Instructions = instructionsOf(It),
                Most = std::max(InstructionsPerByte * Moved,
                                InstructionsPerThreadStart);
  if (Rows.empty() || Instructions <= Most)
    return std::nullopt;
  // A copy between two layouts computes nothing but its indices.
  if (auto [Price, First] = priceDivisions(It.Body);
      Instructions - Price <= Most)
    return Obstacle{Reason::DividesIndex, First, std::to_string(Price)};
  return Obstacle{Reason::ComputeBound,
                  It.Body.front().Statement->getBeginLoc(),
                  std::to_string(Instructions)};
}

/// Whether some of a kernel's threads store at one and the same place. In a
/// loop, the order of one thread's stores would count.
static bool raisesFlag(const Trace &T, const Iteration &It,
                       const Event &Store) {
  return isWholeKernel(It.RunBy) && !isLoop(It.RunBy) &&
         Store.Scope != It.Within && Store.Address.Root &&
         Store.Address.Through &&
         !Trace::flatten(Store.Address).mentions([&](SymbolId Id) {
           return It.varies(T, Id);
         });
}

std::vector<EventId> findScattered(const Trace &T, const Iteration &It,
                                   ArrayRef<Group> Rows) {
  std::set<EventId> Held;
  for (const Group &G : Rows)
    for (EventId Id : G.events(T))
      Held.insert(Id);
  std::vector<EventId> Found;
  for (EventId Id : llvm::seq(It.Events.Begin, It.Events.End))
    if (const Event &E = T.Events[Id];
        E.isAccess() && !Held.contains(Id) &&
        (!E.Address.Root || T.mayBeGlobal(E.Address)) &&
        (E.Address.Sum.mentions(It.Counter) ||
         (E.isWrite() && !raisesFlag(T, It, E))))
      Found.push_back(Id);
  return Found;
}

unsigned elementsPerThread(int64_t Bytes) {
  if (Bytes <= 0 || Bytes > LargestProbedElement)
    return 1;
  return llvm::isPowerOf2_64(Bytes) ? WidestWord / Bytes : 4;
}

int64_t chooseElementsPerThread(const FunctionFacts &F,
                                MutableArrayRef<Group> Rows) {
  int64_t Elements = WidestWord;
  for (const Group &G : Rows) {
    int64_t Bytes = bytesPerIndex(F, G);
    Elements =
        std::clamp<int64_t>(Bytes == 3 ? 4 : WidestWord / Bytes, 1, Elements);
  }
  for (Group &G : Rows)
    G.Word = static_cast<int64_t>(
        llvm::MinAlign(Elements * bytesPerIndex(F, G), WidestWord));
  return Elements;
}

unsigned breakEvenOf(int64_t Delay, bool HasBorders) {
  const int64_t Blocks = OneWave +
                         std::max<int64_t>(Delay, 0) * BlocksPerInstruction +
                         HasBorders * BlocksPerBorder;
  // A power of two, as the estimate is no finer. To shrink too late costs less
  // than to shrink too early.
  return std::min<unsigned>(llvm::bit_ceil<uint64_t>(Blocks * 5 / 6),
                            LargestBreakEven);
}

// Between one wave and two, such a kernel gains under 0.2 microseconds.
unsigned breakEvenOfRows(const Iteration &It, int64_t Elements) {
  return std::max(SmallGrid, breakEvenOf((Elements - 1) * instructionsOf(It),
                                         /*HasBorders=*/false));
}

GridSize guessGridSize(const CallExpr &Call, const Expr *Grid) {
  bool Divides = false, IsCapped = false, UsesArgument = false, IsLarge = false,
       FillsDevice = false, Varies = false;
  llvm::SetVector<const Stmt *> Parts;
  Parts.insert(Grid);
  for (size_t Next = 0; Next != Parts.size(); ++Next)
    forEachNode(Parts[Next], [&](const Stmt *S) {
      if (const auto *Op = dyn_cast<BinaryOperator>(S))
        Divides |= Op->getOpcode() == BO_Div || Op->getOpcode() == BO_Shr;
      IsCapped |= isa<ConditionalOperator, IfStmt>(S);
      if (const auto *Number = dyn_cast<IntegerLiteral>(S))
        IsLarge |= Number->getValue().uge(ManyBlocks);
      if (const auto *Member = dyn_cast<MemberExpr>(S)) {
        Varies = true;
        FillsDevice |=
            Member->getMemberDecl()->getNameAsString() == "multiProcessorCount";
      }
      const auto *Ref = dyn_cast<DeclRefExpr>(S);
      if (!Ref)
        return;
      if (const auto *Callee = dyn_cast<FunctionDecl>(Ref->getDecl())) {
        // The project's own functions are judged by their bodies.
        std::string Name =
            isFromToolchain(*Callee) ? Callee->getNameAsString() : "";
        Divides |= Name == "ceil_div";
        IsCapped |= Name == "min";
        Varies = true;
        Parts.insert(Callee->getBody());
      } else if (const VarDecl *Variable = variableOf(Ref)) {
        UsesArgument |= llvm::any_of(Call.arguments(), [&](const Expr *Arg) {
          return Arg != Grid && mentions(Arg, Variable);
        });
        Varies |= !Variable->hasInit() || isa<ParmVarDecl>(Variable);
        Parts.insert(Variable->getInit());
        // As in `if (blocks > most) blocks = most;`.
        if (const auto *Owner =
                dyn_cast<FunctionDecl>(Variable->getDeclContext()))
          IsCapped |= anyNode(Owner->getBody(), [&](const Stmt *Part) {
            const auto *If = dyn_cast<IfStmt>(Part);
            Changes InBranch;
            collectChanges(If ? If->getThen() : nullptr, InBranch);
            const bool Caps = InBranch.contains(Variable) &&
                              mentions(If->getCond(), Variable);
            if (Caps)
              Parts.insert(If->getThen());
            return Caps;
          });
      }
    });
  if (Divides && UsesArgument && (!IsCapped || IsLarge))
    return IsCapped ? GridSize::Large : GridSize::PerElement;
  return !IsLarge && (IsCapped || FillsDevice || !Varies) ? GridSize::Persistent
                                                          : GridSize::Unknown;
}

} // namespace cuda_vectorize
