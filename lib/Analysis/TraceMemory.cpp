// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces what names memory, and the loads and stores through it.

#include "Tracer.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

Value Tracer::evaluateName(const DeclRefExpr *Ref) {
  if (const auto *Binding = dyn_cast<BindingDecl>(Ref->getDecl());
      Binding && Binding->getBinding()) {
    llvm::SaveAndRestore Quiet(IsQuiet, true);
    return evaluate(Binding->getBinding());
  }
  const auto *Variable = dyn_cast<VarDecl>(Ref->getDecl());
  if (!Variable)
    return Ref->isPRValue() ? unknown(Ref->getType()) : Value();
  if (Frames.size() > 1 && Variable->hasLocalStorage() &&
      (Variable->isInitCapture() ||
       Variable->getDeclContext() != Frames.back().Function))
    return addressOfCapture(Variable);
  if (!Variable->getType()->isReferenceType())
    return isTracked(Variable) ? Value{.Variable = Variable}
                               : addressOf(Variable);
  auto *Bound = Variables.find(Variable);
  if (Bound == Variables.end())
    return {};
  const Value Named = makeSite(Ref, Bound->second, Ref->getType());
  // The test of `if (int &c = ...)` has no text but the declaration's.
  if (Ref->getLocation() == Variable->getLocation())
    pin(Named, "it is declared in a condition");
  return Named;
}

/// The address of the object whose member is named.
Value Tracer::evaluateObject(const MemberExpr *Member) {
  const Expr *Base = Member->getBase();
  // The conversions to a base class apply to the site, not to its pointer.
  const Expr *Handle = Base;
  SmallVector<const CastExpr *> Upcasts;
  while (const auto *Cast = dyn_cast<ImplicitCastExpr>(Handle)) {
    if (!Member->isArrow() ||
        !llvm::is_contained(
            {CK_NoOp, CK_UncheckedDerivedToBase, CK_DerivedToBase},
            Cast->getCastKind()))
      break;
    Upcasts.push_back(Cast);
    Handle = Cast->getSubExpr();
  }
  Value Object = evaluate(Handle);
  if (Member->isArrow())
    Object = makeSite(Handle, Object, Handle->getType()->getPointeeType());
  for (const CastExpr *Cast : llvm::reverse(Upcasts))
    Object = reinterpret(Object, Cast);
  if (Object.Through && isInOwnBody()) {
    Site &Owner = T.Sites[*Object.Through];
    if (Owner.Handle == Handle || Owner.Handle == Handle->IgnoreImpCasts())
      Owner.Member = Member;
  }
  return Object;
}

static bool holdsArray(const FieldDecl *Field) {
  const RecordDecl *Record = Field->getType()->getAsRecordDecl();
  return Field->getType()->isArrayType() ||
         (Record && llvm::any_of(Record->fields(), holdsArray));
}

/// Whether an array in the field lies over one in an earlier field.
static bool overlaysArray(const FieldDecl *Field) {
  const RecordDecl *Union = Field->getParent();
  return Union->isUnion() && holdsArray(Field) &&
         *llvm::find_if(Union->fields(), holdsArray) != Field;
}

Value Tracer::evaluateMember(const MemberExpr *Member) {
  Value Object = evaluateObject(Member);
  if (const auto *Static = dyn_cast<VarDecl>(Member->getMemberDecl()))
    return addressOf(Static);
  const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
  if (!Field || Field->getParent()->isInvalidDecl() || Member->isPRValue())
    return Member->isPRValue() ? unknown(Member->getType()) : Value();
  Object.Sum = Object.Sum + Context
                                .toCharUnitsFromBits(static_cast<int64_t>(
                                    Context.getFieldOffset(Field)))
                                .getQuantity();
  Object.HasGenericOffset |=
      variationOfType(Member->getBase()) != Variation::None ||
      variationOfLayout(Context.getCanonicalTagType(Field->getParent())) !=
          Variation::None ||
      (Frames.back().Arguments != Variation::None &&
       isa<ClassTemplateSpecializationDecl>(Field->getParent()));
  // Elements of two such arrays are neighbours only while their types agree.
  if (Object.HasGenericOffset && overlaysArray(Field))
    Object.Sum = Polynomial::of(
        intern(llvm::formatv("member {0}", Field), {Object.Sum},
               [&](Symbol &S) { T.Symbols.standForOffset(S, Object.Sum); }));
  if (!Field->getType()->isReferenceType())
    return Object;
  access(Event::Kind::Read, Object, Context.VoidPtrTy);
  return unknown(Context.VoidPtrTy);
}

