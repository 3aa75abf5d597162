// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Everything that the command does once the analysis is over.
///
///   findings -> NOLINT -> weigh -> place cuvec.cuh -> verify -> write -> print

#ifndef CUDA_VECTORIZE_REPORT_DELIVER_H
#define CUDA_VECTORIZE_REPORT_DELIVER_H

#include "cuda-vectorize/Driver/BuildUnit.h"
#include "cuda-vectorize/Driver/Inputs.h"
#include "cuda-vectorize/Profile/Measurements.h"
#include "cuda-vectorize/Support/Finding.h"
#include <set>

namespace cuda_vectorize {

struct AnalysedProject {
  Results Found;
  /// The text to which the findings' offsets refer.
  FileTexts Sources;
  /// The units that were analysed.
  std::vector<BuildUnit> Units;
  /// The sources that were only searched for names.
  std::vector<OtherSource> Others;
  std::vector<FileError> Unanalysed;
  /// Every CUDA file of the compilation database, asked for or not, so that
  /// runs on parts of a project agree on the place of `cuvec.cuh`.
  std::vector<std::string> DatabaseFiles;
  /// For each header that a file of C or OpenCL includes, one such file.
  std::map<std::string, std::string> ReadersInC;
  /// What the user's profiles say of the kernels.
  std::optional<Measurements> Measured;
};

enum class OutputFormat : uint8_t { Text, Json, Sarif };

struct DeliveryOptions {
  OutputFormat Format = OutputFormat::Text;
  bool Explain = false;
  bool Fix = false;
  bool Verify = true;
  /// Prints a patch in place of the findings. Needs the text format.
  bool Diff = false;
  std::string ExportFixes;
  std::string HeaderDirectory;
  /// How to lay the edited lines out, as for `clang-format -style`.
  std::string FormatStyle = "none";
  std::set<Check> WarningsAsErrors;
  /// Findings that are to gain less are left out.
  double MinGain = 0;
  /// How many compilers may run at once; 0 for one per core.
  unsigned Jobs = 0;
  std::string ToolVersion;
};

/// Prints findings, patches and documents on `Out`; errors and the summary on
/// `Err`. Returns false if something could not be analysed or written, or a
/// warning counts as an error.
bool deliver(AnalysedProject Project, const DeliveryOptions &Opts,
             llvm::raw_ostream &Out, llvm::raw_ostream &Err);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_DELIVER_H
