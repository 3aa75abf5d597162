// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Walks over the layouts of records.

#include "cuda-vectorize/Analysis/Records.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuda_vectorize {

static int64_t bytesOf(QualType Type, const ASTContext &Context) {
  return Context.getTypeSizeInChars(Type).getQuantity();
}

bool allParts(
    const RecordDecl &Record, const ASTContext &Context,
    llvm::function_ref<bool(QualType, int64_t, const FieldDecl *)> Visit) {
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Record);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
      if (!Parent->isEmpty() &&
          !Visit(Base.getType(),
                 Layout.getBaseClassOffset(Parent).getQuantity(), nullptr))
        return false;
    }
  return llvm::all_of(Record.fields(), [&](const FieldDecl *Field) {
    return Visit(
        Field->getType(),
        static_cast<int64_t>(Layout.getFieldOffset(Field->getFieldIndex()) / 8),
        Field);
  });
}

bool needsBitwise(QualType Type, const ASTContext &Context) {
  const auto *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return false;
  return !Type.isTriviallyCopyableType(Context) ||
         !Class->hasTrivialCopyConstructor() ||
         llvm::any_of(Class->methods(), [](const CXXMethodDecl *Method) {
           const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
           bool Copies = Constructor ? Constructor->isCopyOrMoveConstructor()
                                     : Method->isCopyAssignmentOperator();
           return Copies &&
                  (Method->isDeleted() || Method->getAccess() != AS_public ||
                   (Constructor && Constructor->isExplicit()));
         });
}

static void markData(QualType Type, int64_t At, llvm::BitVector &Data,
                     const ASTContext &Context) {
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type)) {
    for (int64_t K : llvm::seq(Array->getSExtSize()))
      markData(Array->getElementType(),
               At + K * bytesOf(Array->getElementType(), Context), Data,
               Context);
  } else if (const RecordDecl *Record = Type->getAsRecordDecl()) {
    int64_t Bits = 0;
    allParts(*Record, Context,
             [&](QualType Part, int64_t Offset, const FieldDecl *Field) {
               if (!Field || !Field->isBitField()) {
                 markData(Part, At + Offset, Data, Context);
                 Bits = 0;
               } else if (Field->getIdentifier()) {
                 // Only whole bytes of bit-fields count.
                 Bits += Field->getBitWidthValue();
                 auto End = static_cast<int64_t>(Context.getFieldOffset(Field) +
                                                 Field->getBitWidthValue());
                 Data.set(At + std::min((End - Bits + 7) / 8, End / 8),
                          At + End / 8);
               }
               return true;
             });
  } else if (!Type->isIncompleteType()) {
    Data.set(At, At + (Type->isReferenceType() ? 8 : bytesOf(Type, Context)));
  }
}

bool hasPadding(QualType Type, const ASTContext &Context) {
  llvm::BitVector Data(bytesOf(Type, Context));
  markData(Type, 0, Data, Context);
  return !Data.all();
}

std::optional<Gap> findOnlyGap(QualType Type, const ASTContext &Context) {
  llvm::BitVector Data(bytesOf(Type, Context));
  markData(Type, 0, Data, Context);
  const Gap Found{Data.find_first_unset(), Data.find_last_unset() + 1};
  return !Data.all() &&
                 int64_t{Data.size() - Data.count()} == Found.End - Found.Begin
             ? std::optional(Found)
             : std::nullopt;
}

QualType dependentTypeOf(const Trace &T, const Site &S) {
  const Expr *Pattern = T.patternOf(S.Handle);
  if (!Pattern || !Pattern->isTypeDependent())
    return {};
  QualType Type = Pattern->getType();
  if (const auto *Subscript =
          dyn_cast<ArraySubscriptExpr>(Pattern->IgnoreParens());
      Subscript && Subscript->getLHS()->getType()->isPointerType())
    Type = Subscript->getLHS()->getType()->getPointeeType();
  else if (S.IsPointer && Type->isPointerType())
    Type = Type->getPointeeType();
  return Type->isDependentType() ? Type : QualType();
}

bool isBareParameter(const Trace &T, const Site &S) {
  QualType Type = dependentTypeOf(T, S);
  if (Type.isNull())
    return false;
  // An alias template may stand for any class.
  const auto *Named =
      dyn_cast<TemplateSpecializationType>(Type.getCanonicalType());
  return !Named || !isa_and_nonnull<ClassTemplateDecl>(
                       Named->getTemplateName().getAsTemplateDecl());
}

