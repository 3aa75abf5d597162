// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The thread pool, and what becomes of each unit's outcome.

#include "cuda-vectorize/Engine/Analyze.h"
#include "cuda-vectorize/Driver/Parse.h"
#include "cuda-vectorize/Engine/Engine.h"
#include "cuda-vectorize/Support/Paths.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace cuda_vectorize {

/// Why the run cannot hold the whole program, whatever the user says.
static std::optional<std::string> findMissingPart(const Inputs &Sources) {
  for (const OtherSource &Other : Sources.Others) {
    const std::string Name = shorten(Other.File, workingDirectory()).str();
    if (binary_search(Sources.DatabaseFiles, Other.File))
      return "the run covers only some of the database's CUDA files, and not " +
             Name;
    if (!MemoryBuffer::getFile(Other.File))
      return Name + " cannot be read";
  }
  return std::nullopt;
}

AnalysedProject analyzeProject(Inputs Sources, Options Opts, unsigned Jobs,
                               raw_ostream &Err) {
  if (auto Why = Opts.WholeProgram ? findMissingPart(Sources) : std::nullopt) {
    WithColor::warning(Err)
        << "-whole-program is ignored and proves nothing: " << *Why << '\n';
    Opts.WholeProgram = false;
  }
  Program Whole(Opts);
  struct Outcome {
    std::optional<std::string> Error;
    std::vector<std::string> ToleratedErrors;
  };
  std::vector<Outcome> Outcomes(Sources.Units.size());
  // One line of a terminal is rewritten for each file, and then erased.
  constexpr StringLiteral EraseLine = "\r\x1b[K";
  size_t Started = 0;
  std::mutex Mutex;
  auto Analyze = [&](BuildUnit &Input, Outcome &Out) {
    if (std::scoped_lock Lock(Mutex); Err.is_displayed())
      Err << EraseLine << '[' << ++Started << '/' << Outcomes.size() << "] "
          << sys::path::filename(Input.MainFile);
    UnitResult Result;
    auto Use = [&](clang::ASTContext &Context, const PreprocessorLog &Log) {
      Result = analyzeUnit(Context, Log, Opts);
    };
    Error Failure = parseUnit(Input, Use).moveInto(Out.ToleratedErrors);
    if (std::scoped_lock Lock(Mutex); Failure)
      Out.Error = toString(std::move(Failure));
    else
      Whole.add(Result);
  };
  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (auto [Input, Out] : zip_equal(Sources.Units, Outcomes))
    Pool.async(Analyze, std::ref(Input), std::ref(Out));
  Pool.wait();
  if (Started)
    Err << EraseLine;

  AnalysedProject Project = {.Unanalysed = std::move(Sources.Errors),
                             .DatabaseFiles = std::move(Sources.DatabaseFiles)};
  bool HasUnseenCode = false;
  for (auto [Input, Out] : zip_equal(Sources.Units, Outcomes)) {
    if (Out.Error)
      Project.Unanalysed.push_back({Input.MainFile, *Out.Error});
    else
      Project.Units.push_back(Input);
    for (const std::string &Message : Out.ToleratedErrors)
      WithColor::note(Err) << "passed over a function that Clang rejects: "
                           << Message << '\n';
    HasUnseenCode |= !Out.ToleratedErrors.empty() ||
                     (isHeader(Input.MainFile) && !Opts.WholeProgram);
  }
  if (HasUnseenCode || !Project.Unanalysed.empty())
    Whole.addUnparsedUnit();
  Project.Sources = Whole.sources();
  Whole.addUnreadFiles(readOtherSources(Sources.Others, Project.Sources));
  Project.ReadersInC = findReadersInC(Sources.Others, Project.Sources);
  Project.Found = Whole.results();
  return Project;
}

} // namespace cuda_vectorize
