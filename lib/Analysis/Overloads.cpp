// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Gathers overload sets, and judges functions that were never instantiated.

#include "Overloads.h"
#include "Formulas.h"
#include "Namesakes.h"
#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/PtxStatement.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Analysis/Templates.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_vectorize {

using Functions = SmallVector<const FunctionDecl *>;

/// Whether changing the types of numbers can turn the one into the other.
static bool areAlike(QualType Given, QualType Wanted, bool IsOperand) {
  Given = Given.getNonReferenceType();
  Wanted = Wanted.getNonReferenceType();
  if (llvm::all_of(ArrayRef{Given, Wanted}, [](QualType Type) {
        return Type->isPointerType() || Type->isArrayType();
      }))
    return true;
  // A number may become a vector, whose operators are taken to be arithmetic.
  if (!IsOperand && isLibraryValue(Given) && isLibraryValue(Wanted))
    return true;
  const Decl *First = templateOf(Given), *Second = templateOf(Wanted);
  if (Second)
    return First && First->getCanonicalDecl() == Second->getCanonicalDecl();
  return Wanted->isDependentType() ||
         (isNumber(Given) ? isNumber(Wanted)
                          : Given->isRecordType() && Wanted->isRecordType() &&
                                (First || isLibraryValue(Given) ==
                                              isLibraryValue(Wanted))) ||
         Given.getCanonicalType().getUnqualifiedType() ==
             Wanted.getCanonicalType().getUnqualifiedType();
}

static void addWithSpecializations(const NamedDecl &Found, Functions &All) {
  const NamedDecl *Named = Found.getUnderlyingDecl();
  if (!Named->getAsFunction() || isFromToolchain(*Named->getAsFunction()))
    return;
  All.push_back(Named->getAsFunction());
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Named))
    for (const FunctionDecl *Each : Template->specializations())
      if (Each->getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
        All.push_back(Each);
}

static const CXXRecordDecl *classBehind(QualType Type) {
  return Type.getNonReferenceType()
      ->getPointeeOrArrayElementType()
      ->getAsCXXRecordDecl();
}

/// What lookup finds from the caller, and beside the arguments' classes.
static Functions findInOtherScopes(const FunctionDecl &Callee,
                                   const FunctionDecl &Caller) {
  llvm::SetVector<const DeclContext *> Scopes;
  auto AddClass = [&](auto &Self, const CXXRecordDecl *Class) -> void {
    if (!Class)
      return;
    Scopes.insert(Class->getEnclosingNamespaceContext());
    if (Class->hasDefinition())
      for (const CXXBaseSpecifier &Base : Class->bases())
        Scopes.insert(
            classBehind(Base.getType())->getEnclosingNamespaceContext());
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class))
      for (const TemplateArgument &Each : Instance->getTemplateArgs().asArray())
        if (Each.getKind() == TemplateArgument::Type)
          Self(Self, classBehind(Each.getAsType()));
  };
  AddClass(AddClass, dyn_cast<CXXRecordDecl>(Callee.getDeclContext()));
  for (const ParmVarDecl *Each : Callee.parameters())
    AddClass(AddClass, classBehind(Each->getType()));
  for (const Decl *Local : Caller.decls())
    if (const auto *Using = dyn_cast<UsingDirectiveDecl>(Local))
      Scopes.insert(Using->getNominatedNamespace());
  for (const DeclContext *In = &Caller; In; In = In->getParent())
    if (In->isFileContext())
      Scopes.insert(In);
  Functions All;
  for (size_t Next = 0; Next != Scopes.size(); ++Next) {
    const DeclContext *In = Scopes[Next];
    for (const UsingDirectiveDecl *Using : In->using_directives())
      Scopes.insert(Using->getNominatedNamespace());
    for (const NamedDecl *Each : In->lookup(Callee.getDeclName()))
      addWithSpecializations(*Each, All);
  }
  return All;
}

