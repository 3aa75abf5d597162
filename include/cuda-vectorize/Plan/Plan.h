// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What may be rewritten and how, as plain data. A plan is legal for any
/// pointer: each of its obligations is guarded, until a proof or a declaration
/// takes the guard's place.

#ifndef CUDA_VECTORIZE_PLAN_PLAN_H
#define CUDA_VECTORIZE_PLAN_PLAN_H

#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/Origins.h"
#include "cuda-vectorize/Cost/CostModel.h"
#include "cuda-vectorize/Plan/CachePolicy.h"
#include "cuda-vectorize/Plan/CacheUse.h"
#include "cuda-vectorize/Plan/Fragments.h"
#include "cuda-vectorize/Support/Finding.h"
#include <map>
#include <optional>

namespace cuda_vectorize {

/// An address as a sum of products of values that other functions supply.
struct AddressFormula {
  struct Term {
    Congruence Factor;
    std::vector<DeclId> Values;

    bool operator==(const Term &) const = default;
  };
  std::vector<Term> Terms;
  /// The alignment that a wide access there needs.
  unsigned Bytes = 1;

  bool operator==(const AddressFormula &) const = default;
};

/// What is known of an access, for proofs and explanations.
struct Evidence {
  /// One for each instantiation.
  std::vector<AddressFormula> Addresses;
  DeclId Root;
  /// The element's type, if giving it an alignment could do the plan's work.
  TypeId Record;
  /// Bytes between neighbouring threads of a warp, if constant.
  std::optional<int64_t> Stride;
  bool IsUniform = false;
  /// It seems to be in shared memory.
  bool IsOnChip = false;
  unsigned BytesPerThread = 0;

  bool operator==(const Evidence &) const = default;
};

/// Neighbouring elements, or one record, that move together.
struct Operand {
  Shape Kind = Shape::Run;
  bool IsRead = false, IsWritten = false;
  /// The widest access that the stride allows, if that is less than 16.
  unsigned WordLimit = 0;
  const CachePolicy *Policy = &DefaultPolicy;
  Presence Accessed = Presence::Always;
  Traffic Loads, Stores;
  Evidence Facts;
  /// Obligation: each of `Facts.Addresses` is aligned.
  Safety Aligned = Safety::Guarded;
  /// Obligation: a row's run-time step is 1.
  Safety UnitStep = Safety::NotApplicable;
  OperandText Text;

  bool isSurelyAligned() const { return Aligned != Safety::Guarded; }
  bool operator==(const Operand &) const = default;
};

/// An Obstacle that outlives the AST.
struct Cause {
  Reason Code;
  Location Where;
  std::string Detail;

  auto operator<=>(const Cause &) const = default;
};

/// The index goes up from `First`, in the order that it did.
struct LoopPlan {
  Runner RunBy = Runner::Thread;
  /// Who may trade the indices of a shared loop, and if nobody, why.
  Team Among = Team::Alone;
  std::vector<Cause> WhyAlone;
  /// Set if it is the same number in each instantiation.
  std::optional<int64_t> First;
  /// For each instantiation, the value that is the bound; or an empty id.
  std::vector<DeclId> Bounds;
  /// The variables, by their names, whose parts a warp hands back.
  std::vector<std::pair<std::string, Fold>> Reductions;
  /// One of them is a floating-point sum.
  bool Reassociates = false;
  /// It steps by a whole grid, and so may run only once in each thread.
  bool SpansGrid = false;
  /// It is legal, but only for the sake of a macro's other expansions.
  std::optional<Cause> WhyNoGain;
  bool AllowsInPlace = false;
  /// No iteration of a chunked loop depends on another.
  bool AllowsAnyOrder = false;
  /// Probes need compare the addresses of only the first and the last lane.
  bool IsLinear = false;
  /// Conditions decide whether a chunk uses the cursors that it must.
  bool IsConditional = false;
  /// As in `Iteration`.
  bool IsRepeated = false;
  /// Computing its addresses may fault, where the loop does not run.
  bool NeedsEntryTest = false;
  /// Its bound is in memory that a row may overlap.
  bool RereadsBound = false;

  bool operator==(const LoopPlan &) const = default;
};

/// The obligation that accesses which change order share no byte.
struct Disjointness {
  Safety Basis = Safety::Guarded;
  /// The pairs of roots to keep apart. An empty id may be any root.
  std::set<std::pair<DeclId, DeclId>> Roots;
  /// Some access may overlap another, whatever order the stores land in.
  bool HasAliases = false;
  /// Some of them stay in memory.
  bool HasOthers = false;
  /// Further pairs are declared to be apart, by `__restrict__`.
  bool TrustsRestrict = false;

  bool operator==(const Disjointness &) const = default;
};

struct Region {
  enum class Form : uint8_t {
    Copy,    ///< One load or store of a whole element, in its place.
    Plain,   ///< Loads before the statements, stores after them.
    Staged,  ///< The statements in a lambda, since the operands may overlap.
    Loop,    ///< A loop's or a kernel's body in a lambda.
    Probed,  ///< The same, with each operand's accesses under a cursor.
    Chunked, ///< The same, with each statement run for all lanes in turn.
  };

