// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces calls: in line where the body is known, by name for the toolkit's
/// functions, and as barriers otherwise.

#include "Tracer.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

static StringRef nameOf(const FunctionDecl *F) {
  return F->getIdentifier() ? F->getName() : "";
}

/// What to call a toolkit function that orders or cooperates, if it is one.
static StringRef describeOrdering(StringRef Name) {
  static const llvm::Regex Barrier(
      "sync(threads|warp)|^sync$|barrier|fence|membar|DependencySync");
  static const llvm::Regex Atomic("[aA]tom");
  static const llvm::Regex Warp("shfl|ballot|vote|match_|reduce_|activemask|^(_"
                                "_)?(all|any|uni)(_sync)?$");
  static const llvm::Regex Other(
      "clock|printf|alloc|free|trap|brkpt|assert|sleep|prof_|^__pm|mem(cpy|set)"
      "|movmatrix|^__(ld|st)[a-z][a-z]?$");
  if (Barrier.match(Name))
    return "a barrier";
  if (Atomic.match(Name))
    return "an atomic operation";
  if (Warp.match(Name))
    return "a warp intrinsic";
  return Other.match(Name) ? "a call" : "";
}

/// Whether a library function computes on its arguments and nothing else.
static bool isArithmetic(const FunctionDecl *F, const SourceManager &SM) {
  static const llvm::Regex Headers(
      "^c?math(\\.h)?$|^mathcalls|math_functions|^__clang_cuda_c?math|^cuda_("
      "fp|bf)[0-9]+\\.|^vector_(functions|types)|^cuComplex|"
      "complex|^limits$|^stdlib.h|^std_abs.h|"
      "^stl_algobase.h|^__clang_cuda_(device_functions|libdevice_declares)|^"
      "algorithm$|^(min|max).h$|^sm_[0-9]+_intrinsics|^nvcc_functions");
  if (F->hasAttr<ConstAttr>())
    return true;
  StringRef File = llvm::sys::path::filename(
      SM.getFilename(SM.getExpansionLoc(F->getLocation())));
  // A pointer may lead to any number of elements, except in these.
  static const llvm::Regex WithResultPointer("sincos|frexp|modf|remquo");
  bool TakesPointer = llvm::any_of(F->parameters(), [](const ParmVarDecl *P) {
    return P->getType()->isPointerType();
  });
  return Headers.match(File) && !F->isVariadic() &&
         (!TakesPointer || WithResultPointer.match(nameOf(F)));
}

