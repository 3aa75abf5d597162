// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Gives declarations their nodes, with the flows that follow from a
/// declaration alone: who else may call a function, or set a variable or a
/// field.

#ifndef CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_SLOTS_H
#define CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_SLOTS_H

#include "../OriginQueries.h"
#include "HiddenText.h"
#include "cuda-vectorize/Analysis/Instantiations.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "cuda-vectorize/Support/Options.h"

namespace cuda_vectorize::flow {

/// A pointer or an integer.
bool isScalar(clang::QualType Type);
/// Whether an object of `Type` has a node for what it holds. All the elements
/// of an array of pointers share one, and a device vector holds its storage.
bool hasContents(clang::QualType Type);
/// Whether `Variable` is a local pointer or reference to a scalar, and so has
/// Read and Written nodes.
bool isIndirect(const clang::VarDecl &Variable);
/// `Outer` without its pointers, references and arrays.
const clang::Type &innermostOf(clang::QualType Outer);

class Slots {
public:
  Slots(const Source &Src, const Options &Opts, Graph &Flows)
      : Src(Src), Opts(Opts), Flows(Flows), Hidden(Src, Flows) {}

  /// The node that a DeclId stands for, or that of a local variable.
  Key of(const clang::NamedDecl &Declaration);
  Key of(const clang::NamedDecl &Declaration, Facet Which) {
    return facetOf(of(Declaration), Which);
  }
  /// What a variable or field holds at any time.
  Key contentsOf(const clang::ValueDecl &Declaration);
  Key addressOf(const clang::VarDecl &Variable);
  /// The pointer field that `Contents` belongs to, if any.
  const clang::FieldDecl *pointerFieldOf(Key Contents) const {
    return PointerFields.lookup(Contents);
  }
  /// Names a call or an allocation in the current function.
  Key siteOf(const clang::Expr &Call);
  /// `Loc` is the same in every unit that sees the same definition.
  void noteDefinition(const clang::NamedDecl &Declaration,
                      clang::SourceLocation Loc);
  /// Whether another build may send the call to another function.
  bool mayCallAnother(const clang::CallExpr &Call) const;

  /// Adds the flows of every declaration that was given a node.
  void finish();

  /// Whether `Declaration` is the project's own, so that its uses are followed.
  bool isOwn(const clang::Decl &Declaration) const;
  bool isInHeader(const clang::Decl &Declaration) const;
  /// Yes if a file that was not parsed may use `Declaration` from a header.
  Term foreignUseOf(const clang::NamedDecl &Declaration) const;
  PointerEffect effectOf(const clang::FunctionDecl *Callee) const;
  unsigned declaredAlignment(const clang::FunctionDecl &Function) const {
    return flow::declaredAlignment(Function, Opts);
  }
  /// Whether that is about its result, and not about an out-parameter.
  bool returnsDeclared(const clang::FunctionDecl &Function) const {
    return Function.getReturnType()->isPointerOrReferenceType() &&
           declaredAlignment(Function);
  }

  /// The project's records that code can reach from a value of `Type`.
  std::vector<const clang::RecordDecl *> recordsIn(clang::QualType Type);
  /// Gives up on the fields of those records, if `When` is not empty.
  void escape(clang::QualType Type, const Term &When, const Remark &Why = {});

  /// Notes that objects of `Type` are copied, if `When` is not empty.
  void copy(clang::QualType Type, const Term &When = {});

  Remark remark(clang::SourceLocation Loc, std::string_view Format = {},
                std::string Subject = {}) {
    return {Hidden.placeOf(Loc), Format, std::move(Subject)};
  }
  Remark remark(const clang::NamedDecl &About, std::string_view Format = {}) {
    return remark(About.getLocation(), Format,
                  Format.empty() ? "" : About.getNameAsString());
  }

  const Source &Src;
  const Options &Opts;
  Graph &Flows;
  HiddenText Hidden;
  Instantiations Templates{Src, /*IsWholeProgram=*/true};
  /// The function whose body is being read, if any.
  const clang::FunctionDecl *Current = nullptr;

private:
  Key nextIn(const clang::Decl *Function);
  void describeLinkage(const clang::NamedDecl &Declaration, bool IsPrivate);
  void describeCallers(const clang::FunctionDecl &Function);
  void describeFunction(const clang::FunctionDecl &Function);
  void describeParameter(const clang::ParmVarDecl &Parameter,
                         const clang::FunctionDecl &Function);
  void describeVariable(const clang::VarDecl &Variable);
  void describeVector(const clang::ValueDecl &Vector);
  void describeLocal(const clang::VarDecl &Variable);
  void describeGlobal(const clang::VarDecl &Variable);
  void describeField(const clang::FieldDecl &Field);
  void describeRecord(const clang::RecordDecl &Record);

  llvm::DenseMap<const void *, Key> Keys;
  llvm::DenseMap<const clang::Decl *, unsigned> Counts;
  llvm::DenseMap<const clang::Type *, std::vector<const clang::RecordDecl *>>
      Reached;
  llvm::DenseMap<Key, const clang::FieldDecl *> PointerFields;
  std::vector<const clang::NamedDecl *> Undescribed;
};

} // namespace cuda_vectorize::flow

#endif // CUDA_VECTORIZE_LIB_ANALYSIS_ORIGINS_SLOTS_H
