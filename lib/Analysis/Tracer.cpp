// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The tracer's state: variables, symbols, events and scopes.

#include "Tracer.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_vectorize {

std::optional<Trace> traceFunction(const FunctionDecl &Function,
                                   const Source &Src, CallerGuesses &Callers,
                                   TraceOptions Opts) {
  auto Expanded = Src.lookInto({});
  Tracer Hopeful(Src, Callers, Opts, /*IsHopeful=*/true);
  std::optional<Trace> Found = Hopeful.trace(Function);
  if (!Hopeful.wasMisled())
    return Found;
  return Tracer(Src, Callers, Opts, /*IsHopeful=*/false,
                Hopeful.mayLeakPointers())
      .trace(Function);
}

/// Whether the text names a pack, which cannot leave its expansion.
static bool expandsPack(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern && anyNode(Pattern->getBody(),
                            llvm::IsaPred<CXXFoldExpr, PackExpansionExpr>);
}

bool followsUnseenCode(const FunctionDecl &Function, const Source &Src) {
  const Decl *Outermost = &outermostFunctionOf(Function);
  const SourceLocation Begin = Outermost->getBeginLoc();
  return Outermost != &Function &&
         Src.buildsAt(Begin)
             .findUnseenCode({Begin, Function.getLocation()})
             .isValid();
}

std::optional<Trace> Tracer::trace(const FunctionDecl &Function) {
  const BodyFacts &Facts = factsOf(Function);
  if (!Opts.IsForOneInstantiation)
    T.Arguments = argumentsOf(Function);
  if (Facts.IsUntraceable || T.Arguments.HasPack || expandsPack(Function) ||
      followsUnseenCode(Function, Src))
    return std::nullopt;
  T.Function = &Function;
  T.Escaped = Facts.Escaped;
  T.Scopes.emplace_back();
  T.Evaluations.reserve(Facts.Nodes);
  T.EvaluationIndex.reserve(Facts.Nodes);

  const Value This =
      Opts.OwnsThis
          ? temporary()
          : Value{.Root = T.Symbols.add(
                      {.IsIncoming = true, .Likely = Guesses::uniform()})};
  T.This = *This.Root;
  CallersRoots.insert(*This.Root);
  enterFunction(Function, This, T.Arguments.Kind);
  for (const ParmVarDecl *Parameter : Function.parameters())
    bindParameter(*Parameter);
  bindCaptures();
  if (Opts.ThreadIndex)
    T.ThreadIndex = *valueFor(Opts.ThreadIndex->getType(),
                              {.What = Symbol::Kind::Counter,
                               .Likely = {.Varies = AlongWarp, .Stride = 1}})
                         .Sum.asSymbol();
  runBlock(Function.getBody());
  T.Scopes.front().Events.End = T.Events.size();
  WasMisled = !haveLoopsKeptRecords() || mayHaveChangedCaptures() ||
              (MayLeakPointers && TrustedLoadedPointer);

  for (SymbolId Root : llvm::to_vector(T.VectorizedRoots))
    T.VectorizedRoots.insert(LikelySameRoots.findLeader(Root),
                             LikelySameRoots.member_end());
  if (MayLeakPointers)
    for (const Event &E : T.Events)
      if (E.Address.Root && !T.Symbols[*E.Address.Root].Loads.empty())
        T.Symbols[*E.Address.Root].IsIncoming = false;
  return std::move(T);
}

/// Whether every build has the `__restrict__`, which a macro may hide.
static bool isAlwaysRestrict(const ParmVarDecl &Parameter, const Source &Src,
                             Builds &Others) {
  return Parameter.getType().isRestrictQualified() &&
         Others.ofName(Parameter) == Variation::None &&
         Src.findDirective(Parameter.getSourceRange()).isInvalid() &&
         (Others.ofTypeOf(Parameter) == Variation::None ||
          llvm::any_of(Src.wordsOf(Parameter.getSourceRange()),
                       [](const Word &Each) {
                         return Each.Text.starts_with("__restrict");
                       }));
}

