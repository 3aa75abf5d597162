// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The variables that a lambda has from the function around it.

#include "Tracer.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cuda_vectorize {

static const VarDecl *variableOf(const LambdaCapture &Capture) {
  return Capture.capturesVariable()
             ? dyn_cast<VarDecl>(Capture.getCapturedVar())
             : nullptr;
}

/// Whether other code can change it while the lambda runs.
static bool isLent(const LambdaCapture &Capture) {
  const VarDecl *Variable = variableOf(Capture);
  return Variable && Capture.getCaptureKind() == LCK_ByRef &&
         !Variable->getType()->isReferenceType() &&
         !(Variable->getType().isConstQualified() &&
           Variable->getType()->isScalarType());
}

/// Whether its type comes from a call that may give a class elsewhere.
static bool isDeducedFromChoice(const VarDecl &Variable, unsigned Depth = 0) {
  constexpr unsigned LongestChain = 4;
  const QualType Type = Variable.getType();
  const auto *Part = dyn_cast<DecltypeType>(Type);
  const Expr *From = Part ? Part->getUnderlyingExpr()
                     : Type->getContainedDeducedType() ? Variable.getInit()
                                                       : nullptr;
  return From && (Depth == LongestChain || hasChosenCall(From) ||
                  anyNode(From, [&](const Stmt *S) {
                    const auto *Other = dyn_cast_or_null<VarDecl>(namedBy(S));
                    return Other && isDeducedFromChoice(*Other, Depth + 1);
                  }));
}

void Tracer::noteCaptures(const LambdaExpr &Lambda) {
  for (const LambdaCapture &Each : Lambda.captures()) {
    const VarDecl *Variable = variableOf(Each);
    const auto *Known = Variables.find(Variable);
    if (Known != Variables.end())
      noteGuess(*Variable, Known->second);
    else if (const Evaluation *Start =
                 Variable ? T.evaluationOf(Variable->getInit()) : nullptr)
      noteGuess(*Variable, Start->Result);
  }
}

/// What a lambda or a functor copied is much like a parameter. So is a scalar
/// that it has by reference, as long as nothing can assign that.
void Tracer::bindCaptures() {
  if (Opts.OwnsThis)
    for (const FieldDecl *Field :
         cast<CXXMethodDecl>(T.Function)->getParent()->fields())
      if (const QualType Type = Field->getType();
          Type->isScalarType() && !Type.isVolatileQualified())
        OwnFields[Field] =
            valueFor(Type, {.IsIncoming = true, .Likely = Guesses::uniform()});
  if (!isLambdaCallOperator(T.Function))
    return;
  Changes Own;
  collectChanges(T.Function->getBody(), Own);
  for (const LambdaCapture &Each :
       cast<CXXMethodDecl>(T.Function)->getParent()->captures()) {
    const VarDecl *Variable = variableOf(Each);
    if (!Variable)
      continue;
    const QualType Type = Variable->getType();
    noteCopied(*Variable);
    if ((Frames.back().Arguments != Variation::None ||
         variationOfType(Variable) != Variation::None) &&
        isDeducedFromChoice(*Variable))
      OfAnyType.insert(Variable);
    if (isLent(Each) &&
        (!IsHopeful || !isTracked(Variable) || Own.contains(Variable)))
      T.Escaped.insert(Variable);
    if (!isTracked(Variable) && !Type->isReferenceType())
      continue;
    TrustsCaptures |= isLent(Each);
    Variables[Variable] =
        valueFor(Type->isReferenceType() ? Context.VoidPtrTy : Type,
                 {.IsIncoming = true,
                  .Likely = Callers.lookup_or(Variable, Guesses::uniform())});
  }
}

/// Code that is not followed may be another lambda, which assigns them.
bool Tracer::mayHaveChangedCaptures() const {
  return TrustsCaptures &&
         (HasForgotten || llvm::any_of(T.Events, [](const Event &E) {
            return E.What == Event::Kind::Barrier &&
                   !(E.Callee && roleOf(*E.Callee) >= LibraryRole::Barrier &&
                     (isBlockBarrier(*E.Callee) || !isCollective(*E.Callee)));
          }));
}

/// In the closure of the lambda that is being called, whose layout is not sure.
Value Tracer::addressOfCapture(const VarDecl *Variable) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Copies;
  FieldDecl *OfThis = nullptr;
  if (isLambdaCallOperator(Frames.back().Function))
    cast<CXXMethodDecl>(Frames.back().Function)
        ->getParent()
        ->getCaptureFields(Copies, OfThis);
  const FieldDecl *Copy = Copies.lookup(Variable);
  if (!Copy)
    return {};
  Value Address = Frames.back().This;
  Address.Sum =
      Address.Sum + static_cast<int64_t>(Context.getFieldOffset(Copy) / 8);
  Address.HasGenericOffset = true;
  return Address;
}

/// Whether it has nothing but copies, of variables that are not being traced.
bool Tracer::canFollowLambda(const FunctionDecl &Body) const {
  const CXXRecordDecl *Closure = cast<CXXMethodDecl>(Body).getParent();
  return cast<CXXMethodDecl>(Body).isConst() && !followsUnseenCode(Body, Src) &&
         llvm::all_of(Closure->captures(), [&](const LambdaCapture &Each) {
           return Each.getCaptureKind() == LCK_ByCopy &&
                  isa<VarDecl>(Each.getCapturedVar()) &&
                  llvm::none_of(Frames, [&](const Frame &In) {
                    return &outermostFunctionOf(*In.Function) ==
                           &outermostFunctionOf(Body);
                  });
         });
}

} // namespace cuda_vectorize
