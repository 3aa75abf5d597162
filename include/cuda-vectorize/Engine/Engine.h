// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The engine that the command, the clang-tidy module and clangd share.
///
///   Driver   Match        Analysis  Legality, Cost, Plan  Program  Rewrite
///   AST  ->  candidates -> trace  -> plans or refusals  -> agreed -> edits
///
/// analyzeUnit() turns one AST into plain data, so the AST can go. A Program
/// merges that data over files and only then chooses spellings, since what is
/// proved of a pointer, or true of a header, depends on every file.

#ifndef CUDA_VECTORIZE_ENGINE_ENGINE_H
#define CUDA_VECTORIZE_ENGINE_ENGINE_H

#include "cuda-vectorize/Analysis/Script.h"
#include "cuda-vectorize/Report/Findings.h"

namespace cuda_vectorize {

struct UnitResult {
  std::map<std::string, std::string> Sources;
  std::vector<FunctionPlans> Functions;
  std::vector<Finding> Asm;
  OriginSummary Origins;
  LaunchSummary Launches;
  std::map<KernelId, KernelFacts> Kernels;
  std::shared_ptr<const replay::Script> Script;
};

/// Analyses a translation unit that was parsed for the device. Functions with
/// errors in them are passed over. Safe to call for several units at once.
UnitResult analyzeUnit(clang::ASTContext &, const PreprocessorLog &,
                       const Options &);

class Program {
public:
  explicit Program(Options Opts) : Opts(std::move(Opts)) {}

  /// The order of the units does not change the results.
  void add(const UnitResult &Unit);
  /// A file did not parse, so any launch or use of a type may be unseen.
  void addUnparsedUnit() { Origins.Flows.addUnparsedUnit(); }
  /// The text, by path, of the program's files that are not parsed, such as its
  /// host code. They may use whatever they name.
  void addUnreadFiles(const std::map<std::string, std::string> &Texts);

  Results results(Selection &Chosen) const;
  Results results() const {
    Selection All;
    return results(All);
  }
  /// The analysed text of each project file, to which offsets refer.
  const std::map<std::string, std::string> &sources() const { return Sources; }

private:
  Options Opts;
  std::map<std::string, std::string> Sources;
  PlanSet Plans;
  std::map<Location, Finding> Asm;
  OriginSummary Origins;
  LaunchSummary Launches;
  std::map<KernelId, KernelFacts> Kernels;
  replay::Scripts Scripts;
  ProgramFeatures OfUnreadFiles;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ENGINE_ENGINE_H