/// The free forms of a member operator, or the members beside a free one.
static Functions findOtherForms(const FunctionDecl &Operator,
                                const FunctionDecl &Caller) {
  Functions All;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Operator);
  const CXXRecordDecl *Class =
      Method ? Method->getParent()
             : classBehind(Operator.getParamDecl(0)->getType());
  if (Method)
    All = findInOtherScopes(Operator, Caller);
  else if (Class && Class->hasDefinition())
    for (const NamedDecl *Each : Class->lookup(Operator.getDeclName()))
      addWithSpecializations(*Each, All);
  llvm::erase_if(All, [&](const FunctionDecl *Other) {
    const FunctionDecl &Free = Method ? *Other : Operator,
                       &Member = Method ? Operator : *Other;
    return Free.getNumParams() != 2 || Member.getNumParams() != 1 ||
           (Method && !Free.getParamDecl(0)->getType()->isDependentType() &&
            !declaresSameEntity(classBehind(Free.getParamDecl(0)->getType()),
                                Class)) ||
           !areAlike(Operator.parameters().back()->getType(),
                     Other->parameters().back()->getType(), true);
  });
  return All;
}

Functions findOtherConversions(const FunctionDecl &Callee) {
  auto GivesNumber = [](const FunctionDecl *Each) {
    return isa_and_nonnull<CXXConversionDecl>(Each) &&
           !Each->getReturnType()->isBooleanType() &&
           (Each->getReturnType()->isArithmeticType() ||
            Each->getReturnType()->isDependentType());
  };
  Functions All;
  if (!GivesNumber(&Callee) || isFromToolchain(Callee))
    return All;
  for (const NamedDecl *Each :
       cast<CXXMethodDecl>(Callee).getParent()->getVisibleConversionFunctions())
    if (const FunctionDecl *Other = Each->getUnderlyingDecl()->getAsFunction();
        GivesNumber(Other) && Other->getDeclName() != Callee.getDeclName() &&
        Other->getLocation() != Callee.getLocation())
      All.push_back(Other);
  return All;
}

/// The class or namespace in which the call finds a name for its callee.
static const DeclContext *scopeOfName(const Expr &Written) {
  const auto *Call = dyn_cast<CallExpr>(&Written);
  const Expr *Name = Call ? Call->getCallee()->IgnoreParenImpCasts() : nullptr;
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(Name))
    return Member->getFoundDecl()->getDeclContext();
  const auto *Ref = dyn_cast_or_null<DeclRefExpr>(Name);
  return Ref ? Ref->getFoundDecl()->getDeclContext() : nullptr;
}

static bool isQualified(const Expr &Written) {
  const auto *Call = dyn_cast<CallExpr>(&Written);
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(
      Call ? Call->getCallee()->IgnoreParenImpCasts() : nullptr);
  return Name && Name->hasQualifier();
}

