// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Findings as a compiler prints them, and the kernels before and after.

#include "Outcome.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace cuda_vectorize {

static size_t displayWidth(StringRef Utf8) {
  const int Width = sys::unicode::columnWidthUTF8(Utf8);
  return Width < 0 ? Utf8.size() : Width;
}

/// Expands tabs, and blanks what a terminal would obey and not show.
static std::string printable(StringRef Line) {
  constexpr size_t TabStop = 8;
  std::string Shown;
  for (char C : toUtf8(Line)) {
    if (C == '\t')
      Shown.append(TabStop - displayWidth(Shown) % TabStop, ' ');
    else
      Shown += isASCII(C) && !isPrint(C) ? ' ' : C;
  }
  return Shown;
}

static HighlightColor colorOf(StringRef Level) {
  return StringSwitch<HighlightColor>(Level)
      .Case("error", HighlightColor::Error)
      .Case("warning", HighlightColor::Warning)
      .Case("remark", HighlightColor::Remark)
      .Default(HighlightColor::Note);
}

static void printMessage(const Outcome &Run, const Location &Where,
                         StringRef Level, const Twine &Message,
                         raw_ostream &OS) {
  if (!Where.File.empty()) {
    const Position At = Run.Sources.positionOf(Where);
    OS << formatv("{0}:{1}:{2}: ", Run.shortName(Where.File), At.Line,
                  At.byteColumn());
  }
  WithColor(OS, colorOf(Level)) << Level << ": ";
  OS << Message << "\n";
}

static void printSnippet(const Position &At, raw_ostream &OS) {
  if (At.LineText.empty())
    return;
  const std::string Number = formatv("{0,5}", At.Line);
  OS << Number << " | " << printable(At.LineText) << "\n";
  OS.indent(Number.size()) << " | ";
  OS.indent(displayWidth(printable(At.Before)));
  WithColor(OS, raw_ostream::GREEN, /*Bold=*/true) << "^";
  OS << "\n";
}

static void printFinding(const Outcome &Run, const ReportedFinding &Entry,
                         raw_ostream &OS) {
  const Finding &Found = *Entry.Found;
  printMessage(Run, Found.Where, Entry.level(),
               Found.Message + " [" + infoOf(Found.Id).Name +
                   (Entry.IsError ? ",-warnings-as-errors]" : "]"),
               OS);
  printSnippet(Run.Sources.positionOf(Found.Where), OS);
  for (const Note &Aside : Found.Notes) {
    printMessage(Run, Aside.Where, "note", Aside.Message, OS);
    if (Aside.Where != Found.Where)
      printSnippet(Run.Sources.positionOf(Aside.Where), OS);
  }

  auto Remark = [&](const Twine &Message) {
    printMessage(Run, Found.Where, "note", Message, OS);
  };
  if (Run.Opts.Explain && Found.Gain > 1)
    Remark(formatv("these accesses may run about {0:f1}x as fast", Found.Gain));
  else if (Run.Opts.Explain && Entry.State != FixState::NoFix)
    Remark("no speed-up is expected");
  if (Entry.State == FixState::Dropped)
    Remark("fix dropped: " + Entry.Detail);
  else if (Entry.State == FixState::Applied)
    Remark(Entry.Reason == nameOf(Verdict::Unverified)
               ? "fix applied, unverified"
               : "fix applied");
}

void printFindings(const Outcome &Run, raw_ostream &OS) {
  std::vector<ReportedFinding> Ordered = Run.Findings;
  if (Run.Opts.Explain)
    stable_sort(Ordered,
                [](const ReportedFinding &A, const ReportedFinding &B) {
                  return std::tie(B.Found->Gain, A.Found->Level) <
                         std::tie(A.Found->Gain, B.Found->Level);
                });
  for (const ReportedFinding &Entry : Ordered)
    printFinding(Run, Entry, OS);
}

/// As in "1 x 128-bit.nc + 4 x 32-bit".
static std::string describeAccesses(const KernelCode &Code,
                                    Transfer Direction) {
  std::vector<std::string> Terms;
  for (const auto &[Access, Count] : reverse(Code.Accesses)) {
    if (Access.Direction != Direction)
      continue;
    Terms.push_back(formatv("{0} x {1}-bit", Count, Access.Bits));
    for (const std::string &Operator : Access.CacheOperators)
      Terms.back() += "." + Operator;
  }
  return Terms.empty() ? "none" : join(Terms, " + ");
}

void printKernels(const Outcome &Run, raw_ostream &OS) {
  auto Row = [&](StringRef Label, const auto &Before, const auto &After) {
    OS << formatv("  {0,-13}{1} -> {2}\n", Label, Before, After);
  };
  for (const VerifiedUnit &Unit : Run.Verified)
    for (const auto &[Name, Old, New] : Unit.Kernels) {
      OS << formatv("{0}: kernel '{1}' on sm_{2}:\n",
                    Run.shortName(Unit.MainFile), Name.Instance,
                    Old.Architecture);
      for (auto [Label, Direction] : {std::pair("loads:", Transfer::Load),
                                      std::pair("stores:", Transfer::Store)})
        Row(Label, describeAccesses(Old, Direction),
            describeAccesses(New, Direction));
      if (Old.Usage && New.Usage) {
        Row("registers:", Old.Usage->Registers, New.Usage->Registers);
        Row("spill bytes:", Old.Usage->SpillBytes, New.Usage->SpillBytes);
      }
    }
}

} // namespace cuda_vectorize
