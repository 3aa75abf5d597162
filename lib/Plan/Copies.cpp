// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Plans whole-record loads and stores, which stay exactly where they are.

#include "Group.h"
#include "Records.h"

using namespace clang;

namespace cuda_vectorize {

llvm::DenseSet<const Expr *> findDiscarded(const Trace &T) {
  llvm::DenseSet<const Expr *> Discarded;
  for (const Block &B : T.Blocks)
    for (const Step &Each : B.Steps) {
      const auto *E = dyn_cast<Expr>(Each.Statement);
      for (; E; E = cast<BinaryOperator>(E)->getLHS()) {
        E = E->IgnoreImplicit();
        const auto *Comma = dyn_cast<BinaryOperator>(E);
        if (!Comma || !Comma->isCommaOp())
          break;
        Discarded.insert(Comma->getRHS()->IgnoreImplicit());
      }
      Discarded.insert(E);
    }
  return Discarded;
}

/// A call evaluates its arguments in any order; an assignment does not.
static bool orderMatters(const Trace &T, const Expr *Target,
                         const Expr *Stored) {
  const Evaluation *Left = T.evaluationOf(Target),
                   *Right = T.evaluationOf(Stored);
  if (!Left || !Right)
    return true;
  auto Disturbs = [&](const Moment &A, const Moment &B, const Expr *OfB) {
    for (const Assignment &Changed :
         ArrayRef(T.Assignments)
             .slice(A.FirstAssignment, A.EndAssignment - A.FirstAssignment))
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

static std::string whyNotStored(const Planner &P, const RecordCopy &Copy,
                                const llvm::DenseSet<const Expr *> &Discarded) {
  QualType Type = Copy.Object->getType();
  const Expr *Stored = Copy.Assignment->getArg(1),
             *Written = Stored->IgnoreUnlessSpelledInSource();
  if (hasPadding(Type, P.Context))
    return "a wide store would write its padding";
  if (!Discarded.contains(Copy.Assignment) ||
      orderMatters(P.T, Copy.Object, Stored))
    return "the assignment does more than store";
  if (Copy.Assignment->getOperatorLoc().isMacroID())
    return "it is spelled inside a macro";
  if (!P.Context.hasSameUnqualifiedType(Written->getType(), Type) &&
      !Written->getType()->isVoidType())
    return "the stored value has another type";
  return "";
}

void planCopies(Planner &P) {
  const Trace &T = P.T;
  llvm::DenseSet<const Expr *> Discarded = findDiscarded(T);
  for (const RecordCopy &Copy : T.Copies) {
    const Event &Access = T.Events[Copy.Access];
    if (!Access.isAccess())
      continue;
    SiteId Id = *Access.Address.Through;
    const Site &S = T.Sites[Id];
    const Expr *Object = Copy.Object->IgnoreImpCasts();
    Site Copied{.Handle = Object,
                .Type = Object->getType(),
                .Address = Access.Address,
                .Parent = Id};
    if (!Object->isLValue() || P.mayBeMisplaced(Object) ||
        !P.Context.hasSameUnqualifiedType(Copied.Type, Access.Type) ||
        P.checkFor(Copied) != Check::Struct || S.Events.size() != 1 ||
        !P.isAvailable(Id) || !P.ownsItsText(Id))
      continue;

    int64_t Widest =
        static_cast<int64_t>(llvm::MinAlign(Access.Bytes, WidestWord));
    int64_t Word = std::min(likelyWordAt(T, Access.Address), Widest);
    int64_t Natural = std::max(P.naturalWidthOf(Copied), P.naturalWidthOf(S));
    std::optional<Span> Text = P.Src.spanOf(Object->getSourceRange());
    std::optional<Span> Stored =
        Copy.Assignment
            ? P.Src.spanOf(Copy.Assignment->getArg(1)->getSourceRange())
            : std::nullopt;
    std::string Why =
        Natural >= Widest && Natural >= Access.Bytes
            ? llvm::formatv("already {0}-bit", 8 * Widest).str()
        : Word < 4 || Natural >= Word
            ? llvm::formatv("records are {0} bytes", P.sizeOf(S.Type)).str()
        : !Text || (Copy.Assignment && !Stored) ? "it is spelled inside a macro"
        : Copy.Assignment ? whyNotStored(P, Copy, Discarded)
                          : "";
    if (!Why.empty() || needsBitwise(Copied.Type, P.Context) ||
        !(T.Symbols.varianceOf(Trace::flatten(Access.Address)) & PerThread)) {
      if (!Why.empty())
        P.refuse(Id, Why);
      continue;
    }

    Operand Op{.Kind = Operand::Shape::Record,
               .IsRead = !Copy.Assignment,
               .IsWritten = Copy.Assignment != nullptr,
               .WordLimit = static_cast<unsigned>(Word < Widest ? Word : 0),
               .Uses = {{.Handle = *Text}},
               .Facts = gatherEvidence(P, Copied, Access.Address.Sum, Word)};
    describeElement(P, Copied, Op);
    (Copy.Assignment ? Op.Stores : Op.Loads) = {
        static_cast<unsigned>(Access.Bytes / Natural),
        static_cast<unsigned>(Natural),
        static_cast<unsigned>(Access.Bytes / Word),
        static_cast<unsigned>(Word)};
    P.Drafts.push_back(
        {.Id = Check::Struct,
         .Planned = {.Kind = Region::Form::Copy,
                     .Extent = {Text->Begin, Stored.value_or(*Text).End},
                     .Operands = {std::move(Op)},
                     .Stored = Stored}});
    P.claimAll(Id, Id + 1);
  }
}

} // namespace cuda_vectorize
