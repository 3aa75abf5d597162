// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The thread pool, and what becomes of each unit's outcome.

#include "cuda-vectorize/Engine/Analyze.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Driver/Parse.h"
#include "cuda-vectorize/Engine/Engine.h"
#include "cuda-vectorize/Report/Progress.h"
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

/// The limit is the tool's own, so it is told without -explain.
static std::vector<std::string> describeTooDeep(const Source &Src) {
  std::vector<std::string> Notes;
  for (const auto &[Function, Kernels] : findDeviceFunctions(Src))
    if (Src.isInProject(Function->getLocation()) &&
        findDeeperThan(Function->getBody(), MaxNesting))
      Notes.push_back(
          formatv("passed over '{0}', which nests more than {1} deep: {2}",
                  Function->getQualifiedNameAsString(), MaxNesting,
                  Src.manager()
                      .getFileLoc(Function->getLocation())
                      .printToString(Src.manager())));
  return Notes;
}

namespace {

/// What the units so far have shown.
struct Analysis {
  void add(std::vector<BuildUnit> Units);
  Selection select(Settings &Config, std::vector<FileError> &Errors) const;
  void addOtherReaders(Settings &Config, Inputs &Sources);

  const Options &Opts;
  unsigned Jobs;
  raw_ostream &Err;
  Program Whole{Opts};
  AnalysedProject Project;
  /// How many of the project's units the user asked for; they come first.
  size_t Asked = 0;
  std::set<std::string> Told;
};

} // namespace

void Analysis::add(std::vector<BuildUnit> Units) {
  struct Outcome {
    std::optional<std::string> Error;
    std::vector<std::string> Rejected, TooDeep;
  };
  std::vector<Outcome> Outcomes(Units.size());
  std::mutex Mutex;
  std::optional<ProgressLine> Progress(Err);
  auto Analyze = [&](BuildUnit &Input, Outcome &Out) {
    Progress->step("analysing", Units.size(),
                   sys::path::filename(Input.MainFile));
    UnitResult Result;
    auto Use = [&](clang::ASTContext &Context, const PreprocessorLog &Log) {
      Result = analyzeUnit(Context, Log, Opts);
      Out.TooDeep = describeTooDeep(Source(Context, Log));
    };
    Error Failure = parseUnit(Input, Use).moveInto(Out.Rejected);
    if (std::scoped_lock Lock(Mutex); Failure)
      Out.Error = toString(std::move(Failure));
    else
      Whole.add(Result);
  };
  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (auto [Input, Out] : zip_equal(Units, Outcomes))
    Pool.async(Analyze, std::ref(Input), std::ref(Out));
  Pool.wait();
  Progress.reset();

  bool HasUnseenCode = false;
  for (auto [Input, Out] : zip_equal(Units, Outcomes)) {
    if (Out.Error)
      Project.Unanalysed.push_back({Input.MainFile, *Out.Error});
    else
      Project.Units.push_back(Input);
    for (const std::string &Note :
         concat<std::string>(Out.Rejected, Out.TooDeep))
      if (Told.insert(Note).second)
        WithColor::note(Err) << Note << '\n';
    HasUnseenCode |= !Out.Rejected.empty() ||
                     (isHeader(Input.MainFile) && !Opts.WholeProgram);
  }
  if (HasUnseenCode || !Project.Unanalysed.empty())
    Whole.addUnparsedUnit();
}

Selection Analysis::select(Settings &Config,
                           std::vector<FileError> &Errors) const {
  Selection Chosen = Config.select(Project.Units, Errors);
  if (Asked == Project.Units.size())
    return Chosen;
  for (const std::string &File : make_first_range(Chosen.ChecksByFile))
    Chosen.Silent.insert(File);
  for (const BuildUnit &Unit : ArrayRef(Project.Units).take_front(Asked))
    for (const std::string &File : Unit.Files)
      Chosen.Silent.erase(realPath(File));
  return Chosen;
}