void Tracer::bindParameter(const ParmVarDecl &Parameter) {
  QualType Type = Parameter.getType();
  noteCopied(Parameter);
  if (!Type->isReferenceType() && !isTracked(&Parameter))
    return;
  bool IsAddress = Type->isPointerOrReferenceType();
  Symbol Facts{.Origin = &Parameter,
               .IsIncoming = true,
               .IsRestrict =
                   isAlwaysRestrict(Parameter, Src, *Frames.back().Others),
               .Likely = Guesses::uniform()};
  if (T.Function->hasAttr<CUDAGlobalAttr>()) {
    Facts.PointsTo = Space::Global;
  } else if (auto Seen = Callers.find(&Parameter); Seen != Callers.end()) {
    Facts.Likely = Seen->second;
  } else { // No caller is in sight: expect each thread to get its own data.
    Facts.Likely.Varies = PerThread;
    if (isLambdaCallOperator(T.Function) && Type->isIntegerType() &&
        T.Function->getNumParams() == 1)
      Facts.Likely.Stride = 1;
    if (!IsAddress)
      Facts.Likely.Bits = {};
  }
  Value Bound = valueFor(IsAddress ? Context.VoidPtrTy : Type, Facts);
  if (Type->isReferenceType() && !Type->getPointeeType()->isArrayType() &&
      Frames.back().Facts->Nodes <= SmallFunction)
    CallersRoots.insert(*Bound.Root);
  Variables[&Parameter] = Bound;
}

bool Tracer::isTracked(const VarDecl *Variable) const {
  QualType Type = Variable->getType();
  return Variable->hasLocalStorage() && Type->isScalarType() &&
         !Type->isAnyComplexType() && !Type.isVolatileQualified() &&
         !Variable->hasAttr<CUDASharedAttr>() && !hasEscaped(Variable);
}

bool Tracer::hasEscaped(const VarDecl *Variable) const {
  return (Frames.size() == 1 ? T.Escaped : Frames.back().Facts->Escaped)
      .contains(Variable);
}

void Tracer::assign(const VarDecl *Variable, Value New, const Expr *From) {
  if (Frames.size() == 1)
    T.Assignments.push_back({Variable, From});
  if (Frames.size() == 1 || !Variable->getType()->isReferenceType()) {
    pin(New, "its address is kept");
    New.Through.reset();
    New = leaveLayout(std::move(New));
  }
  Variables[Variable] = std::move(New);
}

void Tracer::forget(const VarDecl *Variable, const Change &How) {
  auto *Known = Variables.find(Variable);
  if (Known == Variables.end())
    return;
  QualType Type = Variable->getType();
  Value Old = Known->second, New = unknown(Type);
  if (Old.Root && !How.IsReplaced) {
    Value Elements = unknown(Context.LongTy);
    New = {.Sum = Elements.Sum * sizeOf(Context.getBaseElementType(
                                     Type->getPointeeType())) +
                  exactly(Old, Context.LongTy),
           .Root = Old.Root};
  } else if (Old.Root && New.Root) {
    T.Symbols[*New.Root].Likely = {.Bits = Congruence::exactly(0),
                                   .PointsTo = T.guess(Old).PointsTo};
  }
  assign(Variable, New);
}

void Tracer::forgetAll(Reach Changed) {
  Contents.clear();
  HasForgotten |= Frames.size() == 1;
  for (auto &[Variable, Known] : Variables) {
    if (Known.Variable ||
        Variable->getDeclContext() != Frames.back().Function ||
        (Changed == Reach::Lent && !LentVariables.contains(Variable)))
      continue;
    QualType Type = Variable->getType();
    pin(Known, "its address is kept");
    std::optional<SymbolId> OldRoot = Known.Root;
    Known =
        unknownLike(Known, Type->isReferenceType() ? Context.VoidPtrTy : Type);
    if (OldRoot && Known.Root) {
      LikelySameRoots.unionSets(*OldRoot, *Known.Root);
      if (CallersRoots.contains(*OldRoot))
        CallersRoots.insert(*Known.Root);
    }
    if (Frames.size() == 1) {
      T.Assignments.push_back({Variable});
      T.Disturbed.insert(Variable);
    }
  }
}

