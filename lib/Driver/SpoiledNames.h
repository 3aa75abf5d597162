// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What an error in a declaration may have changed.
///
/// Clang goes on after such an error, but with an overload or a specialization
/// missing, or with `int` for a type, and says no more of it.

#ifndef CUDA_VECTORIZE_LIB_DRIVER_SPOILEDNAMES_H
#define CUDA_VECTORIZE_LIB_DRIVER_SPOILEDNAMES_H

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

namespace cuda_vectorize {

class SpoiledNames {
public:
  /// Call before parsing.
  explicit SpoiledNames(clang::Preprocessor &);

  /// Spoils what is declared at `Errors`, and all that is declared with it in
  /// turn. Returns false if no name tells which code may use that.
  bool spread(clang::ASTContext &,
              llvm::ArrayRef<clang::SourceLocation> Errors);
  /// Whether the function, or an argument of its template, has such a name.
  bool reaches(const clang::FunctionDecl &) const;

private:
  /// A name or `operator`, after macros are expanded.
  struct Mention {
    clang::SourceLocation Where;
    const clang::IdentifierInfo *Name;
  };
  llvm::ArrayRef<Mention> mentionsIn(clang::SourceRange) const;
  bool isSpoiled(llvm::ArrayRef<Mention>) const;
  bool spoil(const clang::Decl &);
  bool spoilGap(clang::SourceLocation Error,
                llvm::ArrayRef<const clang::Decl *> All);

  const clang::SourceManager &SM;
  /// In the order of the unit. The preprocessor may outlive this object.
  std::shared_ptr<std::vector<Mention>> Mentions;
  llvm::DenseSet<const clang::IdentifierInfo *> Names;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_DRIVER_SPOILEDNAMES_H
