// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Branches, loops and calls.
///
/// Both sides of an unknown condition are tried, and what they agree on is
/// kept. A long loop runs its first iterations and its last.

#include "Machine.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace cuda_vectorize::replay {

/// Two iterations show a loop's step. More run while they are cheap.
static constexpr unsigned FewestIterations = 2, MostIterations = 32;
static constexpr uint64_t CheapLoop = 1500;
/// The time for a function that has no part in any cast or launch.
static constexpr uint64_t HelperTime = 5000;
static constexpr unsigned MaxCallDepth = 48;

void Machine::addGuards(StepId Condition, bool Holds) {
  const Step Test = Now.Steps[Now.strip(Condition)];
  if (Test.Operator == (Holds ? BO_LAnd : BO_LOr)) {
    addGuards(Test.Left, Holds);
    addGuards(Test.Right, Holds);
  } else if (BinaryOperator::isEqualityOp(Test.Operator)) {
    if (Now.Steps[Test.Right].Number == 0)
      addGuards(Test.Left, Holds == (Test.Operator == BO_NE));
  } else if (BinaryOperator::isRelationalOp(Test.Operator) && Test.Why) {
    const BinaryOperatorKind Truth =
        Holds ? Test.Operator
              : BinaryOperator::negateComparisonOp(Test.Operator);
    const bool Ascends = Truth == BO_LT || Truth == BO_LE;
    Now.Guards.push_back({Ascends ? Test.Left : Test.Right,
                          Ascends ? Test.Right : Test.Left,
                          Truth == BO_LT || Truth == BO_GT, Test.Why});
  }
}

Machine::Arm Machine::speculate(Action Side) {
  Undo.emplace_back(Now.Objects.size(), Snapshot());
  const unsigned Inputs = InputsRead;
  const size_t Guards = Now.Guards.size();
  Arm Tried{Side()};
  Tried.Left = std::exchange(Leaving, Exit::None);
  Tried.ReadsInput = ChoosesInputs && InputsRead != Inputs;
  Tried.Changed = std::move(Undo.back().second);
  Undo.pop_back();
  for (auto &[Id, Held] : Tried.Changed)
    std::swap(Held, Memory[Id]);
  Now.Guards.resize(Guards);
  return Tried;
}

void Machine::merge(const Arm &A, const Arm &B, bool IsSuspect) {
  Snapshot Merged;
  for (const auto &[Own, Other] : {std::pair(&A, &B), std::pair(&B, &A)})
    for (const auto &[Id, Held] : Own->Changed) {
      auto [Joined, IsNew] = Merged.try_emplace(Id);
      auto Rival = Other->Changed.find(Id);
      const Cells &Rivals =
          Rival == Other->Changed.end() ? Memory[Id] : Rival->second;
      for (const Cell &Each : IsNew ? ArrayRef(Held) : ArrayRef<Cell>()) {
        const Cell *Same = llvm::find_if(Rivals, [&](const Cell &Candidate) {
          return Candidate.Offset == Each.Offset &&
                 Candidate.Bytes == Each.Bytes;
        });
        Joined->second.push_back(
            {Each.Offset, Each.Bytes,
             join(Each.Held, Same == Rivals.end() ? Value() : Same->Held,
                  IsSuspect)});
      }
    }
  for (auto &[Id, Held] : Merged)
    *modify(Id) = std::move(Held);
}

