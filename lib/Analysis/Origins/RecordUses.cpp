// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds everything that stands in the way of giving a record more alignment.
///
/// The compiler aligns every variable and member, and pointer arithmetic keeps
/// that. So a misaligned pointer can only come from a cast or from unseen code.

#include "RecordCollector.h"
#include "cuda-vectorize/Analysis/Origins.h"

using namespace clang;

namespace cuda_vectorize::flow {

static constexpr std::string_view AsksAlignment =
    "the code here depends on its alignment";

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

void RecordCollector::checkContainer(QualType Type, SourceLocation Loc,
                                     bool IsField) {
  const RecordDecl *Class = innermostOf(Type).getAsRecordDecl();
  if (!Class || Unit.isOwn(*Class) || Unit.recordsIn(Type).empty())
    return;
  if (!holdsElementsApart(*Class) && (Class->getName() != "array" || IsField)) {
    demand(Type, {},
           Unit.remark(Loc, "it is stored in a '{0}' here",
                       Class->getNameAsString()));
    return;
  }
  SmallVector<QualType> Arguments = typeArgumentsOf(*Class);
  for (QualType Argument : Arguments)
    checkContainer(Argument, Loc, IsField);
  if (Class->getName().ends_with("vector") && Arguments.size() > 1)
    if (const RecordDecl *Allocator = Arguments[1]->getAsRecordDecl();
        Allocator && Unit.isOwn(*Allocator))
      forbid(Arguments[0], Loc,
             "the allocator here may not honour its alignment");
}

void RecordCollector::checkDeclared(const NamedDecl &Declaration,
                                    QualType Type) {
  // It is an error to ask for less alignment than a type has.
  if (Declaration.hasAttr<AlignedAttr>() &&
      Declaration.getMaxAlignment() < HeapAlignment * CHAR_BIT)
    forbid(Type, Declaration.getLocation(), "it is given an alignment here");
  checkContainer(Type, Declaration.getLocation(), isa<FieldDecl>(Declaration));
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
  // A library may make one of anything, and call a functor with it.
  const bool IsCallback =
      Function->getOverloadedOperator() == OO_Call &&
      llvm::any_of(Function->parameters(), [](const ParmVarDecl *Each) {
        return Each->getType()->isPointerType();
      });
  demandClosed(Function->getType(),
               Unit.of(*Function, IsKernel     ? Facet::Unseen
                                  : IsCallback ? Facet::Unread
                                               : Facet::Open));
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

/// These libraries keep a pointer's type, except where their names say so.
static bool keepsTypes(const FunctionDecl &Callee) {
  return isInStdOrThrust(&Callee) &&
         !llvm::is_contained({"bit_cast", "reinterpret_pointer_cast",
                              "static_pointer_cast", "allocate_shared"},
                             Callee.getNameAsString());
}

/// Whether it is a `void *` or a `device_ptr<void>`, to which a library may
/// give a type with no cast in sight.
static bool isUntyped(const Expr *Argument) {
  const QualType Type = Argument->getType();
  const RecordDecl *Class = Type->getAsRecordDecl();
  const SmallVector<QualType> Arguments =
      Class ? typeArgumentsOf(*Class) : SmallVector<QualType>();
  return Type->isVoidPointerType() ||
         (!Arguments.empty() && Arguments.front()->isVoidType());
}

void RecordCollector::forbidResults(const Expr &Call,
                                    ArrayRef<const Expr *> Arguments) {
  constexpr std::string_view Unseen =
      "code that was not seen may give it a misaligned address here";
  forbid(Call.getType(), Call.getExprLoc(), Unseen);
  for (const Expr *Argument : Arguments)
    if (Argument->isGLValue() ? Argument->getType()->isPointerType()
                              : pointsToPointer(Argument->getType()))
      forbid(Argument->getType(), Call.getExprLoc(), Unseen);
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
  else if (!Callee ||
           (Does == PointerEffect::Unknown && !keepsTypes(*Callee)) ||
           llvm::any_of(Call->arguments(), isUntyped))
    forbidResults(*Call, {Call->getArgs(), Call->getNumArgs()});
  return true;
}

bool RecordCollector::VisitCXXConstructExpr(const CXXConstructExpr *Made) {
  if (!Unit.isOwn(*Made->getConstructor()) &&
      llvm::any_of(Made->arguments(), isUntyped))
    forbidResults(*Made, {Made->getArgs(), Made->getNumArgs()});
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
    forbid(Trait->getTypeOfArgument(), Trait->getBeginLoc(), AsksAlignment);
  checkContainer(Trait->getTypeOfArgument(), Trait->getBeginLoc(),
                 /*IsField=*/false);
  return true;
}

bool RecordCollector::VisitDecl(const Decl *Any) {
  for (const AlignedAttr *Each : Any->specific_attrs<AlignedAttr>())
    if (!Each->isAlignmentExpr())
      forbid(Each->getAlignmentType()->getType(), Each->getLocation(),
             AsksAlignment);
  return true;
}

/// The `alignof` in `std::alignment_of` and its like is not visited.
void RecordCollector::checkTrait(const NamedDecl *Trait, SourceLocation Loc,
                                 ArrayRef<TemplateArgument> Arguments) {
  if (Trait && !Unit.isOwn(*Trait) &&
      StringRef(Trait->getNameAsString()).contains_insensitive("align"))
    for (const TemplateArgument &Each : Arguments)
      if (Each.getKind() == TemplateArgument::Type)
        forbid(Each.getAsType(), Loc, AsksAlignment);
}

bool RecordCollector::VisitDeclRefExpr(const DeclRefExpr *Ref) {
  if (const auto *Trait =
          dyn_cast<VarTemplateSpecializationDecl>(Ref->getDecl()))
    checkTrait(Trait, Ref->getLocation(), Trait->getTemplateArgs().asArray());
  return true;
}

bool RecordCollector::VisitTemplateSpecializationTypeLoc(
    TemplateSpecializationTypeLoc Written) {
  const TemplateSpecializationType &Type = *Written.getTypePtr();
  const SourceLocation Loc = Written.getTemplateNameLoc();
  checkTrait(Type.getTemplateName().getAsTemplateDecl(), Loc,
             Type.template_arguments());
  const CXXRecordDecl *Class = Type.getAsCXXRecordDecl();
  if (!Class || !Unit.isOwn(*Class))
    return true;
  for (unsigned K : llvm::seq(Written.getNumArgs()))
    if (const TemplateArgumentLoc Each = Written.getArgLoc(K);
        Each.getArgument().getKind() == TemplateArgument::Type)
      checkLaneType(*Class, Each.getTypeSourceInfo()->getTypeLoc(), Loc);
  return true;
}

void collectRecordUses(Slots &Unit, PointerUses &Uses) {
  RecordCollector(Unit, Uses).run();
  collectImpliedTypes(Unit);
}

} // namespace cuda_vectorize::flow