static Space spaceOfVariable(const VarDecl *Variable) {
  if (Variable->hasAttr<CUDASharedAttr>())
    return Space::Shared;
  if (Variable->hasAttr<CUDAConstantAttr>())
    return Space::Constant;
  return Variable->hasLocalStorage() ? Space::Local : Space::Global;
}

Value Tracer::addressOf(const VarDecl *Variable) {
  if (Variable->getType()->isReferenceType()) // A global or a static member.
    return {};
  const VarDecl *First = Variable->getCanonicalDecl();
  if (auto Known = Objects.find(First); Known != Objects.end())
    return {.Root = Known->second};
  // It may be declared otherwise, or be a reference, in another build.
  Builds *Others = Frames.back().Others;
  if (Others && !Variable->hasLocalStorage() &&
      Others->ofName(*Variable) == Variation::Anything)
    return {.Root = Objects[First] = T.Symbols.add(
                {.Likely = {.Bits = Congruence::exactly(0),
                            .Varies = 0,
                            .PointsTo = spaceOfVariable(Variable)}})};
  Symbol Facts{.What = Symbol::Kind::Object,
               .Bits = Congruence::multipleOf(
                   Context.getDeclAlign(Variable).getQuantity()),
               .Origin = Variable,
               .PointsTo = spaceOfVariable(Variable->getMostRecentDecl()),
               .Likely = Guesses::uniform()};
  bool Escapes = hasEscaped(Variable);
  if (Facts.PointsTo == Space::Local && (!Escapes || Frames.size() > 1)) {
    // The traced function cannot hold a pointer to a local of its callee.
    Facts.PointsTo = Space::Private;
    if (Escapes)
      Facts.Origin = nullptr;
  }
  return {.Root = Objects[First] = T.Symbols.add(Facts)};
}

Value Tracer::temporary() {
  return {.Root = T.Symbols.add({.What = Symbol::Kind::Object,
                                 .Home = Current,
                                 .PointsTo = Space::Private})};
}

Value Tracer::valueFor(QualType Type, Symbol Facts) {
  if (Type->isPointerType())
    return {.Root = T.Symbols.add(std::move(Facts))};
  if (!Type->isIntegralOrEnumerationType())
    return {};
  SymbolId Id = T.Symbols.add(std::move(Facts));
  SymbolTypes[Id] = Type;
  return {.Sum = Polynomial::of(Id)};
}

Value Tracer::unknown(QualType Type) {
  return valueFor(Type, {.Home = Current});
}

Value Tracer::unknownFor(const Expr *E) {
  return unknown(E->isGLValue() ? Context.VoidPtrTy : E->getType());
}

Value Tracer::unknownLike(const Value &Old, QualType Type) {
  return valueFor(Type, {.Home = Current, .Likely = T.guess(Old)});
}

/// Notes of a fresh symbol which choice it is likely to be: the first that
/// follows the thread's position, as where an edge is clamped.
Value Tracer::oneOf(Value Chosen, ArrayRef<Value> Choices) {
  const std::optional<SymbolId> Id = Chosen.Sum.asSymbol();
  if (!Id || Chosen.Root)
    return Chosen;
  auto IsLost = [&](SymbolId Part) {
    return T.Symbols[Part].Likely.Varies == Anything &&
           !T.Symbols[Part].Likely.Like;
  };
  std::optional<Polynomial> &Like = T.Symbols[*Id].Likely.Like;
  bool IsAnyLost = false;
  for (const Value &Each : Choices) {
    if (Each.Sum.mentions(IsLost)) {
      IsAnyLost = true;
    } else if (T.Symbols.varianceOf(Each.Sum) & AlongWarp) {
      Like = Each.Sum;
      return Chosen;
    }
  }
  if (!IsAnyLost && llvm::any_of(Choices, [](const Value &Each) {
        return !Each.Sum.asConstant();
      }))
    Like = Choices.front().Sum;
  return Chosen;
}

