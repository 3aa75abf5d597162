// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Joins drafts into plans that apply independently, and tidies up after them:
/// a variable that only the replaced text used would draw a new warning.

#include "Capture.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

struct Variable {
  const DeclStmt *Declaration = nullptr;
  /// Where its value is used, and where it is only assigned.
  std::vector<unsigned> Reads, Writes;
};

class Assembler {
public:
  Assembler(const FunctionFacts &F, std::vector<Draft> All);
  std::vector<Plan> assemble();

private:
  /// The draft that removes the text at `Offset`.
  std::optional<size_t> removerOf(unsigned Offset) const;
  bool canDelete(const VarDecl *Decl, const Variable &V) const;
  bool sweep(const VarDecl *Decl, const Variable &V);
  std::optional<Cleanup> cleanupFor(const DeclStmt *Declaration) const;
  std::optional<MovedDeclaration> textToMove(const VarDecl &Decl) const;
  bool finishLoop(Draft &D);

  const FunctionFacts &F;
  std::vector<Draft> Drafts;
  llvm::MapVector<const VarDecl *, Variable> Variables;
  llvm::DenseSet<const VarDecl *> Named;
  llvm::DenseMap<const VarDecl *, std::vector<size_t>> Rebinders;
  /// By the end of the text, since no two overlap.
  std::map<unsigned, std::pair<unsigned, size_t>> Removed;
  /// Variables that go, or that move out of a declaration of several; each with
  /// the draft that is the cause.
  llvm::MapVector<const VarDecl *, size_t> Deleted, Parted;
  llvm::EquivalenceClasses<size_t> Together;
  std::set<size_t> Abandoned;
  std::map<size_t, std::set<unsigned>> Outstanding;
};

} // namespace

Assembler::Assembler(const FunctionFacts &F, std::vector<Draft> All)
    : F(F), Drafts(std::move(All)) {
  for (const ParmVarDecl *Parameter : F.T.Function->parameters())
    Variables[Parameter];
  llvm::DenseSet<const Expr *> Targets;
  forEachNode(F.T.Function->getBody(), [&](const Stmt *S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Declared = dyn_cast<VarDecl>(D))
          Variables[Declared].Declaration = Declaration;
    if (const auto *Op = dyn_cast<BinaryOperator>(S);
        Op && Op->getOpcode() == BO_Assign)
      Targets.insert(Op->getLHS());
  });
  forEachReference(F.T.Function->getBody(), [&](const DeclRefExpr *Ref) {
    const VarDecl *Referred = variableOf(Ref);
    if (Referred && Referred->isFileVarDecl() &&
        !Referred->isExternallyVisible() &&
        F.Src.manager().isInMainFile(Referred->getLocation()) &&
        Referred->getType()->isIntegerType() &&
        Referred->isUsableInConstantExpressions(F.Context) &&
        !Ref->hasQualifier())
      Variables[Referred];
    auto *Known = Variables.find(Referred);
    if (Known == Variables.end())
      return;
    bool IsWrite =
        Targets.contains(Ref) && !Known->first->getType()->isReferenceType();
    (IsWrite ? Known->second.Writes : Known->second.Reads)
        .push_back(F.Src.locate(Ref->getLocation()).Offset);
  });

  for (const auto &[Index, D] : llvm::enumerate(Drafts)) {
    Together.insert(Index);
    if (D.Rebound)
      Rebinders[D.Rebound].push_back(Index);
    Named.insert_range(D.Named);
    for (Span Text : D.Removed)
      Removed[Text.End] = {Text.Begin, Index};
    if (!llvm::is_contained(
            {Region::Form::Copy, Region::Form::Probed, Region::Form::Chunked},
            D.Planned.Kind))
      for (const Operand &Op : D.Planned.Operands)
        for (const Use &U : Op.Text.Uses)
          Removed[U.Handle.End] = {U.Handle.Begin, Index};
  }
}

std::optional<size_t> Assembler::removerOf(unsigned Offset) const {
  auto Next = Removed.upper_bound(Offset);
  return Next != Removed.end() && Next->second.first <= Offset
             ? std::optional(Next->second.second)
             : std::nullopt;
}

