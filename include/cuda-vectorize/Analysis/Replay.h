// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs a program as far as its integers and pointers are known, to find
/// witnesses of faults.
///
/// The host's code runs from `main` or any other function without callers, and
/// each launch runs a sample of its threads. An address is an object plus an
/// offset of which some bits are known. Nothing here is a proof: a fault that
/// the samples miss is not found.

#ifndef CUDA_VECTORIZE_ANALYSIS_REPLAY_H
#define CUDA_VECTORIZE_ANALYSIS_REPLAY_H

#include "cuda-vectorize/Analysis/Script.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/KnownBits.h"
#include <array>

namespace cuda_vectorize::replay {

/// Both are 0 for none.
using StepId = unsigned;
using ObjectId = unsigned;

/// An integer or a pointer. The default knows nothing.
struct Value {
  /// For a pointer, its offset in `Object`.
  llvm::KnownBits Bits{64};
  ObjectId Object = 0;
  StepId Made = 0;
  /// The cast that gave a pointer its type.
  const Cast *Via = nullptr;
  /// It points to a member of a record whose access has been reported.
  bool IsInside = false;
  /// It may tell whether something is aligned, in a way that was not followed.
  bool IsSuspect = false;

  std::optional<int64_t> exact() const {
    if (!Bits.isConstant())
      return std::nullopt;
    return Bits.getConstant().getSExtValue();
  }
};

/// How a value was made. A step without operands is a constant or an index.
struct Step {
  enum Trait : uint8_t {
    Varies = 1, ///< With the thread, or with a loop's iteration.
    HasInput = 2,
    HasGuess = 4, ///< It rests on what an unseen function may return.
    HasSum = 8,
  };

  /// A comma passes `Left` on.
  clang::BinaryOperatorKind Operator = clang::BO_Comma;
  StepId Left = 0, Right = 0;
  std::optional<int64_t> Number;
  const Remark *Why = nullptr;
  uint8_t Traits = 0;
  uint8_t TrailingZeros = 0;
  bool IsPointer = false;
};

struct Object {
  enum Kind : uint8_t {
    Declared,
    Allocated,
    /// What an unknown pointer points to. It is taken to be well aligned, which
    /// no witness may rest on.
    Foreign,
    Code,
  };

  Kind What = Foreign;
  unsigned Alignment = 1;
  Value Size;
  const Storage *Declaration = nullptr;
  const Function *Callee = nullptr;
};

/// How sure it is that the code being replayed runs with these values.
enum class Trust : uint8_t {
  Certain,
  Assumed,  ///< It depends on unknown data.
  Excused,  ///< An assertion that this build leaves out may forbid it.
  Doubtful, ///< It depends on a suspect value.
};

/// `Less < Greater`, or `<=`, which the running code is conditional on.
struct Guard {
  StepId Less = 0, Greater = 0;
  bool IsStrict = true;
  /// Null for the bound that the block's size puts on `threadIdx.x`.
  const Remark *Why = nullptr;
};

/// `threadIdx` and `blockIdx`, by Axis.
using Thread = std::array<int64_t, 6>;

struct State {
  std::vector<Step> Steps{1};
  std::vector<Object> Objects{1};
  std::vector<Guard> Guards;

  /// Null on the host. It may be a device function that no kernel calls.
  const Function *Kernel = nullptr;
  /// Null if no launch of it was reached.
  const Remark *Launch = nullptr;
  /// Empty for a thread of which nothing is known.
  std::optional<Thread> Running;
  std::array<Value, 12> Geometry;
  /// What the running thread has made. Its ids are used again after it.
  StepId FirstStep = 0;
  ObjectId FirstObject = 0;
  /// Tells apart the chains of calls to one function.
  uint64_t CallPath = 0;

  /// The step behind any that only pass a value on.
  StepId strip(StepId Id) const;
  /// The remarks on the way to `Id`, through the steps that `Matters` accepts.
  std::vector<Note> trail(StepId Id,
                          llvm::function_ref<bool(const Step &)> Matters) const;
  /// "thread 3 of block (0, 1, 0)".
  std::string describeThread() const;
};

/// A use of memory by device code.
struct Access {
  Value Address;
  int64_t Bytes = 0;
  unsigned Alignment = 1;
  Trust Reached = Trust::Certain;
};

class Observer {
public:
  virtual ~Observer() = default;

  virtual void access(const State &Now, const Access &Use) = 0;
  /// Gives more threads of the launch that are worth running.
  virtual std::vector<Thread> endThread(const State &) { return {}; }
  /// `IsWhole` unless a thread trapped, or some of its code was passed over.
  virtual void endLaunch(const State &, bool /*IsWhole*/) {}
  /// The objects and steps of one run mean nothing in the next.
  virtual void endRun(const State &) {}
};

/// The order of the units does not change what the observers see.
void replayProgram(Scripts Units, llvm::ArrayRef<Observer *> Observers);

} // namespace cuda_vectorize::replay

#endif // CUDA_VECTORIZE_ANALYSIS_REPLAY_H
