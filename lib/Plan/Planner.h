// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the strategies for one function share. Each finds groups, asks Legality
/// and Cost about them, and has the Scribe capture those that pass.

#ifndef CUDA_VECTORIZE_LIB_PLAN_PLANNER_H
#define CUDA_VECTORIZE_LIB_PLAN_PLANNER_H

#include "cuda-vectorize/Cost/Strides.h"
#include "cuda-vectorize/Legality/Legality.h"
#include "cuda-vectorize/Plan/Scribe.h"

namespace clang {
class MangleContext;
} // namespace clang

namespace cuda_vectorize {

/// What one instantiation believes of a probed loop. Probes test beliefs, so
/// the others may share them, and with them its text.
struct Precedent {
  /// Of the sites, by their places; nothing for those without a cursor.
  std::map<clang::SourceLocation, std::optional<Pace>> Paces;
  /// The operators of each shared division.
  std::vector<std::set<clang::SourceLocation>> Divisions;
  std::vector<DivisorText> Divisors;
  /// What holds for all that follow it.
  bool IsLinear = true, AllowsInPlace = true;
};
struct Precedents {
  /// By the loop's place; nothing while no instantiation has a plan.
  std::map<clang::SourceLocation, std::optional<Precedent>> ByLoop;
  /// The loops whose rows pay in some instantiation, and those where they do
  /// not. One text serves both.
  std::set<clang::SourceLocation> Gaining, Gainless;
  /// Some instantiation was planned before all that it must follow was known.
  bool HaveChanged = false;
};

class Planner : public FunctionFacts {
public:
  Planner(const Trace &T, const Source &Src, const Options &Opts,
          ScribeMaker MakeScribe)
      : FunctionFacts(T, Src, Opts), Writer(MakeScribe(*this)),
        Claimed(T.Sites.size()), WalkedByAll(findWalkedByAll(T)) {}

  std::unique_ptr<Scribe> Writer;
  std::vector<Draft> Drafts;
  /// Sites that runs must leave to the loop around them.
  std::set<SiteId> Reserved;
  /// The sites of loops that could not be rows, since runs took some of them.
  std::set<SiteId> Contested;

  /// An array that the function casts to a wider type elsewhere is no obstacle.
  bool TakesCastArrays = false;

  /// Whether the site is still free, and could be made to name registers.
  bool isAvailable(SiteId Id, bool SkipsPadding = false);
  /// Takes the sites, and those around and within them, off the market.
  void claim(llvm::ArrayRef<SiteId> Sites);
  /// The same for all that is within statements that move into a lambda.
  void claimAll(SiteId First, SiteId End);
  bool isClaimed(SiteId Id) const { return Claimed[Id]; }
  /// Drops the drafts that share a statement with what an earlier fix left
  /// narrow. That fix weighed them together with the array that it rewrote.
  void dropDraftsBesideLeftovers();
  Vantage vantageAt(const Moment &Region) const { return {Region, Claimed}; }

