// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces calls: in line where the body is known, by its role for a library's
/// function, and as barriers otherwise.

#include "Overloads.h"
#include "Tracer.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

static StringRef describeCall(LibraryRole Role) {
  switch (Role) {
  case LibraryRole::Barrier:
    return "a barrier";
  case LibraryRole::Accumulation:
  case LibraryRole::Atomic:
    return "an atomic operation";
  case LibraryRole::Warp:
    return "a warp intrinsic";
  default:
    return "a call";
  }
}

/// `c ? a[i] : b[i]` of halves is passed by reference, but only to be copied.
Value Tracer::evaluateArgument(const Expr *Argument, const Expr *Whole,
                               const FunctionDecl *Callee) {
  const auto *Choice =
      dyn_cast<ConditionalOperator>(Argument->IgnoreParenImpCasts());
  auto OnlyComputes = [](const FunctionDecl *Each) {
    return Each &&
           (Each->isTrivial() || roleOf(*Each) == LibraryRole::Arithmetic);
  };
  if (!Choice || !Choice->isLValue() || !Argument->isLValue() ||
      !Argument->getType().isConstQualified() ||
      Argument->getType().isVolatileQualified() ||
      !Choice->getType()->isRecordType() ||
      !(isNumber(Choice->getType()) || (isLibraryValue(Choice->getType()) &&
                                        sizeOf(Choice->getType()) == 1)) ||
      !OnlyComputes(Callee) || (Whole->isGLValue() && !Callee->isTrivial()) ||
      variationOfType(Choice) == Variation::Anything ||
      variationOfToken(Choice->getQuestionLoc()) != Variation::None ||
      anyNode(Whole, [&](const Stmt *S) {
        const auto *Inner = dyn_cast<CallExpr>(S);
        const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
        return S != Whole &&
               (assignedBy(S) || (Operator && Operator->isAssignmentOp()) ||
                (Inner && (!OnlyComputes(Inner->getDirectCallee()) ||
                           Inner->isGLValue())));
      }))
    return evaluate(Argument);
  evaluate(Choice->getCond());
  runBranches({Choice->getCond()}, Choice->getTrueExpr(),
              Choice->getFalseExpr(), [&](const Stmt *S) {
                access(Event::Kind::Read, evaluate(cast<Expr>(S)),
                       Choice->getType().getUnqualifiedType());
              });
  return temporary();
}

Value Tracer::evaluateCall(const CallExpr *E) {
  Call C{.Written = E, .Callee = E->getDirectCallee()};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
  if (const auto *Member =
          dyn_cast<MemberExpr>(E->getCallee()->IgnoreParenImpCasts());
      Member && Method)
    C.Object = {Member->getBase(), evaluateObject(Member)};
  else if (!C.Callee ||
           !isa<DeclRefExpr>(E->getCallee()->IgnoreParenImpCasts()))
    pin(evaluate(E->getCallee()), "a call gets its address");

  C.Arguments.resize(E->getNumArgs());
  for (unsigned K : llvm::seq(E->getNumArgs())) {
    unsigned Index =
        Operator && Operator->isAssignmentOp() ? E->getNumArgs() - 1 - K : K;
    const Expr *Arg = E->getArg(Index);
    // The body of an earlier fix is the user's own code, and is done with.
    bool IsStagedBody = isa<LambdaExpr>(Arg->IgnoreImplicit()) && C.Callee &&
                        isInNamespace(C.Callee, "cuvec");
    C.Arguments[Index] = {
        Arg, IsStagedBody ? Value() : evaluateArgument(Arg, E, C.Callee)};
  }
  if (Operator && Method && Method->isImplicitObjectMemberFunction()) {
    C.Object = C.Arguments.front();
    C.Arguments.erase(C.Arguments.begin());
  }

  if (Method && Method->isTrivial() && C.Object && C.Arguments.size() == 1) {
    QualType Type = Context.getCanonicalTagType(Method->getParent());
    copyRecord(Event::Kind::Read, C.Arguments.front(), Type);
    copyRecord(Event::Kind::Write, *C.Object, Type, Operator);
    if (variationOfLayout(Type) == Variation::Anything)
      barrier(OtherTypes);
    return C.Object->Passed;
  }
  unsigned Assignments = T.Assignments.size();
  EventId FirstEvent = T.Events.size();
  Value Result = perform(C);
  // An accessor such as `matrix(i, k)` names an element as a subscript does.
  bool OnlyNames =
      Assignments == T.Assignments.size() &&
      llvm::all_of(llvm::drop_begin(T.Events, FirstEvent),
                   [&](const Event &Inner) {
                     return Inner.What == Event::Kind::Read ||
                            (Inner.isWrite() &&
                             T.spaceOf(Inner.Address) == Space::Private);
                   });
  return E->isLValue() && !Result.Through && OnlyNames
             ? makeSite(E, Result, E->getType())
             : Result;
}

