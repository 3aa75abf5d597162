// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The text of the launches in one function.

#ifndef CUDA_VECTORIZE_LIB_PROGRAM_LAUNCHREADER_H
#define CUDA_VECTORIZE_LIB_PROGRAM_LAUNCHREADER_H

#include "cuda-vectorize/Program/Launches.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"

namespace cuda_vectorize {

/// Nothing if the list that `Close` ends cannot take another item.
std::optional<ListEnd> endOfList(clang::SourceLocation Close, bool IsEmpty,
                                 const clang::Decl &User, const Source &Src);

class LaunchReader {
public:
  LaunchReader(const clang::FunctionDecl &Function, const Source &Src);

  /// Nothing if the launch, or the call of a wrapper, cannot be edited.
  std::optional<Launch> describe(const clang::CallExpr &Call,
                                 const clang::Expr *Grid) const;
  std::optional<GridText> findGrid(const clang::CUDAKernelCallExpr &Call) const;

private:
  std::optional<Launch> describeUse(const clang::CallExpr &Call,
                                    const clang::Expr *Grid) const;
  bool isEditable(const clang::CallExpr &Call) const;
  bool nameGrid(const clang::CallExpr &Call, Launch &Result) const;
  clang::SourceLocation placeOf(clang::SourceLocation Loc) const {
    return Src.isInDefinition() && !Src.isInMacro(Loc) ? Src.place(Loc)
                                                       : SM.getFileLoc(Loc);
  }

  const clang::FunctionDecl &Function;
  const Source &Src;
  const clang::SourceManager &SM;
  clang::ParentMap Parents;
  bool MayJumpIntoBlocks;
  /// The strings that macros make of their arguments.
  std::vector<llvm::StringRef> Quoted;
  /// The launches whose grids may get names, in order. Those of a template,
  /// since each instantiation may lack some.
  std::vector<clang::SourceLocation> NamedGrids;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_PROGRAM_LAUNCHREADER_H
