// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Moves the text of an expression upwards: variables set in between give way
/// to their definitions, and the terms that tell lanes apart drop out.

#include "AddressText.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

struct Term {
  const Expr *Part = nullptr;
  bool IsNegative = false;
};

/// Keeps a name such as `size_t`, which is `unsigned long` on some hosts only.
std::string spellInteger(QualType Type, const FunctionFacts &F) {
  const auto *Alias = Type->getAs<TypedefType>();
  const TypedefNameDecl *Named = Alias ? Alias->getDecl() : nullptr;
  if (Named && !F.Src.isInProject(Named->getLocation()) &&
      Named->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      F.Context.getTypeSize(Type) == 64 &&
      F.declarationsOf(Named->getName()) == 0)
    return Named->getNameAsString();
  return Type.getCanonicalType().getUnqualifiedType().getAsString(
      F.Context.getPrintingPolicy());
}

class Speller {
public:
  Speller(const FunctionFacts &F, const Vantage &From)
      : F(F), T(F.T), From(From) {}

  std::optional<AddressText>
  spellAddress(const Site &S, const std::optional<Polynomial> &Wanted,
               bool KeepsIndex);

private:
  bool isHidden(SourceLocation Loc) const;
  std::string enclosed(const Expr *E, const std::string &Text) const;
  const BinaryOperator *asSum(const Expr *E) const;
  Polynomial atStart(Polynomial Sum) const;
  const Assignment *lastAssignment(const DeclRefExpr *Ref) const;
  bool changes(const Stmt *S) const;
  bool bringsOpenMacro(const Expr *E) const;
  void noteNames(const Stmt *S);
  bool keepsUnevaluatedNames(const Expr *E);
  bool canReadEarlier(const Expr *E);
  std::string spell(const Expr *E);
  std::string spellOperand(const Expr *E);
  std::string spellVariable(const DeclRefExpr *Ref);
  std::string splice(const Expr *E);
  void flatten(const Expr *E, bool IsNegative,
               SmallVectorImpl<Term> &Terms) const;
  std::string spellSum(const Expr *E, Polynomial Extra, bool DropsConstants,
                       QualType *Type = nullptr);
  std::string fail() {
    Failed = true;
    return "";
  }

  const FunctionFacts &F;
  const Trace &T;
  const Vantage &From;
  AddressText Result;
  /// Set if all of a hinted site is one argument of a macro.
  SourceLocation Parameter;
  bool Failed = false;
  /// Each variable that is used twice doubles the text that stands for it.
  unsigned SubstitutionsLeft = 64;
  /// The text that is being spelled helps to choose an overload.
  bool IsArgument = false;
  /// The index begins with a macro, and so stays a subscript.
  bool KeepsBrackets = false;
  /// The last sum subtracts, and another build may make a term of it unsigned.
  bool SubtractsOpenConstant = false;
};

} // namespace

/// Without comments and what literals hold, and with `^` for an operator that
/// is spelled as a word.
static std::string outlineOf(const std::string &Text) {
  std::string Outline;
  const char *End = nullptr;
  for (const Word &Each : lexWords(Text)) {
    if (End && End != Each.Text.begin())
      Outline += ' ';
    End = Each.Text.end();
    const bool IsOperator = llvm::is_contained(
        {"and", "or", "not", "xor", "bitand", "bitor", "compl", "not_eq"},
        Each.Text);
    Outline += IsOperator ? "^" : tok::isLiteral(Each.Kind) ? "0" : Each.Text;
  }
  return Outline;
}

/// Whether the text needs no parentheses as an operand of `+` (or, if
/// `OfAnything`, of any operator).
static bool bindsTightly(const std::string &Written, bool OfAnything) {
  const std::string Outline = outlineOf(Written);
  const StringRef Text = Outline;
  int Depth = 0;
  for (size_t K = 0; K != Text.size(); ++K) {
    char C = Text[K];
    Depth += (C == '(' || C == '[') - (C == ')' || C == ']');
    // `(float *)(p)` is a cast, and binds less tightly than a subscript.
    if (OfAnything && Depth == 0 && C == ')' && Text.starts_with("(") &&
        K + 1 != Text.size() && !StringRef("[.-").contains(Text[K + 1]))
      return false;
    if (Text.substr(K).starts_with("->"))
      ++K;
    else if (Depth == 0 && (StringRef("+-<>&|^?=,!").contains(C) ||
                            (OfAnything && StringRef("*/% ~").contains(C))))
      return false;
  }
  return true;
}

