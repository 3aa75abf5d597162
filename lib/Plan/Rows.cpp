// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the elements that the body of an iteration accesses at its index.

#include "Planner.h"
#include "cuda-vectorize/Analysis/Records.h"

using namespace clang;

namespace cuda_vectorize {

/// Whether a `continue` may skip a store to the operand, or all its loads.
static bool mayBeSkipped(const Planner &P, const Group &G, ScopeId Within) {
  std::vector<SiteId> Early = G.Sites;
  llvm::erase_if(Early, [&](SiteId Id) {
    return P.T.mayBeSkipped(P.T.Sites[Id], Within);
  });
  return Early != G.Sites && (Early.empty() || G.Count != 1 ||
                              useOfElement(P, G.Sites, Within).IsWritten ||
                              !useOfElement(P, Early, Within).IsSurelyTouched);
}

/// Says when the iterations of a shared loop access the row.
static void findPresence(const Planner &P, const Iteration &It, Group &G) {
  const Trace &T = P.T;
  SmallVector<ScopeId> Reading, All;
  for (SiteId Id : G.Sites)
    for (EventId Access : T.Sites[Id].Events) {
      const Event &E = T.Events[Access];
      All.push_back(E.Scope);
      if (!E.isWrite())
        Reading.push_back(E.Scope);
    }
  auto IsSureIn = [&](ScopeId Within) {
    ElementUse Use = useOfElement(P, G.Sites, Within);
    G.IsRead = Use.IsRead;
    G.IsWritten = Use.IsWritten;
    return Use.IsSurelyTouched && Use.SurelyWritten &&
           (!Use.IsWritten || Use.IsWrittenWhole);
  };
  auto Limit = [&](Presence How, ArrayRef<ScopeId> Scopes) {
    auto Conditions = findConditions(P, It, Scopes);
    if (Conditions) {
      G.Accessed = How;
      G.Conditions = std::move(*Conditions);
    }
  };
  const bool IsSure = IsSureIn(It.Within);
  if (mayBeSkipped(P, G, It.Within)) {
    G.Accessed = Presence::Unstaged;
    return;
  }
  if (IsSure) {
    if (G.IsRead && G.IsWritten && !oneSurelyRuns(T, Reading, It.Within))
      Limit(Presence::LoadsIf, Reading);
    return;
  }
  G.Accessed = Presence::Unstaged;
  ScopeId Common = All.front();
  while (!llvm::all_of(All, [&](ScopeId In) { return T.isWithin(In, Common); }))
    Common = T.Scopes[Common].Parent;
  if (IsSureIn(Common))
    Limit(Presence::OnlyIf, Common);
  else if (!G.IsWritten && !G.first(T).Type->isRecordType())
    Limit(Presence::OnlyIf, All);
}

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
        (Use.IsWritten && !Use.IsWrittenWhole) || mayBeSkipped(P, G, Within)) {
      P.refuse(G.Sites, Obstacle{Reason::ConditionalOrPartial,
                                 Sample.Handle->getBeginLoc()});
      return std::nullopt;
    }
    G.IsRead |= Use.IsRead;
    G.IsWritten |= Use.IsWritten;
    Written.insert(Use.IsWritten);
  }
  return Written.size() == 1 ? std::optional(G) : std::nullopt;
}

/// The `incx` of BLAS's `x[i * incx]`.
static const ParmVarDecl *stepParameterOf(const Planner &P, const Iteration &It,
                                          const Site &S,
                                          const Polynomial &Slope) {
  std::optional<Polynomial> Elements = Slope.dividedBy(P.sizeOf(S.Type));
  std::optional<SymbolId> Id = Elements ? Elements->asSymbol() : std::nullopt;
  const auto *Step =
      Id ? dyn_cast_or_null<ParmVarDecl>(P.T.Symbols[*Id].Origin) : nullptr;
  if (!Step || !Step->getType()->isSignedIntegerType() || S.Address.Wrapped ||
      P.declarationsOf(Step->getName()) != 0 ||
      !isLikelyUnitStep(P.T, It, *Step))
    return nullptr;
  return llvm::none_of(P.T.Assignments,
                       [&](const Assignment &A) { return A.Variable == Step; })
             ? Step
             : nullptr;
}

std::vector<Group> findRows(Planner &P, const Iteration &It) {
  const Trace &T = P.T;
  std::map<std::tuple<SymbolId, Polynomial, Polynomial, std::string, StringRef>,
           Group>
      Rows;
  for (SiteId Id :
       llvm::seq(It.Body.front().FirstSite, It.Body.back().EndSite)) {
    const Site &S = T.Sites[Id];
    std::optional<Footprint> F =
        P.isAvailable(Id) ? footprintOf(T, S.Address, It.Within) : std::nullopt;
    if (!F || !F->offsets() || !policyOf(T, S))
      continue;
    int64_t Size = P.sizeOf(S.Type);
    std::optional<Polynomial> Slope = F->Base.coefficientOf(It.Counter);
    if (!Slope)
      continue;
    const ParmVarDecl *Step = stepParameterOf(P, It, S, *Slope);
    int64_t Stride = Step ? Size : Slope->asConstant().value_or(-1);
    Polynomial Progress = Polynomial::of(It.Counter) * *Slope,
               Base = F->Base - Progress;
    bool IsTuple = Size == 1 && Stride == 3 && !S.Type->isRecordType() &&
                   dependentTypeOf(T, S).isNull();
    if ((Stride != 0 && Stride != Size && !IsTuple) ||
        (Base + Polynomial::of(*S.Address.Root)).mentions([&](SymbolId Part) {
          return It.varies(T, Part);
        }) ||
        (!IsTuple && !F->Dimensions.empty()))
      continue;
    Base =
        Base + (IsTuple ? F->Offset - llvm::mod(F->Offset, Stride) : F->Offset);
    Group &G =
        Rows[{*S.Address.Root, Base, Progress,
              S.Type.getCanonicalType().getUnqualifiedType().getAsString(),
              policyOf(T, S)->Name}];
    G.Kind = Stride ? Shape::Row : Shape::Fixed;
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
  for (Group &Candidate : llvm::make_second_range(Rows)) {
    if (It.RunBy == Runner::Shared) {
      findPresence(P, It, Candidate);
      if (Candidate.Accessed != Presence::Unstaged || !Candidate.first(T).Hint)
        Found.push_back(Candidate);
    } else if (std::optional<Group> G = makeOperand(P, Candidate, It.Within)) {
      Found.push_back(std::move(*G));
    }
  }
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

} // namespace cuda_vectorize
