// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Sites that could share wide accesses: finding them, judging whether their
/// accesses may move, and describing them as an operand.

#ifndef CUDA_VECTORIZE_LIB_PLAN_GROUP_H
#define CUDA_VECTORIZE_LIB_PLAN_GROUP_H

#include "AddressText.h"
#include "Planner.h"
#include "llvm/ADT/BitVector.h"

namespace cuda_vectorize {

struct Group {
  Operand::Shape Kind = Operand::Shape::Run;
  std::vector<SiteId> Sites; ///< In program order.
  /// The offset of the first element from the root; for a row, at index 0.
  Polynomial Lowest;
  Polynomial Count = 1;
  /// What a loop's counter adds to the offset in each site.
  Polynomial Progress;
  /// The parameter that a row's index is multiplied by, if any.
  const clang::ParmVarDecl *Step = nullptr;
  int64_t Word = 0;
  bool IsRead = false, IsWritten = false;
  /// For a record of which only some bytes are written: those.
  std::optional<llvm::BitVector> WrittenPart;
  /// A compiler would merge these by itself, but for an alias between them.
  bool IsAlreadyWide = false;
};

// Runs.cpp

/// What sites do to one element.
struct ElementUse {
  bool IsRead = false, IsWritten = false;
  bool IsSurelyTouched = false;
  /// The bytes that are written, if each of them is so in every run.
  std::optional<llvm::BitVector> SurelyWritten;
  /// All of it is written, whatever fields another build gives it.
  bool IsWrittenWhole = false;
};
ElementUse useOfElement(const Planner &P, llvm::ArrayRef<SiteId> Sites,
                        ScopeId Within);

/// The groups among sites whose addresses differ only by constants and by the
/// counters of short loops inside `Within`. No site is in two.
std::vector<Group> findRuns(Planner &P, llvm::ArrayRef<SiteId> Sites,
                            ScopeId Within);

/// The widest access, up to 16 bytes, that is likely to be aligned there.
int64_t likelyWordAt(const Trace &T, const Value &Address);

// Legality.cpp

/// What stands in the way of loading a group before some statements and
/// storing it after them.
struct Hazards {
  std::optional<EventId> Blocker;
  /// Accesses that would change order with the group's, and may overlap it.
  std::vector<EventId> Aliases;
  bool TrustsRestrict = false;
};
/// With `AcrossIterations`, the events are those of a loop, and accesses also
/// move between its iterations.
Hazards findHazards(const Planner &P, const Group &G, EventRange Events,
                    ScopeId Within, bool AcrossIterations = false);
std::string describeBlocker(const Event &Blocker);
std::vector<EventId> eventsOf(const Trace &T, const Group &G);

/// What keeps the statements out of a lambda that either of two branches runs.
struct Obstacle {
  std::string Why;
  clang::SourceLocation At;
};
std::optional<Obstacle> findObstacleToLambda(const Planner &P,
                                             llvm::ArrayRef<Step> Steps,
                                             ScopeId Within);

// Operands.cpp

Moment momentOf(llvm::ArrayRef<Step> Steps);
/// Adds the operand to the draft, or refuses its sites and returns false.
bool addOperand(Planner &P, const Group &G, const Vantage &From,
                llvm::ArrayRef<Step> Steps, ScopeId Within, Draft &D);
/// Whether what the group writes of a record can go out in wide accesses.
bool canStoreFields(const Planner &P, const Group &G);
/// Adds the addresses of an access that stays in memory to the draft's guard.
bool addOther(Planner &P, EventId Access, const Vantage &From, ScopeId Within,
              Draft &D);

// Evidence.cpp

/// Notes that the guard keeps each written operand apart from all others.
void noteAliases(const Planner &P, llvm::ArrayRef<Group> Operands, Region &R);
/// Notes that the guard keeps two accesses apart.
void noteAlias(const Planner &P, const Value &A, const Value &B, Region &R);
Evidence gatherEvidence(const Planner &P, const Site &S,
                        const Polynomial &Offset, int64_t Word);

// ElementTypes.cpp

/// CUDA's type for `Word` bytes of the site's elements, if it has one.
std::string vectorTypeFor(const Planner &P, const Site &S, int64_t Word);
/// Fills in what follows from the type of the site.
void describeElement(const Planner &P, const Site &S, Operand &Op);

// Rows.cpp

/// The rows that sites walk as `Counter` goes up by one, in a body of `Within`.
std::vector<Group> findRows(Planner &P, llvm::ArrayRef<SiteId> Sites,
                            SymbolId Counter, ScopeId Within,
                            llvm::function_ref<bool(SymbolId)> Varies);
/// Whether the body reads each row before it writes any other.
bool allowsInPlace(const Trace &T, llvm::ArrayRef<Group> Rows, ScopeId Within);
std::string typeOfIndex(const Planner &P, const clang::VarDecl &Index);
/// Where the header and the body of a `for` or an `if` lie, and both together.
std::optional<LoopText> describeBody(const Planner &P,
                                     const clang::Stmt *Header,
                                     const clang::Stmt *Body, Span &Extent);
bool hasLongLoop(const Trace &T, ScopeId Within);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PLAN_GROUP_H
