// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Embeds, recognizes, places and includes `cuvec.cuh`.

#include "cuda-vectorize/Report/DeviceHeader.h"
#include "SourceText.h"
#include "cuda-vectorize/ShippedHeader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace cuda_vectorize {

static constexpr StringLiteral ChecksumLead =
    "// cuda-vectorize upgrades this file unless it is edited. Checksum: ";

std::string withChecksum(StringRef Text) {
  return formatv("{0}{1}{2:x-8}\n", Text, ChecksumLead,
                 crc32(arrayRefFromStringRef(Text)));
}

std::string deviceHeaderText() { return withChecksum(shippedHeader()); }

/// 0 for a file that states none.
static unsigned versionOf(StringRef Text) {
  StringRef Rest = Text.split("#define CUVEC_VERSION").second.ltrim();
  unsigned Version = 0;
  return Rest.consumeInteger(10, Version) ? 0 : Version;
}

static HeaderCopy::State classify(StringRef Raw) {
  // What version control or an editor does by itself is no edit.
  Raw.consume_front(ByteOrderMark);
  const std::string Text = join(split(Raw, "\r\n"), "\n");
  if (Text == shippedHeader() || Text == deviceHeaderText())
    return HeaderCopy::State::Current;
  if (versionOf(Text) > versionOf(shippedHeader()))
    return HeaderCopy::State::Newer;
  return Text == withChecksum(StringRef(Text).rsplit(ChecksumLead).first)
             ? HeaderCopy::State::Outdated
             : HeaderCopy::State::Edited;
}

HeaderCopy inspectHeader(StringRef Path) {
  std::error_code Failure;
  const fs::path Absolute = fs::absolute(Path.str(), Failure);
  const fs::path Real = fs::weakly_canonical(Absolute, Failure);
  HeaderCopy Copy{Failure ? Absolute.string() : Real.string()};
  if (!sys::fs::exists(Copy.Path))
    return Copy;
  if (auto Buffer = MemoryBuffer::getFile(Copy.Path))
    Copy.Text = (*Buffer)->getBuffer();
  Copy.Status = classify(Copy.Text);
  return Copy;
}

bool HeaderCopy::supports(const Finding &Fix) const {
  if (Status != State::Edited && Status != State::Newer)
    return true;
  if (versionOf(Text) < versionOf(shippedHeader()))
    return false;
  auto IsInName = [](char C) { return isAlnum(C) || C == '_'; };
  return all_of(Fix.Edits, [&](const Edit &Change) {
    return all_of(drop_begin(split(Change.Text, "cuvec::")),
                  [&](StringRef Use) {
                    return StringRef(Text).contains(Use.take_while(IsInName));
                  });
  });
}

static bool holds(const fs::path &Directory, StringRef Name) {
  return sys::fs::exists((Directory / Name.str()).string());
}

static bool isProjectDirectory(const fs::path &Directory) {
  static constexpr StringRef Signs[] = {
      ".git",         "CMakeLists.txt", "Makefile", "meson.build",
      "MODULE.bazel", "pyproject.toml", "setup.py"};
  return any_of(Signs, [&](StringRef Sign) { return holds(Directory, Sign); });
}

/// The copy nearest to `Top`, outside hidden directories, CMake's build trees
/// and other repositories.
static std::optional<fs::path> searchBelow(const fs::path &Top) {
  for (std::set<fs::path> Level = {Top}, Next; !Level.empty();
       Level = std::exchange(Next, {})) {
    for (const fs::path &Directory : Level)
      if (holds(Directory, DeviceHeaderName))
        return Directory;
    for (const fs::path &Directory : Level) {
      std::error_code Unlisted, Gone;
      for (fs::directory_iterator Entry(Directory, Unlisted), End;
           !Unlisted && Entry != End; Entry.increment(Unlisted))
        if (Entry->is_directory(Gone) && !Entry->is_symlink(Gone) &&
            !Entry->path().filename().string().starts_with(".") &&
            !holds(*Entry, "CMakeCache.txt") && !holds(*Entry, ".git"))
          Next.insert(Entry->path());
    }
  }
  return std::nullopt;
}

/// A copy that a run from higher up in the same repository has left.
static std::optional<fs::path> searchAbove(fs::path Directory) {
  while (!holds(Directory, ".git") && Directory.has_relative_path()) {
    Directory = Directory.parent_path();
    if (holds(Directory, DeviceHeaderName) && isProjectDirectory(Directory))
      return Directory;
  }
  return std::nullopt;
}

std::string locateHeader(ArrayRef<std::string> Files, bool AreAllFiles,
                         StringRef WorkingDirectory) {
  fs::path Common = commonDirectory(Files);
  if (!Common.has_relative_path())
    Common = fs::path(*min_element(Files)).parent_path();
  // Which files are named varies from run to run; the project's top does not.
  const bool RunsAtTop = isWithin(Common.string(), WorkingDirectory) &&
                         isProjectDirectory(WorkingDirectory.str());
  const fs::path Top = RunsAtTop ? fs::path(WorkingDirectory.str()) : Common;

  std::optional<fs::path> Directory = searchBelow(Common);
  if (!Directory && Top != Common)
    Directory = searchBelow(Top);
  if (!Directory)
    Directory = searchAbove(Top);
  return Directory.value_or(AreAllFiles ? Common : Top) /
         DeviceHeaderName.str();
}

Edit includeEdit(const Location &At, StringRef Text, StringRef HeaderPath) {
  std::error_code Failure;
  fs::path Relative =
      fs::relative(HeaderPath.str(), fs::path(At.File).parent_path(), Failure);
  if (Failure)
    Relative = HeaderPath.str();

  Edit Insertion{At};
  unsigned &Offset = Insertion.Where.Offset;
  if (Offset == 0 && Text.starts_with(ByteOrderMark))
    Offset = ByteOrderMark.size();
  const StringRef End = Text.split('\n').first.ends_with("\r") ? "\r\n" : "\n";
  Insertion.Text = formatv("#include \"{0}\"{1}", Relative.string(), End);

  // The first include of a file stands apart from the code that follows.
  const StringRef NextLine = Text.substr(Offset).split('\n').first.trim();
  if (!NextLine.empty() && !NextLine.starts_with("#") &&
      !Text.take_front(Offset).contains("#include"))
    Insertion.Text += End;
  return Insertion;
}

} // namespace cuda_vectorize
