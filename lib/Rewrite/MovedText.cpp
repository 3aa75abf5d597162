// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Moves the text of an expression upwards: variables set in between give way
/// to their definitions.

#include "Precedence.h"
#include "Speller.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

/// Keeps a name such as `size_t`, which is `unsigned long` on some hosts only.
std::string Speller::spellInteger(QualType Type) const {
  const auto *Alias = Type->getAs<TypedefType>();
  const TypedefNameDecl *Named = Alias ? Alias->getDecl() : nullptr;
  if (Named && !F.Src.isInProject(Named->getLocation()) &&
      Named->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      F.Context.getTypeSize(Type) == 64 && !F.isLocalName(Named->getName()))
    return Named->getNameAsString();
  return Type.getCanonicalType().getUnqualifiedType().getAsString(
      F.Context.getPrintingPolicy());
}

/// The parameter that the token is written for, in a macro that the file uses.
SourceLocation Speller::parameterOf(SourceLocation Loc) const {
  const SourceManager &SM = F.Src.manager();
  return SM.isMacroArgExpansion(Loc) &&
                 SM.getImmediateSpellingLoc(Loc).isFileID()
             ? SM.getImmediateExpansionRange(Loc).getBegin()
             : SourceLocation();
}

/// Whether a macro comes between the token and the text of the site.
bool Speller::isHidden(SourceLocation Loc) const {
  return F.Src.isInMacro(Loc) &&
         (Parameter.isInvalid() || parameterOf(Loc) != Parameter);
}

/// With parentheses if a macro hides the operator that binds last, so that the
/// text does not show what it takes in.
std::string Speller::enclosed(const Expr *E, const std::string &Text) const {
  E = E->IgnoreImplicit();
  return isa<BinaryOperator, AbstractConditionalOperator, UnaryOperator,
             CStyleCastExpr, CXXOperatorCallExpr>(E) &&
                 isHidden(E->getExprLoc())
             ? "(" + Text + ")"
             : Text;
}

/// What gave the variable the value that `Ref` sees, if that is out of reach.
const Assignment *Speller::lastAssignment(const DeclRefExpr *Ref) const {
  const auto *Variable = dyn_cast<VarDecl>(Ref->getDecl());
  if (!Variable || !Variable->hasLocalStorage())
    return nullptr;
  const Evaluation *When = T.evaluationOf(Ref);
  unsigned End = !When ? From.Region.EndAssignment : When->FirstAssignment;
  for (unsigned Begin =
           From.Gone.contains(Variable) ? 0 : From.Region.FirstAssignment;
       End > Begin; --End)
    if (T.Assignments[End - 1].Variable == Variable)
      return &T.Assignments[End - 1];
  return nullptr;
}

bool Speller::changes(const Stmt *S) const {
  return anyNode(S, [&](const Stmt *Part) {
    const auto *Ref = dyn_cast<DeclRefExpr>(Part);
    return assigns(Part) ||
           (Ref && (From.Numbers.contains(dyn_cast<VarDecl>(Ref->getDecl())) ||
                    lastAssignment(Ref)));
  });
}

/// Whether it is a variable that gives way to a definition with a macro, which
/// another build may leave without parentheses.
bool Speller::bringsOpenMacro(const Expr *E) const {
  const auto *Ref = dyn_cast<DeclRefExpr>(E->IgnoreImpCasts());
  const Assignment *Last = Ref ? lastAssignment(Ref) : nullptr;
  return Last && Last->From &&
         (F.otherBuilds().ofTokensIn(Last->From) != Variation::None ||
          (Last->From->IgnoreImpCasts() != Ref && bringsOpenMacro(Last->From)));
}

void Speller::noteNames(const Stmt *S) {
  forEachNode(S, [&](const Stmt *Part) {
    const auto *Ref = dyn_cast<DeclRefExpr>(Part);
    const auto *Member = dyn_cast<MemberExpr>(Part);
    const ValueDecl *Named = Ref ? Ref->getDecl()
                             : Member && Member->isImplicitAccess()
                                 ? Member->getMemberDecl()
                                 : nullptr;
    if (!Named)
      return;
    // No definition can stand in for a binding that is not in scope yet.
    if (const auto *Binding = dyn_cast<BindingDecl>(Named))
      Failed |=
          llvm::any_of(T.assignmentsIn(From.Region), [&](const Assignment &A) {
            return A.Variable == Binding->getDecomposedDecl();
          });
    if (const auto *Variable = dyn_cast<VarDecl>(Named)) {
      Result.Named.insert(Variable);
      // A static local of the region is not in scope yet. A loop has none.
      Failed |= Variable->isStaticLocal() && !Variable->isConstexpr() &&
                From.Counters.empty();
    }
    // By name, since a new declaration could hide it.
    Result.IsStable &=
        llvm::none_of(T.assignmentsIn(From.Region), [&](const Assignment &A) {
          return A.Variable->getDeclName() == Named->getDeclName();
        });
  });
}

