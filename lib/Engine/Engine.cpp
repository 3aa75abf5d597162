// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs the stages in order.

#include "cuda-vectorize/Engine/Engine.h"
#include "cuda-vectorize/Plan/Planning.h"
#include "cuda-vectorize/Program/MisalignedCast.h"
#include "cuda-vectorize/Report/CacheFindings.h"
#include "cuda-vectorize/Rewrite/Spelling.h"

namespace cuda_vectorize {

struct UnitResult {
  std::map<std::string, std::string> Sources;
  std::vector<FunctionPlans> Functions;
  std::vector<AsmPlan> Asm;
  OriginSummary Origins;
  LaunchSummary Launches;
};

std::shared_ptr<const UnitResult> analyzeUnit(clang::ASTContext &Context,
                                              const PreprocessorLog &Log,
                                              const Options &Opts) {
  Source Src(Context, Log, Opts.WholeProgram);
  auto Unit = std::make_shared<UnitResult>();
  Unit->Sources = Src.projectFiles();
  Unit->Functions = planUnit(Src, Opts, makeScribe);
  Unit->Origins = summarizeOrigins(Src, Opts);
  if (Opts.enables(Check::Widen))
    Unit->Launches = summarizeLaunches(Src);
  if (Opts.enables(Check::InlinePtx))
    Unit->Asm = planInlinePtx(Src, Opts);
  return Unit;
}

struct Program::Merged {
  Options Opts;
  std::map<std::string, std::string> Sources;
  PlanSet Plans;
  AsmStatements Asm;
  OriginSummary Origins;
  LaunchSummary Launches;
  ProgramFeatures OfUnreadFiles;
  bool HasUnparsedUnit = false;
};

Program::Program(Options Opts) : State(std::make_unique<Merged>()) {
  State->Opts = std::move(Opts);
}

Program::~Program() = default;

void Program::add(const UnitResult &Unit) {
  State->Sources.insert(Unit.Sources.begin(), Unit.Sources.end());
  for (const FunctionPlans &Function : Unit.Functions)
    State->Plans.add(Function);
  for (const AsmPlan &Statement : Unit.Asm)
    State->Asm.add(Statement);
  State->Origins.merge(Unit.Origins);
  State->Launches.merge(Unit.Launches);
}

void Program::addUnparsedUnit() { State->HasUnparsedUnit = true; }

void Program::addUnreadFiles(const std::map<std::string, std::string> &Texts) {
  State->Origins.merge(summarizeUnreadFiles(Texts));
  State->OfUnreadFiles = scanFeatures(Texts, State->OfUnreadFiles);
}

Results Program::results() const {
  const Options &Opts = State->Opts;
  ProgramFacts Facts(State->Origins, Opts, State->HasUnparsedUnit);
  WholeProgram Whole{Opts, Facts, State->Launches, State->Sources,
                     State->OfUnreadFiles};
  Results All = makeFindings(State->Plans, Whole);
  llvm::append_range(All.Findings, State->Asm.findings(Whole));
  if (Opts.enables(Check::MisalignedCast))
    llvm::append_range(All.Findings, findMisalignedCasts(Facts));
  llvm::stable_sort(All.Findings, [](const Finding &A, const Finding &B) {
    return A.Where < B.Where;
  });
  return All;
}

const std::map<std::string, std::string> &Program::sources() const {
  return State->Sources;
}

} // namespace cuda_vectorize
