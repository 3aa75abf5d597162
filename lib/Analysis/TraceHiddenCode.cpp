// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces the macros, assertions and `if constexpr` statements for which
/// another variant may have other code.

#include "LoadMacros.h"
#include "Tracer.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

/// Whether the macro is a library's, as `assert` is, with no assignment in it.
bool Tracer::leavesVariablesAlone(const Stmt *S) const {
  std::vector<Word> Use = Src.wordsOf(S->getBeginLoc());
  const MacroInfo *Macro = Src.manager().isInSystemMacro(S->getBeginLoc())
                               ? Src.macroNamed(Use.front().Text)
                               : nullptr;
  return Macro && !Src.isInProject(Macro->getDefinitionLoc()) &&
         llvm::none_of(Use, [](const Word &Each) {
           return llvm::is_contained({"++", "--"}, Each.Text) ||
                  (Each.Text.ends_with("=") &&
                   !llvm::is_contained({"==", "!=", "<=", ">="}, Each.Text));
         });
}

/// Whether the name is the index, or a parameter on which no operator calls
/// anything.
bool Tracer::namesPlainValue(StringRef Name) const {
  const FunctionDecl &Function = *Frames.back().Function;
  bool IsFound = false, IsPlain = true;
  auto Weigh = [&](const VarDecl *Each, bool MayBeNamed) {
    if (!Each || Each->getNameAsString() != Name)
      return;
    IsFound = true;
    IsPlain &= MayBeNamed && variationOfType(Each) != Variation::Anything &&
               Each->getType()->getPointeeOrArrayElementType()->isBuiltinType();
  };
  for (const ParmVarDecl *Each : Function.parameters())
    Weigh(Each, /*MayBeNamed=*/true);
  forEachNode(Function.getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        Weigh(dyn_cast<VarDecl>(D), D == Opts.ThreadIndex);
  });
  return IsFound && IsPlain;
}

/// Whether it is an `assert` of which no build calls anything, or asks for the
/// thread's position.
bool Tracer::isPlainAssertion(const Stmt *S) const {
  const std::vector<Word> Use = Src.wordsOf(S->getBeginLoc());
  if (Use.front().Text != "assert")
    return false;
  // With NDEBUG, only the words tell what another build asserts.
  if (!anyNode(S, [&](const Stmt *Part) {
        return Src.manager().isMacroArgExpansion(Part->getBeginLoc());
      }))
    return llvm::all_of(llvm::drop_begin(Use), [&](const Word &Each) {
      return Each.Kind != tok::raw_identifier ||
             llvm::is_contained({"sizeof", "nullptr", "true", "false"},
                                Each.Text) ||
             (!Src.userMacro(Each.Text, S->getBeginLoc()) &&
              namesPlainValue(Each.Text));
    });
  for (auto [Each, Next] :
       llvm::zip(llvm::drop_begin(Use), llvm::drop_begin(Use, 2)))
    if (Each.Kind == tok::raw_identifier &&
        ((Next.Kind == tok::l_paren && Each.Text != "sizeof") ||
         Each.Text.ends_with("Idx") || Each.Text == "gridDim" ||
         Src.userMacro(Each.Text, S->getBeginLoc())))
      return false;
  return !anyNode(S, [](const Stmt *Part) {
    const auto *Call = dyn_cast<CallExpr>(Part);
    const auto *Construct = dyn_cast<CXXConstructExpr>(Part);
    const FunctionDecl *Callee = Call        ? Call->getDirectCallee()
                                 : Construct ? Construct->getConstructor()
                                             : nullptr;
    return isa<LambdaExpr>(Part) ||
           ((Call || Construct) && !(Callee && isFromToolchain(*Callee)));
  });
}

void Tracer::runLibraryMacro(const Stmt *S) {
  pinVariablesIn(S);
  barrier(OtherBuilds);
  T.Events.back().IsAssertion = isPlainAssertion(S);
}

/// Whether a branch of the template's `if`, which no instantiation need have,
/// could not stand in a lambda.
static bool mayNeedItsPlace(const IfStmt &If, const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern && anyNode(Pattern->getBody(), [&](const Stmt *S) {
           return isa<IfStmt>(S) && S->getBeginLoc() == If.getBeginLoc() &&
                  anyNode(S, [](const Stmt *Part) {
                    return isa<BreakStmt, ContinueStmt, SwitchCase>(Part) ||
                           isa_and_nonnull<BindingDecl>(namedBy(Part));
                  });
         });
}

bool Tracer::isSettled(const IfStmt &If) const {
  const Frame &In = Frames.back();
  // A rewrite that moves accesses would not reach those of a discarded branch.
  return If.isConstexpr() && In.Arguments == Variation::None &&
         (Frames.size() > 1 ||
          (Opts.FollowsLanes && !mayNeedItsPlace(If, *In.Function))) &&
         (!In.Others || In.Others->ofValue(*If.getCond()) == Variation::None) &&
         If.getNondiscardedCase(Context);
}

