// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Embeds, recognizes and includes `cuvec.cuh`.

#include "cuda-vectorize/Report/DeviceHeader.h"
#include "cuda-vectorize/Driver/SourceText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/FormatVariadic.h"
#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace cuda_vectorize {

static constexpr StringLiteral ChecksumLead =
    "// cuda-vectorize upgrades this file unless it is edited. Checksum: ";

/// Of each released header, which an installed copy holds with no such line.
static constexpr uint32_t ReleasedChecksums[] = {0xe74f0eb0};
/// Calls have meant the same since this version.
static constexpr unsigned OldestUsableVersion = 1;

std::string withChecksum(StringRef Text) {
  return formatv("{0}{1}{2:x-8}\n", Text, ChecksumLead,
                 crc32(arrayRefFromStringRef(Text)));
}

std::string deviceHeaderText() { return withChecksum(shippedHeader()); }

/// 0 for a file that states none.
static unsigned versionOf(StringRef Text) {
  return leadingNumber(Text.split("#define CUVEC_VERSION").second.ltrim());
}

static HeaderCopy::State classify(StringRef Raw) {
  // What version control or an editor does by itself is no edit.
  Raw.consume_front(ByteOrderMark);
  const std::string Text = join(split(Raw, "\r\n"), "\n");
  if (Text == shippedHeader() || Text == deviceHeaderText())
    return HeaderCopy::State::Current;
  if (versionOf(Text) > versionOf(shippedHeader()))
    return HeaderCopy::State::Newer;
  if (is_contained(ReleasedChecksums, crc32(arrayRefFromStringRef(Text))))
    return HeaderCopy::State::Outdated;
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
  Copy.Text = readFile(Copy.Path);
  Copy.Status = classify(Copy.Text);
  return Copy;
}

bool HeaderCopy::supports(const Finding &Fix) const {
  if (Status == State::Current)
    return true;
  if (versionOf(Text) < OldestUsableVersion)
    return false;
  auto IsInName = [](char C) { return isAlnum(C) || C == '_'; };
  return all_of(Fix.Edits, [&](const Edit &Change) {
    return all_of(drop_begin(split(Change.Text, "cuvec::")),
                  [&](StringRef Use) {
                    return StringRef(Text).contains(Use.take_while(IsInName));
                  });
  });
}

std::string includeName(StringRef HeaderPath, StringRef Directory) {
  std::error_code Failure;
  const fs::path Relative =
      fs::relative(HeaderPath.str(), Directory.str(), Failure);
  return Failure ? HeaderPath.str() : Relative.string();
}

Edit includeEdit(const Location &At, StringRef Text, StringRef Name) {
  Edit Insertion{At};
  unsigned &Offset = Insertion.Where.Offset;
  if (Offset == 0 && Text.starts_with(ByteOrderMark))
    Offset = ByteOrderMark.size();
  const StringRef End = Text.split('\n').first.ends_with("\r") ? "\r\n" : "\n";
  Insertion.Text = formatv("#include \"{0}\"{1}", Name, End);

  // The first include of a file or branch stands apart from the code after it.
  const StringRef NextLine = Text.substr(Offset).split('\n').first.trim();
  if (!NextLine.empty() && !NextLine.starts_with("#") &&
      !Text.slice(Conditionals(Text).branchAround(Offset, Offset), Offset)
           .contains("#include"))
    Insertion.Text += End;
  return Insertion;
}

} // namespace cuda_vectorize
