// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The calls, launches and allocations of a Script.

#include "../OriginQueries.h"
#include "ScriptWriter.h"

using namespace clang;

namespace cuda_vectorize::replay {

Op ScriptWriter::allocate(Op Bytes, unsigned Alignment, const Expr &Call,
                          StringRef Allocator) {
  Op Result = make(Op::Allocate, 0, std::move(Bytes));
  Result.Alignment = Alignment;
  Result.About =
      remark(Call.getBeginLoc(), "allocated by " + Allocator.str() + " here");
  return Result;
}

Op ScriptWriter::create(const CXXNewExpr &New) {
  if (New.getNumPlacementArgs() != 0)
    return operandsOf(New);
  Op Steps{Op::Sequence};
  const Op Address = keep(allocate({}, HeapAlignment, New, "new"), Steps);
  if (New.hasInitializer() && !New.isArray())
    Steps.Operands.push_back(
        initialize(Address, New.getAllocatedType(), *New.getInitializer()));
  Steps.Operands.push_back(Address);
  return Steps;
}

Op ScriptWriter::select(const CallExpr &Call, bool TakesLess) {
  QualType Type = Call.getType();
  Op Result{.What = Op::Choose, .Operator = TakesLess ? BO_LE : BO_GE};
  for (const Expr *Each : Call.arguments()) {
    Op Operand = value(*Each);
    if (Each->isGLValue())
      Operand =
          typed(access(make(Op::Load, 0, std::move(Operand)), Type), Type);
    Result.Operands.push_back(std::move(Operand));
  }
  Result = typed(std::move(Result), Type);
  if (!Call.isGLValue())
    return Result;
  return access(make(Op::Store, 0, temporary(Type, Call.getBeginLoc()),
                     std::move(Result)),
                Type);
}

/// A device vector is taken to hold a pointer to its storage, then its size.
static Op countIn(Op Vector) {
  return arithmetic(BO_Add, std::move(Vector), constant(sizeof(uint64_t)));
}

/// The address in one of Thrust's pointers or references, within an expression.
std::optional<Op> ScriptWriter::thrustAddress(const Expr &Outer) {
  const auto *Call = dyn_cast<CallExpr>(Outer.IgnoreUnlessSpelledInSource());
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !isInNamespace(Callee, "thrust"))
    return std::nullopt;
  const std::string Name = Callee->getNameAsString();
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
  if (!Member && Call->getNumArgs() == 0)
    return std::nullopt;
  const Expr &First =
      Member ? *Member->getImplicitObjectArgument() : *Call->getArg(0);
  std::optional<Op> Base;
  if (const Expr &Vector = *First.IgnoreParenImpCasts();
      isDeviceVector(Vector.getType()) &&
      (Name == "data" || Name == "operator[]")) {
    Base = allocate({}, DeviceAlignment, Vector, "a device vector");
    Base->Operands.push_back(
        access(make(Op::Load, 0, value(Vector)), Context.VoidPtrTy));
  } else if (llvm::is_contained({"get", "raw_pointer_cast", "operator&",
                                 "device_pointer_cast", "operator+"},
                                Name)) {
    Base = First.getType()->isPointerType() && !Member && First.isPRValue()
               ? value(First)
               : thrustAddress(First);
  }
  if (!Base || Member || Call->getNumArgs() == 1)
    return Base;
  const RecordDecl *Fancy = Call->getType()->getAsRecordDecl();
  SmallVector<QualType> Types =
      Fancy ? flow::typeArgumentsOf(*Fancy) : SmallVector<QualType>();
  if (Types.empty())
    return std::nullopt;
  return calculate(BO_Add, std::move(*Base), value(*Call->getArg(1)),
                   Context.getPointerType(Types.front()));
}

