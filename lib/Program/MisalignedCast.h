// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds hand-written casts that a misaligned pointer reaches.

#ifndef CUDA_VECTORIZE_LIB_PROGRAM_MISALIGNEDCAST_H
#define CUDA_VECTORIZE_LIB_PROGRAM_MISALIGNEDCAST_H

#include "cuda-vectorize/Analysis/Origins.h"
#include "cuda-vectorize/Analysis/Replay.h"

namespace cuda_vectorize {

class MisalignedCasts : public replay::Observer {
public:
  void access(const replay::State &Now, const replay::Access &Use) override;
  void endLaunch(const replay::State &, bool) override { Offsets.clear(); }

  /// With a remark for each of the facts' casts that is neither refuted nor
  /// proved.
  std::vector<Finding> findings(const ProgramFacts &Facts) const;

private:
  /// A declaration that promises less alignment than its casts need.
  struct Shortfall {
    const replay::Storage *Declaration = nullptr;
    std::map<Location, const replay::Cast *> Casts;
  };

  bool strays(const replay::State &Now, const replay::Access &Use,
              unsigned Alignment);

  std::map<Location, Finding> Faults;
  std::map<Location, Shortfall> Shortfalls;
  /// In the running launch: the low bits of each cast's offsets in a foreign
  /// object.
  std::map<std::tuple<const replay::Cast *, uint64_t, replay::ObjectId>,
           std::set<uint64_t>>
      Offsets;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PROGRAM_MISALIGNEDCAST_H
