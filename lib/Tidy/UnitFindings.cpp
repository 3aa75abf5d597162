// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs the engine with one unit in sight and one file to edit.

#include "UnitFindings.h"
#include "cuda-vectorize/Analysis/Source.h"
#include "cuda-vectorize/Driver/Inputs.h"
#include "cuda-vectorize/Report/DeviceHeader.h"
#include "cuda-vectorize/Report/NoLint.h"
#include "cuda-vectorize/Support/Paths.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cuda_vectorize {
namespace {

class UnitAnalysis {
public:
  UnitAnalysis(ASTContext &Context, const PreprocessorLog &Log)
      : Context(Context), Log(Log) {
    const SourceManager &SM = Context.getSourceManager();
    MainFile = Source(Context, Log)
                   .locate(SM.getLocForStartOfFile(SM.getMainFileID()))
                   .File;
    MainText = SM.getBufferData(SM.getMainFileID());
  }

  std::vector<Finding> run(const Options &Opts) const;
  HeaderCopy findHeader(StringRef Configured) const;
  UnitFinding confine(Finding Found, const HeaderCopy &Header);

private:
  ASTContext &Context;
  const PreprocessorLog &Log;
  std::string MainFile;
  StringRef MainText;
  /// Working one out asks the file system.
  std::map<Location, Edit> Includes;
};

} // namespace

std::vector<Finding> UnitAnalysis::run(const Options &Opts) const {
  Program Unit(Opts);
  Unit.add(*analyzeUnit(Context, Log, Opts));
  if (isHeader(MainFile))
    Unit.addUnparsedUnit();
  std::vector<Finding> Findings = Unit.results().Findings;
  // clang-tidy looks for NOLINT on the finding's line, the command on every
  // edited line. clang-tidy itself reports the blocks that lack an end.
  SourceText Text(Unit.sources());
  std::vector<FileError> UnendedBlocks;
  removeSuppressed(Findings, Text, UnendedBlocks);
  return Findings;
}

/// This runs at every keystroke, so it does not search the project's tree.
HeaderCopy UnitAnalysis::findHeader(StringRef Configured) const {
  // Only the command finds an include that works beside every link to a file.
  const SourceManager &SM = Context.getSourceManager();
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

static bool isServedBy(const Finding &Found, const HeaderCopy &Header) {
  return !Found.UsesHeader || Header.supports(Found);
}

UnitFinding UnitAnalysis::confine(Finding Found, const HeaderCopy &Header) {
  // Clang drops statements with errors, and an edit could move past one.
  bool IsApplicable =
      !Context.getDiagnostics().hasUncompilableErrorOccurred() &&
      isServedBy(Found, Header) &&
      llvm::all_of(Found.Edits, [&](const Edit &Change) {
        return Change.Where.File == MainFile;
      });
  UnitFinding Result;
  if (!IsApplicable) {
    Result.NeedsCommand = !Found.Edits.empty();
    Found.Edits.clear();
    Found.IncludeAt.clear();
  }
  for (const Location &At : Found.IncludeAt) {
    auto [Known, IsNew] = Includes.try_emplace(At);
    if (IsNew)
      Known->second = includeEdit(
          At, MainText,
          includeName(Header.Path, llvm::sys::path::parent_path(MainFile)));
    Result.Includes.insert(Known->second);
  }
  Result.Found = std::move(Found);
  return Result;
}

/// Replaces the fixes that `Header` cannot serve by those of `Casts`.
static void preferCasts(std::vector<Finding> &Findings, ArrayRef<Finding> Casts,
                        const HeaderCopy &Header) {
  for (Finding &Found : Findings) {
    const auto *Cast = llvm::find_if(Casts, [&](const Finding &Other) {
      return Other.Id == Found.Id && Other.Where == Found.Where;
    });
    if (!isServedBy(Found, Header) && Cast != Casts.end() &&
        !Cast->Edits.empty())
      Found = *Cast;
  }
}

std::vector<UnitFinding> findInUnit(ASTContext &Context,
                                    const PreprocessorLog &Log,
                                    Configuration Config) {
  // The user's word is about all sources, of which this is one.
  Config.Engine.WholeProgram = false;
  Config.Engine.IsLoneUnit = true;
  UnitAnalysis Analysis(Context, Log);
  std::vector<Finding> Findings = Analysis.run(Config.Engine);
  if (Findings.empty())
    return {};
  HeaderCopy Header = Analysis.findHeader(Config.HeaderDirectory);
  if (!llvm::all_of(Findings, [&](const Finding &Found) {
        return isServedBy(Found, Header);
      })) {
    Config.Engine.Spelling = Style::Cast;
    preferCasts(Findings, Analysis.run(Config.Engine), Header);
  }
  std::vector<UnitFinding> Results;
  for (Finding &Found : Findings)
    Results.push_back(Analysis.confine(std::move(Found), Header));
  return Results;
}

} // namespace cuda_vectorize