Value Tracer::evaluateSubscript(const ArraySubscriptExpr *Subscript) {
  const Expr *Base = Subscript->getBase();
  if (!Base->getType()->isPointerType()) {
    runOpaque("an expression that is not followed");
    return unknownFor(Subscript);
  }
  // An element of a member array stays within the site of its record.
  const auto *Decay = dyn_cast<ImplicitCastExpr>(Base);
  bool IsArray = Decay && Decay->getCastKind() == CK_ArrayToPointerDecay;
  Value Pointer = evaluate(IsArray ? Decay->getSubExpr() : Base);
  if (!IsArray) {
    pin(Pointer, AddressTaken);
    Pointer.Through.reset();
  }
  bool IsWithinSite = Pointer.Through && !Pointer.HasGenericOffset;
  Pointer = leaveLayout(std::move(Pointer));
  Value Index = evaluate(Subscript->getIdx());
  QualType Type = Subscript->getType(),
           IndexType = Subscript->getIdx()->getType();
  return makeSite(Subscript,
                  IsWithinSite
                      ? advance(Pointer, Index, IndexType, sizeOf(Type))
                      : stepPointer(Pointer, Base, Index, IndexType),
                  Type);
}

bool Tracer::pointsToGenericRows(const Expr *Pointer) const {
  return Pointer->getType()->getPointeeType()->isConstantArrayType() &&
         hasGenericBound(Pointer);
}

Value Tracer::stepPointer(const Value &Pointer, const Expr *Written,
                          const Value &Index, QualType IndexType,
                          int64_t Sign) {
  QualType Type = Written->getType()->getPointeeType();
  if (!mayHaveSites(Pointer) || !pointsToGenericRows(Written))
    return advance(Pointer, Index, IndexType, Sign * sizeOf(Type));
  int64_t Size = sizeOf(Context.getBaseElementType(Type)),
          Length = sizeOf(Type) / Size;
  SymbolId Row = intern(llvm::formatv("row {0} {1}", *Pointer.Root, Length), {},
                        [&](Symbol &S) {
                          S.What = Symbol::Kind::Generic;
                          S.Likely = Guesses::constant(Length);
                        });
  return add(Pointer, {.Sum = exactly(Index, IndexType) * Polynomial::of(Row)},
             Sign * Size);
}

Value Tracer::evaluateLoad(const Expr *LValue) {
  const Expr *Inner = LValue->IgnoreParens();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Inner))
    return evaluateChoice(*Choice, /*Loads=*/true);
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Inner);
      Cast && Cast->getCastKind() == CK_NoOp &&
      !Cast->getType().isVolatileQualified())
    return evaluateLoad(Cast->getSubExpr());
  const VarDecl *Named = variableOf(Inner);
  // A lambda need not capture a constant.
  if (Named &&
      (!Named->hasLocalStorage() ||
       Named->getDeclContext() != Frames.back().Function) &&
      isPlainConstant(*Named)) {
    // Only Clang takes `warpSize` for a constant.
    if (Named->getName() == "warpSize" &&
        !Src.isInProject(Named->getLocation()))
      return {.Sum = Polynomial::of(intern("warpSize", {}, [](Symbol &) {}))};
    std::optional<Value> Constant = evaluateConstant(Inner);
    if (!Constant && Named->hasLocalStorage() &&
        Named->getType()->isIntegralOrEnumerationType())
      T.Disturbed.insert(Named); // Elsewhere it may be each thread's own.
    return Constant ? *Constant : unknown(LValue->getType());
  }
  return load(evaluate(LValue), LValue);
}

