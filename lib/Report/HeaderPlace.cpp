// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Searches a project's tree for copies, CUDA files and links.

#include "cuda-vectorize/Driver/SourceText.h"
#include "cuda-vectorize/Report/DeviceHeader.h"
#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace cuda_vectorize {

static bool holds(const fs::path &Directory, StringRef Name) {
  return sys::fs::exists((Directory / Name.str()).string());
}

static bool isPythonProject(const fs::path &Directory) {
  return holds(Directory, "pyproject.toml") || holds(Directory, "setup.py") ||
         holds(Directory, "setup.cfg");
}

static bool isProjectDirectory(const fs::path &Directory) {
  static constexpr StringRef Signs[] = {".git", "CMakeLists.txt", "Makefile",
                                        "meson.build", "MODULE.bazel"};
  return isPythonProject(Directory) ||
         any_of(Signs, [&](StringRef Sign) { return holds(Directory, Sign); });
}

/// The files under `Top` that are `Wanted`, the nearest first. Leaves out
/// hidden directories, CMake's build trees and other repositories.
static std::vector<std::string>
filesBelow(const fs::path &Top, function_ref<bool(StringRef)> Wanted) {
  std::vector<std::string> Files;
  std::vector<fs::path> Directories = {Top};
  for (size_t Next = 0; Next != Directories.size(); ++Next)
    for (const std::string &Entry : entriesOf(Directories[Next].string())) {
      if (sys::fs::get_file_type(Entry, /*Follow=*/false) !=
          sys::fs::file_type::directory_file) {
        if (Wanted(Entry))
          Files.push_back(Entry);
      } else if (!sys::path::filename(Entry).starts_with(".") &&
                 !holds(Entry, "CMakeCache.txt") && !holds(Entry, ".git")) {
        Directories.push_back(Entry);
      }
    }
  return Files;
}

/// The nearest of `Directory` and those above it in the same repository.
static std::optional<fs::path>
findAbove(fs::path Directory, function_ref<bool(const fs::path &)> Wanted) {
  for (; !Wanted(Directory); Directory = Directory.parent_path())
    if (holds(Directory, ".git") || !Directory.has_relative_path())
      return std::nullopt;
  return Directory;
}

static bool isCudaSource(StringRef Path) { return Path.ends_with(".cu"); }

std::string locateHeader(ArrayRef<std::string> Files, bool AreAllFiles,
                         StringRef WorkingDirectory) {
  fs::path Common = commonDirectory(Files);
  if (!Common.has_relative_path())
    Common = fs::path(*min_element(Files)).parent_path();
  const bool RunsAtTop = isWithin(Common.string(), WorkingDirectory) &&
                         isProjectDirectory(WorkingDirectory.str());
  const fs::path Top = RunsAtTop ? fs::path(WorkingDirectory.str()) : Common;

  for (const fs::path &Directory : {Common, Top})
    if (auto Copies = filesBelow(Directory, isDeviceHeader); !Copies.empty())
      return Copies.front();
  // A run from higher up may have left one.
  if (auto Above = findAbove(Top, [](const fs::path &Directory) {
        return holds(Directory, DeviceHeaderName) &&
               isProjectDirectory(Directory);
      }))
    return *Above / DeviceHeaderName.str();

  // Which files are named varies from run to run; the project's do not.
  if (RunsAtTop && !AreAllFiles) {
    std::vector<std::string> All = filesBelow(Top, isCudaSource);
    append_range(All, Files);
    Common = commonDirectory(All);
  }
  return Common / DeviceHeaderName.str();
}

std::string headerFor(StringRef User, StringRef Located) {
  const fs::path Own = fs::path(User.str()).parent_path();
  const std::optional<fs::path> Top = findAbove(Own, isPythonProject);
  if (!Top)
    return Located.str();
  // The outermost directory of CUDA sources around it, short of the top.
  fs::path Place = Own;
  for (fs::path Above = Own; Above != *Top; Above = Above.parent_path())
    if (any_of(entriesOf(Above.string()), isCudaSource))
      Place = Above;
  if (sys::fs::exists(Located) && !holds(Place, DeviceHeaderName))
    return Located.str();
  return Place / DeviceHeaderName.str();
}

std::map<std::string, std::set<std::string>>
directoriesOf(ArrayRef<std::string> Files, ArrayRef<std::string> Spellings,
              StringRef WorkingDirectory) {
  std::map<std::string, std::set<std::string>> Directories;
  for (const std::string &File : Files)
    Directories[File].insert(fs::path(File).parent_path());
  // Returns the path of the link itself, if it leads to one of the files.
  auto AddLink = [&](const fs::path &Link) -> std::optional<fs::path> {
    std::error_code Gone;
    if (!fs::is_symlink(Link, Gone))
      return std::nullopt;
    auto Target = Directories.find(fs::canonical(Link, Gone));
    if (Target == Directories.end())
      return std::nullopt;
    const fs::path Directory = fs::canonical(Link.parent_path(), Gone);
    Target->second.insert(Directory);
    return Directory / Link.filename();
  };

  std::vector<std::string> Known = Files;
  for (const std::string &Spelling : Spellings)
    if (std::optional<fs::path> Link = AddLink(Spelling))
      Known.push_back(*Link);
  // Builds that this run does not see may have links of their own.
  fs::path Top = commonDirectory(Known);
  if (isWithin(Top.string(), WorkingDirectory))
    Top = WorkingDirectory.str();
  const std::optional<fs::path> Repository = findAbove(
      Top, [](const fs::path &Above) { return holds(Above, ".git"); });
  auto IsLink = [](StringRef Path) { return sys::fs::is_symlink_file(Path); };
  for (const fs::path &Directory : std::set{Top, Repository.value_or(Top)})
    if (Directory.has_relative_path())
      for_each(filesBelow(Directory, IsLink), AddLink);
  return Directories;
}

} // namespace cuda_vectorize
