// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Decides which files to parse, and with which commands.

#ifndef CUDA_VECTORIZE_DRIVER_INPUTS_H
#define CUDA_VECTORIZE_DRIVER_INPUTS_H

#include "cuda-vectorize/Driver/Translator.h"
#include "cuda-vectorize/Support/Finding.h"
#include <set>

namespace cuda_vectorize {

struct InputRequest {
  /// Files and folders. With none, every CUDA entry of the database.
  std::vector<std::string> Paths;
  /// `-p`: the database or its folder. If empty, one is looked for.
  std::string Database;
  /// What follows `--`: all flags, or with `Database` more of them.
  std::optional<std::vector<std::string>> Flags;
  /// Other runs export fixes for the rest of the project, and must make the
  /// same edits in the headers that they share with this one.
  bool IsShard = false;
};

/// A source of the project that the run does not parse, by real path.
struct OtherSource {
  std::string File;
  /// The folders of `-iquote` and `-I`.
  std::vector<std::string> IncludeDirs;
  /// Those that are searched after them, as with `-isystem`.
  std::vector<std::string> SystemDirs;
  /// What its command puts before its text, as directives.
  std::string Prelude;
  /// Its command, if it is built as C or C++. `Files` is not filled in.
  std::optional<BuildUnit> HostBuild;
};

OtherSource otherSourceOf(clang::tooling::CompileCommand);

/// A CUDA file that is left to another shard.
struct Peer {
  OtherSource Source;
  /// Translates its commands.
  std::function<std::vector<BuildUnit>()> Units;
};

struct Inputs {
  std::vector<BuildUnit> Units;
  /// Paths and commands that give no unit.
  std::vector<FileError> Errors;
  /// Every CUDA file of the database, by real path.
  std::vector<std::string> DatabaseFiles;
  /// The rest of the database, and the host code in the named folders.
  std::vector<OtherSource> Others;
  std::vector<Peer> Peers;
  /// The real paths of the folders that were named, if nothing else was.
  std::vector<std::string> Folders;
};

/// Fails if the database cannot be read, or there is nothing to parse: with
/// `invalid_argument` if the request names nothing and no database is found.
llvm::Expected<Inputs> collectInputs(const InputRequest &, Translator &);

/// The text of `Others` and of the headers that they seem to include, less the
/// files that were `Parsed`.
FileTexts readOtherSources(llvm::ArrayRef<OtherSource> Others,
                           const FileTexts &Parsed);

/// The builds of those host files that seem to include one of `Headers`.
std::vector<BuildUnit> findHostReaders(llvm::ArrayRef<OtherSource> Others,
                                       const std::set<std::string> &Headers);

/// Takes the peers that seem to include one of `Headers` out of `Sources`.
std::vector<BuildUnit> takeReadersOf(const std::set<std::string> &Headers,
                                     Inputs &Sources);

/// `Files`, with the sources that a unity build's file includes in its place.
std::vector<std::string> withoutUnityFiles(llvm::ArrayRef<std::string> Files);

/// For each header that a file of C or OpenCL always includes, one such file.
/// Those among `Others` count, and those that lie beside what was `Parsed`.
std::map<std::string, std::string>
findReadersInC(llvm::ArrayRef<OtherSource> Others, const FileTexts &Parsed);

/// Whether `Path` is meant to be included, so that a parse of it sees no users.
bool isHeader(llvm::StringRef Path);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_INPUTS_H
