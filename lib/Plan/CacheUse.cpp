// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Describes the arrays of a kernel, and the accesses that could take a hint.

#include "cuda-vectorize/Plan/CacheUse.h"
#include "Planner.h"
#include "Records.h"
#include "cuda-vectorize/Analysis/KernelWrites.h"
#include "cuda-vectorize/Plan/CachePolicy.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

/// Finds the loads and stores that could become calls, by site.
class LoneAccessFinder {
public:
  explicit LoneAccessFinder(const Planner &P);

  std::multimap<SiteId, LoneAccess> Found;

private:
  bool isNaturallyAligned(const Expr *Object, const Site &S) const;
  std::optional<Span> spanOfStored(const Expr *Assignment, const Expr *Target,
                                   const Expr *Stored) const;
  void add(const Expr *Object, std::optional<Span> Stored = std::nullopt);
  void addStore(const Expr *Assignment, const Expr *Target, const Expr *Stored);

  const Planner &P;
  const Trace &T;
  const llvm::DenseSet<const Expr *> Discarded;
};

} // namespace

LoneAccessFinder::LoneAccessFinder(const Planner &P)
    : P(P), T(P.T), Discarded(findDiscarded(P.T)) {
  forEachNode(T.Function->getBody(), [&](const Stmt *S) {
    if (const auto *Cast = dyn_cast<CastExpr>(S);
        Cast && Cast->getCastKind() == CK_LValueToRValue)
      add(Cast->getSubExpr());
    else if (const auto *Op = dyn_cast<BinaryOperator>(S);
             Op && Op->getOpcode() == BO_Assign)
      addStore(Op, Op->getLHS(), Op->getRHS());
  });
  for (const RecordCopy &Copy : T.Copies) {
    if (!Copy.Assignment)
      add(Copy.Object);
    else if (!hasPadding(Copy.Object->getType(), P.Context) &&
             P.Context.hasSameUnqualifiedType(
                 Copy.Object->getType(), Copy.Assignment->getArg(1)
                                             ->IgnoreUnlessSpelledInSource()
                                             ->getType()))
      addStore(Copy.Assignment, Copy.Object, Copy.Assignment->getArg(1));
  }
}

/// A helper trusts the type, which says nothing of `packed` around it.
bool LoneAccessFinder::isNaturallyAligned(const Expr *Object,
                                          const Site &S) const {
  uint64_t Alignment =
      P.Context.getTypeAlign(Object->getType().getCanonicalType());
  if (S.Parent || P.Context.getTypeAlign(S.Type) < Alignment)
    return false;
  if (Object == S.Handle->IgnoreParens())
    return true;
  const auto *Field = Object == S.Member
                          ? dyn_cast<FieldDecl>(S.Member->getMemberDecl())
                          : nullptr;
  return Field && !Field->isBitField() &&
         P.Context.getFieldOffset(Field) % Alignment == 0 &&
         Field->getParent() == S.Type->getAsRecordDecl();
}

void LoneAccessFinder::add(const Expr *Written, std::optional<Span> Stored) {
  const Expr *Object = Written->IgnoreParenImpCasts();
  const Evaluation *Known = T.evaluationOf(Object);
  if (!Known || !Known->Result.Through)
    return;
  SiteId Id = *Known->Result.Through;
  const Site &S = T.Sites[Id];
  QualType Type = Object->getType();
  // An index macro can be replaced only whole, with its parentheses.
  std::optional<Span> Text =
      P.Src.spanOf((Object == S.Member ? Object : S.Handle)->getSourceRange());
  if (!Text || S.Events.size() != 1 || !P.whyNotReplaceable(Id).empty() ||
      !P.ownsItsText(Id) ||
      !P.Context.hasSameUnqualifiedType(Written->getType(), Type) ||
      !isNaturallyAligned(Object, S) || Type.isVolatileQualified() ||
      Type->isPointerType() || needsBitwise(Type, P.Context))
    return;
  std::optional<Polynomial> Stride =
      T.Symbols.strideOf(Trace::flatten(S.Address));
  bool TakesIntrinsic = hasIntrinsics(Type) && dependentTypeOf(T, S).isNull() &&
                        T.spaceOf(S.Address) == Space::Global;
  Found.emplace(
      Id, LoneAccess{.Object = *Text,
                     .Stored = Stored,
                     .FillsLines =
                         Stride && std::abs(T.Symbols.valueOf(*Stride).value_or(
                                       0)) == P.sizeOf(Type),
                     .HasLoadIntrinsic = TakesIntrinsic,
                     .HasStoreIntrinsic =
                         TakesIntrinsic &&
                         isDeclared(Streaming.StoreIntrinsic, P.Context)});
}

/// A call evaluates its arguments in any order, so neither side may affect the
/// other.
std::optional<Span> LoneAccessFinder::spanOfStored(const Expr *Assignment,
                                                   const Expr *Target,
                                                   const Expr *Stored) const {
  const Evaluation *Whole = T.evaluationOf(Assignment),
                   *Left = T.evaluationOf(Target);
  if (!Whole || !Left || !Discarded.contains(Assignment) ||
      Whole->FirstAssignment != Whole->EndAssignment ||
      Whole->Events.Begin == Whole->Events.End)
    return std::nullopt;
  auto IsRead = [&](EventId Id) {
    return T.Events[Id].What == Event::Kind::Read;
  };
  bool TargetIsFixed = Left->Events.Begin == Left->Events.End;
  if (!TargetIsFixed &&
      !llvm::all_of(llvm::seq(Whole->Events.Begin, Whole->Events.End - 1),
                    IsRead))
    return std::nullopt;
  return P.Src.spanOf(Stored->getSourceRange());
}

