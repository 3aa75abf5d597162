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
  /// The estimate; with a profile, that for the kernels which it reaches.
  double Gain = Found->Gain;
  /// With one profile, what it may save; with two, what its kernels did.
  std::optional<double> SavedNanoseconds;

  llvm::StringRef level() const {
    if (Found->Level == Finding::Kind::Remark)
      return "remark";
    return IsError ? "error" : "warning";
  }
  bool hasFix() const {
    return State == FixState::Offered || State == FixState::Applied;
  }
};

struct ReportedKernel {
  const KernelId *Id;
  const KernelFacts *Facts;
  KernelVerdict Verdict = KernelVerdict::NothingToGain;
  /// Those of the verdict's own kind come first.
  std::vector<KernelReason> Reasons;
  /// Indices of the findings in code that it runs.
  std::vector<size_t> Findings;
  /// From its fixes, or from the flags that it needs.
  double Gain = 1;

  // With a profile.
  size_t Launches = 0;
  double Nanoseconds = 0, SavedNanoseconds = 0;
  std::optional<TimeChange> Change;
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
  /// Those that the estimate or the profile leaves out, with why in `Detail`.
  std::vector<ReportedFinding> LeftOut;
  /// The best gain first.
  std::vector<ReportedKernel> Kernels;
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

// Weigh.cpp

/// Leaves out the findings, and drops the fixes, that are not worth having.
void weighFindings(Outcome &);
/// The launches of the kernel that run the finding's code; all, without one.
std::vector<const KernelRuns *> runsOf(const Measurements &, const KernelId &,
                                       const Finding * = nullptr);
/// As in "12.3 us".
std::string describeTime(double Nanoseconds);

// Verdicts.cpp

/// Once each fix has its fate.
std::vector<ReportedKernel> judgeKernels(const Outcome &);
/// As in JSON: "nothing-to-gain".
llvm::StringRef nameOf(KernelVerdict);
/// One sentence, for the kernel's place.
std::string describeVerdict(const Outcome &, const ReportedKernel &);
/// Of the kernels with a fix that is kept, by the two profiles.
TimeChange totalChange(const Outcome &);

void printFindings(const Outcome &, llvm::raw_ostream &);
void printKernelTable(const Outcome &, llvm::raw_ostream &);
void printKernels(const Outcome &, llvm::raw_ostream &);
/// With the errors, and what the user should know of the header and compiler.
void printSummary(const Outcome &, llvm::raw_ostream &);
void printJson(const Outcome &, llvm::raw_ostream &);
void printSarif(const Outcome &, llvm::raw_ostream &);
/// The YAML that `clang-apply-replacements` reads.
std::string replacementsOf(const Outcome &);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_REPORT_OUTCOME_H