bool Assembler::canDelete(const VarDecl *Decl, const Variable &V) const {
  if (!V.Declaration || Decl->getLocation().isMacroID() ||
      Decl->getType()->isRecordType())
    return false;
  if (!Decl->hasInit())
    return true;
  const Evaluation *When = F.T.evaluationOf(Decl->getInit());
  std::optional<Span> Text = F.Src.spanOf(Decl->getInit()->getSourceRange());
  if (!When || !Text || When->FirstAssignment != When->EndAssignment)
    return false;
  auto Inside = Removed.upper_bound(Text->Begin);
  return (Inside == Removed.end() || Inside->second.first >= Text->End) &&
         !F.hasEffects(Decl->getInit());
}

/// Deletes the variable if the drafts leave it unused. Returns whether it did.
bool Assembler::sweep(const VarDecl *Decl, const Variable &V) {
  if (V.Reads.empty() || Deleted.contains(Decl) ||
      removerOf(F.offsetOf(Decl->getLocation())))
    return false;
  std::set<size_t> Removers;
  auto IsGone = [&](unsigned Offset) {
    std::optional<size_t> Remover = removerOf(Offset);
    for (size_t Index : Rebinders.lookup(Decl))
      if (!Remover && (Drafts[Index].Id == Check::Widen ||
                       Drafts[Index].Planned.Extent.contains({Offset, Offset})))
        Remover = Index;
    if (Remover)
      Removers.insert(*Remover);
    return Remover.has_value();
  };
  // A use that this build does not compile keeps it, but not from a warning.
  ArrayRef<unsigned> Unseen = F.unseenUsesOf(Decl);
  if (Named.contains(Decl) || !llvm::all_of(V.Reads, IsGone))
    return false;
  // A constant of the file stays, and stays in use: the lanes depend on it.
  if (const APValue *Number =
          Decl->isFileVarDecl() ? Decl->evaluateValue() : nullptr) {
    for (size_t Remover : Removers)
      Drafts[Remover].Planned.Text.Assumptions.insert(
          llvm::formatv("{0} == {1}", Decl->getName(), Number->getInt()));
    return false;
  }
  // The plan of an instantiation that has this branch may replace the use.
  auto WillGo = [&](unsigned Offset) {
    Draft &D = Drafts[*Removers.begin()];
    if (IsGone(Offset))
      return true;
    if (D.Id != Check::BlockLoop || D.Planned.Kind != Region::Form::Loop ||
        !Span{Offset, Offset}.isWithinAny(F.discardedBranches()))
      return false;
    Outstanding[*Removers.begin()].insert(Offset);
    return true;
  };
  bool IsDeletable = llvm::all_of(V.Writes, IsGone) &&
                     llvm::all_of(Unseen, WillGo) && canDelete(Decl, V);
  for (size_t Remover : Removers)
    Together.unionSets(*Removers.begin(), Remover);
  if (!IsDeletable) {
    Abandoned.insert(*Removers.begin());
    return false;
  }
  Deleted[Decl] = *Removers.begin();
  Span Text{F.offsetOf(Decl->getLocation()),
            F.Src.spanOf(Decl->getSourceRange()).value_or(Span()).End};
  Removed[Text.End] = {Text.Begin, *Removers.begin()};
  return true;
}

/// Whether no `*`, `&` or `(` of its declarator stands ahead of its name.
static bool beginsWithName(const VarDecl &Variable) {
  TypeLoc Type = Variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  while (const auto Array = Type.getAs<ArrayTypeLoc>())
    Type = Array.getElementLoc().getUnqualifiedLoc();
  return !isa<PointerType, ReferenceType, MemberPointerType, ParenType,
              AttributedType>(Type.getType());
}

