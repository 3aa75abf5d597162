// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Judges one site, and its type.

#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Records.h"
#include "cuda-vectorize/Legality/Legality.h"

using namespace clang;

namespace cuda_vectorize {

/// A copy operation that computes something is there for its effect.
static bool computes(const CXXMethodDecl *Method) {
  const FunctionDecl *Definition = Method->getDefinition();
  if (!Method->isUserProvided() || !Definition || Definition->hasSkippedBody())
    return Method->isUserProvided() && !Definition;
  auto IsComputation = [](const Stmt *S) {
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    return isa<FloatingLiteral>(S) ||
           (Unary && (Unary->isIncrementDecrementOp() ||
                      Unary->getOpcode() == UO_Minus)) ||
           (Binary && Binary->getOpcode() != BO_Assign && !Binary->isCommaOp());
  };
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition);
  return anyNode(Definition->getBody(), IsComputation) ||
         (Constructor && llvm::any_of(Constructor->inits(),
                                      [&](const CXXCtorInitializer *Init) {
                                        return anyNode(Init->getInit(),
                                                       IsComputation);
                                      }));
}

/// `template <class T> R(T &&)` beats the copy constructor for a mutable `R`.
static bool mayTakeOverCopies(const Decl *Member) {
  const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
  const FunctionDecl *Method =
      Template ? Template->getTemplatedDecl() : nullptr;
  if (!Method || Method->param_empty() ||
      Method->getMinRequiredArguments() > 1 ||
      !(isa<CXXConstructorDecl>(Method) ||
        Method->getOverloadedOperator() == OO_Equal))
    return false;
  QualType First = Method->getParamDecl(0)->getType().getNonPackExpansionType();
  return First->isReferenceType() &&
         !First->getPointeeType().isConstQualified();
}

static std::optional<Reason> findObstacle(QualType Type,
                                          const ASTContext &Context) {
  QualType Element = Context.getBaseElementType(Type);
  if (Element.isVolatileQualified() || Element->isAtomicType())
    return Reason::Volatile;
  const auto *Class = Element->getAsCXXRecordDecl();
  if (!Class)
    return std::nullopt;
  if (Class->isInvalidDecl() || Class->isDynamicClass() ||
      !Class->hasTrivialDestructor() ||
      (Class->getDestructor() &&
       (Class->getDestructor()->isDeleted() ||
        Class->getDestructor()->getAccess() != AS_public)))
    return Reason::HasDestructor;
  // `data[1]` at the end is the older way to say the same.
  const ConstantArrayType *Last = nullptr;
  for (const FieldDecl *Field : Class->fields())
    Last = Context.getAsConstantArrayType(Field->getType());
  if (Class->hasFlexibleArrayMember() || Class->isEmpty() ||
      (Last && Last->getZExtSize() <= 1))
    return Reason::NoFixedExtent;
  for (const CXXMethodDecl *Method : Class->methods()) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    bool Copies = Constructor ? Constructor->isCopyOrMoveConstructor()
                              : Method->isCopyAssignmentOperator() ||
                                    Method->isMoveAssignmentOperator();
    if (Copies &&
        ((Method->isDeleted() && !Method->isImplicit() && Constructor) ||
         computes(Method)))
      return Reason::CopyComputes;
    if (Method->getOverloadedOperator() == OO_Amp &&
        Method->getNumParams() == 0)
      return Reason::OverloadsAddressOf;
  }
  if (!Context.getSourceManager().isInSystemHeader(Class->getLocation()) &&
      llvm::any_of(Class->decls(), mayTakeOverCopies))
    return Reason::CopyComputes;
  std::optional<Reason> Found;
  allParts(*Class, Context, [&](QualType Part, int64_t, const FieldDecl *) {
    Found = findObstacle(Part, Context);
    return !Found;
  });
  return Found;
}

