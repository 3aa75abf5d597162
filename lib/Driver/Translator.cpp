// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Builds the Clang command line that stands in for nvcc.

#include "cuda-vectorize/Driver/Translator.h"
#include "NvccSteps.h"
#include "cuda-vectorize/Driver/Parse.h"
#include "cuda-vectorize/Driver/Process.h"
#include "cuda-vectorize/Support/Paths.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_vectorize {

using Arguments = std::vector<std::string>;

static bool isKokkosWrapper(StringRef Program) {
  return sys::path::filename(Program) == "nvcc_wrapper";
}

/// Adds to `Words` the flags that variables stand for. No other variable of a
/// command is set, since it could choose the programs that run.
static void addFromVariables(Arguments &Words, const CallContext &Context) {
  auto Own = [&](const std::string &Name) -> std::optional<std::string> {
    auto Found = Context.Variables.find(Name);
    if (Found == Context.Variables.end())
      return std::nullopt;
    return Found->second;
  };
  for (auto [Name, Flag] : {std::pair("CPATH", "-I"),
                            std::pair("CPLUS_INCLUDE_PATH", "-isystem")}) {
    const std::string Folders = Own(Name).value_or("");
    for (StringRef Folder : split(Folders, ':'))
      if (!Folder.empty() && !Folder.contains('$'))
        append_values(Words, Flag, Folder.str());
  }
  if (compilerNamed(Words.front()) != Compiler::Nvcc)
    return;
  auto FlagsIn = [&](const std::string &Name) {
    return splitWords(
        Own(Name).value_or(sys::Process::GetEnv(Name).value_or("")));
  };
  const Arguments Prepended = FlagsIn("NVCC_PREPEND_FLAGS");
  Words.insert(Words.begin() + 1, Prepended.begin(), Prepended.end());
  append_range(Words, FlagsIn("NVCC_APPEND_FLAGS"));
  if (std::optional<std::string> Host =
          Own(isKokkosWrapper(Words.front()) ? "NVCC_WRAPPER_DEFAULT_COMPILER"
                                             : "NVCC_CCBIN");
      Host && none_of(Words, [](StringRef Word) {
        return Word.starts_with("-ccbin") ||
               Word.starts_with("--compiler-bindir");
      }))
    append_values(Words, "-ccbin", *Host);
}

Expected<CompileFlags> normalize(CompileCommand &Command) {
  const CallContext Context =
      contextOfCall(Command.CommandLine, Command.Directory);
  Command.Filename = resolve(Command.Directory, Command.Filename);
  Command.Directory = Context.Directory;
  std::unique_ptr<vfs::FileSystem> Files = vfs::createPhysicalFileSystem();
  if (std::error_code Code =
          Files->setCurrentWorkingDirectory(Command.Directory))
    return createStringError("cannot enter the compile command's directory '" +
                             Command.Directory + "': " + Code.message());
  Arguments Words = compilerCall(Command.CommandLine);
  if (Words.empty())
    return createStringError("the compile command is empty");
  const Compiler Dialect = compilerNamed(Words.front());
  const bool IsWrapper = isKokkosWrapper(Words.front());
  addFromVariables(Words, Context);
  if (Error Failure =
          expandResponseFiles(Words, *Files).moveInto(Command.CommandLine))
    return Failure;
  if (Command.CommandLine.empty())
    return createStringError("the compile command is empty");
  Command.CommandLine = joinHostFlags(Command.CommandLine);
  Expected<CompileFlags> Flags = readFlags(
      Dialect, ArrayRef(Command.CommandLine).drop_front(), Command.Directory);
  if (Flags && IsWrapper)
    Flags->ForcesCuda = !Command.Filename.ends_with(".c") &&
                        !is_contained(Command.CommandLine, "--host-only");
  return Flags;
}

std::string supportDirOf(const char *Argv0) {
  static int InThisExecutable;
  std::string Executable = sys::fs::getMainExecutable(Argv0, &InThisExecutable);
  return resolve(sys::path::parent_path(sys::path::parent_path(Executable)),
                 "lib/cuda-vectorize");
}

