// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Turns a group into plain data: names, text and traffic.

#include "Group.h"
#include "Records.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace cuda_vectorize {

Moment momentOf(ArrayRef<Step> Steps) {
  return {{Steps.front().Events.Begin, Steps.back().Events.End},
          Steps.front().FirstAssignment,
          Steps.back().EndAssignment};
}

/// The array's name as the code has it: `bodies` of `world.bodies[i]`.
static std::string arrayNameOf(const Expr *Handle) {
  std::string Name;
  anyNode(Handle, [&](const Stmt *S) {
    if (const auto *Member = dyn_cast<MemberExpr>(S);
        Member && isa<FieldDecl>(Member->getMemberDecl()))
      Name = Member->getMemberDecl()->getNameAsString();
    else if (const auto *Ref = dyn_cast<DeclRefExpr>(S);
             Ref && isa<VarDecl>(Ref->getDecl()) &&
             !Ref->getType()->isIntegerType())
      Name = Ref->getDecl()->getNameAsString();
    return !Name.empty();
  });
  Name = StringRef(Name).trim('_');
  return Name.empty() || isDigit(Name.front()) ? "items" : Name;
}

static std::string chooseName(Planner &P, const Group &G, const Vantage &From) {
  const Site &First = P.T.Sites[G.Sites.front()];
  std::string Array = arrayNameOf(First.Handle);
  if (G.Kind == Operand::Shape::Run) {
    std::optional<int64_t> Count = G.Count.asConstant();
    return P.freshName(Array + (!Count ? "_pack"
                                       : (isDigit(Array.back()) ? "_x" : "") +
                                             std::to_string(*Count)));
  }
  const auto *Subscript =
      dyn_cast<ArraySubscriptExpr>(First.Handle->IgnoreParens());
  const VarDecl *Index = Subscript ? variableOf(Subscript->getIdx()) : nullptr;
  if (G.Kind == Operand::Shape::Row)
    Index = From.Numbers.begin()->first;
  return P.freshName(Array + "_" +
                     (Index ? Index->getName().trim('_').str()
                      : G.Kind == Operand::Shape::Fixed ? "value"
                                                        : "copy"));
}

static std::string spellCount(const Planner &P, const Group &G, ScopeId Within,
                              unsigned At) {
  // A loop's own bound stays right when somebody changes it.
  for (SiteId Id : G.Sites) {
    std::optional<Footprint> F =
        footprintOf(P.T, P.T.Sites[Id].Address, Within);
    if (!F || F->Dimensions.size() != 1 ||
        F->Dimensions.front().Trips != G.Count)
      continue;
    const CountedLoop &Loop = *P.T.Scopes[F->Dimensions.front().Loop].Counted;
    std::optional<StringRef> Bound = P.Src.textOf(Loop.Bound->getSourceRange());
    const Evaluation *Value = P.T.evaluationOf(Loop.Bound);
    const VarDecl *Variable = variableOf(Loop.Bound);
    if (Bound &&
        llvm::all_of(*Bound,
                     [](char C) { return isAsciiIdentifierContinue(C); }) &&
        Value && Value->Result.Sum == G.Count &&
        Loop.Bound->isIntegerConstantExpr(P.Context) &&
        (!Variable || !Variable->isLocalVarDecl() ||
         P.offsetOf(Variable->getLocation()) < At))
      return Bound->str();
  }
  return P.T.Symbols.spell(G.Count).value_or("");
}

/// Whether the sites' 32-bit indices may wrap between one lane and another.
static std::optional<bool> mayWrapWithin(const Planner &P, const Group &G,
                                         ScopeId Within) {
  const Trace &T = P.T;
  const Site &First = T.Sites[G.Sites.front()];
  auto WrapOf = [&](SiteId Id) {
    return T.Sites[Id].Address.Wrapped.value_or(Wrap());
  };
  bool IsShared = llvm::all_of(G.Sites, [&](SiteId Id) {
    return WrapOf(Id) == WrapOf(G.Sites.front()) &&
           !WrapOf(Id).Addend.mentions([&](SymbolId S) {
             return G.Progress.mentions(S) || variesWithin(T, S, Within);
           });
  });
  if (IsShared ||
      llvm::none_of(G.Sites, [&](SiteId Id) { return WrapOf(Id).CanHappen; }))
    return false;
  // The helper can redo the sum only if it alone tells the lanes apart.
  int64_t Size = P.sizeOf(First.Type);
  auto Outside = [&](SiteId Id) {
    return T.Sites[Id].Address.Sum - WrapOf(Id).Addend * Size;
  };
  bool IsRedoable = llvm::all_of(G.Sites, [&](SiteId Id) {
    return T.Sites[Id].Address.Wrapped &&
           WrapOf(Id).Base == WrapOf(G.Sites.front()).Base &&
           Outside(Id) == Outside(G.Sites.front());
  });
  return IsRedoable ? std::optional(true) : std::nullopt;
}

