// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Builds the Clang command line that stands in for nvcc.

#include "cuda-vectorize/Driver/Translator.h"
#include "cuda-vectorize/Driver/Parse.h"
#include "cuda-vectorize/Support/Paths.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_vectorize {

using Arguments = std::vector<std::string>;

Expected<CompileFlags> normalize(CompileCommand &Command) {
  std::unique_ptr<vfs::FileSystem> Files = vfs::createPhysicalFileSystem();
  if (std::error_code Code =
          Files->setCurrentWorkingDirectory(Command.Directory))
    return createStringError("cannot enter the compile command's directory '" +
                             Command.Directory + "': " + Code.message());
  Arguments Words = compilerCall(Command.CommandLine);
  if (Words.empty())
    return createStringError("the compile command is empty");
  Compiler Dialect = compilerNamed(Words.front());
  if (Dialect == Compiler::Nvcc) {
    auto FlagsIn = [](StringRef Variable) {
      return splitWords(sys::Process::GetEnv(Variable).value_or(""));
    };
    const Arguments Prepended = FlagsIn("NVCC_PREPEND_FLAGS");
    Words.insert(Words.begin() + 1, Prepended.begin(), Prepended.end());
    append_range(Words, FlagsIn("NVCC_APPEND_FLAGS"));
  }
  if (Error Failure =
          expandResponseFiles(Words, *Files).moveInto(Command.CommandLine))
    return Failure;
  if (Command.CommandLine.empty())
    return createStringError("the compile command is empty");
  Command.Filename = resolve(Command.Directory, Command.Filename);
  return readFlags(Dialect, ArrayRef(Command.CommandLine).drop_front(),
                   Command.Directory);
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

Expected<BuildUnit> Translator::translate(CompileCommand Command) {
  Expected<CompileFlags> Flags = normalize(Command);
  if (!Flags)
    return Flags.takeError();
  std::string Program = Command.CommandLine.front();
  const Compiler Kind = compilerNamed(Program);
  const bool IsClang = Kind == Compiler::Clang;
  // nvcc would start this for its host pass.
  std::string Stranger;
  if (!sys::fs::is_directory(Flags->HostCompiler) &&
      !isHostCompiler(Flags->HostCompiler))
    Stranger = std::exchange(Flags->HostCompiler, "");
  if (Kind == Compiler::Other)
    Stranger = Program;
  if (StringRef(Program).contains('/'))
    Program = resolve(Command.Directory, Program);
  const std::string OwnNvcc = Kind == Compiler::Nvcc ? Program : "";
  std::optional<Toolkit> &Cuda = Toolkits[{Flags->ToolkitRoot, OwnNvcc}];
  if (!Cuda)
    if (Error Failure = findToolkit(Flags->ToolkitRoot, OwnNvcc).moveInto(Cuda))
      return Failure;
  // A command made up for a bare file gets the nvcc whose headers are read.
  if (std::string Nvcc = Cuda->Root + "/bin/nvcc";
      Program == "nvcc" && sys::fs::can_execute(Nvcc))
    Program = Nvcc;
  Command.CommandLine.front() = Program;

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
      formatv("-DCUDA_VERSION={0}", (Cuda->Major * 1000) + (Cuda->Minor * 10)),
      formatv("-DCUDA_VECTORIZE_MAJOR={0}", Cuda->Major),
      formatv("-DCUDA_VECTORIZE_MINOR={0}", Cuda->Minor),
      "-include",
      SupportDir + (IsClang ? "/dialect/clang.h" : "/dialect/nvcc.h"),
  };
  if (Flags->RelocatableDeviceCode)
    append_range(Line, Arguments{"-fgpu-rdc", "-D__CUDACC_RDC__"});
  if (!IsClang || none_of(Flags->ClangFlags, [](StringRef Flag) {
        return Flag.starts_with("--gcc-") || Flag == "--sysroot";
      })) {
    auto [Library, IsNew] = LibraryFlags.try_emplace(Flags->HostCompiler);
    if (IsNew)
      Library->second = hostLibraryFlags(Flags->HostCompiler);
    append_range(Line, Library->second);
  }
  append_range(Line, Flags->ClangFlags);
  append_range(Line, searchPathFlags(*Flags, *Cuda));
  Line.push_back(Command.Filename);
  return BuildUnit{.MainFile = Command.Filename,
                   .Directory = Command.Directory,
                   .Kind = IsClang ? CompilerKind::Clang : CompilerKind::Nvcc,
                   .Command = std::move(Command.CommandLine),
                   .Stranger = std::move(Stranger),
                   .ClangCommand = std::move(Line)};
}

} // namespace cuda_vectorize
