// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The cache policies of `cuvec.cuh`, with their other spellings.

#ifndef CUDA_VECTORIZE_PLAN_CACHEPOLICY_H
#define CUDA_VECTORIZE_PLAN_CACHEPOLICY_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class ASTContext;
class QualType;
} // namespace clang

namespace cuda_vectorize {

struct CachePolicy {
  /// Within `cuvec::`. Empty for the default.
  llvm::StringRef Name;
  /// The PTX qualifier that it adds, without its dot.
  llvm::StringRef Operator;
  bool IsNonCoherent = false;
  /// The toolkit's functions, if there are any.
  llvm::StringRef LoadIntrinsic, StoreIntrinsic;
};

inline constexpr CachePolicy DefaultPolicy;
inline constexpr CachePolicy ReadOnly{"read_only", "nc", true, "__ldg"};
inline constexpr CachePolicy Streaming{"streaming", "cs", false, "__ldcs",
                                       "__stcs"};
inline constexpr CachePolicy StreamingReadOnly{"streaming_read_only", "cs",
                                               true};
inline constexpr CachePolicy L2Only{"l2_only", "cg", false, "__ldcg", "__stcg"};
inline constexpr CachePolicy L2OnlyReadOnly{"l2_only_read_only", "cg", true};
inline constexpr CachePolicy LastUse{"last_use", "lu", false, "__ldlu"};
inline constexpr CachePolicy WriteThrough{"write_through", "wt", false, "",
                                          "__stwt"};

/// The policy of an `ld` or `st` with these qualifiers, or null.
const CachePolicy *findPolicy(llvm::StringRef Operator, bool IsNonCoherent);

/// The policy of `__ldg` or its like, or null.
const CachePolicy *findPolicy(llvm::StringRef Intrinsic);
/// Whether `__ldg` and its like are overloaded for `Type`.
bool hasIntrinsics(clang::QualType Type);
/// Whether the unit's own compiler declares the intrinsic.
bool isDeclared(llvm::StringRef Intrinsic, const clang::ASTContext &Context);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PLAN_CACHEPOLICY_H
