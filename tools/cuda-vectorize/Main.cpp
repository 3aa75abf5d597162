// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The `cuda-vectorize` command: its options and its exit status.

#include "clang-tidy/ClangTidyOptions.h"
#include "cuda-vectorize/Driver/Process.h"
#include "cuda-vectorize/Engine/Analyze.h"
#include "cuda-vectorize/Engine/EditorSetup.h"
#include "cuda-vectorize/Report/Deliver.h"
#include "cuda-vectorize/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/WithColor.h"

using namespace cuda_vectorize;
using namespace llvm;

namespace {

enum ExitStatus : uint8_t { Analysed = 0, Failed = 1, WrongUsage = 2 };

cl::OptionCategory Category("cuda-vectorize options");

cl::list<std::string> Paths(cl::Positional, cl::cat(Category),
                            cl::desc("[files or folders] [-- compiler flags]"));
cl::opt<std::string>
    Database("p", cl::cat(Category), cl::value_desc("dir"),
             cl::desc("The folder that holds compile_commands.json"));
cl::opt<bool> Fix("fix", cl::cat(Category),
                  cl::desc("Verify the fixes and write them"));
cl::opt<bool> Diff("diff", cl::cat(Category),
                   cl::desc("Print the fixes as a patch"));
cl::opt<std::string>
    ExportFixes("export-fixes", cl::cat(Category), cl::value_desc("file"),
                cl::desc("Write the fixes for clang-apply-replacements"));
cl::list<std::string>
    Checks("checks", cl::cat(Category), cl::value_desc("globs"),
           cl::desc("Checks to add to the defaults, or with '-' to remove"));
cl::list<std::string>
    Kernels("kernels", cl::cat(Category), cl::value_desc("globs"),
            cl::desc("Work only on these kernels, or with '-' not on these"));
cl::list<std::string> Exclude("exclude", cl::cat(Category),
                              cl::value_desc("globs"),
                              cl::desc("Leave these files and folders alone"));
cl::opt<std::string> LineFilter(
    "line-filter", cl::cat(Category), cl::value_desc("json"),
    cl::desc(
        R"(Only findings on these lines: [{"name":"a.cu","lines":[[1,9]]}])"));
cl::opt<unsigned> CompileTimeout(
    "compile-timeout", cl::cat(Category), cl::value_desc("seconds"),
    cl::init(DefaultTimeLimit),
    cl::desc("Stop a compiler after this long (default: 900; 0: never)"));
cl::opt<bool> ListChecks("list-checks", cl::cat(Category),
                         cl::desc("List the enabled checks and exit"));
cl::opt<std::string> WarningsAsErrors(
    "warnings-as-errors", cl::cat(Category), cl::value_desc("globs"),
    cl::ValueOptional,
    cl::desc("Exit with 1 on a finding of these checks (default: of any)"));
cl::opt<unsigned>
    Jobs("j", cl::cat(Category), cl::value_desc("n"), cl::Prefix,
         cl::desc("Files to work on at once (default: all cores)"));
cl::opt<Style> Spelling(
    "style", cl::cat(Category), cl::desc("How to spell wide accesses"),
    cl::values(clEnumValN(Style::Helper, "helper", "cuvec:: calls (default)"),
               clEnumValN(Style::Cast, "cast", "reinterpret_cast, no header")));
cl::opt<bool> WholeProgram(
    "whole-program", cl::cat(Category),
    cl::desc("The sources hold every launch and every use of their types"));
cl::opt<bool> Reassociate(
    "reassociate", cl::cat(Category),
    cl::desc("Let floating-point sums change their order and rounding"));
cl::opt<bool> Explain("explain", cl::cat(Category),
                      cl::desc("Also say why code is left alone"));
cl::opt<double>
    MinGain("min-gain", cl::cat(Category), cl::value_desc("x"),
            cl::desc("Leave out findings whose speed-up is estimated below x"));
cl::opt<std::string> ProfileBefore(
    "profile", cl::cat(Category), cl::value_desc("file"),
    cl::desc("Rank and choose the findings by Nsight Compute's CSV"));
cl::opt<std::string> ProfileAfter(
    "profile-after", cl::cat(Category), cl::value_desc("file"),
    cl::desc("Keep only the fixes whose kernels are faster in this profile"));
cl::opt<Rule> SkippedRule(
    "unsafe-skip-rule", cl::cat(Category), cl::Hidden,
    cl::desc("Make wrong fixes, to test the fuzzer"),
    cl::values(clEnumValN(Rule::Alias, "alias", "Ignore possible overlap"),
               clEnumValN(Rule::Coverage, "coverage", "Ignore conditions"),
               clEnumValN(Rule::Barrier, "barrier",
                          "Ignore barriers and calls")));
cl::opt<OutputFormat>
    Format("format", cl::cat(Category), cl::desc("How to print findings"),
           cl::values(clEnumValN(OutputFormat::Text, "text",
                                 "As a compiler (default)"),
                      clEnumValN(OutputFormat::Json, "json", "JSON"),
                      clEnumValN(OutputFormat::Sarif, "sarif", "SARIF 2.1.0")));
cl::opt<bool> NoVerify("no-verify", cl::cat(Category),
                       cl::desc("With -fix, do not compile before and after"));
cl::opt<std::string>
    HeaderDirectory("header-dir", cl::cat(Category), cl::value_desc("dir"),
                    cl::desc("The folder for the project's copy of cuvec.cuh"));
cl::opt<std::string> FormatStyle(
    "format-style", cl::cat(Category), cl::value_desc("style"),
    cl::init("file"),
    cl::desc("How to lay out edited lines: file (the project's .clang-format, "
             "if any), none, or a style of clang-format"));
cl::opt<bool> SetupEditor(
    "setup-editor", cl::cat(Category),
    cl::desc("Prepare the project for cuda-vectorize-clangd and exit"));

} // namespace

