// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Each matcher finds its example, and not what only looks like it.

#include "SmallKernel.h"
#include "SmallProgram.h"
#include "cuda-vectorize/Match/Shapes.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

using Describe = llvm::function_ref<std::string(const SmallKernel &)>;

/// What `Match` says of the marked node; "" if it finds nothing.
std::string found(const std::string &Body, Describe Match) {
  std::string Result = "not run";
  withKernel(Body, [&](const SmallKernel &K) { Result = Match(K); });
  return Result;
}

std::string textOf(const SmallKernel &K, const Stmt *S) {
  return S ? K.Src.textOf(S->getSourceRange()).value_or("?").str() : "";
}

const VarDecl &indexOf(const SmallKernel &K) {
  return *K.T.Function->getParamDecl(5);
}

TEST(Match, ElementAccess) {
  auto Match = [](const SmallKernel &K) {
    const Expr &Marked = *cast<Expr>(K.marked()).IgnoreImpCasts();
    return isElementAccess(Marked, K.Context) ? textOf(K, &Marked) : "";
  };
  EXPECT_EQ(found("float x = ^a[4 * i];", Match), "a[4 * i]");
  EXPECT_EQ(found("float x = ^*a++;", Match), "*a++");
  EXPECT_EQ(found("Body *x = ^s + i;", Match), "s + i");
  EXPECT_EQ(found("int x = ^i + n;", Match), "");
}

TEST(Match, Elements) {
  std::map<std::string, AccessKind> Kinds;
  withSource(R"(
# 1 "toolkit.h" 1 3
struct __half { short bits; };
namespace std { template <class T> struct complex { T re, im; }; }
# 4 "a.cu" 2
struct __mine { short bits; };
template <class T> struct complex { T re, im; };
float number; __half half; __mine own;
std::complex<float> standard; complex<float> namesake;)",
             [&](const Source &Src) {
               for (const Decl *D :
                    Src.context().getTranslationUnitDecl()->decls())
                 if (const auto *Variable = dyn_cast<VarDecl>(D))
                   Kinds[Variable->getNameAsString()] =
                       classifyElement(Variable->getType(), Src.context());
             });
  EXPECT_EQ(Kinds.at("number"), AccessKind::Strided);
  EXPECT_EQ(Kinds.at("half"), AccessKind::Strided);
  EXPECT_EQ(Kinds.at("own"), AccessKind::Struct);
  EXPECT_EQ(Kinds.at("standard"), AccessKind::Complex);
  EXPECT_EQ(Kinds.at("namesake"), AccessKind::Struct);
}

TEST(Match, CountedLoop) {
  auto Match = [](const SmallKernel &K) -> std::string {
    std::optional<LoopHeader> Loop = matchCountedLoop(K.marked(), K.Context);
    return Loop ? textOf(K, Loop->First) + ".." + textOf(K, Loop->Bound) : "";
  };
  EXPECT_EQ(found("^for (int k = 1, j = 0; j < n; ++j) ;", Match), "0..n");
  EXPECT_EQ(found("^for (i = n; i > 0; i -= 2) ;", Match), "n..0");
  EXPECT_EQ(found("^for (n = 0; i < n; ++i) ;", Match), "");
  EXPECT_EQ(found("^for (int j = 0; j < *a; ++j) ;", Match), "");
}

TEST(Match, StridingLoop) {
  auto Match = [](const SmallKernel &K) {
    std::optional<Stride> Loop = matchStridingLoop(K.marked(), K.Context);
    return textOf(K, Loop ? Loop->Step : nullptr);
  };
  EXPECT_EQ(found("^for (int j = i; j < n; j += step) ;", Match), "step");
  EXPECT_EQ(found("^for (; i < n; i += 32) ;", Match), "32");
  EXPECT_EQ(found("^while (i <= n) { a[i] = 0; i = i + step; }", Match),
            "step");
  EXPECT_EQ(found("^while (i < n) { i += step; a[i] = 0; }", Match), "");
  EXPECT_EQ(found("^for (int k = 0; i < n; i += step) ;", Match), "");
}

TEST(Match, BoundTest) {
  auto Match = [](const SmallKernel &K) {
    const auto *Test = cast<Expr>(&K.marked());
    return textOf(K, matchBoundTest(Test, indexOf(K), false)) + "|" +
           textOf(K, matchBoundTest(Test, indexOf(K), true));
  };
  EXPECT_EQ(found("if (^n > i) ;", Match), "n|");
  EXPECT_EQ(found("if (^i >= n) ;", Match), "|n");
  EXPECT_EQ(found("if (^i <= n) ;", Match), "|");
  EXPECT_EQ(found("if (^i < 2.5f) ;", Match), "|");
}

TEST(Match, PlainIfAndBareReturn) {
  auto Match = [](const SmallKernel &K) -> std::string {
    const IfStmt *If = matchPlainIf(K.marked(), K.Context);
    return !If                                       ? ""
           : isBareReturn(*If->getThen(), K.Context) ? "returns"
                                                     : "if";
  };
  EXPECT_EQ(found("^if (i) { return; }", Match), "returns");
  EXPECT_EQ(found("^if (i) return unseen();", Match), "if");
  EXPECT_EQ(found("^if (i) return; else ++n;", Match), "");
  EXPECT_EQ(found("^if (int k = i) return;", Match), "");
}