Value Tracer::load(const Value &Address, const Expr *LValue) {
  QualType Type = LValue->getType();
  if (Address.Variable && Address.Variable == Opts.ThreadIndex)
    return {.Sum = Polynomial::of(T.ThreadIndex)};
  if (Address.Variable) {
    auto *Known = Variables.find(Address.Variable);
    return Known == Variables.end() ? unknown(Type) : Known->second;
  }
  if (const auto *Member = dyn_cast<MemberExpr>(LValue->IgnoreParens());
      Member && Address.Root == T.This && Frames.size() == 1 &&
      isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
    if (auto Own = OwnFields.find(Member->getMemberDecl());
        Own != OwnFields.end())
      return Own->second;
  if (LValue->refersToBitField()) {
    accessBitField(Event::Kind::Read, Address);
    return unknown(Type);
  }
  EventId Id = access(Event::Kind::Read, Address, Type);
  T.Events[Id].HasGenericType =
      Type->isIntegerType() && variationOfType(LValue) != Variation::None;
  const std::optional<Value> Field = fieldAsMade(Address, Type);
  if (Field && T.Events[Id].isAccess() && recall(Address))
    return *Field;
  Guesses Stored;
  if (Field && Type->isPointerType())
    Stored = T.guess(*Field);
  if (auto Last = LastStored.find(Trace::flatten(Address));
      Last != LastStored.end() && Type->isIntegerType())
    Stored = {.Varies = T.Symbols.varianceOf(Last->second),
              .Like = Last->second};
  if (!Address.Root || !T.Events[Id].isAccess() || Type->isRealFloatingType() ||
      (T.spaceOf(Address) == Space::Private &&
       !T.Symbols[*Address.Root].Origin))
    return valueFor(Type, {.Home = Current, .Likely = Stored});
  const auto *Member = dyn_cast<MemberExpr>(LValue->IgnoreParenImpCasts());
  return valueOfLoad(
      Id, Type, Stored,
      Member && !Member->getMemberDecl()->getType()->isReferenceType()
          ? Member->getMemberDecl()
          : nullptr);
}

/// The integer or pointer that the event takes from what it reads.
Value Tracer::valueOfLoad(EventId Id, QualType Type, const Guesses &IfLocal,
                          const ValueDecl *Field) {
  const Value Address = T.Events[Id].Address;
  constexpr EventId FarthestLookBack = 512;
  Polynomial Where =
      exactly(Address, Context.LongTy) + Polynomial::of(*Address.Root);
  if (auto Last = Loaded.find(Where); Last != Loaded.end()) {
    EventId Earlier = Last->second.first;
    auto Clobbers = [&](EventId Other) {
      return mayClobber(T, T.Events[Other], T.Events[Id]);
    };
    // A parameter holds its value also where no branch has loaded it.
    ScopeId Since = T.Events[Earlier].Scope;
    while (Opts.FollowsLanes && isInParameter(Address) &&
           !T.isWithin(Current, Since) &&
           T.Scopes[Since].What == Scope::Kind::Branch)
      Since = T.Scopes[Since].Parent;
    // In a loop that began since, a later store may yet come before this load.
    if (Id - Earlier <= FarthestLookBack &&
        Context.hasSameUnqualifiedType(T.Events[Earlier].Type,
                                       T.Events[Id].Type) &&
        T.isWithin(Current, Since) && !outermostLoop(T, Current, Since) &&
        llvm::none_of(llvm::seq(Earlier, Id), Clobbers)) {
      TrustedLoadedPointer |=
          llvm::any_of(T.eventsIn({Earlier, Id}), [&](const Event &Other) {
            const std::optional<SymbolId> Root = Other.Address.Root;
            return Other.isWrite() && Root && T.Symbols[*Root].IsIncoming &&
                   !T.Symbols[*Root].Loads.empty() &&
                   (!isInParameter(Address) ||
                    T.Escaped.contains(T.variableAt(Address)));
          });
      return Last->second.second;
    }
  }

  Symbol Facts = T.Symbols.derivedFrom({Where});
  Facts.MadeBy = Symbol::Operation::Load;
  Facts.Loads.push_back(Id);
  const Symbol &Holder = T.Symbols[*Address.Root];
  bool IsInParameter = isInParameter(Address);
  Facts.IsIncoming = Holder.IsIncoming || IsInParameter ||
                     Holder.PointsTo == Space::Constant ||
                     Holder.PointsTo == Space::Global;
  Facts.IsIncoming &= !MayLeakPointers || !Type->isPointerType();
  if (Holder.What == Symbol::Kind::Object && !IsInParameter &&
      !T.mayBeGlobal(Address) && Holder.PointsTo != Space::Constant)
    Facts.Likely = IfLocal; // What was stored there is not followed.
  // A field of a copy is likely to vary as that of the original would.
  if (auto Copy = CopiedBy.find(*Address.Root);
      Copy != CopiedBy.end() && !IfLocal.Like) {
    const Polynomial Original = Trace::flatten(T.Events[Copy->second].Address);
    Facts.Likely = T.Symbols.derivedFrom({Where + Original}).Likely;
    Facts.Loads.insert(Facts.Loads.begin(), Copy->second);
  }
  if (Type->isPointerType())
    Facts.Likely.Bits = Congruence::exactly(0);
  Facts.Origin = Field;
  Value Result = valueFor(Type, Facts);
  Loaded[Where] = {Id, Result};
  return Result;
}

void Tracer::noteStored(const Value &Address, const Value &New, QualType Type) {
  if (Opts.FollowsLanes && Type->isIntegerType() && Address.Root &&
      !isInParameter(Address) &&
      llvm::is_contained({Space::Private, Space::Local}, T.spaceOf(Address)))
    LastStored[Trace::flatten(Address)] = New.Sum;
}

void Tracer::store(const Value &Address, const Value &New, const Expr *LValue,
                   const Expr *From) {
  // Where it is a class, this calls an operator.
  if (variationOfType(LValue) == Variation::Anything) {
    pin(Address, "its type may be any other");
    barrier(OtherTypes);
  }
  if (Address.Variable)
    return bind(Address.Variable, New, From);
  pin(New, "its address is kept");
  noteStored(Address, New, LValue->getType());
  MayLeakPointers |=
      LValue->getType()->isPointerType() &&
      (T.spaceOf(Address) != Space::Private || isInParameter(Address));
  if (LValue->refersToBitField())
    accessBitField(Event::Kind::Write, Address);
  else
    access(Event::Kind::Write, Address, LValue->getType());
  T.Events.back().HasGenericType = variationOfType(LValue) != Variation::None;
}

/// Which bytes a compiler touches for a bit-field is its own choice.
void Tracer::accessBitField(Event::Kind What, const Value &Address) {
  pin(Address, "it has bit-fields");
  access(What, {.Sum = unknown(Context.LongTy).Sum, .Root = Address.Root},
         Context.CharTy);
}

/// The same address, seen as another class or type.
Value Tracer::reinterpret(Value Pointer, const CastExpr *Cast) {
  auto Pointee = [](const Expr *E) {
    return E->isGLValue() ? E->getType() : E->getType()->getPointeeType();
  };
  QualType From = Pointee(Cast->getSubExpr()), To = Pointee(Cast);
  // What does nothing here may change the type in another variant.
  const auto *Written = dyn_cast<ExplicitCastExpr>(Cast);
  bool IsGeneric = Written && std::max(variationOfType(Cast),
                                       variationOfType(Cast->getSubExpr())) !=
                                  Variation::None;
  if (From.isNull() || To.isNull() ||
      (Cast->getCastKind() == CK_NoOp &&
       (!IsGeneric || isa<CXXConstCastExpr>(Cast) ||
        (Cast->isGLValue() &&
         !isa<CXXReinterpretCastExpr, CStyleCastExpr>(Cast)))))
    return Pointer;
  if (Cast->getCastKind() == CK_DerivedToBase ||
      Cast->getCastKind() == CK_UncheckedDerivedToBase) {
    const CXXRecordDecl *Derived = From->getAsCXXRecordDecl();
    Pointer.HasGenericOffset |=
        std::max(variationOfLayout(From),
                 variationOfType(Cast->getSubExpr())) != Variation::None;
    for (const CXXBaseSpecifier *Base : Cast->path()) {
      if (Base->isVirtual()) {
        pin(Pointer, AddressTaken);
        return unknown(Context.VoidPtrTy);
      }
      const CXXRecordDecl *Next = Base->getType()->getAsCXXRecordDecl();
      Pointer.Sum = Pointer.Sum + Context.getASTRecordLayout(Derived)
                                      .getBaseClassOffset(Next)
                                      .getQuantity();
      Derived = Next;
    }
    return Pointer;
  }

  pin(Pointer, "it is read as another type");
  if (!Pointer.Root)
    return {};
  // A pair of halves is an element like any other.
  if (!IsGeneric && From->isRecordType() && isNumber(From) && sizeOf(To) == 4 &&
      To->isRecordType() && isLibraryValue(To) && !Pointer.Through &&
      Context.getTypeAlignInChars(To).getQuantity() == 4)
    return Pointer;
  // Bytes are also how a pitch is added; but then they were cast to, as well.
  bool IsPitchArithmetic =
      sizeOf(From) == 1 &&
      (!From->isCharType() || !To->isRecordType() || isNumber(To) ||
       anyNode(Cast->getSubExpr(), llvm::IsaPred<ExplicitCastExpr>));
  if (!IsPitchArithmetic && sizeOf(To) > 1 &&
      Context.getTypeAlign(To) > Context.getTypeAlign(From))
    T.VectorizedRoots.insert(*Pointer.Root);
  // Offsets in units of different types are not compared: either may be
  // generic.
  Polynomial Offset = exactly(Pointer, Context.LongTy);
  std::string Tag =
      "as " + To.getCanonicalType().getUnqualifiedType().getAsString();
  if (IsGeneric) {
    const auto *Alias = To->getAs<TypedefType>();
    llvm::FoldingSetNodeID Named;
    Named.AddPointer(Alias ? Alias->getDecl() : nullptr);
    Tag += std::to_string(meaningOf(
        Written->getTypeInfoAsWritten()->getTypeLoc().getSourceRange(), Named));
  }
  bool MayMove =
      Offset != 0 && std::max(variationOfType(Cast->getSubExpr()),
                              variationOfLayout(From)) != Variation::None;
  SymbolId Id = intern(Tag, {Offset}, [&](Symbol &S) {
    MayMove ? T.Symbols.standForOffset(S, Offset)
            : T.Symbols.standFor(S, Offset);
  });
  return {.Sum = Polynomial::of(Id), .Root = Pointer.Root};
}

} // namespace cuda_vectorize
