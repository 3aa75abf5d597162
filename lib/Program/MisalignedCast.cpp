// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Failing to prove alignment is no reason to warn. A warning needs a replayed
/// access at a wrong offset, or in a variable that is declared with too little.

#include "MisalignedCast.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cuda_vectorize {

using namespace replay;

static Finding faultAt(const Cast &Via, const std::string &Cause) {
  return {.Id = Check::MisalignedCast,
          .Where = Via.Where.locate(),
          .Function = Via.Function,
          .Message = formatv("'{0}' needs {1}-byte alignment, but {2}",
                             Via.Type, Via.Alignment, Cause)};
}

static Note declaredHere(const Storage &Declaration) {
  return {Declaration.Where.locate(),
          Declaration.Name.empty()
              ? "the temporary is made here"
              : formatv("'{0}' is declared here", Declaration.Name).str()};
}

/// Whatever an unknown pointer is, it cannot suit two offsets that differ.
bool MisalignedCasts::strays(const State &Now, const Access &Use,
                             unsigned Alignment) {
  const llvm::KnownBits Low = Use.Address.Bits.trunc(llvm::Log2_32(Alignment));
  if (!Low.isConstant())
    return false;
  const uint64_t Offset = Low.getConstant().getZExtValue();
  std::set<uint64_t> &Seen =
      Offsets[{Use.Address.Via, Now.CallPath, Use.Address.Object}];
  Seen.insert(Offset);
  return Seen.size() > 1 && Offset != 0;
}

static Finding describeOffset(const State &Now, const Access &Use,
                              unsigned Alignment) {
  const llvm::KnownBits Low = Use.Address.Bits.trunc(llvm::Log2_32(Alignment));
  const uint64_t Bytes = Low.One.getZExtValue();
  bool Varies = false, HasInput = false;
  std::vector<Note> Trail = Now.trail(Use.Address.Made, [&](const Step &Made) {
    // An aligned offset is not part of the story.
    if (!Made.IsPointer && Made.TrailingZeros >= Low.getBitWidth())
      return false;
    Varies |= !Made.IsPointer && (Made.Traits & Step::Varies);
    HasInput |= !Made.IsPointer && (Made.Traits & Step::HasInput);
    return true;
  });
  Finding Fault =
      faultAt(*Use.Address.Via,
              formatv("this pointer {0} off by {1} byte{2}",
                      Varies || HasInput || !Low.isConstant() ? "can be" : "is",
                      Bytes, Bytes == 1 ? "" : "s"));
  Fault.Notes = std::move(Trail);
  if (const Storage *Declaration = Now.Objects[Use.Address.Object].Declaration)
    Fault.Notes.push_back(declaredHere(*Declaration));
  if (Varies && *Now.Running != Thread())
    Fault.Notes.push_back(
        {Now.Launch ? Now.Launch->Where.locate() : Fault.Where,
         "as in " + Now.describeThread() +
             (Now.Launch ? " of this launch" : "")});
  return Fault;
}

void MisalignedCasts::access(const State &Now, const Access &Use) {
  const Value &Address = Use.Address;
  if (!Address.Via || Address.IsSuspect || Use.Reached == Trust::Doubtful)
    return;
  const unsigned Alignment = std::min(Use.Alignment, Address.Via->Alignment);
  const Object &Target = Now.Objects[Address.Object];
  if (Target.Declaration && Target.Alignment < Alignment) {
    const Storage &Declaration = *Target.Declaration;
    // The variables of one declaration share its specifiers.
    Shortfall &Known =
        Shortfalls[Declaration.Specifiers.value_or(Declaration.Where).locate()];
    if (!Known.Declaration)
      Known.Declaration = &Declaration;
    const Cast *&Widest = Known.Casts[Address.Via->Where.locate()];
    if (!Widest || Widest->Alignment < Address.Via->Alignment)
      Widest = Address.Via;
  }

  // An unknown thread may be one that no launch has.
  if (!Now.Running || Use.Reached == Trust::Excused || Alignment == 1)
    return;
  // Of an allocation that is less aligned, only its own share is known.
  const unsigned Tested =
      Target.Declaration ? Alignment : std::min(Alignment, Target.Alignment);
  if (Target.What == Object::Foreign
          ? !strays(Now, Use, Tested)
          : Address.Bits.One.getZExtValue() % Tested == 0)
    return;
  if (Location Where = Address.Via->Where.locate(); !Faults.contains(Where))
    Faults[Where] = describeOffset(Now, Use, Tested);
}

static Finding describeShortfall(const Storage &Declaration, const Cast &Via) {
  const std::string Name =
      Declaration.Name.empty() ? "a temporary" : "'" + Declaration.Name + "'";
  Finding Fault = faultAt(Via, formatv("{0} is only sure to have {1}", Name,
                                       Declaration.Alignment));
  Fault.Notes.push_back(declaredHere(Declaration));
  if (!Declaration.Specifiers) {
    Fault.Notes.back().Message +=
        formatv("; copy it to a variable with alignas({0}), or align its type",
                Via.Alignment);
    return Fault;
  }
  std::string Specifier = formatv("alignas({0})", Via.Alignment);
  Fault.FixTitle = formatv("Add {0} to {1}", Specifier, Name);
  Fault.Notes.back().Message += ", and needs " + Specifier;
  if (!Declaration.GenericType.empty())
    Specifier += " alignas(" + Declaration.GenericType + ")";
  Fault.Edits.push_back({Declaration.Specifiers->locate(), 0, Specifier + " "});
  Fault.Promised.SameCode = true;
  return Fault;
}

static Finding describeOpenCast(const flow::VectorCast &Open,
                                const flow::Solution &Solved) {
  Finding Remark{.Id = Check::MisalignedCast,
                 .Level = Finding::Kind::Remark,
                 .Where = Solved.graph().locate(Open.Where),
                 .Function = Open.Function,
                 .Message =
                     formatv("'{0}' needs {1}-byte alignment, which is neither "
                             "proved nor refuted here",
                             Open.Type, Open.Alignment),
                 .Notes = Solved.trace(Open.Pointer)};
  for (Note &Each : Remark.Notes)
    if (Each.Where.File.empty())
      Each.Where = Remark.Where;
  if (!Open.GuardedCall.empty())
    Remark.Notes.push_back(
        {Remark.Where, formatv("'{0}' is as wide, and is safe for any pointer",
                               Open.GuardedCall)});
  return Remark;
}

std::vector<Finding>
MisalignedCasts::findings(const ProgramFacts &Facts) const {
  std::vector<Finding> All;
  std::set<Location> Told;
  for (const auto &[Where, Fault] : Faults) {
    All.push_back(Fault);
    Told.insert(Where);
  }
  // One warning to a declaration, at the first of the casts that need most.
  for (const Shortfall &Each : llvm::make_second_range(Shortfalls)) {
    const Cast *Widest = nullptr;
    for (const auto &[Where, Via] : Each.Casts) {
      Told.insert(Where);
      if (!Faults.contains(Where) &&
          (!Widest || Widest->Alignment < Via->Alignment))
        Widest = Via;
    }
    if (Widest)
      All.push_back(describeShortfall(*Each.Declaration, *Widest));
  }
  const flow::Solution &Solved = Facts.solution();
  for (const flow::VectorCast &Each : Facts.uses().Casts) {
    flow::MaybeValue Known = Solved.evaluate(Each.Pointer);
    if ((!Known || Known->Bits.alignment() < Each.Alignment) &&
        Told.insert(Solved.graph().locate(Each.Where)).second)
      All.push_back(describeOpenCast(Each, Solved));
  }
  return All;
}

} // namespace cuda_vectorize
