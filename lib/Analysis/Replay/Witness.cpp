// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Tells how a replay came by a value.

#include "cuda-vectorize/Analysis/Replay.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuda_vectorize::replay {

static constexpr size_t MostNotes = 8;

StepId State::strip(StepId Id) const {
  while (Steps[Id].Operator == clang::BO_Comma && Steps[Id].Left &&
         Steps[Steps[Id].Left].Number == Steps[Id].Number)
    Id = Steps[Id].Left;
  return Id;
}

std::vector<Note>
State::trail(StepId Id, llvm::function_ref<bool(const Step &)> Matters) const {
  std::vector<Note> Notes;
  llvm::DenseSet<StepId> Passed{0};
  for (std::vector<StepId> Pending{Id};
       !Pending.empty() && Notes.size() < MostNotes;) {
    const StepId Next = Pending.back();
    Pending.pop_back();
    const Step &Made = Steps[Next];
    if (!Passed.insert(Next).second || !Matters(Made))
      continue;
    Pending.insert(Pending.end(), {Made.Right, Made.Left});
    if (!Made.Why || Made.Operator != clang::BO_Comma)
      continue;
    Note Told{Made.Why->Where.locate(), Made.Why->Text};
    const std::string Number = std::to_string(Made.Number.value_or(0));
    const bool IsInput =
        (Made.Traits & Step::HasInput) && Steps[Made.Left].Left == 0;
    if (IsInput)
      Told.Message += " can be " + Number;
    else if (Made.Number && !Made.IsPointer &&
             !llvm::StringRef(Told.Message).ends_with("'" + Number + "'"))
      Told.Message += ", which is " + Number;
    if (!llvm::is_contained(Notes, Told))
      Notes.push_back(std::move(Told));
  }
  return Notes;
}

std::string State::describeThread() const {
  auto Spell = [&](Axis First) -> std::string {
    const int64_t *Index = Running->data() + First;
    if (Index[1] == 0 && Index[2] == 0)
      return std::to_string(Index[0]);
    return llvm::formatv("({0}, {1}, {2})", Index[0], Index[1], Index[2]);
  };
  return "thread " + Spell(ThreadIdx) + " of block " + Spell(BlockIdx);
}

} // namespace cuda_vectorize::replay
