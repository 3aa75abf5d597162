// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The flows that follow from a declaration alone. These rules close the
/// analysis: whatever unseen code could do enters the graph here.

#include "../Overloads.h"
#include "Slots.h"

using namespace clang;

namespace cuda_vectorize::flow {

static Term named(const NamedDecl &Declaration, Facet How = Facet::Named) {
  return mentionOf(Declaration.getNameAsString(), How);
}

static Term foreign(const NamedDecl &Declaration) {
  return Declaration.getDeclName().getCXXOverloadedOperator() == OO_None ||
                 Declaration.isCXXClassMember()
             ? named(Declaration, Facet::Foreign)
             : mentionOf("operator", Facet::Foreign);
}

Term Slots::foreignUseOf(const NamedDecl &Declaration) const {
  return isInHeader(Declaration) ? foreign(Declaration) : Term::node(Never);
}

void Slots::finish() {
  while (!Undescribed.empty()) {
    const NamedDecl &Next = *Undescribed.back();
    Undescribed.pop_back();
    if (const auto *Function = dyn_cast<FunctionDecl>(&Next))
      describeFunction(*Function);
    else if (const auto *Field = dyn_cast<FieldDecl>(&Next))
      describeField(*Field);
    else if (const auto *Record = dyn_cast<RecordDecl>(&Next))
      describeRecord(*Record);
    else if (const auto *Variable = dyn_cast<VarDecl>(&Next))
      describeVariable(*Variable);
  }
}

/// `IsPrivate` says that other files cannot link to the declaration.
void Slots::describeLinkage(const NamedDecl &Declaration, bool IsPrivate) {
  Key Open = of(Declaration, Facet::Open);
  Flows.add(Open, Term::node(UnparsedUnit), remark(Declaration));
  if (!isOwn(Declaration))
    Flows.add(Open, {}, remark(Declaration, "'{0}' belongs to a library"));
  else if (Opts.WholeProgram)
    Flows.add(Open,
              IsPrivate ? foreignUseOf(Declaration) : foreign(Declaration));
  else if (!IsPrivate)
    Flows.add(Open, {},
              remark(Declaration, "other files may use '{0}'; make it static, "
                                  "or pass -whole-program"));
  else if (isInHeader(Declaration))
    Flows.add(Open, {},
              remark(Declaration, "other files may include '{0}'; pass "
                                  "-whole-program if none does"));
}

/// Whether a library's template can find `Function` by its arguments' types.
static bool isCustomizationPoint(const FunctionDecl &Function) {
  auto TakesRecord = [](const ParmVarDecl *Parameter) {
    return Parameter->getType().getNonReferenceType()->isRecordType();
  };
  return Function.isOverloadedOperator() ||
         (!Function.hasAttr<CUDAGlobalAttr>() &&
          llvm::all_of(Function.parameters(), TakesRecord)) ||
         (Function.getIdentifier() &&
          llvm::is_contained({"swap", "begin", "end", "get", "abs"},
                             Function.getName()));
}

void Slots::describeCallers(const FunctionDecl &Function) {
  Key Unseen = of(Function, Facet::Unseen),
      Unread = of(Function, Facet::Unread);
  Flows.add(Unseen, Term::node(Unread));
  bool IsKernel = Function.hasAttr<CUDAGlobalAttr>();
  bool IsLinkable = Function.isExternallyVisible() &&
                    (IsKernel || !Function.getMostRecentDecl()->isInlined());
  describeLinkage(Function, !IsLinkable);
  Flows.add(Unread, Term::node(of(Function, Facet::Open)));
  Flows.add(Unread, named(Function));
  if (!Function.isCXXClassMember())
    Flows.add(Unread, named(Function, Facet::Dormant));
  if (IsKernel) {
    Flows.add(Unread, Term::node(EditedLaunch));
    // Nothing tells which of two kernels of one name a launch starts.
    Flows.add(Unread, Term::node(of(Function, Facet::Twice)));
  }
  if (IsKernel && IsLinkable)
    Flows.add(Unread, named(Function, Facet::Quoted));
  if (Function.isExternC() && !IsKernel)
    Flows.add(Unread, {},
              remark(Function, "'{0}' is extern \"C\", so it can be found by "
                               "name"));
  if ((IsKernel || IsLinkable) && !isa<CXXDestructorDecl>(Function))
    Flows.add(Unseen, {Term::Missing, of(Function, Facet::Called)},
              remark(Function, IsKernel ? "no launch of '{0}' was seen"
                                        : "no call of '{0}' was seen"));

  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function)) {
    Flows.add(Unread, Term::node(of(*Method->getParent(), Facet::Escaped)));
    if (Src.byLibraries().mayUse(*Method))
      Flows.add(Unread, {}, remark(Function, "a library may call '{0}'"));
    if (Method->isVirtual() && !isa<CXXDestructorDecl>(Method))
      Flows.add(Unread, {}, remark(Function, "'{0}' is virtual"));
  } else if (isCustomizationPoint(Function)) {
    for (const RecordDecl *Record : recordsIn(Function.getType()))
      Flows.add(Unread, Term::node(of(*Record, Facet::Escaped)));
  }
}