Functions findRivals(const FunctionDecl &Callee, const CallSite &Site) {
  const Expr *Pattern = Site.Pattern;
  const FunctionDecl *Caller =
      Site.Written && isQualified(*Site.Written) ? nullptr : Site.Caller;
  Functions All;
  if (Caller && !isa<CXXMethodDecl>(Callee))
    All = findInOtherScopes(Callee, *Caller);
  for (const NamedDecl *Each :
       Callee.getDeclContext()->getRedeclContext()->lookup(
           Callee.getDeclName()))
    addWithSpecializations(*Each, All);
  if (const DeclContext *Using =
          Site.Written ? scopeOfName(*Site.Written) : nullptr;
      Using && Using->isLookupContext() &&
      !Using->Equals(Callee.getDeclContext()))
    for (const NamedDecl *Each :
         Using->getRedeclContext()->lookup(Callee.getDeclName()))
      addWithSpecializations(*Each, All);
  if (const auto *Call = dyn_cast_or_null<CallExpr>(Pattern))
    if (const auto *Set =
            dyn_cast<OverloadExpr>(Call->getCallee()->IgnoreParenImpCasts()))
      for (const NamedDecl *Each : Set->decls())
        // The members of its own class are there already, as instantiated.
        if (const auto *Class =
                dyn_cast<CXXRecordDecl>(Callee.getDeclContext());
            !Class ||
            Each->getDeclContext() != Class->getTemplateInstantiationPattern())
          addWithSpecializations(*Each, All);
  const FunctionTemplateDecl *Primary = Callee.getPrimaryTemplate();
  bool IsInstance = Callee.isTemplateInstantiation();
  const Decl *Self =
      (Primary && IsInstance ? Primary->getTemplatedDecl() : &Callee)
          ->getCanonicalDecl();
  llvm::erase_if(All, [&](const FunctionDecl *Other) {
    // `const` alone tells two accessors apart, and no number changes that.
    bool HasSameParameters =
        isa<CXXMethodDecl>(Other) && !Primary && !Other->isTemplated() &&
        llvm::equal(Other->parameters(), Callee.parameters(),
                    [](const ParmVarDecl *A, const ParmVarDecl *B) {
                      return A->getType().getCanonicalType() ==
                             B->getType().getCanonicalType();
                    });
    return Other->getCanonicalDecl() == Self || HasSameParameters ||
           Other->isImplicit() ||
           Other->getNumParams() < Callee.getMinRequiredArguments() ||
           Other->getMinRequiredArguments() > Callee.getNumParams() ||
           !llvm::all_of(llvm::zip(Callee.parameters(), Other->parameters()),
                         [&](const auto &Pair) {
                           return areAlike(std::get<0>(Pair)->getType(),
                                           std::get<1>(Pair)->getType(),
                                           Callee.isOverloadedOperator());
                         });
  });
  if (!isFromToolchain(Callee))
    for (const NamedDecl *Each : findNamesakes(Callee, Site.Written).All)
      addWithSpecializations(*Each, All);
  if (Caller && Callee.isOverloadedOperator() && !Callee.param_empty())
    llvm::append_range(All, findOtherForms(Callee, *Caller));
  llvm::append_range(All, findOtherConversions(Callee));
  return All;
}

bool hasFixedOwner(const Expr &Pattern, const ValueDecl &Named) {
  const auto *Call = dyn_cast<CallExpr>(&Pattern);
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&Pattern);
  const auto *Function = dyn_cast<FunctionDecl>(&Named);
  const auto *Class = dyn_cast<CXXRecordDecl>(Named.getDeclContext());
  // Arithmetic on a class that a number selects is taken to be arithmetic.
  if (Function && !Function->getIdentifier() &&
      !llvm::is_contained({OO_Call, OO_Subscript, OO_Star, OO_Arrow},
                          Function->getOverloadedOperator()))
    return true;
  if (Function && Function->getOverloadedOperator() == OO_Star &&
      Function->getNumParams() + (Class != nullptr) == 2)
    return true;

  const Expr *Use = isa<CXXOperatorCallExpr>(Pattern) ? Call->getArg(0)
                    : Call                            ? Call->getCallee()
                    : Subscript                       ? Subscript->getLHS()
                                                      : &Pattern;
  Use = Use->IgnoreParenImpCasts();
  bool IsByName = !Function || Function->getIdentifier();
  QualType Owner = Use->getType();
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Use);
      Member && IsByName) {
    Owner = Member->getBaseType();
    if (Member->isArrow() && Owner->isPointerType())
      Owner = Owner->getPointeeType();
  } else if (const auto *Static = dyn_cast<DependentScopeDeclRefExpr>(Use);
             Static && IsByName) {
    NestedNameSpecifier Scope = Static->getQualifier();
    if (Scope.getKind() == NestedNameSpecifier::Kind::Type)
      Owner = QualType(Scope.getAsType(), 0);
  } else if (IsByName) {
    const auto *Ref = dyn_cast<DeclRefExpr>(Use);
    return isa<OverloadExpr, MemberExpr>(Use) ||
           (Ref && isa<FunctionDecl>(Ref->getDecl()));
  }
  if (!Owner->isDependentType())
    return true;
  return Class && findWayToBase(Owner, *Class);
}

static bool isValue(QualType Type) {
  return !Type.getNonReferenceType()->isPointerType() &&
         (!Type->isReferenceType() ||
          Type->getPointeeType().isConstQualified());
}

