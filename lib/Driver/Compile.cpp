// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs nvcc or Clang in a scratch directory, and reads what it leaves.

#include "cuda-vectorize/Driver/Compile.h"
#include "cuda-vectorize/Driver/Process.h"
#include "cuda-vectorize/Support/Paths.h"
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

/// Link-time optimization leaves no machine code to compare, and often no PTX,
/// so such a unit is compiled as relocatable code.
static Command withoutLinkTimeOptimization(const Command &Flags) {
  static const Regex Target("(^|[=,[\"])lto_([0-9])");
  Command Result;
  for (std::string Flag : Flags) {
    if (is_contained({"-dlto", "--dlink-time-opt", "-lto", "--lto"}, Flag))
      Flag = "-rdc=true";
    while (!Flag.starts_with("-D") && Target.match(Flag))
      Flag = Target.sub("\\1sm_\\2", Flag);
    if (StringRef(Flag).ltrim('-') != "gen-opt-lto")
      Result.push_back(Flag);
  }
  return Result;
}

/// The commands that leave PTX in the working directory and print the figures
/// of ptxas, given the compiler with the project's flags.
static std::vector<Command> commandsFor(const BuildUnit &Unit, Command Compiler,
                                        const std::string &Input, Passes Run) {
  auto With = [&](std::initializer_list<std::string> Flags) {
    Command Full = Compiler;
    append_range(Full, Flags);
    Full.push_back(Input);
    return Full;
  };
  if (Unit.IsHost)
    return {With({Unit.Kind == CompilerKind::Nvcc ? "-c" : "-fsyntax-only"})};
  const bool Host = Run == Passes::DeviceAndHost;
  // ptxas does not know the functions of OptiX, whose programs have no host.
  if (is_contained(Unit.Command, "-optix-ir") ||
      is_contained(Unit.Command, "--optix-ir"))
    return {With({"-ptx", "-x", "cu"})};
  if (Unit.Kind == CompilerKind::Nvcc)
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

  const Scratch Place;
  if (Place.failure())
    return {Place.failure()};

  // The compiler runs outside the mirror, where no output can meet a link.
  const std::string Mirror = Place.path() + "/mirror";
  std::vector<std::string> Read = Unit.Files;
  auto Redirect = [&](StringRef Path) {
    return Mirror + Read.emplace_back(Path);
  };
  Command Flags = {*Compiler};
  append_range(Flags, portableArguments(Unit, Redirect));
  if (Unit.Kind == CompilerKind::Nvcc)
    Flags = withoutLinkTimeOptimization(Flags);
  const std::string Input = Redirect(Unit.MainFile);
  if (Error Failure = createMirror(Mirror, Read, Edited))
    return {toString(std::move(Failure))};

  std::string Log;
  for (const Command &Step : commandsFor(Unit, Flags, Input, Run)) {
    const ProgramRun Ran = Place.run(Step);
    const std::string Printed = join(split(Ran.Log, Mirror), "");
    if (Ran.Failure) {
      const std::string Cause = Ran.TimedOut ? "" : firstError(Printed);
      return {.Failure = Cause.empty() ? "the compiler " + *Ran.Failure : Cause,
              .TimedOut = Ran.TimedOut};
    }
    Log += Printed;
  }
  Compilation Result{.Warnings = warningsIn(Log), .LacksPtx = !Unit.IsHost};
  for (const std::string &Module : entriesOf(Place.path()))
    if (Module.ends_with(Unit.Kind == CompilerKind::Nvcc ? ".ptx" : ".s")) {
      append_range(Result.Kernels, readPtx(readFile(Module)));
      Result.LacksPtx = false;
    }
  readPtxasLog(Log, Result.Kernels);
  return Result;
}

} // namespace cuda_vectorize
