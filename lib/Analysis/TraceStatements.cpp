// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces statements other than loops.

#include "Tracer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

static constexpr StringRef OtherBuilds =
    "code that other builds compile differently";

void Tracer::runOpaque(const Stmt *S, StringRef Description) {
  barrier(Description);
  MayLeakPointers = true;
  if (Frames.size() > 1) {
    pin(Frames.back().This, "a callee uses it in ways that are not followed");
    if (anyNode(S, llvm::IsaPred<ReturnStmt>))
      Frames.back().Returned.resize(2);
  }
  forgetAll();
}

/// Whether a directive stands anywhere but between the statements of a block.
bool Tracer::hasDirectiveInside(const Stmt *S) const {
  if (isa<CompoundStmt>(S) || !Src.isInProject(S->getBeginLoc()) ||
      Src.findDirective(S->getSourceRange()).isInvalid())
    return false;
  if (isa<Expr, DeclStmt, ReturnStmt>(S))
    return true;
  SourceLocation From = S->getBeginLoc();
  for (const Stmt *Child : S->children()) {
    if (!Child || isa<Expr, DeclStmt>(Child))
      continue;
    if (Src.findDirective({From, Child->getBeginLoc()}).isValid())
      return true;
    From = Child->getEndLoc();
  }
  return Src.findDirective({From, S->getEndLoc()}).isValid();
}

void Tracer::run(const Stmt *S) {
  if (!S)
    return;
  if (isInOwnBody())
    Here = S->getBeginLoc();
  if (hasDirectiveInside(S))
    return runOpaque(S, OtherBuilds);
  // As `assert` does, it may expand to anything in another build.
  const auto *Empty = dyn_cast<NullStmt>(S);
  bool IsConfigurable = (Empty && Empty->hasLeadingEmptyMacro()) ||
                        (comesFromConfigurableMacro(S->getBeginLoc()) &&
                         comesFromConfigurableMacro(S->getEndLoc()));
  if (IsConfigurable && Src.isInProject(S->getBeginLoc())) {
    barrier(OtherBuilds);
    llvm::SaveAndRestore Quiet(IsQuiet, true);
    if (const auto *E = dyn_cast<Expr>(S))
      evaluate(E);
    else if (!Empty)
      runOpaque(S, OtherBuilds);
    return;
  }

  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (isa<CompoundStmt>(S)) {
    runBlock(S);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    run(If->getInit());
    run(If->getConditionVariableDeclStmt());
    run(If->getCond());
    // An instantiation lacks the branch that it discards.
    if (If->isConstexpr())
      runOpaque(S, "an 'if constexpr'");
    runBranches(If->getThen(), If->getElse(),
                [&](const Stmt *Branch) { runBlock(Branch); });
    if (If->isConstexpr())
      runOpaque(S, "an 'if constexpr'");
  } else if (const auto *For = dyn_cast<ForStmt>(S);
             For && !For->getConditionVariable()) {
    runInHeader(For->getInit());
    runLoop(S, For->getCond(), For->getInc(), For->getBody());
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
  } else if (isa<AsmStmt>(S) && Frames.size() == 1 && !anyNode(S, assignedBy)) {
    // Its outputs count as escaped, so no tracked variable changes.
    barrier("an asm statement");
    MayLeakPointers = true;
  } else if (!Empty) {
    runOpaque(S, isa<AsmStmt>(S) ? "an asm statement"
                                 : "a statement that is not followed");
  }
}

static bool hasDestructor(const Stmt *S) {
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  return Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
           const auto *Variable = dyn_cast<VarDecl>(D);
           return Variable && Variable->needsDestruction(D->getASTContext());
         });
}

