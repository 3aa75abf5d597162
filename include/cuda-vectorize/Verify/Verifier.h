// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Decides which fixes earn their place, by compiling with and without them.

#ifndef CUDA_VECTORIZE_VERIFY_VERIFIER_H
#define CUDA_VECTORIZE_VERIFY_VERIFIER_H

#include "cuda-vectorize/Driver/Compile.h"
#include "cuda-vectorize/Driver/Parse.h"
#include "cuda-vectorize/Verify/Compare.h"
#include <set>

namespace cuda_vectorize {

/// Indices of fixes.
using FixSet = std::set<unsigned>;

/// What verification calls, from several threads at once.
struct VerifierTools {
  /// The files that a set of fixes changes or creates.
  std::function<FileTexts(const FixSet &)> Apply;
  std::function<llvm::Error(const BuildUnit &, const FileTexts &)> Reparse =
      checkSyntax;
  std::function<Compilation(const BuildUnit &, const FileTexts &, Passes)>
      Compile = compileInScratch;
};

struct VerifiedUnit {
  std::string MainFile;
  /// Why the compiler was of no use, so that the unit was only parsed again.
  std::optional<std::string> Unverified;
  /// The kernels that the kept fixes are about.
  std::vector<KernelChange> Kernels;
};

struct Verification {
  /// One for each fix.
  std::vector<Judgement> Fixes;
  /// Those that read an edited file.
  std::vector<VerifiedUnit> Units;
};

/// Verifying the dropped fixes again, on top of the kept ones, keeps none of
/// them. `Jobs` is 0 for one per core, and does not change the result.
Verification verifyFixes(llvm::ArrayRef<const Finding *> Fixes,
                         llvm::ArrayRef<BuildUnit>, const VerifierTools &,
                         unsigned Jobs);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_VERIFY_VERIFIER_H
