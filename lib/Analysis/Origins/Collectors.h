// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The walks over a unit that fill its summary.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_COLLECTORS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_COLLECTORS_H

#include "Terms.h"
#include "cuda-vectorize/Analysis/PointerUses.h"

namespace cuda_vectorize::flow {

void collectFlows(Slots &Unit);
void collectVectorCasts(Slots &Unit, PointerUses &Uses);
void collectRecordUses(Slots &Unit, PointerUses &Uses);
/// Gives the Implied nodes their flows.
void collectImpliedTypes(Slots &Unit);

/// Visits the project's code as it runs: instantiations in place of templates,
/// and implicit code too. Parents come before their children.
class RunningCodeVisitor : public ProjectVisitor {
public:
  explicit RunningCodeVisitor(Slots &Unit);
  void run() { TraverseAST(Src.context()); }

  bool TraverseDecl(const clang::Decl *Declaration) override;
  bool TraverseInitListExpr(const clang::InitListExpr *List) override;
  bool dataTraverseStmtPre(const clang::Stmt *Statement) override;

protected:
  virtual void visitTemplate(const clang::NamedDecl &) {}

  Slots &Unit;
  Terms Build;
};

/// Whether `Cast` reads memory as another type, or makes a pointer of a number.
bool reinterprets(const clang::CastExpr &Cast);

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_COLLECTORS_H
