// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Embeds the text that CMake reads.

#include "cuda-vectorize/Support/ShippedHeader.h"

llvm::StringRef cuda_vectorize::shippedHeader() {
  return
#include "ShippedHeader.inc"
      ;
}
