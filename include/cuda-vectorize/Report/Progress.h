// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Shows on a terminal that a long run is alive.

#ifndef CUDA_VECTORIZE_REPORT_PROGRESS_H
#define CUDA_VECTORIZE_REPORT_PROGRESS_H

#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <mutex>

namespace cuda_vectorize {

/// One line, which is rewritten at each step and erased in the end. Nothing is
/// printed unless the stream is a terminal.
class ProgressLine {
public:
  explicit ProgressLine(llvm::raw_ostream &Out) : Out(Out) {}
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine() {
    if (Steps != 0)
      Out << Erase;
  }

  /// Prints "Activity [3/Total] Subject", less a `Total` of 0. Thread-safe.
  void step(llvm::StringRef Activity, size_t Total, llvm::StringRef Subject) {
    if (!Out.is_displayed())
      return;
    const std::scoped_lock Lock(Mutex);
    std::string Line = Activity.str() + " [" + std::to_string(++Steps) +
                       (Total ? "/" + std::to_string(Total) : "") + "] " +
                       Subject.str();
    // A line that wraps could not be erased.
    const unsigned Columns = llvm::sys::Process::StandardErrColumns();
    Out << Erase << Line.substr(0, (Columns ? Columns : 80) - 1);
  }

private:
  static constexpr llvm::StringLiteral Erase = "\r\x1b[K";
  llvm::raw_ostream &Out;
  std::mutex Mutex;
  size_t Steps = 0;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_PROGRESS_H
