// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The layouts of NVIDIA's, Debian's and conda's toolkits.

#include "cuda-vectorize/Driver/Toolkit.h"
#include "cuda-vectorize/Driver/Process.h"
#include "cuda-vectorize/Support/Paths.h"
#include "cuda-vectorize/Support/RawText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cuda_vectorize {

static std::optional<Toolkit> toolkitAt(StringRef Root) {
  for (StringRef Folder : {"targets/x86_64-linux/include",
                           "targets/sbsa-linux/include", "include"}) {
    std::string IncludeDir = realPath((Root + "/" + Folder).str());
    std::string Header = readFile(IncludeDir + "/cuda_runtime_api.h");
    if (unsigned Version = leadingNumber(
            StringRef(Header).split("#define CUDART_VERSION").second.ltrim()))
      return Toolkit{realPath(Root), IncludeDir, Version / 1000,
                     Version % 1000 / 10};
  }
  return std::nullopt;
}

static std::optional<Toolkit> toolkitOf(StringRef Nvcc) {
  for (const std::string &Path : {realPath(Nvcc), Nvcc.str()})
    if (auto Found =
            toolkitAt(sys::path::parent_path(sys::path::parent_path(Path))))
      return Found;
  // It may be a script that starts the real one, which knows where it is.
  std::string Steps = ask({resolve(workingDirectory(), Nvcc), "--dryrun", "-E",
                           "-x", "cu", "/dev/null"});
  StringRef Folder = StringRef(Steps).split("_HERE_=").second.split('\n').first;
  return Folder.empty() ? std::nullopt
                        : toolkitAt(sys::path::parent_path(Folder));
}

static Expected<Toolkit> namedToolkit(StringRef Root, StringRef NamedBy) {
  if (std::optional<Toolkit> Found = toolkitAt(Root))
    return *Found;
  return createStringError("no CUDA toolkit in '" + Root + "', which " +
                           NamedBy + " names");
}

Expected<Toolkit> findToolkit(StringRef NamedRoot, StringRef Nvcc) {
  // Debian's `--cuda-path=/usr/lib/cuda` holds no headers, so look further.
  if (!NamedRoot.empty() && !sys::fs::is_directory(NamedRoot))
    return namedToolkit(NamedRoot, "--cuda-path");
  if (auto Found = NamedRoot.empty() ? std::nullopt : toolkitAt(NamedRoot))
    return *Found;
  if (auto Found = Nvcc.contains('/') ? toolkitOf(Nvcc) : std::nullopt)
    return *Found;
  for (StringRef Variable : {"CUDA_HOME", "CUDA_PATH"})
    if (auto Root = sys::Process::GetEnv(Variable); Root && !Root->empty())
      return namedToolkit(*Root, Variable);
  if (ErrorOr<std::string> OnPath = sys::findProgramByName("nvcc"))
    if (std::optional<Toolkit> Found = toolkitOf(*OnPath))
      return *Found;
  if (std::optional<Toolkit> Found = toolkitAt("/usr/local/cuda"))
    return *Found;
  return createStringError(
      "cannot find the CUDA toolkit; set CUDA_HOME or put nvcc on the PATH");
}

static ErrorOr<std::string> findHostCompiler(StringRef HostCompiler) {
  std::string Name = HostCompiler.empty() ? "gcc" : HostCompiler.str();
  if (sys::fs::is_directory(HostCompiler))
    Name += "/gcc";
  return sys::findProgramByName(Name);
}

std::vector<std::string> hostMachineMacros(StringRef HostCompiler,
                                           ArrayRef<std::string> Flags) {
  ErrorOr<std::string> Program = findHostCompiler(HostCompiler);
  if (!Program || Flags.empty())
    return {};
  auto MacrosWith = [&](ArrayRef<std::string> More) {
    std::vector<std::string> Command = {*Program, "-dM", "-E", "-xc++",
                                        "/dev/null"};
    append_range(Command, More);
    const std::string Lines = ask(Command);
    std::map<std::string, std::string> Macros;
    for (StringRef Line : split(Lines, '\n'))
      if (Line.consume_front("#define "))
        Macros.emplace(Line.split(' '));
    return Macros;
  };
  const auto Plain = MacrosWith({});
  std::vector<std::string> Added;
  for (const auto &[Name, Value] : MacrosWith(Flags))
    if (!Plain.contains(Name))
      Added.push_back(formatv("-D{0}={1}", Name, Value));
  return Added;
}

std::vector<std::string> hostLibraryFlags(StringRef HostCompiler) {
  ErrorOr<std::string> Program = findHostCompiler(HostCompiler);
  if (!Program)
    return {};
  std::string Library = ask({*Program, "-print-libgcc-file-name"});
  if (sys::path::filename(Library) != "libgcc.a" || !sys::fs::exists(Library))
    return {};
  std::string InstallDir = realPath(sys::path::parent_path(Library));
  // GCC keeps headers such as omp.h to itself.
  std::vector<std::string> Flags = {"--gcc-install-dir=" + InstallDir,
                                    "-idirafter" + InstallDir + "/include"};
  if (std::string Root = ask({*Program, "-print-sysroot"}); !Root.empty())
    Flags.push_back("--sysroot=" + realPath(Root));
  return Flags;
}

} // namespace cuda_vectorize
