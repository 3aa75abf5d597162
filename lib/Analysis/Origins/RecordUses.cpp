// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds everything that stands in the way of giving a record more alignment.
///
/// The compiler aligns every variable and member, and pointer arithmetic keeps
/// that. So a misaligned pointer can only come from a cast or from unseen code.

#include "Collectors.h"
#include "cuda-vectorize/Analysis/Origins.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuda_vectorize::flow {
namespace {

class RecordCollector : public RunningCodeVisitor {
public:
  RecordCollector(Slots &Unit, PointerUses &Uses)
      : RunningCodeVisitor(Unit), Context(Unit.Src.context()), Uses(Uses) {}

  bool VisitCXXRecordDecl(const CXXRecordDecl *Record) override;
  bool VisitTypedefNameDecl(const TypedefNameDecl *Alias) override;
  bool VisitFunctionDecl(const FunctionDecl *Function) override;
  bool VisitVarDecl(const VarDecl *Variable) override;
  bool VisitCastExpr(const CastExpr *Cast) override;
  bool VisitCallExpr(const CallExpr *Call) override;
  bool VisitCXXNewExpr(const CXXNewExpr *New) override;
  bool
  VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *Trait) override;

private:
  /// Asks that `Value` be empty or aligned, of every record in `Type`.
  void demand(QualType Type, const Term &Value, const Remark &Why = {},
              bool IsAboutOtherFiles = false) {
    for (const RecordDecl *Record : Unit.recordsIn(Type))
      Uses.Records[Unit.of(*Record)].Demands.insert(
          {Why, Value, IsAboutOtherFiles});
  }
  void demandClosed(QualType Type, Key HasOtherUsers) {
    demand(Type, Term::node(HasOtherUsers), {}, /*IsAboutOtherFiles=*/true);
  }
  void forbid(QualType Type, SourceLocation Loc, std::string_view Format) {
    if (!Unit.recordsIn(Type).empty())
      demand(Type, {}, Unit.remark(Loc, Format));
  }
  void demandOutOfReach(QualType Type, const NamedDecl &Declaration);
  void checkHiddenCode(const FunctionDecl &Function);
  void addText(const CXXRecordDecl &Record);
  void checkDefinition(const CXXRecordDecl &Record);
  void checkSizeIsFixed(const FieldDecl &Field);
  void checkField(const FieldDecl &Field);
  void checkDeclared(const NamedDecl &Declaration, QualType Type);
  void checkContainer(QualType Type, const NamedDecl &User);

  ASTContext &Context;
  PointerUses &Uses;
  /// Casts that only let an allocation routine store its result.
  llvm::DenseSet<const Expr *> Allocating;
  llvm::DenseMap<FileID, RecordText::Dialect> Dialects;
};

} // namespace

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

/// Text that was not compiled can do anything with what it has a name for.
void RecordCollector::demandOutOfReach(QualType Type,
                                       const NamedDecl &Declaration) {
  const auto *Function = dyn_cast<FunctionDecl>(Declaration.getDeclContext());
  if (!Declaration.getIdentifier())
    return;
  if (!Function)
    return demand(Type, mentionOf(Declaration.getName(), Facet::Named));
  const SkippedCode &Skipped = Unit.Hidden.skippedIn(*Function);
  if (Skipped.Identifiers.contains(Declaration.getName()) ||
      Unit.Hidden.discardsCode(*Function))
    demand(Type, {},
           {Skipped.Identifiers.empty() ? Unit.remark(*Function).Where
                                        : Skipped.Where,
            "code that another build compiles may use '{0}'",
            Declaration.getNameAsString()});
}

