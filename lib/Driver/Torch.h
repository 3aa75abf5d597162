// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The flags with which PyTorch would build an extension.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_TORCH_H
#define CUDA_VECTORIZE_LIB_DRIVER_TORCH_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace cuda_vectorize {

/// Whether `Name`, as in an `#include`, is a header of PyTorch.
bool isTorchHeader(llvm::StringRef Name);

/// nvcc's flags for the source `File`, from the `torch` that Python would
/// import. None if there is none.
std::vector<std::string> torchFlags(llvm::StringRef File);

/// What to do about a header that is not found; empty if nothing is known.
llvm::StringRef adviceOnMissing(llvm::StringRef Name);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_TORCH_H
