// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A rewrite also has to be writable in the user's words. The planner asks a
/// Scribe, which Rewrite implements, and tries something else if it is not.

#ifndef CUDA_VECTORIZE_PLAN_SCRIBE_H
#define CUDA_VECTORIZE_PLAN_SCRIBE_H

#include "cuda-vectorize/Analysis/Launchers.h"
#include "cuda-vectorize/Legality/Probes.h"
#include "cuda-vectorize/Plan/Plan.h"

namespace cuda_vectorize {

/// A region, with what removing unused variables needs to know of it.
struct Draft {
  Check Id = Check::Strided;
  Region Planned;
  /// Text that goes, besides the uses.
  std::vector<Span> Removed;
  /// Variables that the new text names.
  llvm::DenseSet<const clang::VarDecl *> Named;
  /// A loop's variable that becomes the parameter of its body.
  const clang::VarDecl *Rebound = nullptr;
  /// Variables that must move into the body or go, and those that must go.
  std::vector<const clang::VarDecl *> Displaced, Doomed;
  std::vector<Cleanup> Cleanups;
  /// The new text reads memory or divides to compute an address.
  bool MayFault = false;
};

/// Where the text will stand.
struct Vantage {
  Vantage(const Moment &Region, const std::vector<bool> &Claimed)
      : Region(Region), Claimed(&Claimed) {}

  /// From there to the end of the region.
  Moment Region;
  /// The sites that other plans may be holding in registers.
  const std::vector<bool> *Claimed;
  /// Variables to replace by a number.
  llvm::SmallDenseMap<const clang::VarDecl *, int64_t> Numbers;
  /// Counters to take at a number, in step with `Numbers`. Any other counter of
  /// a loop in the region is taken at its first value.
  llvm::SmallDenseMap<SymbolId, int64_t> Counters;
  /// Variables that are set earlier, but will be gone.
  llvm::DenseSet<const clang::VarDecl *> Gone;
  /// No variable in the text may change within the region.
  bool NeedsStable = false;
};

/// The statements in which a group's accesses lie.
struct Surroundings {
  Vantage From;
  llvm::ArrayRef<Step> Steps;
  ScopeId Within = 0;
};

/// Captures the fragments of one function's plans.
class Scribe {
public:
  virtual ~Scribe() = default;

  /// One that has given out the same names, to go back to if a draft fails.
  virtual std::unique_ptr<Scribe> clone() const = 0;
  /// What follows from the type of the site.
  virtual OperandText captureElement(const Site &S) = 0;
  /// Completes `Text`. If `Wraps`, a 32-bit index stays apart from the pointer.
  virtual std::optional<Obstacle> captureOperand(const Group &G,
                                                 const Surroundings &Around,
                                                 bool Wraps, OperandText &Text,
                                                 Draft &D) = 0;
  /// The address of a site that stays in memory, for the guard.
  virtual bool captureOther(const Site &S, const Vantage &From, ScopeId Within,
                            Draft &D) = 0;
  /// The same for all of a variable.
  virtual void captureHolder(const clang::VarDecl &Holder, Draft &D) = 0;
  /// The header and the extent of an iteration.
  virtual bool captureLoop(const Iteration &It, Draft &D) = 0;
  /// The same for a body that is to be probed, with the divisors that it
  /// shares.
  virtual bool captureProbedBody(const Iteration &It, const Probing &Legal,
                                 llvm::ArrayRef<SharedDivision> Divisions,
                                 Draft &D) = 0;
  /// Completes `Text`, or says why not.
  virtual std::optional<Reason> captureCursor(const Iteration &It,
                                              const Cursor &C,
                                              OperandText &Text, Draft &D) = 0;
  /// The loop, its lanes' statements, and the text of the draft's operands,
  /// which are their rows.
  virtual bool captureLanes(const Iteration &It, const LaneBody &Lanes,
                            SiteId Leader, Draft &D) = 0;
  /// Moves the operands of a body to where its launchers' callers can test
  /// them.
  virtual bool captureLauncher(const Iteration &It,
                               llvm::ArrayRef<LauncherCall> Calls,
                               Draft &D) = 0;
  /// What a warp must agree on.
  virtual void captureTeam(const Sharing &Found, Draft &D) = 0;
  /// Joins drafts into plans, and removes the variables that they leave unused.
  virtual std::vector<Plan> assemble(std::vector<Draft> Drafts) = 0;
};

using ScribeMaker = std::unique_ptr<Scribe> (*)(const FunctionFacts &);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PLAN_SCRIBE_H
