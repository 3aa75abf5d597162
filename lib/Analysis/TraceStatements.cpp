// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces statements other than loops.

#include "LaunchHooks.h"
#include "Tracer.h"
#include "cuda-vectorize/Analysis/PtxStatement.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

void Tracer::runOpaque(StringRef Description, Reach Changed) {
  barrier(Description);
  MayLeakPointers = true;
  if (Frames.size() > 1) {
    pin(Frames.back().This, "a callee uses it in ways that are not followed");
    Frames.back().Returned.resize(Frames.back().Returned.size() + 2);
  }
  forgetAll(Changed);
}

/// Whether unseen code stands anywhere but between the statements of a block.
bool Tracer::hasUnseenPart(const Stmt *S) const {
  if (isa<CompoundStmt>(S) || findUnseenCode(S->getSourceRange()).isInvalid())
    return false;
  if (isa<Expr, DeclStmt, ReturnStmt>(S))
    return true;
  SourceLocation From = S->getBeginLoc();
  for (const Stmt *Child : S->children()) {
    if (!Child || isa<Expr, DeclStmt>(Child))
      continue;
    if (findUnseenCode({From, Child->getBeginLoc()}).isValid())
      return true;
    From = Child->getEndLoc();
  }
  return findUnseenCode({From, S->getEndLoc()}).isValid();
}

void Tracer::run(const Stmt *S) {
  if (!S)
    return;
  if (isInOwnBody())
    Here = S->getBeginLoc();
  // A macro that makes a statement may make any other in another build.
  bool IsConfigurable = variationOfToken(S->getBeginLoc()) != Variation::None &&
                        (!isa<Expr, DeclStmt>(S) ||
                         variationOfToken(S->getEndLoc()) != Variation::None);
  if (hasUnseenPart(S) || (IsConfigurable && !leavesVariablesAlone(S)))
    return runOpaque(OtherBuilds);
  if (IsConfigurable)
    return runLibraryMacro(S);
  runStatement(S);
  if (isa<IfStmt, ForStmt, SwitchStmt>(S))
    destroy(SmallVector<const Stmt *>(S->children()));
}

void Tracer::runIf(const IfStmt &If) {
  run(If.getInit());
  run(If.getConditionVariableDeclStmt());
  run(If.getCond());
  // An instantiation lacks the branch that it discards.
  const bool MayLack = (If.isConstexpr() || If.isConsteval()) && !isSettled(If);
  if (If.isConstexpr() && !MayLack &&
      (Frames.size() > 1 || T.Function->isTemplateInstantiation())) {
    const Stmt *Taken = *If.getNondiscardedCase(Context);
    const ScopeId Outer = Current;
    // A rewrite keeps the condition, for the sake of other instantiations.
    if (Taken && Frames.size() == 1)
      T.Scopes[enter(Scope::Kind::Branch)].Taken = {If.getCond(),
                                                    Taken == If.getThen()};
    if (Taken)
      runBlock(Taken);
    return leaveTo(Outer);
  }
  if (MayLack)
    runOpaque("an 'if constexpr'");
  runBranches({If.getCond()}, If.getThen(), If.getElse(),
              [&](const Stmt *Branch) {
                for (const auto &[Variable, Known] : OnEntry.lookup(Branch))
                  Variables[Variable] = Known;
                runBlock(Branch);
              });
  if (MayLack) {
    llvm::SaveAndRestore At(Here, isInOwnBody() ? If.getBeginLoc() : Here);
    runOpaque("an 'if constexpr'");
  }
}

/// Its outputs count as escaped, so each of them is in memory.
void Tracer::runArithmeticAsm(const AsmStmt &Asm) {
  for (const Expr *Input : Asm.inputs())
    Input->isGLValue() ? evaluateLoad(Input) : evaluate(Input);
  for (unsigned K : llvm::seq(Asm.getNumOutputs())) {
    const Expr *Output = Asm.getOutputExpr(K);
    const Value Address = evaluate(Output);
    if (Asm.isOutputPlusConstraint(K))
      load(Address, Output);
    store(Address, unknown(Output->getType()), Output);
  }
}

