// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Tests and fuzzes the reading of compile commands.

#include "cuda-vectorize/Driver/CompileFlags.h"
#include "llvm/ADT/StringExtras.h"
#include <gmock/gmock.h>
#include <random>

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;

namespace cuda_vectorize {
namespace {

using Words = std::vector<std::string>;

CompileFlags nvcc(const Words &Arguments) {
  return cantFail(readFlags(Compiler::Nvcc, Arguments, "/build"));
}

TEST(CompileFlags, OnlyNvccSplitsLists) {
  EXPECT_THAT(nvcc({"-DA=1,B=\"x,y\",C=2\\,3"}).ClangFlags,
              ElementsAre("-DA=1", "-DB=\"x,y\"", "-DC=2,3"));
  EXPECT_THAT(cantFail(readFlags(Compiler::Clang, {"-DA=1,2"}, "/")).ClangFlags,
              ElementsAre("-DA=1,2"));
}

TEST(CompileFlags, TakesTheNewestVirtualArchitecture) {
  EXPECT_EQ(nvcc({"-gencode", "arch=compute_100,code=sm_103", "-arch=sm_90a"})
                .Architecture,
            "100");
  EXPECT_EQ(nvcc({"--gpu-architecture", "sm_90a"}).Architecture, "90a");
  EXPECT_EQ(nvcc({"-O3"}).Architecture, "");
}

TEST(CompileFlags, ReportsAMissingValue) {
  EXPECT_EQ(toString(readFlags(Compiler::Nvcc, {"-I"}, "/").takeError()),
            "'-I' lacks its value");
}

TEST(CompileFlags, FindsTheCompilerInAShellLine) {
  Words Line = {"cd",     "x",        "&&", "A=/clang", "sccache",
                "b/nvcc", "clang.cu", "&&", "touch",    "y"};
  EXPECT_THAT(compilerCall(Line), ElementsAre("b/nvcc", "clang.cu"));
  EXPECT_THAT(compilerCall(Words{"cd", "clang", "&&", "nvcc", "a.cu"}),
              ElementsAre("nvcc", "a.cu"));
  EXPECT_EQ(compilerCall(Words{"g++", "-c", "clang.cpp"}).size(), 3U);
}

TEST(CompileFlags, KnowsCompilersByTheirWholeName) {
  for (StringRef Name : {"clang", "/a/clang++-22", "x86_64-linux-gnu-clang++"})
    EXPECT_EQ(compilerNamed(Name), Compiler::Clang) << Name.str();
  for (StringRef Name : {"clang-tidy", "run-clang", "nvcc.sh", "/nvcc/embed"})
    EXPECT_EQ(compilerNamed(Name), Compiler::Other) << Name.str();
  EXPECT_TRUE(isHostCompiler("/a/x86_64-conda-linux-gnu-g++"));
  EXPECT_TRUE(isHostCompiler("gcc-12"));
  EXPECT_FALSE(isHostCompiler("gcc-ar"));
}

TEST(CompileFlags, ReportsAResponseFileThatIncludesItself) {
  vfs::InMemoryFileSystem Files;
  Files.addFile("/a", 0, MemoryBuffer::getMemBuffer("-optf /a"));
  EXPECT_THAT(toString(expandResponseFiles({"@/a"}, Files).takeError()),
              HasSubstr("includes itself"));
}

/// Writes command lines in every spelling, and knows what they mean.
class CommandGenerator {
public:
  explicit CommandGenerator(unsigned Seed) : Random(Seed) {}

