// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds lines and columns.

#include "cuda-vectorize/Driver/SourceText.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cuda_vectorize {

unsigned Position::characterColumn() const {
  auto StartsCharacter = [](char Byte) { return (Byte & 0xC0) != 0x80; };
  return count_if(toUtf8(Before), StartsCharacter) + 1;
}

StringRef SourceText::textOf(const std::string &File) {
  SourceMgr &Lines = Files[File];
  if (!Lines.getNumBuffers())
    Lines.AddNewSourceBuffer(
        MemoryBuffer::getMemBufferCopy(
            Analysed.contains(File) ? Analysed.at(File) : readFile(File)),
        SMLoc());
  return Lines.getMemoryBuffer(Lines.getMainFileID())->getBuffer();
}

Position SourceText::positionOf(const Location &Where) {
  const StringRef Text = textOf(Where.File),
                  Before = Text.take_front(Where.Offset);
  size_t Start = Before.rfind('\n') + 1;
  if (Start == 0 && Text.starts_with(ByteOrderMark))
    Start = ByteOrderMark.size();
  return {Files[Where.File].FindLineNumber(SMLoc::getFromPointer(Before.end())),
          Text.substr(Start).split('\n').first.rtrim('\r'),
          Before.substr(Start)};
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
