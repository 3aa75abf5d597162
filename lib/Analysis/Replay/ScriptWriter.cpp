// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The functions and variables of a Script.

#include "ScriptWriter.h"
#include "../OriginQueries.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuda_vectorize::replay {

/// nvcc gives dynamic shared memory this much, however it is declared.
static constexpr unsigned DynamicSharedAlignment = 16;

Place ScriptWriter::placeOf(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  auto [File, Offset] =
      Src.manager().getDecomposedLoc(Src.manager().getFileLoc(Loc));
  const std::string *&Path = Files[File];
  if (!Path)
    Path = &Out.Files.emplace_back(Src.locate(Loc).File);
  return {Path, Offset};
}

const Remark *ScriptWriter::remark(SourceLocation Loc, std::string Text) {
  if (!Current->IsOwn)
    return nullptr;
  return &Out.Remarks.emplace_back(Remark{placeOf(Loc), std::move(Text)});
}

std::string ScriptWriter::quote(const Expr &E) const {
  return "'" + flow::quote(E, Src) + "'";
}

int64_t ScriptWriter::sizeOf(QualType Type) const {
  if (Type->isReferenceType())
    Type = Context.VoidPtrTy;
  if (Type->isIncompleteType() || Type->isFunctionType() ||
      Type->isPlaceholderType() || !Type->isConstantSizeType())
    return Type->isVoidType() ? 1 : 0;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

unsigned ScriptWriter::alignmentOf(QualType Type) const {
  if (Type->isReferenceType())
    Type = Context.VoidPtrTy;
  if (Type->isFunctionType() || Type->isPlaceholderType())
    return 1;
  return std::max(Context.getTypeAlignIfKnown(Type) / CHAR_BIT, 1U);
}

Parameter ScriptWriter::describe(QualType Type) const {
  if (!Type->isPointerOrReferenceType())
    return {};
  QualType Target = Type->getPointeeType();
  bool IsOneObject = Type->isReferenceType() || Target->isRecordType();
  return {.IsAddress = true,
          .MayWrite = !Target.isConstQualified(),
          .Alignment = alignmentOf(Target),
          .Bytes = IsOneObject ? sizeOf(Target) : 0};
}

static bool isText(QualType Type) {
  return Type->isPointerType() && (Type->getPointeeType()->isCharType() ||
                                   isText(Type->getPointeeType()));
}

const Function *ScriptWriter::functionFor(const FunctionDecl &Declaration) {
  Function *&Known = Functions[Declaration.getCanonicalDecl()];
  if (Known)
    return Known;
  Function &New = *(Known = &Out.Functions.emplace_back());
  const FunctionDecl *Definition = nullptr;
  if (!Declaration.hasBody(Definition) || !Definition->getBody() ||
      Definition->isInvalidDecl() || isInNamespace(Definition, "cuvec"))
    Definition = nullptr;
  const FunctionDecl &Shown = Definition ? *Definition : Declaration;
  const auto *Device = Shown.getAttr<CUDADeviceAttr>();
  New.IsOwn = Src.isInProject(Shown.getLocation()) && !Shown.getBuiltinID();
  New.IsKernel = Shown.hasAttr<CUDAGlobalAttr>();
  New.IsForDevice = Device && !Device->isImplicit();
  New.IsMain = Shown.isMain();
  if (New.IsOwn) {
    New.Id = Src.nameOf(Shown);
    New.Where = placeOf(Shown.getLocation());
  }

  const auto *Method = dyn_cast<CXXMethodDecl>(&Shown);
  New.Parameters.push_back(Method && Method->isImplicitObjectMemberFunction()
                               ? describe(Method->getThisType())
                               : Parameter());
  QualType Result = Shown.getReturnType();
  // A vote hands one thread's test to the others.
  const bool Votes =
      !New.IsOwn && Result->isIntegerType() &&
      llvm::is_contained({LibraryRole::Warp, LibraryRole::Barrier},
                         roleOf(Shown));
  // One that is given more than text may round that up, as to a pitch.
  New.MayReadInput = New.IsOwn && !Method && Result->isIntegerType();
  for (const ParmVarDecl *Each : Shown.parameters()) {
    QualType Type = Each->getType();
    New.MayReadInput &= isText(Type);
    New.Parameters.emplace_back(describe(Type)).MayTest =
        Type->isPointerType()
            ? !isText(Type) && (Result->isBooleanType() ||
                                (New.IsOwn && Result->isIntegerType()))
            : Type->isIntegerType() && (Result->isBooleanType() || Votes);
  }
  if (Definition)
    Pending.emplace_back(Definition, &New);
  return &New;
}

/// As in `char text[4], *end;`, where `alignas(4)` would be too little for one.
static bool sharesSpecifiersWithPointer(const VarDecl &Variable) {
  return !Variable.getType()->isScalarType() &&
         llvm::any_of(Variable.getLexicalDeclContext()->decls(),
                      [&](const Decl *Each) {
                        const auto *Other = dyn_cast<VarDecl>(Each);
                        return Other &&
                               Other->getInnerLocStart() ==
                                   Variable.getInnerLocStart() &&
                               Other->getType()->isPointerOrReferenceType();
                      });
}

Storage &ScriptWriter::storageFor(const VarDecl &Variable) {
  Storage &New = Out.Storages.emplace_back();
  QualType Type = Variable.getType();
  New.Name = Variable.getNameAsString();
  New.Where = placeOf(Variable.getLocation());
  New.Alignment =
      std::max(alignmentOf(Type), Variable.getMaxAlignment() / CHAR_BIT);
  if (int64_t Bytes = sizeOf(Type))
    New.Size = Bytes;

  // `__shared__` and its like are macros, which the specifier goes before.
  const SourceManager &SM = Src.manager();
  SourceLocation Begin = Variable.getInnerLocStart();
  if (isa<ParmVarDecl>(Variable) || Variable.isInitCapture() ||
      Variable.isCXXForRangeDecl() || Variable.isStaticDataMember() ||
      isa<VarTemplateSpecializationDecl>(Variable) ||
      sharesSpecifiersWithPointer(Variable) ||
      Variable.getLocation().isMacroID() || !Src.isInProject(Begin) ||
      (Begin.isMacroID() &&
       !Lexer::isAtStartOfMacroExpansion(Begin, SM, Context.getLangOpts())))
    return New;
  const auto *Owner = dyn_cast<FunctionDecl>(Variable.getDeclContext());
  if (Owner && Owner->isTemplateInstantiation()) {
    const FunctionDecl *Pattern = Owner->getTemplateInstantiationPattern();
    for (const Decl *Each : Pattern ? Pattern->decls() : Owner->decls()) {
      const auto *Written = dyn_cast<VarDecl>(Each);
      if (!Written || Written->getLocation() != Variable.getLocation())
        continue;
      QualType Element = Context.getBaseElementType(Written->getType());
      if (Element->getContainedAutoType())
        return New;
      if (Element->isDependentType())
        New.GenericType = Element.getUnqualifiedType().getAsString(
            Context.getPrintingPolicy());
    }
  }
  New.Specifiers = placeOf(SM.getExpansionLoc(Begin));
  return New;
}

Op ScriptWriter::global(const VarDecl &Variable) {
  const VarDecl *Definition = Variable.getDefinition();
  const VarDecl &Shown = Definition ? *Definition : Variable;
  const bool IsShared = Shown.hasAttr<CUDASharedAttr>();
  // Another unit's definition may have a larger alignment.
  if (Shown.getType()->isReferenceType() || Shown.isInvalidDecl() ||
      (!Definition && !IsShared && !isFollowed(Shown.getType())))
    return {};
  Storage *&Known = Globals[&Shown];
  if (!Known) {
    Known = &storageFor(Shown);
    // Each declaration of dynamic shared memory states its own alignment.
    if (Shown.hasExternalFormalLinkage() && !IsShared)
      Known->Id = Src.nameOf(Shown);
    bool IsOnDevice = llvm::any_of(Shown.attrs(), [](const Attr *Each) {
      return isa<CUDADeviceAttr, CUDAConstantAttr>(Each) && !Each->isImplicit();
    });
    Known->What = IsShared                              ? Storage::Shared
                  : Shown.getType().isConstant(Context) ? Storage::Constant
                  : IsOnDevice                          ? Storage::OnDevice
                                                        : Storage::OnHost;
    if (IsShared && Shown.hasExternalStorage())
      Known->Alignment = std::max(Known->Alignment, DynamicSharedAlignment);
    if (Shown.hasInit() && !Shown.getInit()->isValueDependent() &&
        (Known->What == Storage::Constant || Known->What == Storage::OnHost)) {
      Function &Initializer = Out.Functions.emplace_back();
      Known->Initializer = &Initializer;
      Pending.emplace_back(&Shown, &Initializer);
    }
  }
  return {.What = Op::Global, .About = Known};
}

Op ScriptWriter::temporary(QualType Type, SourceLocation Loc) {
  return {.What = Op::Declare,
          .About = &Out.Storages.emplace_back(
              Storage{.Where = placeOf(Loc), .Alignment = alignmentOf(Type)})};
}

Op ScriptWriter::keep(Op Value, Op &Steps) {
  Steps.Operands.push_back(make(Op::Bind, Current->Slots, std::move(Value)));
  return {Op::Slot, Current->Slots++};
}

Op ScriptWriter::initializeMembers(const CXXConstructorDecl &Constructor) {
  Op Steps{Op::Sequence};
  const Op This{Op::Slot, 0};
  for (const CXXCtorInitializer *Each : Constructor.inits()) {
    const Expr &Init = *Each->getInit();
    if (const FieldDecl *Field = Each->getMember()) {
      Steps.Operands.push_back(
          initialize(fieldOf(This, *Field), Field->getType(), Init));
    } else if (Each->isDelegatingInitializer()) {
      Steps.Operands.push_back(initialize(This, Init.getType(), Init));
    } else if (Each->isBaseInitializer() && !Each->isBaseVirtual()) {
      CharUnits Offset =
          Context.getASTRecordLayout(Constructor.getParent())
              .getBaseClassOffset(Each->getBaseClass()->getAsCXXRecordDecl());
      Steps.Operands.push_back(
          initialize(arithmetic(BO_Add, This, constant(Offset.getQuantity())),
                     Init.getType(), Init));
    }
  }
  return Steps;
}

void ScriptWriter::writeFunction(const FunctionDecl &Definition) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Definition);
      Method && Method->getParent()->isLambda())
    Method->getParent()->getCaptureFields(Captures, CapturedThis);
  Current->Slots = Current->Parameters.size();
  Op Steps{Op::Sequence};
  for (auto [Index, Each] : llvm::enumerate(Definition.parameters())) {
    const int64_t Slot = Slots[Each] = Index + 1;
    QualType Type = Each->getType();
    if (Type->isReferenceType())
      continue;
    Op Own = make(Type->isRecordType() ? Op::Copy : Op::Store, 0,
                  Op{.What = Op::Declare, .About = &storageFor(*Each)},
                  Op{Op::Slot, Slot});
    Steps.Operands.push_back(
        make(Op::Bind, Slot, access(std::move(Own), Type)));
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    Steps.Operands.push_back(initializeMembers(*Constructor));
  Steps.Operands.push_back(statement(Definition.getBody()));
  Current->Body = std::move(Steps);
}

