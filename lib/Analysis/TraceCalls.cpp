// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces calls: in line where the body is known, and as barriers where neither
/// that nor a library's role is.

#include "Overloads.h"
#include "Tracer.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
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
        return S != Whole &&
               (assigns(S) ||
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

/// The `a[i]` of an argument `&a[i]`, if the parameter is as good as a
/// reference: it is never named but as `*p` or `p->`.
static const Expr *elementLentTo(const CallExpr &Call, unsigned Index) {
  const auto *Address =
      dyn_cast<UnaryOperator>(Call.getArg(Index)->IgnoreParenImpCasts());
  const FunctionDecl *Callee = Call.getDirectCallee()
                                   ? Call.getDirectCallee()->getDefinition()
                                   : nullptr;
  if (!Address || Address->getOpcode() != UO_AddrOf || !Callee ||
      isa<CXXOperatorCallExpr>(Call) || isFromToolchain(*Callee) ||
      Index >= Callee->getNumParams() ||
      Address->getOperatorLoc().isMacroID() ||
      !isa<ArraySubscriptExpr>(Address->getSubExpr()))
    return nullptr;
  const ParmVarDecl *Pointer = Callee->getParamDecl(Index);
  if (!Pointer->getType()->isPointerType() ||
      !Callee->getASTContext().hasSameUnqualifiedType(
          Pointer->getType()->getPointeeType(),
          Address->getSubExpr()->getType()))
    return nullptr;
  int64_t Others = 0;
  forEachNode(Callee->getBody(), [&](const Stmt *S) {
    const auto *Op = dyn_cast<UnaryOperator>(S);
    const auto *Member = dyn_cast<MemberExpr>(S);
    Others += namedBy(S) == Pointer;
    Others -= Op ? Op->getOpcode() == UO_Deref &&
                       variableOf(Op->getSubExpr()) == Pointer
                 : Member && variableOf(Member->getBase()) == Pointer;
  });
  return Others == 0 ? Address->getSubExpr() : nullptr;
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
    const Expr *Element = elementLentTo(*E, Index);
    C.Arguments[Index] = {Arg,
                          IsStagedBody ? Value()
                          : Element    ? evaluate(Element)
                                       : evaluateArgument(Arg, E, C.Callee),
                          Element != nullptr};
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

/// Its copy constructor, which ran out of sight, may have pointed it at itself.
void Tracer::noteCopied(const VarDecl &Variable) {
  const CXXRecordDecl *Class =
      Variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || Class->canPassInRegisters() ||
      !holdsPointer(Variable.getType()) ||
      T.Function->hasAttr<CUDAGlobalAttr>())
    return;
  T.Escaped.insert(&Variable);
  MayLeakPointers = true;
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

/// Whether a callee may reach more than the thread's own locals by an argument.
static bool mayLeadToMemory(const Trace &T, const Expr &Written,
                            const Value &Passed) {
  const QualType Type = Written.getType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class && (Class->isEmpty() || isInNamespace(Class, "cooperative_groups")))
    return false;
  return !(Type->isArithmeticType() || isLibraryValue(Type)) ||
         (Written.isGLValue() && !Passed.Variable &&
          !llvm::is_contained({Space::Private, Space::Local},
                              T.spaceOf(Passed)));
}

/// Whether it is a `__builtin_assume` of nothing but variables' values. Only
/// some compilers evaluate the argument, and one that has a call is ignored.
static bool isPlainAssumption(const Expr &Written) {
  const auto *Call = dyn_cast<CallExpr>(&Written);
  return Call && Call->getBuiltinCallee() == Builtin::BI__builtin_assume &&
         !anyNode(Call->getArg(0), [](const Stmt *S) {
           return assigns(S) ||
                  !isa<DeclRefExpr, IntegerLiteral, FloatingLiteral, ParenExpr,
                       CastExpr, BinaryOperator, SubstNonTypeTemplateParmExpr>(
                      S);
         });
}

Value Tracer::perform(Call &C) {
  if (isPlainAssumption(*C.Written) &&
      variationOfToken(C.Written->getExprLoc()) == Variation::None)
    return {};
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

  const bool IsCooperation = Role >= LibraryRole::Barrier;
  if (C.Object)
    C.Arguments.push_back(*C.Object);
  for (const Argument &Arg : C.Arguments) {
    pin(Arg.Passed, "a call gets its address");
    MayLeakPointers |= Arg.Passed.Root && !IsCooperation;
  }
  barrier(C.Callee && Reached == Resolution::Unknown &&
                  Role == LibraryRole::Unknown && C.Callee->isDefined() &&
                  !isInNamespace(C.Callee, "cuvec")
              ? "a call that other builds or instantiations send elsewhere"
              : describeCall(Role));
  // What is known of a library's function does not hold for its stand-in.
  const bool IsStandIn = Reached == Resolution::Unknown &&
                         Role != LibraryRole::Unknown && mayNameAnother(C);
  // A shuffle that takes `a[i]` by reference also loads it.
  const bool HidesAccess =
      Role == LibraryRole::Warp &&
      llvm::any_of(C.Arguments, [&](const Argument &Arg) {
        return mayLeadToMemory(T, *Arg.Written, Arg.Passed);
      });
  if (!IsStandIn && !HidesAccess)
    T.Events.back().Callee = C.Callee;
  T.Events.back().IsAssertion =
      Reached == Resolution::Exact && isTrap(*C.Callee);
  if (!C.Arguments.empty())
    T.Events.back().FirstArgument = C.Arguments.front().Passed;
  return C.Written->isGLValue() ? Value() : unknown(C.Written->getType());
}

void Tracer::noteGuess(const VarDecl &Variable, const Value &Given) {
  Guesses Facts = T.guess(Given);
  // A stride is made of this trace's symbols, unless it is a number.
  std::optional<int64_t> Stride =
      Facts.Stride ? T.Symbols.valueOf(*Facts.Stride) : std::nullopt;
  Facts.Stride = Stride ? std::optional<Polynomial>(*Stride) : std::nullopt;
  if (Given.Variable || Facts.PointsTo == Space::Private)
    Facts.PointsTo = Space::Local;
  auto [Known, IsFirst] = Callers.try_emplace(&Variable, Facts);
  if (!IsFirst)
    Known->second = Known->second.join(Facts);
}

std::optional<Value> Tracer::performInline(Call &C, Variation Arguments) {
  constexpr size_t DeepestCall = 8;
  constexpr unsigned MostNodesPerCall = 20000;
  const FunctionDecl *Definition = C.Callee->getDefinition();
  if (!Definition || !Definition->getBody() || Definition->isVariadic() ||
      Definition->hasAttr<WeakAttr>() ||
      Definition->getNumParams() != C.Arguments.size())
    return std::nullopt;
  if (Frames.size() == 1) {
    for (const auto &[Parameter, Arg] :
         llvm::zip(Definition->parameters(), C.Arguments))
      noteGuess(*Parameter, Arg.Passed);
    InlinedNodes = 0;
  }
  if (isLambdaCallOperator(Definition) && !canFollowLambda(*Definition))
    return std::nullopt;
  const BodyFacts &Facts = factsOf(*Definition);
  InlinedNodes += Facts.Nodes;
  if (Facts.IsUntraceable || Frames.size() > DeepestCall ||
      InlinedNodes > MostNodesPerCall ||
      llvm::any_of(Frames,
                   [&](const Frame &F) { return F.Function == Definition; }))
    return std::nullopt;

  const unsigned ChosenBy =
      Arguments == Variation::None ? 0 : choiceOfCallee(C);
  enterFunction(*Definition, C.Object ? C.Object->Passed : Value(), Arguments);
  Frames.back().ChosenBy = ChosenBy;
  bool TakesCopies =
      Facts.Nodes <= SmallFunction && !Definition->hasAttr<NoInlineAttr>();
  if (!TakesCopies)
    pin(Frames.back().This, "a large function gets its address");
  for (const auto &[Parameter, Arg] :
       llvm::zip(Definition->parameters(), C.Arguments)) {
    if (!TakesCopies)
      pin(Arg.Passed, "a large function gets its address");
    if (Arg.IsLent && isTracked(Parameter)) {
      Variables[Parameter] = Arg.Passed;
    } else if (Parameter->getType()->isReferenceType() ||
               isTracked(Parameter)) {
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