std::optional<Tracer::Reach> Tracer::hiddenChangesIn(const Stmt *Root) const {
  if (findUnseenCode(Root->getSourceRange()).isValid())
    return Reach::All;
  std::optional<Reach> Found;
  for (SmallVector<const Stmt *> Pending{Root}; !Pending.empty();) {
    const Stmt *S = Pending.pop_back_val();
    const auto *If = dyn_cast_or_null<IfStmt>(S);
    const auto *E = dyn_cast_or_null<Expr>(S);
    if (!S)
      continue;
    Variation Own = variationOfToken(E ? E->getExprLoc() : S->getBeginLoc());
    if (Own != Variation::None && leavesVariablesAlone(S))
      continue;
    const Expr *Target = assignedBy(S);
    if ((If && (If->isConstexpr() || If->isConsteval()) && !isSettled(*If)) ||
        Own == Variation::Anything ||
        (Own != Variation::None &&
         (E ? Target || E->getType()->isVoidType() : !isa<DeclStmt>(S))) ||
        (Target && variationOfToken(Target->getExprLoc()) != Variation::None))
      return Reach::All;
    if (!Found && llvm::any_of(findLent(S), isChangeable))
      Found = Reach::Lent;
    llvm::append_range(Pending, S->children());
  }
  return Found;
}

/// The integer parameter that a macro yields, if its use and its definitions
/// name nothing else but macros.
static const VarDecl *onlyParameterOf(const Expr &Use, const Source &Src) {
  const VarDecl *Only = Use.isPRValue() ? variableOf(&Use) : nullptr;
  if (!isa_and_nonnull<ParmVarDecl>(Only) ||
      !Only->getType()->isIntegerType() || !Use.getType()->isIntegerType() ||
      !Src.spanOf(Use.getSourceRange()))
    return nullptr;
  const llvm::StringSet<> Words =
      Src.buildsAt(Use.getBeginLoc()).wordsBehind(Use.getSourceRange());
  return llvm::all_of(Words.keys(),
                      [&](StringRef Each) {
                        return Each == Only->getName() ||
                               Src.userMacro(Each, Use.getBeginLoc());
                      })
             ? Only
             : nullptr;
}

/// Nothing unless another build's macro may give `E` another form.
std::optional<Value> Tracer::evaluateConfigurableMacro(const Expr *E) {
  Variation Own = variationOfToken(E->getExprLoc());
  if (const ValueDecl *Named = namedBy(E->IgnoreParenImpCasts());
      (isa_and_nonnull<VarDecl, EnumConstantDecl>(Named) &&
       Frames.back().Others && Frames.back().Others->mayBecomeCode(*Named)) ||
      mayBindElement(*E, *Frames.back().Function, Src)) {
    pinVariablesIn(E);
    runOpaque(OtherBuilds);
    return unknownFor(E);
  }
  // A macro that only names the callee or the type is for those to judge.
  if (Own == Variation::None ||
      (isa<CallExpr, CXXConstructExpr, ExplicitCastExpr>(
           E->IgnoreUnlessSpelledInSource()) &&
       variationOfToken(E->getEndLoc()) == Variation::None &&
       !isa<CXXOperatorCallExpr, CStyleCastExpr>(
           E->IgnoreUnlessSpelledInSource())))
    return std::nullopt;
  bool NamesVariable = anyNode(E, [&](const Stmt *S) {
    const VarDecl *Named =
        isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
    const auto *Call = dyn_cast<CallExpr>(S);
    return (Named && !isPlainConstant(*Named)) || !geometryNameOf(S).empty() ||
           (Call && !(Call->getDirectCallee() &&
                      Call->getDirectCallee()->isConstexpr()));
  });
  if (Own == Variation::Values && E->isPRValue() && !NamesVariable &&
      E->isIntegerConstantExpr(Context))
    if (std::optional<Value> Constant = evaluateConstant(E))
      return Constant;
  // Each build makes of that parameter, and of constants, what it will.
  if (const VarDecl *Only =
          Own == Variation::Values ? onlyParameterOf(*E, Src) : nullptr;
      Only && Variables.contains(Only) && !T.Escaped.contains(Only) &&
      !hiddenChangesIn(E))
    if (const std::optional<SymbolId> Given = Variables[Only].Sum.asSymbol();
        Given && T.Symbols[*Given].Origin == Only) {
      Symbol Facts = T.Symbols.derivedFrom({Polynomial::of(*Given)});
      Facts.IsNarrow = true;
      return valueFor(E->getType(), std::move(Facts));
    }
  if (leavesVariablesAlone(E) && Own == Variation::Anything) {
    runLibraryMacro(E);
  } else if (Own == Variation::Anything || hiddenChangesIn(E)) {
    runOpaque(OtherBuilds);
  } else {
    // It only computes, here and elsewhere; but maybe not from all of this, and
    // maybe along another axis.
    if (anyNode(E, [](const Stmt *S) { return !geometryNameOf(S).empty(); }))
      noteEachAxis();
    llvm::SaveAndRestore Quiet(IsQuiet, true);
    Value Here = dispatch(E);
    pinVariablesIn(E);
    if (Here.Variable)
      forgetAll();
    if (E->isPRValue())
      return unknownLike(Here, E->getType());
  }
  return unknownFor(E);
}

/// Pins the caller's sites that a callee's expression can reach.
void Tracer::pinVariablesIn(const Stmt *Root) {
  forEachNode(Root, [&](const Stmt *S) {
    const VarDecl *Named =
        isa<DeclRefExpr>(S) ? variableOf(cast<Expr>(S)) : nullptr;
    if (isa<CXXThisExpr>(S))
      pin(Frames.back().This, UsedByMacro);
    else if (Variables.contains(Named))
      pin(Variables[Named], UsedByMacro);
  });
}

} // namespace cuda_vectorize
