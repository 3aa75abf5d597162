// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Looks for one run in which a cast gets a misaligned pointer.
///
/// Failing to prove alignment is no reason to warn. A warning needs a witness:
/// a caller for each function, and a value for each thread index, loop counter
/// and input, under which the pointer is certainly misaligned.

#include "cuda-vectorize/Program/MisalignedCast.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuda_vectorize {

using namespace flow;

/// How many nodes the search may evaluate for one cast, in all its
/// instantiations together.
static constexpr unsigned MaxSteps = 20000;
static constexpr size_t MaxDepth = 64;

namespace {

/// A value in one run, and how it came about.
struct Witness {
  Value Known;
  std::vector<const Remark *> Trail;
};

class Search {
public:
  explicit Search(const ProgramFacts &Facts)
      : Solved(Facts.solution()), Uses(Facts.uses()) {}

  std::optional<Finding> run(const VectorCast &Next, unsigned Budget);

private:
  struct Choice {
    Key About;
    size_t Taken;
    size_t Count;
  };

  /// Makes each choice once in a run, so that `n - n % 4` sees one `n`.
  size_t choose(Key About, size_t Count);
  bool nextRun();
  Witness evaluate(const Term &Expression);
  Witness evaluateNode(Key Id);
  Witness evaluateParameter(Key Id, const Node &Entry);
  Witness evaluateVariable(Key Id);
  llvm::ArrayRef<const Flow *> liveFlowsOf(Key Id);
  Witness follow(const Flow &Source);
  Witness vary(Key Id, const Remark *Why, int64_t Even);
  Witness inAnyRun(const Term &Expression) const;
  Finding report(const Witness &Found, uint64_t Bytes) const;

  const Solution &Solved;
  const PointerUses &Uses;
  llvm::DenseMap<Key, std::vector<const Flow *>> LiveFlows;

  const VectorCast *Cast = nullptr;
  std::vector<Choice> Choices;
  /// The calls whose results are being evaluated, by callee.
  std::map<Key, Key> ActiveCalls;
  /// The call chosen for each other function in this run.
  std::map<Key, Key> Callers;
  std::vector<Key> Stack;
  /// The first value of a loop counter, while its second is evaluated.
  std::map<Key, Witness> FirstValues;
  bool HasVaried = false;
  unsigned StepsLeft = 0;
};

} // namespace

static bool isParameter(Key Id, const Node &Entry) {
  return Entry.Function && Entry.Function != Id;
}

size_t Search::choose(Key About, size_t Count) {
  for (const Choice &Made : Choices)
    if (Made.About == About)
      return Made.Taken % Count;
  Choices.push_back({About, 0, Count});
  return 0;
}

bool Search::nextRun() {
  while (!Choices.empty() && ++Choices.back().Taken == Choices.back().Count)
    Choices.pop_back();
  return !Choices.empty() && StepsLeft > 0;
}

/// The stores to a variable, or the arguments for a parameter.
llvm::ArrayRef<const Flow *> Search::liveFlowsOf(Key Id) {
  auto [It, IsNew] = LiveFlows.try_emplace(Id);
  if (!IsNew)
    return It->second;
  bool IsArgument = isParameter(Id, *Solved.graph().find(Id));
  for (const Flow *Each : Solved.flowsOf(Id))
    if (IsArgument
            ? Each->Call && !Uses.DeadCalls.contains(Each->Call)
            : Each->Value.Op != Term::Null && Solved.evaluate(Each->Value))
      It->second.push_back(Each);
  return It->second;
}

Witness Search::inAnyRun(const Term &Expression) const {
  return {Solved.evaluate(Expression).value_or(Value())};
}

Witness Search::evaluate(const Term &Expression) {
  if (Expression.Op == Term::Node)
    return evaluateNode(Expression.Number);
  if (Expression.Op == Term::Either || Expression.Op == Term::Missing)
    return inAnyRun(Expression);

  if (Expression.Op == Term::Owned)
    return evaluate(Expression.Operands[0]);
  if (Expression.Op == Term::Returned) {
    const Term &Result = Expression.Operands[0];
    llvm::SaveAndRestore Inside(ActiveCalls[Result.Number], Expression.Number);
    return evaluate(Result);
  }

  std::vector<const Remark *> Trail;
  bool IsHopeless = false;
  MaybeValue Result = apply(Expression, [&](const Term &Operand) {
    Witness Part = IsHopeless ? Witness() : evaluate(Operand);
    // No choice of an offset makes up for a pointer that is unknown.
    IsHopeless = Expression.Op == Term::Offset &&
                 Part.Known.Bits.modulus() < Cast->Alignment;
    // An aligned offset is not part of the story.
    if (Part.Known.Sites || Part.Known.Bits.remainder() % Cast->Alignment)
      llvm::append_range(Trail, Part.Trail);
    return Part.Known;
  });
  return {Result.value_or(Value()), std::move(Trail)};
}

Witness Search::follow(const Flow &Source) {
  Witness Found = evaluate(Source.Value);
  if (!Source.Why.Format.empty())
    Found.Trail.insert(Found.Trail.begin(), &Source.Why);
  return Found;
}

