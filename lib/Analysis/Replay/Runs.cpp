// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Chooses the functions to start from, and the threads of each launch.

#include "Machine.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace cuda_vectorize::replay {

/// In operations.
static constexpr uint64_t HostTime = 400000, ThreadTime = 50000;
/// The different launches of one kernel in one run.
static constexpr unsigned MostLaunches = 16;
static constexpr size_t MostThreads = 48;

Linker::Linker(const Scripts &Units) {
  std::vector<const Function *> All;
  for (const auto &Unit : Units)
    llvm::append_range(All, llvm::make_pointer_range(Unit->Functions));
  for (const Function *Each : All) {
    if (!Each->IsOwn || !Each->Body)
      continue;
    const Function *&Known =
        Definitions.try_emplace(Each->Id, Each).first->second;
    if (Known && Known->Where.locate() != Each->Where.locate())
      Known = nullptr;
  }
  llvm::DenseMap<const Function *, SmallVector<const Function *, 2>> Callers;
  for (const Function *Caller : All)
    for (const Function *Callee : Caller->Callees)
      if (Callee != Caller) {
        Callers[&resolve(*Callee)].push_back(Caller);
        Called.insert(Callee->Id);
      }
  auto Spread = [&](llvm::DenseSet<const Function *> &Set,
                    bool Function::*Has) {
    std::vector<const Function *> Pending;
    llvm::copy_if(All, std::back_inserter(Pending),
                  [&](const Function *Each) { return Each->*Has; });
    while (!Pending.empty()) {
      const Function *Next = Pending.back();
      Pending.pop_back();
      if (Set.insert(Next).second)
        llvm::append_range(Pending, Callers[Next]);
    }
  };
  Spread(Casting, &Function::HasCast);
  Spread(Launching, &Function::HasLaunch);
}

const Function &Linker::resolve(const Function &Declared) const {
  const Function *Defined = Declared.Body || !Declared.IsOwn
                                ? nullptr
                                : Definitions.lookup(Declared.Id);
  return Defined ? *Defined : Declared;
}

const Function *Machine::calleeOf(const Op &Address) {
  if (Address.What == Op::Code)
    return &Program.resolve(*Address.about<Function>());
  const ObjectId Target = evaluate(Address).Object;
  const Function *Named = Now.Objects[Target].Callee;
  return Named ? &Program.resolve(*Named) : nullptr;
}

std::vector<Value> Machine::withForeignPointers(const Function &Entry,
                                                std::vector<Value> Arguments) {
  Arguments.resize(Entry.Parameters.size());
  for (auto [Passed, Declared] : llvm::zip(Arguments, Entry.Parameters))
    if (Declared.IsAddress && !Passed.Object && Passed.exact() != 0) {
      const Cast *Via = Passed.Via;
      Passed = create({Object::Foreign, DeviceAlignment});
      Passed.Via = Via;
    }
  return Arguments;
}

std::vector<Thread> Machine::runThread(ArrayRef<Value> Arguments) {
  Now.FirstStep = Now.Steps.size();
  Now.FirstObject = Now.Objects.size();
  SaveAndRestore OwnGlobals(Globals);
  SaveAndRestore OwnGuards(Now.Guards, {});
  SaveAndRestore OwnTime(Time, uint64_t{0});
  SaveAndRestore Limit(Deadline, ThreadTime);
  SaveAndRestore Outermost(Depth, 0U);
  for (unsigned Axis : llvm::seq<unsigned>(BlockDim))
    Now.Geometry[Axis] =
        Now.Running ? number((*Now.Running)[Axis], Step::Varies) : Value();
  if (Now.Running && Now.Geometry[BlockDim].exact())
    Now.Guards.push_back(
        {Now.Geometry[ThreadIdx].Made, Now.Geometry[BlockDim].Made});
  invoke(*Now.Kernel, Arguments.vec());

  std::vector<Thread> More;
  for (Observer *Each : Observers)
    llvm::append_range(More, Each->endThread(Now));
  Now.Steps.resize(Now.FirstStep);
  Now.Objects.resize(Now.FirstObject);
  Memory.resize(Now.FirstObject);
  return More;
}

void Machine::runThreads(const Function &Kernel, ArrayRef<Value> Arguments,
                         std::vector<std::optional<Thread>> Threads) {
  // The launch is a witness in the runs that reach it, whichever those are.
  const Trust Reached = trust() == Trust::Assumed ? Trust::Certain : trust();
  SaveAndRestore OnDevice(Now.Kernel, &Kernel);
  SaveAndRestore OwnArm(InArm, Trust::Certain),
      OwnExit(AfterExit, Trust::Certain), OwnHalt(AfterHalt, Reached);
  SaveAndRestore OwnPath(Now.CallPath, uint64_t{0});
  IsWhole = true;
  for (size_t Next = 0; Next != std::min(Threads.size(), MostThreads); ++Next) {
    Now.Running = Threads[Next];
    for (const Thread &Asked : runThread(Arguments))
      if (!llvm::is_contained(Threads, Asked))
        Threads.emplace_back(Asked);
    const Exit Left = std::exchange(Leaving, Exit::None);
    IsWhole &= Left == Exit::None;
    // A trap stops the whole launch.
    if (Left == Exit::Halt)
      break;
  }
  Now.Running.reset();
  for (Observer *Each : Observers)
    Each->endLaunch(Now, IsWhole);
}

