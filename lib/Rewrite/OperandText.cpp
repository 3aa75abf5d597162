// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Captures an operand's address, extent and uses.

#include "AddressText.h"
#include "Bindings.h"
#include "Capture.h"
#include "cuda-vectorize/Legality/Legality.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_vectorize {

static std::string spellCount(const FunctionFacts &F, const Group &G,
                              ScopeId Within, unsigned At) {
  bool IsUnsigned = false;
  // A loop's own bound stays right when somebody changes it.
  for (SiteId Id : G.Sites) {
    std::optional<Footprint> Where =
        footprintOf(F.T, F.T.Sites[Id].Address, Within);
    if (!Where)
      continue;
    for (const Footprint::Dimension &D : Where->Dimensions)
      IsUnsigned |=
          F.T.Scopes[D.Loop].Counted->Bound->getType()->isUnsignedIntegerType();
    if (Where->Dimensions.size() != 1 ||
        Where->Dimensions.front().Trips != G.Count)
      continue;
    const CountedLoop &Loop =
        *F.T.Scopes[Where->Dimensions.front().Loop].Counted;
    std::optional<StringRef> Bound = F.Src.textOf(Loop.Bound->getSourceRange());
    const Evaluation *Value = F.T.evaluationOf(Loop.Bound);
    const VarDecl *Variable = variableOf(Loop.Bound);
    if (Bound &&
        llvm::all_of(*Bound,
                     [](char C) { return isAsciiIdentifierContinue(C); }) &&
        Value && Value->Result.Sum == G.Count &&
        Loop.Bound->isIntegerConstantExpr(F.Context) &&
        (!Variable || F.hasFixedType(*Variable)) &&
        (!Variable || !Variable->isLocalVarDecl() ||
         F.offsetOf(Variable->getLocation()) < At))
      return Bound->str();
  }
  std::string Count = F.T.Symbols.spell(G.Count).value_or("");
  // In a branch that never runs, an unsigned difference may not fit an `int`.
  return IsUnsigned && StringRef(Count).contains('-') ? "int(" + Count + ")"
                                                      : Count;
}

/// For `*p++` and `a[n++]`: what is left to do once the uses are gone.
static std::optional<std::string>
spellBump(const FunctionFacts &F, const Group &G, ArrayRef<Step> Steps,
          ScopeId Within, const std::string &Count, Draft &D) {
  const Trace &T = F.T;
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
        Runs = Runs * (T.Scopes[In].isShortLoop()
                           ? T.Scopes[In].Counted->exactTrips().value_or(0)
                           : 0);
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
      G.Kind != Shape::Run ||
      F.offsetOf(Variable->getLocation()) >=
          F.offsetOf(Steps.front().Statement->getBeginLoc()))
    return std::nullopt;
  D.Named.insert(Variable);
  return Variable->getNameAsString() + " += " + Count;
}

/// All of `__ldg(&a[i])` gives way, and all but the value of `__stcs(p,
/// value)`.
std::optional<Use> useOfHint(const FunctionFacts &F, const Site &S) {
  std::optional<Span> Whole = F.Src.spanOf(S.Hint->getSourceRange());
  if (!Whole || bindsAsTemporary(F, S))
    return std::nullopt;
  if (S.Hint->getNumArgs() == 1)
    return Use{.Handle = *Whole, .IsExposed = true};
  std::optional<Span> Value = F.Src.spanOf(S.Hint->getArg(1)->getSourceRange());
  if (!Value || F.Src.isInMacro(S.Hint->getRParenLoc()) ||
      !F.isDiscarded(S.Hint) ||
      isa<InitListExpr>(S.Hint->getArg(1)->IgnoreImplicit()))
    return std::nullopt;
  return Use{.Handle = {Whole->Begin, Value->Begin},
             .Closing = Span{Whole->End - 1, Whole->End}};
}

