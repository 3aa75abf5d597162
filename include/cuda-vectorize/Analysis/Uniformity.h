// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What is surely the same in several threads. `Guesses` has what is likely.

#ifndef CUDA_VECTORIZE_ANALYSIS_UNIFORMITY_H
#define CUDA_VECTORIZE_ANALYSIS_UNIFORMITY_H

#include "cuda-vectorize/Analysis/Builds.h"
#include "cuda-vectorize/Analysis/Trace.h"

namespace cuda_vectorize {

class Uniformity {
public:
  /// What may make a value differ between two threads of a row of blocks.
  enum Cause : uint8_t {
    ThreadX = 1,
    ThreadYZ = 2,
    BlockX = 4,
    Round = 8,  ///< They are in different iterations of a loop.
    GridX = 16, ///< Or between two launches with other numbers of blocks.
    Unknown = 31,
  };

  Uniformity(const Trace &T, Builds &Others);

  /// Of "threadIdx.x" or its like.
  static uint8_t ofGeometry(llvm::StringRef Name);
  /// Of what the variable holds, anywhere in the function.
  uint8_t of(const clang::VarDecl &Variable) const;
  uint8_t of(const clang::Expr *E) const;
  /// Whether all threads may share what the name stands for in this build only.
  bool mayBeOwn(const clang::ValueDecl *Named) const {
    return Respecified.contains(Named);
  }
  /// Of whether a thread gets to the loop.
  uint8_t ofReaching(const clang::Stmt *Loop) const {
    return Reaching.lookup_or(Loop, Unknown);
  }

  /// Of whether a thread makes the access, and of its address.
  uint8_t ofEvent(EventId Id) const { return Events.lookup_or(Id, Unknown); }

private:
  /// What decides whether a statement runs, and where its jumps go.
  struct Place {
    uint8_t Control = 0;
    const clang::Stmt *Loop = nullptr, *Breakable = nullptr;
  };
  void visit(const clang::Stmt *S, Place At);
  void add(uint8_t &Known, uint8_t More);

  const Trace &T;
  llvm::DenseSet<const Event *> ReadsInTurn;
  llvm::DenseSet<const clang::ValueDecl *> Respecified;
  llvm::DenseMap<const clang::VarDecl *, uint8_t> Variables;
  /// Of the variables that are passed on by reference.
  llvm::DenseMap<const clang::VarDecl *, bool> IsOnlyRead;
  llvm::DenseMap<const clang::Stmt *, uint8_t> Jumps, Reaching;
  llvm::DenseMap<EventId, uint8_t> Events;
  uint8_t Returned = 0;
  bool HasGrown = false;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_UNIFORMITY_H