Step Tracer::runStep(const Stmt *S) {
  Step Result;
  Result.Statement = S;
  Result.Events.Begin = T.Events.size();
  Result.FirstAssignment = T.Assignments.size();
  Result.FirstSite = T.Sites.size();
  run(S);
  Result.Events.End = T.Events.size();
  Result.EndAssignment = T.Assignments.size();
  Result.EndSite = T.Sites.size();

  auto IsStringified = [&](const Stmt *Node) {
    return isa<StringLiteral>(Node) &&
           Src.manager().isWrittenInScratchSpace(
               Src.manager().getSpellingLoc(Node->getBeginLoc()));
  };
  if (S->getBeginLoc().isMacroID() && anyNode(S, IsStringified))
    for (SiteId Id : llvm::seq(Result.FirstSite, Result.EndSite))
      T.Sites[Id].PinnedBy = "a macro turns its text into a string";
  return Result;
}

void Tracer::runBlock(const Stmt *Body, std::optional<ScopeId> BodyOf) {
  const auto *Compound = dyn_cast<CompoundStmt>(Body);
  SmallVector<const Stmt *> Statements{Body};
  if (Compound)
    Statements.assign(Compound->body_begin(), Compound->body_end());
  size_t Index = T.Blocks.size();
  bool IsRecorded = isInOwnBody();
  if (IsRecorded)
    T.Blocks.push_back(
        {.Scope = Current, .HasBraces = Compound != nullptr, .BodyOf = BodyOf});

  ScopeId Outer = Current;
  SourceLocation From = Body->getBeginLoc();
  auto CrossDirectives = [&](SourceLocation To) {
    if (!Compound || !Src.isInProject(From))
      return;
    SourceLocation Directive = Src.findDirective({From, To});
    if (Directive.isInvalid())
      return;
    if (IsRecorded)
      Here = Directive;
    runOpaque(nullptr, "a preprocessor directive");
    if (Frames.size() > 1)
      Frames.back().Returned.resize(2);
  };
  for (const Stmt *S : Statements) {
    CrossDirectives(S->getBeginLoc());
    From = S->getEndLoc();
    Step Done = runStep(S);
    if (IsRecorded)
      T.Blocks[Index].Steps.push_back(Done);
    else if (mayLeaveEarly(S)) // A callee's jumps leave no events.
      enter(Scope::Kind::Branch);
  }
  CrossDirectives(Body->getEndLoc());
  if (llvm::any_of(Statements, hasDestructor))
    barrier("a destructor");
  leaveTo(Outer);
}

void Tracer::declare(const VarDecl *Variable) {
  QualType Type = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (!Variable->hasLocalStorage() || Variable->hasAttr<CUDASharedAttr>())
    return;
  Value Initial = Init ? evaluate(Init) : unknown(Type);
  if (Type->isReferenceType() || isTracked(Variable))
    return assign(Variable, Initial, Init);
  pin(Initial, "its address is kept");
  if (Frames.size() == 1)
    T.Assignments.push_back({Variable});
  access(Event::Kind::Write, addressOf(Variable), Type);
  if (Variable->needsDestruction(Context))
    barrier("a destructor");
}

void Tracer::runBranches(const Stmt *Then, const Stmt *Else,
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
  RunOne(Then);
  leaveTo(Outer);
  if (Else) {
    Restore();
    ScopeId Second = enter(Scope::Kind::Branch);
    T.Scopes[First].Alternative = Second;
    T.Scopes[Second].Alternative = First;
    RunOne(Else);
    leaveTo(Outer);
  }
  for (const auto &[Variable, How] : Changed)
    forget(Variable, How);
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
  if (!Body || Labels != PlainLabels ||
      Src.findDirective(Body->getSourceRange()).isValid())
    return runOpaque(Switch, "a switch");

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
    for (; isa<SwitchCase>(S); S = cast<SwitchCase>(S)->getSubStmt())
      ForgetChanged();
    // No declaration may be jumped over, so each statement needs its own
    // braces.
    if (isa<DeclStmt>(S))
      run(S);
    else
      runBlock(S);
  }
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
                                               : "a continue"});
}

} // namespace cuda_vectorize
