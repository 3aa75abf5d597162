// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The tracer's state: variables, symbols, events and scopes.

#include "Tracer.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_vectorize {

ArgumentFacts ArgumentFacts::join(const ArgumentFacts &Other) const {
  // A wide access would force a caller's local array out of its registers.
  if (PointsTo == Space::Local || Other.PointsTo == Space::Local)
    return {.PointsTo = Space::Local};
  auto IsOffChip = [](Space S) {
    return S == Space::Global || S == Space::Unknown;
  };
  if (IsOffChip(PointsTo) != IsOffChip(Other.PointsTo))
    return IsOffChip(PointsTo) ? *this : Other;
  return {static_cast<uint8_t>(Varies | Other.Varies),
          LikelyBits.join(Other.LikelyBits),
          Stride == Other.Stride ? Stride : std::nullopt, PointsTo};
}

std::optional<Trace> traceFunction(const FunctionDecl &Function,
                                   const Source &Src, CallerFacts &Callers,
                                   TraceOptions Opts) {
  return Tracer(Src, Callers, Opts).trace(Function);
}

std::optional<Trace> Tracer::trace(const FunctionDecl &Function) {
  const BodyFacts &Facts = factsOf(Function);
  if (Facts.IsUntraceable)
    return std::nullopt;
  T.Function = &Function;
  T.Escaped = Facts.Escaped;
  T.Scopes.emplace_back();
  T.Evaluations.reserve(Facts.Nodes);
  T.EvaluationIndex.reserve(Facts.Nodes);
  if (const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern())
    forEachNode(Pattern->getBody(), [&](const Stmt *S) {
      if (const auto *E = dyn_cast<Expr>(S); E && E->isInstantiationDependent())
        T.Patterns[{E->getBeginLoc(), E->getEndLoc()}] = E;
    });

  Value This{.Root = T.Symbols.add({.LikelyBits = Congruence::exactly(0),
                                    .Varies = 0,
                                    .IsIncoming = true})};
  CallersRoots.insert(*This.Root);
  Frames.push_back({&Function, &Facts, This, {}});
  for (const ParmVarDecl *Parameter : Function.parameters())
    bindParameter(*Parameter);
  if (Opts.ThreadIndex)
    T.ThreadIndex =
        *valueFor(
             Opts.ThreadIndex->getType(),
             {.What = Symbol::Kind::Counter, .Varies = AlongWarp, .Stride = 1})
             .Sum.asSymbol();
  runBlock(Function.getBody());
  T.Scopes.front().Events.End = T.Events.size();

  if (MayLeakPointers)
    for (const Event &E : T.Events)
      if (E.Address.Root && !T.Symbols[*E.Address.Root].Loads.empty())
        T.Symbols[*E.Address.Root].IsIncoming = false;
  return std::move(T);
}

const BodyFacts &Tracer::factsOf(const FunctionDecl &Function) {
  auto [It, IsNew] = Bodies.try_emplace(&Function);
  if (IsNew)
    It->second = scanBody(Function, Src);
  return It->second;
}