/// The declaration without its deleted variables.
std::optional<Cleanup>
Assembler::cleanupFor(const DeclStmt *Declaration) const {
  std::optional<Span> Whole = F.spanOfStatements(Declaration, Declaration);
  auto IsDeleted = [&](const Decl *D) {
    return Deleted.contains(dyn_cast<VarDecl>(D)) ||
           Parted.contains(dyn_cast<VarDecl>(D));
  };
  if (!Whole || F.text().take_front(Whole->Begin).rtrim().ends_with("(") ||
      F.Src.findDirective(Declaration->getSourceRange()).isValid())
    return std::nullopt;
  if (llvm::all_of(Declaration->decls(), IsDeleted))
    return Cleanup{*Whole, ""};
  std::vector<StringRef> Kept;
  for (const Decl *D : Declaration->decls()) {
    const auto *Declared = dyn_cast<VarDecl>(D);
    std::optional<Span> Text =
        Declared
            ? F.Src.spanOf({Declared->getLocation(), Declared->getEndLoc()})
            : std::nullopt;
    auto Inside = Removed.upper_bound(Text ? Text->Begin : 0);
    if (!Text || !beginsWithName(*Declared) ||
        (!IsDeleted(D) && Inside != Removed.end() &&
         Inside->second.first < Text->End))
      return std::nullopt;
    // Anything else, such as an attribute, lies outside the declarator's range.
    StringRef After = F.text().substr(Text->End).ltrim();
    if (!After.starts_with(",") && !After.starts_with(";"))
      return std::nullopt;
    if (!IsDeleted(D))
      Kept.push_back(F.text().slice(Text->Begin, Text->End));
  }
  return Cleanup{
      {F.offsetOf((*Declaration->decl_begin())->getLocation()), Whole->End - 1},
      llvm::join(Kept, ", ")};
}

std::optional<MovedDeclaration>
Assembler::textToMove(const VarDecl &Decl) const {
  const DeclStmt *Declaration = Variables.find(&Decl)->second.Declaration;
  const std::optional<Span> Whole =
      F.spanOfStatements(Declaration, Declaration);
  if (!Whole || Declaration->isSingleDecl())
    return Whole ? std::optional(MovedDeclaration{*Whole}) : std::nullopt;
  const std::optional<Span> Own =
      F.Src.spanOf({Decl.getLocation(), Decl.getEndLoc()});
  const StringRef Type = F.text().slice(
      Whole->Begin, F.offsetOf((*Declaration->decl_begin())->getLocation()));
  const llvm::StringSet<> InType = F.otherBuilds().wordsBehind(
      Decl.getTypeSourceInfo()->getTypeLoc().getSourceRange());
  auto IsPlain = [&](const auto *Each) {
    const auto *Other = dyn_cast<VarDecl>(Each);
    return Other && Other->getLocation().isFileID() && !Other->hasAttrs() &&
           !InType.contains(Other->getName());
  };
  if (!Own || !llvm::all_of(Declaration->decls(), IsPlain) ||
      Type.find_first_of("\n/(") != StringRef::npos ||
      F.otherBuilds().ofTypeOf(Decl) == Variation::Anything)
    return std::nullopt;
  return MovedDeclaration{*Own, Type.rtrim().str()};
}

/// Names the body's index if anything still uses it, and moves what must move.
bool Assembler::finishLoop(Draft &D) {
  LoopText &Loop = D.Planned.Text.Loop;
  for (const VarDecl *Decl : D.Displaced) {
    if (Deleted.contains(Decl))
      continue;
    const std::optional<MovedDeclaration> Text = textToMove(*Decl);
    if (!Text || Named.contains(Decl) || F.declarationsOf(Decl->getName()) > 1)
      return false;
    Loop.Moved.push_back(*Text);
  }
  // What stays behind, such as a `decltype`, cannot name what moves.
  auto IsLeftBehind = [&](unsigned Offset) {
    auto Holds = [&](Span Text) { return Text.contains({Offset, Offset}); };
    return !removerOf(Offset) && !Holds(D.Planned.Extent) &&
           llvm::none_of(Loop.Moved, [&](const MovedDeclaration &Each) {
             return Holds(Each.Text);
           });
  };
  for (const VarDecl *Decl :
       llvm::concat<const VarDecl *const>(D.Displaced, ArrayRef(D.Rebound)))
    if (D.Id == Check::Widen &&
        llvm::any_of(Variables[Decl].Reads, IsLeftBehind))
      return false;
  // The arguments of just some of a macro's expansions may name it.
  if (F.Src.isInDefinition() ||
      llvm::any_of(llvm::concat<const unsigned>(Variables[D.Rebound].Reads,
                                                F.unseenUsesOf(D.Rebound)),
                   [&](unsigned Offset) {
                     return !removerOf(Offset) &&
                            (D.Planned.Extent.contains({Offset, Offset}) ||
                             D.Id == Check::Widen);
                   }))
    Loop.Index += " " + D.Rebound->getNameAsString();
  if (D.Id == Check::Widen && F.declarationsOf(D.Rebound->getName()) > 1)
    return false;
  return llvm::all_of(D.Doomed, [&](const VarDecl *Decl) {
    return Deleted.contains(Decl) || Variables[Decl].Reads.empty();
  });
}

