// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs the stages in order.

#include "cuda-vectorize/Engine/Engine.h"
#include "cuda-vectorize/Plan/Planning.h"
#include "cuda-vectorize/Program/CastFaults.h"
#include "cuda-vectorize/Report/InlinePtx.h"
#include "cuda-vectorize/Rewrite/Spelling.h"

namespace cuda_vectorize {

UnitResult analyzeUnit(clang::ASTContext &Context, const PreprocessorLog &Log,
                       const Options &Opts) {
  Source Src(Context, Log, Opts.WholeProgram);
  UnitResult Unit;
  for (const auto &[Path, File] : Src.projectFiles())
    Unit.Sources[Path] = Src.manager().getBufferData(File);
  Unit.Functions = planUnit(Src, Opts, makeScribe);
  Unit.Origins = summarizeOrigins(Src, Opts);
  if (Opts.enables(Check::Widen) || Opts.enables(Check::BlockLoop) ||
      !Opts.IsLoneUnit)
    Unit.Launches = summarizeLaunches(Src);
  if (Opts.FindsReasons)
    Unit.Kernels = listKernels(Src);
  if (checksCasts(Opts))
    Unit.Script = replay::writeScript(Src, Opts);
  if (Opts.enables(Check::InlinePtx) || Opts.enables(Check::DeletedAsm))
    Unit.Asm = findInlinePtx(Src, Opts);
  return Unit;
}

void Program::add(const UnitResult &Unit) {
  Sources.insert(Unit.Sources.begin(), Unit.Sources.end());
  for (const FunctionPlans &Function : Unit.Functions)
    Plans.add(Function);
  mergeInlinePtx(Asm, Unit.Asm);
  Origins.merge(Unit.Origins);
  Launches.merge(Unit.Launches);
  for (const auto &[Id, Facts] : Unit.Kernels) {
    Kernels[Id].Symbols.insert(Facts.Symbols.begin(), Facts.Symbols.end());
    Kernels[Id].IsTemplate = Facts.IsTemplate;
  }
  if (Unit.Script)
    Scripts.push_back(Unit.Script);
}

void Program::addUnreadFiles(const std::map<std::string, std::string> &Texts) {
  Origins.addUnreadFiles(Texts);
  OfUnreadFiles = scanFeatures(Texts, OfUnreadFiles);
}

Results Program::results(Selection &Chosen) const {
  ProgramFacts Facts(Origins, Opts);
  WholeProgram Whole{
      Opts,    Facts, Launches, Sources, scanFeatures(Sources, OfUnreadFiles),
      Kernels, Chosen};
  Results All = makeFindings(Plans, Whole);
  llvm::append_range(All.Findings, llvm::make_second_range(Asm));
  llvm::append_range(All.Findings, findCastFaults(Scripts, Facts, Opts));
  std::erase_if(All.Findings,
                [&](const Finding &Found) { return !Whole.wants(Found); });
  llvm::stable_sort(All.Findings, [](const Finding &A, const Finding &B) {
    return A.Where < B.Where;
  });
  return All;
}

} // namespace cuda_vectorize
