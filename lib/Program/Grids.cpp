// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges a launch's grid, and what a kernel demands of it.

#include "Grids.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"

using namespace clang;

namespace cuda_vectorize {

// Clang drops some such attributes, and another build's macro may stand for
// one.
bool hasClusters(const FunctionDecl &Kernel, const Source &Src) {
  FunctionTypeLoc Type = Kernel.getFunctionTypeLoc();
  Builds &Others = Src.buildsAt(Kernel.getLocation());
  SourceLocation Begin = Src.manager().getExpansionLoc(Kernel.getBeginLoc());
  // A dropped attribute, or an empty macro, lies outside the declaration.
  for (std::optional<Token> Before;
       (Before = Src.tokenBefore(Begin)) &&
       !Before->isOneOf(tok::semi, tok::l_brace, tok::r_brace) &&
       Src.findDirective({Before->getLocation(), Begin}).isInvalid();)
    Begin = Before->getLocation();
  llvm::StringSet<> Names = Others.wordsBehind({Begin, Kernel.getLocation()});
  if (Type && Kernel.doesThisDeclarationHaveABody())
    Names.insert_range(
        Others
            .wordsBehind({Type.getRParenLoc(), Kernel.getBody()->getBeginLoc()})
            .keys());
  return Kernel.hasAttr<CUDAClusterDimsAttr>() ||
         Names.contains("__block_size__") ||
         Names.contains("__cluster_dims__") ||
         (Names.contains("__attribute__") &&
          (Names.contains("block_size") || Names.contains("cluster_dims")));
}

/// Whether a function that is not given the variable by name may change it.
static bool isShared(const VarDecl &Variable) {
  if (!Variable.hasLocalStorage() || Variable.getType()->isReferenceType())
    return !Variable.getType().isConstQualified();
  return anyNode(
      cast<Decl>(Variable.getDeclContext())->getBody(), [&](const Stmt *S) {
        const auto *Op = dyn_cast<UnaryOperator>(S);
        const auto *Declaration = dyn_cast<DeclStmt>(S);
        const bool MakesReference =
            Declaration &&
            llvm::any_of(Declaration->decls(), [](const Decl *D) {
              return isa<VarDecl>(D) &&
                     cast<VarDecl>(D)->getType()->isReferenceType();
            });
        if (isa<InitListExpr, CallExpr, CXXConstructExpr>(S) &&
            !Variable.getType().isConstQualified() &&
            llvm::any_of(S->children(), [&](const Stmt *Given) {
              return Given &&
                     namedBy(cast<Expr>(Given)->IgnoreParens()) == &Variable;
            }))
          return true;
        return (isa<LambdaExpr>(S) || MakesReference ||
                (Op && Op->getOpcode() == UO_AddrOf)) &&
               mentions(S, &Variable);
      });
}

bool mayChangeBeforeLaunch(const CallExpr &Call, const Expr *Grid) {
  const VarDecl *Referred = variableOf(Grid->IgnoreImplicit());
  return Grid->isGLValue() && Grid->IgnoreImplicit()->isGLValue() &&
         (!Referred || isShared(*Referred) ||
          llvm::any_of(Call.arguments(), [&](const Expr *Each) {
            return Each != Grid && Each->isGLValue() &&
                   mentions(Each, Referred);
          }));
}

bool canRepeatGrid(const CallExpr &Call, const Expr *Grid, const Source &Src,
                   bool InMacro) {
  if (Src.buildsAt(Call.getBeginLoc()).ofTokensIn(Grid) != Variation::None)
    return false;
  Grid = Grid->IgnoreUnlessSpelledInSource();
  // The address of a launch's configuration.
  if (const auto *Op = dyn_cast<UnaryOperator>(Grid);
      Grid->getType()->isPointerType())
    return variableOf(Op && Op->getOpcode() == UO_AddrOf ? Op->getSubExpr()
                                                         : Grid) &&
           llvm::none_of(
               llvm::drop_begin(Call.arguments()), [](const Expr *Each) {
                 return anyNode(Each, [](const Stmt *S) {
                   const auto *Made = dyn_cast<CXXConstructExpr>(S);
                   return assignedBy(S) || isa<CallExpr>(S) ||
                          (Made && !Made->getConstructor()->isTrivial());
                 });
               });
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call);
  auto IsSteady = [&](const VarDecl *Variable) {
    auto MayChangeIt = [&](const Stmt *S) {
      const auto *Made = dyn_cast<CXXConstructExpr>(S);
      const bool RunsCode = Made ? !Made->getConstructor()->isTrivial() &&
                                       !isFromToolchain(*Made->getConstructor())
                                 : isa<CallExpr>(S);
      return assignedBy(S) ||
             (RunsCode && S != &Call && !(Launch && S == Launch->getConfig()) &&
              !Variable->getType().isConstQualified() &&
              (mentions(S, Variable) || isShared(*Variable)));
    };
    return Variable && !Variable->getType().isVolatileQualified() &&
           !anyNode(&Call, MayChangeIt);
  };
  if (!InMacro)
    return isa<IntegerLiteral>(Grid) || IsSteady(variableOf(Grid));
  return !anyNode(Grid, [&](const Stmt *S) {
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      return !isFromToolchain(*Construct->getConstructor());
    if (isa<DeclRefExpr>(S))
      return !IsSteady(variableOf(cast<Expr>(S)));
    return assignedBy(S) ||
           !isa<IntegerLiteral, BinaryOperator, ParenExpr, CastExpr,
                SubstNonTypeTemplateParmExpr, ConditionalOperator>(S);
  });
}

} // namespace cuda_vectorize
