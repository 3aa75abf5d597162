// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Runs other programs, and leaves nothing behind when it is stopped.

#ifndef CUDA_VECTORIZE_DRIVER_PROCESS_H
#define CUDA_VECTORIZE_DRIVER_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <shared_mutex>

namespace cuda_vectorize {

constexpr unsigned DefaultTimeLimit = 900;
/// How many seconds each program may run; 0 for any time.
void setTimeLimit(unsigned Seconds);

/// Call before any thread starts. A signal that ends the tool will first end
/// the programs that it runs, and remove its temporary files.
void cleanUpOnSignals();
/// No signal takes effect while the result lives.
[[nodiscard]] std::shared_lock<std::shared_mutex> deferSignals();

struct ProgramRun {
  /// What it printed, on both streams.
  std::string Log;
  /// Why it did not succeed, in the absence of a better reason in `Log`.
  std::optional<std::string> Failure;
  bool TimedOut = false;
};

/// A temporary directory, in which programs run.
class Scratch {
public:
  Scratch();
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  /// Why there is no directory, if there is none.
  const std::optional<std::string> &failure() const { return Failure; }
  const std::string &path() const { return Path; }
  ProgramRun run(llvm::ArrayRef<std::string> Command) const;

private:
  std::string Path;
  std::optional<std::string> Failure;
};

/// What the command prints, or nothing if it fails.
std::string ask(llvm::ArrayRef<std::string> Command);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_PROCESS_H
