// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The details page has a row for each metric of each launch. The raw page has
/// a row for each launch, under a row of units. Log lines and the program's own
/// output may stand around either.

#include "cuda-vectorize/Profile/Nsight.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"
#include <cmath>

using namespace llvm;

namespace cuda_vectorize {

namespace {

using Row = std::vector<std::string>;

class Reader {
public:
  Error read(StringRef Text);
  Expected<Profile> finish(Metrics Needed);

private:
  struct Entry {
    std::string Id, Kernel;
    ProfiledLaunch Launch;
    bool HasDuration = false;
    /// On the details page: the names of its rows, one after another.
    std::string Rows;
  };
  std::optional<size_t> column(StringRef Name) const;
  StringRef field(const Row &Fields, StringRef Name) const;
  bool isWhole(const Row &Fields) const;
  Error addRow(const Row &Fields);
  Error addMetric(StringRef Name, StringRef Unit, StringRef Value);

  Row Header, Units;
  std::vector<Entry> Entries;
  std::string Architecture;
  /// The first thing that Nsight Compute complained of.
  StringRef Complaint;
};

} // namespace

static constexpr StringLiteral Recipe =
    "record it with 'ncu --csv --section SpeedOfLight --log-file FILE PROGRAM'";

/// Takes one row off the text. Nothing if that ends between quotes.
static std::optional<Row> takeRow(StringRef &Text) {
  Row Fields(1);
  bool IsQuoted = false;
  while (!Text.empty()) {
    const char C = Text.front();
    Text = Text.drop_front();
    if (C == '"' && !(IsQuoted && Text.consume_front("\"")))
      IsQuoted = !IsQuoted;
    else if (!IsQuoted && C == '\n')
      break;
    else if (!IsQuoted && C == ',')
      Fields.emplace_back();
    else if (C != '\r')
      Fields.back() += C;
  }
  return IsQuoted ? std::nullopt : std::optional(Fields);
}

/// Numbers are in the locale of the machine that wrote them: "1,234.50" or
/// "1.234,50". Fractions have two or six digits, and whole counts none.
static std::optional<double> readNumber(StringRef Text, bool IsWhole) {
  const size_t Mark = Text.find_last_of(".,");
  const bool MarksGroup =
      Mark != StringRef::npos && Text.size() - Mark == 4 &&
      (Text[Mark] == ',' || IsWhole || Text.count('.') > 1) &&
      !Text.contains(Text[Mark] == ',' ? '.' : ',');
  std::string Plain;
  for (auto [At, C] : enumerate(Text))
    if (At == Mark && !MarksGroup)
      Plain += '.';
    else if (isASCII(C) && !StringRef(".,' ").contains(C))
      Plain += C;
  double Number = 0;
  return !Plain.empty() && to_float(Plain, Number) && std::isfinite(Number) &&
                 Number >= 0
             ? std::optional(Number)
             : std::nullopt;
}

/// Reads "(256, 1, 1)" or "256" as a count.
static uint64_t readSize(StringRef Text) {
  const bool IsShape = Text.consume_front("(") && Text.consume_back(")");
  double Size = 1;
  for (StringRef Part : split(Text, IsShape ? ", " : "\n"))
    Size *= readNumber(Part, /*IsWhole=*/true).value_or(0);
  return Size < 0x1p63 ? static_cast<uint64_t>(Size) : 0;
}

static std::optional<double> nanosecondsIn(StringRef Unit) {
  return StringSwitch<std::optional<double>>(Unit)
      .Cases({"ns", "nsecond"}, 1)
      .Cases({"us", "usecond", "\xC2\xB5s", "\xCE\xBCs"}, 1e3)
      .Cases({"ms", "msecond"}, 1e6)
      .Cases({"s", "second"}, 1e9)
      .Default(std::nullopt);
}

std::optional<size_t> Reader::column(StringRef Name) const {
  auto Found = find(Header, Name);
  return Found == Header.end() ? std::nullopt
                               : std::optional<size_t>(Found - Header.begin());
}

StringRef Reader::field(const Row &Fields, StringRef Name) const {
  const size_t At = column(Name).value_or(Fields.size());
  return At < Fields.size() ? StringRef(Fields[At]) : "";
}

/// The rows of metrics stop short of the columns that only rules fill.
bool Reader::isWhole(const Row &Fields) const {
  return Fields.size() > column("Metric Value").value_or(Header.size() - 1);
}

Error Reader::addMetric(StringRef Name, StringRef Unit, StringRef Value) {
  // It may have its label, its name, or both.
  auto Is = [&](std::initializer_list<StringRef> Labels, StringRef Metric) {
    return is_contained(Labels, Name) || Name == Metric ||
           Name.ends_with(("(" + Metric + ")").str());
  };
  auto IsShare = [&](std::initializer_list<StringRef> Labels, StringRef Of) {
    return Unit == "%" &&
           Is(Labels,
              (Of + "throughput.avg.pct_of_peak_sustained_elapsed").str());
  };
  Entry &Last = Entries.back();
  ProfiledLaunch &Launch = Last.Launch;
  if (Is({"Duration"}, "gpu__time_duration.sum")) {
    const std::optional<double> Scale = nanosecondsIn(Unit),
                                Time = readNumber(Value, Scale == 1);
    if (Time && !Scale)
      return createStringError("'" + Unit + "' is no unit of time");
    Last.HasDuration = Time.value_or(0) > 0;
    Launch.Nanoseconds = Time.value_or(0) * Scale.value_or(0);
  } else if (IsShare({"Memory Throughput", "Memory [%]"},
                     "gpu__compute_memory_")) {
    Launch.Memory = readNumber(Value, /*IsWhole=*/false);
  } else if (IsShare({"DRAM Throughput", "SOL DRAM"}, "gpu__dram_") ||
             IsShare({}, "dram__")) {
    Launch.Dram = readNumber(Value, /*IsWhole=*/false);
  } else if (IsShare({"Compute (SM) Throughput", "Compute (SM) [%]", "SM [%]"},
                     "sm__")) {
    Launch.Compute = readNumber(Value, /*IsWhole=*/false);
  } else if (Is({"Grid Size"}, "launch__grid_size") && Launch.Blocks == 0) {
    Launch.Blocks = readSize(Value);
  } else if (Is({"Block Size"}, "launch__block_size") && Launch.Threads == 0) {
    Launch.Threads = readSize(Value);
  }
  return Error::success();
}

Error Reader::addRow(const Row &Fields) {
  const StringRef Kernel = field(Fields, "Kernel Name");
  if (Kernel.empty()) {
    Units = Fields;
    return Error::success();
  }
  const bool IsDetails = column("Metric Name").has_value();
  const std::string Id =
      (field(Fields, "ID") + " " + field(Fields, "Process ID")).str();
  if (!IsDetails || Entries.empty() || Entries.back().Id != Id ||
      Entries.back().Kernel != Kernel)
    Entries.push_back({Id,
                       Kernel.str(),
                       {.Blocks = readSize(field(Fields, "Grid Size")),
                        .Threads = readSize(field(Fields, "Block Size"))}});
  Architecture = field(Fields, "CC");
  if (IsDetails) {
    const StringRef Name = field(Fields, "Metric Name");
    if (!Name.empty())
      Entries.back().Rows += (Name + "\n").str();
    return addMetric(Name, field(Fields, "Metric Unit"),
                     field(Fields, "Metric Value"));
  }
  Units.resize(Header.size());
  for (auto [Name, Unit, Value] : zip(Header, Units, Fields))
    if (Error Failure = addMetric(Name, Unit, Value))
      return Failure;
  return Error::success();
}

Error Reader::read(StringRef Text) {
  const StringRef All = Text;
  while (!Text.empty()) {
    auto [Line, Rest] = Text.split('\n');
    if (Complaint.empty() &&
        (Line.starts_with("==ERROR==") || Line.starts_with("==WARNING== No")))
      Complaint = Line.trim();
    // The program may not have ended its last line.
    if (size_t At = Line.find("\"ID\",\""); At != StringRef::npos)
      Line = Line.drop_front(At);
    const bool IsQuoted = Line.starts_with("\"");
    const bool IsHeader =
        Line.starts_with("\"ID\",\"") || Line.starts_with("ID,");
    if (Line.contains("\"Invocations\""))
      return createStringError("it is a summary, and lacks the launches; " +
                               Recipe);
    if (!IsHeader &&
        (Header.empty() || Line.empty() ||
         !(Line.starts_with("\"\",") || Line.starts_with(",") ||
           isDigit(Line.ltrim('"').empty() ? '0' : Line.ltrim('"')[0])))) {
      Text = Rest;
      continue;
    }
    // Only a quoted row may go on in the next line.
    Text = IsQuoted ? All.substr(Line.data() - All.data()) : Line;
    const std::optional<Row> Fields = takeRow(Text);
    if (!IsQuoted)
      Text = Rest;
    if (IsHeader && Fields && is_contained(*Fields, "Kernel Name")) {
      Header = *Fields;
      if (!Entries.empty())
        Entries.back().Id += " of an earlier table";
    } else if (!IsHeader && Fields && isWhole(*Fields)) {
      if (Error Failure = addRow(*Fields))
        return Failure;
    } else if (IsQuoted) {
      return createStringError(
          "it is truncated: the row on line " +
          Twine(All.take_front(Line.data() - All.data()).count('\n') + 1) +
          " is cut short");
    }
  }
  return Error::success();
}

Expected<Profile> Reader::finish(Metrics Needed) {
  if (Entries.empty() && !Complaint.empty())
    return createStringError("it has no launches; Nsight Compute said: " +
                             Complaint);
  if (Entries.empty())
    return createStringError((Header.empty()
                                  ? "it has no table of Nsight Compute's; "
                                  : "it is truncated, or has no launches; ") +
                             Recipe);
  if (const StringRef Last = Entries.back().Rows;
      Entries.size() > 1 && all_of(drop_end(Entries), [&](const Entry &Each) {
        return Each.Rows.size() > Last.size() &&
               StringRef(Each.Rows).starts_with(Last);
      }))
    return createStringError(
        "it is truncated: its last launch lacks metrics that the others have");

  Profile Result{.Architecture = Architecture};
  for (Entry &Each : Entries) {
    ProfiledLaunch &Launch = Each.Launch;
    if (!Launch.Memory)
      Launch.Memory = Launch.Dram;
    const StringRef Missing =
        !Each.HasDuration             ? "'Duration' (gpu__time_duration.sum)"
        : Needed == Metrics::Duration ? ""
        : !Launch.Memory
            ? "'Memory Throughput' (gpu__compute_memory_throughput)"
        : !Launch.Compute ? "'Compute (SM) Throughput' (sm__throughput)"
                          : "";
    if (!Missing.empty())
      return createStringError("a launch of '" + Each.Kernel +
                               "' lacks the metric " + Missing + "; " + Recipe);
    Result.Launches[Each.Kernel].push_back(Launch);
  }
  return Result;
}

Expected<Profile> parseProfile(StringRef Text, Metrics Needed) {
  // PowerShell redirects output as UTF-16.
  std::string Converted;
  if (const ArrayRef<char> Bytes(Text.data(), Text.size());
      hasUTF16ByteOrderMark(Bytes) &&
      convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\xEF\xBB\xBF");
  if (Text.trim().empty())
    return createStringError("it is empty; " + Recipe);
  if (Text.contains('\0') && !Text.contains("\"Kernel Name\""))
    return createStringError(
        "it is not text; convert a report with 'ncu --import REPORT --csv'");
  Reader Rows;
  if (Error Failure = Rows.read(Text))
    return Failure;
  return Rows.finish(Needed);
}

Expected<Profile> readProfile(StringRef Path, Metrics Needed) {
  auto File = MemoryBuffer::getFile(Path);
  Expected<Profile> Result = File ? parseProfile((*File)->getBuffer(), Needed)
                                  : errorCodeToError(File.getError());
  if (!Result)
    return createStringError("cannot use the profile '" + Path +
                             "': " + toString(Result.takeError()));
  Result->File = Path;
  return Result;
}

} // namespace cuda_vectorize