/// Yes if the definition that some other unit has may not be this program's.
static Term mayBeDefinedElsewhere(const NamedDecl &Declaration) {
  return Term::binary(Term::Either, Term::node(SeveralPrograms),
                      foreign(Declaration));
}

bool Slots::mayCallAnother(const CallExpr &Call) const {
  Builds &Others = Src.buildsAt(Call.getExprLoc());
  const FunctionDecl &Callee = *Call.getDirectCallee();
  Variation Lookup = Others.ofLookup(Call);
  const Expr &Name = *Call.getCallee()->IgnoreParenImpCasts();
  return Others.ofName(Callee) != Variation::None ||
         (Lookup != Variation::None &&
          (Others.ofLookup(Name) == Variation::Anything ||
           !findRivals(Callee, {&Call}).empty()));
}

void Slots::describeFunction(const FunctionDecl &Function) {
  Key Result = of(Function), Opaque = facetOf(Result, Facet::Opaque);
  if (Function.getIdentifier())
    Flows.FunctionNames.emplace(Function.getName());
  describeCallers(Function);
  Flows.add(Opaque, {Term::Missing, facetOf(Result, Facet::Defined)},
            remark(Function, "the body of '{0}' was not seen"));
  if (!Function.isDefined())
    Flows.add(Opaque, mayBeDefinedElsewhere(Function));
  if (Function.isWeak())
    Flows.add(Opaque, {},
              remark(Function, "'{0}' is weak, so another may replace it"));

  Term Outside = Term::binary(Term::Either, Term::node(Opaque),
                              Term::node(facetOf(Result, Facet::Unseen)));
  escape(Function.getType(), Outside);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (Method && Method->isInstance())
    Flows.add(of(*Method->getParent(), Facet::Escaped), Outside);

  Flows.Nodes[Result].Function = Result;
  if (unsigned Bytes = declaredAlignment(Function))
    Flows.add(facetOf(Result, Facet::Promise), {Term::Declared, Bytes},
              remark(Function, "'{0}' is declared to return aligned memory"));
  if (returnsDeclared(Function)) {
    Flows.add(Result, Term::node(facetOf(Result, Facet::Promise)));
  } else {
    Flows.add(Result, Term::node(Opaque));
    if (Method && Method->isVirtual())
      Flows.add(Result, {}, remark(Function, "'{0}' is virtual"));
  }
  for (const ParmVarDecl *Parameter : Function.parameters())
    if (isScalar(Parameter->getType()) ||
        Parameter->getType()->isReferenceType())
      describeParameter(*Parameter, Function);
}