static std::string parenthesized(const std::string &Text, bool OfAnything) {
  return bindsTightly(Text, OfAnything) ? Text : "(" + Text + ")";
}

/// The parameter that the token is written for, in a macro that the file uses.
static SourceLocation parameterOf(SourceLocation Loc, const SourceManager &SM) {
  return SM.isMacroArgExpansion(Loc) &&
                 SM.getImmediateSpellingLoc(Loc).isFileID()
             ? SM.getImmediateExpansionRange(Loc).getBegin()
             : SourceLocation();
}

/// Whether a macro comes between the token and the text of the site.
bool Speller::isHidden(SourceLocation Loc) const {
  return F.Src.isInMacro(Loc) &&
         (Parameter.isInvalid() ||
          parameterOf(Loc, F.Src.manager()) != Parameter);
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

Polynomial Speller::atStart(Polynomial Sum) const {
  for (auto [Counter, Number] : From.Counters)
    Sum = Sum.substitute(Counter, Number);
  const CountedLoop *Loop = nullptr;
  auto IsInner = [&](SymbolId Id) {
    const Scope &Home = T.Scopes[T.Symbols[Id].Home];
    if (T.Symbols[Id].What != Symbol::Kind::Counter || !Home.Counted)
      return false;
    Loop = &*Home.Counted;
    const Evaluation *First = T.evaluationOf(Loop->First);
    return First && First->EndAssignment >= From.Region.FirstAssignment;
  };
  while (Sum.mentions(IsInner))
    Sum = Sum.substitute(Loop->Counter, Loop->FirstValue);
  return Sum;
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
    return assignedBy(Part) ||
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
  }
  QualType Written =
      Definition ? Definition->IgnoreImpCasts()->getType() : F.Context.IntTy;
  if (!Type->isIntegerType() ||
      (F.Context.hasSameUnqualifiedType(Written, Type) &&
       (!Definition ||
        (F.hasFixedType(Definition) &&
         !Definition->IgnoreParenImpCasts()->refersToBitField()))))
    return Text;
  std::string Name = spellInteger(Type, F);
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
      else if (isa<DeclRefExpr>(Part) || assignedBy(Part))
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
  if (assignedBy(E))
    return fail();
  return asSum(E) ? spellSum(E, 0, false) : splice(E);
}

void Speller::flatten(const Expr *E, bool IsNegative,
                      SmallVectorImpl<Term> &Terms) const {
  const Expr *Inner = E->IgnoreImpCasts();
  if (F.Context.hasSameUnqualifiedType(Inner->getType(), E->getType()) &&
      !isHidden(Inner->getBeginLoc()))
    Inner = Inner->IgnoreParens();
  bool KeepsType =
      F.Context.hasSameUnqualifiedType(Inner->getType(), E->getType());
  if (const BinaryOperator *Sum = KeepsType ? asSum(Inner) : nullptr) {
    flatten(Sum->getLHS(), IsNegative, Terms);
    flatten(Sum->getRHS(), IsNegative != (Sum->getOpcode() == BO_Sub), Terms);
    return;
  }
  Terms.push_back({E, IsNegative});
}

