// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The flows of calls and launches.

#include "../Overloads.h"
#include "FlowCollector.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LaunchWrappers.h"

using namespace clang;

namespace cuda_vectorize::flow {

bool FlowCollector::VisitCallExpr(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  Arguments Passed(Call->getArgs(), Call->getNumArgs());
  if (Callee)
    Harmless.insert(Call->getCallee()->IgnoreParenImpCasts());
  // Its arguments stay unknown, since its address is taken.
  if (std::optional<WrappedLaunch> Wrapped = matchWrappedLaunch(*Call, Src))
    Unit.Flows.Marks.insert(Unit.of(Wrapped->kernel(), Facet::Called));
  if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee)) {
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
      useObject(*Member->getImplicitObjectArgument(), *Method);
    else if (isa<CXXOperatorCallExpr>(Call) &&
             !Method->isExplicitObjectMemberFunction())
      useObject(*Passed.consume_front(), *Method);
  }
  if (!callLibrary(*Call))
    call(*Call, Callee, Passed);
  if (Callee && Unit.isOwn(*Callee) && Unit.mayCallAnother(*Call)) {
    callUnseen(*Call, nullptr, Passed);
    for (const Expr *Argument : Passed)
      if (Argument->isGLValue() || Argument->getType()->isPointerType())
        store(Argument->isGLValue() ? Build.cellOf(*Argument)
                                    : Build.cellAt(*Argument),
              {});
    SmallVector<const FunctionDecl *> Rivals = findRivals(*Callee, {Call});
    // Its name stands for its namesakes in other namespaces too.
    Builds &Others = Src.buildsAt(Call->getExprLoc());
    if (std::max(Others.ofName(*Callee),
                 Others.ofLookup(*Call->getCallee()->IgnoreParenImpCasts())) ==
        Variation::Anything)
      Rivals.push_back(Callee);
    for (const FunctionDecl *Rival : Rivals)
      Unit.Flows.add(
          mentionOf(Rival->getNameAsString(), Facet::Named).Number, {},
          Unit.remark(Call->getExprLoc(),
                      "another build may call another overload here"));
  }
  return true;
}

void FlowCollector::useObject(const Expr &Object, const CXXMethodDecl &Method) {
  if (Method.getParent()->isLambda() && isa<CXXConversionDecl>(Method))
    Unit.escape(Object.getType(), {},
                Unit.remark(Object.getExprLoc(),
                            "this lambda becomes a function pointer"));
  // Only these hand a vector's storage to another vector.
  const Expr &Vector = *Object.IgnoreParenImpCasts();
  if (isDeviceVector(Vector.getType()) && !Method.isMoveAssignmentOperator() &&
      Method.getNameAsString() != "swap")
    accountRead(Vector);
}

void FlowCollector::call(const Expr &Call, const FunctionDecl *Callee,
                         Arguments Passed) {
  if (copiesObject(Callee))
    Unit.copy(cast<CXXMethodDecl>(Callee)->getFunctionObjectParameterType());
  if (Callee && Callee->isTrivial())
    return;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Callee && Unit.isOwn(*Callee) && !Callee->isVariadic() &&
      !(Method && Method->isVirtual()) &&
      Passed.size() == Callee->getNumParams()) {
    callOwn(Call, *Callee, Passed);
    return;
  }
  if (Callee && Unit.isOwn(*Callee))
    Unit.Flows.add(Unit.of(*Callee, Facet::Unseen), {},
                   Unit.remark(Call.getExprLoc(), "this call is not followed"));
  callUnseen(Call, Callee, Passed);
}

/// What a declared allocator stores through `Parameter`.
std::optional<Term> FlowCollector::promiseFor(const ParmVarDecl &Parameter,
                                              const FunctionDecl &Callee) {
  auto IsOutPointer = [](const ParmVarDecl *Each) {
    QualType Target = Each->getType()->getPointeeType();
    return isIndirect(*Each) && Target->isPointerType() &&
           !Target.isConstQualified();
  };
  if (!IsOutPointer(&Parameter) || !Unit.declaredAlignment(Callee) ||
      Unit.returnsDeclared(Callee) ||
      *llvm::find_if(Callee.parameters(), IsOutPointer) != &Parameter)
    return std::nullopt;
  return Term::node(Unit.of(Callee, Facet::Promise));
}

void FlowCollector::callOwn(const Expr &Call, const FunctionDecl &Callee,
                            Arguments Passed) {
  Unit.Flows.Marks.insert(Unit.of(Callee, Facet::Called));
  Key Site = Unit.siteOf(Call);
  for (auto [Parameter, Argument] : llvm::zip(Callee.parameters(), Passed)) {
    QualType Type = Parameter->getType();
    if (!isScalar(Type) && !Type->isReferenceType())
      continue;
    Remark Why = isa<CUDAKernelCallExpr>(Call)
                     ? describe(*Argument, "the launch here passes '{0}'",
                                "the launch here adds '{0}'")
                     : describe(*Argument, "the call here passes '{0}'",
                                "the call here adds '{0}'");
    add(Unit.of(*Parameter),
        {Type->isReferenceType() ? Build.addressOf(*Argument)
                                 : Build.valueOf(*Argument),
         std::move(Why), Site});
    if (isIndirect(*Parameter))
      bind(*Parameter, *Argument, Site, promiseFor(*Parameter, Callee));
    else if (isDeviceVector(Argument->getType()) &&
             Type->getPointeeType().isConstQualified())
      accountRead(*Argument);
  }
}

