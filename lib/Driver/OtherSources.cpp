// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Follows the includes of files that are not parsed.

#include "SourceTree.h"
#include "cuda-vectorize/Driver/Inputs.h"
#include "cuda-vectorize/Support/Paths.h"
#include "cuda-vectorize/Support/RawText.h"
#include "cuda-vectorize/Support/ShippedHeader.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace cuda_vectorize {

OtherSource otherSourceOf(clang::tooling::CompileCommand Command) {
  // With no flags, its headers are still found by guessing.
  std::optional<CompileFlags> Read = expectedToOptional(normalize(Command));
  OtherSource Other{realPath(Command.Filename)};
  if (!Read)
    return Other;
  StringRef Before;
  for (StringRef Flag : Read->ClangFlags) {
    const std::string Path = resolve(Command.Directory, Flag);
    if (is_contained({"-include", "--include", "-imacros"}, Before))
      Other.Prelude +=
          "#include \"" + (sys::fs::exists(Path) ? Path : Flag.str()) + "\"\n";
    else if (const auto [Name, Value] = Flag.split('='); Name.starts_with("-D"))
      Other.Prelude += ("#define " + Name.substr(2) + " " + Value + "\n").str();
    Before = Flag;
  }
  Other.IncludeDirs = Read->QuoteDirs;
  append_range(Other.IncludeDirs, Read->IncludeDirs);
  Other.SystemDirs = Read->SystemDirs;
  if (Read->ForcesCuda || Command.Filename.ends_with(".cu"))
    return Other;
  BuildUnit &Build = Other.HostBuild.emplace(unitOf(Command, *Read));
  Build.IsHost = true;
  if (isHostCompiler(Command.CommandLine.front())) {
    Build.Kind = CompilerKind::Clang;
    Build.Stranger.clear();
  }
  return Other;
}

/// A header includes the same for all sources that search the same folders.
using IncludesBySearchPath =
    std::map<std::pair<std::vector<std::string>, std::vector<std::string>>,
             GuessedIncludes>;

/// Adds what `Other` seems to include, less the system's and the toolkit's.
static void follow(const OtherSource &Other, IncludeGuesser &Guesser,
                   GuessedIncludes &Read) {
  const StringRef Beside = path::parent_path(Other.File);
  const std::string Root = projectRoot(Beside);
  Read.Folders = Other.IncludeDirs;
  Read.SystemFolders.clear();
  for (const std::string &Folder : Other.SystemDirs)
    (isWithin(realPath(Folder), Root) ? Read.Folders : Read.SystemFolders)
        .push_back(Folder);
  erase_if(Read.Folders, [](const std::string &Folder) {
    return realPath(Folder) == "/usr/include" ||
           sys::fs::exists(Folder + "/crt/host_defines.h") ||
           sys::fs::exists(Folder + "/../crt/host_defines.h");
  });
  Guesser.extend(Read, Other.File, Beside, Other.Prelude);
}

FileTexts readOtherSources(ArrayRef<OtherSource> Others,
                           const FileTexts &Parsed) {
  IncludeGuesser Guesser;
  IncludesBySearchPath Known;
  std::set<std::string> Files, WhollyRead;
  for (const OtherSource &Other : Others) {
    GuessedIncludes &Read = Known[{Other.IncludeDirs, Other.SystemDirs}];
    Read.Files.insert(Other.File);
    follow(Other, Guesser, Read);
    if (std::exchange(Read.HasComputed, false))
      WhollyRead.insert(projectRoot(path::parent_path(Other.File)));
  }
  for (const std::string &Root : WhollyRead)
    for (const std::string &File : filesUnder(Root))
      if (isHeader(File))
        Files.insert(realPath(File));
  for (const GuessedIncludes &Read : make_second_range(Known))
    set_union(Files, Read.Files);
  FileTexts Texts;
  for (const std::string &File : Files)
    if (!Parsed.contains(File) && !isDeviceHeader(File))
      if (auto Text = MemoryBuffer::getFile(File))
        Texts.emplace(File, (*Text)->getBuffer());
  // Last, so that places in the file's own text hold.
  for (const OtherSource &Other : Others)
    if (auto Text = Texts.find(Other.File); Text != Texts.end())
      Text->second += "\n\n" + Other.Prelude;
  return Texts;
}

std::vector<BuildUnit> findHostReaders(ArrayRef<OtherSource> Others,
                                       const std::set<std::string> &Headers) {
  std::vector<BuildUnit> Readers;
  IncludeGuesser Guesser;
  for (const OtherSource &Other : Others) {
    if (!Other.HostBuild || Headers.empty())
      continue;
    GuessedIncludes Read{.Files = {Other.File}};
    follow(Other, Guesser, Read);
    if (set_intersects(Headers, Read.Files))
      Readers.emplace_back(*Other.HostBuild)
          .Files.assign(Read.Files.begin(), Read.Files.end());
  }
  return Readers;
}

std::vector<BuildUnit> takeReadersOf(const std::set<std::string> &Headers,
                                     Inputs &Sources) {
  std::vector<BuildUnit> Readers;
  IncludeGuesser Guesser;
  erase_if(Sources.Peers, [&](const Peer &Each) {
    GuessedIncludes Read;
    follow(Each.Source, Guesser, Read);
    if (!set_intersects(Headers, Read.Files))
      return false;
    append_range(Readers, Each.Units());
    return true;
  });
  return Readers;
}

std::vector<std::string> withoutUnityFiles(ArrayRef<std::string> Files) {
  std::vector<std::string> Result;
  for (const std::string &File : Files) {
    const size_t Before = Result.size();
    if (const std::string Text = readFile(File); !StringRef(Text).contains('{'))
      for (const Conditionals Outline(Text);
           const Directive &Each : Outline.Directives)
        if (const StringRef Name = Each.included().substr(1);
            Name.starts_with("/") && !isHeader(Name))
          Result.push_back(realPath(Name));
    if (Result.size() == Before)
      Result.push_back(File);
  }
  return Result;
}

static bool isC(StringRef File) {
  return is_contained({".c", ".cl", ".m"}, path::extension(File));
}

std::map<std::string, std::string> findReadersInC(ArrayRef<OtherSource> Others,
                                                  const FileTexts &Parsed) {
  std::vector<OtherSource> Readers = Others;
  std::set<StringRef> Folders;
  for (StringRef File : make_first_range(Parsed))
    Folders.insert(path::parent_path(File));
  for (StringRef Folder : Folders)
    for (const std::string &File : entriesOf(Folder))
      Readers.push_back({File});
  erase_if(Readers, [&](const OtherSource &Each) {
    return !isC(Each.File) || Parsed.contains(Each.File);
  });
  stable_sort(Readers, [](const OtherSource &A, const OtherSource &B) {
    return A.File < B.File;
  });

  IncludeGuesser Guesser;
  Guesser.OnlyCertain = true;
  IncludesBySearchPath Known;
  std::map<std::string, std::string> ByHeader;
  for (const OtherSource &Reader : Readers) {
    GuessedIncludes &Read = Known[{Reader.IncludeDirs, Reader.SystemDirs}];
    follow(Reader, Guesser, Read);
    for (const std::string &Header : make_first_range(Parsed))
      if (Read.Files.contains(Header))
        ByHeader.try_emplace(Header, Reader.File);
  }
  return ByHeader;
}

} // namespace cuda_vectorize
