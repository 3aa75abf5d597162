// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs the engine with one unit in sight and one file to edit.

#include "UnitFindings.h"
#include "cuda-vectorize/Driver/BrokenFunctions.h"
#include "cuda-vectorize/Driver/Inputs.h"
#include "cuda-vectorize/Report/DeviceHeader.h"
#include "cuda-vectorize/Report/NoLint.h"

using namespace clang;

namespace cuda_vectorize {

static std::vector<Finding> analyze(ASTContext &Context,
                                    const PreprocessorLog &Log,
                                    const Configuration &Config,
                                    StringRef MainFile) {
  const Options &Opts = Config.Engine;
  Program Unit(Opts);
  Unit.add(analyzeUnit(Context, Log, Opts));
  if (isHeader(MainFile))
    Unit.addUnparsedUnit();
  Selection Chosen;
  Chosen.Kernels = Config.Kernels;
  for (const std::string &File : llvm::make_first_range(Unit.sources()))
    if (matchesAny(Config.Excluded, File))
      Chosen.ChecksByFile[File] = {};
  std::vector<Finding> Findings = Unit.results(Chosen).Findings;
  // clang-tidy looks for NOLINT on the finding's line, the command on every
  // edited line. clang-tidy itself reports the blocks that lack an end.
  SourceText Text(Unit.sources());
  std::vector<FileError> UnendedBlocks;
  removeSuppressed(Findings, Text, UnendedBlocks);
  return Findings;
}

/// This runs at every keystroke, so it does not search the project's tree.
static HeaderCopy findHeader(const SourceManager &SM, StringRef MainFile,
                             StringRef Configured) {
  // Only the command finds an include that works beside every link to a file.
  if (OptionalFileEntryRef Main = SM.getFileEntryRefForID(SM.getMainFileID());
      Main && llvm::sys::fs::is_symlink_file(Main->getName()))
    return {};
  if (!Configured.empty())
    return inspectHeader(resolve(Configured, DeviceHeaderName));
  for (StringRef Folder : foldersAbove(MainFile)) {
    if (std::string Path = resolve(Folder, DeviceHeaderName);
        llvm::sys::fs::exists(Path))
      return inspectHeader(Path);
    if (llvm::sys::fs::exists(Folder + "/.git"))
      break;
  }
  return {};
}

std::vector<UnitFinding> findInUnit(ASTContext &Context,
                                    const PreprocessorLog &Log,
                                    ArrayRef<SourceLocation> Errors,
                                    Configuration Config) {
  const HiddenBodies Broken(Context, Errors);
  // The user's word is about all sources, of which this is one.
  Config.Engine.WholeProgram = false;
  Config.Engine.IsLoneUnit = true;
  const SourceManager &SM = Context.getSourceManager();
  const std::string MainFile =
      Source(Context, Log)
          .locate(SM.getLocForStartOfFile(SM.getMainFileID()))
          .File;
  std::vector<Finding> Findings = analyze(Context, Log, Config, MainFile);
  if (Findings.empty())
    return {};
  const HeaderCopy Header = findHeader(SM, MainFile, Config.HeaderDirectory);
  auto IsServed = [&](const Finding &Found) {
    return !Found.UsesHeader || Header.supports(Found);
  };
  if (!llvm::all_of(Findings, IsServed)) {
    Config.Engine.Spelling = Style::Cast;
    for (const Finding &Cast : analyze(Context, Log, Config, MainFile))
      for (Finding &Found : Findings)
        if (Found.Id == Cast.Id && Found.Where == Cast.Where &&
            !Cast.Edits.empty() && !IsServed(Found))
          Found = Cast;
  }

  std::vector<UnitFinding> Results;
  std::map<Location, Edit> Includes; // Working one out asks the file system.
  for (Finding &Found : Findings) {
    UnitFinding &Result = Results.emplace_back();
    // An error in a declaration may have changed the meaning of any function.
    if (!Broken.hideAllErrors() || !IsServed(Found) ||
        llvm::any_of(Found.Edits, [&](const Edit &Change) {
          return Change.Where.File != MainFile;
        })) {
      Result.NeedsCommand = !Found.Edits.empty();
      Found.Edits.clear();
      Found.IncludeAt.clear();
    }
    for (const Location &At : Found.IncludeAt) {
      auto [Known, IsNew] = Includes.try_emplace(At);
      if (IsNew)
        Known->second = includeEdit(
            At, SM.getBufferData(SM.getMainFileID()),
            includeName(Header.Path, llvm::sys::path::parent_path(MainFile)));
      Result.Includes.insert(Known->second);
    }
    Result.Found = std::move(Found);
  }
  return Results;
}

} // namespace cuda_vectorize