/// A name in a type, a template argument or a `sizeof` cannot give way to its
/// definition, so it must mean the same at the start of the region.
bool Speller::keepsUnevaluatedNames(const Expr *E) {
  llvm::SmallPtrSet<const Stmt *, 16> Evaluated;
  forEachNode(E, [&](const Stmt *S) { Evaluated.insert(S); });
  forEachNode(E, [&](const Stmt *S) {
    if (isa<UnaryExprOrTypeTraitExpr>(S))
      forEachNode(S, [&](const Stmt *Part) { Evaluated.erase(Part); });
  });
  bool Keeps = true;
  forEachReference(E, [&](const DeclRefExpr *Ref) {
    if (Evaluated.contains(Ref))
      return;
    Keeps &= !changes(Ref);
    noteNames(Ref);
  });
  return Keeps;
}

/// Whether evaluating `E` at the start of the region reads the same values.
bool Speller::canReadEarlier(const Expr *E) {
  const Evaluation *When = T.evaluationOf(E);
  if (F.hasEffects(E) || !keepsUnevaluatedNames(E))
    return false;
  Result.NeedsElement |= mayDivideByZero(E, F.Context);
  Result.MayFault |= Result.NeedsElement;
  Result.IsTotal &= F.isTotal(E);
  for (EventId Id : llvm::seq(When->Events.Begin, When->Events.End)) {
    const Event &Load = T.Events[Id];
    bool IsPrivate = T.spaceOf(Load.Address) == Space::Private;
    if (Load.isWrite())
      continue;
    // Another plan may be holding a newer value in a register.
    if (Load.Address.Through && (*From.Claimed)[*Load.Address.Through])
      return false;
    Result.NeedsElement |= T.mayBeOutOfBounds(Load);
    Result.MayFault |= !IsPrivate || Result.NeedsElement;
    for (EventId Other :
         llvm::seq(From.Region.Events.Begin, From.Region.Events.End)) {
      if (When->Events.contains(Other) || !mayClobber(T, T.Events[Other], Load))
        continue;
      if (Other < Id)
        return false;
      Result.IsStable = false;
    }
  }
  return true;
}

std::string Speller::spellVariable(const DeclRefExpr *Ref) {
  if (SubstitutionsLeft == 0)
    return fail();
  --SubstitutionsLeft;
  const auto *Variable = cast<VarDecl>(Ref->getDecl());
  QualType Type = Variable->getType().getNonReferenceType();
  const Expr *Definition = nullptr;
  std::string Text;
  if (auto Number = From.Numbers.find(Variable); Number != From.Numbers.end()) {
    Text = std::to_string(Number->second);
  } else {
    Definition = lastAssignment(Ref)->From;
    const Evaluation *When = T.evaluationOf(Definition);
    if (!When || When->FirstAssignment != When->EndAssignment ||
        isa<InitListExpr>(Definition->IgnoreImplicit()) ||
        !canReadEarlier(Definition))
      return fail();
    // Only an integer's type is written back, below.
    QualType Given = Definition->IgnoreImpCasts()->getType();
    bool KeepsType = Variable->getType()->isReferenceType()
                         ? F.Context.hasSameType(Given, Type)
                         : F.Context.hasSameUnqualifiedType(Given, Type);
    if (!Type->isIntegerType() && !KeepsType &&
        (IsArgument || Type->isVoidPointerType() || Type->isArithmeticType()))
      return fail();
    if (!Type->isIntegerType() && anyNode(Definition, [](const Stmt *S) {
          const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
          return Cast && Cast->getCastKind() == CK_DerivedToBase;
        }))
      return fail();
    Text = enclosed(Definition, spell(Definition));
    // A reference converts nothing, unless it binds a temporary.
    if (Variable->getType()->isReferenceType() && Type->isIntegerType()) {
      if (!anyNode(Definition, llvm::IsaPred<MaterializeTemporaryExpr>))
        return Text;
      if (!F.hasFixedType(*Variable))
        return fail();
    }
  }
  QualType Written =
      Definition ? Definition->IgnoreImpCasts()->getType() : F.Context.IntTy;
  if (!Type->isIntegerType() ||
      (F.Context.hasSameUnqualifiedType(Written, Type) &&
       (!Definition ||
        (F.hasFixedType(Definition) &&
         !Definition->IgnoreParenImpCasts()->refersToBitField()))))
    return Text;
  std::string Name = spellInteger(Type);
  return Name == "unsigned int" ? "unsigned(" + Text + ")"
         : Name == "int" ? "int(" + Text + ")"
                         : "((" + Name + ")" + parenthesized(Text, true) + ")";
}

