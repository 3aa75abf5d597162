// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// SARIF 2.1.0. Clang's writer is of no use here: it has no fixes, and needs
/// the source manager of a live AST.

#include "Outcome.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using json::Array;
using json::Object;
using json::Value;

namespace cuda_vectorize {

static constexpr StringLiteral RootId = "%SRCROOT%";

static std::string encodePath(StringRef Path) {
  std::string Encoded;
  for (char C : Path) {
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Encoded += C;
    else
      Encoded += "%" + toHex(StringRef(&C, 1));
  }
  return Encoded;
}

/// A single brace would mark a placeholder.
static Object text(StringRef Message) {
  std::string Escaped;
  for (char C : toUtf8(Message)) {
    if (C == '{' || C == '}')
      Escaped += C;
    Escaped += C;
  }
  return Object{{"text", std::move(Escaped)}};
}

static Object artifact(const Outcome &Run, StringRef File) {
  const StringRef Name = Run.shortName(File);
  if (Name.starts_with("/"))
    return Object{{"uri", "file://" + encodePath(Name)}};
  return Object{{"uri", encodePath(Name)}, {"uriBaseId", RootId}};
}

static Object region(const Outcome &Run, const Location &Where,
                     unsigned Length) {
  const Position Start = Run.Sources.positionOf(Where);
  const Position End =
      Run.Sources.positionOf({Where.File, Where.Offset + Length});
  return Object{{"startLine", Start.Line},
                {"startColumn", Start.characterColumn()},
                {"endLine", End.Line},
                {"endColumn", End.characterColumn()}};
}

/// Covers the word at `Where`, since viewers show nothing for an empty region.
static Object location(const Outcome &Run, const Location &Where) {
  const StringRef Word = Run.Sources.textOf(Where.File)
                             .substr(Where.Offset)
                             .take_while([](char C) {
                               return isAlnum(C) || C == '_' || !isASCII(C);
                             });
  const unsigned Length = std::max<size_t>(Word.size(), 1);
  return Object{{"physicalLocation",
                 Object{{"artifactLocation", artifact(Run, Where.File)},
                        {"region", region(Run, Where, Length)}}}};
}

static Object fix(const Outcome &Run, const Finding &Found,
                  ArrayRef<Edit> Edits) {
  std::map<StringRef, Array> ByFile;
  for (const Edit &Change : Edits)
    ByFile[Change.Where.File].push_back(
        Object{{"deletedRegion", region(Run, Change.Where, Change.Length)},
               {"insertedContent", Object{{"text", toUtf8(Change.Text)}}}});
  Array Changes;
  for (auto &[File, Replacements] : ByFile)
    Changes.push_back(Object{{"artifactLocation", artifact(Run, File)},
                             {"replacements", std::move(Replacements)}});

  // A SARIF fix cannot create a file.
  std::string Title = Found.FixTitle;
  for (const FileChange &Header : Run.Patches.headerChanges(&Found))
    Title += formatv(" (needs {0}, which cuda-vectorize -fix writes)",
                     Run.shortName(Header.Path));
  return Object{{"description", text(Title)},
                {"artifactChanges", std::move(Changes)}};
}

/// Stays the same when lines move or are indented, so that an alert is not
/// closed and opened again. `Seen` counts those that are alike.
static std::string fingerprint(const Outcome &Run, const Finding &Found,
                               StringMap<unsigned> &Seen) {
  std::string Line = Run.Sources.positionOf(Found.Where).LineText.str();
  llvm::erase_if(Line, isSpace);
  const std::string Hash = utohexstr(xxh3_64bits(Found.Function + ":" + Line),
                                     /*LowerCase=*/true);
  return formatv("{0}:{1}", Hash,
                 ++Seen[Hash + infoOf(Found.Id).Name.str() + Found.Where.File]);
}

static Object result(const Outcome &Run, const ReportedFinding &Entry,
                     StringMap<unsigned> &Fingerprints) {
  const Finding &Found = *Entry.Found;
  Array Related;
  for (auto [Index, Aside] : enumerate(Found.Notes)) {
    Object Place =
        location(Run, Aside.Where.File.empty() ? Found.Where : Aside.Where);
    Place["id"] = Index;
    Place["message"] = text(Aside.Message);
    Related.push_back(std::move(Place));
  }
  Object Properties{{"gain", Entry.Gain}};
  if (Found.Basis != Safety::NotApplicable)
    Properties["safety"] = nameOf(Found.Basis);
  if (Entry.State == FixState::Dropped)
    Properties["fixDropped"] = toUtf8(Entry.Detail);

  const bool IsRemark = Found.Level == Finding::Kind::Remark;
  Object Result{
      {"ruleId", infoOf(Found.Id).Name},
      {"ruleIndex", &infoOf(Found.Id) - allChecks().data()},
      {"level", IsRemark ? "note" : Entry.level()},
      {"message", text(Found.Message)},
      {"locations", Array{location(Run, Found.Where)}},
      {"relatedLocations", std::move(Related)},
      {"partialFingerprints", Object{{"primaryLocationLineHash",
                                      fingerprint(Run, Found, Fingerprints)}}},
      {"properties", std::move(Properties)}};
  if (Entry.hasFix())
    if (auto Edits = Run.portableEdits(Found); Edits && !Edits->empty())
      Result["fixes"] = Array{fix(Run, Found, *Edits)};
  return Result;
}

static Object rule(const CheckInfo &Info) {
  const std::string Sentence =
      Info.Summary.take_front().upper() + Info.Summary.drop_front().str() + ".";
  const std::string Help =
      formatv("{0} Where a result has a fix, 'cuda-vectorize -checks={1} -fix' "
              "verifies and writes it. '// NOLINT({1})' suppresses a result. "
              "The manual's page is checks/{2}.md.",
              Sentence, Info.Name,
              Info.Name.drop_front(std::strlen("cuda-vectorize-")));
  return Object{{"id", Info.Name},
                {"shortDescription", text(Info.Summary)},
                {"fullDescription", text(Sentence)},
                {"help", text(Help)},
                {"defaultConfiguration",
                 Object{{"enabled", Info.OnByDefault}, {"level", "warning"}}}};
}

static Object tool(const Outcome &Run) {
  Array Rules;
  for (const CheckInfo &Info : allChecks())
    Rules.push_back(rule(Info));
  return Object{{"driver", Object{{"name", "cuda-vectorize"},
                                  {"version", Run.Opts.ToolVersion},
                                  {"rules", std::move(Rules)}}}};
}

static Object invocation(const Outcome &Run) {
  Array Notifications;
  for (const FileError &Error :
       concat<const FileError>(Run.Project.Unanalysed, Run.Errors)) {
    Object File{{"artifactLocation", artifact(Run, Error.File)}};
    Notifications.push_back(Object{
        {"level", "error"},
        {"message", text(Error.Message)},
        {"locations", Array{Object{{"physicalLocation", std::move(File)}}}}});
  }
  const bool Succeeded = Notifications.empty();
  return Object{{"executionSuccessful", Succeeded},
                {"toolExecutionNotifications", std::move(Notifications)}};
}

void printSarif(const Outcome &Run, raw_ostream &OS) {
  Array Results;
  StringMap<unsigned> Fingerprints;
  for (const ReportedFinding &Entry : Run.Findings)
    Results.push_back(result(Run, Entry, Fingerprints));
  const std::string Root =
      "file://" + encodePath(StringRef(Run.WorkingDirectory).rtrim('/')) + "/";
  Object Log{{"tool", tool(Run)},
             {"invocations", Array{invocation(Run)}},
             {"originalUriBaseIds", Object{{RootId, Object{{"uri", Root}}}}},
             {"columnKind", "unicodeCodePoints"},
             {"results", std::move(Results)}};
  const Value Document =
      Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                         "errata01/os/schemas/sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{std::move(Log)}}};
  OS << formatv("{0:2}\n", Document);
}

} // namespace cuda_vectorize
