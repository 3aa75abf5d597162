// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The address model: each spelling of an access as a root plus a polynomial.

#include "cuda-vectorize/Analysis/Trace.h"
#include "SmallProgram.h"
#include "cuda-vectorize/Analysis/Dependence.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

constexpr char Prelude[] = R"(
struct Body {
  float x, y;
  short tag;
  __device__ void lift() { y = 0; }
};
__device__ void unseen();
__device__ void clear(float *p) { p[1] = 0; }
__global__ void kernel(float *a, float *b, float *__restrict__ only, Body *s,
                       float (*rows)[4], int i, int n, unsigned u) {
)";

/// Calls `Use` with the trace of a kernel whose body is `Statements`.
void withTrace(const std::string &Statements,
               llvm::function_ref<void(Trace &)> Use) {
  using namespace ast_matchers;
  withSource(Prelude + Statements + "\n}", [&](const Source &Src) {
    const auto *Kernel = selectFirst<FunctionDecl>(
        "f", match(functionDecl(hasName("kernel")).bind("f"), Src.context()));
    CallerGuesses Callers;
    if (std::optional<Trace> T = traceFunction(*Kernel, Src, Callers, {}))
      Use(*T);
  });
}

/// Gives a name to each symbol: its variable's, or "?" if it has none.
void nameSymbols(Trace &T, const Polynomial &P) {
  for (const Polynomial::Product &Factors : llvm::make_first_range(P.terms()))
    for (SymbolId Id : Factors)
      if (Symbol &S = T.Symbols[Id]; S.Text.empty())
        S.Text = S.Origin ? S.Origin->getNameAsString() : "?";
}

/// As in "W4 a + 16 * i": a write of 4 bytes, at a root plus bytes.
std::string describe(Trace &T, const Event &E) {
  if (!E.isAccess())
    return E.Description.str();
  if (!E.Address.Root)
    return "anywhere";
  Polynomial Root = Polynomial::of(*E.Address.Root);
  nameSymbols(T, Root + E.Address.Sum);
  return llvm::formatv(
      "{0}{1} {2} + {3}{4}", E.isWrite() ? "W" : "R", E.Bytes,
      T.Symbols.spell(Root), T.Symbols.spell(E.Address.Sum),
      E.Address.Wrapped && E.Address.Wrapped->CanHappen ? " (may wrap)" : "");
}

std::string events(const std::string &Statements) {
  std::string Text = "not traced";
  withTrace(Statements, [&](Trace &T) {
    std::vector<std::string> All;
    All.reserve(T.Events.size());
    for (const Event &E : T.Events)
      All.push_back(describe(T, E));
    Text = llvm::join(All, "; ");
  });
  return Text;
}

/// Of the first and the last event.
std::optional<Overlap> overlap(const std::string &Statements) {
  std::optional<Overlap> Result;
  withTrace(Statements, [&](Trace &T) {
    Result = overlapOf(T, T.Events.front(), T.Events.back(), /*Within=*/0);
  });
  return Result;
}

/// The byte offsets that the first event takes as the loops go round.
std::vector<int64_t> offsets(const std::string &Statements) {
  std::vector<int64_t> Result;
  withTrace(Statements, [&](Trace &T) {
    if (auto Found = footprintOf(T, T.Events.front().Address, /*Within=*/0))
      Result = Found->offsets().value_or(Result);
  });
  llvm::sort(Result);
  return Result;
}

TEST(TraceTest, SpellingsOfOneAddressAgree) {
  for (const char *Statements :
       {"a[4 * i + 1] = 0;", "a[1 + i * 4] = 0;", "a[(i << 2) + 1] = 0;",
        "a[(i << 2) | 1] = 0;", "a[4 * (i + 1) - 3] = 0;",
        "*(a + 4 * i + 1) = 0;", "(&a[4 * i])[1] = 0;",
        "int j = 2 * i; j *= 2; a[++j] = 0;",
        "float *p = a + 4 * i; p++; *p = 0;", "float &r = a[4 * i + 1]; r = 0;",
        "clear(a + 4 * i);"})
    EXPECT_EQ(events(Statements), "W4 a + 16 * i + 4") << Statements;
}

TEST(TraceTest, FieldsAndRowsAreOffsets) {
  EXPECT_EQ(events("s[i].y = 0;"), "W4 s + 12 * i + 4");
  EXPECT_EQ(events("s[i].lift();"), "W4 s + 12 * i + 4");
  EXPECT_EQ(events("(s + i)->tag = 0;"), "W2 s + 12 * i + 8");
  EXPECT_EQ(events("rows[i][3] = 0;"), "W4 rows + 16 * i + 12");
  EXPECT_EQ(events("a[i * n + 2] = 0;"), "W4 a + 4 * i * n + 8");
}

TEST(TraceTest, EventsAreInProgramOrder) {
  EXPECT_EQ(events("a[i] = b[i];"), "R4 b + 4 * i; W4 a + 4 * i");
  EXPECT_EQ(events("a[i] += 1;"), "R4 a + 4 * i; W4 a + 4 * i");
  EXPECT_EQ(events("*a++ = 0; *a++ = 0;"), "W4 a + 0; W4 a + 4");
  EXPECT_EQ(events("unseen(); if (n) return; *a = 0;"),
            "a call; a return; W4 a + 0");
  EXPECT_EQ(events("end: goto end;"), "not traced");
}

TEST(TraceTest, UnsignedSumsMayWrap) {
  EXPECT_TRUE(events("a[u + 1] = 0;").ends_with(" + 4 (may wrap)"));
  EXPECT_TRUE(events("a[4 * u + 4] = 0;").ends_with(" + 16 (may wrap)"));
  EXPECT_TRUE(events("a[4 * u + 3] = 0;").ends_with(" + 12"));
  EXPECT_EQ(events("a[size_t(u) + 1] = 0;"), "W4 a + 4 * u + 4");
}

TEST(TraceTest, Overlap) {
  EXPECT_EQ(overlap("a[i] = 0; a[i + 1] = 0;"), Overlap::No);
  EXPECT_EQ(overlap("s[i].x = 0; s[i].y = 0;"), Overlap::No);
  EXPECT_EQ(overlap("a[i] = 0; *(a + i) = 0;"), Overlap::Likely);
  EXPECT_EQ(overlap("a[i] = 0; b[i] = 0;"), Overlap::Maybe);
  EXPECT_EQ(overlap("a[i] = 0; only[i] = 0;"), Overlap::NotByRestrict);
  EXPECT_NE(overlap("a[i] = 0; a[n] = 0;"), Overlap::No);
}

TEST(TraceTest, ShortLoopsHaveFootprints) {
  using Offsets = std::vector<int64_t>;
  EXPECT_EQ(offsets("for (int k = 0; k < 3; ++k) a[4 * i + k] = 0;"),
            (Offsets{0, 4, 8}));
  EXPECT_EQ(offsets("for (int k = 0; k < 2; ++k) a[4 * i + 3 - k] = 0;"),
            (Offsets{8, 12}));
  EXPECT_EQ(offsets("for (int r = 0; r < 2; ++r) for (int c = 0; c < 2; ++c) "
                    "a[4 * r + c] = 0;"),
            (Offsets{0, 4, 16, 20}));
  EXPECT_EQ(offsets("for (int k = 0; k < n; ++k) a[k] = 0;"), Offsets{});
}

} // namespace
} // namespace cuda_vectorize
