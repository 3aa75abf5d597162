// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Describes the arrays of a kernel, and the accesses that could take a hint.

#include "cuda-vectorize/Plan/CacheUse.h"
#include "Planner.h"
#include "cuda-vectorize/Analysis/KernelWrites.h"
#include "cuda-vectorize/Analysis/Records.h"
#include "cuda-vectorize/Plan/CachePolicy.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

/// Finds the loads and stores that could become calls, by site.
class LoneAccessFinder {
public:
  explicit LoneAccessFinder(const FunctionFacts &F);

  std::multimap<SiteId, LoneAccess> Found;

private:
  bool isNaturallyAligned(const Expr *Object, const Site &S) const;
  std::optional<Span> spanOfStored(const Expr *Assignment, const Expr *Target,
                                   const Expr *Stored) const;
  void add(const Expr *Object, std::optional<Span> Stored = std::nullopt);
  void addStore(const Expr *Assignment, const Expr *Target, const Expr *Stored);

  const FunctionFacts &F;
  const Trace &T;
};

} // namespace

LoneAccessFinder::LoneAccessFinder(const FunctionFacts &F) : F(F), T(F.T) {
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
    else if (!hasPadding(Copy.Object->getType(), F.Context) &&
             F.Context.hasSameUnqualifiedType(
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
      F.Context.getTypeAlign(Object->getType().getCanonicalType());
  if (S.Parent || F.Context.getTypeAlign(S.Type) < Alignment)
    return false;
  if (Object == S.Handle->IgnoreParens())
    return true;
  const auto *Field = Object == S.Member
                          ? dyn_cast<FieldDecl>(S.Member->getMemberDecl())
                          : nullptr;
  return Field && !Field->isBitField() &&
         F.Context.getFieldOffset(Field) % Alignment == 0 &&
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
      F.Src.spanOf((Object == S.Member ? Object : S.Handle)->getSourceRange());
  if (!Text || S.Events.size() != 1 || !checkSite(F, Id).empty() ||
      !F.ownsItsText(Id) ||
      !F.Context.hasSameUnqualifiedType(Written->getType(), Type) ||
      !isNaturallyAligned(Object, S) || Type.isVolatileQualified() ||
      Type->isPointerType() || needsBitwise(Type, F.Context))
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
                                       0)) == F.sizeOf(Type),
                     .HasLoadIntrinsic = TakesIntrinsic,
                     .HasStoreIntrinsic =
                         TakesIntrinsic &&
                         isDeclared(Streaming.StoreIntrinsic, F.Context)});
}

/// A call evaluates its arguments in any order, so neither side may affect the
/// other.
std::optional<Span> LoneAccessFinder::spanOfStored(const Expr *Assignment,
                                                   const Expr *Target,
                                                   const Expr *Stored) const {
  const Evaluation *Whole = T.evaluationOf(Assignment),
                   *Left = T.evaluationOf(Target);
  if (!Whole || !Left || !F.isDiscarded(Assignment) ||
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
  return F.Src.spanOf(Stored->getSourceRange());
}

void LoneAccessFinder::addStore(const Expr *Assignment, const Expr *Target,
                                const Expr *Stored) {
  std::optional<Span> Left = F.Src.spanOf(Target->getSourceRange()),
                      Value = spanOfStored(Assignment, Target, Stored);
  // Only the `=` may go: no comment, and no parenthesis around the target.
  bool IsBare = !isa<ParenExpr>(Target) || Target->getBeginLoc().isMacroID();
  if (Left && Value && IsBare &&
      F.text().slice(Left->End, Value->Begin).trim() == "=")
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

static CachedArray describeArray(const FunctionFacts &F, const ArrayUse &Use,
                                 const LoneAccessFinder &Lone) {
  CachedArray Array{.Name = Use.Origin->getNameAsString(),
                    .Id = idOf(*Use.Origin, F.Src),
                    .Offset = F.offsetOf(F.T.Events[Use.Events.front()].Loc),
                    .Kind = Use.Kind,
                    .IsRead = Use.IsRead,
                    .IsWritten = Use.IsWritten,
                    .GainsFromCache = Use.GainsFromCache};
  for (EventId Id : Use.Events) {
    Array.IsInBatchedLoop |= isInBatchedLoop(F.T, F.T.Events[Id]);
    for (std::optional<SiteId> Site = F.T.Events[Id].Address.Through; Site;
         Site = F.T.Sites[*Site].Parent) {
      if (std::optional<Span> Text =
              F.Src.spanOf(F.T.Sites[*Site].Handle->getSourceRange()))
        Array.Sites.insert(Text->Begin);
      for (const auto &Entry : llvm::make_range(Lone.Found.equal_range(*Site)))
        Array.Accesses.insert(Entry.second);
    }
  }
  if (!Array.Sites.empty())
    Array.Offset = *Array.Sites.begin();
  return Array;
}

static std::vector<StreamedTexture>
findStreamedTextures(const FunctionFacts &F) {
  llvm::MapVector<const ValueDecl *, std::vector<const Event *>> ByTexture;
  for (const Event &Fetch : F.T.Fetches)
    ByTexture[F.T.Symbols[*Fetch.Address.Root].Origin].push_back(&Fetch);
  std::vector<StreamedTexture> Streamed;
  for (const auto &[Texture, Fetches] : ByTexture)
    if (Texture && classifyAccesses(F.T, Fetches) == Reuse::Once)
      Streamed.push_back({F.offsetOf(Fetches.front()->Loc),
                          Texture->getNameAsString(),
                          Fetches.front()->Callee->getName() != "tex1Dfetch"});
  return Streamed;
}

CacheUse describeCacheUse(const FunctionFacts &F) {
  CacheUse Result{.Kernel = idOf(*F.T.Function, F.Src),
                  .TunedBy = findTuning(F.T, F.Opts.Spelling).str(),
                  .StreamedTextures = findStreamedTextures(F)};
  KernelWrites Writes = findWrites(F.T, F.Src);
  if (!Writes.Unknown.empty())
    Result.UnknownWrite = {F.Src.locate(Writes.UnknownAt), Writes.Unknown};
  bool WritesAreRestricted = Writes.Unknown.empty();
  for (const auto &[Origin, Loc] : Writes.Targets) {
    Result.Written.push_back(
        {idOf(*Origin, F.Src), Origin->getNameAsString(), F.Src.locate(Loc)});
    WritesAreRestricted &= isRestrictParameter(Origin);
  }

  LoneAccessFinder Lone(F);
  for (const ArrayUse &Use : classifyArrays(F.T)) {
    if (!Use.Origin)
      continue;
    CachedArray &Array =
        Result.Arrays.emplace_back(describeArray(F, Use, Lone));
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
