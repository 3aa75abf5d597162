// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Follows the pointers and integers that a view is made with, for as long as
/// nothing may have changed them.

#include "Tracer.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuda_vectorize {

void Tracer::setPart(Fields &Made, int64_t Offset, const Value &Part) const {
  if (Part.Record)
    for (const auto &[At, Field] : Records[*Part.Record])
      Made.emplace(Offset + At, Field);
}

void Tracer::setField(Fields &Made, const FieldDecl &Field, Value Initial) {
  const QualType Type = Field.getType();
  const RecordDecl *Owner = Field.getParent();
  if (Field.isBitField() || Owner->isUnion() || Owner->isInvalidDecl() ||
      Type.isVolatileQualified() || Type->isReferenceType() ||
      variationOfLayout(Context.getCanonicalTagType(Owner)) != Variation::None)
    return;
  const int64_t Offset = Context
                             .toCharUnitsFromBits(static_cast<int64_t>(
                                 Context.getFieldOffset(&Field)))
                             .getQuantity();
  if (Type->isRecordType())
    return setPart(Made, Offset, Initial);
  // The object that is being made has another symbol once it has a place.
  if (Type->isPointerType()
          ? !Initial.Root || T.spaceOf(Initial) == Space::Private
          : !Type->isIntegerType())
    return;
  if (Type->isIntegerType() &&
      std::max(T.Arguments.Kind, Frames.back().Arguments) != Variation::None &&
      cast<CXXRecordDecl>(Owner)->getTemplateInstantiationPattern())
    Initial = convertToAnyWidth(Initial, Type);
  Initial.Through.reset();
  Made.try_emplace(Offset, Type, leaveLayout(std::move(Initial)));
}

Value Tracer::makeRecord(Fields Made) {
  if (Made.empty())
    return {};
  Records.push_back(std::move(Made));
  return {.Record = Records.size() - 1};
}

Value Tracer::makeAggregate(const InitListExpr &List, ArrayRef<Value> Parts) {
  Fields Made;
  if (variationOfLayout(List.getType()) == Variation::Anything)
    barrier(OtherTypes);
  const CXXRecordDecl *Class = List.getType()->getAsCXXRecordDecl();
  if (Class && Class->getNumBases() == 0 &&
      llvm::none_of(Class->fields(), std::mem_fn(&FieldDecl::isBitField)))
    for (auto [Field, Initial] : llvm::zip(Class->fields(), Parts))
      setField(Made, *Field, Initial);
  // An accessor's coordinates and strides. Other text may shift their places.
  if (const ArrayType *Array = Context.getAsArrayType(List.getType());
      Array && Frames.size() > 1 && Array->getElementType()->isIntegerType() &&
      !List.isStringLiteralInit() &&
      Frames.back().Arguments == Variation::None &&
      findUnseenCode(List.getSourceRange()).isInvalid() &&
      (!Frames.back().Others ||
       Frames.back().Others->ofTokensIn(&List) == Variation::None))
    for (auto [Index, Initial] : llvm::enumerate(Parts))
      Made.try_emplace(
          static_cast<int64_t>(Index) * sizeOf(Array->getElementType()),
          Array->getElementType(), folded(List.getInit(Index), Initial));
  return makeRecord(std::move(Made));
}

Tracer::Fields Tracer::runInitializers(const CXXConstructorDecl &Constructor) {
  const CXXRecordDecl *Class = Constructor.getParent();
  Fields Made;
  for (const CXXCtorInitializer *Init : Constructor.inits()) {
    const Value Initial = evaluate(Init->getInit());
    pin(Initial, "its address is kept");
    if (Init->isMemberInitializer())
      setField(Made, *Init->getMember(), Initial);
    else if (Init->isDelegatingInitializer())
      setPart(Made, 0, Initial);
    else if (Init->isBaseInitializer() && !Init->isBaseVirtual() &&
             !Class->isInvalidDecl())
      setPart(
          Made,
          Context.getASTRecordLayout(Class)
              .getBaseClassOffset(Init->getBaseClass()->getAsCXXRecordDecl())
              .getQuantity(),
          Initial);
  }
  return Made;
}

/// Whether anything from that event on may write to the object, or to what an
/// address that is not followed leads to.
bool Tracer::mayHaveChanged(SymbolId Object, EventId Since,
                            std::optional<EventId> Until) const {
  const EventRange Range{Since, Until.value_or(T.Events.size())};
  return llvm::any_of(T.eventsIn(Range), [&](const Event &E) {
    if (E.What != Event::Kind::Barrier && !E.isWrite())
      return false;
    return !E.Address.Root || E.Address.Root == Object ||
           (T.Symbols[*E.Address.Root].What != Symbol::Kind::Object &&
            (MayLeakPointers || !T.Symbols[*E.Address.Root].IsIncoming));
  });
}

/// If no iteration that finds a record as it was changes it, then all find it
/// so.
bool Tracer::haveLoopsKeptRecords() const {
  return llvm::none_of(Trusted, [&](const auto &Each) {
    const auto &[Object, Since, Loop] = Each;
    return mayHaveChanged(Object, Since, T.Scopes[Loop].Events.End);
  });
}

void Tracer::remember(const Value &Object, const Value &Initial,
                      QualType Type) {
  if (!Object.Root)
    return;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Initial.Record || (!Class && !Type->isArrayType()) ||
      Type.isVolatileQualified())
    Contents.erase(*Object.Root);
  else
    Contents[*Object.Root] = {
        *Initial.Record, static_cast<EventId>(T.Events.size()), Current,
        Type.isConstQualified() && !(Class && Class->hasMutableFields()),
        Class};
}

std::optional<unsigned> Tracer::recall(const Value &Object) {
  constexpr EventId FarthestLookBack = 512;
  auto Known = Object.Root ? Contents.find(*Object.Root) : Contents.end();
  if (Known == Contents.end())
    return std::nullopt;
  const auto &[Record, Since, Scope, IsConst, Class] = Known->second;
  if (!T.isWithin(Current, Scope))
    return std::nullopt;
  if (IsConst)
    return Record;
  // In a loop that began since, a later store may yet come first.
  const std::optional<ScopeId> Loop = outermostLoop(T, Current, Scope);
  if (T.Events.size() - Since > FarthestLookBack || (Loop && !IsHopeful) ||
      mayHaveChanged(*Object.Root, Since))
    return std::nullopt;
  if (Loop)
    Trusted.emplace(*Object.Root, Since, *Loop);
  return Record;
}

std::optional<unsigned> Tracer::recallWhole(const Value &Object,
                                            QualType Type) {
  const std::optional<unsigned> Record =
      Object.Sum == 0 ? recall(Object) : std::nullopt;
  return Record && declaresSameEntity(Contents.at(*Object.Root).Class,
                                      Type->getAsCXXRecordDecl())
             ? Record
             : std::nullopt;
}

std::optional<Value> Tracer::fieldAsMade(const Value &Address,
                                         QualType Type) const {
  const std::optional<int64_t> Offset = Address.Sum.asConstant();
  auto Known = Address.Root ? Contents.find(*Address.Root) : Contents.end();
  if (!Offset || Known == Contents.end())
    return std::nullopt;
  const Fields &Made = Records[Known->second.Record];
  auto Field = Made.find(*Offset);
  return Field != Made.end() &&
                 Context.hasSameUnqualifiedType(Field->second.first, Type)
             ? std::optional(Field->second.second)
             : std::nullopt;
}

} // namespace cuda_vectorize
