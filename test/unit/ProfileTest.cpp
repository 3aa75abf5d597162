// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Profiles in forms that one machine does not record, their names, and their
/// noise. test/Profile has recorded ones.

#include "Profile/Signature.h"
#include "cuda-vectorize/Profile/Measurements.h"
#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"

namespace cuda_vectorize {

namespace {

using testing::HasSubstr;

constexpr llvm::StringLiteral Header =
    R"("ID","Process ID","Kernel Name","Section Name","Metric Name",)"
    R"("Metric Unit","Metric Value")"
    "\n";

std::string row(llvm::StringRef Unit, llvm::StringRef Value, int Id = 0,
                llvm::StringRef Metric = "Duration") {
  return llvm::formatv(R"("{0}","7","k","","{1}","{2}","{3}",)"
                       "\n",
                       Id, Metric, Unit, Value);
}
double nanosecondsOf(const llvm::Twine &Text) {
  return totalNanoseconds(
      llvm::cantFail(parseProfile(Text.str(), Metrics::Duration))
          .Launches.at("k"));
}
std::string errorOf(const llvm::Twine &Text) {
  return llvm::toString(
      parseProfile(Text.str(), Metrics::Duration).takeError());
}

TEST(Profile, ReadsUnitsAndLocales) {
  EXPECT_EQ(nanosecondsOf(Header + row("nsecond", "1,234,567")), 1234567);
  EXPECT_EQ(nanosecondsOf(Header + row("ns", "117.344")), 117344);
  EXPECT_EQ(nanosecondsOf(Header + row("usecond", "1,205.50")), 1205500);
  EXPECT_EQ(nanosecondsOf(Header + row("us", "1.205,50")), 1205500);
  EXPECT_EQ(nanosecondsOf(Header + row("us", "1\xC2\xA0"
                                             "205,50")),
            1205500);
  EXPECT_EQ(nanosecondsOf(Header + row("ms", "1.250")), 1250000);
  EXPECT_EQ(nanosecondsOf(Header + row("s", "2,50")), 2.5e9);
}

TEST(Profile, PassesOverWhatIsNoRow) {
  EXPECT_EQ(nanosecondsOf("\"odd\n==PROF== Connected\nno line end" + Header +
                          row("ns", "1") + "100 steps, \"done\r\n" + Header +
                          row("ns", "2")),
            3);
  EXPECT_EQ(nanosecondsOf("ID,Kernel Name,gpu__time_duration.sum\r\n,,us\r\n"
                          "0,k,1.5\r\n1,k,\"1,000.00\"\r\n"),
            1001500);
}

TEST(Profile, SaysWhatIsWrong) {
  EXPECT_THAT(errorOf(Header + row("ns", "n/a")),
              HasSubstr("lacks the metric"));
  EXPECT_THAT(errorOf(Header + row("cycle", "9")),
              HasSubstr("no unit of time"));
  EXPECT_THAT(errorOf("==ERROR== ERR_NVGPUCTRPERM\n"),
              HasSubstr("NVGPUCTRPERM"));
  EXPECT_THAT(errorOf(llvm::StringRef("NVR\0", 4)), HasSubstr("--import"));
  EXPECT_THAT(errorOf(Header + row("ns", "1") + row("%", "1", 0, "Other") +
                      row("ns", "1", 1)),
              HasSubstr("truncated"));
  const std::string Whole =
      (Header + row("ns", "12") + row("ns", "34", 1)).str();
  for (size_t Size = Whole.size() - row("ns", "34").size() + 1;
       Size < Whole.size() - 2; ++Size)
    EXPECT_NE(errorOf(Whole.substr(0, Size)), "") << Size;
}

Fit fit(llvm::StringRef Profiled, llvm::StringRef Symbol) {
  return fitOf(Signature(Profiled), Signature(Symbol));
}

TEST(Profile, MatchesNamesOfEveryVersion) {
  constexpr llvm::StringLiteral Scale = "_ZN2ns5scaleIfLj4ELb1EEEvPT_PKS1_m";
  for (llvm::StringRef Name :
       {"void ns::scale<float, (unsigned int)4, (bool)1>(T1 *, const T1 *, "
        "unsigned long)",
        "void ns::scale<float, 4u, true>(float*, float const*, unsigned long "
        "long)",
        "void ns::scale<float, 4, 1>(T1 *, const T1 *, unsigned long, "
        "cuvec::Grid)"})
    EXPECT_EQ(fit(Name, Scale), Fit::Exact) << Name.str();
  EXPECT_EQ(fit("scale", Scale), Fit::FewerScopes);
  EXPECT_EQ(fit("void ns::scale<double, 4, 1>(T1 *, const T1 *, unsigned long)",
                Scale),
            Fit::OtherArguments);
  EXPECT_EQ(fit("other::scale", Scale), Fit::None);
  EXPECT_EQ(fit("ns::scale(float *, const float *, unsigned long)", Scale),
            Fit::None);
  EXPECT_EQ(fit("k(double *)", "_Z1kPf"), Fit::None);
  EXPECT_EQ(fit("k(__nv_bfloat16 *)", "_Z1kP6__half"), Fit::None);
  EXPECT_EQ(fit("unnamed>::k(float *)", "_ZN12_GLOBAL__N_11kEPf"), Fit::Exact);
}

TimeChange change(std::vector<double> Before, std::vector<double> After) {
  KernelRuns Runs;
  for (double Microseconds : Before)
    Runs.Before.push_back({1e3 * Microseconds});
  for (double Microseconds : After)
    Runs.After.push_back({1e3 * Microseconds});
  return *compareRuns(Runs);
}

TEST(Profile, TellsAChangeFromNoise) {
  EXPECT_TRUE(change({100}, {90}).isFaster());
  EXPECT_TRUE(change({100}, {110}).isSlower());
  EXPECT_FALSE(change({100}, {98}).isFaster());
  EXPECT_FALSE(change({2.4}, {2.2}).isFaster());
  // One cold launch; launches of many sizes; fewer launches.
  EXPECT_FALSE(change({200, 100, 100, 100}, {100, 100, 100, 100}).isFaster());
  EXPECT_TRUE(change({10, 1000, 100}, {9, 900, 91}).isFaster());
  EXPECT_FALSE(change({100, 100, 100}, {100}).isFaster());
}

TEST(Profile, BoundsTheSavingByTheLaunch) {
  auto Saving = [](ProfiledLaunch Launch, Check Id = Check::Strided) {
    return estimateSaving(Id, 2, Launch);
  };
  EXPECT_EQ(Saving({1e5, 60, 30, 20}).SavedNanoseconds, 5e4);
  EXPECT_EQ(Saving({1e5, 93, 93, 20}).SavedNanoseconds, 0);
  EXPECT_THAT(Saving({1e5, 4, 4, 90}).WhyNot, HasSubstr("memory-bound"));
  EXPECT_THAT(Saving({1e5, 1, 1, 1, 1, 1}).WhyNot, HasSubstr("one thread"));
  EXPECT_EQ(Saving({6e3, 20, 20, 20, 1000, 256}).WhyNot, "");
  EXPECT_THAT(Saving({6e3, 20, 20, 20, 1000, 256}, Check::Widen).WhyNot,
              HasSubstr("1000 blocks"));
}

} // namespace

} // namespace cuda_vectorize
