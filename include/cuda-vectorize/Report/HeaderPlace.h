// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Where in a project `cuvec.cuh` is, or goes. Paths are real ones.

#ifndef CUDA_VECTORIZE_REPORT_HEADERPLACE_H
#define CUDA_VECTORIZE_REPORT_HEADERPLACE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>
#include <string>

namespace cuda_vectorize {

/// The path of the project's copy, or the path for a new one. `Files` are the
/// project's CUDA files: all of a database's if `AreAllFiles`.
std::string locateHeader(llvm::ArrayRef<std::string> Files, bool AreAllFiles,
                         llvm::StringRef WorkingDirectory);

/// The copy that `User` includes. That is `Located`, unless it would be a new
/// one in a Python project, which ships only some of its directories.
std::string headerFor(llvm::StringRef User, llvm::StringRef Located);

/// The directories from which each of `Files` can be read: its own, and those
/// of the links to it among `Spellings` or elsewhere in the project.
std::map<std::string, std::set<std::string>>
directoriesOf(llvm::ArrayRef<std::string> Files,
              llvm::ArrayRef<std::string> Spellings,
              llvm::StringRef WorkingDirectory);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_REPORT_HEADERPLACE_H
