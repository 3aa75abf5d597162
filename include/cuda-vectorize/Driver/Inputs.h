// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Decides which files to parse, and with which commands.

#ifndef CUDA_VECTORIZE_DRIVER_INPUTS_H
#define CUDA_VECTORIZE_DRIVER_INPUTS_H

#include "cuda-vectorize/Driver/Translator.h"
#include "cuda-vectorize/Support/Finding.h"

namespace cuda_vectorize {

struct InputRequest {
  /// Files and folders. With none, every CUDA entry of the database.
  std::vector<std::string> Paths;
  /// `-p`: the database or its folder. If empty, one is looked for.
  std::string Database;
  /// What follows `--`: all flags, or with `Database` more of them.
  std::optional<std::vector<std::string>> Flags;
};

/// A source of the project that the run does not parse, by real path.
struct OtherSource {
  std::string File;
  std::vector<std::string> IncludeDirs;
};

struct Inputs {
  std::vector<BuildUnit> Units;
  /// Paths and commands that give no unit.
  std::vector<FileError> Errors;
  /// Every CUDA file of the database, by real path.
  std::vector<std::string> DatabaseFiles;
  /// The rest of the database, and the host code in the named folders.
  std::vector<OtherSource> Others;
};

/// Fails if the database cannot be read, or there is nothing to parse: with
/// `invalid_argument` if the request names nothing and no database is found.
llvm::Expected<Inputs> collectInputs(const InputRequest &, Translator &);

/// The text of `Others` and of the headers that they seem to include, less the
/// files that were `Parsed`.
FileTexts readOtherSources(llvm::ArrayRef<OtherSource> Others,
                           const FileTexts &Parsed);

/// For each header that a file of C or OpenCL always includes, one such file.
/// Those among `Others` count, and those that lie beside what was `Parsed`.
std::map<std::string, std::string>
findReadersInC(llvm::ArrayRef<OtherSource> Others, const FileTexts &Parsed);

/// Whether `Path` is meant to be included, so that a parse of it sees no users.
bool isHeader(llvm::StringRef Path);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_INPUTS_H
