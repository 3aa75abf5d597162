// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// How the project compiles one translation unit.

#ifndef CUDA_VECTORIZE_DRIVER_BUILDUNIT_H
#define CUDA_VECTORIZE_DRIVER_BUILDUNIT_H

#include "llvm/Support/Error.h"
#include <map>

namespace cuda_vectorize {

/// The text of files, by absolute path without symlinks.
using FileTexts = std::map<std::string, std::string>;

enum class CompilerKind : uint8_t { Nvcc, Clang };

struct BuildUnit {
  /// Absolute, with symlinks as the build spells them.
  std::string MainFile;
  /// What relative paths in the command start from.
  std::string Directory;
  CompilerKind Kind = CompilerKind::Nvcc;
  /// The compiler, by path or by name, and then the build's own arguments with
  /// response files expanded. Inputs and outputs may be among them. Empty if
  /// there is no compiler.
  std::vector<std::string> Command;
  /// The files that the unit reads, system headers aside, spelled as MainFile.
  std::vector<std::string> Files;
  /// A program that the command would run, and that is not known to be a
  /// compiler. Such a command is only read.
  std::string Stranger;
  /// A Clang command line that parses the same code in the same directory.
  /// The file comes last.
  std::vector<std::string> ClangCommand;
  /// It is C or C++. Any compiler of it but nvcc takes flags as Clang does.
  bool IsHost = false;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_BUILDUNIT_H
