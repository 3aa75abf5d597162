// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The terms for what calls return, those of Thrust included.

#include "Terms.h"

using namespace clang;

namespace cuda_vectorize::flow {

Term Terms::allocation(const CallExpr &Call, unsigned Alignment) {
  const SourceLocation Name = Call.getBeginLoc();
  if (isChosenByMacro(Name) ||
      Unit.Src.buildsAt(Name).ofName(*Call.getDirectCallee()) ==
          Variation::Anything)
    return {};
  Key Site = Unit.siteOf(Call);
  Unit.Flows.Nodes[Site].IsLocal = true;
  Unit.Flows.add(
      Site, Term::unary(Term::Aligned, Alignment, {Term::Allocation, Site}),
      Unit.remark(Call.getBeginLoc(), "allocated by {0} here",
                  Call.getDirectCallee()->getNameAsString()));
  Unit.Flows.add(Site,
                 mentionOf(Call.getDirectCallee()->getName(), Facet::Replaced));
  return Term::node(Site);
}

/// A pointer or integer that is returned, or the address of a reference.
Term Terms::resultOf(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || (!Unit.isOwn(*Callee) && !Unit.returnsDeclared(*Callee)) ||
      Unit.mayCallAnother(Call))
    return {};
  return Term::unary(Term::Returned, Unit.siteOf(Call),
                     Term::node(Unit.of(*Callee)));
}

/// The `this->field` that is all that an accessor returns.
static const MemberExpr *fieldReturnedBy(const FunctionDecl *Accessor) {
  const auto *Body =
      Accessor ? dyn_cast_or_null<CompoundStmt>(Accessor->getBody()) : nullptr;
  const auto *Return =
      Body ? dyn_cast_or_null<ReturnStmt>(Body->body_front()) : nullptr;
  if (!Return || !Return->getRetValue())
    return nullptr;
  const auto *Field =
      dyn_cast<MemberExpr>(Return->getRetValue()->IgnoreParenCasts());
  return Field && isa<CXXThisExpr>(Field->getBase()->IgnoreParenImpCasts())
             ? Field
             : nullptr;
}

Term Terms::valueOfCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  switch (Unit.effectOf(Callee)) {
  case PointerEffect::ReturnsNew:
    return allocation(Call, HeapAlignment);
  case PointerEffect::Selects:
    return Term::binary(Term::Either, valueOf(*Call.getArg(0)),
                        valueOf(*Call.getArg(1)));
  case PointerEffect::AssumesAligned:
    if (auto Bytes = Call.getArg(1)->getIntegerConstantExpr(Context);
        Bytes && Call.getNumArgs() == 2)
      return {Term::Declared, Bytes->getZExtValue()};
    return {};
  default:
    break;
  }
  if (Call.isGLValue())
    return {};
  if (Callee && isInNamespace(Callee, "thrust") && !Unit.isOwn(*Callee) &&
      !Unit.returnsDeclared(*Callee))
    return valueOfThrust(Call);
  const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call);
  if (const MemberExpr *Field = Method ? fieldReturnedBy(Callee) : nullptr)
    return ownedBy(*Method->getImplicitObjectArgument(), *Field,
                   resultOf(Call));
  return resultOf(Call);
}

Term Terms::storageOf(const Expr &Object) {
  const Expr &Vector = *Object.IgnoreParenImpCasts();
  QualType Type = Vector.getType();
  if (!isDeviceVector(Type->isPointerType() ? Type->getPointeeType() : Type))
    return {};
  std::optional<Cell> Storage =
      Type->isPointerType() ? std::nullopt : cellOf(Vector);
  return Term::unary(Term::Aligned, DeviceAlignment,
                     Storage ? Term::node(Storage->Read) : Term());
}

/// The type that a `thrust::device_ptr` or `device_reference` refers to.
static QualType elementOf(const Expr &Fancy) {
  const RecordDecl *Class = Fancy.getType()->getAsRecordDecl();
  if (!Class ||
      !llvm::is_contained({"device_ptr", "device_reference"}, Class->getName()))
    return {};
  SmallVector<QualType> Arguments = typeArgumentsOf(*Class);
  return Arguments.empty() ? QualType() : Arguments.front();
}

/// The address in one of Thrust's pointers or references, within an expression.
Term Terms::valueOfThrust(const Expr &Outer) {
  const auto *Call = dyn_cast<CallExpr>(Outer.IgnoreUnlessSpelledInSource());
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !isInNamespace(Callee, "thrust") || Unit.isOwn(*Callee))
    return {};
  std::string Name = Callee->getNameAsString();
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call)) {
    const Expr &Object = *Member->getImplicitObjectArgument();
    if (Name == "data")
      return storageOf(Object);
    return Name == "get" ? valueOfThrust(Object) : Term();
  }
  if (Call->getNumArgs() == 1) {
    const Expr &Operand = *Call->getArg(0);
    if (Name != "raw_pointer_cast" && Name != "device_pointer_cast" &&
        Name != "operator&")
      return {};
    return Operand.getType()->isPointerType() ? valueOf(Operand)
                                              : valueOfThrust(Operand);
  }
  QualType Element = elementOf(*Call);
  if (Call->getNumArgs() != 2 || Element.isNull() ||
      (Name != "operator[]" && Name != "operator+"))
    return {};
  const Expr &Base = *Call->getArg(0);
  return advance(Name == "operator[]" ? storageOf(Base) : valueOfThrust(Base),
                 valueOf(*Call->getArg(1)), Element, Base);
}

} // namespace cuda_vectorize::flow
