// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Follows the includes of files that are not parsed.

#include "cuda-vectorize/Driver/OtherSources.h"
#include "SourceTree.h"
#include "cuda-vectorize/Support/Conditionals.h"
#include "cuda-vectorize/Support/Paths.h"
#include "cuda-vectorize/Support/ShippedHeader.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace cuda_vectorize {

static std::string toolkitHeaders() {
  std::optional<Toolkit> Cuda = expectedToOptional(findToolkit("", ""));
  return Cuda ? Cuda->IncludeDir : "";
}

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
  if (Others.empty())
    return {};
  IncludeGuesser Guesser(toolkitHeaders());
  GuessedIncludes Read;
  for (const OtherSource &Other : Others) {
    Read.Files.insert(Other.File);
    Read.Folders = projectFolders(Other);
    Guesser.extend(Read, Other.File, path::parent_path(Other.File));
  }
  FileTexts Texts;
  for (const std::string &File : Read.Files)
    if (!Parsed.contains(File) && path::filename(File) != DeviceHeaderName)
      if (auto Text = MemoryBuffer::getFile(File))
        Texts.emplace(File, (*Text)->getBuffer());
  return Texts;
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
  for (StringRef Folder : Folders) {
    std::error_code Unlisted;
    for (sys::fs::directory_iterator Entry(Folder, Unlisted), End;
         !Unlisted && Entry != End; Entry.increment(Unlisted))
      Readers.push_back({Entry->path()});
  }
  erase_if(Readers, [&](const OtherSource &Each) {
    return !isC(Each.File) || Parsed.contains(Each.File);
  });
  if (Readers.empty())
    return {};
  stable_sort(Readers, [](const OtherSource &A, const OtherSource &B) {
    return A.File < B.File;
  });

  StringMap<std::optional<Conditionals>> Branches;
  auto IsAlwaysRead = [&](StringRef File, unsigned Offset) {
    std::optional<Conditionals> &Known = Branches[File];
    if (!Known) {
      auto Text = MemoryBuffer::getFile(File);
      Known.emplace(Text ? (*Text)->getBuffer() : "");
    }
    return !Known->isOptional(Offset);
  };
  IncludeGuesser Guesser(toolkitHeaders());
  GuessedIncludes Read;
  std::map<std::string, std::string> ByHeader;
  for (const OtherSource &Reader : Readers) {
    Read.Folders = projectFolders(Reader);
    Guesser.extend(Read, Reader.File, path::parent_path(Reader.File),
                   IsAlwaysRead);
    for (const std::string &Header : make_first_range(Parsed))
      if (Read.Files.contains(Header))
        ByHeader.try_emplace(Header, Reader.File);
  }
  return ByHeader;
}

} // namespace cuda_vectorize