void Tracer::runStatement(const Stmt *S) {
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (isa<CompoundStmt>(S)) {
    runBlock(S);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    noteLent(findLent(S));
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    runIf(*If);
  } else if (const auto *For = dyn_cast<ForStmt>(S);
             For && !For->getConditionVariable()) {
    runInHeader(For->getInit());
    if (!runUnrolled(*For))
      runLoop(S, For->getCond(), For->getInc(), For->getBody());
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
    runRange(*Range);
  } else if (const auto *While = dyn_cast<WhileStmt>(S);
             While && !While->getConditionVariable()) {
    runLoop(S, While->getCond(), nullptr, While->getBody());
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    runLoop(S, nullptr, Do->getCond(), Do->getBody());
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    runSwitch(Switch);
  } else if (isa<ReturnStmt, BreakStmt, ContinueStmt>(S)) {
    runJump(S);
  } else if (isa<AttributedStmt>(S)) {
    run(withoutAttributes(S));
  } else if (Frames.size() > 1 && isArithmeticAsm(*S) && !anyNode(S, assigns)) {
    runArithmeticAsm(*cast<AsmStmt>(S));
  } else if (isa<AsmStmt>(S) && Frames.size() == 1 && !anyNode(S, assigns)) {
    // Its outputs count as escaped, so no tracked variable changes.
    barrier("an asm statement");
    MayLeakPointers = true;
  } else if (!isa<NullStmt>(S)) {
    runOpaque(isa<AsmStmt>(S) ? "an asm statement"
                              : "a statement that is not followed");
  }
}

/// Whether the variable's life may end, or begin, with code that is not traced.
bool Tracer::mayRunCode(const VarDecl *Variable) const {
  QualType Type = Variable->getType();
  if (Type->isReferenceType()) // It may keep a temporary alive.
    return anyNode(Variable->getInit(), llvm::IsaPred<CXXBindTemporaryExpr>);
  return Variable->needsDestruction(Context) ||
         Variable->hasAttr<CleanupAttr>() ||
         (!isa<PointerType>(Type) &&
          std::max(variationOfType(Variable), variationOfLayout(Type)) ==
              Variation::Anything);
}

/// Ends the lives of the variables that the statements declare.
void Tracer::destroy(ArrayRef<const Stmt *> Statements) {
  bool RunsCode = false;
  for (const Stmt *S : Statements) {
    while (isa_and_nonnull<SwitchCase, AttributedStmt>(S))
      S = isa<SwitchCase>(S) ? cast<SwitchCase>(S)->getSubStmt()
                             : withoutAttributes(S);
    if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          RunsCode |= Variable->hasLocalStorage() && mayRunCode(Variable);
  }
  if (RunsCode)
    barrier("a destructor");
}

/// Whether the text between two statements may be the start of the second in
/// another build, as an `if` or a `#pragma` is.
static bool mayOpenStatement(SourceLocation From, SourceLocation To,
                             const Source &Src) {
  const SourceManager &SM = Src.manager();
  std::vector<Word> All = Src.wordsOf(
      {SM.getExpansionRange(From).getEnd(), SM.getExpansionLoc(To)});
  bool IsOpen = false;
  for (ArrayRef<Word> Words = ArrayRef(All).drop_back(!All.empty());
       !Words.empty();) {
    ArrayRef<Word> Line = takeLine(Words);
    if (Line.front().Kind != tok::hash)
      IsOpen = !llvm::is_contained({";", "{", "}"}, Line.back().Text);
    else if (IsOpen)
      return true;
    else
      IsOpen = Line.size() > 1 && Line[1].Text == "pragma";
  }
  return IsOpen;
}

void Tracer::runLaunchHook() {
  barrier("a hook for dependent launches");
  T.Events.back().IsLaunchHook = true;
}

Step Tracer::runStep(const Stmt *S, bool IsOpaque) {
  Step Result;
  Result.Statement = S;
  Result.Events.Begin = T.Events.size();
  Result.FirstAssignment = T.Assignments.size();
  Result.FirstGeometry = T.GeometryUses.size();
  Result.FirstSite = T.Sites.size();
  if (IsOpaque)
    pinVariablesIn(S);
  IsOpaque ? runOpaque(OtherBuilds) : run(S);
  Result.Events.End = T.Events.size();
  Result.EndAssignment = T.Assignments.size();
  Result.EndGeometry = T.GeometryUses.size();
  Result.EndSite = T.Sites.size();
  return Result;
}