void Slots::describeParameter(const ParmVarDecl &Parameter,
                              const FunctionDecl &Function) {
  auto AddUnseenArguments = [&](Key Id) {
    Flows.Nodes[Id].Outlives = true;
    Flows.add(Id, Term::node(of(Function, Facet::Unseen)));
    Flows.add(Id, {Term::Missing, of(Function, Facet::Called)},
              remark(Function));
  };
  Key Entry = of(Parameter);
  AddUnseenArguments(Entry);
  Flows.Nodes[Entry].Function = of(Function);
  if (!isIndirect(Parameter))
    return;
  AddUnseenArguments(facetOf(Entry, Facet::Read));
  Flows.add(facetOf(Entry, Facet::Written),
            Term::node(of(Function, Facet::Opaque)));
}

void Slots::describeVariable(const VarDecl &Variable) {
  QualType Type = Variable.getType();
  if (!Type->isReferenceType()) {
    ASTContext &Context = Src.context();
    QualType Element = Context.getBaseElementType(Type);
    uint64_t Bits = std::max(Context.getTypeAlignIfKnown(Element),
                             Variable.getMaxAlignment());
    // All arrays of dynamic shared memory are one.
    bool IsAlias =
        Variable.hasExternalStorage() && Variable.hasAttr<CUDASharedAttr>();
    Key Address = addressOf(Variable);
    Term Storage = IsAlias ? Term() : Term{Term::Allocation, Address};
    Flows.add(Address,
              Term::unary(Term::Aligned, std::max<uint64_t>(Bits / CHAR_BIT, 1),
                          Storage),
              remark(Variable, "'{0}' is only as aligned as it is declared"));
    // One variable serves many calls, so returning it makes no new site.
    Flows.Nodes[Address].Outlives = true;
    Flows.Nodes[Address].IsLocal =
        Variable.hasLocalStorage() || Address != of(Variable);
  }
  if (isDeviceVector(Type))
    describeVector(Variable);
  if (Variable.hasLocalStorage() || Variable.isStaticLocal())
    describeLocal(Variable);
  if (Variable.hasGlobalStorage())
    describeGlobal(Variable);
}

void Slots::describeVector(const ValueDecl &Vector) {
  Key Storage = contentsOf(Vector);
  Flows.Nodes[Storage].Outlives = true;
  Flows.add(Storage, {Term::Allocation, Storage},
            remark(Vector, "allocated by the device vector '{0}' here"));
}

void Slots::describeLocal(const VarDecl &Variable) {
  Key Contents = contentsOf(Variable);
  Key Read = of(Variable, Facet::Read), Written = of(Variable, Facet::Written);
  Flows.Nodes[Contents].IsLocal = Variable.hasLocalStorage();
  if (isa<ParmVarDecl>(Variable))
    Flows.add(Contents, Term::node(of(Variable)));
  if (isIndirect(Variable)) {
    Flows.add(Read, Term::node(Written));
    Flows.Nodes[Read].Outlives = true;
    if (!isa<ParmVarDecl>(Variable))
      Flows.Nodes[Read].IsLocal = Flows.Nodes[Written].IsLocal = true;
  }

  const auto *Function = dyn_cast<FunctionDecl>(Variable.getDeclContext());
  if (!Function || !Variable.getIdentifier())
    return;
  const SkippedCode &Skipped = Hidden.skippedIn(*Function);
  if (!Skipped.Identifiers.contains(Variable.getName()))
    return;
  Remark Why{Skipped.Where,
             "code that this #if or macro leaves out names '{0}'",
             Variable.getNameAsString()};
  if (!Variable.getType().isConstQualified() ||
      Src.buildsAt(Function->getLocation()).ofName(Variable) != Variation::None)
    Flows.add(Contents, {}, Why);
  if (isIndirect(Variable))
    Flows.add(Written, {}, Why);
  escape(Variable.getType(), {}, Why);
}

