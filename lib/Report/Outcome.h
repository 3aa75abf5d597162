// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What came of a run, and the formats in which that is told.

#ifndef CUDA_VECTORIZE_LIB_REPORT_OUTCOME_H
#define CUDA_VECTORIZE_LIB_REPORT_OUTCOME_H

#include "Patcher.h"
#include "cuda-vectorize/Driver/SourceText.h"
#include "cuda-vectorize/Verify/Verifier.h"

namespace cuda_vectorize {

enum class FixState : uint8_t { NoFix, Offered, Applied, Dropped };

struct ReportedFinding {
  const Finding *Found;
  /// The warning counts as an error.
  bool IsError = false;
  FixState State = FixState::NoFix;
  /// For an applied or dropped fix, as in JSON: a verdict's name, "conflict",
  /// "header" or "not-written".
  llvm::StringRef Reason;
  std::string Detail;

  llvm::StringRef level() const {
    if (Found->Level == Finding::Kind::Remark)
      return "remark";
    return IsError ? "error" : "warning";
  }
  bool hasFix() const {
    return State == FixState::Offered || State == FixState::Applied;
  }
};

struct Totals {
  unsigned Warnings = 0, Errors = 0, Remarks = 0;
  unsigned Offered = 0, Applied = 0;
  /// Of the offered and applied fixes.
  std::map<Safety, unsigned> ByBasis;
  std::map<llvm::StringRef, unsigned> DroppedByReason;
};

struct Outcome {
  const AnalysedProject &Project;
  const DeliveryOptions &Opts;
  const Patcher &Patches;
  SourceText &Sources;
  std::string WorkingDirectory;

  std::vector<ReportedFinding> Findings;
  unsigned Suppressed = 0;
  /// Other than those of the analysis.
  std::vector<FileError> Errors;
  std::vector<VerifiedUnit> Verified;
  std::vector<std::string> Written;

  Totals totals() const;
  /// The fixes that are offered or applied.
  std::vector<const Finding *> fixes() const;
  /// The edits of a fix that is applied alone, unless UTF-8 cannot spell them.
  std::optional<std::vector<Edit>> portableEdits(const Finding &) const;
  llvm::StringRef shortName(llvm::StringRef Path) const {
    return shorten(Path, WorkingDirectory);
  }
};

/// Empty where no alignment is relied on.
llvm::StringRef nameOf(Safety);

void printFindings(const Outcome &, llvm::raw_ostream &);
void printKernels(const Outcome &, llvm::raw_ostream &);
/// With the errors, and what the user should know of the header and compiler.
void printSummary(const Outcome &, llvm::raw_ostream &);
void printJson(const Outcome &, llvm::raw_ostream &);
void printSarif(const Outcome &, llvm::raw_ostream &);
/// The YAML that `clang-apply-replacements` reads.
std::string replacementsOf(const Outcome &);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REPORT_OUTCOME_H