TEST(Match, ReductionStep) {
  auto Match = [](const SmallKernel &K) {
    std::optional<ReductionStep> Fold =
        matchReductionStep(K.marked(), K.Context);
    return Fold ? std::string(1, "+<>&|^"[llvm::to_underlying(Fold->How)]) : "";
  };
  EXPECT_EQ(found("^n += i;", Match), "+");
  EXPECT_EQ(found("^n = i & n;", Match), "&");
  EXPECT_EQ(found("^n = i - n;", Match), "");
  EXPECT_EQ(found("^n = i + step;", Match), "");
}

TEST(Match, ScaledIndex) {
  auto Match = [](const SmallKernel &K) {
    const VarDecl *Step = matchScaledIndex(K.marked(), indexOf(K));
    return Step ? Step->getNameAsString() : "";
  };
  EXPECT_EQ(found("a[^step * i] = 0;", Match), "step");
  EXPECT_EQ(found("a[^step * n] = 0;", Match), "");
}

TEST(Match, AddressTest) {
  auto Match = [](const SmallKernel &K) {
    std::string All;
    for (const Expr *Address : matchAddressTest(K.marked(), K.Context))
      All += textOf(K, Address);
    return All;
  };
  EXPECT_EQ(found("long bits = ^(long)a;", Match), "a");
  EXPECT_EQ(found("^cuvec::load(a + i);", Match), "a + i");
  EXPECT_EQ(found("long bits = ^(long)i;", Match), "");
}

TEST(Match, VectorCast) {
  auto Match = [](const SmallKernel &K) {
    QualType To = matchVectorCast(cast<Expr>(K.marked()), K.Context);
    return To.isNull() ? "" : To.getAsString();
  };
  EXPECT_EQ(found("float4 *v = ^(float4 *)a;", Match), "float4");
  EXPECT_EQ(found("float4 &v = ^reinterpret_cast<float4 &>(a[i]);", Match),
            "float4");
  EXPECT_EQ(found("int *v = ^(int *)a;", Match), "");
  EXPECT_EQ(found("float4 *u = {}, *v = ^(float4 *)u;", Match), "");
}

TEST(Match, ViewCast) {
  auto Match = [](const SmallKernel &K) {
    QualType To = matchViewCast(cast<Expr>(K.marked()), K.Context);
    return To.isNull() ? "" : To.getAsString();
  };
  EXPECT_EQ(found("double *v = ^(double *)a;", Match), "double");
  EXPECT_EQ(found("int &v = ^reinterpret_cast<int &>(a[i]);", Match), "int");
  EXPECT_EQ(found("int *v = ^(int *)(long)i;", Match), "int");
  EXPECT_EQ(found("void *v = ^(void *)a;", Match), "");
  EXPECT_EQ(found("const float *v = ^(const float *)a;", Match), "");
  EXPECT_EQ(found("long v = ^(long)a;", Match), "");
}

TEST(Match, DeletableAsm) {
  auto Match = [](const SmallKernel &K) -> std::string {
    return isDeletableAsm(K.marked(), K.Context) ? "deletable" : "";
  };
  EXPECT_EQ(found(R"(^asm("" : "+l"(a));)", Match), "deletable");
  EXPECT_EQ(found(R"(^asm volatile("" : "+l"(a));)", Match), "");
  EXPECT_EQ(found(R"(^asm("" : "+l"(a) :: "memory");)", Match), "");
  EXPECT_EQ(found(R"(^asm("" :: "l"(a));)", Match), "");
}

TEST(Match, AsmAccess) {
  auto Match = [](const SmallKernel &K) -> std::string {
    return isAsmAccess(K.marked(), K.Context) ? "access" : "";
  };
  EXPECT_EQ(found(R"(^asm("ld.u32 %0, [%1];" : "=r"(n) : "l"(a));)", Match),
            "access");
  EXPECT_EQ(found(R"(^asm("{ st.u32 [%0], 1; }" : : "l"(a));)", Match),
            "access");
  EXPECT_EQ(found(R"(^asm("mov.u32 %0, 1;" : "=r"(n));)", Match), "");
}

TEST(Match, KernelLaunch) {
  std::vector<std::string> Kernels;
  withSource("__global__ void k() {} void h();"
             "void f() { h(); k<<<1, 1>>>(); }",
             [&](const Source &Src) {
               ASTContext &Context = Src.context();
               const NamedDecl *Caller = Context.getTranslationUnitDecl()
                                             ->lookup(&Context.Idents.get("f"))
                                             .front();
               forEachNode(Caller->getBody(), [&](const Stmt *S) {
                 if (const FunctionDecl *Kernel = matchLaunch(*S, Context))
                   Kernels.push_back(Kernel->getNameAsString());
               });
             });
  EXPECT_EQ(Kernels, std::vector<std::string>{"k"});
}

} // namespace
} // namespace cuda_vectorize
