// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Traces a range-based loop over integers. Which those are is left to run
/// time; what matters here is that the iterator keeps to itself.

#include "Tracer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_vectorize {

/// Whether a helper could make the same call.
static bool callsPublicMember(const Expr *E) {
  const auto *Call = dyn_cast_or_null<CallExpr>(
      E ? E->IgnoreImplicit()->IgnoreImpCasts() : nullptr);
  if (const auto *Copy =
          dyn_cast_or_null<CXXConstructExpr>(E ? E->IgnoreImplicit() : nullptr))
    return Copy->isElidable() && callsPublicMember(Copy->getArg(0));
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Call ? Call->getDirectCallee() : nullptr);
  return Method && Method->getAccess() == AS_public &&
         Method->getParent()->getNumBases() == 0 &&
         !Method->getPrimaryTemplate() && Method->getRefQualifier() == RQ_None;
}

/// Whether a copy of the iterator goes on as it would, and reaches no memory.
static bool holdsOnlyIntegers(const VarDecl &Iterator) {
  const CXXRecordDecl *Class = Iterator.getType()->getAsCXXRecordDecl();
  return Class && Class->isTriviallyCopyable() && Class->getNumBases() == 0 &&
         Class->hasSimpleCopyConstructor() &&
         llvm::none_of(Class->decls(),
                       [](const Decl *Member) {
                         return isa<FunctionTemplateDecl>(Member) &&
                                isa<CXXConstructorDecl>(
                                    Member->getAsFunction());
                       }) &&
         llvm::all_of(Class->fields(), [](const FieldDecl *Field) {
           return Field->getType()->isIntegerType();
         });
}

static const VarDecl &variableIn(const DeclStmt *Declaration) {
  return *cast<VarDecl>(Declaration->getSingleDecl());
}

bool Tracer::isPlainRange(const CXXForRangeStmt &Loop) const {
  const VarDecl *Index = Loop.getLoopVariable();
  if (!Opts.FollowsLanes || !isInOwnBody() || Loop.getInit() ||
      Loop.getCoawaitLoc().isValid() || !Loop.getCond() || !isTracked(Index) ||
      !Index->getType()->isIntegerType() || sizeOf(Index->getType()) < 4 ||
      hiddenChangesIn(&Loop) ||
      (Frames.back().Arguments != Variation::None &&
       T.patternOf(Loop.getRangeInit())) ||
      variationOfType(Loop.getRangeInit()) != Variation::None)
    return false;
  const VarDecl &Begin = variableIn(Loop.getBeginStmt()),
                &End = variableIn(Loop.getEndStmt());
  const CXXRecordDecl *Range =
      Loop.getRangeInit()->getType()->getAsCXXRecordDecl();
  Changes InBody;
  collectChanges(Loop.getBody(), InBody);
  return Range && Range->getNumBases() == 0 && !InBody.contains(Index) &&
         !mayRunCode(&variableIn(Loop.getRangeStmt())) &&
         Index->getInit()->IgnoreImpCasts()->getType()->isIntegerType() &&
         llvm::all_of(ArrayRef{&Begin, &End},
                      [&](const VarDecl *Each) {
                        return holdsOnlyIntegers(*Each) &&
                               variationOfLayout(Each->getType()) ==
                                   Variation::None;
                      }) &&
         llvm::all_of(ArrayRef<const Expr *>{Begin.getInit(), End.getInit(),
                                             Loop.getCond(), Loop.getInc(),
                                             Index->getInit()},
                      callsPublicMember);
}

/// Traces the header ahead of the loop, which is as good as in it if all that
/// repeats touches only the iterators. Gives a guess of the first index.
std::optional<Value> Tracer::runRangeHeader(const CXXForRangeStmt &Loop) {
  const VarDecl &Begin = variableIn(Loop.getBeginStmt()),
                &End = variableIn(Loop.getEndStmt());
  const EventId Start = T.Events.size();
  const size_t FirstSite = T.Sites.size();
  const Expr *Walked = Loop.getRangeInit()->IgnoreImplicit();
  Value Range = evaluate(Walked);
  if (Walked->isPRValue()) {
    const Value Made = std::exchange(Range, temporary());
    remember(Range, Made, Walked->getType());
  }
  for (Site &Each : llvm::drop_begin(T.Sites, FirstSite))
    Each.PinnedBy = "it is in a loop's header";
  // The hidden variables have no place in the text, and nothing else has
  // theirs.
  llvm::SaveAndRestore Quiet(IsQuiet, true);
  Variables[&variableIn(Loop.getRangeStmt())] = Range;
  for (const VarDecl *Each : {&Begin, &End}) {
    const Value Made = evaluate(Each->getInit()), Object = temporary();
    Objects[Each] = *Object.Root;
    remember(Object, Made, Each->getType());
  }
  const EventId Repeated = T.Events.size();
  const Value First = evaluate(Loop.getLoopVariable()->getInit());
  evaluate(Loop.getCond());
  // A helper may step over indices without either of those.
  if (llvm::any_of(llvm::drop_begin(T.Events, Repeated), [&](const Event &E) {
        return E.isWrite() && (E.Address.Root == Objects[&Begin] ||
                               E.Address.Root == Objects[&End]);
      }))
    return std::nullopt;
  evaluate(Loop.getInc());
  const bool KeepsToItself =
      llvm::all_of(llvm::seq<EventId>(Start, T.Events.size()), [&](EventId Id) {
        const Event &E = T.Events[Id];
        return Id < Repeated ? E.isAccess()
                             : T.spaceOf(E.Address) == Space::Private;
      });
  return KeepsToItself ? std::optional(First) : std::nullopt;
}

void Tracer::runRange(const CXXForRangeStmt &Loop) {
  const std::optional<Value> First =
      isPlainRange(Loop) ? runRangeHeader(Loop) : std::nullopt;
  if (!First)
    return runOpaque("a range-based loop");
  const VarDecl *Index = Loop.getLoopVariable();
  bind(Index, *First);
  runLoop(&Loop, nullptr, nullptr, Loop.getBody());
}

} // namespace cuda_vectorize
