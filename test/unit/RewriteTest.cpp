// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// From a few statements to their new text.

#include "SmallKernel.h"
#include "cuda-vectorize/Plan/Planning.h"
#include "cuda-vectorize/Rewrite/Spelling.h"
#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

using testing::HasSubstr;

/// The body after its first plan, with single spaces for all white space.
std::string rewritten(const std::string &Body,
                      decltype(&spellWithHelpers) Spell = spellWithHelpers) {
  std::string Text;
  withKernel("int t = threadIdx.x;\n" + Body, [&](const SmallKernel &K) {
    Options Opts{.Checks = {Check::Strided, Check::Struct, Check::RowLoop}};
    std::vector<Plan> Plans = planUnit(K.Src, Opts, makeScribe).front().Plans;
    ASSERT_FALSE(Plans.empty()) << Body;
    Text = K.text();
    std::vector<Edit> Edits = Spell(Plans.front(), {"a.cu", K.text()});
    for (const Edit &Each : llvm::reverse(Edits))
      Text.replace(Each.Where.Offset, Each.Length, Each.Text);
  });
  SmallVector<StringRef> Words;
  llvm::SplitString(
      StringRef(Text).split("threadIdx.x;").second.rsplit('}').first, Words);
  return llvm::join(Words, " ");
}

TEST(Rewrite, Runs) {
  EXPECT_EQ(rewritten("n = a[2 * t] + a[2 * t + 1];"),
            "const auto a2 = cuvec::load<2>(a + 2 * t); n = a2[0] + a2[1];");
  EXPECT_THAT(rewritten("n = a[2 * t] + a[2 * t + 1];", spellWithCasts),
              HasSubstr("n = a2.x + a2.y;"));
}

TEST(Rewrite, NamesHideNothing) {
  EXPECT_THAT(rewritten("int a2 = a[2 * t] + a[2 * t + 1];"),
              HasSubstr("int a2 = a2_2[0] + a2_2[1];"));
}

TEST(Rewrite, UnusedVariablesGo) {
  EXPECT_EQ(rewritten("int k = 2 * t + 1;\nn = a[2 * t] + a[k];"),
            "const auto a2 = cuvec::load<2>(a + 2 * t); n = a2[0] + a2[1];");
}

TEST(Rewrite, Copies) {
  EXPECT_EQ(rewritten("Body own = s[t];"), "Body own = cuvec::load(&s[t]);");
}

TEST(Rewrite, Loops) {
  EXPECT_THAT(
      rewritten("for (int j = 1; j <= n; ++j) a[t * step + j] = 0;"),
      HasSubstr(".for_each(1, n + 1, [&](int, float &a_j) { a_j = 0; });"));
}

} // namespace
} // namespace cuda_vectorize