void Tracer::bindParameter(const ParmVarDecl &Parameter) {
  QualType Type = Parameter.getType();
  if (!Type->isReferenceType() && !isTracked(&Parameter))
    return;
  bool IsAddress = Type->isPointerOrReferenceType();
  Symbol Facts{.LikelyBits = Congruence::exactly(0),
               .Varies = 0,
               .Origin = &Parameter,
               .IsIncoming = true,
               .IsRestrict = Type.isRestrictQualified()};
  if (T.Function->hasAttr<CUDAGlobalAttr>()) {
    Facts.PointsTo = Space::Global;
  } else if (auto Seen = Callers.find(&Parameter); Seen != Callers.end()) {
    Facts.Varies = Seen->second.Varies;
    Facts.LikelyBits = Seen->second.LikelyBits;
    Facts.PointsTo = Seen->second.PointsTo;
    if (Seen->second.Stride)
      Facts.Stride = *Seen->second.Stride;
  } else { // No caller is in sight: expect each thread to get its own data.
    Facts.Varies = PerThread;
    if (!IsAddress)
      Facts.LikelyBits = {};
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
         !Variable->hasAttr<CUDASharedAttr>() &&
         !Frames.back().Facts->Escaped.contains(Variable);
}

void Tracer::assign(const VarDecl *Variable, Value New, const Expr *From) {
  if (Frames.size() == 1)
    T.Assignments.push_back({Variable, From});
  if (Frames.size() == 1 || !Variable->getType()->isReferenceType()) {
    pin(New, "its address is kept");
    New.Through.reset();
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
    New = {.Sum = Elements.Sum * sizeOf(Type->getPointeeType()) +
                  exactly(Old, Context.LongTy),
           .Root = Old.Root};
  } else if (Old.Root && New.Root) {
    T.Symbols[*New.Root].PointsTo = T.spaceOf(Old);
    T.Symbols[*New.Root].LikelyBits = Congruence::exactly(0);
  }
  assign(Variable, New);
}

void Tracer::forgetAll() {
  for (auto &[Variable, Known] : Variables) {
    if (Known.Variable || Variable->getDeclContext() != Frames.back().Function)
      continue;
    QualType Type = Variable->getType();
    pin(Known, "its address is kept");
    bool IsCallers = Known.Root && CallersRoots.contains(*Known.Root);
    Known =
        unknownLike(Known, Type->isReferenceType() ? Context.VoidPtrTy : Type);
    if (IsCallers)
      CallersRoots.insert(*Known.Root);
    if (Frames.size() == 1)
      T.Assignments.push_back({Variable});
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
  if (auto Known = Objects.find(Variable); Known != Objects.end())
    return {.Root = Known->second};
  Symbol Facts{.What = Symbol::Kind::Object,
               .Bits = Congruence::multipleOf(
                   Context.getDeclAlign(Variable).getQuantity()),
               .LikelyBits = Congruence::exactly(0),
               .Varies = 0,
               .Origin = Variable,
               .PointsTo = spaceOfVariable(Variable)};
  bool Escapes = Frames.back().Facts->Escaped.contains(Variable);
  if (Facts.PointsTo == Space::Local && (!Escapes || Frames.size() > 1)) {
    // The traced function cannot hold a pointer to a local of its callee.
    Facts.PointsTo = Space::Private;
    if (Escapes)
      Facts.Origin = nullptr;
  }
  return {.Root = Objects[Variable] = T.Symbols.add(Facts)};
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

Value Tracer::unknownLike(const Value &Old, QualType Type) {
  Polynomial Whole = Trace::flatten(Old);
  return valueFor(Type, {.LikelyBits = T.Symbols.likelyBitsOf(Whole),
                         .Varies = T.Symbols.varianceOf(Whole),
                         .Stride = T.Symbols.strideOf(Whole),
                         .Home = Current,
                         .PointsTo = T.spaceOf(Old)});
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
  return isa_and_nonnull<ParmVarDecl>(Holder) &&
         Holder->getDeclContext() == T.Function &&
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
                      .Loc = Here});
  for (std::optional<SiteId> Owner = Address.Through; Owner;
       Owner = T.Sites[*Owner].Parent)
    T.Sites[*Owner].Events.push_back(Id);
  return Id;
}

void Tracer::barrier(StringRef Description) {
  T.Events.push_back(
      {.Scope = Current, .Loc = Here, .Description = Description});
}

void Tracer::pin(const Value &Address, StringRef Why) {
  for (std::optional<SiteId> Owner = Address.Through; Owner;
       Owner = T.Sites[*Owner].Parent)
    T.Sites[*Owner].PinnedBy = Why;
}

Value Tracer::makeSite(const Expr *Handle, Value Address, QualType Type) {
  if (!isInOwnBody() || !T.mayBeGlobal(Address) ||
      CallersRoots.contains(*Address.Root) || Type->isArrayType() ||
      Type->isIncompleteType() || Type->isFunctionType())
    return Address;
  T.Sites.push_back({.Handle = Handle,
                     .IsPointer = Handle->isPRValue(),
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
