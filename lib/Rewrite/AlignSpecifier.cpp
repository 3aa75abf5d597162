// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Spells the alignment of a record.

#include "cuda-vectorize/Rewrite/AlignSpecifier.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuda_vectorize {

std::string spellAlignment(const flow::RecordText &Record,
                           std::optional<uint64_t> Bytes) {
  std::string Amount =
      Bytes ? std::to_string(*Bytes)
            : llvm::formatv("{0} * sizeof({1})", Record.Lanes, Record.LaneType)
                  .str();
  switch (Record.Language) {
  case flow::RecordText::Dialect::Cxx:
    return "alignas(" + Amount + ")";
  case flow::RecordText::Dialect::Cuda:
    return "__align__(" + Amount + ")";
  case flow::RecordText::Dialect::C: // C has no `alignas` for a type.
    return "__attribute__((aligned(" + Amount + ")))";
  }
  llvm_unreachable("unknown dialect");
}

} // namespace cuda_vectorize
