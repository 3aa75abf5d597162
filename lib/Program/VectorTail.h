// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds hand-vectorized code that mishandles the last few elements.

#ifndef CUDA_VECTORIZE_LIB_PROGRAM_VECTORTAIL_H
#define CUDA_VECTORIZE_LIB_PROGRAM_VECTORTAIL_H

#include "Bounds.h"

namespace cuda_vectorize {

class VectorTails : public replay::Observer {
public:
  void access(const replay::State &Now, const replay::Access &Use) override;
  std::vector<replay::Thread> endThread(const replay::State &Now) override;
  void endLaunch(const replay::State &Now, bool IsWhole) override;
  void endRun(const replay::State &Now) override;

  std::vector<Finding> findings() const;

private:
  /// An access past a bound, which the thread may yet test lane by lane.
  struct Overrun {
    Finding Fault;
    std::optional<int64_t> Limit;
    replay::StepId Since = 0;
  };
  /// The bytes that a bound leaves out, which other code may yet handle.
  struct Remainder {
    Finding Fault;
    Location Kernel;
    unsigned Launch = 0;
    replay::ObjectId Object = 0;
    int64_t Begin = 0, End = 0, VectorBytes = 0;
    int64_t Count = 0, Lanes = 0;
  };
  /// What one launch does to one object.
  struct Traffic {
    int64_t Lowest = INT64_MAX;
    bool HasUnknownOffset = false;
    /// Offsets by the size of the access.
    std::map<int64_t, std::set<int64_t>> Offsets;
  };

  void noteOverrun(const replay::State &Now, const replay::Access &Use,
                   llvm::ArrayRef<Bound> Bounds);
  void noteRemainder(const replay::State &Now, const replay::Access &Use,
                     const Bound &Limit);
  void noteEdge(const replay::State &Now, const Bound &Limit);
  void noteDivisions(const replay::State &Now, replay::StepId First);
  bool isHandled(const replay::State &Now, const Remainder &Left) const;

  /// One warning of each kind to a kernel.
  std::map<Location, Finding> Overruns, Dropped;

  // Of the run.
  unsigned Launches = 0;
  std::vector<Remainder> Remainders;
  std::map<std::pair<unsigned, replay::ObjectId>, Traffic> Touched;
  /// The launches whose remainders the code works out, or reaches.
  std::set<unsigned> Considered;
  // Of the thread.
  std::vector<Overrun> Suspected;
  /// For each guard, the last thread that it lets pass and the one after.
  std::map<const replay::Remark *, std::array<replay::Thread, 2>> Edges;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PROGRAM_VECTORTAIL_H
