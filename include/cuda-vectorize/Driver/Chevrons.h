// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Lets Clang read `kernel << <grid, block >> >(...)`, which nvcc accepts.

#ifndef CUDA_VECTORIZE_DRIVER_CHEVRONS_H
#define CUDA_VECTORIZE_DRIVER_CHEVRONS_H

#include "llvm/ADT/StringRef.h"
#include <functional>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuda_vectorize {

/// `Text` with its spaced launch chevrons closed up, and every other token at
/// its old offset. Nothing if there are none.
std::optional<std::string> closeChevrons(llvm::StringRef Text);

/// Call before parsing: `PP` will see chevrons closed up. Call the result after
/// parsing, to put the files' own text back into the source manager.
[[nodiscard]] std::function<void()> acceptSpacedChevrons(clang::Preprocessor &);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_DRIVER_CHEVRONS_H