std::vector<Plan> Assembler::assemble() {
  // A variable is declared before those that use it.
  for (const auto &[Decl, V] : llvm::reverse(Variables))
    sweep(Decl, V);
  for (const auto &[Index, D] : llvm::enumerate(Drafts))
    for (const VarDecl *Decl : D.Displaced)
      if (!Deleted.contains(Decl) &&
          !Variables[Decl].Declaration->isSingleDecl())
        Parted[Decl] = Index;
  std::map<size_t, std::set<Cleanup>> Cleanups;
  llvm::DenseMap<const DeclStmt *, size_t> Owners;
  for (const auto &[Decl, Remover] :
       llvm::concat<std::pair<const VarDecl *, size_t>>(Deleted, Parted)) {
    const DeclStmt *Declaration = Variables[Decl].Declaration;
    Together.unionSets(Owners.try_emplace(Declaration, Remover).first->second,
                       Remover);
    if (std::optional<Cleanup> Tidy = cleanupFor(Declaration))
      Cleanups[Remover].insert(*Tidy);
    else
      Abandoned.insert(Remover);
  }

  auto Order = llvm::to_vector(llvm::seq(Drafts.size()));
  llvm::stable_sort(Order, [&](size_t A, size_t B) {
    return Drafts[A].Planned.Extent.Begin < Drafts[B].Planned.Extent.Begin;
  });
  for (size_t Reach = 0, Previous = 0; size_t Index : Order) {
    Span Extent = Drafts[Index].Planned.Extent;
    if (Extent.Begin < Reach)
      Together.unionSets(Previous, Index);
    Reach = std::max<size_t>(Reach, Extent.End);
    Previous = Index;
  }

  llvm::MapVector<size_t, Plan> Plans;
  for (size_t Index : Order) {
    Draft &D = Drafts[Index];
    if (D.Rebound && !finishLoop(D))
      Abandoned.insert(Index);
    Plan &Joined = Plans[Together.getLeaderValue(Index)];
    if (Joined.Regions.empty())
      Joined = {.Id = D.Id,
                .Offset =
                    D.Planned.Operands.front().Text.Uses.front().Handle.Begin,
                .IsInDefinition = F.Src.isInDefinition()};
    if (D.Planned.Kind != Region::Form::Copy)
      D.Planned.Text.Numbers = F.assumedNumbers();
    if (!D.Planned.Text.Numbers.empty())
      D.Planned.Numbers = Safety::Guarded;
    Joined.Regions.push_back(D.Planned);
    Joined.Outstanding.merge(Outstanding[Index]);
    Cleanups[Index].insert(D.Cleanups.begin(), D.Cleanups.end());
    for (const Cleanup &Tidy : Cleanups[Index])
      if (!llvm::is_contained(Joined.Cleanups, Tidy))
        Joined.Cleanups.push_back(Tidy);
  }
  for (size_t Index : Abandoned)
    Plans[Together.getLeaderValue(Index)].Regions.clear();

  std::vector<Plan> Result;
  for (Plan &Each : llvm::make_second_range(Plans))
    if (!Each.Regions.empty())
      Result.push_back(std::move(Each));
  return Result;
}

std::vector<Plan> Capture::assemble(std::vector<Draft> Drafts) {
  return Drafts.empty() ? std::vector<Plan>()
                        : Assembler(F, std::move(Drafts)).assemble();
}

} // namespace cuda_vectorize
