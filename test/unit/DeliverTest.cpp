// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reporting and writing, from findings that the test makes up.

#include "cuda-vectorize/Report/Deliver.h"
#include "Report/Patcher.h"
#include "cuda-vectorize/Report/DeviceHeader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "gmock/gmock.h"
#include <filesystem>
#include <fstream>

namespace cuda_vectorize {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using State = HeaderCopy::State;

class Deliver : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("deliver test", Path));
    Root = fs::canonical(Path.c_str());
    Opts.Verify = false;
  }
  void TearDown() override { fs::remove_all(Root); }

  std::string put(const std::string &Name, const std::string &Text) {
    fs::create_directories((Root / Name).parent_path());
    std::ofstream(Root / Name) << Text;
    return Root / Name;
  }
  std::string get(const std::string &Name) {
    std::ifstream File(Root / Name);
    return {std::istreambuf_iterator<char>(File), {}};
  }
  void source(const std::string &Name, const std::string &Text) {
    Project.Sources[put(Name, Text)] = Text;
    Project.Units.push_back({Root / Name});
  }
  Edit edit(const std::string &Name, const std::string &Old,
            const std::string &New) {
    const unsigned Offset = Project.Sources.at(Root / Name).find(Old);
    return {{Root / Name, Offset}, unsigned(Old.size()), New};
  }
  Finding &fix(std::vector<Edit> Edits) {
    return Project.Found.Findings.emplace_back(
        Finding{.Where = Edits[0].Where, .Message = "m", .Edits = Edits});
  }
  void fixWithHeader(const Edit &Change) {
    Finding &Fix = fix({Change});
    Fix.UsesHeader = true;
    Fix.IncludeAt = {{Change.Where.File, 0}};
  }
  bool run() {
    llvm::raw_string_ostream OutStream(Out), ErrStream(Err);
    return deliver(Project, Opts, OutStream, ErrStream);
  }
  bool runFix() {
    Opts.Fix = true;
    return run();
  }

  fs::path Root;
  AnalysedProject Project;
  DeliveryOptions Opts;
  std::string Out, Err;
};

TEST_F(Deliver, PutsTheCaretUnderTabsAndAccents) {
  source("a.cu", "\r\n\t/*\xC3\xA9\xE9*/x;\r\n");
  fix({edit("a.cu", "x", "y")});
  EXPECT_TRUE(run());
  EXPECT_THAT(
      Out, testing::EndsWith("a.cu:2:9: warning: m [cuda-vectorize-strided]\n"
                             "    2 |         /*\xC3\xA9\xEF\xBF\xBD*/x;\n"
                             "      |               ^\n"));
}

TEST_F(Deliver, RanksByGainWhenExplaining) {
  source("a.cu", "x y");
  fix({edit("a.cu", "x", "X")});
  fix({edit("a.cu", "y", "Y")}).Gain = 2;
  Opts.Explain = true;
  run();
  EXPECT_THAT(
      Out, testing::ContainsRegex("1:3: note: .*2.0x.*1:1: note: no speed-up"));
}

TEST_F(Deliver, NeverCallsAnUnanalysedFileClean) {
  Project.Unanalysed = {{"/none/a.cu", "cause"}};
  EXPECT_FALSE(run());
  EXPECT_EQ(Err, "error: /none/a.cu: not analysed: cause\n"
                 "1 file could not be analysed.\n");
}

TEST_F(Deliver, ObeysNoLint) {
  source("a.cu", "1 // NOLINT\n2 // NOLINT(other)\n3 // NOLINT(x, cuda-*)\n"
                 "// NOLINTNEXTLINE\n4\n5 // NOLINTED NOLINT()\n"
                 "// NOLINTBEGIN(*-strided)\n6\n// NOLINTEND(*-strided)\n7\n"
                 "8\n9 // NOLINT\n");
  for (const char *Digit : {"1", "2", "3", "4", "5", "6", "7", "8\n9"})
    fix({edit("a.cu", Digit, "@")});
  EXPECT_TRUE(runFix());
  std::string Left = get("a.cu");
  std::erase_if(Left, [](char C) { return C != '@' && !std::isdigit(C); });
  EXPECT_EQ(Left, "1@34@6@89");
}

TEST_F(Deliver, ReportsABlockWithNoEnd) {
  source("a.cu", "// NOLINTBEGIN\nx\n");
  fix({edit("a.cu", "x", "y")});
  EXPECT_FALSE(run());
  EXPECT_EQ(Out, "");
  EXPECT_THAT(Err, HasSubstr("NOLINTBEGIN on line 1 has no NOLINTEND"));
}

