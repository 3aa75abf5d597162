// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The table that a run ends with.

#include "Outcome.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_vectorize {

using Row = std::vector<std::string>;

/// Beyond these, only kernels that two profiles compared are listed.
static constexpr size_t MostRows = 20;

static std::string wordsFor(KernelVerdict Verdict) {
  std::string Name = nameOf(Verdict).str();
  replace(Name, '-', ' ');
  return Name;
}

static Row rowOf(const Outcome &Run, const ReportedKernel &Kernel) {
  const std::optional<Measurements> &Measured = Run.Project.Measured;
  const bool IsCompared = Kernel.Change && !Kernel.Findings.empty();
  const bool HasGain =
      IsCompared ||
      (!Kernel.Change && Kernel.Verdict <= KernelVerdict::NeedsFlag);
  Row Cells{Kernel.Id->Name,
            formatv("{0}:{1}", Run.shortName(Kernel.Id->Where.File),
                    Run.Sources.positionOf(Kernel.Id->Where).Line)};
  if (Measured) {
    Cells.push_back(std::to_string(Kernel.Launches));
    Cells.push_back(Kernel.Launches ? describeTime(Kernel.Nanoseconds) : "-");
    if (Measured->hasAfter())
      Cells.push_back(Kernel.Change ? describeTime(Kernel.Change->After) : "-");
    Cells.push_back(HasGain && Kernel.Launches
                        ? describeTime(Kernel.SavedNanoseconds)
                        : "-");
  }
  Cells.push_back(HasGain ? formatv("{0:f2}x", Kernel.Gain).str() : "-");
  Cells.push_back(Kernel.Verdict == KernelVerdict::NeedsFlag
                      ? "needs " + Kernel.Reasons.front().Advice
                      : wordsFor(Kernel.Verdict));
  return Cells;
}

/// The name, the place and the verdict are text; the rest are numbers.
static void printRows(ArrayRef<Row> Rows, raw_ostream &OS) {
  std::vector<unsigned> Widths(Rows.front().size());
  for (const Row &Cells : Rows)
    for (auto [Width, Cell] : zip_equal(Widths, Cells))
      Width = std::max<unsigned>(Width, Cell.size());
  for (const Row &Cells : Rows) {
    for (auto [Column, Cell] : enumerate(drop_end(Cells)))
      OS << (Column < 2 ? left_justify(Cell, Widths[Column])
                        : right_justify(Cell, Widths[Column]))
         << "  ";
    OS << Cells.back() << "\n";
  }
}

void printKernelTable(const Outcome &Run, raw_ostream &OS) {
  const std::optional<Measurements> &Measured = Run.Project.Measured;
  if (Run.Kernels.empty() || !(Run.Opts.Explain || Measured))
    return;
  std::vector<Row> Rows{{"Kernel", "Place"}};
  if (Measured && Measured->hasAfter())
    append_values(Rows.front(), "Launches", "Before", "After", "Saved");
  else if (Measured)
    append_values(Rows.front(), "Launches", "Time", "May save");
  append_values(Rows.front(), "Gain", "Verdict");

  std::map<KernelVerdict, unsigned> Unlisted;
  for (const ReportedKernel &Kernel : Run.Kernels)
    if (Rows.size() <= MostRows || (Kernel.Change && !Kernel.Findings.empty()))
      Rows.push_back(rowOf(Run, Kernel));
    else
      ++Unlisted[Kernel.Verdict];
  OS << "\n";
  printRows(Rows, OS);
  std::vector<std::string> Counts;
  for (auto [Verdict, Count] : Unlisted)
    Counts.push_back(formatv("{0} {1}", Count, wordsFor(Verdict)));
  if (!Counts.empty())
    OS << "Not listed: " << join(Counts, ", ") << ".\n";
  if (Measured && Measured->hasAfter()) {
    const TimeChange Total = totalChange(Run);
    OS << formatv(
        "Total saved by the fixes that are kept: {0} of {1} ({2:p1}); "
        "their kernels took {3} before and {4} after.\n",
        describeTime(Total.Before - Total.After),
        describeTime(Measured->Nanoseconds),
        (Total.Before - Total.After) / Measured->Nanoseconds,
        describeTime(Total.Before), describeTime(Total.After));
  }
}

} // namespace cuda_vectorize
