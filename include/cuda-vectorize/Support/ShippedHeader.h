// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The copy of `cuvec.cuh` that the tool carries within it.

#ifndef CUDA_VECTORIZE_SUPPORT_SHIPPEDHEADER_H
#define CUDA_VECTORIZE_SUPPORT_SHIPPEDHEADER_H

#include "llvm/Support/Path.h"

namespace cuda_vectorize {

inline constexpr llvm::StringLiteral DeviceHeaderName = "cuvec.cuh";

inline bool isDeviceHeader(llvm::StringRef Path) {
  return llvm::sys::path::filename(Path) == DeviceHeaderName;
}

/// Its text, which a null character follows.
llvm::StringRef shippedHeader();

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_SUPPORT_SHIPPEDHEADER_H
