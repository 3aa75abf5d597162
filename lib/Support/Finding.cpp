// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The table of checks.

#include "cuda-vectorize/Support/Finding.h"

namespace cuda_vectorize {

llvm::ArrayRef<CheckInfo> allChecks() {
  static constexpr CheckInfo Checks[] = {
      {Check::Strided, "cuda-vectorize-strided",
       "merge accesses to neighbouring array elements", true},
      {Check::Struct, "cuda-vectorize-struct",
       "access records and runs of their fields at once", true},
      {Check::AlignType, "cuda-vectorize-align-type",
       "align a type where that alone gives wide accesses", true},
      {Check::RowLoop, "cuda-vectorize-row-loop",
       "walk a thread's row in wide chunks", true},
      {Check::BlockLoop, "cuda-vectorize-block-loop",
       "walk a loop that threads share in wide chunks or batches", true},
      {Check::MisalignedCast, "cuda-vectorize-misaligned-cast",
       "warn of casts that a misaligned pointer reaches", true},
      {Check::VectorTail, "cuda-vectorize-vector-tail",
       "warn of vector accesses that pass a bound or drop a remainder", true},
      {Check::DeletedAsm, "cuda-vectorize-deleted-asm",
       "warn of stores in asm statements that the compiler deletes", true},
      {Check::Widen, "cuda-vectorize-widen",
       "give each thread of an elementwise kernel several elements", false},
      {Check::Streaming, "cuda-vectorize-streaming",
       "keep data that is touched once from evicting reused data", false},
      {Check::ReadOnly, "cuda-vectorize-read-only",
       "load reused data that nothing writes through the read-only path",
       false},
      {Check::InlinePtx, "cuda-vectorize-inline-ptx",
       "replace hand-written ld and st instructions with helper calls", false},
      {Check::Texture, "cuda-vectorize-texture",
       "report texture fetches that a plain load would match", false},
  };
  return Checks;
}

const CheckInfo &infoOf(Check Id) {
  return allChecks()[static_cast<size_t>(Id)];
}

} // namespace cuda_vectorize
