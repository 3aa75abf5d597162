// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Tests which runs of `<` and `>` are taken for a launch.

#include "cuda-vectorize/Driver/Chevrons.h"
#include <gtest/gtest.h>

namespace cuda_vectorize {
namespace {

TEST(Chevrons, CloseUpInPlace) {
  EXPECT_EQ(closeChevrons("k << <g, b >> >(p);"), "k <<< g, b >>> (p);");
  EXPECT_EQ(closeChevrons("k< < <g, b> > >(p);"), "k<<<  g, b>>>  (p);");
  EXPECT_EQ(closeChevrons("k<<<g, b>> >(p);"), "k<<<g, b>>> (p);");
  EXPECT_EQ(closeChevrons("k<<\r\n<g, b>>>(p);"), "k<<<\r\ng, b>>>(p);");
}

TEST(Chevrons, ShiftsAndTemplatesInALaunchStay) {
  EXPECT_EQ(closeChevrons("k<T> << <n >> 2, N<T> >> >(p);"),
            "k<T> <<< n >> 2, N<T> >>> (p);");
}

TEST(Chevrons, OtherCodeStays) {
  for (const char *Text :
       {"k<<<g, b>>>(p); A<B<C<int> > > x;", "friend S &operator<< <T>(S &);",
        "// k << <g, b >> >(p);", "puts(\"<< < >> >\");", "a < b << c;"})
    EXPECT_EQ(closeChevrons(Text), std::nullopt) << Text;
}

} // namespace
} // namespace cuda_vectorize
