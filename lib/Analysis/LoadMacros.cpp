// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Lists what takes only the value of a load. Anything else may bind to it.

#include "LoadMacros.h"
#include "SkippedDeclarations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "clang/AST/ParentMap.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuda_vectorize {

static bool holdsCopy(QualType Declared) {
  const AutoType *Deduced = Declared->getContainedAutoType();
  return !Declared->isReferenceType() && !Declared->getAs<DecltypeType>() &&
         !(Deduced && Deduced->isDecltypeAuto());
}

static bool takesValues(const FunctionDecl *Callee, const Source &Src) {
  if (!Callee)
    return false;
  // As `std::max` does, it may hand the reference back.
  if (isFromToolchain(*Callee))
    return roleOf(*Callee) == LibraryRole::Arithmetic &&
           (!Callee->getReturnType()->isReferenceType() ||
            Callee->isOverloadedOperator());
  return !Src.buildsAt(Callee->getLocation()).mayPreferVariable(*Callee) &&
         llvm::all_of(Callee->parameters(), [](const ParmVarDecl *Each) {
           return holdsCopy(Each->getType());
         });
}

static bool isOnlyCopied(const Expr *E, const FunctionDecl &Function,
                         const ParentMap &Parents, const Source &Src) {
  const Stmt *Taker = Parents.getParent(E);
  if (!Taker)
    return false;
  const auto *Member = dyn_cast<MemberExpr>(Taker);
  const auto *Cast = dyn_cast<CastExpr>(Taker);
  const auto *Op = dyn_cast<BinaryOperator>(Taker);
  if (isa<ParenExpr, MaterializeTemporaryExpr, FullExpr, ConditionalOperator>(
          Taker) ||
      Member || (Op && Op->isCommaOp()) ||
      (Cast && (Cast->isGLValue() || (isa<ImplicitCastExpr>(Cast) &&
                                      Cast->getCastKind() == CK_NoOp))))
    return isOnlyCopied(cast<Expr>(Taker), Function, Parents, Src);
  // An overload may take the element without that conversion.
  if (isa<ImplicitCastExpr>(Taker))
    return !isa_and_nonnull<CallExpr, CXXConstructExpr,
                            MaterializeTemporaryExpr>(
               Parents.getParent(Taker)) ||
           isOnlyCopied(Cast, Function, Parents, Src);
  if (const auto *Call = dyn_cast<CallExpr>(Taker))
    return takesValues(Call->getDirectCallee(), Src);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Taker))
    return Made->getConstructor()->isTrivial()
               ? isOnlyCopied(Made, Function, Parents, Src)
               : takesValues(Made->getConstructor(), Src);
  if (const auto *Declaration = dyn_cast<DeclStmt>(Taker))
    return llvm::all_of(Declaration->decls(), [](const Decl *Each) {
      return isa<VarDecl>(Each) && holdsCopy(cast<VarDecl>(Each)->getType());
    });
  if (isa<ReturnStmt>(Taker))
    return holdsCopy(Function.getDeclaredReturnType());
  const auto *Sign = dyn_cast<UnaryOperator>(Taker);
  return Op || Cast || (Sign && Sign->isArithmeticOp()) ||
         isa<ArraySubscriptExpr, IfStmt>(Taker);
}

bool isLoadMacro(const Stmt &E, const Source &Src) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !E.getBeginLoc().isMacroID() || !Callee->getIdentifier() ||
      Callee->getName() != "__ldg")
    return false;
  // The use may itself be an argument of other macros.
  const SourceManager &SM = Src.manager();
  SourceLocation Name = E.getBeginLoc();
  while (SM.isMacroArgExpansion(Name))
    Name = SM.getImmediateSpellingLoc(Name);
  return Name.isMacroID() &&
         Src.skipped().wrapsLoad(Lexer::getImmediateMacroName(
             Name, SM, Src.context().getLangOpts()));
}

bool mayBindElement(const Expr &E, const FunctionDecl &Function,
                    const Source &Src) {
  // A class may convert to one pointer, and have an `operator*` for another.
  return isLoadMacro(E, Src) &&
         (cast<CallExpr>(E)
              .getArg(0)
              ->IgnoreUnlessSpelledInSource()
              ->getType()
              ->isRecordType() ||
          !isOnlyCopied(&E, Function, ParentMap(Function.getBody()), Src));
}

} // namespace cuda_vectorize
