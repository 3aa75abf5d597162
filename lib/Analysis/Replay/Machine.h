// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The interpreter of Scripts.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_REPLAY_MACHINE_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_REPLAY_MACHINE_H

#include "cuda-vectorize/Analysis/Replay.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_vectorize::replay {

/// Which function a call reaches, over all units.
class Linker {
public:
  explicit Linker(const Scripts &Units);

  /// `Declared` itself if no unit defines it, or several do.
  const Function &resolve(const Function &Declared) const;
  bool isCalled(const Function &F) const { return Called.contains(F.Id); }
  bool leadsToCast(const Function &F) const { return Casting.contains(&F); }
  bool leadsToLaunch(const Function &F) const { return Launching.contains(&F); }
  bool hasCasts() const { return !Casting.empty(); }

private:
  llvm::StringMap<const Function *> Definitions;
  llvm::DenseSet<llvm::StringRef> Called;
  llvm::DenseSet<const Function *> Casting, Launching;
};

/// One run of a program.
class Machine {
public:
  /// If `ChoosesInputs`, each input is a number that suits no vector.
  Machine(const Linker &Program, llvm::ArrayRef<Observer *> Observers,
          bool ChoosesInputs = false)
      : Program(Program), Observers(Observers), ChoosesInputs(ChoosesInputs) {}

  /// Runs a function of the host with unknown arguments.
  void runHost(const Function &Entry);
  /// The same for the device: a sample of threads, or one that is unknown.
  void runDevice(const Function &Entry, bool SamplesThreads);

  bool hasReadInput() const { return InputsRead != 0; }
  auto launchedKernels() const { return llvm::make_first_range(LaunchCounts); }

private:
  /// How the code that is running is being left, from the nearest to the
  /// farthest jump.
  enum class Exit : uint8_t { None, Continue, Break, Return, Halt, OutOfTime };
  struct Cell {
    int64_t Offset = 0, Bytes = 0;
    Value Held;
  };
  using Cells = llvm::SmallVector<Cell, 1>;
  using Snapshot = std::map<ObjectId, Cells>;
  struct Frame {
    std::vector<Value> Slots;
    std::optional<Value> Result;
  };
  /// One side of a condition that is not known, run and then undone.
  struct Arm {
    Value Result;
    Exit Left = Exit::None;
    Snapshot Changed;
    bool ReadsInput = false;
  };
  using Action = llvm::function_ref<Value()>;

  // Arithmetic.cpp
  StepId record(Step New, const Value &Result);
  Value number(int64_t Number, uint8_t Traits = 0);
  Value withRemark(Value Passed, const Remark *Why);
  Value asInteger(const Value &Pointer) const;
  Value convert(Value From, const Op &Type);
  Value calculate(clang::BinaryOperatorKind Operator, const Value &Left,
                  const Value &Right, const Op &Type = {});
  Value compare(clang::BinaryOperatorKind Operator, const Value &Left,
                const Value &Right, const Op &Type);
  Value join(const Value &A, const Value &B, bool IsSuspect);

  // Machine.cpp: operations and memory.
  Value evaluate(const Op &Operation);
  Value evaluateAccess(const Op &Operation);
  Value readInput(const Remark *Why, uint8_t Traits);
  Value create(Object New, const Remark *Why = nullptr);
  Value addressOf(const Storage &Declaration);
  Value global(const Storage &Declaration);
  bool isReadable(ObjectId Id) const;
  /// Null where a thread cannot be the only one to write.
  Cells *modify(ObjectId Id);
  Value load(const Value &Address, int64_t Bytes) const;
  void store(const Value &Address, int64_t Bytes, const Value &New);
  void copy(const Value &To, const Value &From, int64_t Bytes);
  /// All of the object from the address on, if `Bytes` is 0.
  void forget(const Value &Address, int64_t Bytes);
  void report(const Value &Address, int64_t Bytes, unsigned Alignment);

  // Control.cpp
  Trust trust() const { return std::max({InArm, AfterExit, AfterHalt}); }
  void addGuards(StepId Condition, bool Holds);
  Value branch(const Value &Condition, Action Then, Action Else,
               bool KeepsGuards = false);
  Arm speculate(Action Side);
  void merge(const Arm &A, const Arm &B, bool IsSuspect);
  Value runLogical(const Op &Operation);
  Value runSwitch(const Op &Switch, const Value &Tested, size_t Label);
  bool runIteration(const Op &Loop);
  bool skipIterations(const Op &Loop, llvm::ArrayRef<Value> Earlier,
                      llvm::ArrayRef<Value> Earliest);
  void forgetChanges(const Op &Loop);
  bool iterate(const Op &Loop);
  void runLoop(const Op &Loop);
  Value runCall(const Op &Call);
  Value runControl(const Op &Operation);
  Value invoke(const Function &Callee, std::vector<Value> Arguments);
  Value callUnseen(const Function *Callee, llvm::ArrayRef<Value> Arguments);

  // Runs.cpp
  const Function *calleeOf(const Op &Address);
  std::vector<Value> withForeignPointers(const Function &Entry,
                                         std::vector<Value> Arguments);
  void runLaunch(const Op &Launch);
  uint64_t hashOf(const Value &Argument, bool WithContents) const;
  std::vector<std::optional<Thread>> sampleThreads() const;
  void runThreads(const Function &Kernel, llvm::ArrayRef<Value> Arguments,
                  std::vector<std::optional<Thread>> Threads);
  std::vector<Thread> runThread(llvm::ArrayRef<Value> Arguments);

  const Linker &Program;
  const llvm::ArrayRef<Observer *> Observers;
  const bool ChoosesInputs;
  bool StartsAtMain = false;

  State Now;
  std::vector<Cells> Memory{1};
  std::map<const Storage *, Value> Globals;
  llvm::StringMap<const Storage *> GlobalsById;
  /// For each arm or loop: the first object that it made, and what the
  /// older ones held before it changed them.
  std::vector<std::pair<ObjectId, Snapshot>> Undo;

  Frame *Top = nullptr;
  unsigned Depth = 0;
  Exit Leaving = Exit::None;
  /// For the enclosing arm, the rest of the function, and the rest of the run.
  Trust InArm = Trust::Certain, AfterExit = Trust::Certain,
        AfterHalt = Trust::Certain;
  /// The innermost loop may have ended earlier than it does here.
  bool MayHaveLeftLoop = false;
  /// Nothing of the running launch has been passed over.
  bool IsWhole = true;
  /// In operations.
  uint64_t Time = 0, Deadline = 0;
  unsigned InputsRead = 0;
  llvm::DenseSet<uint64_t> Launched;
  llvm::DenseMap<const Function *, unsigned> LaunchCounts;
};

} // namespace cuda_vectorize::replay

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_REPLAY_MACHINE_H
