// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which fixes verification keeps, with a compiler whose output the test
/// chooses.

#include "cuda-vectorize/Verify/Verifier.h"
#include "gmock/gmock.h"
#include <atomic>

namespace cuda_vectorize {
namespace {

using testing::ElementsAre;
using Effect = std::function<void(Compilation &)>;
constexpr const char *First = "_Z1aIfEvPT_", *Second = "_Z1aIdEvPT_";
const PtxAccess Narrow{Transfer::Load, 32}, Wide{Transfer::Load, 128};

Effect widens(unsigned Kernel, unsigned MoreRegisters = 0) {
  return [=](Compilation &C) {
    ++C.Kernels[Kernel].Accesses[Wide];
    C.Kernels[Kernel].Usage->Registers += MoreRegisters;
  };
}
void doesNothing(Compilation &) {}
void breaks(Compilation &C) { C.Failure = "error: no"; }

class Verifier : public testing::Test {
protected:
  Finding &add(std::vector<std::string> Kernels, Effect Does) {
    Effects.push_back(std::move(Does));
    return Fixes.emplace_back(Finding{.Gain = 1.5,
                                      .Edits = {{{"/none/a.cuh"}}},
                                      .Promised = {std::move(Kernels), 128}});
  }

  std::vector<std::string> verdicts() {
    VerifierTools Tools;
    // A fix's text is its index, for the compiler to look its effect up.
    Tools.Apply = [](const FixSet &Chosen) {
      FileTexts Edited;
      for (unsigned Fix : Chosen)
        Edited[std::to_string(Fix)];
      return Edited;
    };
    Tools.Compile = [&](const BuildUnit &Unit, const FileTexts &Edited,
                        Passes Run) {
      ++Compilations;
      Compilation Result = Original;
      if (Run == Passes::DeviceAndHost)
        Result.Warnings = HostWarnings;
      for (const auto &Entry : Edited)
        Effects[std::stoi(Entry.first)](Result);
      std::erase_if(Result.Kernels, [&](const KernelCode &Kernel) {
        return !llvm::is_contained(Unit.Command,
                                   "--offload-arch=sm_" +
                                       std::to_string(Kernel.Architecture));
      });
      WholeBuilds += Unit.Command.size() == 3;
      return Result;
    };
    Tools.Reparse = [](const BuildUnit &, const FileTexts &Edited) {
      return Edited.contains("1") ? llvm::createStringError("no")
                                  : llvm::Error::success();
    };
    std::vector<const Finding *> All;
    for (const Finding &Fix : Fixes)
      All.push_back(&Fix);
    const BuildUnit Units[] = {
        {.MainFile = "/none/a.cu",
         .Command = {"clang++", "--offload-arch=sm_80", "--offload-arch=sm_90"},
         .Files = {"/none/a.cuh"}},
        {.MainFile = "/none/unaffected.cu"}};
    std::vector<std::string> Names;
    for (const Judgement &Judged : verifyFixes(All, Units, Tools, 2).Fixes)
      Names.push_back(nameOf(Judged.Kind).str());
    return Names;
  }

