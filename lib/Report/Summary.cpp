// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a run says last, on standard error.

#include "Outcome.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace cuda_vectorize {

static std::string counted(size_t Count, StringRef Noun) {
  const StringRef Plural = Noun.ends_with("x") ? "es" : "s";
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : Plural);
}

static void printProblems(const Outcome &Run, raw_ostream &OS) {
  for (const FileError &Error : Run.Project.Unanalysed)
    WithColor::error(OS) << Run.shortName(Error.File)
                         << ": not analysed: " << Error.Message << "\n";
  for (const FileError &Error : Run.Errors)
    WithColor::error(OS) << Run.shortName(Error.File) << ": " << Error.Message
                         << "\n";
  for (const VerifiedUnit &Unit : Run.Verified)
    if (Unit.Unverified)
      WithColor::warning(OS)
          << Run.shortName(Unit.MainFile)
          << ": fixes are unverified, and were only parsed again: "
          << *Unit.Unverified << "\n";

  if (Run.Project.Measured)
    for (const std::string &Warning : Run.Project.Measured->Warnings)
      WithColor::warning(OS) << Warning << "\n";

  // A patch leaves no room for the findings, and so for their notes.
  if (!Run.Opts.Diff)
    return;
  for (const ReportedFinding &Entry : Run.Findings)
    if (Entry.State == FixState::Dropped)
      WithColor::note(OS) << formatv(
          "{0}:{1}: fix dropped: {2}\n", Run.shortName(Entry.Found->Where.File),
          Run.Sources.positionOf(Entry.Found->Where).Line, Entry.Detail);
}

static void printHeaderNews(const Outcome &Run, const HeaderCopy &Header,
                            raw_ostream &OS) {
  const StringRef Name = Run.shortName(Header.Path);
  if (is_contained(Run.Written, Header.Path))
    OS << (Header.Status == HeaderCopy::State::Missing ? "Wrote " : "Upgraded ")
       << Name << ", which the fixes include.\n";
  else if (Header.Status == HeaderCopy::State::Edited)
    OS << Name << " has been edited, and is left as it is.\n";
  else if (Header.Status == HeaderCopy::State::Newer)
    OS << Name << " is newer than this tool's, and is left as it is.\n";
}

static void printFindingCounts(const Outcome &Run, const Totals &Sum,
                               raw_ostream &OS) {
  const size_t Analysed = Run.Project.Units.size();
  const size_t Unanalysed = Run.Project.Unanalysed.size();
  if (Analysed != 0 || Unanalysed == 0) {
    OS << counted(Sum.Warnings, "finding");
    if (Sum.Remarks != 0)
      OS << " and " << counted(Sum.Remarks, "remark");
    OS << " in " << counted(Analysed, "analysed file");
    if (Run.Suppressed != 0)
      OS << "; " << Run.Suppressed << " more suppressed by NOLINT";
    std::map<StringRef, unsigned> LeftOut;
    for (const ReportedFinding &Entry : Run.LeftOut)
      ++LeftOut[Entry.Reason];
    for (auto [Cause, Count] : LeftOut)
      OS << "; " << Count << " more left out by " << Cause;
    if (Sum.Errors != 0)
      OS << "; " << counted(Sum.Errors, "warning") << " treated as error";
    OS << (Sum.Errors > 1 ? "s.\n" : ".\n");
  }
  if (Unanalysed != 0)
    OS << counted(Unanalysed, "file") << " could not be analysed.\n";
}

static void printFixCounts(const Outcome &Run, Totals Sum, raw_ostream &OS) {
  const std::string Bases = formatv(
      "({0} proved, {1} declared, {2} guarded)", Sum.ByBasis[Safety::Proved],
      Sum.ByBasis[Safety::Declared], Sum.ByBasis[Safety::Guarded]);
  if (Sum.Applied != 0)
    OS << "Applied " << counted(Sum.Applied, "fix") << " " << Bases
       << (Run.Opts.Verify ? "" : ", unverified") << ".\n";
  if (Sum.Offered != 0)
    OS << counted(Sum.Offered, "fix") << " available " << Bases
       << "; apply with -fix.\n";

  unsigned Dropped = 0;
  std::vector<std::string> Reasons;
  for (auto [Reason, Count] : Sum.DroppedByReason) {
    Dropped += Count;
    Reasons.push_back(formatv("{0} {1}", Count, Reason));
  }
  if (Dropped != 0)
    OS << "Dropped " << counted(Dropped, "fix") << " (" << join(Reasons, ", ")
       << ").\n";
}

void printSummary(const Outcome &Run, raw_ostream &OS) {
  const Totals Sum = Run.totals();
  printProblems(Run, OS);
  printFindingCounts(Run, Sum, OS);
  printFixCounts(Run, Sum, OS);
  for (const HeaderCopy &Header : make_second_range(Run.Patches.headers()))
    printHeaderNews(Run, Header, OS);
  if (const unsigned Kernels = Run.Project.Found.WidenableKernels)
    OS << counted(Kernels, "more kernel")
       << " would gain from -checks=" << infoOf(Check::Widen).Name
       << ", which also changes launches.\n";
}

} // namespace cuda_vectorize
