// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Joins fixes, their includes and the header.

#include "Patcher.h"
#include "SourceText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_vectorize {

std::string FileChange::after() const {
  const StringRef Old = Before ? StringRef(*Before) : "";
  std::string New;
  unsigned Copied = 0;
  for (const Edit &Change : Edits) {
    New += Old.slice(Copied, Change.Where.Offset);
    New += Change.Text;
    Copied = Change.Where.Offset + Change.Length;
  }
  return New + Old.substr(Copied).str();
}

bool appliesBefore(const Edit &A, const Edit &B) {
  return std::tie(A.Where, A.Length) < std::tie(B.Where, B.Length);
}

static std::string realPath(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? Path.str() : Real.str().str();
}

static std::string chooseHeader(const AnalysedProject &Project,
                                StringRef HeaderDirectory) {
  if (!HeaderDirectory.empty())
    return (HeaderDirectory + "/" + DeviceHeaderName).str();
  for (const std::string &File : make_first_range(Project.Sources))
    if (sys::path::filename(File) == DeviceHeaderName)
      return File;

  std::vector<std::string> Files = Project.DatabaseFiles;
  if (Files.empty())
    for (const BuildUnit &Unit : Project.Units)
      Files.push_back(Unit.MainFile);
  if (Files.empty())
    append_range(Files, make_first_range(Project.Sources));
  for (std::string &File : Files)
    File = realPath(sys::path::parent_path(File)) + "/" +
           sys::path::filename(File).str();
  return locateHeader(Files, !Project.DatabaseFiles.empty(),
                      workingDirectory());
}

Patcher::Patcher(const AnalysedProject &Project, StringRef HeaderDirectory)
    : Sources(Project.Sources) {
  const std::vector<Finding> &Findings = Project.Found.Findings;
  if (none_of(Findings, [](const Finding &Fix) {
        return Fix.UsesHeader || !Fix.IncludeAt.empty();
      }))
    return;
  Header = inspectHeader(chooseHeader(Project, HeaderDirectory));

  std::set<StringRef> Spellings;
  for (const BuildUnit &Unit : Project.Units) {
    Spellings.insert(Unit.MainFile);
    Spellings.insert(Unit.Files.begin(), Unit.Files.end());
  }
  for (StringRef File : Spellings)
    if (sys::fs::is_symlink_file(File))
      Links.try_emplace(realPath(File), File);
}

bool Patcher::usesHeader(const Finding &Fix) const {
  // A fix that brings no include may rely on an installed copy instead.
  return !Fix.IncludeAt.empty() ||
         (Fix.UsesHeader && Sources.contains(Header->Path));
}

std::vector<std::vector<Edit>>
Patcher::editsOf(ArrayRef<const Finding *> Fixes) const {
  std::map<std::string, unsigned> Earliest;
  for (const Finding *Fix : Fixes)
    for (const Location &At : Fix->IncludeAt) {
      unsigned &Offset = Earliest.try_emplace(At.File, At.Offset).first->second;
      Offset = std::min(Offset, At.Offset);
    }

  // An include goes to the first fix in its file, so that it precedes whatever
  // else is inserted at its place.
  std::vector<std::vector<Edit>> Result;
  for (const Finding *Fix : Fixes) {
    std::vector<Edit> &Edits = Result.emplace_back();
    auto Include = [&](const std::string &File) {
      auto Needed = Earliest.extract(File);
      if (!Needed)
        return;
      auto Link = Links.find(File);
      const Location At{Link == Links.end() ? File : Link->second,
                        Needed.mapped()};
      Edits.push_back(includeEdit(At, Sources.at(File), Header->Path));
      Edits.back().Where.File = File;
    };
    for (const Location &At : Fix->IncludeAt)
      Include(At.File);
    for (const Edit &Change : Fix->Edits)
      Include(Change.Where.File);
    append_range(Edits, Fix->Edits);
  }
  return Result;
}

std::optional<FileChange>
Patcher::headerChange(ArrayRef<const Finding *> Fixes) const {
  if (!Header || !Header->needsWriting() ||
      none_of(Fixes, [&](const Finding *Fix) { return usesHeader(*Fix); }))
    return std::nullopt;
  Edit Whole{
      {Header->Path, 0}, unsigned(Header->Text.size()), deviceHeaderText()};
  if (StringRef(Header->Text).contains("\r\n"))
    Whole.Text = join(split(Whole.Text, '\n'), "\r\n");
  FileChange Change{Header->Path, std::nullopt, {Whole}};
  if (Header->Status != HeaderCopy::State::Missing)
    Change.Before = Header->Text;
  return Change;
}

std::vector<FileChange>
Patcher::changesOf(ArrayRef<const Finding *> Fixes) const {
  std::map<std::string, std::vector<Edit>> ByFile;
  for (std::vector<Edit> &Edits : editsOf(Fixes))
    for (Edit &Change : Edits)
      ByFile[Change.Where.File].push_back(std::move(Change));

  std::vector<FileChange> Changes;
  if (std::optional<FileChange> Change = headerChange(Fixes))
    Changes.push_back(std::move(*Change));
  for (auto &[File, Edits] : ByFile) {
    stable_sort(Edits, appliesBefore);
    Changes.push_back({File, Sources.at(File), std::move(Edits)});
  }
  return Changes;
}

static bool appendUtf8Parts(const Edit &Whole, StringRef Source,
                            std::vector<Edit> &Parts) {
  Location Where = Whole.Where;
  StringRef Old = Source.substr(Where.Offset, Whole.Length), New = Whole.Text;
  for (size_t Valid; (Valid = validUtf8Prefix(New)) < New.size();) {
    const size_t Kept = Old.find(New[Valid]);
    if (Kept == StringRef::npos)
      return false;
    if (Old.take_front(Kept) != New.take_front(Valid))
      Parts.push_back({Where, unsigned(Kept), New.take_front(Valid).str()});
    Where.Offset += Kept + 1;
    Old = Old.drop_front(Kept + 1);
    New = New.drop_front(Valid + 1);
  }
  if (Old != New)
    Parts.push_back({Where, unsigned(Old.size()), New.str()});
  return true;
}

std::optional<std::vector<Edit>> splitIntoUtf8(ArrayRef<Edit> Edits,
                                               const FileTexts &Sources) {
  std::vector<Edit> Parts;
  for (const Edit &Whole : Edits)
    if (!appendUtf8Parts(Whole, Sources.at(Whole.Where.File), Parts))
      return std::nullopt;
  return Parts;
}

} // namespace cuda_vectorize
