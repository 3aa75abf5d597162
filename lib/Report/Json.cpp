// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The JSON format, which docs/output.md describes.

#include "llvm/Support/JSON.h"
#include "Outcome.h"

using namespace llvm;
using json::Array;
using json::Object;
using json::Value;

namespace cuda_vectorize {

/// Goes up when a field is removed or changes its meaning.
static constexpr int FormatVersion = 1;

static Value textOrNull(StringRef Text) {
  return Text.empty() ? Value(nullptr) : Value(toUtf8(Text));
}

static Value describe(const Outcome &Run, const Location &Where) {
  if (Where.File.empty())
    return nullptr;
  const Position At = Run.Sources.positionOf(Where);
  return Object{{"file", toUtf8(Where.File)},
                {"offset", Where.Offset},
                {"line", At.Line},
                {"column", At.byteColumn()}};
}

static Value describeFix(const Outcome &Run, const ReportedFinding &Entry) {
  if (Entry.State == FixState::NoFix)
    return nullptr;
  Value Edits = nullptr;
  if (auto Portable = Run.portableEdits(*Entry.Found)) {
    Edits = Array();
    for (const Edit &Change : *Portable)
      Edits.getAsArray()->push_back(Object{{"file", toUtf8(Change.Where.File)},
                                           {"offset", Change.Where.Offset},
                                           {"length", Change.Length},
                                           {"text", Change.Text}});
  }
  StringRef Status = Entry.State == FixState::Offered ? "offered" : "applied";
  return Object{{"title", toUtf8(Entry.Found->FixTitle)},
                {"status", Entry.hasFix() ? Status : "dropped"},
                {"reason", textOrNull(Entry.Reason)},
                {"detail", textOrNull(Entry.Detail)},
                {"usesHeader", !Run.Patches.headersOf(*Entry.Found).empty()},
                {"edits", std::move(Edits)}};
}

static Value describe(const Outcome &Run, const ReportedFinding &Entry) {
  const Finding &Found = *Entry.Found;
  Array Notes;
  for (const Note &Aside : Found.Notes)
    Notes.push_back(Object{{"location", describe(Run, Aside.Where)},
                           {"message", toUtf8(Aside.Message)}});
  return Object{{"check", infoOf(Found.Id).Name},
                {"level", Entry.level()},
                {"location", describe(Run, Found.Where)},
                {"function", textOrNull(Found.Function)},
                {"message", toUtf8(Found.Message)},
                {"notes", std::move(Notes)},
                {"safety", textOrNull(nameOf(Found.Basis))},
                {"gain", Entry.Gain},
                {"savedNanoseconds", Entry.SavedNanoseconds},
                {"fix", describeFix(Run, Entry)}};
}

static Value describe(const Outcome &Run, const ReportedKernel &Kernel) {
  Array Instances, Reasons;
  if (Kernel.Facts->IsTemplate)
    for (const std::string &Symbol : Kernel.Facts->Symbols)
      Instances.push_back(toUtf8(KernelName(Symbol).Instance));
  for (const KernelReason &Why : Kernel.Reasons)
    Reasons.push_back(Object{{"kind", nameOf(Why.Kind)},
                             {"location", describe(Run, Why.Where)},
                             {"message", toUtf8(Why.Message)},
                             {"advice", textOrNull(Why.Advice)}});
  Value Profiled = nullptr;
  if (Run.Project.Measured)
    Profiled =
        Object{{"launches", Kernel.Launches},
               {"nanoseconds", Kernel.Nanoseconds},
               {"afterNanoseconds",
                Kernel.Change ? Value(Kernel.Change->After) : Value(nullptr)},
               {"savedNanoseconds", Kernel.SavedNanoseconds}};
  return Object{{"name", toUtf8(Kernel.Id->Name)},
                {"location", describe(Run, Kernel.Id->Where)},
                {"instances", std::move(Instances)},
                {"verdict", nameOf(Kernel.Verdict)},
                {"gain", Kernel.Gain},
                {"findings", Array(Kernel.Findings)},
                {"reasons", std::move(Reasons)},
                {"profile", std::move(Profiled)}};
}

static Value describeProfile(const Outcome &Run) {
  const std::optional<Measurements> &Measured = Run.Project.Measured;
  if (!Measured)
    return nullptr;
  const TimeChange Total = totalChange(Run);
  return Object{{"nanoseconds", Measured->Nanoseconds},
                {"savedNanoseconds", Measured->hasAfter()
                                         ? Value(Total.Before - Total.After)
                                         : Value(nullptr)}};
}

static Value describe(const KernelCode &Code) {
  Array Loads, Stores;
  for (const auto &[Access, Count] : reverse(Code.Accesses))
    (Access.Direction == Transfer::Load ? Loads : Stores)
        .push_back(Object{{"bits", Access.Bits},
                          {"cacheOperators", Array(Access.CacheOperators)},
                          {"count", Count}});
  auto Figure = [&](unsigned ResourceUsage::*Field) {
    return Code.Usage ? Value(*Code.Usage.*Field) : Value(nullptr);
  };
  return Object{{"symbol", toUtf8(Code.Symbol)},
                {"loads", std::move(Loads)},
                {"stores", std::move(Stores)},
                {"registers", Figure(&ResourceUsage::Registers)},
                {"spillBytes", Figure(&ResourceUsage::SpillBytes)},
                {"localBytes", Figure(&ResourceUsage::LocalBytes)}};
}

static Value describe(const VerifiedUnit &Unit) {
  Array Kernels;
  for (const KernelChange &Change : Unit.Kernels)
    Kernels.push_back(Object{
        {"name", toUtf8(Change.Name.Instance)},
        {"architecture", formatv("sm_{0}", Change.Before.Architecture).str()},
        {"before", describe(Change.Before)},
        {"after", describe(Change.After)}});
  return Object{{"file", toUtf8(Unit.MainFile)},
                {"unverified", textOrNull(Unit.Unverified.value_or(""))},
                {"kernels", std::move(Kernels)}};
}

static Value describe(const HeaderCopy &Header) {
  static constexpr StringRef States[] = {"missing", "current", "outdated",
                                         "edited", "newer"};
  return Object{{"file", toUtf8(Header.Path)},
                {"state", States[to_underlying(Header.Status)]}};
}

static Value summarize(const Outcome &Run) {
  Totals Sum = Run.totals();
  Object Dropped;
  for (auto [Reason, Count] : Sum.DroppedByReason)
    Dropped[Reason] = Count;
  return Object{{"analysedFiles", Run.Project.Units.size()},
                {"unanalysedFiles", Run.Project.Unanalysed.size()},
                {"findings", Sum.Warnings},
                {"remarks", Sum.Remarks},
                {"suppressed", Run.Suppressed},
                {"leftOut", Run.LeftOut.size()},
                {"offered", Sum.Offered},
                {"applied", Sum.Applied},
                {"dropped", std::move(Dropped)},
                {"proved", Sum.ByBasis[Safety::Proved]},
                {"declared", Sum.ByBasis[Safety::Declared]},
                {"guarded", Sum.ByBasis[Safety::Guarded]},
                {"widenableKernels", Run.Project.Found.WidenableKernels}};
}

void printJson(const Outcome &Run, raw_ostream &OS) {
  Array Findings, Kernels, Errors, Verified, Headers;
  for (const ReportedKernel &Kernel : Run.Kernels)
    Kernels.push_back(describe(Run, Kernel));
  for (const ReportedFinding &Entry : Run.Findings)
    Findings.push_back(describe(Run, Entry));
  for (const FileError &Error :
       concat<const FileError>(Run.Project.Unanalysed, Run.Errors))
    Errors.push_back(Object{{"file", toUtf8(Error.File)},
                            {"message", toUtf8(Error.Message)}});
  for (const VerifiedUnit &Unit : Run.Verified)
    Verified.push_back(describe(Unit));
  for (const HeaderCopy &Header : make_second_range(Run.Patches.headers()))
    Headers.push_back(describe(Header));
  const Value Document =
      Object{{"version", FormatVersion},
             {"toolVersion", Run.Opts.ToolVersion},
             {"findings", std::move(Findings)},
             {"kernels", std::move(Kernels)},
             {"profile", describeProfile(Run)},
             {"errors", std::move(Errors)},
             {"header", Headers.empty() ? Value(nullptr) : Headers.front()},
             {"headers", std::move(Headers)},
             {"verification", std::move(Verified)},
             {"written", Array(map_range(Run.Written, toUtf8))},
             {"summary", summarize(Run)}};
  OS << formatv("{0:2}\n", Document);
}

} // namespace cuda_vectorize