/// Such code also has the function's result, and its template's arguments.
void RecordCollector::checkHiddenCode(const FunctionDecl &Function) {
  if (Unit.Hidden.skippedIn(Function).Identifiers.empty() &&
      !Unit.Hidden.discardsCode(Function))
    return;
  SmallVector<QualType> Types = typeArgumentsOf(Function);
  Types.push_back(Function.getReturnType());
  for (QualType Each : Types)
    forbid(Each, Function.getLocation(),
           "another build compiles other code here");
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

/// Whether a library's template keeps its elements apart from itself, in memory
/// from `new` or `cudaMalloc`, or only refers to them.
static bool holdsElementsApart(const RecordDecl &Class) {
  return isFromToolchain(Class) &&
         llvm::is_contained({"vector", "allocator", "unique_ptr", "shared_ptr",
                             "default_delete", "initializer_list", "span",
                             "__normal_iterator", "device_vector",
                             "host_vector", "device_allocator", "device_ptr",
                             "device_reference", "normal_iterator"},
                            Class.getName());
}

void RecordCollector::checkContainer(QualType Type, const NamedDecl &User) {
  const RecordDecl *Class = innermostOf(Type).getAsRecordDecl();
  if (!Class || Unit.isOwn(*Class) || Unit.recordsIn(Type).empty())
    return;
  if (!holdsElementsApart(*Class) &&
      (Class->getName() != "array" || isa<FieldDecl>(User))) {
    demand(Type, {},
           Unit.remark(User.getLocation(), "it is stored in a '{0}' here",
                       Class->getNameAsString()));
    return;
  }
  SmallVector<QualType> Arguments = typeArgumentsOf(*Class);
  for (QualType Argument : Arguments)
    checkContainer(Argument, User);
  if (Class->getName().ends_with("vector") && Arguments.size() > 1)
    if (const RecordDecl *Allocator = Arguments[1]->getAsRecordDecl();
        Allocator && Unit.isOwn(*Allocator))
      forbid(Arguments[0], User.getLocation(),
             "the allocator here may not honour its alignment");
}

void RecordCollector::checkDeclared(const NamedDecl &Declaration,
                                    QualType Type) {
  // It is an error to ask for less alignment than a type has.
  if (Declaration.hasAttr<AlignedAttr>() &&
      Declaration.getMaxAlignment() < HeapAlignment * CHAR_BIT)
    forbid(Type, Declaration.getLocation(), "it is given an alignment here");
  checkContainer(Type, Declaration);
  demandOutOfReach(Type, Declaration);
}

bool RecordCollector::VisitTypedefNameDecl(const TypedefNameDecl *Alias) {
  checkDeclared(*Alias, Alias->getUnderlyingType());
  demand(Alias->getUnderlyingType(), Unit.foreignUseOf(*Alias));
  return true;
}

bool RecordCollector::VisitFunctionDecl(const FunctionDecl *Function) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && (Method->getOverloadedOperator() == OO_New ||
                 Method->getOverloadedOperator() == OO_Array_New))
    forbid(Context.getCanonicalTagType(Method->getParent()),
           Method->getLocation(), "it has its own operator new");
  if (Function->doesThisDeclarationHaveABody())
    checkHiddenCode(*Function);
  if (Unit.recordsIn(Function->getType()).empty() || Function->isImplicit() ||
      Function->isDeleted() || Function->isDefaulted() ||
      (!Function->isReferenced() && !Function->isDefined()))
    return true;
  demandOutOfReach(Function->getType(), *Function);
  // Only a launch can pass a pointer that has no type.
  bool IsKernel = Function->hasAttr<CUDAGlobalAttr>();
  demandClosed(Function->getType(),
               Unit.of(*Function, IsKernel ? Facet::Unseen : Facet::Open));
  if (Function->isUsed() && !Function->isPureVirtual())
    demand(Function->getType(), Term::node(Unit.of(*Function, Facet::Opaque)));
  return true;
}

bool RecordCollector::VisitVarDecl(const VarDecl *Variable) {
  QualType Type = Variable->getType();
  if (Unit.recordsIn(Type).empty())
    return true;
  checkDeclared(*Variable, Type);
  if (!Variable->hasGlobalStorage())
    return true;
  if (Variable->hasExternalStorage() && Variable->hasAttr<CUDASharedAttr>())
    forbid(Type, Variable->getLocation(),
           "it is kept in dynamic shared memory here");
  else if (Variable->hasAttr<CUDADeviceAttr>() ||
           Variable->hasAttr<CUDAConstantAttr>())
    if (Type->getBaseElementTypeUnsafe()->isPointerType())
      forbid(Type, Variable->getLocation(),
             "the host may copy any address to this pointer");
  demandClosed(Type, Unit.of(*Variable, Facet::Open));
  demand(Type, {Term::Missing, Unit.of(*Variable, Facet::Defined)},
         Unit.remark(*Variable, "the definition of '{0}' was not seen"));
  return true;
}