std::optional<Obstacle> checkType(QualType Type, bool MustBeTrivial,
                                  const ASTContext &Context) {
  // The helpers leave anything larger in memory.
  constexpr int64_t LargestElement = 4096;
  int64_t Bytes = Context.getTypeSizeInChars(Type).getQuantity();
  if (Bytes > LargestElement)
    return Obstacle{Reason::RecordSize, {}, std::to_string(Bytes)};
  if (MustBeTrivial && needsBitwise(Type, Context))
    return Obstacle{Reason::CopyMayCompute};
  std::optional<Reason> Found = findObstacle(Type, Context);
  return Found ? std::optional(Obstacle{*Found}) : std::nullopt;
}

Obstacles checkSite(const FunctionFacts &F, SiteId Id, bool SkipsPadding) {
  const Site &S = F.T.Sites[Id];
  Obstacles Found;
  if (!F.spanOf(Id))
    Found.push_back({Reason::InMacro});
  if (F.hasEffects(S.Handle))
    Found.push_back({Reason::AddressHasEffect});
  if (F.mayBeMisplaced(S.Handle))
    Found.push_back({Reason::Packed});
  if (!SkipsPadding && F.storesPadding() && hasPadding(S.Type, F.Context))
    Found.push_back({Reason::CopyLosesPadding});
  if (F.otherBuilds().mayGainVolatileField(S.Type))
    Found.push_back({Reason::Volatile});
  if (!S.PinnedBy.empty())
    Found.push_back({Reason::Pinned, {}, S.PinnedBy.str()});
  if (std::optional<Obstacle> OfType = checkType(
          S.Type, mayBeAnotherRecord(F.T, S, F.otherBuilds()), F.Context))
    Found.push_back(*OfType);
  for (Obstacle &Each : Found)
    Each.At = S.Handle->getBeginLoc();
  return Found;
}

/// A call evaluates its arguments in any order; an assignment does not.
static bool orderMatters(const Trace &T, const Expr *Target,
                         const Expr *Stored) {
  const Evaluation *Left = T.evaluationOf(Target),
                   *Right = T.evaluationOf(Stored);
  if (!Left || !Right)
    return true;
  auto Disturbs = [&](const Moment &A, const Moment &B, const Expr *OfB) {
    for (const Assignment &Changed : T.assignmentsIn(A))
      if (mentions(OfB, Changed.Variable))
        return true;
    for (EventId First : llvm::seq(A.Events.Begin, A.Events.End))
      for (EventId Second : llvm::seq(B.Events.Begin, B.Events.End))
        if (mayClobber(T, T.Events[First], T.Events[Second]))
          return true;
    return false;
  };
  return Disturbs(*Left, *Right, Stored) || Disturbs(*Right, *Left, Target);
}

static bool hasBitFields(QualType Type, const ASTContext &Context) {
  const RecordDecl *Record =
      Context.getBaseElementType(Type)->getAsRecordDecl();
  return Record &&
         !allParts(*Record, Context,
                   [&](QualType Part, int64_t, const FieldDecl *Field) {
                     return !(Field && Field->isBitField()) &&
                            !hasBitFields(Part, Context);
                   });
}

/// The copy that loaded what `Store` puts back in the same place.
static const RecordCopy *findLoadOf(const FunctionFacts &F,
                                    const RecordCopy &Store) {
  const Trace &T = F.T;
  const Event &Write = T.Events[Store.Access];
  const VarDecl *Local = variableOf(Store.Assignment->getArg(1));
  const auto *Made =
      dyn_cast_or_null<CXXConstructExpr>(Local ? Local->getInit() : nullptr);
  auto Load = llvm::find_if(T.Copies, [&](const RecordCopy &Each) {
    const Value &From = T.Events[Each.Access].Address;
    return Made && Made->getNumArgs() == 1 && Each.Object == Made->getArg(0) &&
           Trace::flatten(From) == Trace::flatten(Write.Address) &&
           From.Wrapped == Write.Address.Wrapped &&
           F.Context.hasSameUnqualifiedType(T.Events[Each.Access].Type,
                                            Write.Type);
  });
  if (Load == T.Copies.end() || !F.hasFixedType(Store.Object) ||
      !F.hasFixedType(*Local) ||
      F.otherBuilds().ofLayout(Write.Type) != Variation::None ||
      hasBitFields(Write.Type, F.Context) ||
      !findOnlyGap(Write.Type, F.Context))
    return nullptr;
  // Only its initializer may set the local whole.
  return llvm::count_if(T.Events,
                        [&](const Event &E) {
                          return E.isWrite() && E.Address.Root &&
                                 E.Type->isRecordType() &&
                                 T.Symbols[*E.Address.Root].Origin == Local &&
                                 hasPadding(E.Type, F.Context);
                        }) == 1
             ? &*Load
             : nullptr;
}

