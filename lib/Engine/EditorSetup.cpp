// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The files that make clangd read an nvcc project.

#include "cuda-vectorize/Engine/EditorSetup.h"
#include "cuda-vectorize/Driver/Parse.h"
#include "cuda-vectorize/Report/DeviceHeader.h"
#include "cuda-vectorize/Support/Paths.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ThreadPool.h"
#include <filesystem>

using namespace llvm;

namespace cuda_vectorize {

static constexpr StringLiteral CommandsDir = ".cache/cuda-vectorize";
static constexpr StringLiteral SectionBegin =
    "# BEGIN cuda-vectorize (-setup-editor rewrites this section)";
static constexpr StringLiteral SectionEnd = "# END cuda-vectorize";

/// The unit whose command parses each file, by real path.
using EditorCommands = std::map<std::string, BuildUnit>;

static bool holdsDeviceCode(StringRef Path) {
  const std::string Text = readFile(Path);
  return StringRef(Text).contains("__global__") ||
         StringRef(Text).contains("__device__");
}

static bool hasCudaExtension(StringRef Path) {
  return Path.ends_with(".cu") || Path.ends_with(".cuh");
}

/// Gives each unit its command, and each CUDA header that of its first user.
static EditorCommands editorCommands(std::vector<BuildUnit> Units,
                                     unsigned Jobs,
                                     std::vector<FileError> &Errors) {
  std::vector<std::string> Messages(Units.size());
  DefaultThreadPool Pool(hardware_concurrency(Jobs));
  for (size_t Index = 0; Index != Units.size(); ++Index)
    Pool.async([&, Index] {
      if (Error Failure = parseUnit(Units[Index]).takeError())
        Messages[Index] = toString(std::move(Failure));
    });
  Pool.wait();

  EditorCommands Commands;
  for (const auto &[Input, Message] : zip_equal(Units, Messages)) {
    Commands.try_emplace(realPath(Input.MainFile), Input);
    if (!Message.empty())
      Errors.push_back({Input.MainFile, Message});
  }
  for (const BuildUnit &Input : Units)
    for (const std::string &File : Input.Files)
      if (hasCudaExtension(File) || holdsDeviceCode(File))
        Commands.try_emplace(realPath(File), Input);
  return Commands;
}

static std::string databaseText(const EditorCommands &Commands) {
  json::Array Entries;
  for (const auto &[File, Input] : Commands) {
    json::Array Arguments(Input.ClangCommand);
    Arguments.back() = File;
    Entries.push_back(json::Object{{"directory", Input.Directory},
                                   {"file", File},
                                   {"arguments", std::move(Arguments)}});
  }
  return formatv("{0:2}\n", json::Value(std::move(Entries)));
}

/// JSON's strings are YAML's too.
static std::string yamlString(StringRef Text) {
  return formatv("{0}", json::Value(Text.str()));
}

static std::string clangdSection(const EditorCommands &Commands,
                                 const Configuration &Config, StringRef Top,
                                 StringRef HeaderPath) {
  std::string Text;
  raw_string_ostream Out(Text);
  // A file that is added later matches too, and takes a near file's command.
  Out << "If:\n  PathMatch:\n    - '.*\\.cuh?'\n";
  for (StringRef File : make_first_range(Commands))
    if (!hasCudaExtension(File) && isWithin(File, Top))
      Out << "    - " << yamlString(Regex::escape(shorten(File, Top))) << '\n';
  Out << "CompileFlags:\n  CompilationDatabase: " << CommandsDir << '\n'
      << "Diagnostics:\n"
      << "  Suppress: [" << join(harmlessErrorNames(), ", ") << "]\n"
      << "  ClangTidy:\n    FastCheckFilter: Loose\n    Add:\n";
  for (Check Id : Config.Engine.Checks)
    Out << "      - " << infoOf(Id).Name << '\n';
  std::filesystem::path HeaderDir = sys::path::parent_path(HeaderPath).str();
  Out << "    CheckOptions:\n      " << OptionPrefix << "HeaderDirectory: "
      << yamlString(HeaderDir.lexically_relative(Top.str()).string()) << '\n';
  return Text;
}

Expected<std::string> mergeClangdSection(StringRef Existing,
                                         StringRef Section) {
  auto [Before, Rest] = Existing.split(SectionBegin);
  if (Before.size() != Existing.size() && !Rest.contains(SectionEnd))
    return createStringError("its line '" + SectionEnd + "' is missing");
  StringRef After = Rest.split(SectionEnd).second.split('\n').second;
  std::string Ours =
      formatv("{0}\n{1}{2}{3}\n", SectionBegin,
              Before.trim().empty() ? "" : "---\n", Section, SectionEnd);
  // What the user wrote after the section must not fall under its `If`.
  if (!After.trim().empty() && !After.ltrim().starts_with("---"))
    Ours += "---\n";
  if (!Before.empty() && !Before.ends_with("\n"))
    Ours.insert(0, "\n");
  if (Existing.contains("\r\n"))
    Ours = join(split(Ours, '\n'), "\r\n");
  return (Before + Ours + After).str();
}

static Error update(const std::string &Path, StringRef Text, raw_ostream &Out) {
  std::string Shown = shorten(Path, workingDirectory()).str();
  if (readFile(Path) == Text) {
    Out << "kept  " << Shown << '\n';
    return Error::success();
  }
  if (std::error_code Code =
          sys::fs::create_directories(sys::path::parent_path(Path)))
    return createFileError(Path, Code);
  if (Error Failure = writeFile(realPath(Path), Text))
    return Failure;
  Out << "wrote " << Shown << '\n';
  return Error::success();
}

static Error writeFiles(const EditorCommands &Commands,
                        const Configuration &Config, raw_ostream &Out,
                        ArrayRef<std::string> Files) {
  // `.clangd` holds for the files below it.
  std::string Top = commonDirectory(Files);
  if (isWithin(Top, workingDirectory()))
    Top = workingDirectory();
  HeaderCopy Header = inspectHeader(
      Config.HeaderDirectory.empty()
          ? headerFor(Files.front(), locateHeader(Files, /*AreAllFiles=*/true,
                                                  workingDirectory()))
          : resolve(Config.HeaderDirectory, DeviceHeaderName));
  std::string ClangdPath = resolve(Top, ".clangd");
  Expected<std::string> Clangd = mergeClangdSection(
      readFile(ClangdPath), clangdSection(Commands, Config, Top, Header.Path));
  if (!Clangd)
    return createFileError(ClangdPath, Clangd.takeError());

  std::vector<std::pair<std::string, std::string>> Texts = {
      {resolve(Top, CommandsDir + "/compile_commands.json"),
       databaseText(Commands)},
      {resolve(Top, CommandsDir + "/.gitignore"), "*\n"},
      {ClangdPath, *Clangd},
      {Header.Path, Header.needsWriting() ? deviceHeaderText() : Header.Text}};
  for (const auto &[Path, Text] : Texts)
    if (Error Failure = update(Path, Text, Out))
      return Failure;
  return Error::success();
}

Error setUpEditor(const Inputs &Sources, const Configuration &Config,
                  unsigned Jobs, raw_ostream &Out) {
  std::vector<FileError> Errors = Sources.Errors;
  std::vector<std::string> Files = Sources.DatabaseFiles;
  for (const BuildUnit &Input : Sources.Units)
    Files.push_back(realPath(Input.MainFile));
  if (!Sources.Units.empty())
    if (Error Failure = writeFiles(editorCommands(Sources.Units, Jobs, Errors),
                                   Config, Out, withoutUnityFiles(Files)))
      return Failure;
  Error All = Error::success();
  for (const FileError &Failure : Errors)
    All = joinErrors(
        std::move(All),
        createFileError(Failure.File, createStringError(Failure.Message)));
  return All;
}

} // namespace cuda_vectorize