static bool pointsToPointer(QualType Type) {
  return Type->isPointerType() && Type->getPointeeOrArrayElementType()
                                      ->getBaseElementTypeUnsafe()
                                      ->isPointerType();
}

bool RecordCollector::VisitCastExpr(const CastExpr *Cast) {
  const Expr &Operand = *Cast->getSubExpr();
  QualType From = Operand.getType(), To = Cast->getType();
  if (!reinterprets(*Cast) || Allocating.contains(Cast) ||
      (Unit.recordsIn(From).empty() && Unit.recordsIn(To).empty()))
    return true;
  Remark Why = Unit.remark(Cast->getBeginLoc(),
                           "this cast may give it a misaligned address");
  bool IsReference = Cast->isGLValue();
  // A pointer that is written as another type holds whatever is written.
  if (IsReference ? From->isPointerType() : pointsToPointer(From)) {
    std::optional<Cell> Pointer =
        IsReference ? Build.cellOf(Operand) : Build.cellAt(Operand);
    demand(From, Pointer ? Term::node(Pointer->Read) : Term(), Why);
  }
  if (Cast->getCastKind() == CK_LValueToRValueBitCast ||
      (IsReference ? To->isPointerType() : pointsToPointer(To)))
    demand(To, {}, Why);
  else
    demand(To, IsReference ? Build.addressOf(Operand) : Build.valueOf(Operand),
           Why);
  return true;
}

bool RecordCollector::VisitCallExpr(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (Callee && Unit.isOwn(*Callee))
    return true;
  PointerEffect Does = Unit.effectOf(Callee);
  if (Does == PointerEffect::Allocates ||
      Does == PointerEffect::AllocatesPitched)
    for (const Expr *E = Call->getArg(0)->IgnoreParens(); isa<CastExpr>(E);
         E = cast<CastExpr>(E)->getSubExpr()->IgnoreParens())
      Allocating.insert(E);
  if (Does != PointerEffect::Unknown)
    return true;

  // These libraries keep a pointer's type, except where their names say so.
  std::string Name = Callee ? Callee->getNameAsString() : "";
  if (Callee && isInStdOrThrust(Callee) &&
      !llvm::is_contained({"bit_cast", "reinterpret_pointer_cast",
                           "static_pointer_cast", "allocate_shared"},
                          Name))
    return true;
  constexpr std::string_view Unseen =
      "code that was not seen may give it a misaligned address here";
  forbid(Call->getType(), Call->getExprLoc(), Unseen);
  for (const Expr *Argument : Call->arguments())
    if (Argument->isGLValue() ? Argument->getType()->isPointerType()
                              : pointsToPointer(Argument->getType()))
      forbid(Argument->getType(), Call->getExprLoc(), Unseen);
  return true;
}

bool RecordCollector::VisitCXXNewExpr(const CXXNewExpr *New) {
  const FunctionDecl *Allocator = New->getOperatorNew();
  if (Allocator && Allocator->isReservedGlobalPlacementOperator())
    demand(New->getType(), Build.valueOf(*New->getPlacementArg(0)),
           Unit.remark(New->getBeginLoc(),
                       "it may be placed at a misaligned address here"));
  else if (!Allocator || !Allocator->isReplaceableGlobalAllocationFunction())
    forbid(New->getType(), New->getBeginLoc(),
           "the allocator here may not honour its alignment");
  return true;
}

bool RecordCollector::VisitUnaryExprOrTypeTraitExpr(
    const UnaryExprOrTypeTraitExpr *Trait) {
  if (Trait->getKind() != UETT_SizeOf)
    forbid(Trait->getTypeOfArgument(), Trait->getBeginLoc(),
           "the code here depends on its alignment");
  return true;
}

void collectRecordUses(Slots &Unit, PointerUses &Uses) {
  RecordCollector(Unit, Uses).run();
  collectImpliedTypes(Unit);
}

} // namespace cuda_vectorize::flow