std::set<const RecordCopy *> findRoundTrips(const FunctionFacts &F) {
  const Trace &T = F.T;
  std::set<const RecordCopy *> Found;
  std::set<EventId> PutBack;
  for (const RecordCopy &Store : T.Copies)
    if (const RecordCopy *Load = F.storesPadding() && Store.Assignment &&
                                         T.Events[Store.Access].isAccess()
                                     ? findLoadOf(F, Store)
                                     : nullptr) {
      Found.insert({Load, &Store});
      PutBack.insert(Store.Access);
    }
  for (const auto &[Id, E] : llvm::enumerate(T.Events))
    if (!Found.empty() && E.isWrite() && T.mayBeGlobal(E.Address) &&
        !PutBack.contains(Id) &&
        ((E.Type->isRecordType() && hasPadding(E.Type, F.Context)) ||
         // Or it may write the padding under another type.
         llvm::any_of(PutBack, [&](EventId Store) {
           return T.Events[Store].Address.Root == E.Address.Root;
         })))
      return {};
  return Found;
}

/// Whether nvcc may know only the value of a variable in `E`, in some build: a
/// constant of the host can be copied on the device, but has no address there.
static bool mayLackAddress(const FunctionFacts &F, const Expr *E) {
  if (!E->isGLValue() || isa<MaterializeTemporaryExpr>(E))
    return false;
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(namedBy(E)))
    return Variable->hasGlobalStorage() && !Variable->isStaticLocal() &&
           (Variable->getType().isConstQualified() ||
            F.otherBuilds().ofName(*Variable) != Variation::None);
  return llvm::any_of(E->children(), [&](const Stmt *Part) {
    const auto *Operand = dyn_cast_or_null<Expr>(Part);
    const auto *Cast = dyn_cast_or_null<CastExpr>(Part);
    return Operand && mayLackAddress(F, Cast && Cast->getCastKind() ==
                                                    CK_ArrayToPointerDecay
                                            ? Cast->getSubExpr()
                                            : Operand);
  });
}

Obstacles checkStore(const FunctionFacts &F, const RecordCopy &Copy,
                     bool SkipsPadding) {
  QualType Type = Copy.Object->getType();
  const Expr *Stored = Copy.Assignment->getArg(1),
             *Written = Stored->IgnoreUnlessSpelledInSource();
  Obstacles Found;
  if (!SkipsPadding && hasPadding(Type, F.Context))
    Found.push_back({Reason::WritesPadding});
  if (!F.isDiscarded(Copy.Assignment) || orderMatters(F.T, Copy.Object, Stored))
    Found.push_back({Reason::AssignmentDoesMore});
  if (Copy.Assignment->getOperatorLoc().isMacroID())
    Found.push_back({Reason::InMacro});
  // The helper binds a reference to what the assignment only copied.
  if (Written->isGLValue() && F.mayBeMisplaced(Written))
    Found.push_back({Reason::Packed});
  if (mayLackAddress(F, Written))
    Found.push_back({Reason::StoresConstant});
  // nvcc finds no helper for `{record}`.
  const auto *List = dyn_cast<InitListExpr>(Stored->IgnoreImplicit());
  if ((!F.Context.hasSameUnqualifiedType(Written->getType(), Type) &&
       !Written->getType()->isVoidType()) ||
      (List && List->isTransparent()))
    Found.push_back({Reason::StoresOtherType});
  return Found;
}

} // namespace cuda_vectorize