TEST_F(Deliver, IncludesTheHeaderOnceAfterTheByteOrderMark) {
  source("src/a.cu", "\xEF\xBB\xBFx y\r\n");
  source("b.cu", "#include <z>\n");
  fixWithHeader(edit("src/a.cu", "x", "X"));
  fixWithHeader(edit("src/a.cu", "y", "Y"));
  EXPECT_TRUE(runFix());
  EXPECT_EQ(get("src/a.cu"),
            "\xEF\xBB\xBF#include \"../cuvec.cuh\"\r\n\r\nX Y\r\n");
  EXPECT_EQ(get("cuvec.cuh"), deviceHeaderText());
}

TEST_F(Deliver, KeepsModeAndLinks) {
  source("real/a.cu", "x\n");
  fs::permissions(Root / "real/a.cu", fs::perms(0750));
  fs::create_symlink("real/a.cu", Root / "link.cu");
  Project.Units = {{Root / "link.cu"}};
  fixWithHeader(edit("real/a.cu", "x", "y"));
  EXPECT_TRUE(runFix());
  EXPECT_TRUE(fs::is_symlink(Root / "link.cu"));
  EXPECT_EQ(fs::status(Root / "link.cu").permissions(), fs::perms(0750));
  EXPECT_EQ(get("link.cu"), "#include \"cuvec.cuh\"\n\ny\n");
  EXPECT_TRUE(fs::exists(Root / "cuvec.cuh"));
  EXPECT_TRUE(fs::exists(Root / "real/cuvec.cuh"));
}

TEST_F(Deliver, LeavesNoFixHalfApplied) {
  source("a.cu", "1 2 3");
  source("locked.cu", "1");
  source("changed.cu", "2");
  fix({edit("a.cu", "1", "X"), edit("locked.cu", "1", "X")});
  fix({edit("a.cu", "2", "Y"), edit("changed.cu", "2", "Y")});
  fix({edit("a.cu", "3", "Z")});
  fs::permissions(Root / "locked.cu", fs::perms(0444));
  put("changed.cu", "new");
  EXPECT_FALSE(runFix());
  EXPECT_EQ(get("a.cu") + get("locked.cu") + get("changed.cu"), "1 2 Z1new");
  EXPECT_THAT(Err, HasSubstr("locked.cu: cannot write: it is read-only"));
  EXPECT_THAT(Err, HasSubstr("changed.cu: cannot write: it has changed"));
  EXPECT_EQ(std::distance(fs::directory_iterator(Root), {}), 3);
}

TEST_F(Deliver, WritesNoFixWithoutItsHeader) {
  source("a.cu", "x y");
  fixWithHeader(edit("a.cu", "x", "X"));
  fix({edit("a.cu", "y", "Y")});
  Opts.HeaderDirectory = put("plain-file", "");
  EXPECT_FALSE(runFix());
  EXPECT_EQ(get("a.cu"), "x Y");
}

TEST_F(Deliver, DropsAnOverlappingFix) {
  source("a.cu", "abcd");
  fix({edit("a.cu", "bc", "X")});
  fix({edit("a.cu", "cd", "Y")});
  fix({{{Root / "a.cu", 2}, 0, "inside"}});
  fix({{{Root / "a.cu", 1}, 0, "<"}, {{Root / "a.cu", 3}, 0, ">"}});
  runFix();
  EXPECT_EQ(get("a.cu"), "a<X>d");
  EXPECT_THAT(Err, HasSubstr("Dropped 2 fixes (2 conflict)"));
}

TEST_F(Deliver, DropsAllOfAFixThatOverlapsItself) {
  source("a.cu", "abcd");
  source("b.cu", "x");
  fix({edit("b.cu", "x", "1"), edit("a.cu", "bc", "X"),
       edit("a.cu", "bc", "X")});
  fix({edit("b.cu", "x", "2")});
  runFix();
  EXPECT_EQ(get("a.cu") + get("b.cu"), "abcd2");
}

TEST_F(Deliver, KnowsAnUntouchedHeader) {
  auto StateOf = [&](const std::string &Text) {
    return inspectHeader(put("cuvec.cuh", Text)).Status;
  };
  const std::string Old = withChecksum("#define CUVEC_VERSION 0\n");
  std::string Converted = Old;
  Converted.insert(Converted.find('\n'), "\r");
  EXPECT_EQ(StateOf(deviceHeaderText()), State::Current);
  EXPECT_EQ(StateOf(Old), State::Outdated);
  EXPECT_EQ(StateOf(Converted), State::Outdated);
  EXPECT_EQ(StateOf(" " + Old), State::Edited);
  EXPECT_EQ(StateOf(Old + "int x;\n"), State::Edited);
  EXPECT_EQ(StateOf(withChecksum("#define CUVEC_VERSION 999\n")), State::Newer);
}

