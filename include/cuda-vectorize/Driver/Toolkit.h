// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds the CUDA toolkit and the host compiler's library.

#ifndef CUDA_VECTORIZE_DRIVER_TOOLKIT_H
#define CUDA_VECTORIZE_DRIVER_TOOLKIT_H

#include "llvm/Support/Error.h"

namespace cuda_vectorize {

struct Toolkit {
  std::string Root;
  std::string IncludeDir; ///< Without symlinks.
  unsigned Major = 0;
  unsigned Minor = 0;
};

/// Takes the first toolkit of: `NamedRoot`, the one that holds `Nvcc`,
/// `CUDA_HOME`, `CUDA_PATH`, nvcc on the `PATH`, and `/usr/local/cuda`.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef NamedRoot,
                                    llvm::StringRef Nvcc);

/// Flags that make Clang read the C++ library of nvcc's host compiler, which is
/// `gcc` if `HostCompiler` is empty. None if that compiler does not answer.
std::vector<std::string> hostLibraryFlags(llvm::StringRef HostCompiler);
/// A `-D` for each macro that `Flags`, such as `-march=native`, make that
/// compiler define.
std::vector<std::string> hostMachineMacros(llvm::StringRef HostCompiler,
                                           llvm::ArrayRef<std::string> Flags);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_TOOLKIT_H