void Slots::describeGlobal(const VarDecl &Variable) {
  QualType Type = Variable.getType();
  Term Undefined{Term::Missing, of(Variable, Facet::Defined)};
  if (!Variable.hasDefinition())
    Undefined =
        Term::binary(Term::Either, Undefined, mayBeDefinedElsewhere(Variable));
  Term Outside = Term::node(of(Variable, Facet::Open));
  describeLinkage(Variable,
                  Variable.isStaticLocal() || !Variable.isExternallyVisible());
  if (!Variable.isStaticLocal())
    for (Facet How : {Facet::Named, Facet::Dormant, Facet::Quoted})
      Outside = Term::binary(Term::Either, Outside, named(Variable, How));
  escape(Type, Term::binary(Term::Either, Outside, Undefined));
  if (!hasContents(Type) && !Type->isReferenceType())
    return;

  Key Contents = contentsOf(Variable);
  Flows.Nodes[Contents].Outlives = true;
  Flows.add(Contents, Undefined,
            remark(Variable, "the definition of '{0}' was not seen"));
  if (!Variable.hasInit() || !Variable.hasConstantInitialization())
    Flows.add(Contents, {Term::Null});
  if (!Type.isConstQualified())
    Flows.add(Contents, Outside);
  if (Type.isVolatileQualified() || Variable.isWeak())
    Flows.add(Contents, {}, remark(Variable, "'{0}' may be set from outside"));
  if (llvm::any_of(Variable.attrs(), [&](const Attr *Each) {
        return isa<CUDADeviceAttr, CUDAConstantAttr>(Each) &&
               !Each->isImplicit() && !Variable.isConstexpr();
      }))
    Flows.add(Contents, {},
              remark(Variable, "the host may copy anything to '{0}'"));
}

void Slots::describeField(const FieldDecl &Field) {
  Key Contents = contentsOf(Field);
  Flows.Nodes[Contents].Outlives = true;
  Flows.add(Contents, {Term::Null}); // Objects may start out as zeros.
  Flows.add(Contents, Term::node(of(*Field.getParent(), Facet::Escaped)));
  Flows.add(Contents, named(Field));
  if (Field.getType()->isPointerType())
    Flows.add(of(Field, Facet::Copied),
              Term::node(of(*Field.getParent(), Facet::Copied)));
  if (Field.isBitField())
    Flows.add(Contents, {}, remark(Field, "'{0}' is a bit-field"));
  if (isDeviceVector(Field.getType()))
    describeVector(Field);
}

void Slots::describeRecord(const RecordDecl &Record) {
  Key Escaped = of(Record, Facet::Escaped);
  Flows.add(Escaped, Term::node(UnparsedUnit), remark(Record));
  if (!isOwn(Record)) {
    Flows.add(Escaped, {}, remark(Record, "'{0}' belongs to a library"));
    return;
  }
  if (Record.isUnion())
    Flows.add(Escaped, {}, remark(Record, "the members of a union overlap"));
  const TypedefNameDecl *Alias = Record.getTypedefNameForAnonDecl();
  Flows.add(Escaped, Alias ? named(*Alias) : named(Record));
  Flows.add(Escaped, foreignUseOf(Record));
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record.getDefinition());
  // Others can only call a closure, and its body was seen unless it is generic.
  if (!Class || (Class->isLambda() && !Class->isGenericLambda()))
    return;

  const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
  if (!Class->isLambda())
    noteDefinition(Record, (Pattern ? Pattern : Class)->getLocation());
  Term Copied = Term::node(of(Record, Facet::Copied));
  for (const FieldDecl *Field : Class->fields()) {
    escape(Field->getType(), Term::node(Escaped));
    escape(Field->getType(), named(*Field));
    copy(Field->getType(), Copied);
  }
  for (const Decl *Member : Class->decls())
    if (const auto *Nested = dyn_cast<TypeDecl>(Member);
        Nested && !Nested->isImplicit() && Nested->getAccess() == AS_public &&
        isa<CXXRecordDecl, TypedefNameDecl>(Nested))
      escape(Src.context().getTypeDeclType(Nested), Term::node(Escaped));
  for (const CXXBaseSpecifier &Base : Class->bases())
    for (const RecordDecl *Part : recordsIn(Base.getType())) {
      Flows.add(of(*Part, Facet::Escaped), Term::node(Escaped));
      Flows.add(of(*Part, Facet::Copied), Copied);
      Flows.add(Escaped, Term::node(of(*Part, Facet::Escaped)));
    }
}

} // namespace cuda_vectorize::flow