/// Whether each instantiation has these fields, and no padding between them.
static bool hasFieldsOfOneType(const RecordDecl &Record) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
  const CXXRecordDecl *Pattern =
      Class ? Class->getTemplateInstantiationPattern() : nullptr;
  return Pattern && isSoleDefinition(Record) && Pattern->getNumBases() == 0 &&
         !Pattern->hasAttr<AlignedAttr>() &&
         llvm::all_of(Pattern->fields(), [&](const FieldDecl *Field) {
           return Field->getType()->isTemplateTypeParmType() &&
                  !Field->hasAttrs() && !Field->isBitField() &&
                  Field->getType() == Pattern->field_begin()->getType();
         });
}

bool mayBeAnotherRecord(const Trace &T, const Site &S, Builds &Others) {
  const RecordDecl *Record = S.Type->getAsRecordDecl();
  return Record &&
         (std::max(Others.ofLayout(S.Type), Others.ofTypeOf(*S.Handle)) ==
              Variation::Anything ||
          (T.Arguments.Kind != Variation::None &&
           (isBareParameter(T, S) ||
            (!isFromToolchain(*Record) && !isSoleDefinition(*Record)))));
}

bool mayHaveOtherFields(const Trace &T, const Site &S, const Source &Src) {
  const RecordDecl *Record = S.Type->getAsRecordDecl();
  if (!Record)
    return false;
  Builds &Others = Src.buildsAt(T.Function->getBody()->getBeginLoc());
  const auto *Written = S.Type->getAs<TemplateSpecializationType>();
  // Its length is a template argument like any other.
  if (isFromGlm(*Record))
    return !dependentTypeOf(T, S).isNull() ||
           std::max(Others.ofType(S.Type), Others.ofTypeOf(*S.Handle)) !=
               Variation::None;
  // A library's `complex<T>` has two parts whatever T is.
  if (Others.ofType(S.Type) != Variation::Anything && !isBareParameter(T, S) &&
      ((S.Kind == AccessKind::Complex && isLibraryValue(S.Type)) ||
       (Written && !Written->isTypeAlias() && hasFieldsOfOneType(*Record) &&
        Others.findUnseenCode(Record->getSourceRange()).isInvalid())))
    return false;
  return !dependentTypeOf(T, S).isNull() ||
         std::max(Others.ofLayout(S.Type), Others.ofTypeOf(*S.Handle)) !=
             Variation::None;
}

static bool addFields(const NamedField &Here, llvm::BitVector &Left,
                      std::vector<NamedField> &Found, const ASTContext &Context,
                      Builds &Others) {
  const QualType Type = Here.Type;
  if (Left.find_first_in(Here.Offset, Here.Offset + Here.Bytes) < 0)
    return true;
  auto Descend = [&](QualType Part, std::string Path, int64_t Offset) {
    return addFields(
        {std::move(Path), Here.Offset + Offset, bytesOf(Part, Context), Part},
        Left, Found, Context, Others);
  };
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type))
    return llvm::all_of(llvm::seq(Array->getSExtSize()), [&](int64_t K) {
      return Descend(Array->getElementType(),
                     Here.Path + "[" + std::to_string(K) + "]",
                     K * bytesOf(Array->getElementType(), Context));
    });
  bool IsWhole =
      Left.find_first_unset_in(Here.Offset, Here.Offset + Here.Bytes) < 0;
  const RecordDecl *Record = Type->getAsRecordDecl();
  bool IsOpaque =
      !Record || llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
        return Field->getAccess() != AS_public;
      });
  if (IsOpaque) {
    Found.push_back(Here);
    Left.reset(Here.Offset, Here.Offset + Here.Bytes);
    return IsWhole && !Here.Path.empty() && !hasPadding(Type, Context);
  }
  // A reference cannot bind to a packed field.
  if (Record->hasAttr<PackedAttr>() ||
      Record->hasAttr<MaxFieldAlignmentAttr>() || Record->isUnion() ||
      Others.mayBePacked(*Record))
    return false;
  return allParts(
      *Record, Context,
      [&](QualType Part, int64_t Offset, const FieldDecl *Field) {
        if (!Field || Field->isBitField() || Field->hasAttr<PackedAttr>() ||
            Part->isReferenceType() ||
            (!isFromToolchain(*Field) &&
             Others.mayHaveMoreText(
                 {Field->getLocation(), Field->getEndLoc()})))
          return true; // Its bytes are left over, if they were asked for.
        return Descend(Part,
                       Field->isAnonymousStructOrUnion()
                           ? Here.Path
                           : Here.Path + "." + Field->getNameAsString(),
                       Offset);
      });
}

std::optional<std::vector<NamedField>> nameFields(QualType Record,
                                                  const llvm::BitVector &Bytes,
                                                  const ASTContext &Context,
                                                  Builds &Others) {
  llvm::BitVector Left = Bytes;
  std::vector<NamedField> Found;
  if (!addFields({"", 0, bytesOf(Record, Context), Record}, Left, Found,
                 Context, Others) ||
      Left.any())
    return std::nullopt;
  return Found;
}

} // namespace cuda_vectorize
