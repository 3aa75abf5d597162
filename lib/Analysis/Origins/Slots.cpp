// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Gives declarations their nodes.

#include "Slots.h"
#include "cuda-vectorize/Analysis/Origins.h"

using namespace clang;

namespace cuda_vectorize::flow {

bool isScalar(QualType Type) {
  return Type->isPointerType() ||
         (Type->isIntegralOrEnumerationType() && !Type->isBooleanType() &&
          !Type->isBitIntType());
}

bool hasContents(QualType Type) {
  return isScalar(Type) || isDeviceVector(Type) ||
         Type->getBaseElementTypeUnsafe()->isPointerType();
}

bool isIndirect(const VarDecl &Variable) {
  QualType Type = Variable.getType();
  return Variable.hasLocalStorage() && Type->isPointerOrReferenceType() &&
         isScalar(Type->getPointeeType());
}

Key Slots::nextIn(const Decl *Function) {
  const SourceManager &SM = Src.manager();
  const auto *Named = dyn_cast_or_null<FunctionDecl>(Function);
  Key Owner =
      Named ? of(*Named)
            : Hidden.placeOf(SM.getLocForStartOfFile(SM.getMainFileID())).File;
  return facetOf(Owner, Facet::Numbered, Counts[Named]++);
}

Key Slots::of(const NamedDecl &Declaration) {
  const Decl *First = Declaration.getCanonicalDecl();
  if (auto It = Keys.find(First); It != Keys.end())
    return It->second;
  const auto *Variable = dyn_cast<VarDecl>(&Declaration);
  Key Id = 0;
  if (Variable && Variable->hasLocalStorage() && !isa<ParmVarDecl>(Variable))
    Id = nextIn(dyn_cast<Decl>(Variable->getDeclContext()));
  else if (const auto *Value = dyn_cast<ValueDecl>(&Declaration))
    Id = keyOf(idOf(*Value, Src));
  else
    Id = keyOf(Src.nameOf(Declaration));
  if (const auto *Field = dyn_cast<FieldDecl>(First);
      Field && Field->getType()->isPointerType())
    PointerFields[Id] = Field;
  Undescribed.push_back(&Declaration);
  return Keys[First] = Id;
}

Key Slots::contentsOf(const ValueDecl &Declaration) {
  QualType Type = Declaration.getType();
  return !isa<ParmVarDecl>(Declaration) &&
                 (isScalar(Type) || Type->isReferenceType())
             ? of(Declaration)
             : of(Declaration, Facet::Current);
}

Key Slots::addressOf(const VarDecl &Variable) {
  QualType Type = Variable.getType();
  if (Type->isReferenceType())
    return contentsOf(Variable);
  return isScalar(Type) || isa<ParmVarDecl>(Variable)
             ? of(Variable, Facet::Address)
             : of(Variable);
}

Key Slots::siteOf(const Expr &Call) {
  if (!Keys.contains(&Call))
    Keys.try_emplace(&Call, nextIn(Current));
  return Keys.at(&Call);
}

bool Slots::isOwn(const Decl &Declaration) const {
  const auto *Function = dyn_cast<FunctionDecl>(&Declaration);
  if (Function && Function->getBuiltinID())
    return false;
  // A library's template may be instantiated at a place in the project.
  if (Function && Function->getPrimaryTemplate())
    return isOwn(*Function->getPrimaryTemplate());
  if (const auto *Class =
          dyn_cast<ClassTemplateSpecializationDecl>(&Declaration))
    return isOwn(*Class->getSpecializedTemplate());
  if (const auto *Parent = dyn_cast<RecordDecl>(Declaration.getDeclContext()))
    return isOwn(*Parent);
  return Src.isInProject(Declaration.getCanonicalDecl()->getLocation());
}

void Slots::noteDefinition(const NamedDecl &Declaration, SourceLocation Loc) {
  Flows.Definitions[of(Declaration)].insert(Hidden.placeOf(Loc));
}

bool Slots::isInHeader(const Decl &Declaration) const {
  const SourceManager &SM = Src.manager();
  OptionalFileEntryRef Main = SM.getFileEntryRefForID(SM.getMainFileID());
  if (!Main || !llvm::is_contained({".cu", ".cpp", ".cc", ".cxx", ".c"},
                                   llvm::sys::path::extension(Main->getName())))
    return true;
  return llvm::any_of(Declaration.redecls(), [&](const Decl *Each) {
    return SM.getFileID(SM.getExpansionLoc(Each->getLocation())) !=
           SM.getMainFileID();
  });
}

PointerEffect Slots::effectOf(const FunctionDecl *Callee) const {
  if (!Callee || isOwn(*Callee))
    return PointerEffect::Unknown;
  // The project may define or specialize what a library declares.
  const FunctionDecl *Definition = Callee->getDefinition();
  if (Definition && !Definition->isTemplateInstantiation() &&
      Src.isInProject(Definition->getLocation()))
    return PointerEffect::Unknown;
  return cuda_vectorize::effectOf(*Callee);
}

/// As users write it: without template arguments or unnamed namespaces.
static std::string qualifiedNameOf(const FunctionDecl &Function) {
  std::string Name = Function.getNameAsString();
  for (const DeclContext *Scope = Function.getParent(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope);
        Named && Named->getIdentifier() && !Scope->isInlineNamespace())
      Name.insert(0, Named->getName().str() + "::");
  return Name;
}

unsigned declaredAlignment(const FunctionDecl &Function, const Options &Opts) {
  const auto *Annotation =
      Function.getMostRecentDecl()->getAttr<AssumeAlignedAttr>();
  if (Annotation && !Annotation->getOffset())
    if (auto Bytes = Annotation->getAlignment()->getIntegerConstantExpr(
            Function.getASTContext()))
      return Bytes->getLimitedValue(DeviceAlignment);
  if (Opts.AlignedFunctions.empty())
    return 0;
  auto It = Opts.AlignedFunctions.find(qualifiedNameOf(Function));
  return It == Opts.AlignedFunctions.end() ? 0 : It->second;
}

static void addTypes(ArrayRef<TemplateArgument> Arguments,
                     SmallVectorImpl<QualType> &Types) {
  for (const TemplateArgument &Each : Arguments)
    if (Each.getKind() == TemplateArgument::Type)
      Types.push_back(Each.getAsType());
    else if (Each.getKind() == TemplateArgument::Pack)
      addTypes(Each.pack_elements(), Types);
}

SmallVector<QualType> typeArgumentsOf(const Decl &Declaration) {
  SmallVector<QualType> Types;
  for (const auto *Scope = dyn_cast<DeclContext>(&Declaration); Scope;
       Scope = Scope->getParent()) {
    if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope))
      addTypes(Class->getTemplateArgs().asArray(), Types);
    else if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      if (const auto *Arguments = Function->getTemplateSpecializationArgs())
        addTypes(Arguments->asArray(), Types);
  }
  return Types;
}

