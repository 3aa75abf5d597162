// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Takes the findings through each stage, dropping the fixes that fail one.

#include "cuda-vectorize/Report/Deliver.h"
#include "Outcome.h"
#include "cuda-vectorize/Report/NoLint.h"
#include "cuda-vectorize/Report/Progress.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace cuda_vectorize {

static auto offered(Outcome &Run) {
  return make_filter_range(Run.Findings, [](const ReportedFinding &Entry) {
    return Entry.State == FixState::Offered;
  });
}

static void drop(ReportedFinding &Entry, StringRef Reason, std::string Detail) {
  Entry.State = FixState::Dropped;
  Entry.Reason = Reason;
  Entry.Detail = std::move(Detail);
}

/// The engine keeps its fixes apart. If it ever fails to, a file must not be
/// garbled for it.
static void dropConflicts(Outcome &Run) {
  using Extent = std::pair<Location, unsigned>;
  std::set<Extent> Taken;
  auto Collides = [&](const Edit &Change) {
    const Location End{Change.Where.File, Change.Where.Offset + Change.Length};
    auto Later = Taken.lower_bound({End, 0});
    if (Later == Taken.begin())
      return false;
    const auto &[Start, Length] = *std::prev(Later);
    return Start.File == End.File &&
           Start.Offset + Length > Change.Where.Offset;
  };
  for (ReportedFinding &Entry : offered(Run)) {
    // One fix's own edits must be apart as well.
    std::vector<Extent> Added;
    for (const Edit &Change : Entry.Found->Edits) {
      if (Collides(Change)) {
        drop(Entry, "conflict", "it overlaps another fix");
        for (const Extent &Each : Added)
          Taken.erase(Each);
        break;
      }
      if (Taken.emplace(Change.Where, Change.Length).second)
        Added.emplace_back(Change.Where, Change.Length);
    }
  }
}

/// The file of C that would read some of the C++ in `Fix`, if there is one.
static std::optional<StringRef> findReaderInC(const AnalysedProject &Project,
                                              const Finding &Fix) {
  // That one spells its edit in the file's own language.
  if (Fix.Id == Check::AlignType)
    return std::nullopt;
  for (const Edit &Change : Fix.Edits)
    if (auto Reader = Project.ReadersInC.find(Change.Where.File);
        Reader != Project.ReadersInC.end() &&
        !Conditionals(Project.Sources.at(Change.Where.File))
             .isOptional(Change.Where.Offset))
      return Reader->second;
  return std::nullopt;
}

static void dropUnsupported(Outcome &Run) {
  for (ReportedFinding &Entry : offered(Run)) {
    const Finding &Fix = *Entry.Found;
    const std::vector<const HeaderCopy *> Headers = Run.Patches.headersOf(Fix);
    const auto Lacking = find_if(Headers, [&](const HeaderCopy *Header) {
      return !Header->needsWriting() && !Header->supports(Fix);
    });
    if (Lacking != Headers.end())
      drop(Entry, "header",
           formatv("{0} lacks what it needs; move that file away to get a "
                   "new copy",
                   Run.shortName((*Lacking)->Path)));
    else if (auto Reader = findReaderInC(Run.Project, Fix))
      drop(Entry, "shared-with-c",
           formatv("{0} reads this code too, and is not C++",
                   Run.shortName(*Reader)));
    else if (!Run.Opts.ExportFixes.empty() && !Run.portableEdits(Fix))
      drop(Entry, "not-written",
           "it moves text that is not UTF-8, which -export-fixes cannot hold");
  }
}

/// The analysed units, and the host files that read a file which is edited.
static std::vector<BuildUnit> unitsAtRisk(const AnalysedProject &Project,
                                          ArrayRef<const Finding *> Fixes) {
  std::set<std::string> Edited;
  for (const Finding *Fix : Fixes)
    for (const Edit &Change : Fix->Edits)
      Edited.insert(Change.Where.File);
  std::vector<BuildUnit> Units = Project.Units;
  append_range(Units, findHostReaders(Project.Others, Edited));
  return Units;
}

static void verify(Outcome &Run, raw_ostream &Err) {
  const std::vector<const Finding *> Fixes = Run.fixes();
  auto Apply = [&](const FixSet &Indices) {
    std::vector<const Finding *> Chosen;
    for (unsigned Index : Indices)
      Chosen.push_back(Fixes[Index]);
    FileTexts Edited;
    for (const FileChange &Change : Run.Patches.changesOf(Chosen))
      Edited[Change.Path] = Change.after();
    return Edited;
  };
  ProgressLine Progress(Err);
  auto Compile = [&](const BuildUnit &Unit, const FileTexts &Edited,
                     Passes Which) {
    Progress.step("verifying", /*Total=*/0, Run.shortName(Unit.MainFile));
    return compileInScratch(Unit, Edited, Which);
  };
  const std::vector<BuildUnit> Units = unitsAtRisk(Run.Project, Fixes);
  Verification Result = verifyFixes(
      Fixes, Units, {.Apply = Apply, .Compile = Compile}, Run.Opts.Jobs);
  Run.Verified = std::move(Result.Units);
  auto Judged = Result.Fixes.begin();
  for (ReportedFinding &Entry : offered(Run)) {
    Entry.Reason = nameOf(Judged->Kind);
    Entry.Detail = Judged->Reason;
    if (!Judged++->keepsFix())
      Entry.State = FixState::Dropped;
  }
}