/// For a function that the user declares to give aligned memory.
std::optional<Op> ScriptWriter::callAllocator(const CallExpr &Call,
                                              const FunctionDecl &Callee) {
  const unsigned Alignment = flow::declaredAlignment(Callee, Opts);
  if (Alignment == 0)
    return std::nullopt;
  Op Memory = allocate({}, Alignment, Call, Callee.getNameAsString());
  if (Callee.getReturnType()->isPointerOrReferenceType())
    return Memory;
  for (auto [Declared, Passed] :
       llvm::zip(Callee.parameters(), Call.arguments()))
    if (QualType Target = Declared->getType()->getPointeeType();
        !Target.isNull() && Target->isPointerType() &&
        !Target.isConstQualified() && !isa<CXXOperatorCallExpr>(Call))
      return make(Op::Unknown, 0,
                  access(make(Op::Store, 0, value(*Passed), std::move(Memory)),
                         Target));
  return std::nullopt;
}

/// For `cudaLaunchKernel(kernel, grid, block, arguments, ...)`.
std::optional<Op> ScriptWriter::launchByArray(const CallExpr &Call) {
  const Expr *Named = Call.getArg(0)->IgnoreParenCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Named))
    Named = Address->getSubExpr()->IgnoreParens();
  const auto *Name = dyn_cast<DeclRefExpr>(Named);
  const auto *Kernel = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  if (!Kernel)
    return std::nullopt;
  Op Steps{Op::Sequence};
  const Op Array = keep(value(*Call.getArg(3)), Steps);
  Op Launch = make(Op::Launch, 0, addressOf(*Kernel), value(*Call.getArg(1)),
                   value(*Call.getArg(2)));
  Launch.About = remark(Call.getBeginLoc(), "");
  for (auto [Index, Each] : llvm::enumerate(Kernel->parameters())) {
    Op Entry =
        arithmetic(BO_Add, Array, constant(Index * sizeOf(Context.VoidPtrTy)));
    Op Passed = access(make(Op::Load, 0, std::move(Entry)), Context.VoidPtrTy);
    if (QualType Type = Each->getType(); !Type->isRecordType())
      Passed = typed(access(make(Op::Load, 0, std::move(Passed)), Type), Type);
    Launch.Operands.push_back(std::move(Passed));
  }
  Current->HasLaunch = true;
  Steps.Operands.push_back(std::move(Launch));
  return Steps;
}

std::optional<Op> ScriptWriter::callLibrary(const CallExpr &Call,
                                            const FunctionDecl &Callee) {
  const StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  auto Argument = [&](unsigned Index) { return value(*Call.getArg(Index)); };
  auto StoreThrough = [&](unsigned Index, Op Stored) {
    return access(make(Op::Store, 0, Argument(Index), std::move(Stored)),
                  Context.VoidPtrTy);
  };
  if (Name == "__trap" || Name == "__assert_fail" || Name == "__assertfail")
    return Op{Op::Halt};
  if (Call.getNumArgs() != 0 &&
      (Name == "addressof" ||
       llvm::is_contained({LibraryRole::Identity, LibraryRole::AssumeAligned},
                          roleOf(Callee))))
    return Argument(0);
  if (Call.getNumArgs() >= 4 &&
      (Name == "cudaLaunchKernel" || Name == "cudaLaunchCooperativeKernel"))
    return launchByArray(Call);
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
      Member && Name == "size")
    if (const Expr &Vector =
            *Member->getImplicitObjectArgument()->IgnoreParenImpCasts();
        isDeviceVector(Vector.getType()))
      return access(make(Op::Load, 0, countIn(value(Vector))), Call.getType());
  if (Call.getType()->isPointerType())
    if (std::optional<Op> Address = thrustAddress(Call))
      return Address;

  switch (effectOf(Callee)) {
  case PointerEffect::Allocates:
    return make(
        Op::Sequence, 0,
        StoreThrough(0, allocate(Argument(1), DeviceAlignment, Call, Name)),
        constant(0));
  case PointerEffect::AllocatesPitched:
    return make(
        Op::Sequence, 0,
        StoreThrough(0, allocate({}, DeviceAlignment, Call, Name)),
        StoreThrough(1, arithmetic(BO_Mul, {}, constant(PitchAlignment))),
        constant(0));
  case PointerEffect::ReturnsNew:
    return allocate({}, HeapAlignment, Call, Name);
  case PointerEffect::MapsHostPointer:
    return make(Op::Sequence, 0, StoreThrough(0, Argument(1)), constant(0));
  case PointerEffect::Inspects:
    return operandsOf(Call);
  case PointerEffect::Selects:
    return select(Call, /*TakesLess=*/Name.ends_with("min"));
  case PointerEffect::ReadsInput:
    return Op{.What = Op::Input,
              .About = remark(Call.getBeginLoc(), quote(Call))};
  default:
    return std::nullopt;
  }
}

