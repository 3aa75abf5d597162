// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the other instantiations of a template can be.

#ifndef CUDA_VECTORIZE_ANALYSIS_TEMPLATES_H
#define CUDA_VECTORIZE_ANALYSIS_TEMPLATES_H

#include "cuda-vectorize/Analysis/Builds.h"

namespace cuda_vectorize {

struct TemplateArguments {
  /// `Values` if each is an integer or a number's type, so that a guard on
  /// `Numbers` leaves only instantiations that are much like this one.
  Variation Kind = Variation::None;
  /// The type parameters, by the names that the function's body has for them.
  std::vector<std::string> Numbers;
  /// Another instantiation may repeat a piece of the text any number of times.
  bool HasPack = false;
};
TemplateArguments argumentsOf(const clang::FunctionDecl &Function);

/// The template itself, and all its specializations and instantiations.
llvm::SmallVector<const clang::CXXRecordDecl *>
definitionsOf(const clang::ClassTemplateDecl &Template);

/// The template of which the class, also a dependent one, is a specialization.
const clang::Decl *templateOf(clang::QualType Type);
/// Whether it has a partial or an explicit specialization.
bool isSpecialized(const clang::ClassTemplateDecl &Template);
/// Whether the record is all that its template can become.
bool isSoleDefinition(const clang::RecordDecl &Record);

/// The classes from a dependent one to `Base` or its template, as they are
/// written. Nothing unless every instantiation has just one such base.
std::optional<llvm::SmallVector<clang::QualType>>
findWayToBase(clang::QualType Written, const clang::CXXRecordDecl &Base);
/// What `Written` passes on for a type parameter of that base, or null.
clang::QualType typeForParameter(clang::QualType Written,
                                 const clang::CXXRecordDecl &Base,
                                 clang::QualType Parameter);

/// Whether other numbers, or types of number, in the type as it is `Written`
/// can select something unlike `Actual`: a class with other members, or a view
/// in place of a pointer.
bool mayBeAnotherClass(clang::QualType Written, clang::QualType Actual);
/// Whether other template arguments may give one of its calls a result of any
/// other type.
bool hasChosenCall(const clang::Stmt *Code);
/// Whether it is a trait's member that is a reference for some arguments.
bool maySelectReference(clang::QualType Written);
/// The same, or one that a value chooses, as in `std::conditional`, among types
/// of which one is no number or vector.
bool maySelectNonNumber(clang::QualType Written);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_TEMPLATES_H