/// For `*p++` and `a[n++]`: what is left to do once the uses are gone.
static std::optional<std::string>
spellBump(const Planner &P, const Group &G, ArrayRef<Step> Steps,
          ScopeId Within, const std::string &Count, Draft &D) {
  const Trace &T = P.T;
  std::vector<const Stmt *> Bumps;
  Polynomial Times;
  for (SiteId Id : G.Sites)
    forEachNode(T.Sites[Id].Handle, [&](const Stmt *S) {
      if (!assignedBy(S))
        return;
      Bumps.push_back(S);
      Polynomial Runs = 1;
      for (ScopeId In = T.Sites[Id].Scope; In != Within;
           In = T.Scopes[In].Parent)
        Runs = Runs *
               (T.Scopes[In].isShortLoop() ? *T.Scopes[In].Counted->Trips : 0);
      Times = Times + (Runs == 0 ? Polynomial::of(0) : Runs);
    });
  if (Bumps.empty())
    return "";
  const VarDecl *Variable = variableOf(assignedBy(Bumps.front()));
  size_t Mentions = 0;
  for (const Step &Each : Steps) {
    if (mayLeaveEarly(Each.Statement))
      return std::nullopt;
    forEachNode(Each.Statement, [&](const Stmt *S) {
      Mentions += isa<DeclRefExpr>(S) && variableOf(cast<Expr>(S)) == Variable;
    });
  }
  bool AreAlike = llvm::all_of(Bumps, [&](const Stmt *S) {
    const auto *Op = dyn_cast<UnaryOperator>(S);
    return Op && Op->getOpcode() == UO_PostInc &&
           variableOf(Op->getSubExpr()) == Variable;
  });
  if (!Variable || !AreAlike || Mentions != Bumps.size() || Times != G.Count ||
      G.Kind != Operand::Shape::Run ||
      P.offsetOf(Variable->getLocation()) >=
          P.offsetOf(Steps.front().Statement->getBeginLoc()))
    return std::nullopt;
  D.Named.insert(Variable);
  return Variable->getNameAsString() + " += " + Count;
}

/// Splits fields into runs that each start aligned and fill whole words.
static bool splitIntoRuns(const Planner &P, const Group &G, Operand &Op) {
  std::optional<std::vector<NamedField>> Fields =
      nameFields(P.T.Sites[G.Sites.front()].Type, *G.WrittenPart, P.Context);
  if (!Fields || (mayHaveOtherFields(P.T, P.T.Sites[G.Sites.front()], P.Src) &&
                  llvm::any_of(*Fields, [](const NamedField &F) {
                    return StringRef(F.Path).contains('[');
                  })))
    return false;
  Op.Stores = {};
  for (ArrayRef<NamedField> Rest = *Fields; !Rest.empty();) {
    size_t Best = 1;
    int64_t Bytes = 0, BestBytes = Rest.front().Bytes,
            Limit = static_cast<int64_t>(
                llvm::MinAlign(Rest.front().Offset, G.Word));
    for (size_t K = 0;
         K != Rest.size() && Rest[K].Offset == Rest.front().Offset + Bytes;
         ++K) {
      Bytes += Rest[K].Bytes;
      if (Bytes <= Limit && llvm::isPowerOf2_64(Bytes))
        std::tie(Best, BestBytes) = std::pair(K + 1, Bytes);
    }
    Op.FieldRuns.emplace_back();
    for (const NamedField &Field : Rest.take_front(Best))
      Op.FieldRuns.back().push_back(Field.Path);
    if (Best > 1 && BestBytes >= Op.Stores.WideBytes) {
      if (BestBytes > Op.Stores.WideBytes)
        Op.Stores = {.WideBytes = static_cast<unsigned>(BestBytes)};
      Op.Stores.NarrowCount += Best;
      Op.Stores.NarrowBytes = BestBytes / Best;
      ++Op.Stores.WideCount;
    }
    Rest = Rest.drop_front(Best);
  }
  return Op.Stores.WideCount != 0;
}

