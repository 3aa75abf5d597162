// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Where pointers and integers come from, across functions and files.
///
/// Each unit gives an OriginSummary. Summaries merge, and solving the merged
/// one gives the ProgramFacts that plans ask their questions of.

#ifndef CUDA_VECTORIZE_ANALYSIS_ORIGINS_H
#define CUDA_VECTORIZE_ANALYSIS_ORIGINS_H

#include "cuda-vectorize/Analysis/FlowSolution.h"
#include "cuda-vectorize/Analysis/PointerUses.h"
#include "cuda-vectorize/Support/Options.h"

namespace clang {
class RecordDecl;
class ValueDecl;
} // namespace clang

namespace cuda_vectorize {

class Source;

/// Names a declaration alike in every unit that sees it. As a value, a
/// parameter stands for what it holds on entry, a field for what it holds in
/// any object, a reference, array or record for its address, and a function for
/// its result. Local variables are not asked about.
using DeclId = std::string;
DeclId idOf(const clang::ValueDecl &Decl, const Source &Src);

/// Names the definition that one would edit: the pattern, for a template.
using TypeId = std::string;
TypeId idOfType(const clang::RecordDecl &Record, const Source &Src);

/// What holds of a value in every run of the program.
struct Origin {
  Congruence Bits;
  /// `Bits` rests on the user's word about an allocator or accessor.
  bool Declared = false;
  /// With `-explain`: where `Bits` comes from, or why no more is known.
  std::vector<Note> Trail;
  std::optional<int64_t> Exact;
};

struct OriginSummary {
  flow::Graph Flows;
  flow::PointerUses Uses;

  void merge(const OriginSummary &Other);
  /// For files that are not parsed, by path: they may use whatever they name.
  void addUnreadFiles(const std::map<std::string, std::string> &Texts);
};

OriginSummary summarizeOrigins(const Source &Src, const Options &Opts);

class ProgramFacts {
public:
  ProgramFacts(const OriginSummary &Summary, const Options &Opts)
      : Solved(Summary.Flows), Uses(Summary.Uses),
        WholeProgram(Opts.WholeProgram), Explains(Opts.Explain) {}

  Origin originOf(const DeclId &Value) const;
  /// Whether two pointers that one function uses always point into different
  /// allocations.
  bool areDistinct(const DeclId &First, const DeclId &Second) const;
  /// Why a function may have callers or launches that were not seen.
  std::optional<Note> findUnseenUse(const DeclId &Function) const;
  /// Whether text that was not analysed may name it. A pointer to one
  /// instantiation leads to no other.
  bool mayBeNamedUnseen(const DeclId &Function) const;
  struct UnseenUses {
    /// Files that were not analysed may use it, which `-whole-program` denies.
    bool IsOpen = false;
    std::vector<Note> Others;
  };
  /// All those reasons.
  UnseenUses listUnseenUses(const DeclId &Function) const;

  const flow::Solution &solution() const { return Solved; }
  const flow::PointerUses &uses() const { return Uses; }
  bool isWholeProgram() const { return WholeProgram; }

private:
  flow::Solution Solved;
  flow::PointerUses Uses;
  bool WholeProgram, Explains;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_ORIGINS_H