static bool isLibraryArithmetic(const FunctionDecl &Callee) {
  // A member operator may be that of a view or an iterator.
  return (Callee.isOverloadedOperator() &&
          (!isa<CXXMethodDecl>(Callee) || Callee.isTrivial())) ||
         roleOf(Callee) == LibraryRole::Arithmetic ||
         (Callee.getIdentifier() && namesArithmetic(Callee.getName()));
}

/// Whether it takes and gives only values, and changes no object of its own.
static bool passesValues(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return !Function.getReturnType()->isReferenceType() &&
         isValue(Function.getReturnType()) &&
         !(Method && Method->isInstance() &&
           (!Method->isConst() || Method->isVirtual())) &&
         llvm::all_of(Function.parameters(), [](const ParmVarDecl *Each) {
           return isValue(Each->getType());
         });
}

/// That may be its definition, which nvcc accepts.
static bool hasRejectedNamesake(const FunctionDecl &Function) {
  auto IsRejected = [&](const Decl *Each) {
    const FunctionDecl *Other = Each->getAsFunction();
    return Other && Other->isInvalidDecl() &&
           Other->getDeclName() == Function.getDeclName();
  };
  const DeclContext *Scope = Function.getDeclContext()->getRedeclContext();
  const auto *Space = dyn_cast<NamespaceDecl>(Scope);
  return Space ? llvm::any_of(Space->redecls(),
                              [&](const NamespaceDecl *Part) {
                                return llvm::any_of(Part->decls(), IsRejected);
                              })
               : llvm::any_of(Scope->decls(), IsRejected);
}

static bool onlyComputes(const FunctionDecl &Function, const Source &Src,
                         llvm::DenseSet<const FunctionDecl *> &Visited);

/// Whether a function that only computes may name it.
static bool isHarmless(const NamedDecl &Named, const Source &Src,
                       llvm::DenseSet<const FunctionDecl *> &Visited) {
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  if (const auto *Field = dyn_cast<FieldDecl>(&Named))
    return !Field->isMutable();
  Functions Callees;
  if (const FunctionDecl *Callee = Named.getUnderlyingDecl()->getAsFunction();
      Callee && isFromToolchain(*Callee))
    return isLibraryArithmetic(*Callee);
  addWithSpecializations(Named, Callees);
  if (const auto *Chosen = dyn_cast<FunctionDecl>(&Named))
    llvm::append_range(Callees, findRivals(*Chosen));
  return (!Variable || Variable->hasLocalStorage() ||
          isPlainConstant(*Variable) || isConstantNumber(*Variable)) &&
         llvm::all_of(Callees, [&](const FunctionDecl *Callee) {
           return onlyComputes(*Callee, Src, Visited);
         });
}

