// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Stages each new text beside its file, and only then renames them all.

#include "Patcher.h"
#include "cuda-vectorize/Driver/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"
#include <deque>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace cuda_vectorize {
namespace {

/// New text in a temporary file, which goes unless it is committed.
class StagedFile {
public:
  explicit StagedFile(std::string Target) : Target(std::move(Target)) {}
  StagedFile(StagedFile &&) = delete;
  ~StagedFile() {
    if (Temporary.empty())
      return;
    fs::remove(Temporary);
    sys::DontRemoveFileOnSignal(Temporary);
  }

  std::error_code write(StringRef Text);
  std::error_code commit() { return fs::rename(Temporary, Target); }

private:
  std::string Target;
  SmallString<256> Temporary;
};

} // namespace

std::error_code StagedFile::write(StringRef Text) {
  const StringRef Directory = sys::path::parent_path(Target);
  if (std::error_code Failure = fs::create_directories(
          Directory, /*IgnoreExisting=*/true, fs::all_all))
    return Failure;
  // The directory is no part of the model, where a `%` would be replaced.
  fs::createUniquePath(".cuda-vectorize-%%%%%%%%%%%%", Temporary,
                       /*MakeAbsolute=*/false);
  sys::path::make_absolute(Directory, Temporary);
  int Descriptor = -1;
  if (std::error_code Failure =
          fs::openFileForWrite(Temporary, Descriptor, fs::CD_CreateNew)) {
    Temporary.clear();
    return Failure;
  }
  sys::RemoveFileOnSignal(Temporary);

  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  std::error_code ModeFailure;
  if (fs::file_status Old; !fs::status(Target, Old)) {
    // Only the superuser can give a file away, and only they need to.
    (void)fs::changeFileOwnership(Descriptor, Old.getUser(), Old.getGroup());
    ModeFailure = fs::setPermissions(Descriptor, Old.permissions());
  }
  OS << Text;
  OS.close();
  const std::error_code WriteFailure = OS.error();
  OS.clear_error();
  return WriteFailure ? WriteFailure : ModeFailure;
}

static std::optional<std::string> findObstacle(const FileChange &Change) {
  if (!Change.Before) {
    if (fs::exists(Change.Path))
      return "it has appeared since the analysis";
    return std::nullopt;
  }
  auto Now = MemoryBuffer::getFile(Change.Path);
  if (!Now)
    return Now.getError().message();
  if ((*Now)->getBuffer() != *Change.Before)
    return "it has changed since the analysis";
  // A rename would succeed, but the mode says what the owner wants.
  const ErrorOr<fs::perms> Mode = fs::getPermissions(Change.Path);
  if (!fs::can_write(Change.Path) || (Mode && !(*Mode & fs::all_write)))
    return "it is read-only";
  return std::nullopt;
}

static std::error_code restore(const FileChange &Change) {
  if (!Change.Before)
    return fs::remove(Change.Path);
  StagedFile Original(Change.Path);
  const std::error_code Failure = Original.write(*Change.Before);
  return Failure ? Failure : Original.commit();
}

std::vector<FileError> writeAllOrNone(ArrayRef<FileChange> Changes) {
  const auto Deferred = deferSignals();
  std::vector<FileError> Errors;
  auto Fail = [&](const FileChange &Change, const std::string &Cause) {
    Errors.push_back({Change.Path, "cannot write: " + Cause});
  };

  std::deque<StagedFile> Staged;
  for (const FileChange &Change : Changes) {
    Staged.emplace_back(Change.Path);
    if (std::optional<std::string> Obstacle = findObstacle(Change))
      Fail(Change, *Obstacle);
    else if (std::error_code Failure = Staged.back().write(Change.after()))
      Fail(Change, Failure.message());
  }

  for (size_t I = 0; I < Changes.size() && Errors.empty(); ++I) {
    const std::error_code Failure = Staged[I].commit();
    if (!Failure)
      continue;
    Fail(Changes[I], Failure.message());
    for (const FileChange &Written : Changes.take_front(I))
      if (std::error_code Stuck = restore(Written))
        Errors.push_back(
            {Written.Path, "cannot undo the fix: " + Stuck.message()});
  }
  return Errors;
}

} // namespace cuda_vectorize