Value Machine::branch(const Value &Condition, Action Then, Action Else,
                      bool KeepsGuards) {
  if (Leaving != Exit::None)
    return {};
  if (std::optional<int64_t> Truth = Condition.exact()) {
    const size_t Guards = Now.Guards.size();
    addGuards(Condition.Made, *Truth);
    Value Result = *Truth ? Then() : Else();
    if (!KeepsGuards)
      Now.Guards.resize(Guards);
    return Result;
  }

  const Trust Level = Condition.IsSuspect ? Trust::Doubtful : Trust::Assumed;
  SaveAndRestore Inside(InArm, std::max(InArm, Level));
  Arm A = speculate(Then), B = speculate(Else);
  // The run goes on with the side that leaves least, or that takes an input.
  if (std::pair(B.Left, !B.ReadsInput) < std::pair(A.Left, !A.ReadsInput))
    std::swap(A, B);
  Leaving = B.Left == Exit::OutOfTime ? B.Left : A.Left;
  if (A.Left == B.Left &&
      (A.ReadsInput == B.ReadsInput || Condition.IsSuspect)) {
    merge(A, B, Condition.IsSuspect);
    return join(A.Result, B.Result, Condition.IsSuspect);
  }
  for (auto &[Id, Held] : A.Changed)
    *modify(Id) = std::move(Held);
  MayHaveLeftLoop |= B.Left == Exit::Break || B.Left == Exit::Continue;
  if (Condition.IsSuspect && (B.Left == Exit::Halt || !B.Changed.empty()))
    AfterHalt = Trust::Doubtful;
  else if (B.Left != Exit::None && B.Left != Exit::Halt)
    AfterExit = std::max(AfterExit, Level);
  return A.Result;
}

Value Machine::runLogical(const Op &Operation) {
  const Value Left = evaluate(Operation.Operands[0]);
  const bool IsAnd = Operation.Operator == BO_LAnd;
  auto Rest = [&] { return evaluate(Operation.Operands[1]); };
  auto Settled = [&] { return number(!IsAnd); };
  Value Result =
      IsAnd ? branch(Left, Rest, Settled) : branch(Left, Settled, Rest);
  if (Result.exact())
    Result.Made = record({Operation.Operator, Left.Made, Result.Made}, Result);
  return Result;
}

/// Tries the cases from the operand `Label` on.
Value Machine::runSwitch(const Op &Switch, const Value &Tested, size_t Label) {
  const ArrayRef<Op> Parts = Switch.Operands;
  auto RunFrom = [&](const Op *First) {
    SaveAndRestore BreakIsOwn(MayHaveLeftLoop);
    for (const Op &Each : ArrayRef(First, Parts.end()))
      evaluate(Each);
    if (Leaving == Exit::Break)
      Leaving = Exit::None;
    return Value();
  };
  auto Find = [&](size_t From, Op::Kind What) {
    return std::find_if(Parts.begin() + From, Parts.end(),
                        [&](const Op &Each) { return Each.What == What; });
  };
  const Op *Case = Find(Label, Op::Case);
  if (Case == Parts.end())
    return RunFrom(Find(1, Op::Default));
  return branch(
      calculate(BO_EQ, Tested, number(Case->Number)),
      [&] { return RunFrom(Case); },
      [&] { return runSwitch(Switch, Tested, Case - Parts.begin() + 1); });
}

/// Returns whether the loop goes on.
bool Machine::runIteration(const Op &Loop) {
  evaluate(Loop.Operands[Op::Body]);
  if (Leaving == Exit::Continue)
    Leaving = Exit::None;
  evaluate(Loop.Operands[Op::Increment]);
  const bool GoesOn = Leaving == Exit::None;
  if (Leaving == Exit::Break)
    Leaving = Exit::None;
  return GoesOn;
}

/// Forgets what the iterations that were not run may have changed.
void Machine::forgetChanges(const Op &Loop) {
  for (const Op &Variable : Loop.Operands[Op::Changed].Operands) {
    const Value Address = evaluate(Variable.Operands.front());
    // A pointer stays in its object.
    Value Held = load(Address, Variable.Number);
    Held.Bits.resetAll();
    Held.Made = 0;
    store(Address, Variable.Number, Held);
  }
  // What the loop has changed through a pointer, it may change again.
  for (const auto &[Id, Old] : Undo.back().second)
    for (Cell &Each : Memory[Id])
      if (llvm::any_of(Old, [&](const Cell &Earlier) {
            return Earlier.Offset == Each.Offset &&
                   Earlier.Held.Object == Each.Held.Object &&
                   Earlier.Held.Bits != Each.Held.Bits;
          }))
        Each.Held.Bits.resetAll();
}