Witness Search::vary(Key Id, const Remark *Why, int64_t Even) {
  if (choose(Id, 2) == 0)
    return {Value::constant(Even)};
  HasVaried = true;
  Witness Odd{Value::constant(Even + 1)};
  if (Why)
    Odd.Trail.push_back(Why);
  return Odd;
}

Witness Search::evaluateNode(Key Id) {
  if (auto First = FirstValues.find(Id); First != FirstValues.end())
    return First->second;
  const Node *Entry = Solved.graph().find(Id);
  if (!Entry || Entry->IsTested || StepsLeft == 0 || Stack.size() == MaxDepth ||
      llvm::is_contained(Stack, Id))
    return {};
  --StepsLeft;
  Stack.push_back(Id);
  Witness Found = isParameter(Id, *Entry) ? evaluateParameter(Id, *Entry)
                                          : evaluateVariable(Id);
  Stack.pop_back();
  return Found;
}

Witness Search::evaluateParameter(Key Id, const Node &Entry) {
  llvm::ArrayRef<const Flow *> Arguments = liveFlowsOf(Id);
  if (Arguments.empty())
    return {};
  // All the parameters of a function take their values from one call.
  Key Call = ActiveCalls[Entry.Function];
  if (!Call)
    Call = Callers
               .try_emplace(
                   Entry.Function,
                   Arguments[choose(Entry.Function, Arguments.size())]->Call)
               .first->second;
  const auto *Passed = llvm::find_if(
      Arguments, [&](const Flow *Each) { return Each->Call == Call; });
  return Passed == Arguments.end() ? Witness() : follow(**Passed);
}

// The graph does not say which of several stores a use sees, so only a single
// store is followed, or a loop counter's first two values.
Witness Search::evaluateVariable(Key Id) {
  llvm::ArrayRef<const Flow *> Stores = liveFlowsOf(Id);
  if (Stores.size() == 1 && Stores[0]->Value.Op == Term::Varying)
    return vary(Id, &Stores[0]->Why, Stores[0]->Value.Number);
  if (Uses.Inputs.contains(Id) &&
      !Solved.graph().Marks.contains(facetOf(Id, Facet::Defined)))
    return vary(Id, nullptr, Congruence::MaxModulus);
  if (Stores.size() == 1)
    return follow(*Stores[0]);
  if (Stores.size() != 2 || Stores[0]->IsLoopStep || !Stores[1]->IsLoopStep)
    return inAnyRun(Term::node(Id));

  Witness First = follow(*Stores[0]);
  if (choose(Id, 2) == 0)
    return First;
  HasVaried = true;
  FirstValues[Id] = std::move(First);
  Witness Second = follow(*Stores[1]);
  FirstValues.erase(Id);
  return Second;
}

Finding Search::report(const Witness &Found, uint64_t Bytes) const {
  const Graph &Flows = Solved.graph();
  Finding Fault{.Id = Check::MisalignedCast,
                .Where = Flows.locate(Cast->Where),
                .Function = Cast->Function};
  Fault.Message = llvm::formatv(
      "'{0}' needs {1}-byte alignment, but this pointer {2} off by {3} byte{4}",
      Cast->Type, Cast->Alignment, HasVaried ? "can be" : "is", Bytes,
      Bytes == 1 ? "" : "s");
  for (const Remark *Each : Found.Trail)
    if (Note Step = Flows.describe(*Each);
        Each->Where.File && !llvm::is_contained(Fault.Notes, Step))
      Fault.Notes.push_back(std::move(Step));
  return Fault;
}

std::optional<Finding> Search::run(const VectorCast &Next, unsigned Budget) {
  Cast = &Next;
  StepsLeft = Budget;
  Choices.clear();
  if (inAnyRun(Cast->Pointer).Known.Bits.alignment() >= Cast->Alignment)
    return std::nullopt;
  do {
    Callers.clear();
    HasVaried = false;
    Witness Found = evaluate(Cast->Pointer);
    if (Found.Known.Bits.modulus() < Cast->Alignment)
      continue;
    if (uint64_t Bytes = Found.Known.Bits.remainder() % Cast->Alignment)
      return report(Found, Bytes);
  } while (nextRun());
  return std::nullopt;
}

std::vector<Finding> findMisalignedCasts(const ProgramFacts &Facts) {
  // The instantiations of a template share one warning.
  std::map<Location, Finding> ByPlace;
  std::map<Place, unsigned> Instantiations;
  for (const VectorCast &Each : Facts.uses().Casts)
    ++Instantiations[Each.Where];
  Search Runs(Facts);
  for (const VectorCast &Each : Facts.uses().Casts) {
    std::optional<Finding> Fault =
        Runs.run(Each, MaxSteps / Instantiations[Each.Where]);
    if (!Fault)
      continue;
    auto [It, IsNew] = ByPlace.try_emplace(Fault->Where, *Fault);
    if (!IsNew && Fault->Message < It->second.Message)
      It->second = std::move(*Fault);
  }
  std::vector<Finding> Faults;
  llvm::append_range(Faults, llvm::make_second_range(ByPlace));
  return Faults;
}

} // namespace cuda_vectorize
