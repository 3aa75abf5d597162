// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the engine hands to its front ends: plain data that outlives the AST.

#ifndef CUDA_VECTORIZE_SUPPORT_FINDING_H
#define CUDA_VECTORIZE_SUPPORT_FINDING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <compare>
#include <map>
#include <set>

namespace cuda_vectorize {

enum class Check : uint8_t {
  Strided,
  Struct,
  AlignType,
  RowLoop,
  BlockLoop,
  MisalignedCast,
  VectorTail,
  DeletedAsm,
  Widen,
  Streaming,
  ReadOnly,
  InlinePtx,
  Texture,
};

struct CheckInfo {
  Check Id;
  llvm::StringRef Name; ///< As on the command line: "cuda-vectorize-strided".
  llvm::StringRef Summary;
  bool OnByDefault;
};

llvm::ArrayRef<CheckInfo> allChecks();
const CheckInfo &infoOf(Check Id);

/// A byte of a file, which is named by its absolute path without symlinks.
struct Location {
  std::string File;
  unsigned Offset = 0;

  auto operator<=>(const Location &) const = default;
};

/// Replaces `Length` bytes. The text already has the file's own line ends.
struct Edit {
  Location Where;
  unsigned Length = 0;
  std::string Text;

  auto operator<=>(const Edit &) const = default;
};

/// Sorts edits as they apply: insertions at one offset keep their order, and
/// come before a replacement there.
inline bool appliesBefore(const Edit &A, const Edit &B) {
  return std::tie(A.Where, A.Length) < std::tie(B.Where, B.Length);
}

struct Note {
  Location Where;
  std::string Message;

  auto operator<=>(const Note &) const = default;
};

/// Why a fix may rely on alignment and non-overlap.
enum class Safety : uint8_t { NotApplicable, Proved, Declared, Guarded };

/// What a fix says that the compiler will emit, for verification to check.
struct Promise {
  /// Mangled names of the kernels that run the edited code, before the edit.
  std::vector<std::string> Kernels;
  unsigned LoadBits = 0;
  unsigned StoreBits = 0;
  /// A PTX qualifier without its dot, such as "cs" or "nc".
  std::string CacheOperator;
  /// The fix mends or tidies the source, and promises no better code.
  bool SameCode = false;
  /// It promises no wider access, but the loads of several iterations at once.
  bool BatchesLoads = false;
  /// The kernels of a widening whose launches keep their grids.
  std::vector<std::string> Unshrunk;
};

/// A kernel as it is written: a template is one, whatever it is given.
struct KernelId {
  Location Where;
  std::string Name; ///< With its namespaces.

  auto operator<=>(const KernelId &) const = default;
};

struct Finding {
  enum class Kind : uint8_t {
    Warning, ///< A possible rewrite, a fault, or advice.
    Remark,  ///< Code that is left alone, and why. Most need `-explain`.
  };

  Check Id = Check::Strided;
  Kind Level = Kind::Warning;
  Location Where;
  std::string Function; ///< The enclosing function as users write it, if any.
  std::string Message;
  std::vector<Note> Notes;
  Safety Basis = Safety::NotApplicable;
  /// The expected speed-up of the accesses; 1 promises none.
  double Gain = 1;
  /// Speed is its only point, so an estimate or a profile may leave it out.
  bool IsForSpeed = false;
  /// The kernels that are known to run the code.
  std::set<KernelId> Kernels;

  std::string FixTitle; ///< Imperative, for a code action.
  /// The fix, all or nothing. Any subset of the fixes of one run applies
  /// together; insertions at one offset go in the order of the findings.
  std::vector<Edit> Edits;
  /// Line starts where the fix needs `#include "cuvec.cuh"`. One that another
  /// always precedes is left out when the fix is applied.
  std::vector<Location> IncludeAt;
  /// The fix calls `cuvec::`, even if its files include the header already.
  bool UsesHeader = false;
  Promise Promised;
};

/// Where a kernel's parts differ, the first of these is said of the whole.
enum class KernelVerdict : uint8_t {
  Rewritten,
  NeedsFlag,
  Blocked,
  AlreadyWide,
  NothingToGain,
};

/// Why a kernel, or a part of it, stays as it is.
struct KernelReason {
  KernelVerdict Kind = KernelVerdict::NothingToGain;
  Location Where;
  std::string Message;
  /// What the user could change; for `NeedsFlag`, the flags.
  std::string Advice;
  /// The speed-up that those flags are expected to bring.
  double Gain = 1;

  bool operator==(const KernelReason &) const = default;
};

struct KernelFacts {
  /// The mangled name of each instantiation.
  std::set<std::string> Symbols;
  bool IsTemplate = false;
  /// The most telling first. Some are in the functions that it calls.
  std::vector<KernelReason> Reasons;
};

struct Results {
  /// In order of file and offset. `NOLINT` is the front ends' to apply.
  std::vector<Finding> Findings;
  /// Kernels that `cuda-vectorize-widen` would improve, when it is off.
  unsigned WidenableKernels = 0;
  /// Every kernel of the project, with `Options::FindsReasons`.
  std::map<KernelId, KernelFacts> Kernels;
};

/// A file that could not be analysed or written.
struct FileError {
  std::string File;
  /// The cause; for a parse, its first error with that error's location.
  std::string Message;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_SUPPORT_FINDING_H
