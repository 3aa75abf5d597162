// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads every arm of a text, and a template as it is written.

#include "UntakenBranches.h"
#include "Formulas.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Analysis/Templates.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace cuda_vectorize {

static const FunctionDecl &writtenFormOf(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern ? *Pattern : Function;
}

static bool hasUnseenCode(const Stmt &Body, const Source &Src) {
  return Src.buildsAt(Body.getBeginLoc())
      .findUnseenCode(Body.getSourceRange())
      .isValid();
}

static bool isConstexprIf(const Stmt *S) {
  return isa<IfStmt>(S) && cast<IfStmt>(S)->isConstexpr();
}

/// Whether it is a call whose callee only an instantiation looks up.
static bool hasOpenCallee(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && !Call->getDirectCallee() &&
         !isa<OverloadExpr>(Call->getCallee()->IgnoreParens());
}

namespace {

class StateFinder {
public:
  explicit StateFinder(const Source &Src) : Src(Src) {}

  /// `Within` is the callee whose text it is. That one's own variables hold
  /// nothing but what it was given.
  bool finds(const Stmt *S, const FunctionDecl *Within = nullptr) {
    if (!S || isa<UnaryExprOrTypeTraitExpr, ConstantExpr>(S))
      return false;
    if (isa<CXXThisExpr>(S))
      return !Within;
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
      return finds(Default->getExpr(), Within);
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
      return finds(Default->getExpr(), Within);
    const auto *Made = dyn_cast<CXXConstructExpr>(S);
    const auto *Member = dyn_cast<MemberExpr>(S);
    if (const auto *Lookup = dyn_cast<OverloadExpr>(S))
      if (llvm::any_of(Lookup->decls(),
                       [&](const Decl *Each) { return findsIn(Each, Within); }))
        return true;
    if (findsIn(Made ? Made->getConstructor() : namedBy(S), Within))
      return true;
    // A static member has no use for its object.
    return !(Member && !Member->getMemberDecl()->isCXXInstanceMember()) &&
           llvm::any_of(S->children(),
                        [&](const Stmt *Part) { return finds(Part, Within); });
  }

private:
  bool findsIn(const Decl *Named, const FunctionDecl *Within) {
    if (!Named)
      return false;
    if (const FunctionDecl *Function = Named->getAsFunction())
      return findsInCallee(*Function);
    if (!isa<VarDecl, BindingDecl>(Named) ||
        (Within && Within->Encloses(Named->getDeclContext())))
      return false;
    const auto *Variable = dyn_cast<VarDecl>(Named);
    if (!Variable || Variable->isConstexpr())
      return !Variable;
    return !isPlainConstant(*Variable) ||
           (Visited.insert(Variable).second &&
            finds(Variable->getAnyInitializer()));
  }

  bool findsInCallee(const FunctionDecl &Callee) {
    if (!Callee.isConstexpr())
      return !Callee.getBuiltinID() ||
             !Src.context().BuiltinInfo.isConstantEvaluated(
                 Callee.getBuiltinID());
    if (isFromToolchain(Callee) || !Visited.insert(&Callee).second)
      return false;
    const FunctionDecl *Own = Callee.getDefinition(),
                       *Written = writtenFormOf(Callee).getDefinition();
    if (!Written || !Written->getBody() ||
        (hasUnseenCode(*Written->getBody(), Src) &&
         !isFormulaInAllBuilds(Callee, Src)))
      return true;
    // An instantiation lacks the branches that it discards, or all of its text.
    auto FindsInWritten = [&](const Stmt *S) {
      return finds(S, Written) || anyNode(S, hasOpenCallee);
    };
    if (!Own)
      return FindsInWritten(Written->getBody());
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Own);
    return finds(Own->getBody(), Own) ||
           anyNode(Written->getBody(),
                   [&](const Stmt *S) {
                     return isConstexprIf(S) && FindsInWritten(S);
                   }) ||
           (Constructor && llvm::any_of(Constructor->inits(),
                                        [&](const CXXCtorInitializer *Each) {
                                          return finds(Each->getInit(), Own);
                                        }));
  }

  const Source &Src;
  llvm::SmallPtrSet<const Decl *, 8> Visited;
};

} // namespace

bool mayStopBeingConstant(const Expr &Constant, const Source &Src) {
  return StateFinder(Src).finds(&Constant);
}

static bool choosesKindOfResult(const FunctionDecl &Function, const Source &Src,
                                unsigned Depth) {
  constexpr unsigned DeepestCall = 8;
  if (isFromToolchain(Function))
    return false;
  const FunctionDecl &Written = writtenFormOf(Function);
  const QualType Result = Written.getDeclaredReturnType();
  const AutoType *Deduced = Result->getContainedAutoType();
  if (!Deduced && !isa<DecltypeType>(Result))
    return Result->isDependentType() && maySelectNonNumber(Result);
  if (Depth == DeepestCall || !Function.getBody())
    return true;
  const bool KeepsReferences = !Deduced || Deduced->isDecltypeAuto();
  auto Chooses = [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return isConstexprIf(S) ||
           (KeepsReferences && isa<ConditionalOperator>(S)) ||
           (Call && Call->getDirectCallee() &&
            choosesKindOfResult(*Call->getDirectCallee(), Src, Depth + 1));
  };
  return (hasUnseenCode(*Function.getBody(), Src) ||
          anyNode(Function.getBody(), Chooses)) &&
         (KeepsReferences || !isFormulaInAllBuilds(Function, Src));
}

bool choosesKindOfResult(const FunctionDecl &Function, const Source &Src) {
  return choosesKindOfResult(Function, Src, 0);
}

} // namespace cuda_vectorize
