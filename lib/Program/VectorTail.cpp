// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// An overrun is an access that a replayed thread makes. A dropped remainder is
/// a bound that leaves out bytes which nothing else in the run is seen to
/// reach.

#include "VectorTail.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cuda_vectorize {

using namespace replay;

/// A larger record is no vector.
static constexpr int64_t WidestVector = 64;
static constexpr int64_t MostThreadsInBlock = 1024;

static std::optional<int64_t> sizeOf(const Object &Target) {
  return Target.Declaration ? Target.Declaration->Size : Target.Size.exact();
}

static std::string counted(int64_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

static bool isGuessed(const State &Now, StepId Id) {
  return Now.Steps[Id].Traits & Step::HasGuess;
}

static Finding faultAt(const State &Now, const Cast &Via, const Bound *Limit,
                       std::string Message) {
  Finding Fault{.Id = Check::VectorTail,
                .Where = Via.Where.locate(),
                .Function = Via.Function,
                .Message = std::move(Message)};
  if (!Limit)
    return Fault;
  if (const Remark *Test = Limit->Test->Why)
    Fault.Notes.push_back({Test->Where.locate(), "the bound is " + Test->Text});
  else
    Fault.Notes.push_back(
        {Now.Launch->Where.locate(), "the bound is the size of this block"});
  llvm::append_range(Fault.Notes,
                     Now.trail(Limit->CountMade, [&](const Step &Made) {
                       return !Made.IsPointer;
                     }));
  return Fault;
}

/// Whether the buffer was made large enough for the last vector on purpose.
static bool isPadded(const State &Now, const Object &Target, int64_t End) {
  std::optional<int64_t> Size = sizeOf(Target);
  return Size == End ||
         (Size > End && (Now.Steps[Target.Size.Made].Traits & Step::HasSum));
}

void VectorTails::noteOverrun(const State &Now, const Access &Use,
                              ArrayRef<Bound> Bounds) {
  const Cast &Via = *Use.Address.Via;
  const Object &Target = Now.Objects[Use.Address.Object];
  const int64_t Begin = *Use.Address.exact(), End = Begin + Via.Size;
  const std::optional<int64_t> Size = sizeOf(Target);
  const bool Leaves = Size && End > *Size && !isGuessed(Now, Target.Size.Made);
  // The end of a row may be padding, so only the buffer's end counts for rows.
  const Bound *Passed = llvm::find_if(Bounds, [&](const Bound &Each) {
    return Each.AdmitsPartial && Each.Index + Each.Lanes > Each.Count &&
           (Leaves || (!Each.HasRows && !isPadded(Now, Target, End)));
  });
  Overrun Found;
  if (Passed != Bounds.end()) {
    Found = {
        faultAt(Now, Via, Passed,
                formatv("this '{0}' can reach {1} past the bound of {2}",
                        Via.Type,
                        counted(Passed->Index + Passed->Lanes - Passed->Count,
                                "element"),
                        Passed->Count)),
        Leaves ? std::nullopt : std::optional(Passed->Count),
        static_cast<StepId>(Now.Steps.size())};
  } else {
    // A bound that is the buffer's length, but does not hold this access.
    const Bound *Meant = llvm::find_if(Bounds, [&](const Bound &Each) {
      return Each.Count * Via.ElementSize == Size;
    });
    if (!Leaves || (Begin >= *Size && Meant == Bounds.end()))
      return;
    Found.Fault = faultAt(
        Now, Via, Meant == Bounds.end() ? nullptr : Meant,
        formatv("this '{0}' can reach {1} past the end of a buffer of {2}",
                Via.Type, counted(End - *Size, "byte"), *Size));
    llvm::append_range(Found.Fault.Notes,
                       Now.trail(Use.Address.Made, [](const Step &Made) {
                         return Made.IsPointer && !Made.Left;
                       }));
  }
  if (Now.Launch)
    Found.Fault.Notes.push_back(
        {Now.Launch->Where.locate(),
         "as in " + Now.describeThread() + " of this launch"});
  Suspected.push_back(std::move(Found));
}

void VectorTails::noteRemainder(const State &Now, const Access &Use,
                                const Bound &Limit) {
  const Cast &Via = *Use.Address.Via;
  const ObjectId Id = Use.Address.Object;
  const int64_t Ahead = Limit.Count - Limit.Index, Left = Ahead % Limit.Lanes;
  const int64_t Begin = *Use.Address.exact() + Ahead / Limit.Lanes * Via.Size;
  const int64_t End = Begin + Left * Via.Size / Limit.Lanes;
  if (!Limit.OmitsPartial || Left <= 0 || Id >= Now.FirstObject ||
      End > sizeOf(Now.Objects[Id]).value_or(End) ||
      llvm::any_of(Remainders, [&](const Remainder &Each) {
        return Each.Launch == Launches && Each.Object == Id;
      }))
    return;
  Finding Fault = faultAt(
      Now, Via, &Limit,
      formatv("this '{0}' takes {1} elements at a time, and nothing handles "
              "the last {2} of {3}",
              Via.Type, Limit.Lanes, Left, Limit.Count));
  Remainders.push_back({std::move(Fault), Now.Kernel->Where.locate(), Launches,
                        Id, Begin, End, Via.Size, Limit.Count, Limit.Lanes});
}

void VectorTails::noteEdge(const State &Now, const Bound &Limit) {
  SmallVector<unsigned> Axes;
  for (auto [Axis, Slope] : llvm::enumerate(Limit.Slopes))
    if (Slope > 0)
      Axes.push_back(Axis);
  if (Axes.empty() || Limit.Room < 0)
    return;
  llvm::stable_sort(Axes, [&](unsigned A, unsigned B) {
    return Limit.Slopes[A] > Limit.Slopes[B];
  });
  auto Advance = [&](int64_t Room) {
    Thread Next{};
    for (unsigned Axis : Axes) {
      const int64_t Extent = Now.Geometry[BlockDim + Axis].exact().value_or(
          Axis < BlockIdx ? MostThreadsInBlock : INT32_MAX);
      Next[Axis] = std::min(Room / Limit.Slopes[Axis], Extent - 1);
      Room -= Next[Axis] * Limit.Slopes[Axis];
    }
    return Next;
  };
  // A later iteration replaces an earlier one.
  Edges[Limit.Test->Why] = {Advance(Limit.Room),
                            Advance(Limit.Room + Limit.Slopes[Axes.back()])};
}

void VectorTails::access(const State &Now, const Access &Use) {
  const Value &Address = Use.Address;
  const Storage *Declaration = Now.Objects[Address.Object].Declaration;
  if (!Now.Running || (Declaration && Declaration->What != Storage::OnDevice))
    return;
  Traffic &Seen = Touched[{Launches, Address.Object}];
  if (!Address.exact()) {
    Seen.HasUnknownOffset = true;
    return;
  }
  Seen.Lowest = std::min(Seen.Lowest, *Address.exact());
  Seen.Offsets[Use.Bytes].insert(*Address.exact());

  // A misaligned access faults before it can pass anything.
  const Cast *Via = Address.Via;
  if (!Via || Use.Bytes != Via->Size || Via->Size <= Via->ElementSize ||
      Via->Size > WidestVector || Use.Reached != Trust::Certain ||
      *Address.exact() % Via->Alignment != 0 || isGuessed(Now, Address.Made))
    return;
  std::vector<Bound> Bounds = findBounds(Now, Use);
  llvm::erase_if(Bounds, [&](const Bound &Each) {
    return isGuessed(Now, Each.CountMade);
  });
  if (!Overruns.contains(Now.Kernel->Where.locate()))
    noteOverrun(Now, Use, Bounds);
  if (*Now.Running == Thread())
    for (const Bound &Each : Bounds) {
      noteRemainder(Now, Use, Each);
      noteEdge(Now, Each);
    }
}

/// Whether `Made` is the remainder of `Count` in vectors, or in whole blocks of
/// them.
static bool isRemainder(const State &Now, const Step &Made, int64_t Count,
                        int64_t Lanes) {
  const std::optional<int64_t> By = Now.Steps[Made.Right].Number;
  return By > 0 && Now.Steps[Made.Left].Number == Count &&
         (Made.Operator == BO_Rem   ? *By % Lanes == 0
          : Made.Operator == BO_And ? *By % Lanes == Lanes - 1
                                    : false);
}

/// Whether `Made` is the index or the byte at which that remainder starts.
static bool isStartOfRemainder(const State &Now, const Step &Made,
                               int64_t Count, int64_t Lanes, int64_t Bytes) {
  const int64_t Vectors = Count / Lanes;
  if (Made.Number != Vectors * Lanes && Made.Number != Vectors * Bytes)
    return false;
  if (Made.Operator == BO_And)
    return Now.Steps[Made.Left].Number == Count;
  return (Made.Operator == BO_Mul || Made.Operator == BO_Shl) &&
         llvm::any_of(std::array{Made.Left, Made.Right}, [&](StepId Id) {
           const Step &Factor = Now.Steps[Now.strip(Id)];
           return (Factor.Operator == BO_Div || Factor.Operator == BO_Shr) &&
                  Factor.Number == Vectors;
         });
}

/// Code that works out a remainder is taken to handle it. So is host code that
/// works out where one starts, since it may do so in memory of its own.
void VectorTails::noteDivisions(const State &Now, StepId First) {
  for (const Remainder &Each : Remainders) {
    auto Considers = [&](const Step &Made) {
      return isRemainder(Now, Made, Each.Count, Each.Lanes) ||
             (!Now.Kernel && isStartOfRemainder(Now, Made, Each.Count,
                                                Each.Lanes, Each.VectorBytes));
    };
    if ((!Now.Kernel || Each.Launch == Launches) &&
        llvm::any_of(llvm::drop_begin(Now.Steps, First), Considers))
      Considered.insert(Each.Launch);
  }
}

std::vector<Thread> VectorTails::endThread(const State &Now) {
  for (Overrun &Each : std::exchange(Suspected, {})) {
    // A later `i + 1 < n` shows that the extra lanes go unused.
    auto TestsLane = [&](const Step &Made) {
      return BinaryOperator::isRelationalOp(Made.Operator) &&
             Now.Steps[Made.Left].Number == Each.Limit &&
             Now.Steps[Made.Right].Number == Each.Limit;
    };
    if (!Each.Limit ||
        llvm::none_of(llvm::drop_begin(Now.Steps, Each.Since), TestsLane))
      Overruns.try_emplace(Now.Kernel->Where.locate(), std::move(Each.Fault));
  }
  noteDivisions(Now, Now.FirstStep);
  // The order must not depend on the addresses of the remarks.
  std::set<Thread> More;
  for (const auto &Pair : llvm::make_second_range(Edges))
    More.insert(Pair.begin(), Pair.end());
  Edges.clear();
  return {More.begin(), More.end()};
}

void VectorTails::endLaunch(const State &, bool IsWhole) {
  if (!IsWhole)
    llvm::erase_if(Remainders, [&](const Remainder &Each) {
      return Each.Launch == Launches;
    });
  ++Launches;
}

bool VectorTails::isHandled(const State &Now, const Remainder &Left) const {
  return llvm::any_of(Touched, [&](const auto &Entry) {
    const auto &[Key, Seen] = Entry;
    // Each launch has its own objects for the pointers that are not known.
    if (Key.first != Left.Launch)
      return Seen.Lowest >= Left.Begin && Seen.Lowest < Left.End &&
             (Key.second == Left.Object ||
              Now.Objects[Left.Object].What == Object::Foreign);
    if (Key.second != Left.Object)
      return false;
    return Seen.HasUnknownOffset ||
           llvm::any_of(Seen.Offsets, [&](const auto &Sized) {
             const auto &[Bytes, Offsets] = Sized;
             auto Next =
                 Offsets.upper_bound(Left.Begin - std::max<int64_t>(Bytes, 1));
             // The sample may hold the narrow tail of another row only.
             return Next != Offsets.end() &&
                    (*Next < Left.End || Bytes < Left.VectorBytes);
           });
  });
}

void VectorTails::endRun(const State &Now) {
  noteDivisions(Now, 1);
  for (const Remainder &Each : Remainders)
    if (isHandled(Now, Each))
      Considered.insert(Each.Launch);
  for (Remainder &Each : std::exchange(Remainders, {}))
    if (!Considered.contains(Each.Launch))
      Dropped.try_emplace(Each.Kernel, std::move(Each.Fault));
  Touched.clear();
  Considered.clear();
}

std::vector<Finding> VectorTails::findings() const {
  // Kernels that share a helper share its warning.
  std::vector<Finding> All;
  for (const auto *Kind : {&Overruns, &Dropped}) {
    std::set<Location> Told;
    for (const Finding &Each : llvm::make_second_range(*Kind))
      if (Told.insert(Each.Where).second)
        All.push_back(Each);
  }
  return All;
}

} // namespace cuda_vectorize