static std::optional<Use> useOf(const FunctionFacts &F, const Group &G,
                                const Site &S) {
  if (S.Hint)
    return useOfHint(F, S);
  std::optional<Polynomial> Lane =
      (S.Address.Sum - G.Lowest - G.Progress).dividedBy(F.sizeOf(S.Type));
  std::optional<std::string> Text =
      Lane ? F.T.Symbols.spell(*Lane) : std::nullopt;
  std::optional<Span> Handle = F.Src.spanOf(S.Handle->getSourceRange());
  if (!Text || !Handle)
    return std::nullopt;
  Use Result{.Handle = *Handle, .IsPointer = S.IsPointer, .Lane = *Text};
  Result.IsExposed =
      F.Src.isInMacro(S.Handle->getBeginLoc()) ||
      F.text().take_front(Handle->Begin).ends_with("/") ||
      llvm::any_of(
          ArrayRef<StringRef>{"++", "--", "->", ".", "[", "(", "/*", "//"},
          [&](StringRef Next) {
            return F.text().substr(Handle->End).ltrim().starts_with(Next);
          });
  if (S.Member && S.Member->getOperatorLoc().isValid())
    Result.MemberOperator = F.Src.spanOf(S.Member->getOperatorLoc());
  if (Result.MemberOperator &&
      !F.text().slice(Handle->End, Result.MemberOperator->Begin).trim().empty())
    Result.MemberOperator.reset();
  if (Result.MemberOperator &&
      (Result.MemberOperator->Begin < Handle->End ||
       !llvm::is_contained({".", "->"},
                           F.text().slice(Result.MemberOperator->Begin,
                                          Result.MemberOperator->End))))
    Result.MemberOperator.reset();
  return Result;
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

static bool dropsCallOfLocalFunction(const FunctionFacts &F, const Group &G,
                                     StringRef Kept) {
  return llvm::any_of(G.Sites, [&](SiteId Id) {
    return anyNode(F.T.Sites[Id].Handle, [&](const Stmt *S) {
      const FunctionDecl *Callee =
          isa<CallExpr>(S) ? cast<CallExpr>(S)->getDirectCallee() : nullptr;
      return Callee && Callee->getIdentifier() &&
             !Callee->isExternallyVisible() &&
             F.Src.manager().isInMainFile(Callee->getLocation()) &&
             !Kept.contains(Callee->getName());
    });
  });
}

/// Whether the sites have all uses of a local view, which cannot be deleted.
static bool dropsLocalRecord(const FunctionFacts &F, const Group &G,
                             const AddressText &Start) {
  llvm::DenseMap<const VarDecl *, int> Elsewhere;
  for (SiteId Id : G.Sites)
    forEachReference(F.T.Sites[Id].Handle, [&](const DeclRefExpr *Ref) {
      if (const VarDecl *Named = variableOf(Ref);
          Named && Named->isLocalVarDecl() &&
          Named->getType()->isRecordType() && !Start.Named.contains(Named))
        --Elsewhere[Named];
    });
  if (!Elsewhere.empty())
    forEachReference(F.T.Function->getBody(), [&](const DeclRefExpr *Ref) {
      if (auto Count = Elsewhere.find(variableOf(Ref));
          Count != Elsewhere.end())
        ++Count->second;
    });
  return llvm::is_contained(Elsewhere.values(), 0);
}

static std::optional<AddressText> spellStart(const FunctionFacts &F,
                                             const Group &G,
                                             const Vantage &From,
                                             ScopeId Within, bool KeepsIndex) {
  // The site that is the first element itself reads best.
  std::vector<SiteId> Order = G.Sites;
  bool IsConst = leastConstOf(F.T, G).Type.isConstQualified();
  llvm::erase_if(Order, [&](SiteId Id) {
    return F.T.Sites[Id].Type.isConstQualified() != IsConst;
  });
  llvm::stable_sort(Order, [&](SiteId A, SiteId B) {
    auto Lowest = [&](SiteId Id) {
      return footprintOf(F.T, F.T.Sites[Id].Address, Within)
          .value_or(Footprint())
          .Offset;
    };
    return Lowest(A) < Lowest(B);
  });
  for (SiteId Id : ArrayRef(Order).take_front(8)) {
    const Site &S = F.T.Sites[Id];
    // Of several `*p++`, only the first sees `p` as it is at the start.
    if (std::optional<AddressText> Text =
            spellAddress(F, S, From, G.Lowest, KeepsIndex);
        Text && (Id == G.Sites.front() || !anyNode(S.Handle, assigns)))
      return Text;
  }
  return std::nullopt;
}

/// `a && !b || c`, with parentheses where a part needs them.
static std::optional<std::string> spellConditions(const FunctionFacts &F,
                                                  const Group &G) {
  std::vector<std::string> Alternatives;
  for (const std::vector<Condition> &All : G.Conditions) {
    std::vector<std::string> Parts;
    for (auto [Test, Outcome] : All) {
      std::optional<StringRef> Text = F.Src.textOf(Test->getSourceRange());
      if (!Text || Text->contains("//"))
        return std::nullopt;
      const Expr *Written = Test->IgnoreUnlessSpelledInSource();
      const auto *Op = dyn_cast<BinaryOperator>(Written);
      bool IsLoose = F.Src.isInMacro(Test->getExprLoc()) ||
                     !(isa<DeclRefExpr, MemberExpr, UnaryOperator>(Written) ||
                       isa<ParenExpr>(Test->IgnoreImpCasts()) ||
                       Test->getBeginLoc() == Test->getEndLoc() ||
                       (Outcome && Op &&
                        (Op->isComparisonOp() || Op->getOpcode() == BO_LAnd)));
      Parts.push_back(llvm::formatv(IsLoose ? "{0}({1})" : "{0}{1}",
                                    Outcome ? "" : "!", *Text));
    }
    std::string Joined = llvm::join(Parts, " && ");
    Alternatives.push_back(G.Conditions.size() > 1 &&
                                   StringRef(Joined).contains("&&")
                               ? "(" + Joined + ")"
                               : Joined);
  }
  return llvm::join(Alternatives, " || ");
}

/// Whether a constant decides on the row, and its address or a later test may
/// mean nothing in an instantiation or a build that decides against it.
static bool needsItsConstant(const FunctionFacts &F, const Group &G,
                             const AddressText &Start) {
  return llvm::any_of(G.Conditions, [&](ArrayRef<Condition> All) {
    All = All.drop_until([&](const Condition &Each) {
      return Each.Test->isIntegerConstantExpr(F.Context);
    });
    return !All.empty() &&
           (!Start.IsTotal ||
            llvm::any_of(All.drop_front(), [&](const Condition &Each) {
              return !F.isTotal(Each.Test);
            }));
  });
}

std::optional<Obstacle> Capture::captureOperand(const Group &G,
                                                const Surroundings &Around,
                                                bool Wraps, OperandText &Text,
                                                Draft &D) {
  const auto &[From, Steps, Within] = Around;
  Text.Count = G.Kind == Shape::Row && G.Count == 1
                   ? ""
                   : spellCount(F, G, Within, D.Planned.Extent.Begin);
  Text.IsGeneric |= !G.Count.asConstant();
  if ((Text.Count.empty() && G.Count != 1) || !F.ownsItsText(G.Sites))
    return Obstacle{Reason::ExtentUnspellable};
  for (SiteId Id : G.Sites) {
    std::optional<Use> Spelled = useOf(F, G, F.T.Sites[Id]);
    if (!Spelled || !D.Planned.Extent.contains(Spelled->Handle))
      return Obstacle{Reason::IndexUnspellable};
    if (!llvm::is_contained(Text.Uses, *Spelled))
      Text.Uses.push_back(*Spelled);
  }

  std::optional<std::string> Bump =
      spellBump(F, G, Steps, Within, Text.Count, D);
  std::optional<AddressText> Start =
      Bump ? spellStart(F, G, From, Within, Wraps) : std::nullopt;
  if (Wraps && !Start)
    return Obstacle{Reason::IndexMayWrap};
  std::optional<std::string> Condition = spellConditions(F, G);
  bool MayGoUnused = !G.Count.asConstant() || G.Accessed == Presence::OnlyIf ||
                     G.Accessed == Presence::Unstaged;
  // A generic loop may not run at all, and a kernel may have no element.
  if (!Start || !Condition || (Start->MayFault && MayGoUnused) ||
      needsItsConstant(F, G, *Start) ||
      (Start->NeedsElement && D.Id == Check::Widen) ||
      namesLaterDeclaration(Start->Pointer + " " + Start->Index, Steps))
    return Obstacle{Reason::AddressUnspellable};
  if (dropsCallOfLocalFunction(F, G, Start->Pointer + Start->Index))
    return Obstacle{Reason::LeavesFunctionUnused};
  if (G.Kind == Shape::Run && dropsLocalRecord(F, G, *Start))
    return Obstacle{Reason::LeavesVariableUnused};
  // The bump is put off until after the store.
  Text.IsUnstable =
      !Start->IsStable && (Bump->empty() || Start->Named.size() > 1);
  bool StoresLater = D.Planned.Kind == Region::Form::Plain && G.IsWritten;
  if (Text.IsUnstable &&
      ((StoresLater && Wraps) || (G.Kind == Shape::Row && From.NeedsStable)))
    return Obstacle{Reason::AddressChanges};

  Text.ShowsConst = Text.IsConst && reachOverloads(F.T, G);
  if (Text.ShowsConst && !Text.IsWrittenConst && Text.ElementType.empty())
    return Obstacle{Reason::TypeUnspellable};
  if (!Text.IsConst && !G.IsWritten && areOnlyCopied(F.T, G)) {
    const Site &First = F.T.Sites[G.Sites.front()];
    Text.IsConst = !Text.IsGeneric;
    Text.TakesConst =
        Text.IsGeneric && !F.Src.isInDefinition() &&
        F.otherBuilds().ofTypeOf(*First.Handle) == Variation::None;
  }
  Text.Condition = *Condition;
  Text.Pointer = Start->Pointer;
  Text.Index = Start->Index;
  Text.IndexType = Start->IndexType;
  Text.Bump = *Bump;
  if (G.Step) {
    Text.Step = G.Step->getName();
    D.Named.insert(G.Step);
  }
  if (QualType Element = G.first(F.T).Type; !Text.IsGeneric)
    Text.VectorType = vectorTypeOf(F, Element, G.Word / F.sizeOf(Element));
  Text.Name = chooseName(G, From, D);
  D.Named.insert_range(Start->Named);
  D.MayFault |= Start->MayFault;
  return std::nullopt;
}

bool Capture::captureOther(const Site &S, const Vantage &From, ScopeId Within,
                           Draft &D) {
  std::optional<AddressText> Text =
      spellAddress(F, S, From, std::nullopt, false);
  if (!Text || !Text->IsStable ||
      (Text->MayFault &&
       (!oneSurelyRuns(F.T, S.Scope, Within) || F.T.mayBeSkipped(S, Within))))
    return false;
  D.Named.insert_range(Text->Named);
  D.MayFault |= Text->MayFault;
  if (!llvm::is_contained(D.Planned.Text.Others, Text->Pointer))
    D.Planned.Text.Others.push_back(Text->Pointer);
  return true;
}

void Capture::captureHolder(const VarDecl &Holder, Draft &D) {
  const std::string Address = "&" + Holder.getNameAsString();
  if (!llvm::is_contained(D.Planned.Text.Others, Address))
    D.Planned.Text.Others.push_back(Address);
}

} // namespace cuda_vectorize