SymbolId Tracer::intern(std::string Tag, std::vector<Polynomial> Operands,
                        llvm::function_ref<void(Symbol &)> Describe) {
  auto [It, IsNew] = Interned.try_emplace({std::move(Tag), Operands});
  if (IsNew) {
    Symbol Facts = T.Symbols.derivedFrom(Operands);
    Describe(Facts);
    It->second = T.Symbols.add(std::move(Facts));
  }
  return It->second;
}

bool Tracer::isInParameter(const Value &Address) const {
  const ValueDecl *Holder =
      Address.Root ? T.Symbols[*Address.Root].Origin : nullptr;
  const auto *Variable = dyn_cast_or_null<VarDecl>(Holder);
  return Variable && Variable->hasLocalStorage() &&
         (Variable->getDeclContext() == T.Function
              ? isa<ParmVarDecl>(Variable)
              : Variable->getDeclContext()->Encloses(T.Function)) &&
         T.Symbols[*Address.Root].What == Symbol::Kind::Object;
}

int64_t Tracer::sizeOf(QualType Type) const {
  if (Type->isIncompleteType() || Type->isFunctionType() ||
      !Type->isConstantSizeType())
    return 1;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

EventId Tracer::access(Event::Kind What, const Value &Address, QualType Type) {
  EventId Id = T.Events.size();
  if (Context.getBaseElementType(Type).isVolatileQualified()) {
    pin(Address, "it is volatile");
    barrier("a volatile access");
    return Id;
  }
  T.Events.push_back({.What = What,
                      .Address = Address,
                      .Bytes = sizeOf(Type),
                      .Type = Type,
                      .Scope = Current,
                      .Loc = Here,
                      .Symbols = T.Symbols.size()});
  for (std::optional<SiteId> Owner = Address.Through; Owner;
       Owner = T.Sites[*Owner].Parent)
    T.Sites[*Owner].Events.push_back(Id);
  return Id;
}

void Tracer::barrier(StringRef Description) {
  T.Events.push_back({.Scope = Current,
                      .Loc = Here,
                      .Description = Description,
                      .Symbols = T.Symbols.size()});
}

void Tracer::pin(const Value &Address, StringRef Why) {
  for (std::optional<SiteId> Owner = Address.Through; Owner;
       Owner = T.Sites[*Owner].Parent)
    T.Sites[*Owner].PinnedBy = Why;
}

bool Tracer::mayHaveSites(const Value &Address) const {
  return T.mayBeGlobal(Address) ||
         (Opts.FollowsLanes && T.spaceOf(Address) == Space::Shared);
}

Value Tracer::makeSite(const Expr *Handle, Value Address, QualType Type) {
  bool IsShared = Opts.FollowsLanes && mayHaveSites(Address) &&
                  T.guess(Address).PointsTo == Space::Shared;
  if (!isInOwnBody() || !(IsShared || T.seemsGlobal(Address)) ||
      CallersRoots.contains(*Address.Root) || Type->isArrayType() ||
      Type->isIncompleteType() || Type->isFunctionType() ||
      !isElementAccess(*Handle, Context))
    return Address;
  Address = leaveLayout(std::move(Address));
  T.Sites.push_back({.Handle = Handle,
                     .IsPointer = Handle->isPRValue(),
                     .Kind = classifyElement(Type, Context),
                     .Type = Type,
                     .Address = Address,
                     .Scope = Current,
                     .Parent = Address.Through});
  Address.Through = T.Sites.size() - 1;
  return Address;
}

ScopeId Tracer::enter(Scope::Kind What) {
  EventId Next = T.Events.size();
  T.Scopes.push_back({.What = What, .Parent = Current, .Events = {Next, Next}});
  return Current = T.Scopes.size() - 1;
}

void Tracer::leaveTo(ScopeId Outer) {
  for (; Current != Outer; Current = T.Scopes[Current].Parent)
    T.Scopes[Current].Events.End = T.Events.size();
}

} // namespace cuda_vectorize
