// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What one kernel asks of the caches, as plain data.

#ifndef CUDA_VECTORIZE_PLAN_CACHEUSE_H
#define CUDA_VECTORIZE_PLAN_CACHEUSE_H

#include "cuda-vectorize/Analysis/Origins.h"
#include "cuda-vectorize/Cost/Reuse.h"

namespace cuda_vectorize {

/// A load or store that a call can replace where it stands.
struct LoneAccess {
  Span Object;
  /// For a store, the value.
  std::optional<Span> Stored;
  /// A warp's instruction uses all of each line that it touches.
  bool FillsLines = false;
  bool HasLoadIntrinsic = false, HasStoreIntrinsic = false;

  auto operator<=>(const LoneAccess &) const = default;
};

struct CachedArray {
  std::string Name;
  DeclId Id;
  /// Of its first use.
  unsigned Offset = 0;
  Reuse Kind = Reuse::Once;
  bool IsRead = false, IsWritten = false;
  bool GainsFromCache = false;
  /// A `__restrict__` lets nvcc choose the read-only path by itself.
  bool IsNonCoherent = false;
  /// A loop reads it that the compiler unrolls to have many loads in flight.
  bool IsInBatchedLoop = false;
  /// Where the kernel's own body names its elements.
  std::set<unsigned> Sites;
  std::set<LoneAccess> Accesses;

  auto operator<=>(const CachedArray &) const = default;
};

struct WrittenPointer {
  DeclId Id;
  std::string Name;
  Location Where;

  auto operator<=>(const WrittenPointer &) const = default;
};

/// A texture that is read once and coalesced.
struct StreamedTexture {
  unsigned Offset = 0;
  std::string Name;
  /// Its fetches would filter, if it were set up to.
  bool CanFilter = false;

  auto operator<=>(const StreamedTexture &) const = default;
};

/// For one instantiation in one unit.
struct CacheUse {
  DeclId Kernel;
  std::vector<CachedArray> Arrays;
  std::vector<WrittenPointer> Written;
  /// Why `Written` may not be all.
  std::optional<Note> UnknownWrite;
  /// Why the kernel keeps the hints that it has, and gets no more.
  std::string TunedBy;
  std::vector<StreamedTexture> StreamedTextures;

  auto operator<=>(const CacheUse &) const = default;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PLAN_CACHEUSE_H
