// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs nvcc or Clang in a scratch directory, and reads what it leaves.

#include "cuda-vectorize/Driver/Compile.h"
#include "cuda-vectorize/Support/Paths.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;

namespace cuda_vectorize {

using Command = std::vector<std::string>;

static Expected<std::string> findCompiler(const BuildUnit &Unit) {
  if (Unit.Command.empty())
    return createStringError("there is no compiler");
  if (!Unit.Stranger.empty())
    return createStringError("'" + Unit.Stranger +
                             "' is not known to be a compiler, and is not run");
  SmallString<256> Name(Unit.Command.front());
  if (sys::path::has_parent_path(Name))
    sys::path::make_absolute(Unit.Directory, Name);
  ErrorOr<std::string> Path = sys::findProgramByName(Name);
  if (!Path || !sys::fs::can_execute(*Path))
    return createStringError("cannot find the compiler '" + Name + "'");
  return *Path;
}

/// The commands that leave PTX in the working directory and print the figures
/// of ptxas, given the compiler with the project's flags.
static std::vector<Command> commandsFor(CompilerKind Kind, Command Compiler,
                                        const std::string &Input, Passes Run) {
  auto With = [&](std::initializer_list<std::string> Flags) {
    Command Full = Compiler;
    append_range(Full, Flags);
    Full.push_back(Input);
    return Full;
  };
  const bool Host = Run == Passes::DeviceAndHost;
  if (Kind == CompilerKind::Nvcc)
    return {With({Host ? "-c" : "-fatbin", "-keep", "-Xptxas=-v", "-x", "cu"})};

  // Unlike nvcc, Clang optimizes device code only when asked.
  auto Level = find_if(reverse(Compiler),
                       [](StringRef Flag) { return Flag.starts_with("-O"); });
  if (Level == Compiler.rend() || *Level == "-O0")
    Compiler.push_back("-O3");
  return {With({Host ? "--cuda-compile-host-device" : "--cuda-device-only",
                "-c", "-Xcuda-ptxas", "-v", "-xcuda"}),
          With({"--cuda-device-only", "-S", "-w", "-xcuda"})};
}

static std::string firstError(StringRef Log) {
  const Regex IsError("(^|[ :])(error|fatal)( #[-0-9D]+)? *:",
                      Regex::IgnoreCase);
  for (StringRef Line : split(Log, '\n'))
    if (IsError.match(Line))
      return Line.trim().str();
  return Log.trim().split('\n').first.str();
}

/// Returns what the command printed, with paths as they are outside `Mirror`.
static Expected<std::string>
run(const Command &Arguments, const std::string &Directory, StringRef Mirror) {
  // LLVM cannot start a program in another directory, but env can.
  ErrorOr<std::string> Env = sys::findProgramByName("env", {"/usr/bin"});
  if (!Env)
    return createFileError("/usr/bin/env", Env.getError());
  const std::string Temporary = "TMPDIR=" + Directory;
  std::vector<StringRef> Full = {*Env, "-C", Directory};
  // These can name outputs. The command holds what nvcc's add to it.
  for (StringRef Variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                             "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"})
    append_values(Full, "-u", Variable);
  append_values(Full, "LC_ALL=C", Temporary);
  append_range(Full, Arguments);

  const std::string LogFile = Directory + "/log";
  std::string Cause;
  const int Status = sys::ExecuteAndWait(
      *Env, Full, /*Env=*/std::nullopt, {"", LogFile, LogFile},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Cause);
  std::string Log = join(split(readFile(LogFile), Mirror), "");
  if (Status == 0)
    return Log;
  if (Cause.empty())
    Cause = firstError(Log);
  return createStringError(Cause.empty() ? "the compiler exits with status " +
                                               itostr(Status)
                                         : Cause);
}

static std::vector<std::string> warningsIn(StringRef Log) {
  const Regex Warning("^([^ ].*[ :])?warning( #[-0-9D]+)? *: (.*)$");
  // Each pass and each instantiation repeats a warning.
  std::set<StringRef> Seen;
  std::vector<std::string> Warnings;
  SmallVector<StringRef, 4> Match;
  for (StringRef Line : split(Log, '\n'))
    if (Line.contains("warning") && Warning.match(Line, &Match) &&
        Seen.insert(Line).second)
      Warnings.push_back(Match[3].trim().str());
  return Warnings;
}

Compilation compileInScratch(const BuildUnit &Unit, const FileTexts &Edited,
                             Passes Run) {
  Expected<std::string> Compiler = findCompiler(Unit);
  if (!Compiler)
    return {toString(Compiler.takeError())};

  SmallString<128> Unique;
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("cuda-vectorize", Unique))
    return {"cannot make a scratch directory: " + Failure.message()};
  sys::fs::make_absolute(Unique);
  const std::string Scratch(Unique);
  const scope_exit Cleanup([&] { sys::fs::remove_directories(Scratch); });

  // The compiler runs outside the mirror, where no output can meet a link.
  const std::string Mirror = Scratch + "/mirror";
  std::vector<std::string> Read = Unit.Files;
  auto Redirect = [&](StringRef Path) {
    return Mirror + Read.emplace_back(Path);
  };
  Command Flags = {*Compiler};
  append_range(Flags, portableArguments(Unit, Redirect));
  const std::string Input = Redirect(Unit.MainFile);
  if (Error Failure = createMirror(Mirror, Read, Edited))
    return {toString(std::move(Failure))};

  std::string Log;
  for (const Command &Step : commandsFor(Unit.Kind, Flags, Input, Run)) {
    Expected<std::string> Printed = run(Step, Scratch, Mirror);
    if (!Printed)
      return {toString(Printed.takeError())};
    Log += *Printed;
    sys::fs::remove(Scratch + "/log");
  }
  Compilation Result{std::nullopt, warningsIn(Log)};
  for (const std::string &Module : entriesOf(Scratch))
    if (Module.ends_with(Unit.Kind == CompilerKind::Nvcc ? ".ptx" : ".s"))
      append_range(Result.Kernels, readPtx(readFile(Module)));
  readPtxasLog(Log, Result.Kernels);
  return Result;
}

} // namespace cuda_vectorize
