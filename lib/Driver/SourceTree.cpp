// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Walks folders and guesses include paths.

#include "SourceTree.h"
#include "cuda-vectorize/Driver/Toolkit.h"
#include "cuda-vectorize/Support/Paths.h"
#include "cuda-vectorize/Support/RawText.h"

using namespace llvm;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cuda_vectorize {

std::vector<std::string> filesUnder(StringRef Folder) {
  std::vector<std::string> Files;
  std::error_code Code;
  for (fs::recursive_directory_iterator Entry(Folder, Code,
                                              /*follow_symlinks=*/false),
       End;
       Entry != End; Entry.increment(Code)) {
    StringRef Name = path::filename(Entry->path());
    if (Name.starts_with(".") || Name == "CMakeFiles" ||
        Name == "site-packages")
      Entry.no_push();
    else if (Entry->type() != fs::file_type::directory_file)
      Files.push_back(Entry->path());
  }
  sort(Files);
  return Files;
}

std::string projectRoot(StringRef Named) {
  StringRef Root = Named;
  for (StringRef Folder = Named; !Folder.empty();
       Folder = path::parent_path(Folder)) {
    auto Holds = [&](StringRef Name) {
      return fs::exists(Folder + "/" + Name);
    };
    if (Holds(".git"))
      return Folder.str();
    if (any_of(ArrayRef<StringRef>{"CMakeLists.txt", "Makefile", "setup.py",
                                   "meson.build", "LICENSE", "LICENSE.md",
                                   "LICENSE.txt"},
               Holds))
      Root = Folder;
  }
  return Root.str();
}

std::vector<IncludeGuesser::Include>
IncludeGuesser::includesIn(const std::string &Text) const {
  std::vector<Include> Found;
  const Conditionals Branches(Text);
  for (const Directive &Each : Branches.Directives)
    if (Each.is("include") &&
        !(OnlyCertain && Branches.isOptional(Each.Name.data() - Text.data()))) {
      const StringRef Header = Each.included();
      Found.push_back({Header.substr(1).str(), Header.starts_with("\"")});
    }
  return Found;
}

const std::vector<IncludeGuesser::Include> &
IncludeGuesser::includesOf(const std::string &File) {
  auto [Entry, IsNew] = Includes.try_emplace(File);
  if (IsNew)
    Entry->second = includesIn(readFile(File));
  return Entry->second;
}

bool IncludeGuesser::isSystemHeader(const Include &Header) {
  // A missing toolkit is reported when a command is translated.
  static const std::string ToolkitIncludeDir =
      expectedToOptional(findToolkit("", "")).value_or(Toolkit()).IncludeDir;
  if (!path::has_extension(Header.Name))
    return true;
  auto IsIn = [&](const Twine &Folder) {
    return fs::exists(Folder + "/" + Header.Name);
  };
  return !Header.IsQuoted &&
         (IsIn(ToolkitIncludeDir) || IsIn(ToolkitIncludeDir + "/cccl") ||
          IsIn("/usr/include") || Header.Name == "float.h" ||
          StringRef(Header.Name).starts_with("sys/") ||
          StringRef(Header.Name).starts_with("std"));
}

/// The folder nearest to `File` in which `Name` is found; empty if none is.
std::string IncludeGuesser::findFolder(StringRef Name, StringRef File,
                                       const std::string &Root) {
  // `src` and `include` are often siblings with nothing to mark their project.
  StringRef Own = path::parent_path(File);
  for (StringRef Above : {Own, path::parent_path(Own)})
    for (const std::string &Folder : {Above.str(), resolve(Above, "include")})
      if (Above != "/usr" && fs::is_regular_file(resolve(Folder, Name)))
        return Folder;

  auto [Tree, IsNew] = Trees.try_emplace(Root);
  if (IsNew)
    for (const std::string &Path : filesUnder(Root))
      Tree->second[path::filename(Path)].push_back(Path);
  auto Rank = [&](StringRef Folder) {
    auto Shared = std::mismatch(path::begin(Folder), path::end(Folder),
                                path::begin(File), path::end(File));
    return std::tuple(std::distance(path::begin(Folder), Shared.first),
                      -count(Folder, '/'), Folder.contains("cuda"));
  };
  StringRef Best;
  for (StringRef Folder : Tree->second[path::filename(Name)])
    if (Folder.consume_back(Name) && Folder.consume_back("/") &&
        (Best.empty() || Rank(Folder) > Rank(Best)))
      Best = Folder;
  return Best.str();
}

void IncludeGuesser::extend(GuessedIncludes &Known, StringRef File,
                            StringRef Named, StringRef Prelude) {
  std::string Root = projectRoot(Named);
  auto Find = [&](const Include &Header, StringRef From) -> std::string {
    if (std::string Beside = resolve(path::parent_path(From), Header.Name);
        Header.IsQuoted && fs::is_regular_file(Beside))
      return Beside;
    for (StringRef Folder : Known.Folders)
      if (std::string Path = resolve(Folder, Header.Name);
          fs::is_regular_file(Path))
        return Path;
    if (isSystemHeader(Header) ||
        any_of(Known.SystemFolders, [&](StringRef Folder) {
          return fs::exists(resolve(Folder, Header.Name));
        }))
      return "";
    std::string Folder = findFolder(Header.Name, File, Root);
    // A `vendors/musa.h` that includes <musa.h> does not mean itself.
    if (!Folder.empty() && fs::equivalent(resolve(Folder, Header.Name), From))
      Folder.clear();
    if (Folder.empty())
      Known.Missing.insert(Header.Name);
    // "math.h" and "cuda.h" may mean the system's: only a near file hides them.
    if (Folder.empty() || (isSystemHeader({Header.Name, /*IsQuoted=*/false}) &&
                           !isWithin(File, path::parent_path(Folder))))
      return "";
    Known.Folders.push_back(Folder);
    return resolve(Folder, Header.Name);
  };
  SmallVector<std::string> Pending = {File.str()};
  auto Follow = [&](ArrayRef<Include> Headers, StringRef From) {
    for (const Include &Header : Headers)
      if (Header.Name.empty())
        Known.HasComputed = true;
      else if (std::string Path = Find(Header, From);
               !Path.empty() && Known.Files.insert(realPath(Path)).second)
        Pending.push_back(Path);
  };
  Follow(includesIn(Prelude.str()), File);
  while (!Pending.empty()) {
    const std::string From = Pending.pop_back_val();
    Follow(includesOf(From), From);
  }
}

} // namespace cuda_vectorize