/// `E + Extra`, without the terms that come to a constant.
std::string Speller::spellSum(const Expr *E, Polynomial Extra,
                              bool DropsConstants, QualType *Type) {
  // An index that is just a variable is spelled by its definition's terms.
  if (const auto *Ref = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
      Ref && !From.Numbers.contains(variableOf(Ref)))
    if (const Assignment *Last = lastAssignment(Ref);
        Last && Last->From && F.hasFixedType(Last->From) &&
        asSum(Last->From->IgnoreParens())) {
      auto Named = Result.Named;
      spellVariable(Ref); // For its checks.
      Result.Named = std::move(Named);
      return spellSum(Last->From, Extra, DropsConstants, Type);
    }
  SmallVector<Term> All, Kept;
  flatten(E, false, All);
  for (const Term &Each : All) {
    const Evaluation *When = T.evaluationOf(Each.Part);
    Polynomial Start = !When ? Polynomial::of(0) : atStart(When->Result.Sum);
    bool IsLiteral = isa<IntegerLiteral>(Each.Part->IgnoreParenImpCasts()) &&
                     !isHidden(Each.Part->getBeginLoc());
    bool IsCancelled = Extra != 0 && !Start.asConstant() &&
                       T.Symbols.valueOf(Start) && T.Symbols.spell(Start);
    bool IsLane = Start.asConstant() && (IsLiteral || changes(Each.Part));
    if (DropsConstants ? IsLane || IsCancelled : IsLane && Start == 0)
      Extra = Each.IsNegative ? Extra - Start : Extra + Start;
    else
      Kept.push_back(Each);
  }

  // Dropping a term must not narrow the arithmetic of the others.
  auto HasFullType = [&](const Term &Each) {
    return F.Context.hasSameUnqualifiedType(
        Each.Part->IgnoreImpCasts()->getType(), E->getType());
  };
  bool IsNarrowed =
      !Kept.empty() && llvm::none_of(ArrayRef(Kept).take_front(2), HasFullType);
  bool IsAlone = DropsConstants && Kept.size() == 1 && Extra == 0 &&
                 !Kept.front().IsNegative;
  // A generic constant is spelled without the conversions around it.
  if (Type)
    *Type = Kept.empty() || IsNarrowed || !Extra.asConstant() ? QualType()
                                                              : E->getType();
  std::string Text;
  if (IsNarrowed && !IsAlone && Kept.size() != All.size())
    Text = "(" + spellInteger(E->getType(), F) + ")0";
  for (const Term &Each : Kept) {
    Text += Text.empty()      ? (Each.IsNegative ? "-" : "")
            : Each.IsNegative ? " - "
                              : " + ";
    std::string Part = IsAlone && KeepsBrackets
                           ? spell(Each.Part)
                           : enclosed(Each.Part, spell(Each.Part));
    Text += Each.IsNegative && bringsOpenMacro(Each.Part) ? "(" + Part + ")"
            : IsAlone ? Part
                      : parenthesized(Part, Text == "-");
  }
  SubtractsOpenConstant =
      (T.Symbols.valueOf(Extra) < 0 ||
       llvm::any_of(Kept, std::mem_fn(&Term::IsNegative))) &&
      llvm::any_of(Kept, [&](const Term &Each) {
        return anyNode(Each.Part,
                       [&](const Stmt *S) {
                         return isa<IntegerLiteral, DeclRefExpr>(S) &&
                                F.otherBuilds().ofToken(
                                    cast<Expr>(S)->getExprLoc()) !=
                                    Variation::None;
                       }) ||
               bringsOpenMacro(Each.Part);
      });
  std::optional<std::string> Rest = T.Symbols.spell(Extra);
  if (!Rest || Text.empty())
    return Rest ? *Rest : fail();
  return Extra == 0 ? Text
                    : Text + (Rest->starts_with("-") ? " - " + Rest->substr(1)
                                                     : " + " + *Rest);
}