Op ScriptWriter::construct(const Op &Address, const CXXConstructExpr &Call) {
  const CXXConstructorDecl &Constructor = *Call.getConstructor();
  QualType Type = Call.getType();
  if (Type->isArrayType() || (Constructor.isTrivial() && !Call.getNumArgs()))
    return {};
  if (Constructor.isTrivial())
    return access(make(Op::Copy, 0, Address, value(*Call.getArg(0))), Type);
  if (isDeviceVector(Type) && Call.getNumArgs() != 0 &&
      Call.getArg(0)->getType()->isIntegerType() &&
      Call.getArg(0)->isPRValue()) {
    QualType Element = flow::typeArgumentsOf(*Type->getAsRecordDecl()).front();
    Op Steps{Op::Sequence};
    const Op Count = keep(value(*Call.getArg(0)), Steps);
    Op Memory = allocate(arithmetic(BO_Mul, Count, constant(sizeOf(Element))),
                         DeviceAlignment, Call, "a device vector");
    Steps.Operands.push_back(access(
        make(Op::Store, 0, Address, std::move(Memory)), Context.VoidPtrTy));
    Steps.Operands.push_back(
        access(make(Op::Store, 0, countIn(Address), Count), Context.VoidPtrTy));
    return Steps;
  }
  Op Result = make(Op::Call, 0, addressOf(Constructor), Address);
  for (const Expr *Each : Call.arguments())
    Result.Operands.push_back(value(*Each));
  return Result;
}

Op ScriptWriter::call(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (Callee && Callee->isNoReturn())
    return {Op::Halt};
  if (Callee) {
    std::optional<Op> Known = callAllocator(Call, *Callee);
    if (!Known &&
        (Callee->getBuiltinID() || !Src.isInProject(Callee->getLocation())))
      Known = callLibrary(Call, *Callee);
    if (Known)
      return std::move(*Known);
  }

  ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    Object = Member->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(Call) &&
           !Method->isExplicitObjectMemberFunction())
    Object = Arguments.consume_front();
  if (Object && Method && Method->isTrivial() && Arguments.size() == 1)
    return access(make(Op::Copy, 0, value(*Object), value(*Arguments.front())),
                  Method->getFunctionObjectParameterType());

  Op Result = make(Op::Call, 0,
                   Method && Method->isVirtual() ? Op()
                   : Callee                      ? addressOf(*Callee)
                                                 : value(*Call.getCallee()));
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call)) {
    Current->HasLaunch = true;
    Result.What = Op::Launch;
    Result.About = remark(Call.getBeginLoc(), "");
    for (unsigned Index : {0, 1})
      Result.Operands.push_back(value(*Launch->getConfig()->getArg(Index)));
  } else {
    Result.Operands.push_back(Object ? value(*Object) : Op());
    if (Callee && functionFor(*Callee)->MayReadInput)
      Result.About = remark(Call.getBeginLoc(), quote(Call));
  }
  const bool IsOwn = !Callee || functionFor(*Callee)->IsOwn;
  for (const Expr *Each : Arguments)
    Result.Operands.push_back(!IsOwn ? value(*Each)
                              : Result.What == Op::Launch
                                  ? noted(*Each, "the launch here")
                                  : noted(*Each, "the call here"));
  return Result;
}

} // namespace cuda_vectorize::replay
