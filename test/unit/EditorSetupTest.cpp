// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Tests that a set-up keeps what the user has in `.clangd`.

#include "cuda-vectorize/Engine/EditorSetup.h"
#include <gmock/gmock.h>

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

namespace cuda_vectorize {
namespace {

std::string merge(llvm::StringRef Existing, llvm::StringRef Section) {
  return llvm::cantFail(mergeClangdSection(Existing, Section));
}

TEST(ClangdSection, IsADocumentOfItsOwn) {
  std::string First = merge("Before: 1", "Old: 1\n");
  EXPECT_THAT(First, StartsWith("Before: 1\n# BEGIN"));
  EXPECT_THAT(First, HasSubstr("---\nOld: 1\n"));

  std::string Second = merge(First + "After: 1\n", "New: 1\n");
  EXPECT_THAT(Second, Not(HasSubstr("Old")));
  EXPECT_THAT(Second,
              EndsWith("New: 1\n# END cuda-vectorize\n---\nAfter: 1\n"));
  EXPECT_EQ(merge(Second, "New: 1\n"), Second);
}

TEST(ClangdSection, KeepsLineEnds) {
  std::string Text = merge("Before: 1\r\n", "New: 1\n");
  EXPECT_THAT(Text, HasSubstr("---\r\nNew: 1\r\n"));
  EXPECT_EQ(merge(Text, "New: 1\n"), Text);
}

TEST(ClangdSection, WithoutItsEndIsNotReplaced) {
  std::string Text = merge("", "Old: 1\n");
  Text.resize(Text.find("# END"));
  EXPECT_THAT(toString(mergeClangdSection(Text, "").takeError()),
              HasSubstr("is missing"));
}

} // namespace
} // namespace cuda_vectorize
