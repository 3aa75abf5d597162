// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Compares a kernel before and after a rewrite.

#ifndef CUDA_VECTORIZE_VERIFY_COMPARE_H
#define CUDA_VECTORIZE_VERIFY_COMPARE_H

#include "cuda-vectorize/Driver/Ptx.h"
#include "cuda-vectorize/Support/Finding.h"

namespace cuda_vectorize {

enum class Verdict : uint8_t {
  // The fix stays.
  Unverified,
  Compiles,
  Gains,
  // The fix goes.
  DoesNotCompile,
  AddsWarning,
  NotAsPromised,
  AlreadyDone,
  LosesCacheOperator,
  AddsSpills,
  AddsLocalMemory,
  CostsOccupancy,
  AddsInstructions,
  TimedOut,
};

/// As in JSON: "does-not-compile".
llvm::StringRef nameOf(Verdict);

struct Judgement {
  Verdict Kind = Verdict::Unverified;
  /// Why the fix goes, or is unverified.
  std::string Reason;

  bool keepsFix() const { return Kind <= Verdict::Gains; }
};

/// A kernel's name in parts that do not depend on the compiler or the path.
struct KernelName {
  std::string Qualified;  ///< "ns::scale"
  std::string Instance;   ///< "ns::scale<float>"
  std::string Parameters; ///< "float*, int"

  explicit KernelName(llvm::StringRef Symbol);
  std::string signature() const { return Instance + "(" + Parameters + ")"; }
};

/// A demangled name, with each functor in the place of its wrapper.
std::string withoutChunked(std::string Name);

struct KernelChange {
  KernelName Name;
  KernelCode Before;
  KernelCode After;
};

/// Finds each kernel again, even if it has gained a parameter.
std::vector<KernelChange> pairKernels(llvm::ArrayRef<KernelCode> Before,
                                      llvm::ArrayRef<KernelCode> After);

/// The indices of the kernels that a promise is about.
std::vector<unsigned> promisedKernels(const Promise &,
                                      llvm::ArrayRef<KernelChange>);

/// What the fixes in a kernel may cost it.
struct Allowance {
  /// A fix that sets a cache policy may replace the one that was there.
  bool ReplacesPolicy = false;
  /// Only a fix that is expected to gain may take registers from other warps.
  bool TakesRegisters = true;
  /// A loop in chunks has more instructions, and runs them less often.
  bool ReshapesLoops = false;
};
/// How the kernel got worse, if it did.
std::optional<Judgement> findHarm(const KernelChange &, Allowance);

/// Whether the kernel now has the promised accesses, and more of them.
Judgement judgeGain(const Promise &, const KernelChange &);

/// Whether the kernel has more accesses of any width above its narrowest.
bool gainsWidth(const KernelChange &);

/// Whether the new accesses are enough to go round all the promises about the
/// kernel, `Own` among them, so that this one does not live off the others.
bool gainIsOwn(const Promise &Own, llvm::ArrayRef<const Promise *> All,
               const KernelChange &);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_VERIFY_COMPARE_H