static bool holdsPointer(QualType Type) {
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  return Class ? Class->getNumBases() != 0 ||
                     llvm::any_of(Class->fields(),
                                  [](const FieldDecl *Field) {
                                    return holdsPointer(Field->getType());
                                  })
               : Element->isPointerOrReferenceType();
}

void Tracer::copyRecord(Event::Kind What, const Argument &Record, QualType Type,
                        const CXXOperatorCallExpr *Assignment) {
  if (Record.Written->getType().isVolatileQualified())
    Type.addVolatile();
  EventId Id = access(What, Record.Passed, Type);
  if (What == Event::Kind::Write && T.Events[Id].isAccess()) {
    // A derived class may keep its own fields in the tail padding.
    T.Events[Id].Bytes =
        Context.getTypeInfoDataSizeInChars(Type).Width.getQuantity();
    T.Events[Id].HasGenericType =
        std::max(variationOfType(Record.Written), variationOfLayout(Type)) !=
        Variation::None;
    MayLeakPointers |=
        isInParameter(Record.Passed) ||
        (T.spaceOf(Record.Passed) != Space::Private && holdsPointer(Type));
  }
  if (isInOwnBody() && Record.Passed.Through &&
      (What == Event::Kind::Read || Assignment))
    T.Copies.push_back({Record.Written, Assignment, Id});
}

Value Tracer::evaluateConstruct(const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  Call C{
      .Written = E, .Callee = Constructor, .Object = Argument{E, temporary()}};
  for (const Expr *Arg : E->arguments())
    C.Arguments.push_back({Arg, evaluateArgument(Arg, E, Constructor)});
  EventId First = T.Events.size();
  Value Made;
  if (!Constructor->isTrivial()) {
    Made.Record = perform(C).Record;
    if (Constructor->isCopyOrMoveConstructor()) // It may be elided.
      Made.Record.reset();
  } else if (!C.Arguments.empty()) {
    const Value &Source = C.Arguments.front().Passed;
    copyRecord(Event::Kind::Read, C.Arguments.front(),
               E->getType().getUnqualifiedType());
    Made.Record = recallWhole(Source, E->getType());
  }
  if (E->getType()->isArrayType())
    barrierIfPublic(First);
  if (variationOfLayout(E->getType()) == Variation::Anything)
    barrier(OtherTypes);
  return E->getType()->isArrayType() ||
                 variationOfLayout(E->getType()) != Variation::None
             ? Value()
             : Made;
}

Value Tracer::perform(Call &C) {
  LibraryRole Role = C.Callee ? roleOf(*C.Callee) : LibraryRole::Unknown;
  Resolution Reached = Resolution::Unknown;
  for (const Argument &Arg : llvm::concat<const Argument>(
           C.Arguments, C.Object ? ArrayRef(*C.Object) : ArrayRef<Argument>()))
    for (std::optional<SiteId> Owner = Arg.Passed.Through;
         Owner && Role != LibraryRole::Arithmetic;
         Owner = T.Sites[*Owner].Parent)
      T.Sites[*Owner].IsPassed = true;
  if (C.Callee && isInNamespace(C.Callee, "cuvec")) {
    for (const Argument &Arg : C.Arguments)
      if (Arg.Passed.Root)
        T.VectorizedRoots.insert(*Arg.Passed.Root);
  } else if (C.Callee && !isa<CUDAKernelCallExpr>(C.Written)) {
    Reached = resolve(C);
  }

  if (Reached == Resolution::Computation)
    return performPure(C);
  if (Reached != Resolution::Unknown) {
    if (const FunctionDecl *Load =
            Opts.FollowsLanes ? wrappedLoadOf(*C.Callee) : nullptr;
        Load && onlyLoads(*C.Callee, *Load, Src)) {
      C.Callee = Load;
      Role = LibraryRole::CachedLoad;
    }
    // The members of a complex number tell which of its parts are used.
    bool IsComplex = C.Object && C.Object->Passed.Through &&
                     sizeOf(T.Sites[*C.Object->Passed.Through].Type) >= 8;
    std::optional<Value> Result;
    if (Role == LibraryRole::Unknown ||
        (Role == LibraryRole::Arithmetic && IsComplex))
      Result =
          performInline(C, Reached == Resolution::Exact ? Variation::None
                                                        : Variation::Values);
    if (Result || (Result = performLibrary(C, Role)))
      return *Result;
  }

  StringRef Description = describeCall(Role);
  if (C.Object)
    C.Arguments.push_back(*C.Object);
  for (const Argument &Arg : C.Arguments) {
    pin(Arg.Passed, "a call gets its address");
    MayLeakPointers |= Arg.Passed.Root && Description == "a call";
  }
  barrier(C.Callee && Reached == Resolution::Unknown &&
                  Role == LibraryRole::Unknown && C.Callee->isDefined() &&
                  !isInNamespace(C.Callee, "cuvec")
              ? "a call that other builds or instantiations send elsewhere"
              : Description);
  T.Events.back().Callee = C.Callee;
  if (!C.Arguments.empty())
    T.Events.back().FirstArgument = C.Arguments.front().Passed;
  return C.Written->isGLValue() ? Value() : unknown(C.Written->getType());
}