void Tracer::runBlock(const Stmt *Body, std::optional<ScopeId> BodyOf,
                      unsigned FirstStatement) {
  const auto *Compound = dyn_cast<CompoundStmt>(Body);
  SmallVector<const Stmt *> Statements{Body};
  if (Compound)
    Statements.assign(Compound->body_begin() + FirstStatement,
                      Compound->body_end());
  size_t Index = T.Blocks.size();
  bool IsRecorded = isInOwnBody();
  if (IsRecorded)
    T.Blocks.push_back(
        {.Scope = Current, .HasBraces = Compound != nullptr, .BodyOf = BodyOf});

  ScopeId Outer = Current;
  SourceLocation From = Body->getBeginLoc();
  std::optional<SourceLocation> MayDeclareUnseen;
  auto CrossUnseenCode = [&](SourceLocation To) {
    SourceLocation Unseen =
        Compound ? findUnseenCode({From, To}) : SourceLocation();
    if (Unseen.isInvalid())
      return false;
    if (IsRecorded)
      Here = Unseen;
    if (holdsOnlyLaunchHooks(From, To, Src)) {
      runLaunchHook();
      return false;
    }
    MayDeclareUnseen = Here;
    runOpaque(*Src.manager().getCharacterData(Unseen) == '#'
                  ? "a preprocessor directive"
                  : OtherBuilds);
    return true;
  };
  for (const Stmt *S : Statements) {
    // It is no step, as in the builds that leave it out.
    if (Compound && isLaunchHook(*S, Src)) {
      if (IsRecorded)
        Here = S->getBeginLoc();
      runLaunchHook();
      continue;
    }
    bool IsOpaque = CrossUnseenCode(S->getBeginLoc()) &&
                    !isa<DeclStmt, NullStmt>(S) &&
                    mayOpenStatement(From, S->getBeginLoc(), Src);
    From = S->getEndLoc();
    if (Compound && variationOfToken(S->getBeginLoc()) == Variation::Anything &&
        Src.userMacro(Src.wordsOf(S->getBeginLoc()).front().Text,
                      S->getBeginLoc()))
      MayDeclareUnseen = IsRecorded ? S->getBeginLoc() : Here;
    if (const auto *E = dyn_cast<Expr>(S); E && Frames.size() > 1)
      T.DiscardedByCallees.insert(E->IgnoreImplicit());
    Step Done = runStep(S, IsOpaque);
    if (IsRecorded)
      T.Blocks[Index].Steps.push_back(Done);
    else if (mayLeaveEarly(S)) // A callee's jumps leave no events.
      enter(Scope::Kind::Branch);
  }
  CrossUnseenCode(Body->getEndLoc());
  destroy(Statements);
  // Its destructor runs now, and what it has hidden comes back.
  if (MayDeclareUnseen) {
    llvm::SaveAndRestore At(Here, *MayDeclareUnseen);
    barrier(OtherBuilds);
    forgetAll();
  }
  leaveTo(Outer);
}

void Tracer::declare(const VarDecl *Variable) {
  QualType Type = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (!Variable->hasLocalStorage() || Variable->hasAttr<CUDASharedAttr>())
    return;
  const EventId First = T.Events.size();
  Value Initial = Init ? folded(Init, evaluate(Init)) : unknown(Type);
  noteDeduction(*Variable, First);
  if (Type->isReferenceType() || isTracked(Variable)) {
    bind(Variable, Initial, Init);
  } else {
    pin(Initial, "its address is kept");
    if (Frames.size() == 1)
      T.Assignments.push_back({Variable});
    if (isInOwnBody() && Init && !T.Copies.empty() &&
        T.Copies.back().Object->IgnoreImplicit() ==
            Init->IgnoreUnlessSpelledInSource())
      CopiedBy[*addressOf(Variable).Root] = T.Copies.back().Access;
    access(Event::Kind::Write, addressOf(Variable), Type);
    noteStored(addressOf(Variable), Initial, Type);
    const Variation OfType = variationOfType(Variable);
    remember(addressOf(Variable),
             OfType == Variation::Anything ||
                     (OfType != Variation::None && Type->isArrayType()) ||
                     (Init && mentions(Init, Variable))
                 ? Value()
                 : Initial,
             OfType == Variation::None || Type.isVolatileQualified()
                 ? Type
                 : Type.getUnqualifiedType());
  }
  if (mayRunCode(Variable))
    barrier("a destructor");
  if (const auto *Whole = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Part : Whole->bindings())
      if (const VarDecl *Holder = Part->getHoldingVar()) { // A call of `get`.
        llvm::SaveAndRestore Quiet(IsQuiet, true);
        declare(Holder);
      }
}

/// Converts the value to the variable's type, and assigns it.
void Tracer::bind(const VarDecl *Variable, Value Initial, const Expr *From) {
  QualType Type = Variable->getType();
  if (Type->isIntegerType() && variationOfType(Variable) != Variation::None) {
    Initial = convertToAnyWidth(Initial, Type);
    T.GenericVariables.insert(Variable);
    From = nullptr; // No text spells that conversion for every type.
  }
  if (Type->isReferenceType() && From && mayBindTemporary(Variable)) {
    pin(Initial, "its address is kept");
    access(Event::Kind::Read, Initial, Type->getPointeeType());
    Initial = unknown(Context.VoidPtrTy);
    From = nullptr;
  }
  assign(Variable, std::move(Initial), From);
}