bool canStoreFields(const Planner &P, const Group &G) {
  Operand Trial;
  return !G.WrittenPart || splitIntoRuns(P, G, Trial);
}

static Traffic trafficOf(const Planner &P, const Group &G, Event::Kind What) {
  const Trace &T = P.T;
  QualType Type = T.Sites[G.Sites.front()].Type;
  int64_t Size = P.sizeOf(Type),
          Natural =
              std::min(P.Context.getTypeAlignInChars(Type).getQuantity(), Size);
  std::map<int64_t, int64_t> Pieces;
  for (SiteId Id : G.Sites)
    for (EventId Access : T.Sites[Id].Events)
      if (const Event &E = T.Events[Access]; E.What == What) {
        std::optional<int64_t> Offset =
            (E.Address.Sum - T.Sites[Id].Address.Sum).asConstant();
        int64_t Width = std::min(Natural, E.Bytes);
        for (int64_t At = 0; At < (Offset ? E.Bytes : Size); At += Width)
          Pieces[Offset.value_or(0) + At] = Width;
      }
  if (Pieces.empty())
    return {};
  int64_t Elements = T.Symbols.valueOf(G.Count).value_or(1);
  if (G.Kind == Operand::Shape::Row)
    Elements = std::lcm(Elements * Size, G.Word) / Size;
  std::set<int64_t> Words;
  for (int64_t K : llvm::seq(Elements))
    for (int64_t Offset : llvm::make_first_range(Pieces))
      Words.insert((K * Size + Offset) / G.Word);
  return {static_cast<unsigned>(Elements * Pieces.size()),
          static_cast<unsigned>(Pieces.begin()->second),
          static_cast<unsigned>(Words.size()), static_cast<unsigned>(G.Word)};
}

static std::optional<Use> useOf(const Planner &P, const Group &G,
                                const Site &S) {
  std::optional<Polynomial> Lane =
      (S.Address.Sum - G.Lowest - G.Progress).dividedBy(P.sizeOf(S.Type));
  std::optional<std::string> Text =
      Lane ? P.T.Symbols.spell(*Lane) : std::nullopt;
  std::optional<Span> Handle = P.Src.spanOf(S.Handle->getSourceRange());
  if (!Text || !Handle)
    return std::nullopt;
  Use Result{.Handle = *Handle, .IsPointer = S.IsPointer, .Lane = *Text};
  if (S.Member && S.Member->getOperatorLoc().isValid())
    Result.MemberOperator = P.Src.spanOf(S.Member->getOperatorLoc());
  if (Result.MemberOperator &&
      !P.text().slice(Handle->End, Result.MemberOperator->Begin).trim().empty())
    Result.MemberOperator.reset();
  if (Result.MemberOperator &&
      (Result.MemberOperator->Begin < Handle->End ||
       !llvm::is_contained({".", "->"},
                           P.text().slice(Result.MemberOperator->Begin,
                                          Result.MemberOperator->End))))
    Result.MemberOperator.reset();
  return Result;
}

/// The site whose type suits all the others.
static const Site &leastConstOf(const Trace &T, const Group &G) {
  auto Mutable = llvm::find_if(
      G.Sites, [&](SiteId Id) { return !T.Sites[Id].Type.isConstQualified(); });
  return T.Sites[Mutable == G.Sites.end() ? G.Sites.front() : *Mutable];
}

/// Whether the text may name a type or constant that the statements declare.
static bool namesLaterDeclaration(StringRef Text, ArrayRef<Step> Steps) {
  return llvm::any_of(Steps, [&](const Step &Each) {
    return anyNode(Each.Statement, [&](const Stmt *S) {
      const auto *Declaration = dyn_cast<DeclStmt>(S);
      return Declaration &&
             llvm::any_of(Declaration->decls(), [&](const Decl *D) {
               if (const auto *Variable = dyn_cast<VarDecl>(D))
                 return !Variable->hasLocalStorage() &&
                        Text.contains(Variable->getName());
               const auto *Alias = dyn_cast<TypedefNameDecl>(D);
               return Alias ? Text.contains(Alias->getName())
                            : !isa<StaticAssertDecl>(D);
             });
    });
  });
}

static bool dropsCallOfLocalFunction(const Planner &P, const Group &G,
                                     StringRef Kept) {
  return llvm::any_of(G.Sites, [&](SiteId Id) {
    return anyNode(P.T.Sites[Id].Handle, [&](const Stmt *S) {
      const FunctionDecl *Callee =
          isa<CallExpr>(S) ? cast<CallExpr>(S)->getDirectCallee() : nullptr;
      return Callee && Callee->getIdentifier() &&
             !Callee->isExternallyVisible() &&
             P.Src.manager().isInMainFile(Callee->getLocation()) &&
             !Kept.contains(Callee->getName());
    });
  });
}

