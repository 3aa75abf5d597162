// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The thread pool, and what becomes of each unit's outcome.

#include "cuda-vectorize/Engine/Analyze.h"
#include "cuda-vectorize/Driver/OtherSources.h"
#include "cuda-vectorize/Driver/Parse.h"
#include "cuda-vectorize/Support/Paths.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"
#include <mutex>

using namespace llvm;

namespace cuda_vectorize {
namespace {

/// One line of a terminal that is rewritten for each file, and then erased.
class Progress {
public:
  Progress(raw_ostream &Out, size_t Total) : Out(Out), Total(Total) {}

  void start(StringRef File) {
    if (Out.is_displayed())
      Out << EraseLine << '[' << ++Started << '/' << Total << "] "
          << sys::path::filename(File);
  }
  void finish() {
    if (Started)
      Out << EraseLine;
  }

private:
  static constexpr StringLiteral EraseLine = "\r\x1b[K";
  raw_ostream &Out;
  size_t Total;
  size_t Started = 0;
};

struct Outcome {
  std::optional<std::string> Error;
  std::vector<std::string> ToleratedErrors;
};

} // namespace

static Reparser reparserFor(std::vector<Unit> Units) {
  return [Units = std::move(Units)](const BuildUnit &Build,
                                    const FileTexts &Replaced) -> Error {
    for (const Unit &Known : Units)
      if (Known.Build.MainFile == Build.MainFile &&
          Known.Build.Command == Build.Command)
        return checkSyntax(Known, Replaced);
    return createStringError("'" + Build.MainFile + "' was not analysed");
  };
}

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
  std::vector<Outcome> Outcomes(Sources.Units.size());
  Progress Status(Err, Sources.Units.size());
  std::mutex Mutex;
  auto Analyze = [&](Unit &Input, Outcome &Out) {
    std::unique_lock Lock(Mutex);
    Status.start(Input.Build.MainFile);
    Lock.unlock();
    std::shared_ptr<const UnitResult> Result;
    Expected<ParsedUnit> Parsed = parseUnit(
        Input, [&](clang::ASTContext &Context, const PreprocessorLog &Log) {
          Result = analyzeUnit(Context, Log, Opts);
        });
    if (!Parsed) {
      Out.Error = toString(Parsed.takeError());
      return;
    }
    Input.Build.Files = std::move(Parsed->ProjectFiles);
    Out.ToleratedErrors = std::move(Parsed->ToleratedErrors);
    Lock.lock();
    Whole.add(*Result);
  };
  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (auto [Input, Out] : zip_equal(Sources.Units, Outcomes))
    Pool.async(Analyze, std::ref(Input), std::ref(Out));
  Pool.wait();
  Status.finish();

  AnalysedProject Project = {.Unanalysed = std::move(Sources.Errors),
                             .DatabaseFiles = std::move(Sources.DatabaseFiles)};
  bool HasUnseenCode = false;
  for (auto [Input, Out] : zip_equal(Sources.Units, Outcomes)) {
    if (Out.Error)
      Project.Unanalysed.push_back({Input.Build.MainFile, *Out.Error});
    else
      Project.Units.push_back(Input.Build);
    for (const std::string &Message : Out.ToleratedErrors)
      WithColor::note(Err) << "passed over a function that Clang rejects: "
                           << Message << '\n';
    HasUnseenCode |= !Out.ToleratedErrors.empty() ||
                     (isHeader(Input.Build.MainFile) && !Opts.WholeProgram);
  }
  if (HasUnseenCode || !Project.Unanalysed.empty())
    Whole.addUnparsedUnit();
  Project.Sources = Whole.sources();
  Whole.addUnreadFiles(readOtherSources(Sources.Others, Project.Sources));
  Project.ReadersInC = findReadersInC(Sources.Others, Project.Sources);
  Project.Found = Whole.results();
  Project.Reparse = reparserFor(std::move(Sources.Units));
  return Project;
}

} // namespace cuda_vectorize