  Form Kind = Form::Plain;
  /// The statements, or the copied object or its assignment.
  Span Extent;
  std::vector<Operand> Operands;
  std::optional<LoopPlan> Loop;
  Disjointness Disjoint;
  /// Obligation: the template's type parameters are numbers.
  Safety Numbers = Safety::NotApplicable;
  RegionText Text;

  /// Halves the traffic of a shared loop where `cuvec.cuh` halves its chunks.
  void followTuning();
  bool operator==(const Region &) const = default;
};

/// One finding's worth: regions that overlap or depend on each other.
struct Plan {
  Check Id = Check::Strided;
  unsigned Offset = 0;
  std::vector<Region> Regions;
  std::vector<Cleanup> Cleanups;
  /// It edits the definition of a macro.
  bool IsInDefinition = false;
  /// Where branches that are discarded here name a variable that it deletes.
  std::set<unsigned> Outstanding;

  Span extent() const;
  /// The speed-up of its accesses, from measurements of its kind.
  double expectedGain() const;
  /// Whether it makes the same edit, whatever else each knows of its variant.
  bool isSameRewrite(const Plan &Other) const;
  /// Takes over that knowledge, so that a proof must cover both variants.
  void addEvidence(const Plan &Same);
  /// Makes it right for another instantiation too, whose plan for the loop
  /// differs by the branches that each discards. Returns whether it could.
  bool unite(const std::set<Span> &Discarded, Plan Other,
             const std::set<Span> &OtherDiscarded);
  /// Whether it has come to replace all that was `Outstanding`.
  bool isComplete() const;
  bool operator==(const Plan &) const = default;
};

/// Accesses that stay as they are.
struct Refusal {
  Check Id = Check::Strided;
  unsigned Offset = 0;
  std::string Subject;
  /// Never empty; the weightiest first.
  std::vector<Cause> Causes;
  std::optional<Evidence> Facts;
  /// The instantiation that it is about, if the others are refused otherwise.
  std::string Instance;
  /// `Facts` for the instantiations that are refused alike, by their names.
  std::map<std::string, Evidence> FactsByInstance;
  /// The kernels that reach those; empty for all that reach the function.
  std::set<KernelId> Kernels;
};

/// The plans for one instantiation of a function in one unit.
struct FunctionPlans {
  Location Where;
  std::string Name;
  /// With its template arguments.
  std::string Instance;
  DeclId Id;
  /// The kernels that reach it: their mangled names, and their definitions.
  std::set<std::string> Kernels;
  std::set<KernelId> KernelIds;
  /// No kernel need reach it for a GPU to run it: it is defined in a file that
  /// is compiled, and not only included, and something may call it.
  bool MayRunAnyway = false;
  /// Nothing if the file has the include already.
  std::optional<unsigned> IncludeAt;
  /// It could not be analysed, so no other instantiation may edit it either.
  bool IsOffLimits = false;
  /// How far the plans reach beyond this instantiation. With `Values` they hold
  /// for each that passes `Region::Numbers`, and with `Anything` for all.
  Variation Covers = Variation::None;
  /// The AST shows no way to other instantiations than those that it has.
  bool HasAllInstantiations = false;
  /// The assert that replaces a guard would be compiled, and any assert makes
  /// nvcc take a kernel's `__restrict__` loads off the read-only path.
  bool MustNotAssert = false;
  std::vector<Plan> Plans;
  /// The alternative in which runs leave long loops to be walked as rows, if
  /// that is another.
  std::optional<std::vector<Plan>> RowsFirst;
  /// The plans, by their offsets, that some variant has and another has not.
  std::map<unsigned, Check> Disputed;
  /// Replaces all of `Plans`, if the kernel's launches allow it.
  std::optional<Plan> Widened;
  /// How many elements a thread of the widened kernel would take; 0 if that
  /// gains nothing.
  unsigned WidenedBy = 0;
  /// Once the variants agree: that of each, and its mangled names.
  std::map<DeclId, std::pair<unsigned, std::set<std::string>>> WidenedVariants;
  /// The blocks from which on its launches are to shrink.
  unsigned ShrinksFrom = 0;
  /// Its launches may have any divisor of their blocks.
  bool SuitsAnyGrid = false;
  std::vector<Refusal> Refusals;
  /// What checks that are off would do, with `Options::FindsReasons`.
  std::vector<Plan> Unwanted;
  /// Once the variants agree: each instantiation's own plans, by its name.
  std::map<std::string, std::vector<Plan>> PlansByInstance;
  /// Of a kernel: one for each variant that these plans stand for.
  std::set<CacheUse> CacheUses;
  /// The offsets of the barriers.
  std::set<unsigned> Barriers;
  /// The branches of an `if constexpr` that all its variants discard, if its
  /// plans are for those variants alone.
  std::set<Span> Discarded;
  /// A class is among its arguments, so an operand or a condition that only
  /// another instantiation has might not compile for it.
  bool TakesClasses = false;

  /// Leaves the cheaper alternative in `Plans`.
  void pickByCost();
  void dump(llvm::raw_ostream &Out) const;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_PLAN_PLAN_H