/// Moves on to the last iteration, given the counters as they were before the
/// two that ran last.
bool Machine::skipIterations(const Op &Loop, ArrayRef<Value> Earlier,
                             ArrayRef<Value> Earliest) {
  struct Counter {
    const Op *Variable;
    Value Held;
    int64_t Step;
  };
  SmallVector<Counter> Counters;
  uint64_t Longest = 1;
  for (auto [Variable, Previous, First] :
       llvm::zip(Loop.Operands[Op::Counters].Operands, Earlier, Earliest)) {
    const Value Held = evaluate(Variable);
    std::optional<int64_t> Step = calculate(BO_Sub, Held, Previous).exact();
    if (!Step || Step != calculate(BO_Sub, Previous, First).exact())
      continue;
    Counters.push_back({&Variable, Held, *Step});
    Longest = std::max(Longest, llvm::AbsoluteValue(*Step));
  }
  forgetChanges(Loop);
  auto HoldsAfter = [&](uint64_t Count) {
    for (const Counter &Each : Counters)
      store(evaluate(Each.Variable->Operands.front()), Each.Variable->Number,
            calculate(BO_Add, Each.Held, number(Count * Each.Step),
                      *Each.Variable));
    return evaluate(Loop.Operands[Op::Condition]).exact().value_or(0) != 0;
  };
  if (Counters.empty() || !HoldsAfter(0))
    return false;
  uint64_t Holds = 0, Fails = 1;
  for (; HoldsAfter(Fails); Fails *= 2)
    if ((Holds = Fails) > INT32_MAX / 2 / Longest)
      return false;
  while (Fails - Holds > 1) {
    const uint64_t Middle = (Holds + Fails) / 2;
    (HoldsAfter(Middle) ? Holds : Fails) = Middle;
  }
  return HoldsAfter(Holds);
}

/// Returns whether every iteration's effect on the counters is accounted for.
bool Machine::iterate(const Op &Loop) {
  const uint64_t Start = Time;
  auto Nothing = [] { return Value(); };
  SmallVector<Value> Earlier, Earliest;
  bool HasSkipped = false, GoesOn = Loop.Number == 0 || runIteration(Loop);
  for (unsigned Count = 0; GoesOn; ++Count) {
    const Value Condition = evaluate(Loop.Operands[Op::Condition]);
    if (Condition.exact() == 0 || Leaving != Exit::None)
      break;
    if (!Condition.exact()) {
      auto Twice = [&] {
        if (runIteration(Loop) && Time - Start < CheapLoop &&
            evaluate(Loop.Operands[Op::Condition]).exact() != 0)
          runIteration(Loop);
        return Value();
      };
      branch(Condition, Twice, Nothing);
      return false;
    }
    if (Count == MostIterations ||
        (Count >= FewestIterations && Time - Start > CheapLoop)) {
      if (std::exchange(HasSkipped, true) ||
          !skipIterations(Loop, Earlier, Earliest))
        return IsWhole = false;
    }
    Earliest = std::exchange(
        Earlier,
        llvm::map_to_vector(Loop.Operands[Op::Counters].Operands,
                            [&](const Op &Each) { return evaluate(Each); }));
    auto Once = [&] {
      GoesOn = runIteration(Loop);
      return Value();
    };
    branch(HasSkipped ? evaluate(Loop.Operands[Op::Condition]) : Condition,
           Once, Nothing);
  }
  return !MayHaveLeftLoop;
}

void Machine::runLoop(const Op &Loop) {
  // A term of its own in each variable shows which values move together.
  for (const Op &Variable : Loop.Operands[Op::Changed].Operands)
    if (const Value Held = evaluate(Variable); Held.Made)
      store(evaluate(Variable.Operands.front()), Variable.Number,
            calculate(BO_Add, Held, number(0, Step::Varies)));
  SaveAndRestore Own(MayHaveLeftLoop, false);
  Undo.emplace_back(Now.Objects.size(), Snapshot());
  if (!iterate(Loop) && Leaving == Exit::None)
    forgetChanges(Loop);
  Snapshot Before = std::move(Undo.back().second);
  Undo.pop_back();
  for (auto &[Id, Held] : Before)
    if (!Undo.empty() && Id < Undo.back().first)
      Undo.back().second.try_emplace(Id, std::move(Held));
}