/// The edit of a header depends on all that instantiate or call its code. So
/// shards agree on it only if each has analysed every file that reads it.
void Analysis::addOtherReaders(Settings &Config, Inputs &Sources) {
  const size_t OwnFailures = Project.Unanalysed.size();
  while (!Sources.Peers.empty()) {
    Program SoFar = Whole;
    SoFar.addUnreadFiles(readOtherSources(Sources.Others, Whole.sources()));
    std::vector<FileError> ToldLater;
    Selection Chosen = select(Config, ToldLater);
    std::set<std::string> Edited;
    for (const Finding &Found : SoFar.results(Chosen).Findings)
      if (!Found.Edits.empty())
        Edited.insert(Found.Where.File);
    std::vector<BuildUnit> Readers;
    if (!Edited.empty())
      Readers = takeReadersOf(Edited, Sources);
    std::erase_if(Readers, [&](const BuildUnit &Unit) {
      return Config.excludes(Unit.MainFile);
    });
    if (Readers.empty())
      break;
    add(std::move(Readers));
  }
  // A peer's failure is for its own shard to report.
  Project.Unanalysed.resize(OwnFailures);
}

/// An excluded unit is only searched for the names that it may use.
static void setAsideExcluded(Inputs &Sources, Settings &Config) {
  std::erase_if(Sources.Units, [&](const BuildUnit &Unit) {
    if (!Config.excludes(Unit.MainFile))
      return false;
    Sources.Others.push_back(otherSourceOf(
        {Unit.Directory, Unit.MainFile, Unit.Command, /*Output=*/""}));
    // It is CUDA, whatever its extension.
    Sources.Others.back().HostBuild.reset();
    return true;
  });
  std::erase_if(Sources.Errors, [&](const FileError &Error) {
    if (!Config.excludes(Error.File))
      return false;
    Sources.Others.push_back({realPath(Error.File)});
    return true;
  });
}

static void tellWhatIsLeftOut(const Selection &Chosen, raw_ostream &Err) {
  for (StringRef Glob : Chosen.idleGlobs())
    WithColor::warning(Err) << "no kernel matches '" << Glob << "'\n";
  const std::set<std::string> &Files = Chosen.filesLeftOut();
  if (Files.empty())
    return;
  WithColor::note(Err) << "not selected, and so left alone: "
                       << shorten(*Files.begin(), workingDirectory());
  if (Files.size() > 1)
    Err << " and " << Files.size() - 1 << " more";
  Err << '\n';
}

AnalysedProject analyzeProject(Inputs Sources, Settings &Config, unsigned Jobs,
                               raw_ostream &Err) {
  Options Opts = Config.ofRun().Engine;
  if (auto Why = Opts.WholeProgram ? findMissingPart(Sources) : std::nullopt) {
    WithColor::warning(Err)
        << "-whole-program is ignored and proves nothing: " << *Why << '\n';
    Opts.WholeProgram = false;
  }
  if (!Opts.WholeProgram)
    setAsideExcluded(Sources, Config);

  Analysis Run{Opts, Jobs, Err};
  AnalysedProject &Project = Run.Project;
  Project.Unanalysed = std::move(Sources.Errors);
  Project.DatabaseFiles = std::move(Sources.DatabaseFiles);
  Run.add(std::move(Sources.Units));
  Run.Asked = Project.Units.size();
  Run.addOtherReaders(Config, Sources);

  Project.Sources = Run.Whole.sources();
  Run.Whole.addUnreadFiles(readOtherSources(Sources.Others, Project.Sources));
  Project.ReadersInC = findReadersInC(Sources.Others, Project.Sources);
  Project.Others = std::move(Sources.Others);
  Selection Chosen = Run.select(Config, Project.Unanalysed);
  Project.Found = Run.Whole.results(Chosen);
  tellWhatIsLeftOut(Chosen, Err);
  return std::move(Project);
}

} // namespace cuda_vectorize