static std::optional<AddressText> spellStart(const Planner &P, const Group &G,
                                             const Vantage &From,
                                             ScopeId Within, bool KeepsIndex) {
  // The site that is the first element itself reads best.
  std::vector<SiteId> Order = G.Sites;
  bool IsConst = leastConstOf(P.T, G).Type.isConstQualified();
  llvm::erase_if(Order, [&](SiteId Id) {
    return P.T.Sites[Id].Type.isConstQualified() != IsConst;
  });
  llvm::stable_sort(Order, [&](SiteId A, SiteId B) {
    auto Lowest = [&](SiteId Id) {
      return footprintOf(P.T, P.T.Sites[Id].Address, Within)
          .value_or(Footprint())
          .Offset;
    };
    return Lowest(A) < Lowest(B);
  });
  for (SiteId Id : ArrayRef(Order).take_front(8)) {
    const Site &S = P.T.Sites[Id];
    // Of several `*p++`, only the first sees `p` as it is at the start.
    if (std::optional<AddressText> Text =
            spellAddress(P, S, From, G.Lowest, KeepsIndex);
        Text && (Id == G.Sites.front() || !anyNode(S.Handle, assignedBy)))
      return Text;
  }
  return std::nullopt;
}

bool addOperand(Planner &P, const Group &G, const Vantage &From,
                ArrayRef<Step> Steps, ScopeId Within, Draft &D) {
  const Site &First = leastConstOf(P.T, G);
  auto Refuse = [&](StringRef Why) {
    P.refuse(G.Sites, Why, First.Handle->getBeginLoc());
    return false;
  };
  if (G.IsWritten && First.Type.isConstQualified())
    return Refuse("it is const, and has mutable fields");
  Operand Op{.Kind = G.Kind, .IsRead = G.IsRead, .IsWritten = G.IsWritten};
  describeElement(P, First, Op);
  Op.Count = G.Kind == Operand::Shape::Row && G.Count == 1
                 ? ""
                 : spellCount(P, G, Within, D.Planned.Extent.Begin);
  Op.IsGeneric |= !G.Count.asConstant();
  if ((Op.Count.empty() && G.Count != 1) || !P.ownsItsText(G.Sites))
    return Refuse("its extent cannot be spelled here");
  for (SiteId Id : G.Sites) {
    if (const Site &S = P.T.Sites[Id];
        S.Type.isConstQualified() != First.Type.isConstQualified() &&
        S.IsPassed)
      return Refuse("one copy cannot be both const and not");
    std::optional<Use> Spelled = useOf(P, G, P.T.Sites[Id]);
    if (!Spelled || !D.Planned.Extent.contains(Spelled->Handle))
      return Refuse("its index cannot be spelled here");
    if (!llvm::is_contained(Op.Uses, *Spelled))
      Op.Uses.push_back(*Spelled);
  }

  std::optional<bool> Wraps = mayWrapWithin(P, G, Within);
  std::optional<std::string> Bump = spellBump(P, G, Steps, Within, Op.Count, D);
  std::optional<AddressText> Start =
      Wraps && Bump ? spellStart(P, G, From, Within, *Wraps) : std::nullopt;
  if (!Wraps ||
      (*Wraps && (!Start || (G.Kind == Operand::Shape::Row && G.Count != 1))))
    return Refuse("its 32-bit index may wrap around between the elements");
  // A generic loop may not run at all, and then reads nothing.
  if (!Start || (Start->ReadsMemory && !G.Count.asConstant()) ||
      namesLaterDeclaration(Start->Pointer + " " + Start->Index, Steps))
    return Refuse("its address cannot be computed ahead of the statements");
  Op.Pointer = Start->Pointer;
  Op.Index = Start->Index;
  Op.IndexType = Start->IndexType;
  Op.Bump = *Bump;
  if (G.Step) {
    Op.Step = G.Step->getName();
    D.Named.insert(G.Step);
  }
  if (dropsCallOfLocalFunction(P, G, Op.Pointer + Op.Index))
    return Refuse("the function that computes its index could become unused");
  // The bump is put off until after the store.
  Op.IsUnstable =
      !Start->IsStable && (Op.Bump.empty() || Start->Named.size() > 1);
  bool StoresLater = D.Planned.Kind == Region::Form::Plain && G.IsWritten;
  if (Op.IsUnstable && ((StoresLater && *Wraps) ||
                        (G.Kind == Operand::Shape::Row && From.NeedsStable)))
    return Refuse("its address changes along the way");

  int64_t Size = P.sizeOf(First.Type),
          Bytes = Size * P.T.Symbols.valueOf(G.Count).value_or(1);
  if (G.Kind != Operand::Shape::Row && G.Kind != Operand::Shape::Fixed &&
      G.Word < static_cast<int64_t>(llvm::MinAlign(Bytes, WidestWord)))
    Op.WordLimit = G.Word;
  if (!Op.IsGeneric)
    Op.VectorType = vectorTypeFor(P, First, G.Word);
  if (G.Kind != Operand::Shape::Fixed) {
    Op.Loads = trafficOf(P, G, Event::Kind::Read);
    Op.Stores = trafficOf(P, G, Event::Kind::Write);
  }
  if (G.WrittenPart && !splitIntoRuns(P, G, Op) &&
      (Op.FieldRuns.empty() || Op.Loads.NarrowCount <= Op.Loads.WideCount))
    return Refuse("the fields that it writes do not fill a wide access");
  Op.Facts = gatherEvidence(P, First, G.Lowest, G.Word);
  Op.Facts.BytesPerThread = Bytes;
  if (G.Kind != Operand::Shape::Record)
    Op.Facts.Record.clear();

  Op.Name = chooseName(P, G, From);
  D.Named.insert_range(Start->Named);
  D.ReadsMemory |= Start->ReadsMemory;
  D.Planned.Operands.push_back(std::move(Op));
  return true;
}