void ScriptWriter::write(const FunctionDecl &Root) {
  functionFor(Root);
  while (!Pending.empty()) {
    const DeclaratorDecl *Next = nullptr;
    std::tie(Next, Current) = Pending.back();
    Pending.pop_back();
    CurrentName = Next->getNameAsString();
    Slots.clear();
    Captures.clear();
    CapturedThis = nullptr;
    if (const auto *Variable = dyn_cast<VarDecl>(Next)) {
      Current->Slots = 1;
      Current->Body =
          initialize({Op::Slot, 0}, Variable->getType(), *Variable->getInit());
    } else {
      writeFunction(*cast<FunctionDecl>(Next));
    }
  }
}

namespace {

class DefinitionFinder : public ProjectVisitor {
public:
  DefinitionFinder(const Source &Src, ScriptWriter &Writer)
      : ProjectVisitor(Src), Writer(Writer) {}

  bool TraverseStmt(const Stmt *) override { return true; }

  bool VisitFunctionDecl(const FunctionDecl *Found) override {
    if (Found->doesThisDeclarationHaveABody() && !Found->isDependentContext() &&
        !Found->isDefaulted())
      Writer.write(*Found);
    return true;
  }

private:
  ScriptWriter &Writer;
};

} // namespace

std::shared_ptr<const Script> writeScript(const Source &Src,
                                          const Options &Opts) {
  auto Out = std::make_shared<Script>();
  const SourceManager &SM = Src.manager();
  Out->MainFile = Src.locate(SM.getLocForStartOfFile(SM.getMainFileID())).File;
  ScriptWriter Writer(Src, Opts, *Out);
  DefinitionFinder(Src, Writer).TraverseAST(Src.context());
  return Out;
}

} // namespace cuda_vectorize::replay
