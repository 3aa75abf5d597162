// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Finds what is named by code that the AST does not show: regions that an
/// `#if` or a macro left out, files that were not parsed, and templates and
/// macros that they could bring to life.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_HIDDENTEXT_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_HIDDENTEXT_H

#include "cuda-vectorize/Analysis/FlowGraph.h"
#include "cuda-vectorize/Analysis/LibraryUses.h"

namespace cuda_vectorize::flow {

/// What the skipped regions inside one function could do to it.
struct SkippedCode {
  llvm::StringSet<> Identifiers;
  /// A region holds part of a statement, so any expression may differ.
  bool SplitsStatement = false;
  Place Where;
};

class HiddenText {
public:
  /// Adds the skipped regions and macros of the unit to `Flows`.
  HiddenText(const Source &Src, Graph &Flows);

  Place placeOf(clang::SourceLocation Loc);
  void addTemplate(const clang::NamedDecl &Pattern, const LibraryUses &Library);
  /// With `MayRevealMore`, another build may keep a branch that it discards.
  void noteInstantiation(const clang::FunctionDecl &Pattern,
                         bool MayRevealMore);
  const SkippedCode &skippedIn(const clang::Decl &Function);
  /// Whether noteInstantiation() was told of such a branch in its template.
  bool discardsCode(const clang::FunctionDecl &Function);

private:
  void addMacros();
  void addPastedFunctions(Passage &Text) const;
  void addWithMacros(llvm::StringRef Name, llvm::StringSet<> &Names) const;

  const Source &Src;
  Graph &Flows;
  llvm::DenseMap<clang::FileID, Key> FileKeys;
  /// For each skipped region of this unit.
  std::map<Place, bool> SplitsStatement;
  llvm::StringMap<std::vector<Passage *>> Macros;
  std::map<const clang::Decl *, SkippedCode> ByFunction;
};

/// Code that another build gets from a macro, and this one does not.
struct MacroUse {
  clang::SourceLocation Where;
  /// Its other definitions, and the arguments that they get.
  std::vector<Word> Unseen;
  /// That code may be part of a statement around the use.
  bool SplitsStatement = false;
};

/// Leaves out the uses that can only read, or only decorate a declaration.
std::vector<MacroUse> findHidingMacroUses(const Source &Src);

/// The declarations that a string can name: plainly, or in a mangled name.
llvm::SmallVector<llvm::StringRef> namesInString(llvm::StringRef Text);

/// Gives the Named, Dormant and Foreign nodes of a merged graph their flows.
void addHiddenUses(Graph &Flows);

/// The yes-or-no term for a Named, Dormant, Quoted or Foreign identifier.
Term mentionOf(llvm::StringRef Name, Facet How);

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_HIDDENTEXT_H