  Compilation Original{.Kernels = {{First, 80, {{Narrow, 8}}, {{32}}},
                                   {Second, 80, {{Narrow, 8}}, {{32}}}}};
  std::vector<std::string> HostWarnings;
  std::vector<Finding> Fixes;
  std::vector<Effect> Effects;
  std::atomic<unsigned> Compilations = 0, WholeBuilds = 0;
};

TEST_F(Verifier, GoodFixesTakeTwoCompilations) {
  add({First}, widens(0));
  add({First}, widens(0));
  add({Second}, widens(1));
  EXPECT_THAT(verdicts(), ElementsAre("gains", "gains", "gains"));
  EXPECT_EQ(Compilations, 2U);
}

TEST_F(Verifier, BlamesKernelsWithoutBisecting) {
  add({First}, widens(0));
  add({Second}, doesNothing);
  EXPECT_THAT(verdicts(), ElementsAre("gains", "not-as-promised"));
  EXPECT_EQ(Compilations, 3U);
}

TEST_F(Verifier, FindsWhatBreaksTheBuild) {
  add({First}, widens(0));
  add({First}, breaks);
  add({Second}, [](Compilation &C) { C.Warnings.push_back("unused"); });
  add({Second}, widens(1));
  EXPECT_THAT(verdicts(), ElementsAre("gains", "does-not-compile",
                                      "adds-warning", "gains"));
}

TEST_F(Verifier, ToleratesOldHostWarnings) {
  HostWarnings = {"unused"};
  add({First}, widens(0));
  EXPECT_THAT(verdicts(), ElementsAre("gains"));
  EXPECT_EQ(Compilations, 2U);
}

class TwoArchitectures : public Verifier {
protected:
  TwoArchitectures() {
    Original.Kernels[1] = {First, 90, {{Narrow, 8}}, {{32}}};
  }
  static void widensBoth(Compilation &C) {
    widens(0)(C);
    widens(1)(C);
  }
};

TEST_F(TwoArchitectures, TellsFixesApartOnOneIfTheyFareAlike) {
  for (int Count = 0; Count != 4; ++Count)
    add({First}, doesNothing);
  add({First}, widensBoth);
  EXPECT_THAT(verdicts(), ElementsAre("already-done", "already-done",
                                      "already-done", "already-done", "gains"));
  EXPECT_EQ(WholeBuilds, 3U);
}

TEST_F(TwoArchitectures, KeepsTheOneThatIsHarmed) {
  add({First}, [](Compilation &C) {
    widensBoth(C);
    C.Kernels[0].Usage->SpillBytes = 8;
  });
  add({First}, widensBoth);
  EXPECT_THAT(verdicts(), ElementsAre("adds-spills", "gains"));
}

TEST_F(TwoArchitectures, ConfirmsTheKeptFixesOnAll) {
  // The second hides the harm that the first does to the older one.
  add({First}, [](Compilation &C) {
    widensBoth(C);
    C.Kernels[0].Usage->SpillBytes = 8;
  });
  add({First}, [](Compilation &C) { C.Kernels[0].Usage->SpillBytes = 0; });
  EXPECT_THAT(verdicts(), ElementsAre("adds-spills", "not-as-promised"));
}

TEST_F(Verifier, DoesNotBisectATimeOut) {
  add({First},
      [](Compilation &C) { C = {.Failure = "slow", .TimedOut = true}; });
  add({Second}, doesNothing);
  EXPECT_THAT(verdicts(), ElementsAre("timed-out", "timed-out"));
  EXPECT_EQ(Compilations, 2U);
}

TEST_F(Verifier, DropsWhatTheCompilerHadDone) {
  Original.Kernels[0].Accesses = {{Wide, 1}};
  add({First}, widens(0));
  EXPECT_THAT(verdicts(), ElementsAre("already-done"));
}

TEST_F(Verifier, OneFixDoesNotLiveOffAnother) {
  add({First}, doesNothing);
  add({First}, widens(0));
  EXPECT_THAT(verdicts(), ElementsAre("already-done", "gains"));
}

TEST_F(Verifier, KeepsTheInnocentFixesOfAHarmedKernel) {
  add({First}, [](Compilation &C) { C.Kernels[0].Usage->SpillBytes = 8; });
  add({First}, widens(0));
  add({First}, [](Compilation &C) { C.Kernels[0].Usage->LocalBytes = 8; });
  EXPECT_THAT(verdicts(),
              ElementsAre("adds-spills", "gains", "adds-local-memory"));
}

TEST_F(Verifier, SpendsRegistersOnTheGreatestGain) {
  add({First}, widens(0, 32));
  add({First}, widens(0, 8)).Gain = 2;
  add({Second}, widens(1, 32));
  EXPECT_THAT(verdicts(), ElementsAre("costs-occupancy", "gains", "gains"));
}

TEST_F(Verifier, TemplatePaysIfAnyInstanceGainsAndNoneIsHarmed) {
  add({First, Second}, widens(0));
  add({First, Second}, [](Compilation &C) {
    widens(0)(C);
    C.Kernels[1].Usage->SpillBytes = 4;
  });
  EXPECT_THAT(verdicts(), ElementsAre("gains", "adds-spills"));
}

TEST_F(Verifier, AWideningMustGainInEachOfItsKernels) {
  add({First, Second}, widens(0)).Id = Check::Widen;
  add({"_Z6absentPf"}, doesNothing).Id = Check::Widen;
  add({Second}, widens(1)).Id = Check::Widen;
  EXPECT_THAT(verdicts(),
              ElementsAre("already-done", "not-as-promised", "gains"));
}

TEST_F(Verifier, AnInstanceThatKeepsItsGridNeedNotGain) {
  for (const char *Kept : {First, Second}) {
    Finding &Widening = add({First, Second}, widens(0));
    Widening.Id = Check::Widen;
    Widening.Promised.Unshrunk = {Kept};
  }
  EXPECT_THAT(verdicts(), ElementsAre("not-as-promised", "gains"));
}

TEST_F(Verifier, NoticesHarmToAnUnnamedKernel) {
  add({First}, widens(0));
  add({}, widens(1, 100));
  EXPECT_THAT(verdicts(), ElementsAre("gains", "costs-occupancy"));
}

TEST_F(Verifier, GivesRegistersOnlyToFixesThatShouldGain) {
  for (KernelCode &Kernel : Original.Kernels)
    Kernel.Usage->Registers = 40;
  add({First}, widens(0, 8));
  add({Second}, widens(1, 8)).Gain = 1;
  EXPECT_THAT(verdicts(), ElementsAre("gains", "costs-occupancy"));
}

TEST_F(Verifier, GivesAHeavyKernelNoRegistersForSharedLoopsOverWords) {
  Original.Kernels[0].Usage->Registers = 32;
  Original.Kernels[1].Usage->Registers = 40;
  auto AsLoop = [](Finding &Fix) {
    Fix.Id = Check::BlockLoop;
    Fix.Gain = 1.1;
  };
  AsLoop(add({First}, widens(0, 8)));
  AsLoop(add({Second}, widens(1, 8)));
  EXPECT_THAT(verdicts(), ElementsAre("gains", "costs-occupancy"));
}

TEST_F(Verifier, KeepsCacheOperators) {
  Original.Kernels[0].Accesses = {{{Transfer::Load, 32, {"nc"}}, 4}};
  add({First}, [](Compilation &C) { C.Kernels[0].Accesses = {{Wide, 1}}; });
  add({Second}, widens(1)).Promised.CacheOperator = "cs";
  EXPECT_THAT(verdicts(),
              ElementsAre("loses-cache-operator", "not-as-promised"));
}

TEST_F(Verifier, DropsAHintThatCostsOtherLoadsTheReadOnlyPath) {
  Original.Kernels[0].Accesses = {{{Transfer::Load, 32, {"nc"}}, 8}};
  add({First}, [](Compilation &C) {
    C.Kernels[0].Accesses = {{{Transfer::Load, 128, {"cs", "nc"}}, 1},
                             {{Transfer::Load, 32, {}}, 4}};
  }).Promised.CacheOperator = "cs";
  EXPECT_THAT(verdicts(), ElementsAre("loses-cache-operator"));
}

TEST_F(Verifier, AsksOnlyThatPromiselessFixesCompile) {
  add({}, doesNothing);
  add({First}, doesNothing).Promised.SameCode = true;
  EXPECT_THAT(verdicts(), ElementsAre("compiles", "compiles"));
}

TEST_F(Verifier, FollowsAKernelThatGainsAParameter) {
  Original.Kernels[0].Symbol = "_Z1kPf";
  Original.Kernels[1].Symbol = "_Z1kPd";
  add({"_ZL1kPf"}, [](Compilation &C) {
    C.Kernels[0].Symbol = "_Z1kPfN5cuvec4GridE";
    widens(0)(C);
  });
  EXPECT_THAT(verdicts(), ElementsAre("gains"));
}

TEST_F(Verifier, ParsesAgainWithoutACompiler) {
  Original.Failure = "there is no compiler";
  add({First}, doesNothing);
  add({First}, doesNothing);
  EXPECT_THAT(verdicts(), ElementsAre("unverified", "does-not-compile"));
}

TEST(KernelName, IsTheSameForBothCompilers) {
  EXPECT_EQ(
      KernelName("__nv_static_24__47d5ad35_4_a_cu__Z1gPKf__ZN35_GLOBAL__N_"
                 "_47d5ad35_4_a_cu__Z1gPKf4anonEPf")
          .signature(),
      KernelName("_ZN12_GLOBAL__N_14anonEPf").signature());
  EXPECT_EQ(KernelName(First).signature(), "a<float>(float*)");
  EXPECT_EQ(KernelName("plain").Qualified, "plain");
}

std::vector<std::string> portable(std::vector<std::string> Command) {
  return portableArguments(
      {"/none/a.cu", "/", CompilerKind::Nvcc, Command},
      [](llvm::StringRef Path) { return "@" + Path.str(); });
}

TEST(PortableArguments, WriteNothing) {
  EXPECT_THAT(portable({"nvcc",
                        "-O2",
                        "-MD",
                        "-MT",
                        "a.o",
                        "-MF",
                        "/none/a.d",
                        "-x",
                        "cu",
                        "-dc",
                        "a.cu",
                        "-o",
                        "out",
                        "--keep-dir=k",
                        "-G",
                        "-Xcompiler",
                        "-MD,-MF,/none/d",
                        "-Xptxas",
                        "-v",
                        "-Xcompiler=-Wall,-fPIC",
                        "-D",
                        "F=a.cu"}),
              ElementsAre("-O2", "-rdc=true", "-Xptxas", "-v",
                          "-Xcompiler=-Wall,-fPIC", "-D", "F=a.cu"));
}

TEST(OnlyFor, DropsTheOtherArchitectures) {
  auto Only90 = [](std::vector<std::string> Command) {
    return onlyFor({.Command = std::move(Command)}, {90}).Command;
  };
  EXPECT_THAT(Only90({"nvcc", "-gencode", "arch=compute_80,code=sm_80",
                      "--generate-code=arch=compute_90a,code=[sm_90a]", "-O2"}),
              ElementsAre("nvcc",
                          "--generate-code=arch=compute_90a,code=[sm_90a]",
                          "-O2"));
  EXPECT_THAT(Only90({"nvcc", "-arch", "all-major"}),
              ElementsAre("nvcc", "-gencode=arch=compute_90,code=sm_90"));
}

TEST(PortableArguments, RedirectIncludePaths) {
  EXPECT_THAT(portable({"nvcc", "-Iusr,none", "-isystem", "/usr", "-ccbin=usr",
                        "--include-path=usr", "-Xcompiler", "-Iusr -g"}),
              ElementsAre("-I@/usr,none", "-isystem", "@/usr", "-ccbin=/usr",
                          "--include-path=@/usr", "-Xcompiler", "-I@/usr,-g"));
}

} // namespace
} // namespace cuda_vectorize
