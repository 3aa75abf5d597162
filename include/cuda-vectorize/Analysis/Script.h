// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a unit's functions do to integers and pointers, as plain data that can
/// be replayed once the AST is gone. See Replay.h.

#ifndef CUDA_VECTORIZE_ANALYSIS_SCRIPT_H
#define CUDA_VECTORIZE_ANALYSIS_SCRIPT_H

#include "cuda-vectorize/Support/Options.h"
#include "clang/AST/OperationKinds.h"
#include <deque>
#include <memory>
#include <variant>

namespace cuda_vectorize {

class Source;

namespace replay {

/// A Location whose path belongs to a Script.
struct Place {
  const std::string *File = nullptr;
  unsigned Offset = 0;

  Location locate() const { return {File ? *File : "", Offset}; }
};

/// A note for a witness.
struct Remark {
  Place Where;
  std::string Text;
};

struct Function;

/// A variable or a temporary.
struct Storage {
  enum Kind : uint8_t {
    Automatic,
    OnHost,   ///< A global of the host.
    Constant, ///< A global that keeps its first value.
    OnDevice, ///< In global or constant memory.
    Shared,
  };

  Kind What = Automatic;
  /// Empty for a temporary.
  std::string Name;
  Place Where;
  unsigned Alignment = 1;
  std::optional<int64_t> Size;
  /// Where its declaration could take an `alignas`.
  std::optional<Place> Specifiers;
  /// The template's type, whose alignment an `alignas` must not undercut.
  std::string GenericType;
  /// Names a global alike in every unit.
  std::string Id;
  const Function *Initializer = nullptr;
};

/// A written cast that views memory as another type.
struct Cast {
  Place Where;
  std::string Type, Function;
  unsigned Alignment = 1;
  /// Of the new type and the old; 1 for `void`.
  int64_t Size = 1, ElementSize = 1;
};

/// An expression or a statement. An lvalue or a record gives its address.
struct Op {
  enum Kind : uint8_t {
    Unknown,    ///< Runs its operands, and gives a value that is not known.
    Constant,   ///< `Number`.
    Geometry,   ///< `threadIdx.x` and its like: the Axis `Number`.
    Input,      ///< A number that the program's user chooses.
    Slot,       ///< What the call's slot `Number` holds.
    Bind,       ///< Puts its operand in that slot.
    Declare,    ///< The address of a new Storage.
    Global,     ///< The address of a Storage that all calls share.
    Code,       ///< The address of a Function.
    Allocate,   ///< That many bytes, unless a second operand points somewhere.
    Load,       ///< `Number` bytes at an address.
    Store,      ///< At an address, which it gives, a value.
    Copy,       ///< To an address, which it gives, from another.
    Enter,      ///< Uses a record of `Number` bytes, to reach a member.
    View,       ///< A pointer after a Cast, or after one that does not matter.
    Convert,    ///< To `Bits` bits.
    Arithmetic, ///< `Operator` on two operands of `Bits` bits.
    Choose,     ///< The first of two if `Operator` holds, else the second.
    Logical,    ///< `&&` or `||`.
    Assume,     ///< What a Load gives is the second operand, if not known.
    Noted,      ///< Its operand, with a Remark.
    Sequence,   ///< Runs its operands, and gives the last.
    Block,      ///< The same for statements.
    If,         ///< With three operands. If `Number` is 1, one arm leaves.
    Switch,     ///< A value, then statements with labels among them.
    Case,       ///< A label for the value `Number`.
    Default,
    Loop,   ///< See LoopPart. If `Number` is 1, the body runs first.
    Call,   ///< The callee, `this`, then the arguments.
    Launch, ///< The kernel, the grid, the block, then the arguments.
    Return,
    Break,
    Continue,
    Halt,
    Omitted, ///< An assertion about low bits that this build leaves out.
  };
  enum LoopPart : uint8_t {
    Condition,
    Body,
    Increment,
    Changed,  ///< Loads of the variables that the loop assigns.
    Counters, ///< Those that it surely bumps, if iterations can be skipped.
  };

  Kind What = Unknown;
  int64_t Number = 0;
  std::vector<Op> Operands;
  std::variant<const Remark *, const Storage *, const Cast *, const Function *>
      About;
  /// What an access needs, or an allocation has.
  unsigned Alignment = 1;
  clang::BinaryOperatorKind Operator = clang::BO_Comma;
  uint8_t Bits = 64;
  bool IsSigned = true;

  template <class T> const T *about() const {
    const auto *Held = std::get_if<const T *>(&About);
    return Held ? *Held : nullptr;
  }
};

/// Each of these has x, y and z, in that order.
enum Axis : uint8_t { ThreadIdx = 0, BlockIdx = 3, BlockDim = 6, GridDim = 9 };

/// What a function whose body is not seen may do with an argument.
struct Parameter {
  bool IsAddress = false;
  bool MayWrite = false;
  /// The result may say whether the argument is aligned.
  bool MayTest = false;
  /// Of what it points to; 0 bytes for any number of elements.
  unsigned Alignment = 1;
  int64_t Bytes = 0;
};

struct Function {
  /// Names it alike in every unit.
  std::string Id;
  Place Where;
  bool IsOwn = false, IsKernel = false, IsForDevice = false, IsMain = false;
  /// It may return any number, if no unit has its body.
  bool MayReadInput = false;
  /// The first is `this`. Each starts out in the slot of its number.
  std::vector<Parameter> Parameters;

  std::optional<Op> Body;
  unsigned Slots = 0;
  /// The functions that it calls or names.
  std::vector<const Function *> Callees;
  bool HasCast = false, HasLaunch = false;
};

/// Its parts point to one another, so it stays where it is made.
struct Script {
  std::string MainFile;
  std::deque<std::string> Files;
  std::deque<Function> Functions;
  std::deque<Storage> Storages;
  std::deque<Cast> Casts;
  std::deque<Remark> Remarks;
};

using Scripts = std::vector<std::shared_ptr<const Script>>;

std::shared_ptr<const Script> writeScript(const Source &Src,
                                          const Options &Opts);

} // namespace replay
} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_SCRIPT_H
