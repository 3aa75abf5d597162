// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Findings as a compiler prints them, and the kernels before and after.

#include "Outcome.h"
#include "cuda-vectorize/Cost/ProfileThresholds.h"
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

static void printNote(const Outcome &Run, const Note &Aside,
                      const Location &Shown, raw_ostream &OS) {
  printMessage(Run, Aside.Where, "note", Aside.Message, OS);
  if (Aside.Where != Shown)
    printSnippet(Run.Sources.positionOf(Aside.Where), OS);
}

static std::string describeGain(const Outcome &Run,
                                const ReportedFinding &Entry) {
  if (Entry.SavedNanoseconds && Run.Project.Measured->hasAfter())
    return formatv("its kernels ran {0:f2}x as fast", Entry.Gain);
  if (Entry.Gain <= 1)
    return "no speed-up is expected";
  if (Entry.SavedNanoseconds)
    return formatv(
        "this may save {0}: its kernels may run about {1:f1}x as fast",
        describeTime(*Entry.SavedNanoseconds), Entry.Gain);
  return formatv("these accesses may run about {0:f1}x as fast", Entry.Gain);
}

/// Leaves out the notes that are among those `Told`.
static void printFinding(const Outcome &Run, const ReportedFinding &Entry,
                         std::set<Note> &Told, raw_ostream &OS) {
  const Finding &Found = *Entry.Found;
  printMessage(Run, Found.Where, Entry.level(),
               Found.Message + " [" + infoOf(Found.Id).Name +
                   (Entry.IsError ? ",-warnings-as-errors]" : "]"),
               OS);
  printSnippet(Run.Sources.positionOf(Found.Where), OS);
  for (const Note &Aside : Found.Notes)
    if (Told.insert(Aside).second)
      printNote(Run, Aside, Found.Where, OS);

  auto Remark = [&](const Twine &Message) {
    printMessage(Run, Found.Where, "note", Message, OS);
  };
  if (Found.IsForSpeed || (Run.Opts.Explain && Entry.State != FixState::NoFix))
    Remark(describeGain(Run, Entry));
  if (Entry.State == FixState::Dropped)
    Remark("fix dropped: " + Entry.Detail);
  else if (Entry.State == FixState::Applied)
    Remark(Entry.Reason == nameOf(Verdict::Unverified)
               ? "fix applied, unverified"
               : "fix applied");
}

/// Its blockers, or the flags that would gain more. One that recurs in a file
/// is told once, with its other lines.
static std::vector<Note> notesOf(const Outcome &Run,
                                 const ReportedKernel &Kernel) {
  MapVector<std::pair<std::string, std::string>, std::vector<Location>,
            std::map<std::pair<std::string, std::string>, unsigned>>
      Places;
  for (const KernelReason &Why : Kernel.Reasons)
    if (Why.Kind == KernelVerdict::Blocked && Why.Kind == Kernel.Verdict)
      Places[{Why.Where.File, Why.Message + "; " + Why.Advice}].push_back(
          Why.Where);
    else if (Why.Kind == KernelVerdict::NeedsFlag &&
             (Kernel.Verdict != Why.Kind ||
              Why.Advice != Kernel.Reasons.front().Advice))
      Places[{Why.Where.File, "it may gain more with " + Why.Advice}].push_back(
          Why.Where);
  std::vector<Note> Notes;
  for (const auto &[Key, Each] : Places) {
    std::set<unsigned> Lines;
    for (const Location &Where : Each)
      Lines.insert(Run.Sources.positionOf(Where).Line);
    Lines.erase(Run.Sources.positionOf(Each.front()).Line);
    Notes.push_back({Each.front(), Key.second});
    if (!Lines.empty())
      Notes.back().Message +=
          formatv(" (also on line{0} {1:$[, ]})", Lines.size() > 1 ? "s" : "",
                  make_range(Lines.begin(), Lines.end()));
  }
  return Notes;
}

/// `Told` has the first kernel that each note was printed for.
static void printVerdict(const Outcome &Run, const ReportedKernel &Kernel,
                         std::map<Note, StringRef> &Told, raw_ostream &OS) {
  const Location &Where = Kernel.Id->Where;
  printMessage(Run, Where, "remark", describeVerdict(Run, Kernel), OS);
  printSnippet(Run.Sources.positionOf(Where), OS);
  std::set<StringRef> Sharers;
  for (const Note &Aside : notesOf(Run, Kernel))
    if (auto [First, IsNew] = Told.try_emplace(Aside, Kernel.Id->Name); IsNew)
      printNote(Run, Aside, Where, OS);
    else
      Sharers.insert(First->second);
  for (StringRef Name : Sharers)
    printMessage(Run, Where, "note",
                 "'" + Kernel.Id->Name + "' shares code with '" + Name +
                     "', whose notes on that apply too",
                 OS);
}

/// All with `-explain`; else those that are hot and not rewritten.
static std::map<KernelId, const ReportedKernel *>
chooseVerdicts(const Outcome &Run) {
  std::map<KernelId, const ReportedKernel *> Chosen;
  for (const ReportedKernel &Kernel : Run.Kernels)
    if (Run.Opts.Explain ||
        (Run.Project.Measured && Kernel.Verdict != KernelVerdict::Rewritten &&
         Kernel.Nanoseconds >= HotShare * Run.Project.Measured->Nanoseconds))
      Chosen.emplace(*Kernel.Id, &Kernel);
  return Chosen;
}

void printFindings(const Outcome &Run, raw_ostream &OS) {
  std::vector<ReportedFinding> Ordered = Run.Findings;
  if (Run.Opts.Explain || Run.Project.Measured)
    stable_sort(Ordered,
                [](const ReportedFinding &A, const ReportedFinding &B) {
                  return std::tie(A.Found->Level, B.SavedNanoseconds, B.Gain) <
                         std::tie(B.Found->Level, A.SavedNanoseconds, A.Gain);
                });
  // A verdict comes ahead of the remarks on its kernel's body.
  auto Verdicts = chooseVerdicts(Run);
  auto Next = Verdicts.begin();
  std::map<Note, StringRef> ToldOfKernels;
  std::set<Note> Told;
  for (const ReportedFinding &Entry : Ordered) {
    const Finding &Found = *Entry.Found;
    const bool IsRemark = Found.Level == Finding::Kind::Remark;
    for (;
         IsRemark && Next != Verdicts.end() && Next->first.Where <= Found.Where;
         ++Next)
      printVerdict(Run, *Next->second, ToldOfKernels, OS);
    // It says all that a remark on widening the whole kernel does.
    if (!IsRemark || Found.Id != Check::Widen || Next == Verdicts.begin() ||
        std::prev(Next)->first.Where != Found.Where)
      printFinding(Run, Entry, Told, OS);
  }
  for (; Next != Verdicts.end(); ++Next)
    printVerdict(Run, *Next->second, ToldOfKernels, OS);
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
