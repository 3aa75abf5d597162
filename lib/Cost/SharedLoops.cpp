// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Weighs a loop that threads share. Its accesses are coalesced as they are, so
/// it gains by the bytes that each thread has in flight.

#include "cuda-vectorize/Cost/CostModel.h"

using namespace clang;

namespace cuda_vectorize {

bool isCoalesced(const Trace &T, const Iteration &It) {
  return T.Symbols[It.Counter].Likely.Stride == Polynomial(1);
}

bool startsAtPosition(const Trace &T, const Iteration &It) {
  return !T.Symbols.uncut(It.FirstValue).mentions([&](SymbolId Id) {
    const Symbol &S = T.Symbols[Id];
    return S.What != Symbol::Kind::Geometry && !(S.Likely.Varies & AlongWarp);
  });
}

bool seemsShared(const Trace &T, ScopeId Loop) {
  const Scope &Own = T.Scopes[Loop];
  const SymbolId Width = T.Symbols.findGeometry("blockDim.x").value_or(~0U);
  auto Varies = [&](SymbolId Id) { return variesIn(T, Id, Loop); };
  return !Own.isShortLoop() &&
         llvm::any_of(T.eventsIn(Own.Events), [&](const Event &E) {
           auto StepsByTeam = [&](const Polynomial::Term &Each) {
             const auto &[Factors, Bytes] = Each;
             return llvm::any_of(Factors, Varies) &&
                    (llvm::is_contained(Factors, Width) ||
                     (!Own.Counted && Factors.size() == 1 &&
                      Bytes % (WarpSize * E.Bytes) == 0));
           };
           if (!E.isAccess() || !T.seemsGlobal(E.Address) ||
               E.Bytes > LargestWidenedElement ||
               outermostLoop(T, E.Scope, Loop) ||
               T.Symbols.strideOf(Trace::flatten(E.Address)) !=
                   Polynomial(E.Bytes))
             return false;
           return llvm::any_of(T.Symbols.uncut(E.Address.Sum).terms(),
                               StepsByTeam);
         });
}

static std::optional<int64_t> likelyValueOf(const Trace &T, const Expr *E) {
  const Evaluation *When = T.evaluationOf(E);
  return When ? T.Symbols.valueOf(When->Result.Sum) : std::nullopt;
}

bool hasFewTrips(const Trace &T, const Iteration &It) {
  const std::optional<int64_t> Bound = likelyValueOf(T, It.Bound);
  return Bound &&
         *Bound < 2 * likelyValueOf(T, It.Increment).value_or(UsualBlock);
}

static bool isStagedGlobal(const Trace &T, const Group &Row) {
  return Row.Accessed != Presence::Unstaged &&
         T.seemsGlobal(Row.first(T).Address);
}

void chooseRows(const FunctionFacts &F, std::vector<Group> &Operands) {
  llvm::erase_if(Operands, [&](const Group &G) {
    return G.Kind != Shape::Row || G.Count != 1 || G.Step ||
           !llvm::is_contained({1, 2, 4, 8, 16}, F.sizeOf(G.first(F.T).Type));
  });
  auto Leader = llvm::min_element(Operands, [&](const Group &A,
                                                const Group &B) {
    auto Rank = [&](const Group &G) {
      return std::pair(!isStagedGlobal(F.T, G), G.Accessed == Presence::OnlyIf);
    };
    return Rank(A) < Rank(B);
  });
  if (Leader != Operands.end())
    std::rotate(Operands.begin(), Leader, std::next(Leader));
}

std::optional<Obstacle> weighSharedLoop(const FunctionFacts &F,
                                        const Iteration &It,
                                        ArrayRef<Group> Rows) {
  const Trace &T = F.T;
  SourceLocation Loop = withoutAttributes(It.Header)->getBeginLoc();
  int64_t Smallest = WidestWord, Moved = 0;
  for (const Group &Row : Rows)
    if (isStagedGlobal(T, Row)) {
      int64_t Bytes = F.sizeOf(Row.first(T).Type);
      Smallest = std::min(Smallest, Bytes);
      Moved += Bytes * (Row.IsRead + Row.IsWritten);
    }
  if (Moved == 0)
    return Obstacle{Reason::NoRow, Loop};
  if (Smallest > LargestWidenedElement)
    return Obstacle{Reason::LargeElements, Loop, std::to_string(Smallest)};
  for (const Event &E : T.eventsIn(It.Events))
    if (E.isWrite() && Smallest >= NarrowestWord &&
        llvm::is_contained({Space::Private, Space::Local},
                           T.spaceOf(E.Address)) &&
        E.Address.Sum.mentions(
            [&](SymbolId Id) { return !T.Symbols[Id].Loads.empty(); }))
      return Obstacle{Reason::CountsInMemory, E.Loc};
  if (hasFewTrips(T, It))
    return Obstacle{Reason::FewTrips, Loop};
  if (instructionsOf(It) >
      std::max(InstructionsPerByte * Moved, InstructionsPerThreadStart))
    return Obstacle{Reason::ComputeBound, Loop,
                    std::to_string(instructionsOf(It))};
  return std::nullopt;
}

void weighTeam(const FunctionFacts &F, ArrayRef<Group> Rows, Sharing &Found) {
  const Trace &T = F.T;
  Obstacles Losses;
  for (const Group &Row : Rows)
    if (Row.Accessed == Presence::Unstaged && Row.IsWritten)
      Losses.push_back(
          {Reason::ConditionalOrPartial, Row.first(T).Handle->getBeginLoc()});
  for (const Expr *Each : Found.Compared) {
    const VarDecl *Variable = variableOf(Each);
    const Evaluation *First =
        Variable ? T.evaluationOf(Variable->getInit()) : nullptr;
    std::optional<Polynomial> Stride =
        First ? T.Symbols.strideOf(Trace::flatten(First->Result))
              : std::nullopt;
    if (Stride && *Stride != 0)
      Losses.push_back(
          {Reason::OwnValue, Each->getBeginLoc(), Variable->getNameAsString()});
  }
  if (Found.Among != Team::Alone && !Losses.empty())
    Found = {.WhyAlone = std::move(Losses)};
}

std::vector<EventId> findOutweighing(const FunctionFacts &F,
                                     const Iteration &It,
                                     ArrayRef<Group> Rows) {
  const Trace &T = F.T;
  std::vector<EventId> Loads = findScattered(T, It, Rows);
  llvm::erase_if(Loads, [&](EventId Id) {
    const Event &E = T.Events[Id];
    return E.isWrite() || !T.seemsGlobal(E.Address) ||
           E.Address.Sum.coefficientOf(It.Counter) != Polynomial(E.Bytes);
  });
  int64_t Narrow = 0, Wide = 0;
  for (EventId Id : Loads)
    Narrow += T.Events[Id].Bytes;
  for (const Group &Row : Rows)
    if (isStagedGlobal(T, Row))
      Wide += F.sizeOf(Row.first(T).Type) * (Row.IsRead + Row.IsWritten);
  return Narrow >= Wide ? Loads : std::vector<EventId>();
}

/// How many iterations' loads nvcc issues together, if no store is in the way.
static int64_t countUnrolled(const FunctionFacts &F, const Iteration &It) {
  // A division of floats has a branch, which no load moves across.
  auto Divides = [&](const Stmt *S) {
    const auto *Op = dyn_cast<BinaryOperator>(S);
    return Op && Op->getOpcode() == BO_Div && Op->getType()->isFloatingType() &&
           !Op->getRHS()->isEvaluatable(F.Context);
  };
  if (!It.Increment->isIntegerConstantExpr(F.Context) ||
      anyNode(It.Header, Divides))
    return 1;
  return instructionsOf(It) < InstructionsPerByte &&
                 likelyValueOf(F.T, It.Increment) &&
                 It.Index->getType()->isSignedIntegerType() &&
                 !isa<AttributedStmt>(It.Header)
             ? UnrolledIfLight
             : Unrolled;
}

/// Whether the compiler sees a `__restrict__` that the trace may have lost,
/// when the lambda of an earlier fix captured the pointer.
static bool wasRestricted(const Trace &T, const Event &Access) {
  return !T.VectorizedRoots.empty() && Access.Address.Through &&
         anyNode(T.Sites[*Access.Address.Through].Handle, [](const Stmt *S) {
           return isa<DeclRefExpr>(S) &&
                  cast<Expr>(S)->getType().isRestrictQualified();
         });
}

std::optional<Obstacle> weighBatches(const FunctionFacts &F,
                                     const Iteration &It, ArrayRef<Group> Rows,
                                     Team Among) {
  const Trace &T = F.T;
  const int64_t InFlight = countUnrolled(F, It);
  // Chunks also save the instructions of stores and atomics.
  const bool HasChunks = Among != Team::Alone;
  bool Loads = false,
       IsHeldBack = HasChunks && llvm::any_of(T.eventsIn(It.Events),
                                              std::mem_fn(&Event::Atomic));
  for (const Group &Row : Rows) {
    if (!Row.IsRead || !isStagedGlobal(T, Row))
      continue;
    Loads = true;
    const int64_t Bytes = F.sizeOf(Row.first(T).Type);
    IsHeldBack |=
        InFlight * Bytes < WidestWord ||
        (Bytes == 1 && llvm::any_of(Rows, std::mem_fn(&Group::IsWritten)));
    const auto Own = Row.events(T);
    const Event &Load = T.Events[Own.front()];
    // A hint is an `asm`, and hides a `__restrict__`.
    const bool IsHinted = Load.Callee && Load.Callee->getName() != "__ldg";
    IsHeldBack |= llvm::any_of(T.eventsIn(It.Events), [&](const Event &E) {
      return E.isWrite() &&
             ((IsHinted && T.mayBeGlobal(E.Address)) ||
              (!llvm::is_contained(Own, &E - T.Events.data()) &&
               overlapOf(T, E, Load, It.Within) >= Overlap::Maybe &&
               !wasRestricted(T, E) && !wasRestricted(T, Load)));
    });
  }
  if (Loads ? IsHeldBack : HasChunks)
    return std::nullopt;
  return Obstacle{Reason::CompilerBatches,
                  withoutAttributes(It.Header)->getBeginLoc()};
}

} // namespace cuda_vectorize
