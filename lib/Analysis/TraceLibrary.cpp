// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces a call of a library's function, by its role.

#include "Tracer.h"

using namespace clang;

namespace cuda_vectorize {

std::optional<Value> Tracer::performLibrary(const Call &C, LibraryRole Role) {
  if (Role == LibraryRole::Arithmetic)
    return performPure(C);
  if (llvm::is_contained({LibraryRole::RankInGroup, LibraryRole::RankOfGroup,
                          LibraryRole::SizeOfGroup},
                         Role))
    return performGroupQuery(C, Role);
  if (Role == LibraryRole::ShapeOfView)
    return performShapeQuery(C);
  if (C.Arguments.empty())
    return std::nullopt;
  const Argument &First = C.Arguments.front();
  QualType Type = C.Written->getType();
  switch (Role) {
  case LibraryRole::AssumeAligned:
    if (First.Passed.Root)
      T.VectorizedRoots.insert(*First.Passed.Root);
    return First.Passed;
  case LibraryRole::Identity:
    return First.Passed;
  case LibraryRole::CopyBytes:
    return performPun(C);
  case LibraryRole::ElementOfColumns:
    return performView(C, 0);
  case LibraryRole::ElementOfRows:
    return performView(C, C.Arguments.size() - 1);
  case LibraryRole::Component:
    return performComponent(C);
  case LibraryRole::Gather:
    return performGather(C);
  case LibraryRole::CachedLoad:
    return performHinted(C, Event::Kind::Read);
  case LibraryRole::CachedStore:
    return performHinted(C, Event::Kind::Write);
  case LibraryRole::Accumulation: {
    // A callee that uses the result may be taking a lock.
    if (!Opts.FollowsLanes || IsQuiet ||
        !(isInOwnBody() || T.DiscardedByCallees.contains(C.Written)) ||
        !First.Written->getType()->isPointerType() ||
        First.Written->getType()->getPointeeType().isVolatileQualified())
      return std::nullopt;
    pin(First.Passed, "a call gets its address");
    Event &Update = T.Events[access(Event::Kind::Write, First.Passed, Type)];
    Update.Callee = C.Callee;
    Update.Atomic = cast<CallExpr>(C.Written);
    Update.HasGenericType |=
        variationOfType(First.Written->IgnoreImpCasts()) != Variation::None;
    return unknown(Type);
  }
  case LibraryRole::TextureFetch:
    if (llvm::any_of(C.Arguments, [](const Argument &Arg) {
          return Arg.Written->getType()->isPointerType();
        }))
      return std::nullopt;
    noteFetch(C);
    // What a fetch sees of the same kernel's stores is undefined.
    return unknown(Type);
  default:
    return std::nullopt;
  }
}

Value Tracer::performHinted(const Call &C, Event::Kind What) {
  const Expr *Pointer = C.Arguments.front().Written->IgnoreParenImpCasts();
  Value Address = C.Arguments.front().Passed;
  QualType Type = C.Arguments.front().Written->getType()->getPointeeType();
  pin(Address, "a call gets its address");
  if (Opts.FollowsLanes && isInOwnBody() &&
      Pointer->getType()->isPointerType()) {
    // The `&` has pinned the element, but only this call gets its address.
    const auto *Op = dyn_cast<UnaryOperator>(Pointer);
    const Evaluation *Element = Op && Op->getOpcode() == UO_AddrOf
                                    ? T.evaluationOf(Op->getSubExpr())
                                    : nullptr;
    std::optional<SiteId> Own =
        Element ? Element->Result.Through : std::nullopt;
    if (!Op)
      Own = makeSite(Pointer, Address, Pointer->getType()->getPointeeType())
                .Through;
    if (Own && !T.Sites[*Own].Parent &&
        (!Op || (T.Sites[*Own].Handle->IgnoreParens() ==
                     Op->getSubExpr()->IgnoreParens() &&
                 T.Sites[*Own].PinnedBy == AddressTaken)) &&
        Context.hasSameUnqualifiedType(T.Sites[*Own].Type, Type)) {
      T.Sites[*Own].PinnedBy = "";
      T.Sites[*Own].Hint = cast<CallExpr>(C.Written);
      Address.Through = Own;
    }
  }
  const EventId Id = access(What, Address, Type.getUnqualifiedType());
  T.Events[Id].Callee = C.Callee;
  T.Events[Id].HasGenericType = variationOfType(Pointer) != Variation::None;
  if (!Opts.FollowsLanes || !Address.Root || !Type->isIntegerType() ||
      T.Events[Id].What != Event::Kind::Read)
    return unknown(C.Written->getType());
  Symbol Facts = T.Symbols.derivedFrom(
      {exactly(Address, Context.LongTy) + Polynomial::of(*Address.Root)});
  Facts.MadeBy = Symbol::Operation::Load;
  Facts.Home = Current;
  Facts.Loads.push_back(Id);
  return valueFor(C.Written->getType(), Facts);
}

/// A `memcpy` from one local to another, which gives bits another type.
std::optional<Value> Tracer::performPun(const Call &C) {
  if (C.Arguments.size() != 3 ||
      !llvm::all_of(
          ArrayRef(C.Arguments).take_front(2), [&](const Argument &Each) {
            const auto *Op =
                dyn_cast<UnaryOperator>(Each.Written->IgnoreParenCasts());
            const VarDecl *Local = Op && Op->getOpcode() == UO_AddrOf
                                       ? variableOf(Op->getSubExpr())
                                       : nullptr;
            return Local && isLibraryValue(Local->getType()) &&
                   !Local->getType().isVolatileQualified() &&
                   variationOfType(Local) != Variation::Anything &&
                   llvm::is_contained({Space::Local, Space::Private},
                                      T.spaceOf(Each.Passed));
          }))
    return std::nullopt;
  for (auto [What, Which] :
       {std::pair(Event::Kind::Read, 1), {Event::Kind::Write, 0}})
    access(What,
           {.Sum = unknown(Context.LongTy).Sum,
            .Root = C.Arguments[Which].Passed.Root},
           Context.CharTy);
  return C.Arguments.front().Passed;
}

/// The arguments of a view's member, and last a pointer that stands for all
/// that the view holds.
std::vector<Polynomial> Tracer::readView(const Call &C) {
  const EventId Read = access(
      Event::Kind::Read, C.Object->Passed,
      Context.getCanonicalTagType(cast<CXXMethodDecl>(C.Callee)->getParent()));
  const Value Data = valueOfLoad(Read, Context.VoidPtrTy);
  std::vector<Polynomial> Operands;
  for (const Argument &Each : C.Arguments)
    Operands.push_back(exactly(Each.Passed, Each.Written->getType()));
  Operands.push_back(Polynomial::of(*Data.Root));
  return Operands;
}

Value Tracer::performShapeQuery(const Call &C) {
  if (!C.Object || !C.Object->Passed.Root)
    return performPure(C);
  return {.Sum = Polynomial::of(intern("view's " + C.Callee->getNameAsString(),
                                       readView(C), [](Symbol &) {}))};
}

/// The element lies at some function of the view and of the indices. One of
/// those is likely to step through memory by one.
std::optional<Value> Tracer::performView(const Call &C, size_t Fastest) {
  if (!C.Object || !C.Object->Passed.Root || !C.Written->isLValue())
    return std::nullopt;
  const std::vector<Polynomial> Operands = readView(C);
  std::vector<Polynomial> OfLine = Operands;
  OfLine[Fastest] = 0;
  const SymbolId Line = intern("line", OfLine, [](Symbol &) {}),
                 Element = intern("element", Operands, [&](Symbol &S) {
                   S.Likely.Like = Polynomial::of(Line) + Operands[Fastest];
                   S.Likely.Stride = T.Symbols.strideOf(*S.Likely.Like);
                 });
  return Value{.Sum = Polynomial::of(Element) * sizeOf(C.Written->getType()),
               .Root = Operands.back().asSymbol()};
}

/// As an element of a member array. Other builds may pad a matrix's columns.
Value Tracer::performComponent(const Call &C) {
  const Argument &Index = C.Arguments.front();
  const QualType Type = C.Written->getType();
  Value Part = advance(leaveLayout(C.Object->Passed), Index.Passed,
                       Index.Written->getType(), sizeOf(Type));
  Part.HasGenericOffset = true;
  return Part;
}

Value Tracer::performGather(const Call &C) {
  const Value &From = C.Arguments.front().Passed;
  pin(From, "a call gets its address");
  // It reads numbers, and not an object of the class.
  const QualType Element =
      C.Callee->getParamDecl(0)->getType()->getPointeeType();
  const EventId Id = access(Event::Kind::Read, From, Element);
  T.Events[Id].Bytes = sizeOf(C.Written->getType());
  T.Events[Id].HasGenericType =
      variationOfType(C.Arguments.front().Written) != Variation::None;
  if (isInOwnBody() && T.Events[Id].isAccess())
    T.Gathers.push_back({C.Arguments.front().Written, Id});
  return unknown(C.Written->getType());
}

/// The number is some function of the group and of the thread's position.
Value Tracer::performGroupQuery(const Call &C, LibraryRole Role) {
  for (StringRef Axis : {"x", "y", "z"})
    for (StringRef Name : {"blockDim", "gridDim", "blockIdx", "threadIdx"})
      if (Role != LibraryRole::SizeOfGroup || Name.ends_with("Dim"))
        evaluateGeometry((Name + "." + Axis).str());
  Symbol Facts{.Likely = Guesses::uniform()};
  if (Role == LibraryRole::RankInGroup)
    Facts.Likely = {.Varies = PerThread, .Stride = 1};
  else if (Role == LibraryRole::RankOfGroup)
    Facts.Likely = {.Varies = AcrossRows};
  if (Role == LibraryRole::RankInGroup &&
      cast<CXXMethodDecl>(C.Callee)->getParent()->getName() == "grid_group") {
    if (!T.GridRank)
      T.GridRank = valueFor(C.Written->getType(), Facts).Sum.asSymbol();
    return {.Sum = Polynomial::of(*T.GridRank)};
  }
  if (C.Object && !cast<CXXMethodDecl>(C.Callee)->isStatic()) {
    Facts.Home = T.Symbols.derivedFrom({Trace::flatten(C.Object->Passed)}).Home;
    Facts.Loads = {access(Event::Kind::Read, C.Object->Passed,
                          C.Object->Written->getType())};
  }
  return valueFor(C.Written->getType(), Facts);
}

/// Whether it is the toolkit's `min` or `max` of two integers of one type.
static bool isClamp(const FunctionDecl *Callee, const Expr *Written) {
  return isFromToolchain(*Callee) && Callee->getNumParams() == 2 &&
         llvm::is_contained({"min", "max"}, Callee->getNameAsString()) &&
         llvm::all_of(Callee->parameters(), [&](const ParmVarDecl *Each) {
           return Callee->getASTContext().hasSameUnqualifiedType(
               Each->getType(), Written->getType());
         });
}

static bool isUpperProduct(const FunctionDecl &Callee) {
  return isFromToolchain(Callee) &&
         llvm::is_contained({"__mulhi", "__umulhi", "__mul64hi", "__umul64hi"},
                            Callee.getNameAsString());
}

Value Tracer::resultOnIntegers(const Call &C, ArrayRef<Argument> All) {
  std::vector<Polynomial> Operands;
  for (const Argument &Arg : All)
    Operands.push_back(exactly(Arg.Passed, Arg.Written->getType()));
  return {
      .Sum = Polynomial::of(intern(
          llvm::formatv("call {0} {1}",
                        static_cast<const void *>(C.Callee->getCanonicalDecl()),
                        Src.textOf(isa<CallExpr>(C.Written)
                                       ? cast<CallExpr>(C.Written)
                                             ->getCallee()
                                             ->getSourceRange()
                                       : SourceRange())
                            .value_or("")),
          Operands, [&](Symbol &S) {
            if (isClamp(C.Callee, C.Written) && resolve(C) == Resolution::Exact)
              S.MadeBy = Symbol::Operation::Clamp;
            if (isUpperProduct(*C.Callee))
              S.MadeBy = Symbol::Operation::UpperProduct;
          }))};
}

Value Tracer::performPure(const Call &C) {
  bool Assigns = C.Callee->getOverloadedOperator() == OO_Equal;
  bool Updates =
      CXXOperatorCallExpr::isAssignmentOp(C.Callee->getOverloadedOperator()) ||
      llvm::is_contained({OO_PlusPlus, OO_MinusMinus},
                         C.Callee->getOverloadedOperator());
  SmallVector<Argument, 4> All(C.Arguments);
  if (C.Object && !isa<CXXConstructorDecl>(C.Callee))
    All.insert(All.begin(), *C.Object);

  auto Access = [&](Event::Kind What, const Argument &Arg, QualType Type) {
    const EventId Id = access(What, Arg.Passed, Type);
    T.Events[Id].HasGenericType =
        variationOfType(Arg.Written) != Variation::None;
  };
  Symbol Result{.Home = Current, .Likely = Guesses::uniform()};
  for (const auto &[Index, Arg] : llvm::enumerate(All)) {
    Result.Likely.Varies |=
        Arg.Written->getType()->isIntegerType() && Arg.Written->isPRValue()
            ? T.Symbols.varianceOf(Arg.Passed.Sum)
            : uint8_t{Anything};
    bool IsPointer =
        Arg.Written->isPRValue() && Arg.Written->getType()->isPointerType();
    if ((!IsPointer && !Arg.Written->isGLValue()) || Arg.Passed.Variable)
      continue;
    QualType Object = IsPointer ? Arg.Written->getType()->getPointeeType()
                                : Arg.Written->getType();
    bool IsTarget = Updates && Index == 0;
    if (!IsTarget || !Assigns)
      Access(Event::Kind::Read, Arg, Object);
    if (!IsTarget &&
        !Object.isConstQualified()) { // As `sincos` does; or not at all.
      pin(Arg.Passed, "a call gets its address");
      Access(Event::Kind::Write, Arg, Object);
    }
  }
  if (Updates && !All.empty()) {
    QualType Target = All.front().Written->getType();
    Access(Event::Kind::Write, All.front(),
           Target->isPointerType() ? Target->getPointeeType() : Target);
    if (C.Written->isGLValue())
      return All.front().Passed;
  }
  if (C.Written
          ->isGLValue()) { // `min` and `max` return one of their arguments.
    if (C.Written->getType().isConstQualified() &&
        llvm::none_of(All, [&](const Argument &Arg) {
          return Arg.Written->isGLValue() && !Arg.Passed.Variable &&
                 !llvm::is_contained({Space::Private, Space::Constant},
                                     T.spaceOf(Arg.Passed));
        }))
      return temporary();
    for (const Argument &Arg : All)
      pin(Arg.Passed, "a call returns its address");
    return {};
  }
  // `min(n, m)` is the same wherever its arguments are.
  if (C.Written->getType()->isIntegerType() && !All.empty() &&
      llvm::all_of(All, [](const Argument &Arg) {
        return Arg.Written->isPRValue() &&
               Arg.Written->getType()->isIntegerType();
      }))
    return resultOnIntegers(C, All);
  if (Result.Likely.Varies)
    Result.Likely.Bits = {};
  return valueFor(C.Written->getType(), Result);
}

} // namespace cuda_vectorize