/// Whether `Part` names a variable that must stay an lvalue as the argument of
/// `Call`, since a temporary might not bind.
static bool isBoundByReference(const Stmt *Call, const Expr *Part) {
  const VarDecl *Variable = Part->isGLValue() ? variableOf(Part) : nullptr;
  const FunctionDecl *Callee =
      isa<CallExpr>(Call) ? cast<CallExpr>(Call)->getDirectCallee() : nullptr;
  return Variable && !Variable->getType()->isReferenceType() && Callee &&
         (Callee->getPrimaryTemplate() || !Part->getType().isConstQualified());
}

/// The text of `E`, with each part that changes spelled anew.
std::string Speller::splice(const Expr *E) {
  std::optional<Span> Whole = F.Src.spanOf(E->getSourceRange());
  if (!Whole)
    return fail();
  std::map<Span, std::string> Parts;
  auto Descend = [&](auto &Self, const Stmt *S) -> void {
    for (const Stmt *Child : S->children()) {
      const auto *Part = dyn_cast_or_null<Expr>(Child);
      if (!Part || !changes(Part)) {
        noteNames(Part);
        continue;
      }
      Failed |= isBoundByReference(S, Part);
      llvm::SaveAndRestore Inner(
          IsArgument, IsArgument || isa<CallExpr, CXXConstructExpr>(S));
      std::optional<Span> Text = F.Src.spanOf(Part->getSourceRange());
      const auto *Subscript = dyn_cast<ArraySubscriptExpr>(S);
      bool IsEnclosed = isa<ParenExpr>(S) ||
                        (Subscript && Subscript->getRHS() == Part) ||
                        S->getStmtClass() == Stmt::CallExprClass;
      if (Text && Whole->contains(*Text) && *Text != *Whole)
        Parts[*Text] = IsEnclosed && !isHidden(Part->getBeginLoc())
                           ? spell(Part)
                           : spellOperand(Part);
      else if (isa<DeclRefExpr>(Part) || assigns(Part))
        fail();
      else
        Self(Self, Part);
    }
  };
  Descend(Descend, E);
  std::string Text;
  unsigned At = Whole->Begin;
  for (const auto &[Part, New] : Parts) {
    Failed |= Part.Begin < At;
    Text += F.text().slice(At, Part.Begin).str() + New;
    At = Part.End;
  }
  return Text + F.text().slice(At, Whole->End).str();
}

std::string Speller::spellOperand(const Expr *E) {
  // An operator that stood there without parentheses still can.
  bool IsReplaced = isa<DeclRefExpr>(E->IgnoreImpCasts());
  return bringsOpenMacro(E) ? "(" + spell(E) + ")"
         : IsReplaced       ? parenthesized(spell(E), true)
                            : spell(E);
}

const BinaryOperator *Speller::asSum(const Expr *E) const {
  const auto *Op = dyn_cast<BinaryOperator>(E);
  return Op && Op->isAdditiveOp() && Op->getType()->isIntegerType() &&
                 Op->getLHS()->getType()->isIntegerType() &&
                 !isHidden(Op->getOperatorLoc())
             ? Op
             : nullptr;
}

std::string Speller::spell(const Expr *E) {
  E = E->IgnoreImpCasts();
  // The text of an implicit conversion is that of the object.
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
      Call && isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()))
    return fail();
  if (!changes(E)) {
    noteNames(E);
    std::optional<StringRef> Text = F.Src.textOf(E->getSourceRange());
    return Text ? Text->str() : fail();
  }
  if (const auto *Ref = dyn_cast<DeclRefExpr>(E))
    return spellVariable(Ref);
  if (const auto *Bump = dyn_cast<UnaryOperator>(E);
      Bump && Bump->getOpcode() == UO_PostInc)
    return spell(Bump->getSubExpr());
  if (assigns(E))
    return fail();
  return asSum(E) ? spellSum(E, 0, false) : splice(E);
}

} // namespace cuda_vectorize