static const CastExpr *asPointerCast(const Expr &E) {
  const auto *Cast = dyn_cast<CastExpr>(E.IgnoreParens());
  return Cast && llvm::is_contained({CK_BitCast, CK_NoOp}, Cast->getCastKind())
             ? Cast
             : nullptr;
}

static const Expr &withoutPointerCasts(const Expr &Pointer) {
  const CastExpr *Cast = asPointerCast(Pointer);
  return Cast ? withoutPointerCasts(*Cast->getSubExpr()) : Pointer;
}

/// The bytes at `Pointer` are only read, or stay valid for their type.
void FlowCollector::accountBytes(const Expr &Pointer) {
  for (const CastExpr *Cast = asPointerCast(Pointer); Cast;
       Cast = asPointerCast(*Cast->getSubExpr()))
    Harmless.insert(Cast);
}

void FlowCollector::callUnseen(const Expr &Call, const FunctionDecl *Callee,
                               Arguments Passed) {
  Remark Why = Unit.remark(Call.getExprLoc(),
                           "code that was not seen gets a record here");
  Unit.escape(Call.getType(), {}, Why);
  for (const Expr *Argument : Passed)
    Unit.escape(Argument->getType(), {}, Why);
  if (!Callee)
    return;
  for (QualType Type : typeArgumentsOf(*Callee))
    Unit.escape(Type, {}, Why);

  // Elsewhere `const` is no promise: cudaGetSymbolAddress takes a `const T &`.
  const bool KeepsConst = !Unit.isOwn(*Callee) && isInStdOrThrust(Callee);
  for (auto [Parameter, Argument] : llvm::zip(Callee->parameters(), Passed)) {
    QualType Type = Parameter->getType();
    if (!Type->isPointerOrReferenceType())
      continue;
    bool IsReference = Type->isReferenceType();
    bool OnlyReads = KeepsConst && Type->getPointeeType().isConstQualified();
    if (std::optional<Term> Promise = promiseFor(*Parameter, *Callee))
      store(IsReference ? Build.cellOf(*Argument) : Build.cellAt(*Argument),
            *Promise);
    else if (OnlyReads && IsReference)
      accountRead(*Argument);
    else if (OnlyReads)
      account(Build.cellAt(*Argument));
  }
}

/// The type of the objects that a pointer, or a symbol, gives to `memcpy`.
static const Type *copiedType(const Expr &Argument) {
  QualType Type = withoutPointerCasts(Argument).getType().getCanonicalType();
  if (Argument.isPRValue() && Type->isPointerType())
    Type = Type->getPointeeType();
  return Type->getBaseElementTypeUnsafe();
}

/// Returns false if the callee is not one whose effect is known.
bool FlowCollector::callLibrary(const CallExpr &Call) {
  auto Argument = [&](unsigned I) -> const Expr & { return *Call.getArg(I); };
  auto StoreThrough = [&](unsigned I, Term Value, Remark Why = {}) {
    accountBytes(Argument(I));
    store(Build.cellAt(Argument(I)), std::move(Value), std::move(Why));
  };
  auto ReadThrough = [&](const Expr &Pointer) {
    accountBytes(Pointer);
    account(Build.cellAt(withoutPointerCasts(Pointer)));
  };

  switch (Unit.effectOf(Call.getDirectCallee())) {
  case PointerEffect::AllocatesPitched:
    StoreThrough(
        1, Term::binary(Term::Multiply, {}, Term::constant(PitchAlignment)),
        Unit.remark(Call.getBeginLoc(), "cudaMallocPitch sets the pitch here"));
    [[fallthrough]];
  case PointerEffect::Allocates:
    Allocations.insert(Unit.siteOf(Call));
    StoreThrough(0, Build.allocation(Call, DeviceAlignment));
    return true;
  case PointerEffect::MapsHostPointer:
    StoreThrough(0, Build.valueOf(Argument(1)));
    return true;
  case PointerEffect::Copies:
    ReadThrough(Argument(1));
    Unit.copy(QualType(copiedType(Argument(1)), 0));
    if (copiedType(Argument(0)) == copiedType(Argument(1)))
      accountBytes(Argument(0));
    else
      Unit.escape(Argument(0).getType(), {});
    return true;
  case PointerEffect::Fills:
    if (evaluate(Argument(1), Src.context()) == 0)
      accountBytes(Argument(0));
    return true;
  case PointerEffect::Inspects:
    for (const Expr *Each : Call.arguments())
      ReadThrough(*Each);
    return true;
  case PointerEffect::Swaps:
    if (!isScalar(Argument(0).getType()) || !isScalar(Argument(1).getType()))
      return false;
    for (unsigned I : {0, 1})
      store(Build.cellOf(Argument(I)), Build.valueOf(Argument(1 - I)),
            Unit.remark(Call.getBeginLoc(), "swapped with '{0}' here",
                        quote(Argument(1 - I), Unit.Src)));
    return true;
  case PointerEffect::Forwards:
    return true;
  default:
    return false;
  }
}

} // namespace cuda_vectorize::flow
