// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Counts the accesses along the ways through a PTX function.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_PTXPATHS_H
#define CUDA_VECTORIZE_LIB_DRIVER_PTXPATHS_H

#include "cuda-vectorize/Driver/Ptx.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_vectorize {

class PathCounter {
public:
  /// Takes each token of the body, and the width of the access that it is.
  void read(llvm::StringRef Token, unsigned AccessBits);
  PathCounts count() const;

private:
  struct Block {
    unsigned Accesses = 0;
    llvm::SmallDenseMap<unsigned, unsigned> ByBits;
    llvm::StringRef Target;
    bool FallsThrough = true;
  };

  std::vector<Block> Blocks = std::vector<Block>(1);
  llvm::StringMap<size_t> Labels;
  llvm::StringRef Previous;
  unsigned Widest = 0;
  bool IsPredicated = false;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_PTXPATHS_H