static bool needsFile(const Outcome &Run, const Finding &Fix, StringRef File) {
  return any_of(Run.Patches.headersOf(Fix),
                [&](const HeaderCopy *H) { return H->Path == File; }) ||
         any_of(Fix.Edits,
                [&](const Edit &E) { return E.Where.File == File; }) ||
         any_of(Fix.IncludeAt,
                [&](const Location &L) { return L.File == File; });
}

/// Writes what `Plan` makes of the offered fixes. If a file cannot be written,
/// drops the fixes that need it and plans again.
static void write(Outcome &Run, function_ref<std::vector<FileChange>()> Plan) {
  for (;;) {
    const std::vector<FileChange> Changes = Plan();
    const std::vector<FileError> Errors = writeAllOrNone(Changes);
    if (Errors.empty()) {
      for (const FileChange &Change : Changes)
        Run.Written.push_back(Change.Path);
      return;
    }
    append_range(Run.Errors, Errors);
    // The figures are of code that is not going to be there.
    for (VerifiedUnit &Unit : Run.Verified)
      Unit.Kernels.clear();
    for (const FileError &Error : Errors)
      for (ReportedFinding &Entry : offered(Run))
        if (needsFile(Run, *Entry.Found, Error.File))
          drop(Entry, "not-written",
               Run.shortName(Error.File).str() + " cannot be written");
  }
}

/// Writing in place would keep a link, but may change a package cache or a
/// snapshot, and could be cut short.
static std::map<std::string, unsigned> countOtherLinks(const Outcome &Run) {
  std::map<std::string, unsigned> Links;
  for (const std::string &File : make_first_range(Run.Project.Sources))
    if (sys::fs::file_status Status;
        !sys::fs::status(File, Status) && Status.getLinkCount() > 1)
      Links[File] = Status.getLinkCount() - 1;
  return Links;
}

static void applyFixes(Outcome &Run, raw_ostream &Err) {
  if (Run.Opts.Verify)
    verify(Run, Err);
  const std::map<std::string, unsigned> OtherLinks = countOtherLinks(Run);
  write(Run, [&] { return Run.Patches.changesOf(Run.fixes()); });
  for (const auto &[File, Count] : OtherLinks)
    if (is_contained(Run.Written, File))
      WithColor::warning(Err) << formatv(
          "{0}: its hard link is broken; {1} the old text\n",
          Run.shortName(File),
          Count == 1 ? "the other name keeps" : "the other names keep");
  for (ReportedFinding &Entry : offered(Run)) {
    Entry.State = FixState::Applied;
    if (!Run.Opts.Verify)
      Entry.Reason = nameOf(Verdict::Unverified);
  }
}

static void exportFixes(Outcome &Run) {
  // Replacements cannot create a file, so the header is put in place now.
  auto HeaderAlone = [&] {
    std::vector<FileChange> Changes = Run.Patches.headerChanges(Run.fixes());
    // Another shard may have been first.
    std::erase_if(Changes, [](const FileChange &Change) {
      return inspectHeader(Change.Path).Status == HeaderCopy::State::Current;
    });
    return Changes;
  };
  write(Run, HeaderAlone);
  if (Error Failure = writeFile(Run.Opts.ExportFixes, replacementsOf(Run)))
    Run.Errors.push_back(
        {Run.Opts.ExportFixes,
         "cannot write: " + errorToErrorCode(std::move(Failure)).message()});
}

static void print(const Outcome &Run, raw_ostream &Out, raw_ostream &Err) {
  if (Run.Opts.Format == OutputFormat::Json) {
    printJson(Run, Out);
  } else if (Run.Opts.Format == OutputFormat::Sarif) {
    printSarif(Run, Out);
  } else if (Run.Opts.Diff) {
    printDiff(Run.Patches.changesOf(Run.fixes()), Run.WorkingDirectory, Out);
  } else {
    printFindings(Run, Out);
    printKernels(Run, Out);
  }
  if (Run.Opts.Format == OutputFormat::Text)
    printKernelTable(Run, Run.Opts.Diff ? Err : Out);
  Out.flush();
  printSummary(Run, Err);
}

bool deliver(AnalysedProject Project, const DeliveryOptions &Opts,
             raw_ostream &Out, raw_ostream &Err) {
  SourceText Sources(Project.Sources);
  std::vector<FileError> Errors;
  const unsigned Suppressed =
      removeSuppressed(Project.Found.Findings, Sources, Errors);
  const Patcher Patches(
      Project, Opts.HeaderDirectory,
      Formatter(Project, Opts.Fix || Opts.Diff ? Opts.FormatStyle : "none",
                Err));

  Outcome Run{Project, Opts, Patches, Sources, workingDirectory()};
  Run.Suppressed = Suppressed;
  Run.Errors = std::move(Errors);
  for (const Finding &Found : Project.Found.Findings)
    Run.Findings.push_back(
        {&Found,
         Found.Level == Finding::Kind::Warning &&
             Opts.WarningsAsErrors.contains(Found.Id),
         Found.Edits.empty() ? FixState::NoFix : FixState::Offered});

  weighFindings(Run);
  dropConflicts(Run);
  dropUnsupported(Run);
  if (Opts.Fix)
    applyFixes(Run, Err);
  if (!Opts.ExportFixes.empty())
    exportFixes(Run);
  Run.Kernels = judgeKernels(Run);
  print(Run, Out, Err);
  return Project.Unanalysed.empty() && Run.Errors.empty() &&
         Run.totals().Errors == 0;
}

} // namespace cuda_vectorize
