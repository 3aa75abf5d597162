// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the checks of types and casts need beside the flow graph.

#ifndef CUDA_VECTORIZE_ANALYSIS_POINTERUSES_H
#define CUDA_VECTORIZE_ANALYSIS_POINTERUSES_H

#include "cuda-vectorize/Analysis/FlowGraph.h"

namespace cuda_vectorize::flow {

/// A written cast that asks for more alignment than its operand's type has.
struct VectorCast {
  Place Where;
  Term Pointer;
  std::string Type;
  unsigned Alignment = 0;
  std::string Function;
  /// A `cuvec::` call for the same elements, if there is one.
  std::string GuardedCall;

  auto operator<=>(const VectorCast &) const = default;
};

/// A record may only be realigned if `Value` is empty, or aligned as much.
struct Demand {
  /// Says what is wrong otherwise.
  Remark Why;
  Term Value;
  /// `-whole-program` may be all that it lacks.
  bool IsAboutOtherFiles = false;

  auto operator<=>(const Demand &) const = default;
};

struct Embedding {
  Remark Why;
  Key Outer = 0;
  uint64_t Offset = 0;
  bool IsPacked = false;

  auto operator<=>(const Embedding &) const = default;
};

struct Layout {
  uint64_t Size = 0;
  uint64_t Alignment = 0;

  auto operator<=>(const Layout &) const = default;
};

/// One record, or one instantiation of a template.
struct RecordUses {
  /// More than one if the units disagree.
  std::set<Layout> Layouts;
  std::set<Demand> Demands;
  std::set<Embedding> Embeddings;
};

/// The text that defines a record or a template of records.
struct RecordText {
  /// Which spelling of an alignment suits the file.
  enum class Dialect : uint8_t { Cxx, Cuda, C };

  std::string Name;
  Place Where;
  /// The end of `struct` or `class`.
  Place AfterKeyword;
  Dialect Language = Dialect::Cxx;
  bool IsInHeader = false;
  /// For a template that holds nothing but `Lanes` of one type parameter.
  std::string LaneType;
  uint64_t Lanes = 0;
  std::set<Key> Records;
};

struct PointerUses {
  std::set<VectorCast> Casts;
  std::map<Key, RecordUses> Records;
  /// By the key of a TypeId.
  std::map<Key, RecordText> Definitions;
};

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_ANALYSIS_POINTERUSES_H