void LoneAccessFinder::addStore(const Expr *Assignment, const Expr *Target,
                                const Expr *Stored) {
  std::optional<Span> Left = P.Src.spanOf(Target->getSourceRange()),
                      Value = spanOfStored(Assignment, Target, Stored);
  // Only the `=` may go: no comment, and no parenthesis around the target.
  bool IsBare = !isa<ParenExpr>(Target) || Target->getBeginLoc().isMacroID();
  if (Left && Value && IsBare &&
      P.text().slice(Left->End, Value->Begin).trim() == "=")
    add(Target, Value);
}

/// A second `-fix` would see other addresses than the first, so it adds
/// nothing.
static StringRef findTuning(const Trace &T, Style Spelling) {
  bool HasHint = false;
  for (const Event &E : T.Events) {
    if (E.Callee && isInNamespace(E.Callee, "cuvec"))
      return "the kernel calls 'cuvec::' already, and those calls take its "
             "hints";
    HasHint |= E.Callee && E.isAccess();
  }
  return Spelling == Style::Cast && (HasHint || !T.VectorizedRoots.empty())
             ? "the kernel has hints or vector casts already"
             : "";
}

static bool isRestrictParameter(const ValueDecl *Origin) {
  return isa<ParmVarDecl>(Origin) && Origin->getType().isRestrictQualified();
}

/// Whether a loop around the access has its loads batched, which an asm
/// statement in it prevents. A store in each iteration does that already.
static bool isInBatchedLoop(const Trace &T, const Event &Access) {
  constexpr int64_t AlwaysUnrolled = 16;
  for (ScopeId Id = Access.Scope; Id != 0; Id = T.Scopes[Id].Parent) {
    const Scope &Loop = T.Scopes[Id];
    if (Loop.What != Scope::Kind::Loop ||
        (Loop.isShortLoop() &&
         T.Symbols.valueOf(*Loop.Counted->Trips) <= AlwaysUnrolled))
      continue;
    SmallVector<ScopeId> Storing;
    for (const Event &Each : T.eventsIn(Loop.Events))
      if (Each.isWrite() && T.mayBeGlobal(Each.Address))
        Storing.push_back(Each.Scope);
    return !oneSurelyRuns(T, Storing, Id);
  }
  return false;
}

static CachedArray describeArray(const Planner &P, const ArrayUse &Use,
                                 const LoneAccessFinder &Lone) {
  CachedArray Array{.Name = Use.Origin->getNameAsString(),
                    .Id = idOf(*Use.Origin, P.Src),
                    .Offset = P.offsetOf(P.T.Events[Use.Events.front()].Loc),
                    .Kind = Use.Kind,
                    .IsRead = Use.IsRead,
                    .IsWritten = Use.IsWritten,
                    .GainsFromCache = Use.GainsFromCache};
  for (EventId Id : Use.Events) {
    Array.IsInBatchedLoop |= isInBatchedLoop(P.T, P.T.Events[Id]);
    for (std::optional<SiteId> Site = P.T.Events[Id].Address.Through; Site;
         Site = P.T.Sites[*Site].Parent) {
      if (std::optional<Span> Text =
              P.Src.spanOf(P.T.Sites[*Site].Handle->getSourceRange()))
        Array.Sites.insert(Text->Begin);
      for (const auto &Entry : llvm::make_range(Lone.Found.equal_range(*Site)))
        Array.Accesses.insert(Entry.second);
    }
  }
  if (!Array.Sites.empty())
    Array.Offset = *Array.Sites.begin();
  return Array;
}

static std::vector<std::pair<unsigned, std::string>>
findStreamedTextures(const Planner &P) {
  llvm::MapVector<const ValueDecl *, std::vector<const Event *>> ByTexture;
  for (const Event &Fetch : P.T.Fetches)
    ByTexture[P.T.Symbols[*Fetch.Address.Root].Origin].push_back(&Fetch);
  std::vector<std::pair<unsigned, std::string>> Streamed;
  for (const auto &[Texture, Fetches] : ByTexture)
    if (Texture && classifyAccesses(P.T, Fetches) == Reuse::Once)
      Streamed.emplace_back(P.offsetOf(Fetches.front()->Loc),
                            Texture->getNameAsString());
  return Streamed;
}

CacheUse describeCacheUse(const Planner &P) {
  CacheUse Result{.Kernel = idOf(*P.T.Function, P.Src),
                  .TunedBy = findTuning(P.T, P.Opts.Spelling).str(),
                  .StreamedTextures = findStreamedTextures(P)};
  KernelWrites Writes = findWrites(P.T, P.Src);
  if (!Writes.Unknown.empty())
    Result.UnknownWrite = {P.Src.locate(Writes.UnknownAt), Writes.Unknown};
  bool WritesAreRestricted = Writes.Unknown.empty();
  for (const auto &[Origin, Loc] : Writes.Targets) {
    Result.Written.push_back(
        {idOf(*Origin, P.Src), Origin->getNameAsString(), P.Src.locate(Loc)});
    WritesAreRestricted &= isRestrictParameter(Origin);
  }

  LoneAccessFinder Lone(P);
  for (const ArrayUse &Use : classifyArrays(P.T)) {
    if (!Use.Origin)
      continue;
    CachedArray &Array =
        Result.Arrays.emplace_back(describeArray(P, Use, Lone));
    Array.IsWritten |=
        llvm::any_of(Writes.Targets, [&](const KernelWrites::Target &Each) {
          return Each.Origin == Use.Origin;
        });
    Array.IsNonCoherent =
        !Array.IsWritten && isa<ParmVarDecl>(Use.Origin) &&
        (WritesAreRestricted || isRestrictParameter(Use.Origin));
  }
  return Result;
}

} // namespace cuda_vectorize