Value Tracer::evaluateCall(const CallExpr *E) {
  Call C{.Written = E, .Callee = E->getDirectCallee()};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
  if (const auto *Member =
          dyn_cast<MemberExpr>(E->getCallee()->IgnoreParenImpCasts());
      Member && Method)
    C.Object = {Member->getBase(), evaluateObject(Member)};
  else if (!C.Callee)
    pin(evaluate(E->getCallee()), "a call gets its address");

  C.Arguments.resize(E->getNumArgs());
  for (unsigned K : llvm::seq(E->getNumArgs())) {
    unsigned Index =
        Operator && Operator->isAssignmentOp() ? E->getNumArgs() - 1 - K : K;
    const Expr *Arg = E->getArg(Index);
    C.Arguments[Index] = {
        Arg, isa<LambdaExpr>(Arg->IgnoreImplicit()) ? Value() : evaluate(Arg)};
  }
  if (Operator && Method && Method->isImplicitObjectMemberFunction()) {
    C.Object = C.Arguments.front();
    C.Arguments.erase(C.Arguments.begin());
  }

  if (Method && Method->isTrivial() && C.Object && C.Arguments.size() == 1) {
    QualType Type = Context.getCanonicalTagType(Method->getParent());
    copyRecord(Event::Kind::Read, C.Arguments.front(), Type);
    copyRecord(Event::Kind::Write, *C.Object, Type, Operator);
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

void Tracer::copyRecord(Event::Kind What, const Argument &Record, QualType Type,
                        const CXXOperatorCallExpr *Assignment) {
  if (Record.Written->getType().isVolatileQualified())
    Type.addVolatile();
  EventId Id = access(What, Record.Passed, Type);
  if (What == Event::Kind::Write && T.Events[Id].isAccess()) {
    // A derived class may keep its own fields in the tail padding.
    T.Events[Id].Bytes =
        Context.getTypeInfoDataSizeInChars(Type).Width.getQuantity();
    MayLeakPointers |= isInParameter(Record.Passed);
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
    C.Arguments.push_back({Arg, evaluate(Arg)});
  if (!Constructor->isTrivial())
    perform(C);
  else if (!C.Arguments.empty())
    copyRecord(Event::Kind::Read, C.Arguments.front(),
               E->getType().getUnqualifiedType());
  return {};
}

/// Whether an instantiation that was not seen may call an unrelated function
/// here. Operators and overloads for another element type are taken to be
/// alike.
bool Tracer::mayCallSomethingElse(const Call &C) const {
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (Method && Method->isVirtual())
    return true;
  const auto *Pattern = dyn_cast_or_null<CallExpr>(T.patternOf(C.Written));
  if (!Pattern || Opts.SeesAllInstantiations ||
      isa<CXXOperatorCallExpr>(Pattern))
    return false;
  const Expr *Callee = Pattern->getCallee()->IgnoreParenImpCasts();
  QualType Owner = Callee->getType();
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Callee)) {
    Owner = Member->getBaseType();
    if (Member->isArrow() && Owner->isPointerType())
      Owner = Owner->getPointeeType();
  } else if (isa<OverloadExpr, MemberExpr>(Callee) ||
             Pattern->getDirectCallee()) {
    return false;
  }
  return !Owner->getAs<TemplateSpecializationType>() &&
         !Owner->getAs<InjectedClassNameType>();
}

Value Tracer::perform(Call &C) {
  StringRef Description = "a call";
  if (C.Callee && isInNamespace(C.Callee, "cuvec")) {
    for (const Argument &Arg : C.Arguments)
      if (Arg.Passed.Root)
        T.VectorizedRoots.insert(*Arg.Passed.Root);
  } else if (C.Callee && !isa<CUDAKernelCallExpr>(C.Written) &&
             !mayCallSomethingElse(C)) {
    // A builtin is declared where it is first used.
    bool IsLibrary = C.Callee->isImplicit()
                         ? C.Callee->getBuiltinID() != 0
                         : !Src.isInProject(C.Callee->getLocation());
    if (std::optional<Value> Result =
            IsLibrary ? performBuiltin(C) : std::nullopt)
      return *Result;
    StringRef Ordering = IsLibrary ? describeOrdering(nameOf(C.Callee)) : "";
    bool IsPure =
        IsLibrary && Ordering.empty() && isArithmetic(C.Callee, Src.manager());
    // The members of a complex number tell which of its parts are used.
    bool IsComplex = C.Object && C.Object->Passed.Through &&
                     sizeOf(T.Sites[*C.Object->Passed.Through].Type) >= 8;
    if (IsPure && !IsComplex)
      return performPure(C);
    if (std::optional<Value> Result =
            Ordering.empty() ? performInline(C) : std::nullopt)
      return *Result;
    if (IsPure)
      return performPure(C);
    if (!Ordering.empty())
      Description = Ordering;
  }

  if (C.Object)
    C.Arguments.push_back(*C.Object);
  for (const Argument &Arg : C.Arguments) {
    pin(Arg.Passed, "a call gets its address");
    MayLeakPointers |= Arg.Passed.Root && Description == "a call";
  }
  barrier(Description);
  T.Events.back().Callee = C.Callee;
  if (!C.Arguments.empty())
    T.Events.back().FirstArgument = C.Arguments.front().Passed;
  return C.Written->isGLValue() ? Value() : unknown(C.Written->getType());
}

std::optional<Value> Tracer::performBuiltin(const Call &C) {
  StringRef Name = nameOf(C.Callee);
  if (C.Arguments.empty() || C.Object)
    return std::nullopt;
  const Argument &First = C.Arguments.front();
  QualType Type = C.Written->getType();
  if (C.Arguments.size() == 1 && (Name == "move" || Name == "forward") &&
      C.Written->isGLValue())
    return First.Passed;
  if (Name == "__builtin_expect")
    return First.Passed;
  if (Name == "__builtin_assume_aligned" && First.Passed.Root) {
    T.VectorizedRoots.insert(*First.Passed.Root);
    return First.Passed;
  }
  if (llvm::is_contained({"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu"},
                         Name)) {
    pin(First.Passed, "a call gets its address");
    T.Events[access(Event::Kind::Read, First.Passed, Type)].Callee = C.Callee;
    return unknown(Type);
  }
  if (llvm::is_contained({"__stwb", "__stcg", "__stcs", "__stwt"}, Name)) {
    pin(First.Passed, "a call gets its address");
    EventId Id = access(Event::Kind::Write, First.Passed,
                        First.Written->getType()->getPointeeType());
    T.Events[Id].Callee = C.Callee;
    return Value();
  }
  if (Name == "tex1Dfetch" && C.Arguments.size() == 2 &&
      First.Passed.Sum.asSymbol())
    T.Fetches.push_back(
        {.What = Event::Kind::Read,
         .Address = {C.Arguments.back().Passed.Sum * sizeOf(Type),
                     First.Passed.Sum.asSymbol()},
         .Bytes = sizeOf(Type),
         .Scope = Current,
         .Loc = Here});
  // What a fetch sees of the same kernel's stores is undefined.
  if (Name.starts_with("tex") && !Type->isVoidType())
    return unknown(Type);
  return std::nullopt;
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

  Symbol Result{
      .LikelyBits = Congruence::exactly(0), .Varies = 0, .Home = Current};
  for (const auto &[Index, Arg] : llvm::enumerate(All)) {
    Result.Varies |=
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
      access(Event::Kind::Read, Arg.Passed, Object);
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
          return T.mayBeGlobal(Arg.Passed);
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
    return {.Sum = Polynomial::of(intern(
                llvm::formatv("call {0}", static_cast<const void *>(
                                              C.Callee->getCanonicalDecl())),
                Operands, [](Symbol &) {}))};
  }
  if (Result.Varies)
    Result.LikelyBits = {};
  return valueFor(C.Written->getType(), Result);
}

void Tracer::noteArguments(const Call &C) {
  const FunctionDecl *Definition = C.Callee->getDefinition();
  for (const auto &[Parameter, Arg] :
       llvm::zip(Definition->parameters(), C.Arguments)) {
    Polynomial Whole = Trace::flatten(Arg.Passed);
    std::optional<Polynomial> Stride = T.Symbols.strideOf(Whole);
    Space Where = Arg.Passed.Variable ? Space::Local : T.spaceOf(Arg.Passed);
    ArgumentFacts Facts{T.Symbols.varianceOf(Whole),
                        T.Symbols.likelyBitsOf(Whole),
                        Stride ? T.Symbols.valueOf(*Stride) : std::nullopt,
                        Where == Space::Private ? Space::Local : Where};
    auto [Known, IsFirst] = Callers.try_emplace(Parameter, Facts);
    if (!IsFirst)
      Known->second = Known->second.join(Facts);
  }
}

std::optional<Value> Tracer::performInline(Call &C) {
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

  Frames.push_back(
      {Definition, &Facts, C.Object ? C.Object->Passed : Value(), {}});
  bool TakesCopies =
      Facts.Nodes <= SmallFunction && !Definition->hasAttr<NoInlineAttr>();
  if (!TakesCopies)
    pin(Frames.back().This, "a large function gets its address");
  for (const auto &[Parameter, Arg] :
       llvm::zip(Definition->parameters(), C.Arguments)) {
    if (!TakesCopies)
      pin(Arg.Passed, "a large function gets its address");
    if (Parameter->getType()->isReferenceType() || isTracked(Parameter)) {
      assign(Parameter, Arg.Passed);
    } else {
      pin(Arg.Passed, "its address is kept");
      access(Event::Kind::Write, addressOf(Parameter), Parameter->getType());
    }
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      pin(evaluate(Init->getInit()), "its address is kept");
  runBlock(Definition->getBody());

  std::vector<Value> Returned = std::move(Frames.back().Returned);
  Frames.pop_back();
  const auto *Body = cast<CompoundStmt>(Definition->getBody());
  if (Returned.size() == 1 && !Body->body_empty() &&
      isa<ReturnStmt>(Body->body_back())) {
    if (!C.Written->isGLValue())
      pin(Returned.front(), "a call returns its address");
    return Returned.front();
  }
  for (const Value &Result : Returned)
    pin(Result, "a call returns its address");
  return C.Written->isGLValue() ? Value() : unknown(C.Written->getType());
}

} // namespace cuda_vectorize
