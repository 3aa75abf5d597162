// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs the stages in order.

#include "cuda-vectorize/Engine.h"
#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

struct UnitResult {
  std::map<std::string, std::string> Sources;
};

std::shared_ptr<const UnitResult> analyzeUnit(clang::ASTContext &Context,
                                              const PreprocessorLog &Log,
                                              const Options &) {
  Source Src(Context, Log);
  auto Unit = std::make_shared<UnitResult>();
  Unit->Sources = Src.projectFiles();
  return Unit;
}

struct Program::Merged {
  Options Opts;
  std::map<std::string, std::string> Sources;
  bool HasUnparsedUnit = false;
};

Program::Program(Options Opts) : State(std::make_unique<Merged>()) {
  State->Opts = std::move(Opts);
}

Program::~Program() = default;

void Program::add(const UnitResult &Unit) {
  State->Sources.insert(Unit.Sources.begin(), Unit.Sources.end());
}

void Program::addUnparsedUnit() { State->HasUnparsedUnit = true; }

Results Program::results() const {
  Results All;
  return All;
}

const std::map<std::string, std::string> &Program::sources() const {
  return State->Sources;
}

} // namespace cuda_vectorize
