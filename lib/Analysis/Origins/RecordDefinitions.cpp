// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Where a record's definition can take an alignment, and whether that leaves
/// its size alone in every build.

#include "RecordCollector.h"
#include "cuda-vectorize/Analysis/Origins.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuda_vectorize::flow {

static StringRef writtenNameOf(const RecordDecl &Record) {
  const TypedefNameDecl *Alias = Record.getTypedefNameForAnonDecl();
  return Alias ? Alias->getName() : Record.getName();
}

/// Whether a file of C, which is never analysed, may include `File`.
static bool mayBeC(FileID File, ArrayRef<Word> Words, const SourceManager &SM) {
  if (!SM.getFileEntryRefForID(File)->getName().ends_with(".h"))
    return false;
  if (has(Words, "__cplusplus"))
    return true;
  if (has(Words, "template") || has(Words, "namespace") ||
      has(Words, "__global__"))
    return false;
  llvm::vfs::FileSystem &Disk = SM.getFileManager().getVirtualFileSystem();
  for (FileID Near : {File, SM.getMainFileID()}) {
    std::error_code Error;
    StringRef Folder = SM.getFileEntryRefForID(Near)->getDir().getName();
    for (llvm::vfs::directory_iterator It = Disk.dir_begin(Folder, Error), End;
         !Error && It != End; It.increment(Error))
      if (It->path().ends_with(".c"))
        return true;
  }
  return false;
}

static RecordText::Dialect dialectOf(FileID File, const Source &Src) {
  std::vector<Word> Words = Src.wordsOf(File);
  if (mayBeC(File, Words, Src.manager()))
    return RecordText::Dialect::C;
  return has(Words, "__align__") ? RecordText::Dialect::Cuda
                                 : RecordText::Dialect::Cxx;
}

/// The type parameter of which all the fields of a template consist, if any.
static StringRef laneTypeOf(const CXXRecordDecl &Pattern) {
  const IdentifierInfo *Only = nullptr;
  for (const FieldDecl *Field : Pattern.fields()) {
    const auto *Parameter =
        dyn_cast<TemplateTypeParmType>(Field->getType().getTypePtr());
    if (!Parameter || (Only && Only != Parameter->getIdentifier()))
      return {};
    Only = Parameter->getIdentifier();
  }
  return Only && Pattern.bases().empty() ? Only->getName() : "";
}

void RecordCollector::addText(const CXXRecordDecl &Record) {
  const CXXRecordDecl *Pattern = Record.getTemplateInstantiationPattern();
  const CXXRecordDecl &Written = Pattern ? *Pattern : Record;
  const SourceManager &SM = Unit.Src.manager();
  SourceLocation Keyword = Written.getInnerLocStart();
  if (Keyword.isMacroID() || Written.getBraceRange().getBegin().isMacroID()) {
    forbid(Context.getCanonicalTagType(&Record), Keyword, "a macro defines it");
    Keyword = SM.getExpansionLoc(Keyword);
  } else if (Unit.Src.wordsOf({Keyword, Written.getLocation()}).size() > 2) {
    // Compilers differ in which kinds they take side by side.
    forbid(Context.getCanonicalTagType(&Record), Keyword,
           "this definition has attributes");
  }

  auto [It, IsNew] =
      Uses.Definitions.try_emplace(keyOf(idOfType(Record, Unit.Src)));
  RecordText &Text = It->second;
  Text.Records.insert(Unit.of(Record));
  if (!IsNew)
    return;
  Text.Name = writtenNameOf(Written);
  Text.Where = Unit.Hidden.placeOf(Written.getLocation());
  Text.AfterKeyword = Unit.Hidden.placeOf(
      Lexer::getLocForEndOfToken(Keyword, 0, SM, Context.getLangOpts()));
  auto [Dialect, IsNewFile] = Dialects.try_emplace(SM.getFileID(Keyword));
  if (IsNewFile)
    Dialect->second = dialectOf(Dialect->first, Unit.Src);
  Text.Language = Dialect->second;
  Text.IsInHeader = Unit.isInHeader(Written);
  Text.LaneType = laneTypeOf(Written);
  Text.Lanes = llvm::range_size(Written.fields());
}

void RecordCollector::checkDefinition(const CXXRecordDecl &Record) {
  QualType Type = Context.getCanonicalTagType(&Record);
  SourceLocation Loc = Record.getLocation();
  if (Record.hasAttr<PackedAttr>() || Record.hasAttr<MaxFieldAlignmentAttr>())
    forbid(Type, Loc, "this definition is packed");
  if (Record.hasAttr<AlignedAttr>())
    forbid(Type, Loc, "this definition states its own alignment");
  if (isFromToolchain(Record))
    forbid(Type, Loc, "it belongs to a library");
  if (Record.isDynamicClass())
    forbid(Type, Loc, "this class has virtual members");
  if (SourceLocation Directive =
          Unit.Src.findDirective(Record.getSourceRange());
      Directive.isValid())
    forbid(Type, Directive, "this directive may change its size");
  demand(Type, mentionOf(writtenNameOf(Record), Facet::Named));
  demand(Type, mentionOf(writtenNameOf(Record), Facet::Implied));
  demand(Type, Unit.foreignUseOf(Record));
  // The edit would reach only one of the definitions.
  demand(Type, Term::node(Unit.of(Record, Facet::Twice)));
  demand(Type, Term::node(UnparsedUnit), Unit.remark(Loc));
  Builds &Others = Unit.Src.buildsAt(Loc);
  if (Others.ofLayout(Type) != Variation::None)
    forbid(Type, Loc, "another build may lay this definition out otherwise");
  for (const CXXBaseSpecifier &Base : Record.bases()) {
    forbid(Base.getType(), Base.getBeginLoc(),
           "it is part of a base class here");
    if (Record.getTemplateInstantiationPattern() ||
        std::max(Others.ofBases(&Record), Others.ofLayout(Base.getType())) !=
            Variation::None)
      forbid(Type, Base.getBeginLoc(), "another build may resize this base");
  }
}

