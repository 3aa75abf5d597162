// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Joins fixes, their includes and the header.

#include "Patcher.h"
#include "cuda-vectorize/Driver/Inputs.h"
#include "cuda-vectorize/Driver/SourceText.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"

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

/// The project's CUDA files, as far as the run knows them.
static std::vector<std::string> cudaFilesOf(const AnalysedProject &Project) {
  std::vector<std::string> Files = Project.DatabaseFiles;
  if (Files.empty())
    for (const BuildUnit &Unit : Project.Units)
      Files.push_back(realPath(Unit.MainFile));
  if (Files.empty())
    append_range(Files, make_first_range(Project.Sources));
  return withoutUnityFiles(Files);
}

std::string Patcher::addCopy(StringRef Path) {
  HeaderCopy Copy = inspectHeader(Path);
  return Copies.try_emplace(Copy.Path, Copy).first->first;
}

/// The copy that a unit reads first stands in for all, so each must serve.
void Patcher::addIncludedCopies(const AnalysedProject &Project) {
  const std::string Top = commonDirectory(cudaFilesOf(Project));
  for (const BuildUnit &Unit : Project.Units)
    for (const std::string &Header : Unit.Files) {
      if (!isDeviceHeader(Header))
        continue;
      // An installed copy is not the project's to change.
      const std::string Real = realPath(Header);
      if (!isWithin(Real, Top) && !isWithin(Real, workingDirectory()) &&
          !isWithin(Top, sys::path::parent_path(Real)))
        continue;
      addCopy(Real);
      for (const std::string &File : Unit.Files)
        Routes[realPath(File)].Included.insert(Real);
    }
}

/// A quoted include is looked up beside the link through which a file is read,
/// so its name must work from each of `Directories`.
void Patcher::addRoute(const std::string &File,
                       const std::set<std::string> &Directories,
                       StringRef Header) {
  Route &Way = Routes[File];
  const std::string Path = inspectHeader(Header).Path;
  for (const std::string &From : Directories) {
    Way.Name = includeName(Path, From);
    if (all_of(Directories, [&](const std::string &Other) {
          SmallString<256> Reached(Other + "/" + Way.Name);
          sys::path::remove_dots(Reached, /*remove_dot_dot=*/true);
          return Directories.size() == 1 || Reached == Path;
        })) {
      Way.Named = {addCopy(Path)};
      return;
    }
  }
  Way.Name = DeviceHeaderName;
  for (const std::string &Directory : Directories)
    Way.Named.insert(addCopy(Directory + "/" + Way.Name));
}

Patcher::Patcher(const AnalysedProject &Project, StringRef HeaderDirectory,
                 Formatter Layout)
    : Sources(Project.Sources), Layout(std::move(Layout)) {
  const std::vector<Finding> &Findings = Project.Found.Findings;
  if (any_of(Findings, [](const Finding &Fix) { return Fix.UsesHeader; }))
    addIncludedCopies(Project);

  std::vector<std::string> Users, Spellings;
  for (const Finding &Fix : Findings)
    for (const Location &At : Fix.IncludeAt)
      Users.push_back(At.File);
  if (Users.empty())
    return;
  for (const BuildUnit &Unit : Project.Units) {
    Spellings.push_back(Unit.MainFile);
    append_range(Spellings, Unit.Files);
  }

  std::string Located = (HeaderDirectory + "/" + DeviceHeaderName).str();
  if (HeaderDirectory.empty())
    Located = !Copies.empty() ? Copies.begin()->first
                              : locateHeader(cudaFilesOf(Project),
                                             !Project.DatabaseFiles.empty(),
                                             workingDirectory());
  for (const auto &[File, Directories] :
       directoriesOf(Users, Spellings, workingDirectory()))
    addRoute(File, Directories,
             HeaderDirectory.empty() ? headerFor(File, Located) : Located);
}

std::vector<const HeaderCopy *> Patcher::headersOf(const Finding &Fix) const {
  std::set<std::string> Paths;
  for (const Location &At : Fix.IncludeAt)
    set_union(Paths, Routes.at(At.File).Named);
  for (const Edit &Change : Fix.Edits)
    if (auto Way = Routes.find(Change.Where.File);
        Fix.UsesHeader && Way != Routes.end())
      set_union(Paths, Way->second.Included);
  std::vector<const HeaderCopy *> Headers;
  for (const std::string &Path : Paths)
    Headers.push_back(&Copies.at(Path));
  return Headers;
}