void Tracer::runBranches(Condition Taken, const Stmt *Then, const Stmt *Else,
                         llvm::function_ref<void(const Stmt *)> RunOne) {
  Changes Changed;
  collectChanges(Then, Changed);
  collectChanges(Else, Changed);
  SmallVector<std::pair<const VarDecl *, Value>> Before;
  for (const VarDecl *Variable : Changed.keys())
    if (Variables.contains(Variable))
      Before.emplace_back(Variable, Variables[Variable]);
  auto Restore = [&] {
    for (const auto &[Variable, Known] : Before)
      assign(Variable, Known);
  };

  ScopeId Outer = Current, First = enter(Scope::Kind::Branch);
  if (!isInOwnBody())
    Taken = {};
  T.Scopes[First].Taken = Taken;
  RunOne(Then);
  leaveTo(Outer);
  llvm::DenseMap<const VarDecl *, SmallVector<Value, 2>> Choices;
  for (const auto &[Variable, Known] : Before)
    Choices[Variable] = {Variables[Variable], Known};
  if (Else) {
    Restore();
    ScopeId Second = enter(Scope::Kind::Branch);
    T.Scopes[First].Alternative = Second;
    T.Scopes[Second].Alternative = First;
    T.Scopes[Second].Taken = {Taken.Test, !Taken.Outcome};
    RunOne(Else);
    leaveTo(Outer);
    for (auto &[Variable, Each] : Choices)
      Each.back() = Variables[Variable];
  }
  // Code that is not followed may have replaced a pointer.
  for (const auto &[Variable, Known] : Before)
    Changed[Variable].IsReplaced |=
        llvm::any_of(Choices[Variable],
                     [&](const Value &V) { return V.Root != Known.Root; });
  for (const auto &[Variable, How] : Changed) {
    forget(Variable, How);
    // Without an `else`, a change is the exception.
    if (Choices.contains(Variable))
      oneOf(Variables[Variable],
            Else ? Choices[Variable]
                 : llvm::to_vector<2>(llvm::reverse(Choices[Variable])));
  }
}

void Tracer::runSwitch(const SwitchStmt *Switch) {
  const auto *Body = dyn_cast<CompoundStmt>(Switch->getBody());
  unsigned Labels = 0, PlainLabels = 0;
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase())
    ++Labels;
  if (Body)
    for (const Stmt *S : Body->body())
      for (; isa<SwitchCase>(S); S = cast<SwitchCase>(S)->getSubStmt())
        ++PlainLabels;
  if (!Body || Labels != PlainLabels || hiddenChangesIn(Body))
    return runOpaque("a switch");

  run(Switch->getInit());
  run(Switch->getConditionVariableDeclStmt());
  run(Switch->getCond());
  Changes Changed;
  collectChanges(Body, Changed);
  auto ForgetChanged = [&] {
    for (const auto &[Variable, How] : Changed)
      forget(Variable, How);
  };
  ScopeId Outer = Current;
  llvm::SaveAndRestore Break(BreakScope, enter(Scope::Kind::Branch));
  for (const Stmt *S : Body->body()) {
    // What precedes a label need not have run.
    for (; isa<SwitchCase>(S); S = cast<SwitchCase>(S)->getSubStmt()) {
      ForgetChanged();
      leaveTo(BreakScope);
      enter(Scope::Kind::Branch);
    }
    // No declaration may be jumped over, so each statement needs its own
    // braces.
    if (isa<DeclStmt>(S))
      run(S);
    else
      runBlock(S);
    if (!isInOwnBody() && mayLeaveEarly(S))
      enter(Scope::Kind::Branch);
  }
  destroy(SmallVector<const Stmt *>(Body->body()));
  leaveTo(Outer);
  ForgetChanged();
}

void Tracer::runJump(const Stmt *S) {
  if (const auto *Return = dyn_cast<ReturnStmt>(S);
      Return && Return->getRetValue()) {
    Value Result = evaluate(Return->getRetValue());
    if (Frames.size() == 1)
      pin(Result, "its address is returned");
    Frames.back().Returned.push_back(Result);
  }
  if (Frames.size() > 1)
    return;
  bool IsReturn = isa<ReturnStmt>(S), IsBreak = isa<BreakStmt>(S);
  T.Events.push_back({.What = Event::Kind::Exit,
                      .Scope = Current,
                      .Leaves = IsReturn  ? 0
                                : IsBreak ? BreakScope
                                          : ContinueScope,
                      .Loc = S->getBeginLoc(),
                      .Description = IsReturn  ? "a return"
                                     : IsBreak ? "a break"
                                               : "a continue",
                      .IsContinue = !IsReturn && !IsBreak});
}

} // namespace cuda_vectorize
