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
#include <map>

namespace cuda_vectorize {

/// One source file as one command compiles it.
struct Unit {
  /// The project's own command. A parse fills in the files that it reads.
  BuildUnit Build;
  /// A Clang command line that parses the same code in the same directory.
  /// The file comes last.
  std::vector<std::string> ClangCommand;
};

/// Strips `Command` of launchers, adds the flags that nvcc takes from the
/// environment, expands response files, and reads the result.
llvm::Expected<CompileFlags> normalize(clang::tooling::CompileCommand &Command);

/// The folder of the files that the executable `Argv0` needs at run time.
std::string supportDirOf(const char *Argv0);

class Translator {
public:
  explicit Translator(std::string SupportDir)
      : SupportDir(std::move(SupportDir)) {}

  llvm::Expected<Unit> translate(clang::tooling::CompileCommand Command);

private:
  llvm::Expected<Toolkit> toolkitFor(const CompileFlags &,
                                     llvm::StringRef Nvcc);
  const std::vector<std::string> &libraryFlags(const std::string &Compiler);

  std::string SupportDir;
  std::map<std::pair<std::string, std::string>, Toolkit> Toolkits;
  std::map<std::string, std::vector<std::string>> LibraryFlags;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_TRANSLATOR_H
