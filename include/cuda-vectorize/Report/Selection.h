// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which kernels, files and lines the user wants worked on.

#ifndef CUDA_VECTORIZE_REPORT_SELECTION_H
#define CUDA_VECTORIZE_REPORT_SELECTION_H

#include "cuda-vectorize/Support/Finding.h"
#include <map>
#include <optional>
#include <set>

namespace cuda_vectorize {

/// Everything, until a field is set.
class Selection {
public:
  /// As for `-kernels`.
  std::string Kernels;
  /// The checks that may edit each file; any, for a file that is not listed.
  std::map<std::string, std::set<Check>> ChecksByFile;
  /// Files that were parsed only for what they tell of the others.
  std::set<std::string> Silent;
  /// An entry of `-line-filter`. With no ranges, it holds the whole file.
  struct Lines {
    std::string Suffix;
    std::vector<std::pair<unsigned, unsigned>> Ranges;
  };
  std::vector<Lines> LineFilter;

  bool mayEdit(Check Id, const std::string &File) const;
  /// Whether to make findings in a function that the mangled `Callers` run.
  /// `HasPlans` says that there might be some.
  bool takeFunction(const std::string &File, llvm::StringRef Name,
                    const std::set<std::string> &Callers, bool HasPlans);
  /// Whether the finding's place, and that of each edit, is wanted. Call it
  /// once its function has been offered. `Text` is that of its file.
  bool has(const Finding &, llvm::StringRef Text) const;

  /// The files that are not to be edited, and might have had fixes.
  const std::set<std::string> &filesLeftOut() const { return LeftOut; }
  /// The globs of `Kernels` that have matched nothing.
  std::vector<llvm::StringRef> idleGlobs() const;

private:
  std::optional<bool> verdictOn(llvm::StringRef QualifiedName) const;

  std::set<std::string> LeftOut;
  /// The names of all the functions that were offered, and of those taken.
  std::set<std::string> Offered, Taken;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_SELECTION_H