TEST_F(Deliver, UpgradesTheCopyThatIsThere) {
  source("a.cu", "x");
  put("third/party/cuvec.cuh", withChecksum("#define CUVEC_VERSION 0\n"));
  fixWithHeader(edit("a.cu", "x", "y"));
  EXPECT_TRUE(runFix());
  EXPECT_THAT(get("a.cu"), StartsWith("#include \"third/party/cuvec.cuh\""));
  EXPECT_EQ(get("third/party/cuvec.cuh"), deviceHeaderText());
}

TEST_F(Deliver, WritesOnlyWhatAnEditedHeaderSupports) {
  const std::string Edited = "#define CUVEC_VERSION 999\nvoid load();\n";
  source("a.cu", "x y");
  put("cuvec.cuh", Edited);
  fixWithHeader(edit("a.cu", "x", "cuvec::load()"));
  fixWithHeader(edit("a.cu", "y", "cuvec::stage()"));
  runFix();
  EXPECT_THAT(get("a.cu"), testing::EndsWith("cuvec::load() y"));
  EXPECT_EQ(get("cuvec.cuh"), Edited);
  EXPECT_THAT(Err, HasSubstr("is left as it is"));
}

TEST_F(Deliver, PlacesTheHeaderAlikeForEveryPartOfAProject) {
  put("CMakeLists.txt", "");
  const std::string A = put("src/a/a.cu", ""), B = put("src/b/b.cu", "");
  EXPECT_EQ(locateHeader({A, B}, true, "/"), Root / "src/cuvec.cuh");
  EXPECT_EQ(locateHeader(A, false, Root.c_str()), Root / "src/cuvec.cuh");
  EXPECT_EQ(locateHeader(B, false, "/"), Root / "src/b/cuvec.cuh");
  put("cuvec.cuh", "");
  EXPECT_EQ(locateHeader(B, false, "/"), Root / "cuvec.cuh");
}

TEST_F(Deliver, CountsSarifColumnsInCharacters) {
  source("a b.cu", "\xEF\xBB\xBF/*\xF0\x9F\x98\x80\xE9*/x\n");
  fix({edit("a b.cu", "x", "y")});
  Opts.Format = OutputFormat::Sarif;
  run();
  EXPECT_TRUE(llvm::expectedToOptional(llvm::json::parse(Out)));
  EXPECT_THAT(Out, HasSubstr("\"startColumn\": 7"));
  EXPECT_THAT(Out, HasSubstr("/a%20b.cu"));
}

TEST_F(Deliver, LeavesOtherEncodingsInPlaceWhenExporting) {
  source("a.cu", "x /*\xE9*/ y");
  fix({edit("a.cu", "x /*\xE9*/ y", "first /*\xE9*/ second")});
  Opts.ExportFixes = Root / "fixes.yaml";
  EXPECT_TRUE(run());
  EXPECT_THAT(get("fixes.yaml"),
              testing::ContainsRegex("first /.*Offset: +5.*second"));
  EXPECT_THAT(get("fixes.yaml"), Not(HasSubstr("\xE9")));
}

std::string diffOf(const FileChange &Change) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printDiff(Change, "/p", OS);
  return Text;
}

TEST(Diff, KeepsUnchangedLinesOfAnEditAsContext) {
  EXPECT_EQ(diffOf({"/p/a b",
                    "1\n2\n3\n4\n5\n6\n7\n8\n9\na\nb\nc\nd",
                    {{{"", 0}, 5, "x\n2\ny\nz"}, {{"", 24}, 1, "D"}}}),
            "--- a/a b\t\n+++ b/a b\t\n"
            "@@ -1,6 +1,7 @@\n-1\n+x\n 2\n-3\n+y\n+z\n 4\n 5\n 6\n"
            "@@ -10,4 +11,4 @@\n a\n b\n c\n"
            "-d\n\\ No newline at end of file\n"
            "+D\n\\ No newline at end of file\n");
}

TEST(Diff, CreatesAFile) {
  EXPECT_EQ(diffOf({"/q/new", std::nullopt, {{{}, 0, "1\n2\n"}}}),
            "Apply this patch in /q\n"
            "--- /dev/null\n+++ b/new\n@@ -0,0 +1,2 @@\n+1\n+2\n");
}

} // namespace
} // namespace cuda_vectorize