/// The first threads and blocks, those where `/ 4` or `>> 5` first changes, and
/// the last.
std::vector<std::optional<Thread>> Machine::sampleThreads() const {
  std::vector<std::optional<Thread>> Threads{Thread()};
  auto Add = [&](const Thread &Next) {
    if (!llvm::is_contained(Threads, Next))
      Threads.emplace_back(Next);
  };
  Thread Last{}, LastBlock{};
  for (unsigned Axis : llvm::seq<unsigned>(BlockDim)) {
    const std::optional<int64_t> Extent = Now.Geometry[BlockDim + Axis].exact();
    if (Extent && *Extent <= 0)
      return {};
    Last[Axis] = Extent.value_or(1) - 1;
    LastBlock[Axis] = Axis < BlockIdx ? 0 : Last[Axis];
    SmallVector<int64_t> Indices{1};
    if (Axis == ThreadIdx)
      Indices.append({2, 3, 4, 8, 16, 32, 64});
    Indices.push_back(Last[Axis]);
    for (int64_t Index : Indices)
      if (Thread Next{}; !Extent || Index < *Extent) {
        Next[Axis] = Index;
        Add(Next);
      }
  }
  Add(LastBlock);
  Add(Last);
  return Threads;
}

uint64_t Machine::hashOf(const Value &Argument, bool WithContents) const {
  const Storage *Declaration = Now.Objects[Argument.Object].Declaration;
  uint64_t Hash = llvm::hash_combine(Argument.Bits.Zero, Argument.Bits.One,
                                     Argument.Via, Declaration);
  if (!WithContents || !Declaration)
    return llvm::hash_combine(Hash, Argument.Object);
  for (const Cell &Each : Memory[Argument.Object])
    Hash = llvm::hash_combine(Hash, Each.Offset,
                              hashOf(Each.Held, /*WithContents=*/false));
  return Hash;
}

void Machine::runLaunch(const Op &Launch) {
  const Function *Kernel = calleeOf(Launch.Operands.front());
  const Value Grid = evaluate(Launch.Operands[1]),
              Block = evaluate(Launch.Operands[2]);
  std::vector<Value> Arguments(1);
  for (const Op &Each : llvm::drop_begin(Launch.Operands, 3))
    Arguments.push_back(evaluate(Each));
  if (!Kernel || !Kernel->Body || Now.Kernel || Leaving != Exit::None)
    return;

  uint64_t Hash = llvm::hash_combine(Kernel, trust(), hashOf(Grid, true),
                                     hashOf(Block, true));
  bool MayCast = Program.leadsToCast(*Kernel);
  for (const Value &Each : Arguments) {
    Hash = llvm::hash_combine(Hash, hashOf(Each, /*WithContents=*/true));
    MayCast |= Each.Via || llvm::any_of(Memory[Each.Object], [](const Cell &C) {
                 return C.Held.Via;
               });
  }
  if (!Launched.insert(Hash).second || ++LaunchCounts[Kernel] > MostLaunches)
    return;
  for (const auto &[First, Extents] :
       {std::pair(BlockDim, Block), {GridDim, Grid}})
    for (unsigned Axis : llvm::seq(3U)) {
      constexpr int64_t Bytes = sizeof(uint32_t);
      Now.Geometry[First + Axis] =
          load(calculate(BO_Add, Extents, number(Axis * Bytes)), Bytes);
    }
  std::vector<std::optional<Thread>> Threads = sampleThreads();
  // A kernel without casts matters only if it handles another's remainder.
  if (!MayCast && !Threads.empty())
    Threads.resize(1);
  SaveAndRestore Witness(Now.Launch, Launch.about<Remark>());
  runThreads(*Kernel, withForeignPointers(*Kernel, std::move(Arguments)),
             std::move(Threads));
}

void Machine::runHost(const Function &Entry) {
  StartsAtMain = Entry.IsMain;
  Deadline = HostTime;
  invoke(Entry, withForeignPointers(Entry, {}));
  for (Observer *Each : Observers)
    Each->endRun(Now);
}

void Machine::runDevice(const Function &Entry, bool SamplesThreads) {
  runThreads(Entry, withForeignPointers(Entry, {}),
             SamplesThreads ? sampleThreads()
                            : std::vector<std::optional<Thread>>(1));
  for (Observer *Each : Observers)
    Each->endRun(Now);
}

void replayProgram(Scripts Units, ArrayRef<Observer *> Observers) {
  llvm::stable_sort(Units, [](const auto &A, const auto &B) {
    return A->MainFile < B->MainFile;
  });
  const Linker Program(Units);
  if (!Program.hasCasts())
    return;
  // A header's function is in each unit that includes it.
  using Identity = std::pair<StringRef, Location>;
  auto IdentityOf = [](const Function &F) {
    return Identity(F.Id, F.Where.locate());
  };
  std::set<Identity> Seen, Sampled;
  std::vector<const Function *> Entries;
  for (const auto &Unit : Units)
    for (const Function &Each : Unit->Functions)
      if (Each.IsOwn && Each.Body &&
          (Each.IsKernel || !Program.isCalled(Each)) &&
          Seen.insert(IdentityOf(Each)).second)
        Entries.push_back(&Each);

  for (const Function *Entry : Entries)
    if (!Entry->IsKernel && Program.leadsToLaunch(*Entry))
      for (bool ChoosesInputs : {false, true}) {
        Machine Run(Program, Observers, ChoosesInputs);
        Run.runHost(*Entry);
        for (const Function *Each : Run.launchedKernels())
          Sampled.insert(IdentityOf(*Each));
        if (!Run.hasReadInput())
          break;
      }
  for (const Function *Entry : Entries) {
    if ((!Entry->IsKernel && !Entry->IsForDevice) ||
        !Program.leadsToCast(*Entry))
      continue;
    if (!Sampled.contains(IdentityOf(*Entry)))
      Machine(Program, Observers).runDevice(*Entry, /*SamplesThreads=*/true);
    Machine(Program, Observers).runDevice(*Entry, /*SamplesThreads=*/false);
  }
}

} // namespace cuda_vectorize::replay
