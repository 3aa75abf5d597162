// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The options of nvcc and Clang that take a value.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_VALUEOPTIONS_H
#define CUDA_VECTORIZE_LIB_DRIVER_VALUEOPTIONS_H

#include "llvm/ADT/StringRef.h"

namespace cuda_vectorize {

/// What becomes of an option in a command that runs away from the project.
enum class Treatment : uint8_t {
  Unknown, ///< As with an option that is not listed.
  Drop,
  Keep,
  Include,
  Absolute,
  HostFlags, ///< A list of arguments for the host compiler.
  ToolFlags, ///< A list of arguments for another tool.
};

/// What an option tells a parse.
enum class Meaning : uint8_t {
  Unknown,
  Ignored, ///< Listed so that its value is not mistaken for a flag.
  Macro,
  Path,
  IncludeDir,
  Standard,
  Language,
  Architecture,
  Relocatable,
  DefaultStream,
  HostCompiler,
  HostFlags,
  ToolkitRoot,
};

/// Its value is the next argument, or follows `=`.
struct ValueOption {
  /// Also Clang's spelling, where the option is passed on.
  llvm::StringRef Name;
  llvm::StringRef OtherName;
  Treatment What;
  Meaning Means = Meaning::Unknown;
  /// The value can follow `Name` with no `=`, as in `-Idir`.
  bool Joins = false;

  /// The name with which `Argument` gives this option, if it does.
  llvm::StringRef nameIn(llvm::StringRef Argument) const {
    llvm::StringRef Written = Argument.split('=').first;
    if (Joins ? Argument.starts_with(Name) : Written == Name)
      return Name;
    return Written == OtherName ? OtherName : "";
  }
};

/// Of two names that start alike, the longer comes first.
inline constexpr ValueOption ValueOptions[] = {
    {"-o", "--output-file", Treatment::Drop},
    {"--output", "", Treatment::Drop},
    {"-odir", "--output-directory", Treatment::Drop},
    {"-keep-dir", "--keep-dir", Treatment::Drop},
    {"-MF", "--dependency-output", Treatment::Drop, Meaning::Unknown, true},
    {"-MT", "--dependency-target-name", Treatment::Drop, Meaning::Unknown,
     true},
    {"-MJ", "", Treatment::Drop, Meaning::Unknown, true},
    {"-MQ", "", Treatment::Drop, Meaning::Unknown, true},
    {"--serialize-diagnostics", "", Treatment::Drop},
    {"-dependency-file", "", Treatment::Drop},
    {"-wrapper", "", Treatment::Drop},
    {"-time", "--time", Treatment::Drop},
    {"-fdevice-time-trace", "--fdevice-time-trace", Treatment::Drop},
    {"-t", "--threads", Treatment::Drop},
    {"-x", "--x", Treatment::Drop, Meaning::Language, true},
    {"-I", "--include-path", Treatment::Include, Meaning::IncludeDir, true},
    {"--include-directory", "", Treatment::Include},
    {"-isystem-after", "", Treatment::Include, Meaning::Unknown, true},
    {"-isystem", "--system-include", Treatment::Include, Meaning::Path, true},
    {"-cxx-isystem", "", Treatment::Include, Meaning::Unknown, true},
    {"-stdlib++-isystem", "", Treatment::Include, Meaning::Unknown, true},
    {"-iquote", "", Treatment::Include, Meaning::Path, true},
    {"-idirafter", "", Treatment::Include, Meaning::Path, true},
    {"-include-pch", "", Treatment::Drop, Meaning::Ignored},
    {"-include", "--pre-include", Treatment::Include, Meaning::Path, true},
    {"--include", "", Treatment::Include, Meaning::Path},
    {"-imacros", "", Treatment::Include, Meaning::Path, true},
    {"-ccbin", "--compiler-bindir", Treatment::Absolute, Meaning::HostCompiler},
    {"--cuda-path", "", Treatment::Absolute, Meaning::ToolkitRoot},
    {"--ptxas-path", "", Treatment::Absolute},
    {"-ldir", "--libdevice-directory", Treatment::Absolute},
    {"--gcc-toolchain", "", Treatment::Absolute},
    {"--gcc-install-dir", "", Treatment::Absolute},
    {"-resource-dir", "", Treatment::Absolute},
    {"--sysroot", "", Treatment::Absolute, Meaning::Path},
    {"-isysroot", "", Treatment::Absolute},
    {"-ivfsoverlay", "", Treatment::Absolute},
    {"-B", "", Treatment::Absolute, Meaning::Unknown, true},
    {"-D", "--define-macro", Treatment::Keep, Meaning::Macro, true},
    {"-U", "--undefine-macro", Treatment::Unknown, Meaning::Macro, true},
    {"-std", "--std", Treatment::Unknown, Meaning::Standard},
    {"-arch", "--gpu-architecture", Treatment::Unknown, Meaning::Architecture},
    {"-gencode", "--generate-code", Treatment::Unknown, Meaning::Architecture},
    {"--cuda-gpu-arch", "--offload-arch", Treatment::Unknown,
     Meaning::Architecture},
    {"-rdc", "--relocatable-device-code", Treatment::Unknown,
     Meaning::Relocatable},
    {"-default-stream", "--default-stream", Treatment::Unknown,
     Meaning::DefaultStream},
    {"-Xarchive", "--archive-options", Treatment::Unknown, Meaning::Ignored},
    {"-Xcuda-ptxas", "-Xcuda-fatbinary", Treatment::Unknown, Meaning::Ignored},
    {"-mllvm", "", Treatment::Unknown, Meaning::Ignored},
    {"-Xcompiler", "--compiler-options", Treatment::HostFlags,
     Meaning::HostFlags},
    {"-Xptxas", "--ptxas-options", Treatment::ToolFlags, Meaning::Ignored},
    {"-Xcudafe", "-Xcicc", Treatment::ToolFlags, Meaning::Ignored},
    {"-Xfatbin", "--fatbin-options", Treatment::ToolFlags, Meaning::Ignored},
    // Nothing is linked.
    {"-Xlinker", "--linker-options", Treatment::Drop, Meaning::Ignored},
    {"-Xnvlink", "--nvlink-options", Treatment::Drop, Meaning::Ignored},
};

inline const ValueOption *findValueOption(llvm::StringRef Argument) {
  for (const ValueOption &Option : ValueOptions)
    if (!Option.nameIn(Argument).empty())
      return &Option;
  return nullptr;
}

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_VALUEOPTIONS_H