const Type &innermostOf(QualType Outer) {
  const Type *Inner = Outer.getCanonicalType()->getBaseElementTypeUnsafe();
  return Inner->isPointerOrReferenceType()
             ? innermostOf(Inner->getPointeeType())
             : *Inner;
}

std::vector<const RecordDecl *> Slots::recordsIn(QualType Outer) {
  const Type &Inner = innermostOf(Outer);
  const RecordDecl *Record = Inner.getAsRecordDecl();
  const auto *Signature = Inner.getAs<FunctionProtoType>();
  if (!Record && !Signature)
    return {};
  if (auto It = Reached.find(&Inner); It != Reached.end())
    return It->second;
  if (Record && isOwn(*Record))
    return Reached[&Inner] = {Record};

  SmallVector<QualType> Parts;
  if (Record) {
    Parts = typeArgumentsOf(*Record);
  } else {
    llvm::append_range(Parts, Signature->param_types());
    Parts.push_back(Signature->getReturnType());
  }
  std::vector<const RecordDecl *> Records;
  for (QualType Part : Parts)
    for (const RecordDecl *Each : recordsIn(Part))
      if (!llvm::is_contained(Records, Each))
        Records.push_back(Each);
  return Reached[&Inner] = Records;
}

void Slots::escape(QualType Type, const Term &When, const Remark &Why) {
  for (const RecordDecl *Record : recordsIn(Type))
    Flows.add(of(*Record, Facet::Escaped), When, Why);
}

void Slots::copy(QualType Type, const Term &When) {
  if (!Type->getBaseElementTypeUnsafe()->isRecordType())
    return;
  for (const RecordDecl *Record : recordsIn(Type))
    Flows.add(of(*Record, Facet::Copied), When);
}

} // namespace cuda_vectorize::flow
