// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds lines, and shortens paths.

#include "cuda-vectorize/Driver/SourceText.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_vectorize {

unsigned Position::characterColumn() const {
  auto StartsCharacter = [](char Byte) { return (Byte & 0xC0) != 0x80; };
  return count_if(toUtf8(Before), StartsCharacter) + 1;
}

const SourceText::IndexedFile &SourceText::lookUp(const std::string &File) {
  auto [Entry, IsNew] = Files.try_emplace(File);
  IndexedFile &Indexed = Entry->second;
  if (!IsNew)
    return Indexed;
  if (auto Known = Analysed.find(File); Known != Analysed.end()) {
    Indexed.Text = Known->second;
  } else if (auto Buffer = MemoryBuffer::getFile(File)) {
    Indexed.FromDisk = std::move(*Buffer);
    Indexed.Text = Indexed.FromDisk->getBuffer();
  }
  Indexed.LineStarts.push_back(0);
  for (auto [Offset, Byte] : enumerate(Indexed.Text))
    if (Byte == '\n')
      Indexed.LineStarts.push_back(Offset + 1);
  return Indexed;
}

Position SourceText::positionOf(const Location &Where) {
  const IndexedFile &File = lookUp(Where.File);
  const unsigned Line =
      upper_bound(File.LineStarts, Where.Offset) - File.LineStarts.begin();
  size_t Start = File.LineStarts[Line - 1];
  if (Start == 0 && File.Text.starts_with(ByteOrderMark))
    Start = ByteOrderMark.size();
  return {Line, File.Text.substr(Start).split('\n').first.rtrim('\r'),
          File.Text.slice(Start, Where.Offset)};
}

size_t validUtf8Prefix(StringRef Text) {
  size_t Offset = 0;
  return json::isUTF8(Text, &Offset) ? Text.size() : Offset;
}

std::string toUtf8(StringRef Text) {
  std::string Result;
  for (size_t Valid; (Valid = validUtf8Prefix(Text)) < Text.size();) {
    Result += Text.take_front(Valid).str() + "\xEF\xBF\xBD";
    Text = Text.drop_front(Valid + 1);
  }
  return Result + Text.str();
}

} // namespace cuda_vectorize