std::optional<AddressText>
Speller::spellAddress(const Site &S, const std::optional<Polynomial> &Wanted,
                      bool KeepsIndex) {
  if (S.Hint && !F.Src.isInDefinition())
    Parameter = parameterOf(S.Handle->getBeginLoc(), F.Src.manager());
  if (Parameter != parameterOf(S.Handle->getEndLoc(), F.Src.manager()))
    Parameter = {};
  std::optional<Polynomial> Extra = 0;
  if (Wanted)
    Extra = (*Wanted - atStart(S.Address.Sum)).dividedBy(F.sizeOf(S.Type));
  if (!Extra || !T.Symbols.valueOf(*Extra) || !canReadEarlier(S.Handle))
    return std::nullopt;

  const Expr *Handle =
      isHidden(S.Handle->getBeginLoc()) ? S.Handle : S.Handle->IgnoreParens();
  const auto *Subscript =
      S.IsPointer ? nullptr : dyn_cast<ArraySubscriptExpr>(Handle);
  const auto *Deref = S.IsPointer ? nullptr : dyn_cast<UnaryOperator>(Handle);
  if (Subscript && !isHidden(Subscript->getRBracketLoc()) &&
      Subscript->getBase() == Subscript->getLHS()) {
    const Expr *Index = Subscript->getIdx();
    bool IsUnsigned = Index->getType()->isUnsignedIntegerType();
    // The wanted element may lie before the base, out of an unsigned's reach.
    if (IsUnsigned && T.Symbols.valueOf(*Extra) < 0 && !changes(Index) &&
        !asSum(Index->IgnoreParens()))
      return std::nullopt;
    QualType Type;
    KeepsBrackets = isHidden(Index->getBeginLoc());
    std::string Base = spellOperand(Subscript->getBase()),
                Sum = spellSum(Index, *Extra, true, &Type);
    if (KeepsIndex) {
      const Evaluation *When = T.evaluationOf(Index);
      const std::optional<Wrap> &Wrapped = S.Address.Wrapped;
      if (F.sizeOf(Index->getType()) != 4 || !Wrapped || !When ||
          (IsUnsigned ? T.Symbols[Wrapped->Base].Truncated.value_or(
                            Polynomial::of(Wrapped->Base))
                      : Polynomial::of(Wrapped->Base)) +
                  Wrapped->Addend !=
              (IsUnsigned ? When->Result.Sum.reducedTo32Bits()
                          : When->Result.Sum))
        return std::nullopt;
      Result.Pointer = Base;
      Result.IndexType = IsUnsigned ? "unsigned" : "int";
      Result.Index = Type.isNull() ? Result.IndexType + "(" + Sum + ")" : Sum;
    } else if (SubtractsOpenConstant && !IsUnsigned) {
      // Term by term, the pointer moves the same way for any type.
      Result.Pointer =
          Base + (Sum.starts_with("-") ? " - " + Sum.substr(1) : " + " + Sum);
    } else {
      Result.Pointer = Sum == "0" ? Base
                       : bindsTightly(Sum, false) && !KeepsBrackets
                           ? Base + " + " + Sum
                           : "&" + Base + "[" + Sum + "]";
    }
  } else if (KeepsIndex) {
    return std::nullopt;
  } else {
    const Expr *Pointer = S.IsPointer ? Handle
                          : Deref && !isHidden(Deref->getOperatorLoc())
                              ? Deref->getSubExpr()->IgnoreParenImpCasts()
                              : nullptr;
    // `p + j` starts at `p`.
    if (const auto *Sum = dyn_cast_or_null<BinaryOperator>(Pointer);
        Sum && Sum->getOpcode() == BO_Add && !isHidden(Sum->getOperatorLoc()) &&
        From.Numbers.contains(variableOf(Sum->getRHS())) &&
        From.Numbers.lookup(variableOf(Sum->getRHS())) == 0)
      Pointer = Sum->getLHS();
    Result.Pointer = Pointer ? enclosed(Pointer, spell(Pointer))
                             : "&" + spellOperand(Handle);
    std::optional<std::string> Rest = T.Symbols.spell(*Extra);
    Failed |= !Rest;
    if (Rest && *Extra != 0)
      Result.Pointer = (Result.Pointer.starts_with("&")
                            ? Result.Pointer
                            : parenthesized(Result.Pointer, false)) +
                       " + " + parenthesized(*Rest, false);
  }
  // A comment would swallow the rest of the line that it moves to.
  Failed |= StringRef(Result.Pointer + Result.Index).contains("//");
  return Failed ? std::nullopt : std::optional(std::move(Result));
}

std::optional<AddressText> spellAddress(const FunctionFacts &F, const Site &S,
                                        const Vantage &From,
                                        const std::optional<Polynomial> &Wanted,
                                        bool KeepsIndex) {
  return Speller(F, From).spellAddress(S, Wanted, KeepsIndex);
}

} // namespace cuda_vectorize