static std::string architectureFor(const CompileFlags &Flags,
                                   const Toolkit &Cuda) {
  if (Flags.Architecture.empty())
    return Cuda.Major < 13 ? "sm_52" : "sm_75";
  // Clang does not know every variant, such as the family-wide sm_100f.
  StringRef Plain = StringRef(Flags.Architecture).take_while(isDigit);
  for (StringRef Name : {StringRef(Flags.Architecture), Plain})
    if (std::string Sm = ("sm_" + Name).str();
        clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(Sm)))
      return Sm;
  return "sm_120";
}

static Arguments searchPathFlags(const CompileFlags &Flags,
                                 const Toolkit &Cuda) {
  Arguments Result;
  for (const std::string &Folder : Flags.IncludeDirs) {
    // The toolkit is never the user's to edit, however the command names it.
    std::string Real = realPath(Folder);
    if (Real == Cuda.IncludeDir || Real == "/usr/include")
      continue;
    bool IsToolkit = isWithin(Real, Cuda.IncludeDir) ||
                     sys::fs::exists(Real + "/crt/host_defines.h");
    Result.push_back((IsToolkit ? "-isystem" : "-I") + Folder);
  }
  // Naming /usr/include would put it before the C++ library that wraps it.
  if (Cuda.IncludeDir != "/usr/include")
    Result.push_back("-isystem" + Cuda.IncludeDir);
  if (sys::fs::is_directory(Cuda.IncludeDir + "/cccl"))
    Result.push_back("-isystem" + Cuda.IncludeDir + "/cccl");
  return Result;
}

/// What nvcc would have said of itself, had it answered.
static Arguments versionMacros(const Toolkit &Cuda) {
  Arguments Macros = {"-D__CUDACC_VER_BUILD__=0",
                      "-D__CUDA_ARCH_LIST__=__CUDA_ARCH__"};
  for (StringRef Name : {"__CUDACC_VER", "__CUDA_API_VER"})
    append_values(Macros, formatv("-D{0}_MAJOR__={1}", Name, Cuda.Major),
                  formatv("-D{0}_MINOR__={1}", Name, Cuda.Minor));
  return Macros;
}

BuildUnit unitOf(const CompileCommand &Command, CompileFlags &Flags) {
  BuildUnit Unit{.MainFile = Command.Filename,
                 .Directory = Command.Directory,
                 .Command = Command.CommandLine};
  std::string &Program = Unit.Command.front();
  const Compiler Kind = compilerNamed(Program);
  if (Kind == Compiler::Clang)
    Unit.Kind = CompilerKind::Clang;
  // nvcc would start this for its host pass.
  if (!sys::fs::is_directory(Flags.HostCompiler) &&
      !isHostCompiler(Flags.HostCompiler))
    Unit.Stranger = std::exchange(Flags.HostCompiler, "");
  if (Kind == Compiler::Other)
    Unit.Stranger = Program;
  if (StringRef(Program).contains('/'))
    Program = resolve(Command.Directory, Program);
  return Unit;
}

const std::string &Translator::answerTo(const Arguments &Question) {
  auto [Entry, IsNew] = Answers.try_emplace(Question);
  if (IsNew)
    Entry->second = ask(Question);
  return Entry->second;
}

const Arguments &Translator::hostFlags(const CompileFlags &Flags) {
  auto [Entry, IsNew] =
      HostFlags.try_emplace({Flags.HostCompiler, Flags.MachineFlags});
  if (IsNew) {
    Entry->second = hostLibraryFlags(Flags.HostCompiler);
    append_range(Entry->second,
                 hostMachineMacros(Flags.HostCompiler, Flags.MachineFlags));
  }
  return Entry->second;
}