static bool onlyComputes(const FunctionDecl &Function, const Source &Src,
                         llvm::DenseSet<const FunctionDecl *> &Visited) {
  constexpr unsigned MostFunctions = 128;
  if (roleOf(Function) == LibraryRole::Arithmetic || Function.isDeleted() ||
      Function.isTrivial() || !Visited.insert(&Function).second)
    return true;
  const FunctionDecl *Definition = Function.getDefinition();
  // A template that is only declared is there to be specialized.
  if (!Definition || !Definition->getBody())
    return !Definition && Function.isTemplated() &&
           !isFromToolchain(Function) && !hasRejectedNamesake(Function);
  Builds &Others = Src.buildsAt(Definition->getLocation());
  if (Visited.size() > MostFunctions || !passesValues(*Definition) ||
      Others.ofName(Function) == Variation::Anything)
    return false;
  if (Others.ofName(Function) != Variation::None ||
      Others.findUnseenCode(Definition->getBody()->getSourceRange()).isValid())
    return isFormulaInAllBuilds(Function, Src);

  auto IsHarmless = [&](const NamedDecl *Named) {
    return isHarmless(*Named, Src, Visited);
  };
  llvm::DenseSet<const Stmt *> Constant;
  auto DoesMore = [&](const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    if (Others.ofToken(S->getBeginLoc()) == Variation::Anything)
      return true;
    if (const auto *If = dyn_cast<IfStmt>(S); If && If->isConstexpr())
      forEachNode(If->getCond(),
                  [&](const Stmt *Part) { Constant.insert(Part); });
    if (Constant.contains(S))
      return false;
    if (!E)
      return !isa<CompoundStmt, ReturnStmt, IfStmt, DeclStmt, NullStmt>(S) &&
             !isArithmeticAsm(*S);
    if (const auto *Ref = dyn_cast<DeclRefExpr>(E))
      return !IsHarmless(Ref->getDecl());
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return !IsHarmless(Member->getMemberDecl()) ||
             Member->getMemberDecl()->getType()->isPointerOrReferenceType();
    if (const auto *Set = dyn_cast<UnresolvedLookupExpr>(E))
      return !llvm::all_of(Set->decls(), IsHarmless);
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
      return !IsHarmless(Construct->getConstructor());
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return !Call->getDirectCallee() &&
             !isa<UnresolvedLookupExpr>(Call->getCallee());
    if (const auto *Op = dyn_cast<UnaryOperator>(E))
      return !Op->isArithmeticOp();
    // An `atomic_ref<T>` is passed by value, and assigns to something else.
    if (const VarDecl *Target =
            assignedBy(E) ? variableOf(assignedBy(E)) : nullptr;
        isa_and_nonnull<ParmVarDecl>(Target) &&
        templateOf(Target->getType().getNonReferenceType()))
      return true;
    if (isa<ExplicitCastExpr>(E) && !isValue(E->getType()))
      return true;
    return !isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr, CastExpr,
                BinaryOperator, ConditionalOperator, ParenExpr, FullExpr,
                MaterializeTemporaryExpr, InitListExpr, CXXThisExpr,
                CXXUnresolvedConstructExpr, UnaryExprOrTypeTraitExpr,
                SubstNonTypeTemplateParmExpr>(E);
  };
  return !anyNode(Definition->getBody(), DoesMore) &&
         llvm::none_of(Function.parameters(), [&](const ParmVarDecl *Each) {
           return anyNode(Each->getInit(), DoesMore);
         });
}

bool onlyComputes(const FunctionDecl &Function, const Source &Src) {
  llvm::DenseSet<const FunctionDecl *> Visited;
  return onlyComputes(Function, Src, Visited);
}

bool onlyLoads(const FunctionDecl &Function, const FunctionDecl &Intrinsic,
               const Source &Src) {
  const FunctionDecl *Definition = Function.getDefinition();
  if (!Definition || !Definition->getBody() || Definition->getNumParams() != 1)
    return false;
  const ParmVarDecl *Pointer = Definition->getParamDecl(0);
  SourceRange Body = Definition->getBody()->getSourceRange();
  if (!Pointer->getType()->isPointerType() || Body.getBegin().isMacroID() ||
      Src.findDirective({Definition->getBeginLoc(), Body.getBegin()})
          .isValid() ||
      !Src.context().hasSameUnqualifiedType(
          Pointer->getType()->getPointeeType(), Definition->getReturnType()))
    return false;
  std::string Code;
  std::vector<Word> All = Src.wordsOf(Body);
  for (ArrayRef<Word> Words = All; !Words.empty();) {
    ArrayRef<Word> Line = takeLine(Words);
    bool IsDirective = Line.front().Kind == tok::hash;
    for (const Word &Each : Line.drop_front(IsDirective ? 1 : 0))
      if (Each.Kind == tok::raw_identifier &&
          (IsDirective
               ? !llvm::is_contained({"if", "ifdef", "ifndef", "elif", "else",
                                      "endif", "defined", "__CUDA_ARCH__"},
                                     Each.Text)
               : Src.buildsAt(Body.getBegin()).mayBeMacro(Each.Text)))
        return false;
      else if (!IsDirective)
        Code += Each.Text;
  }
  // Without the hint, nothing says that the data is only read.
  return StringRef(Code).contains((Intrinsic.getName() + "(").str()) &&
         llvm::Regex(
             llvm::formatv("^[{{](return({0}[(]{1}[)]|[*]{1}|{1}[[]0]);)+}$",
                           Intrinsic.getName(), Pointer->getName())
                 .str())
             .match(Code);
}

} // namespace cuda_vectorize