  Words generate(unsigned Depth = 0) {
    Words Line;
    for (unsigned Count = Random() % 8; Count--;) {
      std::string Name = "n" + std::to_string(++Names);
      unsigned Kind = Random() % 6;
      if (Kind == 0) {
        spell(Line, "-D", "--define-macro", Name + "=1," + Name + "b");
        append_range(Macros, Words{"-D" + Name + "=1", "-D" + Name + "b"});
      } else if (Kind == 1) {
        spell(Line, "-I", "--include-path", "dir " + Name);
        Folders.push_back("/build/dir " + Name);
      } else if (Kind == 2) {
        spell(Line, "-Xcompiler", "--compiler-options", "-fPIC,-U" + Name);
        Macros.push_back("-U" + Name);
      } else if (Kind == 3) {
        spell(Line, "-Xptxas", "--ptxas-options", "-D" + Name);
      } else if (Kind == 4 && Depth < 3) {
        std::string Text = "\"" + join(generate(Depth + 1), "\"\r\n\"") + "\"";
        Files.addFile("/" + Name, 0, MemoryBuffer::getMemBufferCopy(Text));
        spell(Line, "-optf", "--options-file", "/" + Name);
      } else {
        append_range(Line, Words{"-O3", "-o", Name + ".o"});
      }
    }
    return Line;
  }

  /// Cuts, joins and garbles the words of a line.
  Words damage(Words Line) {
    constexpr StringRef Junk = "-=,\"'\\@ _\xff";
    for (std::string &Word : Line)
      if (Random() % 3 == 0)
        Word.replace(Random() % Word.size(), Random() % 20, Random() % 2,
                     Junk[Random() % Junk.size()]);
    return Line;
  }

  Expected<CompileFlags> read(const Words &Line) {
    Expected<Words> Expanded = expandResponseFiles(Line, Files);
    if (!Expanded)
      return Expanded.takeError();
    return readFlags(Compiler::Nvcc, *Expanded, "/build");
  }

  Words Macros;
  Words Folders;

private:
  void spell(Words &Line, const std::string &Short, const std::string &Long,
             const std::string &Value) {
    const std::string &Name = Random() % 2 ? Short : Long;
    if (Random() % 2)
      append_range(Line, Words{Name, Value});
    else
      Line.push_back(Name + (Name.size() == 2 && Random() % 2 ? "" : "=") +
                     Value);
  }

  std::mt19937 Random;
  unsigned Names = 0;
  vfs::InMemoryFileSystem Files;
};

constexpr unsigned FuzzSeeds = 2000;

TEST(CompileFlagsFuzz, EverySpellingMeansTheSame) {
  for (unsigned Seed = 0; Seed != FuzzSeeds; ++Seed) {
    CommandGenerator Generator(Seed);
    CompileFlags Flags = cantFail(Generator.read(Generator.generate()));
    ASSERT_EQ(Flags.ClangFlags, Generator.Macros) << "seed " << Seed;
    ASSERT_EQ(Flags.IncludeDirs, Generator.Folders) << "seed " << Seed;
  }
}

TEST(CompileFlagsFuzz, DamageGivesAnErrorOrWellFormedFlags) {
  for (unsigned Seed = 0; Seed != FuzzSeeds; ++Seed) {
    CommandGenerator Generator(Seed);
    auto Flags = Generator.read(Generator.damage(Generator.generate()));
    if (!Flags) {
      ASSERT_NE(toString(Flags.takeError()), "") << "seed " << Seed;
      continue;
    }
    // A bare -D would swallow the argument after it.
    for (llvm::ArrayRef<std::string> Rest = Flags->ClangFlags; !Rest.empty();) {
      const std::string &Flag = Rest.consume_front();
      // A cut `--include-path` is another flag, which must keep its value.
      if (Flag == "--include" && !Rest.empty())
        ASSERT_NE(Rest.consume_front(), "") << "seed " << Seed;
      else
        ASSERT_THAT(Flag, testing::MatchesRegex("-[DU].+")) << "seed " << Seed;
    }
    for (const std::string &Folder : Flags->IncludeDirs)
      ASSERT_THAT(Folder, testing::StartsWith("/")) << "seed " << Seed;
  }
}

} // namespace
} // namespace cuda_vectorize
