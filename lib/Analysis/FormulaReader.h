// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the judges of functions and of classes share: a reader of words.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_FORMULAREADER_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_FORMULAREADER_H

#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Source.h"
#include "llvm/ADT/SetVector.h"

namespace cuda_vectorize {

/// Whether the project defines it as one, in any build.
bool isMacro(llvm::StringRef Name, const Source &Src);

class FormulaReader {
public:
  explicit FormulaReader(const Source &Src) : Src(Src) {
    addScopes(*Src.context().getTranslationUnitDecl());
  }

  /// Whether all that the name may stand for, outside functions, only computes.
  bool admitsName(llvm::StringRef Name);
  /// Whether each definition and specialization of the class, in any build,
  /// has nothing but constants, aliases of numbers, and formulas.
  bool admitsClass(const clang::CXXRecordDecl &Class);

private:
  /// What a text declares for itself.
  struct Own {
    llvm::StringSet<> Types, Values, Pointers;
    /// The values that may be pointers, or the caller's objects, which have
    /// neighbours in memory.
    llvm::StringSet<> Borrowed;
    std::optional<size_t> LastDeclared;
    bool namesType(const Word &Each) const {
      return namesLibraryValue(Each.Text) || Types.contains(Each.Text) ||
             Each.Text == "auto";
    }
    bool isCopy(const Word &Each) const {
      return Values.contains(Each.Text) && !Borrowed.contains(Each.Text);
    }
  };

  void addScopes(const clang::DeclContext &Scope);
  /// In every namespace of the project.
  llvm::SmallVector<const clang::NamedDecl *>
  lookUp(llvm::StringRef Name) const;
  bool mayNameOwnClass(llvm::StringRef Name) const;
  bool admitsDeclaration(const clang::NamedDecl &Named);
  bool admitsDefinition(llvm::ArrayRef<Word> Words);
  bool admitsMacro(const MacroText &Macro);
  bool admitsWords(llvm::ArrayRef<Word> Words, Own Names);
  bool staysWithOwn(llvm::ArrayRef<Word> Words, size_t At,
                    const Own &Names) const;
  bool admitsIdentifier(llvm::ArrayRef<Word> Words, size_t At, Own &Names);

  // FormulaClasses.cpp
  std::optional<size_t> countClasses(const RawText &Text, llvm::StringRef Name,
                                     bool IsSkipped);
  bool admitsMembers(llvm::ArrayRef<Word> Head, llvm::ArrayRef<Word> Body,
                     llvm::StringRef Class, bool IsSkipped);
  bool admitsAlias(llvm::ArrayRef<Word> Member, bool IsSkipped, Own &Names);
  bool admitsMethod(llvm::ArrayRef<Word> Member, llvm::StringRef Class,
                    const Own &Names);

  const Source &Src;
  llvm::SetVector<const clang::DeclContext *> Scopes;
  llvm::StringSet<> Visited;
};

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_FORMULAREADER_H