/// The places that the fixes ask for, less those that an earlier one serves.
std::set<Location> Patcher::includesOf(ArrayRef<const Finding *> Fixes) const {
  std::map<std::string, std::set<unsigned>> Asked;
  for (const Finding *Fix : Fixes)
    for (const Location &At : Fix->IncludeAt)
      Asked[At.File].insert(At.Offset);
  std::set<Location> Places;
  for (const auto &[File, Offsets] : Asked) {
    const Conditionals Branches(Sources.at(File));
    for (unsigned Offset : Offsets)
      if (none_of(Offsets, [&](unsigned Other) {
            return Other != Offset && Branches.alwaysPrecedes(Other, Offset);
          }))
        Places.insert({File, Offset});
  }
  return Places;
}

std::vector<std::vector<Edit>>
Patcher::editsOf(ArrayRef<const Finding *> Fixes) const {
  std::set<Location> Places = includesOf(Fixes);
  // An include goes to the first fix that asks for it or edits at its place, so
  // that it precedes whatever else is inserted there.
  std::vector<std::vector<Edit>> Result;
  for (const Finding *Fix : Fixes) {
    std::vector<Edit> &Edits = Result.emplace_back();
    auto Include = [&](const Location &At) {
      if (Places.erase(At))
        Edits.push_back(
            includeEdit(At, Sources.at(At.File), Routes.at(At.File).Name));
    };
    for_each(Fix->IncludeAt, Include);
    for (const Edit &Change : Fix->Edits)
      Include(Change.Where);
    append_range(Edits, Fix->Edits);
  }
  return Result;
}

static FileChange renew(const HeaderCopy &Header) {
  Edit Whole{
      {Header.Path, 0}, unsigned(Header.Text.size()), deviceHeaderText()};
  if (StringRef(Header.Text).contains("\r\n"))
    Whole.Text = join(split(Whole.Text, '\n'), "\r\n");
  FileChange Change{Header.Path, std::nullopt, {Whole}};
  if (Header.Status != HeaderCopy::State::Missing)
    Change.Before = Header.Text;
  return Change;
}

std::vector<FileChange>
Patcher::headerChanges(ArrayRef<const Finding *> Fixes) const {
  std::vector<FileChange> Changes;
  for (const HeaderCopy &Header : make_second_range(Copies))
    if (Header.needsWriting() && any_of(Fixes, [&](const Finding *Fix) {
          return is_contained(headersOf(*Fix), &Header);
        }))
      Changes.push_back(renew(Header));
  return Changes;
}

std::vector<FileChange>
Patcher::changesOf(ArrayRef<const Finding *> Fixes) const {
  std::map<std::string, std::vector<Edit>> ByFile;
  for (std::vector<Edit> &Edits : editsOf(Fixes))
    for (Edit &Change : Edits)
      ByFile[Change.Where.File].push_back(std::move(Change));

  std::vector<FileChange> Changes = headerChanges(Fixes);
  for (auto &[File, Edits] : ByFile) {
    stable_sort(Edits, appliesBefore);
    Changes.push_back(
        {File, Sources.at(File), Layout.format(std::move(Edits))});
  }
  return Changes;
}

std::optional<std::vector<Edit>> splitIntoUtf8(ArrayRef<Edit> Edits,
                                               const FileTexts &Sources) {
  std::vector<Edit> Parts;
  for (auto [Where, Length, Text] : Edits) {
    StringRef Old = StringRef(Sources.at(Where.File))
                        .substr(Where.Offset, Length),
              New = Text;
    for (size_t Valid; (Valid = validUtf8Prefix(New)) < New.size();) {
      const size_t Kept = Old.find(New[Valid]);
      if (Kept == StringRef::npos)
        return std::nullopt;
      if (Old.take_front(Kept) != New.take_front(Valid))
        Parts.push_back({Where, unsigned(Kept), New.take_front(Valid).str()});
      Where.Offset += Kept + 1;
      Old = Old.drop_front(Kept + 1);
      New = New.drop_front(Valid + 1);
    }
    if (Old != New)
      Parts.push_back({Where, unsigned(Old.size()), New.str()});
  }
  return Parts;
}

} // namespace cuda_vectorize