static ExitStatus fail(ExitStatus Status, const Twine &Message) {
  WithColor::error(errs(), "cuda-vectorize") << Message << '\n';
  return Status;
}

static std::string absolute(StringRef Path) {
  SmallString<256> Result(Path);
  if (sys::fs::make_absolute(Result))
    return Path.str();
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return std::string(Result);
}

static Error applyCommandLine(Configuration &Config) {
  for (StringRef Globs : Checks)
    if (Error Failure = applyGlobs(Globs, Config.Engine.Checks))
      return Failure;
  if (WarningsAsErrors.getNumOccurrences())
    if (Error Failure = applyGlobs(
            WarningsAsErrors.empty() ? "*" : WarningsAsErrors.c_str(),
            Config.WarningsAsErrors))
      return Failure;
  for (StringRef Globs : Exclude)
    if (Error Failure =
            readPathGlobs(Globs, workingDirectory(), Config.Excluded))
      return Failure;
  if (!Kernels.empty())
    Config.Kernels = join(Kernels, ",");
  if (Spelling.getNumOccurrences())
    Config.Engine.Spelling = Spelling;
  if (WholeProgram.getNumOccurrences())
    Config.Engine.WholeProgram = WholeProgram;
  if (Reassociate.getNumOccurrences())
    Config.Engine.Reassociate = Reassociate;
  if (!HeaderDirectory.empty())
    Config.HeaderDirectory = absolute(HeaderDirectory);
  Config.Engine.Explain = Explain;
  Config.Engine.FindsReasons = Explain || Format == OutputFormat::Json ||
                               ProfileBefore.getNumOccurrences();
  Config.Engine.SkippedRule = SkippedRule;
  return Error::success();
}

static ExitStatus listChecks() {
  Expected<Configuration> Config =
      loadConfiguration(absolute(Paths.empty() ? "any.cu" : Paths.front()));
  if (Error Failure = Config ? applyCommandLine(*Config) : Config.takeError())
    return fail(WrongUsage, toString(std::move(Failure)));
  if (Config->Engine.Checks.empty())
    return fail(WrongUsage, "no checks are enabled");
  outs() << "Enabled checks:\n";
  for (Check Id : Config->Engine.Checks)
    outs() << formatv("    {0,-32}{1}\n", infoOf(Id).Name, infoOf(Id).Summary);
  if (Config->Engine.Checks.size() != allChecks().size())
    outs() << "\nMore with -checks:\n";
  for (const CheckInfo &Info : allChecks())
    if (!Config->Engine.enables(Info.Id))
      outs() << formatv("    {0,-32}{1}\n", Info.Name, Info.Summary);
  return Analysed;
}