Expected<BuildUnit> Translator::translate(CompileCommand Command) {
  Expected<CompileFlags> Flags = normalize(Command);
  if (!Flags)
    return Flags.takeError();
  BuildUnit Unit = unitOf(Command, *Flags);
  if (Unit.Stranger.empty() && isKokkosWrapper(Unit.Command.front()))
    if (Arguments Shown = readShownCommand(answerTo(showCommandOf(Unit)));
        !Shown.empty()) {
      Command.CommandLine = std::move(Shown);
      if (Error Failure = readFlags(Compiler::Nvcc,
                                    ArrayRef(Command.CommandLine).drop_front(),
                                    Command.Directory)
                              .moveInto(*Flags))
        return Failure;
      Unit = unitOf(Command, *Flags);
    }

  std::string &Program = Unit.Command.front();
  const bool IsClang = Unit.Kind == CompilerKind::Clang;
  const bool IsNvcc = compilerNamed(Program) == Compiler::Nvcc;
  const std::string OwnNvcc = IsNvcc ? Program : "";
  std::optional<Toolkit> &Cuda = Toolkits[{Flags->ToolkitRoot, OwnNvcc}];
  if (!Cuda)
    if (Error Failure = findToolkit(Flags->ToolkitRoot, OwnNvcc).moveInto(Cuda))
      return Failure;
  // A command made up for a bare file gets the nvcc whose headers are read.
  if (std::string Nvcc = Cuda->Root + "/bin/nvcc";
      Program == "nvcc" && sys::fs::can_execute(Nvcc))
    Program = Nvcc;

  std::optional<CompileFlags> Asked;
  if (IsNvcc && Unit.Stranger.empty())
    Asked = readDryRun(answerTo(dryRunOf(Unit)), Unit.Directory);
  if (Asked)
    *Flags = std::move(*Asked);
  else if (!IsClang)
    append_range(Flags->ClangFlags, versionMacros(*Cuda));

  Arguments Line = {
      "clang++",
      "-xcuda",
      "--cuda-device-only",
      "--cuda-gpu-arch=" + architectureFor(*Flags, *Cuda),
      "--cuda-path=" + Cuda->Root,
      "--no-cuda-version-check",
      // The prelude takes the place of Clang's own forced include.
      "-nocudainc",
      "-nocudalib",
      "-Xclang",
      formatv("-target-sdk-version={0}.{1}", Cuda->Major, Cuda->Minor),
      "-resource-dir=" + SupportDir + "/clang",
      // Both compilers default to GNU C++17.
      "-std=" + (Flags->Standard.empty() ? "gnu++17" : Flags->Standard),
      formatv("-fbracket-depth={0}", MaxBracketDepth),
      // Some of Clang's warnings are errors by default, and none is in nvcc.
      "-Wno-everything",
      // PyTorch is a library, also where `-I` leads to it. Its kernels are not.
      "--system-header-prefix=c10/",
      "--system-header-prefix=ATen/",
      "--no-system-header-prefix=ATen/native/",
      "--system-header-prefix=torch/all.h",
      "--system-header-prefix=torch/extension.h",
      "--system-header-prefix=torch/torch.h",
      "--system-header-prefix=torch/types.h",
      "--system-header-prefix=torch/headeronly/",
      formatv("-DCUDA_VERSION={0}", (Cuda->Major * 1000) + (Cuda->Minor * 10)),
      "-include",
      SupportDir + (IsClang ? "/dialect/clang.h" : "/dialect/nvcc.h"),
  };
  if (Flags->RelocatableDeviceCode)
    append_range(Line, Arguments{"-fgpu-rdc", "-D__CUDACC_RDC__"});
  if (!IsClang || none_of(Flags->ClangFlags, [](StringRef Flag) {
        return Flag.starts_with("--gcc-") || Flag == "--sysroot";
      }))
    append_range(Line, hostFlags(*Flags));
  append_range(Line, Flags->ClangFlags);
  append_range(Line, searchPathFlags(*Flags, *Cuda));
  Line.push_back(Command.Filename);
  Unit.ClangCommand = std::move(Line);
  return Unit;
}

} // namespace cuda_vectorize