std::optional<Value> Tracer::performLibrary(const Call &C, LibraryRole Role) {
  if (Role == LibraryRole::Arithmetic)
    return performPure(C);
  if (llvm::is_contained({LibraryRole::RankInGroup, LibraryRole::RankOfGroup,
                          LibraryRole::SizeOfGroup},
                         Role))
    return performGroupQuery(C, Role);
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
  case LibraryRole::ElementOfColumns:
    return performView(C, 0);
  case LibraryRole::ElementOfRows:
    return performView(C, C.Arguments.size() - 1);
  case LibraryRole::CachedLoad:
    return performHinted(C, Event::Kind::Read);
  case LibraryRole::CachedStore:
    return performHinted(C, Event::Kind::Write);
  case LibraryRole::Accumulation: {
    if (!Opts.FollowsLanes || !isInOwnBody() ||
        !First.Written->getType()->isPointerType() ||
        First.Written->getType()->getPointeeType().isVolatileQualified())
      return std::nullopt;
    pin(First.Passed, "a call gets its address");
    Event &Update = T.Events[access(Event::Kind::Write, First.Passed, Type)];
    Update.Callee = C.Callee;
    Update.Atomic = cast<CallExpr>(C.Written);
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

/// The element lies at some function of the view and of the indices. One of
/// those is likely to step through memory by one.
std::optional<Value> Tracer::performView(const Call &C, size_t Fastest) {
  if (!C.Object || !C.Object->Passed.Root || !C.Written->isLValue())
    return std::nullopt;
  const EventId Read = access(
      Event::Kind::Read, C.Object->Passed,
      Context.getCanonicalTagType(cast<CXXMethodDecl>(C.Callee)->getParent()));
  const Value Data = valueOfLoad(Read, Context.VoidPtrTy);
  std::vector<Polynomial> Operands;
  for (const Argument &Each : C.Arguments)
    Operands.push_back(exactly(Each.Passed, Each.Written->getType()));
  Operands.push_back(Polynomial::of(*Data.Root));
  std::vector<Polynomial> OfLine = Operands;
  OfLine[Fastest] = 0;
  const SymbolId Line = intern("line", OfLine, [](Symbol &) {}),
                 Element = intern("element", Operands, [&](Symbol &S) {
                   S.Likely.Like = Polynomial::of(Line) + Operands[Fastest];
                   S.Likely.Stride = T.Symbols.strideOf(*S.Likely.Like);
                 });
  return Value{.Sum = Polynomial::of(Element) * sizeOf(C.Written->getType()),
               .Root = Data.Root};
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

Value Tracer::performPure(const Call &C) {
  bool Assigns = C.Callee->getOverloadedOperator() == OO_Equal;
  bool Updates =
      CXXOperatorCallExpr::isAssignmentOp(C.Callee->getOverloadedOperator()) ||
      llvm::is_contained({OO_PlusPlus, OO_MinusMinus},
                         C.Callee->getOverloadedOperator());
  SmallVector<Argument, 4> All(C.Arguments);
  if (C.Object && !isa<CXXConstructorDecl>(C.Callee))
    All.insert(All.begin(), *C.Object);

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
      T.Events[access(Event::Kind::Read, Arg.Passed, Object)].HasGenericType =
          variationOfType(Arg.Written) != Variation::None;
    if (!IsTarget &&
        !Object.isConstQualified()) { // As `sincos` does; or not at all.
      pin(Arg.Passed, "a call gets its address");
      access(Event::Kind::Write, Arg.Passed, Object);
    }
  }
  if (Updates && !All.empty()) {
    QualType Target = All.front().Written->getType();
    access(Event::Kind::Write, All.front().Passed,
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
      })) {
    std::vector<Polynomial> Operands;
    for (const Argument &Arg : All)
      Operands.push_back(exactly(Arg.Passed, Arg.Written->getType()));
    return {
        .Sum = Polynomial::of(intern(
            llvm::formatv(
                "call {0} {1}",
                static_cast<const void *>(C.Callee->getCanonicalDecl()),
                Src.textOf(isa<CallExpr>(C.Written) ? cast<CallExpr>(C.Written)
                                                          ->getCallee()
                                                          ->getSourceRange()
                                                    : SourceRange())
                    .value_or("")),
            Operands, [&](Symbol &S) {
              if (isClamp(C.Callee, C.Written) &&
                  resolve(C) == Resolution::Exact)
                S.MadeBy = Symbol::Operation::Clamp;
              if (isUpperProduct(*C.Callee))
                S.MadeBy = Symbol::Operation::UpperProduct;
            }))};
  }
  if (Result.Likely.Varies)
    Result.Likely.Bits = {};
  return valueFor(C.Written->getType(), Result);
}

void Tracer::noteArguments(const Call &C) {
  const FunctionDecl *Definition = C.Callee->getDefinition();
  for (const auto &[Parameter, Arg] :
       llvm::zip(Definition->parameters(), C.Arguments)) {
    Guesses Facts = T.guess(Arg.Passed);
    // A stride is made of this trace's symbols, unless it is a number.
    std::optional<int64_t> Stride =
        Facts.Stride ? T.Symbols.valueOf(*Facts.Stride) : std::nullopt;
    Facts.Stride = Stride ? std::optional<Polynomial>(*Stride) : std::nullopt;
    if (Arg.Passed.Variable || Facts.PointsTo == Space::Private)
      Facts.PointsTo = Space::Local;
    auto [Known, IsFirst] = Callers.try_emplace(Parameter, Facts);
    if (!IsFirst)
      Known->second = Known->second.join(Facts);
  }
}

std::optional<Value> Tracer::performInline(Call &C, Variation Arguments) {
  constexpr size_t DeepestCall = 8;
  constexpr unsigned MostNodesPerCall = 20000;
  const FunctionDecl *Definition = C.Callee->getDefinition();
  if (!Definition || !Definition->getBody() || Definition->isVariadic() ||
      Definition->hasAttr<WeakAttr>() ||
      Definition->getNumParams() != C.Arguments.size() ||
      isLambdaCallOperator(Definition))
    return std::nullopt;
  if (Frames.size() == 1) {
    noteArguments(C);
    InlinedNodes = 0;
  }
  const BodyFacts &Facts = factsOf(*Definition);
  InlinedNodes += Facts.Nodes;
  if (Facts.IsUntraceable || Frames.size() > DeepestCall ||
      InlinedNodes > MostNodesPerCall ||
      llvm::any_of(Frames,
                   [&](const Frame &F) { return F.Function == Definition; }))
    return std::nullopt;

  std::string ChosenBy =
      Arguments == Variation::None ? "" : spellChoiceOfCallee(C);
  enterFunction(*Definition, C.Object ? C.Object->Passed : Value(), Arguments);
  Frames.back().ChosenBy = std::move(ChosenBy);
  bool TakesCopies =
      Facts.Nodes <= SmallFunction && !Definition->hasAttr<NoInlineAttr>();
  if (!TakesCopies)
    pin(Frames.back().This, "a large function gets its address");
  for (const auto &[Parameter, Arg] :
       llvm::zip(Definition->parameters(), C.Arguments)) {
    if (!TakesCopies)
      pin(Arg.Passed, "a large function gets its address");
    if (Parameter->getType()->isReferenceType() || isTracked(Parameter)) {
      bind(Parameter, Arg.Passed);
    } else {
      pin(Arg.Passed, "its address is kept");
      access(Event::Kind::Write, addressOf(Parameter), Parameter->getType());
      remember(addressOf(Parameter), Arg.Passed, Parameter->getType());
    }
  }
  // Another build may give it more parameters, or more members to initialize.
  if (Src.findDirective(
             {Definition->getLocation(), Definition->getBody()->getBeginLoc()})
          .isValid() &&
      Frames.back().Others)
    runOpaque(OtherBuilds);
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition);
  const EventId First = T.Events.size();
  Fields Made = Constructor ? runInitializers(*Constructor) : Fields();
  runBlock(Definition->getBody());
  if (Constructor && (!Frames.back().Returned.empty() ||
                      mayHaveChanged(*Frames.back().This.Root, First)))
    Made.clear();
  std::vector<Value> Returned = std::move(Frames.back().Returned);
  Frames.pop_back();
  Variables.remove_if([&](const auto &Entry) {
    return Entry.first->getDeclContext() == Definition;
  });
  if (Constructor)
    return makeRecord(std::move(Made));
  const auto *Body = cast<CompoundStmt>(Definition->getBody());
  if (Returned.size() == 1 && !Body->body_empty() &&
      isa<ReturnStmt>(Body->body_back())) {
    if (!C.Written->isGLValue())
      pin(Returned.front(), "a call returns its address");
    return Returned.front();
  }
  for (const Value &Result : Returned)
    pin(Result, "a call returns its address");
  return C.Written->isGLValue()
             ? Value()
             : oneOf(unknown(C.Written->getType()), Returned);
}

} // namespace cuda_vectorize
