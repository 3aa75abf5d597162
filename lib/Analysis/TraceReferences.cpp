// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the copies that another variant may make references, and the reverse.

#include "Overloads.h"
#include "Tracer.h"

using namespace clang;

namespace cuda_vectorize {

/// What an argument or initializer is a copy of.
static const Expr *sourceOf(const Expr *E) {
  E = E->IgnoreUnlessSpelledInSource();
  const auto *Copy = dyn_cast<CXXConstructExpr>(E);
  const auto *List = dyn_cast<InitListExpr>(E);
  if (Copy && Copy->getNumArgs() == 1 && Copy->getConstructor()->isTrivial())
    return sourceOf(Copy->getArg(0));
  return List && List->getNumInits() == 1 ? sourceOf(List->getInit(0)) : E;
}

/// Whether its type is deduced, or has the same name as its initializer's.
static bool takesInitializersType(const VarDecl &Variable) {
  auto NameOf = [](QualType Type) -> const void * {
    if (const auto *Argument = dyn_cast<SubstTemplateTypeParmType>(Type))
      return Argument->getReplacedParameter();
    return Type.getTypePtr();
  };
  QualType Own = Variable.getType().getNonReferenceType();
  return Own->getContainedAutoType() ||
         (!isa<BuiltinType>(Own) &&
          NameOf(Own) == NameOf(sourceOf(Variable.getInit())->getType()));
}

/// Whether a local that is a copy here may be a reference in another variant.
bool Tracer::mayBeReference(const VarDecl *Variable) const {
  if (!Variable || !Variable->isLocalVarDecl() || !Variable->hasInit() ||
      Variable->getType()->isReferenceType() ||
      Variable->getInit()->isInstantiationDependent() ||
      !sourceOf(Variable->getInit())->isGLValue() ||
      variationOfType(Variable) != Variation::Anything)
    return false;
  return findUnseenCode({Variable->getBeginLoc(), Variable->getLocation()})
             .isValid() ||
         (!isa<PointerType>(Variable->getType()) &&
          !takesInitializersType(*Variable));
}

/// Whether a local reference may stand for a copy in another variant.
bool Tracer::mayBindTemporary(const VarDecl *Reference) const {
  Variation Own = variationOfType(Reference);
  return Own == Variation::Anything ||
         (Reference->getType()->getPointeeType().isConstQualified() &&
          std::max(Own, variationOfType(Reference->getInit())) !=
              Variation::None &&
          !takesInitializersType(*Reference));
}

/// Whether another variant may pass by reference what is passed by value here.
bool Tracer::mayTakeReferences(const Call &C) const {
  if (!C.Callee)
    return variationOfType(cast<CallExpr>(C.Written)->getCallee()) !=
           Variation::None;
  if (C.Callee->isTrivial() || isInNamespace(C.Callee, "cuvec"))
    return false;
  Resolution Reached = resolve(C);
  // A reference takes a converted copy only while the types differ.
  if (!isFromToolchain(*C.Callee) &&
      llvm::any_of(C.Arguments,
                   [&](const Argument &Each) {
                     const Expr *Given = sourceOf(Each.Written);
                     return isa<MaterializeTemporaryExpr>(Each.Written) &&
                            Given->isGLValue() &&
                            std::max(variationOfType(Given),
                                     variationOfCallee(C)) != Variation::None;
                   }) &&
      !onlyComputes(*C.Callee, Src))
    return true;
  const FunctionDecl *Pattern = C.Callee->getTemplateInstantiationPattern();
  return Reached == Resolution::Unknown ||
         llvm::any_of(llvm::zip(C.Callee->parameters(),
                                (Pattern ? Pattern : C.Callee)->parameters()),
                      [&](const auto &Pair) {
                        auto [Actual, Written] = Pair;
                        QualType Type = Written->getType();
                        return !Type->isReferenceType() &&
                               (Frames.back().Others->ofTypeOf(*Actual) ==
                                    Variation::Anything ||
                                (Reached == Resolution::SameText &&
                                 Type->isDependentType() &&
                                 !Type->isPointerType() &&
                                 mayBeAnotherClass(Type, Actual->getType())));
                      });
}

/// Adds an lvalue, and those that it is a part or a choice of.
static void addLValues(const Expr *E, SmallVectorImpl<const Expr *> &Found) {
  const auto *Cast = dyn_cast_or_null<CastExpr>(E);
  if (!E || (!E->isGLValue() &&
             !(Cast && Cast->getCastKind() == CK_ArrayToPointerDecay)))
    return;
  Found.push_back(E);
  for (const Stmt *Child : E->children())
    addLValues(dyn_cast_or_null<Expr>(Child), Found);
}

SmallVector<const Expr *> Tracer::findLent(const Stmt *S) const {
  SmallVector<const Expr *> Found;
  const auto *E = dyn_cast<Expr>(S);
  if (!Frames.back().Others || (E && E->isInstantiationDependent()))
    return Found;
  // A use of such a local is a use of what it may refer to.
  if (isa<DeclRefExpr>(S) && mayBeReference(variableOf(E)))
    return {E};
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    for (const Decl *Each : Declaration->decls())
      if (const auto *Local = dyn_cast<VarDecl>(Each); mayBeReference(Local))
        addLValues(sourceOf(Local->getInit()), Found);
  if (!isa<CallExpr, CXXConstructExpr>(S))
    return Found;

  const auto *Construct = dyn_cast<CXXConstructExpr>(S);
  Call C{.Written = E,
         .Callee = Construct ? Construct->getConstructor()
                             : cast<CallExpr>(S)->getDirectCallee()};
  for (const Expr *Each :
       Construct ? Construct->arguments() : cast<CallExpr>(S)->arguments()) {
    C.Arguments.push_back({Each});
    if (Each->isPRValue() || Each->getType().isConstQualified())
      addLValues(sourceOf(Each), Found);
  }
  if (!Found.empty() && !mayTakeReferences(C))
    Found.clear();
  return Found;
}

/// Whether it names a variable by which an address may change.
bool Tracer::isChangeable(const Expr *LValue) {
  return isa<DeclRefExpr>(LValue) && !LValue->getType().isConstQualified() &&
         !LValue->getType()->isRealFloatingType();
}

bool Tracer::noteLent(ArrayRef<const Expr *> LValues) {
  Lent.insert_range(LValues);
  bool MayAssign = false;
  for (const Expr *Each : llvm::make_filter_range(LValues, isChangeable)) {
    MayAssign = true;
    if (const VarDecl *Variable = variableOf(Each))
      LentVariables.insert(Variable);
  }
  return MayAssign;
}

} // namespace cuda_vectorize
