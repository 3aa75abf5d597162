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

/// Its `-I` folders, less the system's and the toolkit's.
static std::vector<std::string> projectFolders(const OtherSource &Other) {
  std::vector<std::string> Folders = Other.IncludeDirs;
  erase_if(Folders, [](const std::string &Folder) {
    return realPath(Folder) == "/usr/include" ||
           sys::fs::exists(Folder + "/crt/host_defines.h") ||
           sys::fs::exists(Folder + "/../crt/host_defines.h");
  });
  return Folders;
}

FileTexts readOtherSources(ArrayRef<OtherSource> Others,
                           const FileTexts &Parsed) {
  IncludeGuesser Guesser;
  GuessedIncludes Read;
  for (const OtherSource &Other : Others) {
    Read.Files.insert(Other.File);
    Read.Folders = projectFolders(Other);
    Guesser.extend(Read, Other.File, path::parent_path(Other.File));
  }
  FileTexts Texts;
  for (const std::string &File : Read.Files)
    if (!Parsed.contains(File) && !isDeviceHeader(File))
      if (auto Text = MemoryBuffer::getFile(File))
        Texts.emplace(File, (*Text)->getBuffer());
  return Texts;
}

std::vector<BuildUnit> takeReadersOf(const std::set<std::string> &Headers,
                                     Inputs &Sources) {
  std::vector<BuildUnit> Readers;
  IncludeGuesser Guesser;
  erase_if(Sources.Peers, [&](const Peer &Each) {
    const std::string &File = Each.Source.File;
    GuessedIncludes Read{.Folders = projectFolders(Each.Source)};
    Guesser.extend(Read, File, path::parent_path(File));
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
  GuessedIncludes Read;
  std::map<std::string, std::string> ByHeader;
  for (const OtherSource &Reader : Readers) {
    Read.Folders = projectFolders(Reader);
    Guesser.extend(Read, Reader.File, path::parent_path(Reader.File));
    for (const std::string &Header : make_first_range(Parsed))
      if (Read.Files.contains(Header))
        ByHeader.try_emplace(Header, Reader.File);
  }
  return ByHeader;
}

} // namespace cuda_vectorize