static Error readProfileOption(const cl::opt<std::string> &Path,
                               std::optional<Profile> &Into) {
  if (!Path.getNumOccurrences())
    return Error::success();
  return readProfile(Path, ProfileAfter.getNumOccurrences()
                               ? Metrics::Duration
                               : Metrics::DurationAndThroughput)
      .moveInto(Into);
}

static ExitStatus run(Inputs Sources) {
  Expected<Settings> All = Settings::load(Sources, applyCommandLine);
  if (!All)
    return fail(WrongUsage, toString(All.takeError()));
  clang::tidy::ClangTidyGlobalOptions Filter;
  if (!LineFilter.empty() && clang::tidy::parseLineFilter(LineFilter, Filter))
    return fail(WrongUsage, "-line-filter must be like "
                            R"([{"name":"a.cu","lines":[[1,9]]}])");
  for (const auto &[Name, Ranges] : Filter.LineFilter)
    All->LineFilter.push_back({Name, Ranges});
  const Configuration *Config = &All->ofRun();
  if (SetupEditor) {
    Error Failure = setUpEditor(Sources, *Config, Jobs, outs());
    return Failure ? fail(Failed, toString(std::move(Failure))) : Analysed;
  }
  std::optional<Profile> Before, After;
  if (Error Failure = joinErrors(readProfileOption(ProfileBefore, Before),
                                 readProfileOption(ProfileAfter, After)))
    return fail(WrongUsage, toString(std::move(Failure)));
  DeliveryOptions Delivery = {.Format = Format,
                              .Explain = Explain,
                              .Fix = Fix,
                              .Verify = !NoVerify,
                              .Diff = Diff,
                              .ExportFixes = ExportFixes,
                              .HeaderDirectory = Config->HeaderDirectory,
                              .FormatStyle = FormatStyle,
                              .WarningsAsErrors = Config->WarningsAsErrors,
                              .MinGain = MinGain,
                              .Jobs = Jobs,
                              .ToolVersion = CUDA_VECTORIZE_VERSION};
  AnalysedProject Project =
      analyzeProject(std::move(Sources), *All, Jobs, errs());
  // If nothing was analysed, that is the error to tell.
  if (Before && !Project.Units.empty())
    if (Error Failure = matchProfiles(*Before, After, Project.Found.Kernels)
                            .moveInto(Project.Measured))
      return fail(WrongUsage, toString(std::move(Failure)));
  return deliver(std::move(Project), Delivery, outs(), errs()) ? Analysed
                                                               : Failed;
}

int main(int Argc, const char **Argv) {
  cleanUpOnSignals();
  InitLLVM Init(Argc, Argv);
  setBugReportMsg("This is a bug in cuda-vectorize; please report it.\n");
  InputRequest Request;
  const char **End = Argv + Argc;
  const char **Dashes = std::find(Argv, End, StringRef("--"));
  if (Dashes != End)
    Request.Flags.emplace(Dashes + 1, End);

  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "cuda-vectorize " CUDA_VECTORIZE_VERSION
           " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(
          static_cast<int>(Dashes - Argv), Argv,
          "Rewrites CUDA kernels to use wide memory accesses.\n", &errs()))
    return WrongUsage;
  if (Diff && Format != OutputFormat::Text)
    return fail(WrongUsage, "-diff needs -format=text");
  if (SetupEditor && (Fix || Diff || !ExportFixes.empty()))
    return fail(WrongUsage, "-setup-editor makes no fixes; run it by itself");
  if (ProfileAfter.getNumOccurrences() && !ProfileBefore.getNumOccurrences())
    return fail(WrongUsage, "-profile-after needs -profile");
  if (!(MinGain >= 0))
    return fail(WrongUsage, "-min-gain needs a speed-up, such as 1.2");
  if (ListChecks)
    return listChecks();

  setTimeLimit(CompileTimeout);
  Request.IsShard = !ExportFixes.empty();
  Request.Paths = Paths;
  Request.Database = Database;
  Translator Commands(supportDirOf(Argv[0]));
  Expected<Inputs> Sources = collectInputs(Request, Commands);
  if (Sources)
    return run(std::move(*Sources));
  ExitStatus Status = Failed;
  handleAllErrors(Sources.takeError(), [&](const ErrorInfoBase &Failure) {
    Status = fail(Failure.convertToErrorCode() == std::errc::invalid_argument
                      ? WrongUsage
                      : Failed,
                  Failure.message());
  });
  return Status;
}
