// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Turns a project's compile command into a Clang parse of the device pass.

#ifndef CUDA_VECTORIZE_DRIVER_TRANSLATOR_H
#define CUDA_VECTORIZE_DRIVER_TRANSLATOR_H

#include "cuda-vectorize/Driver/BuildUnit.h"
#include "cuda-vectorize/Driver/CompileFlags.h"
#include "cuda-vectorize/Driver/Toolkit.h"
#include "clang/Tooling/CompilationDatabase.h"

namespace cuda_vectorize {

/// Strips `Command` of launchers, follows its `cd`, adds the flags that nvcc
/// takes from the environment, expands response files, and reads the result.
llvm::Expected<CompileFlags> normalize(clang::tooling::CompileCommand &Command);

/// The unit of a normalized command, without its files and its parse. Takes a
/// `-ccbin` that must not be run out of `Flags`.
BuildUnit unitOf(const clang::tooling::CompileCommand &, CompileFlags &Flags);

/// The folder of the files that the executable `Argv0` needs at run time.
std::string supportDirOf(const char *Argv0);

class Translator {
public:
  explicit Translator(std::string SupportDir)
      : SupportDir(std::move(SupportDir)) {}

  llvm::Expected<BuildUnit> translate(clang::tooling::CompileCommand Command);
  /// The headers that come with a compiler, such as those of its intrinsics.
  std::string builtinIncludeDir() const {
    return SupportDir + "/clang/include";
  }

private:
  using Arguments = std::vector<std::string>;
  const std::string &answerTo(const Arguments &Question);
  const Arguments &hostFlags(const CompileFlags &);

  std::string SupportDir;
  std::map<std::pair<std::string, std::string>, std::optional<Toolkit>>
      Toolkits;
  std::map<Arguments, std::string> Answers;
  std::map<std::pair<std::string, Arguments>, Arguments> HostFlags;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_TRANSLATOR_H