void RecordCollector::checkSizeIsFixed(const FieldDecl &Field) {
  QualType Outer = Context.getCanonicalTagType(Field.getParent());
  Remark Why = Unit.remark(Field, "another build may resize '{0}'");
  Builds &Others = Unit.Src.buildsAt(Field.getParent()->getLocation());
  if (!Field.getType()->isPointerType() &&
      std::max(Others.ofTypeOf(Field), Others.ofLayout(Field.getType())) !=
          Variation::None)
    demand(Outer, {}, Why);
  // Only an alignment that is spelled by the lanes' type follows its argument.
  const CXXRecordDecl *Pattern =
      cast<CXXRecordDecl>(Field.getParent())->getTemplateInstantiationPattern();
  if (Pattern && !Field.getType()->isPointerType() &&
      (laneTypeOf(*Pattern).empty() || Field.getType()->isReferenceType() ||
       Field.isBitField() ||
       !llvm::isPowerOf2_64(llvm::range_size(Pattern->fields()))) &&
      llvm::any_of(Pattern->fields(), [&](const FieldDecl *Written) {
        return Written->getLocation() == Field.getLocation() &&
               Written->getType()
                   ->getBaseElementTypeUnsafe()
                   ->isDependentType();
      }))
    demand(Outer, {}, Why);
  if (!Field.getTypeSourceInfo())
    return;
  // A template's argument may stem from a macro too. 0 / n comes out as an
  // aligned number only if n is known exactly.
  for (TypeLoc Part = Field.getTypeSourceInfo()->getTypeLoc(); Part;
       Part = Part.getNextTypeLoc())
    if (auto Array = Part.getAs<ArrayTypeLoc>(); Array && Array.getSizeExpr())
      demand(Outer,
             Term::binary(Term::Divide, Term::constant(0),
                          Build.valueOf(*Array.getSizeExpr())),
             Why);
}

/// A template's alignment is spelled as a multiple of its argument's size, and
/// so grows with the widest number that another build may put there.
void RecordCollector::checkLaneType(const CXXRecordDecl &Class,
                                    TypeLoc Argument, SourceLocation Loc) {
  constexpr uint64_t WidestNumber = 8;
  Builds &Others = Unit.Src.buildsAt(Loc);
  if (Others.ofWrittenType(Argument) == Variation::None)
    return;
  const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
  const bool HasLanes = Pattern && !laneTypeOf(*Pattern).empty();
  const uint64_t Widest =
      HasLanes ? WidestNumber * llvm::range_size(Pattern->fields()) : 0;
  if (Others.mayBecomeOddSized(Argument) || Widest > HeapAlignment ||
      (HasLanes && !isNumber(Argument.getType())))
    forbid(Context.getCanonicalTagType(&Class), Loc,
           "another build may resize it here");
  else if (HasLanes)
    Uses.Records[Unit.of(Class)].Layouts.insert({Widest, WidestNumber});
}

void RecordCollector::checkField(const FieldDecl &Field) {
  const RecordDecl &Outer = *Field.getParent();
  QualType Type = Context.getBaseElementType(Field.getType());
  checkDeclared(Field, Type);
  checkSizeIsFixed(Field);
  if (Field.hasAttr<PackedAttr>())
    forbid(Context.getCanonicalTagType(&Outer), Field.getLocation(),
           "this field is packed");

  const RecordDecl *Inner = Type->getAsRecordDecl();
  if (Inner && Unit.isOwn(*Inner))
    Uses.Records[Unit.of(*Inner)].Embeddings.insert(
        {Unit.remark(Field.getLocation(), "the layout of '{0}' would change",
                     writtenNameOf(Outer).str()),
         Unit.of(Outer), Context.getFieldOffset(&Field) / CHAR_BIT,
         Outer.hasAttr<PackedAttr>() ||
             Outer.hasAttr<MaxFieldAlignmentAttr>() ||
             Field.hasAttr<PackedAttr>()});
  else if (!Unit.recordsIn(Type).empty())
    demand(Type, Term::node(Unit.of(Outer, Facet::Escaped)),
           Unit.remark(Field, "'{0}' may be set to any address"));
}

bool RecordCollector::VisitCXXRecordDecl(const CXXRecordDecl *Record) {
  if (!Record->isCompleteDefinition() || Record->isTemplated() ||
      Record->isLambda())
    return true;
  const ASTRecordLayout &Bytes = Context.getASTRecordLayout(Record);
  Uses.Records[Unit.of(*Record)].Layouts.insert(
      {static_cast<uint64_t>(Bytes.getSize().getQuantity()),
       static_cast<uint64_t>(Bytes.getAlignment().getQuantity())});
  if (!writtenNameOf(*Record).empty())
    addText(*Record);
  checkDefinition(*Record);
  for (const FieldDecl *Field : Record->fields())
    checkField(*Field);
  return true;
}

} // namespace cuda_vectorize::flow