Value Machine::callUnseen(const Function *Callee, ArrayRef<Value> Arguments) {
  Value Result;
  for (auto [Index, Passed] : llvm::enumerate(Arguments)) {
    const Parameter Use = Callee && Index < Callee->Parameters.size()
                              ? Callee->Parameters[Index]
                              : Parameter{true, true, !Callee};
    Result.IsSuspect |= Passed.IsSuspect || Use.MayTest;
    if (Use.IsAddress)
      report(Passed, Use.Bytes, Use.Alignment);
    if (Use.MayWrite)
      forget(Passed, Use.Bytes);
  }
  return Result;
}

Value Machine::invoke(const Function &Callee, std::vector<Value> Arguments) {
  if (Depth == MaxCallDepth) {
    IsWhole = false;
    return callUnseen(&Callee, Arguments);
  }
  Frame Own{Arguments};
  Own.Slots.resize(Callee.Slots);
  const bool IsHelper = Depth != 0 && !Program.leadsToCast(Callee) &&
                        !Program.leadsToLaunch(Callee) &&
                        Time + HelperTime < Deadline;
  const size_t Guards = Now.Guards.size();
  SaveAndRestore Limit(Deadline, IsHelper ? Time + HelperTime : Deadline);
  SaveAndRestore Inside(Top, &Own);
  SaveAndRestore Deeper(Depth, Depth + 1);
  SaveAndRestore ExitsAreOwn(AfterExit);
  evaluate(*Callee.Body);
  Now.Guards.resize(Guards);
  if (Leaving == Exit::OutOfTime && IsHelper) {
    Leaving = Exit::None;
    IsWhole = false;
    return callUnseen(&Callee, Arguments);
  }
  if (Leaving <= Exit::Return)
    Leaving = Exit::None;
  return Own.Result.value_or(Value());
}

Value Machine::runCall(const Op &Call) {
  const Function *Callee = calleeOf(Call.Operands.front());
  std::vector<Value> Arguments;
  for (const Op &Each : llvm::drop_begin(Call.Operands))
    Arguments.push_back(evaluate(Each));
  if (Leaving != Exit::None)
    return {};
  if (Callee && !Callee->Body && Callee->MayReadInput)
    return readInput(Call.about<Remark>(), Step::HasInput | Step::HasGuess);
  if (!Callee || !Callee->Body)
    return callUnseen(Callee, Arguments);
  SaveAndRestore<uint64_t> Path(Now.CallPath,
                                llvm::hash_combine(Now.CallPath, &Call));
  return invoke(*Callee, std::move(Arguments));
}

Value Machine::runControl(const Op &Operation) {
  auto Operand = [&](size_t Index) {
    return evaluate(Operation.Operands[Index]);
  };
  auto Leave = [&](Exit How) {
    if (Leaving == Exit::None)
      Leaving = How;
    return Value();
  };
  switch (Operation.What) {
  case Op::Logical:
    return runLogical(Operation);
  case Op::If:
    return branch(
        Operand(0), [&] { return Operand(1); }, [&] { return Operand(2); },
        Operation.Number);
  case Op::Switch:
    return runSwitch(Operation, Operand(0), 1);
  case Op::Loop:
    runLoop(Operation);
    return {};
  case Op::Call:
    return runCall(Operation);
  case Op::Launch:
    runLaunch(Operation);
    return {};
  case Op::Return:
    if (const Value Result = Operand(0); Leaving == Exit::None)
      Top->Result = Top->Result
                        ? join(*Top->Result, Result, trust() == Trust::Doubtful)
                        : Result;
    return Leave(Exit::Return);
  case Op::Break:
    return Leave(Exit::Break);
  case Op::Continue:
    return Leave(Exit::Continue);
  case Op::Halt:
    return Leave(Exit::Halt);
  case Op::Omitted:
    AfterHalt = std::max(AfterHalt, Trust::Excused);
    return {};
  default:
    break;
  }
  const size_t Guards = Now.Guards.size();
  Value Last;
  bool IsSuspect = false;
  for (const Op &Each : Operation.Operands)
    IsSuspect |= (Last = evaluate(Each)).IsSuspect;
  if (Operation.What == Op::Block)
    Now.Guards.resize(Guards);
  return Operation.What == Op::Unknown ? Value{.IsSuspect = IsSuspect} : Last;
}

} // namespace cuda_vectorize::replay
