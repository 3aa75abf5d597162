// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs one operation, and keeps the integers and pointers that are in memory.

#include "Machine.h"

using namespace clang;

namespace cuda_vectorize::replay {

/// Odd, and large enough for several warps.
static constexpr int64_t AwkwardInput = 1001;
/// An object with more holds data.
static constexpr size_t MostCells = 256;

Value Machine::readInput(const Remark *Why, uint8_t Traits) {
  ++InputsRead;
  if (!ChoosesInputs || Now.Kernel)
    return {};
  return withRemark(number(AwkwardInput, Traits), Why);
}

Value Machine::create(Object New, const Remark *Why) {
  Value Address{llvm::KnownBits::makeConstant(llvm::APInt(64, 0))};
  Address.Object = Now.Objects.size();
  Address.Made = record({.Why = Why}, Address);
  Now.Objects.push_back(std::move(New));
  Memory.emplace_back();
  return Address;
}

Value Machine::addressOf(const Storage &Declaration) {
  return create({.What = Object::Declared,
                 .Alignment = Declaration.Alignment,
                 .Declaration = &Declaration});
}

Value Machine::global(const Storage &Declaration) {
  const Storage *Shared = &Declaration;
  if (!Declaration.Id.empty() && Declaration.What == Storage::OnHost)
    Shared = GlobalsById.try_emplace(Declaration.Id, Shared).first->second;
  if (auto Known = Globals.find(Shared); Known != Globals.end())
    return Known->second;
  const Value Address = Globals[Shared] = addressOf(*Shared);
  if (Shared->Initializer &&
      (Shared->What == Storage::Constant || (StartsAtMain && !Now.Kernel)))
    invoke(*Shared->Initializer, {Address});
  return Address;
}

// What other threads may write is unknown to a thread.
bool Machine::isReadable(ObjectId Id) const {
  const Storage *Declaration = Now.Objects[Id].Declaration;
  if (!Now.Kernel)
    return Id != 0;
  return Declaration && (Declaration->What == Storage::Automatic ||
                         Declaration->What == Storage::Constant);
}

Machine::Cells *Machine::modify(ObjectId Id) {
  if (!isReadable(Id) || (Now.Kernel && Id < Now.FirstObject))
    return nullptr;
  if (!Undo.empty() && Id < Undo.back().first)
    Undo.back().second.try_emplace(Id, Memory[Id]);
  return &Memory[Id];
}

Value Machine::load(const Value &Address, int64_t Bytes) const {
  if (isReadable(Address.Object))
    for (const Cell &Each : Memory[Address.Object])
      if (Each.Offset == Address.exact() && Each.Bytes == Bytes)
        return Each.Held;
  return {};
}

void Machine::forget(const Value &Address, int64_t Bytes) {
  Cells *Held =
      Memory[Address.Object].empty() ? nullptr : modify(Address.Object);
  if (!Held)
    return;
  const std::optional<int64_t> Begin = Address.exact();
  llvm::erase_if(*Held, [&](const Cell &Each) {
    return !Begin || (Each.Offset + Each.Bytes > *Begin &&
                      (Bytes == 0 || Each.Offset - Bytes < *Begin));
  });
}

void Machine::store(const Value &Address, int64_t Bytes, const Value &New) {
  forget(Address, Bytes);
  if (!Address.exact() ||
      (!New.Object && New.Bits.isUnknown() && !New.IsSuspect))
    return;
  if (Cells *Held = modify(Address.Object); Held && Held->size() < MostCells)
    Held->push_back({*Address.exact(), Bytes, New});
}

void Machine::copy(const Value &To, const Value &From, int64_t Bytes) {
  Cells Moved;
  if (isReadable(From.Object) && From.exact() && To.exact())
    for (const Cell &Each : Memory[From.Object])
      if (int64_t Offset = Each.Offset - *From.exact();
          Offset >= 0 && Offset <= Bytes - Each.Bytes)
        Moved.push_back({*To.exact() + Offset, Each.Bytes, Each.Held});
  forget(To, Bytes);
  if (Cells *Held = Moved.empty() ? nullptr : modify(To.Object))
    llvm::append_range(*Held, Moved);
}

void Machine::report(const Value &Address, int64_t Bytes, unsigned Alignment) {
  if (!Now.Kernel || !Address.Object || Address.IsInside ||
      Leaving != Exit::None)
    return;
  const Storage *Declaration = Now.Objects[Address.Object].Declaration;
  if (!Address.Via && Declaration && Declaration->What != Storage::OnDevice)
    return;
  for (Observer *Each : Observers)
    Each->access(Now, {Address, Bytes, Alignment, trust()});
}

Value Machine::evaluateAccess(const Op &Operation) {
  const int64_t Bytes = Operation.Number;
  const bool HasSource = Operation.Operands.size() == 2;
  const Value Source = HasSource ? evaluate(Operation.Operands[1]) : Value();
  Value Address = evaluate(Operation.Operands[0]);
  if (Operation.What == Op::Copy)
    report(Source, Bytes, Operation.Alignment);
  report(Address, Bytes, Operation.Alignment);
  if (Operation.What == Op::Load)
    return convert(load(Address, Bytes), Operation);
  if (Operation.What == Op::Store)
    store(Address, Bytes, Source);
  else if (Operation.What == Op::Copy)
    copy(Address, Source, Bytes);
  else
    Address.IsInside = Address.Via;
  return Address;
}

Value Machine::evaluate(const Op &Operation) {
  if (Leaving == Exit::None && ++Time > Deadline)
    Leaving = Exit::OutOfTime;
  if (Leaving != Exit::None)
    return {};
  auto Operand = [&](size_t Index) {
    return evaluate(Operation.Operands[Index]);
  };
  switch (Operation.What) {
  case Op::Constant:
    return number(Operation.Number);
  case Op::Geometry:
    return Now.Kernel ? Now.Geometry[Operation.Number] : Value();
  case Op::Input:
    return readInput(Operation.about<Remark>(), Step::HasInput);
  case Op::Slot:
    return Top->Slots[Operation.Number];
  case Op::Bind:
    return Top->Slots[Operation.Number] = Operand(0);
  case Op::Declare:
    return addressOf(*Operation.about<Storage>());
  case Op::Global:
    return global(*Operation.about<Storage>());
  case Op::Code:
    return create({.What = Object::Code,
                   .Alignment = 1,
                   .Callee = Operation.about<Function>()});
  case Op::Allocate:
    if (Value Held = Operation.Operands.size() == 2 ? Operand(1) : Value();
        Held.Object)
      return Held;
    return create({Object::Allocated, Operation.Alignment, Operand(0)},
                  Operation.about<Remark>());
  case Op::Load:
  case Op::Store:
  case Op::Copy:
  case Op::Enter:
    return evaluateAccess(Operation);
  case Op::View: {
    Value Pointer = Operand(0);
    Pointer.Via = Operation.about<Cast>();
    Pointer.IsInside = false;
    return Pointer;
  }
  case Op::Convert:
    return convert(Operand(0), Operation);
  case Op::Arithmetic:
  case Op::Choose: {
    const Value Left = Operand(0), Right = Operand(1);
    Value Result = calculate(Operation.Operator, Left, Right, Operation);
    if (Operation.What == Op::Arithmetic)
      return Result;
    return !Result.exact()   ? join(Left, Right, Result.IsSuspect)
           : *Result.exact() ? Left
                             : Right;
  }
  case Op::Assume:
    if (const Op &Variable = Operation.Operands.front(); !Operand(0).exact())
      store(evaluate(Variable.Operands.front()), Variable.Number, Operand(1));
    return {};
  case Op::Noted:
    return withRemark(Operand(0), Operation.about<Remark>());
  default:
    return runControl(Operation);
  }
}

} // namespace cuda_vectorize::replay