bool addOther(Planner &P, EventId Access, const Vantage &From, ScopeId Within,
              Draft &D) {
  constexpr size_t MostOthers = 8;
  const Trace &T = P.T;
  std::optional<SiteId> Owner = T.Events[Access].Address.Through;
  if (!Owner)
    return false;
  while (T.Sites[*Owner].Parent)
    Owner = T.Sites[*Owner].Parent;
  const Site &S = T.Sites[*Owner];
  if (anyNode(S.Handle, assignedBy) || P.hasEffects(S.Handle) ||
      S.Type.isVolatileQualified() ||
      !whyNotMovable(S.Type, false, P.Context).empty())
    return false;

  // One address for each iteration of the short loops around it.
  std::vector<Vantage> Places{From};
  for (ScopeId In = S.Scope; In != Within; In = T.Scopes[In].Parent) {
    const std::optional<CountedLoop> &Loop = T.Scopes[In].Counted;
    if (!T.Scopes[In].isShortLoop() || !mentions(S.Handle, Loop->Variable))
      continue;
    std::optional<int64_t> Trips = Loop->Trips->asConstant();
    if (!Trips || *Trips * Places.size() > MostOthers ||
        T.Symbols[Loop->Counter].Text != Loop->Variable->getName())
      return false;
    std::vector<Vantage> Next;
    for (Vantage Place : Places)
      for (int64_t K : llvm::seq(*Trips)) {
        Place.Numbers[Loop->Variable] = Place.Counters[Loop->Counter] =
            (Loop->FirstValue + Loop->Step * K).constantTerm();
        Next.push_back(Place);
      }
    Places = std::move(Next);
  }
  if (Trace::flatten(S.Address).mentions([&](SymbolId Id) {
        return From.Counters.contains(Id) ||
               (From.Counters.contains(T.ThreadIndex) &&
                (T.Symbols[Id].Likely.Varies & AlongWarp)) ||
               (!Places.front().Counters.contains(Id) &&
                (variesWithin(T, Id, Within) ||
                 (!From.Counters.empty() && variesIn(T, Id, Within))));
      }))
    return false;
  for (const Vantage &Place : Places) {
    std::optional<AddressText> Text =
        spellAddress(P, S, Place, std::nullopt, false);
    if (!Text || !Text->IsStable ||
        (Text->ReadsMemory && !oneSurelyRuns(T, S.Scope, Within)))
      return false;
    D.Named.insert_range(Text->Named);
    D.ReadsMemory |= Text->ReadsMemory;
    if (!llvm::is_contained(D.Planned.Others, Text->Pointer))
      D.Planned.Others.push_back(Text->Pointer);
  }
  return D.Planned.Others.size() <= MostOthers;
}

} // namespace cuda_vectorize