  void refuse(llvm::ArrayRef<SiteId> Sites, llvm::ArrayRef<Obstacle> Found);
  /// Those with a place come first.
  Obstacles obstaclesOf(llvm::ArrayRef<SiteId> Sites) const;
  bool isInAssert(clang::SourceLocation At) const;
  /// Keeps one of those that say the same of one line.
  std::vector<Cause> causesOf(llvm::ArrayRef<Obstacle> Found) const;

private:
  std::vector<bool> Claimed;
  std::set<SymbolId> WalkedByAll;
  std::map<SiteId, Obstacles> Refused;
};

inline Check checkFor(const Site &S) {
  return S.Kind == AccessKind::Strided ? Check::Strided : Check::Struct;
}

// The strategies, which add drafts: Groups.cpp, Iterations.cpp, Copies.cpp.

void planGroups(Planner &P, const Block &B);
/// For what the other strategies have left in the block.
void planHoists(Planner &P, const Block &B);
void planRowLoop(Planner &P, const Block &Body);
void planCopies(Planner &P);
/// After all others, since it has no site to claim.
void planGathers(Planner &P);
/// Says why not, if it is a shared loop. The trace follows lanes.
std::optional<Refusal> planSharedLoop(Planner &P, const Block &Body,
                                      llvm::ArrayRef<Span> Taken,
                                      Precedents *Siblings);
/// Those that threads seem to share, but whose headers have another form.
std::vector<Refusal> explainOtherLoops(const Planner &P);
/// Those whose header has the form, but whose index the trace lost.
std::vector<Refusal> explainLostLoops(const Planner &P);
/// Fills in `Result.Widened`, or says why not. The trace follows the index.
Obstacles planWidening(Planner &P, const Iteration &It, FunctionPlans &Result);

// Probes.cpp: the same for accesses that must stay where they are.
Obstacles planProbedKernel(Planner &P, const Iteration &It,
                           FunctionPlans &Result);
void planProbedLoop(Planner &P, const Block &Body);
/// `Siblings` is null unless the trace is for one instantiation.
Obstacles planProbedSharing(Planner &P, const Iteration &It,
                            Precedents *Siblings);
/// Launchers.cpp. The trace follows the body's parameter.
Obstacles planLaunchedBody(Planner &P, llvm::ArrayRef<LauncherCall> Calls);
/// Chunks.cpp: for a shared loop with a long one in it.
Obstacles planChunks(Planner &P, const Iteration &It);

/// Says why each of these accesses has no operand.
Obstacles explainNarrow(const Planner &P, llvm::ArrayRef<EventId> Accesses);
/// Drafts an iteration that passed its checks, or says why not.
/// Takes the operands that must stay in memory out of `Operands`.
std::optional<Obstacle> draftIteration(Planner &P, const Iteration &It,
                                       std::vector<Group> &Operands, Draft &D);
/// What keeps any iteration from running in a helper.
Obstacles judge(const Planner &P, const Iteration &It);

// Their candidates: Runs.cpp, Hoists.cpp, Rows.cpp, Cursors.cpp.

/// The groups among sites whose addresses differ only by constants and by the
/// counters of short loops inside `Within`. No site is in two.
std::vector<Group> findRuns(Planner &P, llvm::ArrayRef<SiteId> Sites,
                            ScopeId Within);
/// The same sites as one group whose accesses would stay narrow.
std::optional<Group> findNarrowRun(Planner &P, llvm::ArrayRef<SiteId> Sites,
                                   ScopeId Within);
/// The rows that the body walks as the index goes up, and its fixed elements.
std::vector<Group> findRows(Planner &P, const Iteration &It);
/// Follows what `Beliefs` has of a site, and adds what it lacks.
std::vector<Cursor> findCursors(Planner &P, const Iteration &It,
                                LaneGuesses &Guesses,
                                Precedent *Beliefs = nullptr);
/// Nothing if some of its operators cannot be shared here.
std::optional<std::vector<SharedDivision>>
followDivisions(const Planner &P, const Precedent &Beliefs);
std::vector<SharedDivision> findSharedDivisions(const Planner &P,
                                                const Iteration &It,
                                                LaneGuesses &Guesses);

// Operands.cpp

/// Null if the site has a hint that the helpers lack.
const CachePolicy *policyOf(const Trace &T, const Site &S);
/// Adds the operand to the draft, or refuses its sites and returns false.
bool addOperand(Planner &P, const Group &G, const Surroundings &Around,
                Draft &D);
/// Whether what the group writes of a record can go out in wide accesses.
bool canStoreFields(const Planner &P, const Group &G);
/// Gives the draft the guard that moving the operands' accesses takes. Returns
/// what blocks each in spite of it.
std::vector<std::optional<EventId>> addGuard(Planner &P,
                                             llvm::ArrayRef<Group> Operands,
                                             const Surroundings &Around,
                                             const Iteration *It, Draft &D);

// Kernels.cpp

KernelId idOfKernel(const clang::FunctionDecl &Kernel, const Source &Src);
std::string mangledNameOf(const clang::FunctionDecl &Kernel,
                          clang::MangleContext &Mangler);

// Evidence.cpp, CacheUse.cpp, Explain.cpp

DeclId idOfSymbol(const Planner &P, std::optional<SymbolId> Id);
Evidence gatherEvidence(const Planner &P, const Site &S,
                        const Polynomial &Offset, int64_t Word);
CacheUse describeCacheUse(const FunctionFacts &F);
/// Keeps of the obstacles to widening a kernel those that are the cause.
Obstacles explainNotWidened(const Planner &P, Obstacles Found);
/// Why a function whose text cannot be edited stays, if it has accesses.
std::optional<Cause> explainUneditable(const Trace &T, const Source &Src);
/// Why each access that no plan covers stays as it is.
std::vector<Refusal> explainLeftovers(Planner &P, llvm::ArrayRef<Plan> Plans);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PLAN_PLANNER_H
