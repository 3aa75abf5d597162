// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What a record's layout is, in this variant and in others.

#ifndef CUDA_VECTORIZE_ANALYSIS_RECORDS_H
#define CUDA_VECTORIZE_ANALYSIS_RECORDS_H

#include "cuda-vectorize/Analysis/Trace.h"
#include "llvm/ADT/BitVector.h"

namespace cuda_vectorize {

/// Calls `Visit(type, offset, field)` for each base, where `field` is null, and
/// each field.
bool allParts(
    const clang::RecordDecl &Record, const clang::ASTContext &Context,
    llvm::function_ref<bool(clang::QualType, int64_t, const clang::FieldDecl *)>
        Visit);
/// Whether `cuvec::` needs to be told that copying its bytes will do.
bool needsBitwise(clang::QualType Type, const clang::ASTContext &Context);
bool hasPadding(clang::QualType Type, const clang::ASTContext &Context);
/// Bytes `[Begin, End)` of a record.
struct Gap {
  int64_t Begin = 0, End = 0;
};
/// Its padding, if that is in one piece.
std::optional<Gap> findOnlyGap(clang::QualType Type,
                               const clang::ASTContext &Context);

/// The site's type as the template spells it, or null if it is the same in all
/// instantiations.
clang::QualType dependentTypeOf(const Trace &T, const Site &S);
/// Whether another instantiation may give the site a type with other fields.
bool isBareParameter(const Trace &T, const Site &S);

/// Whether another build or instantiation may have any other class there.
bool mayBeAnotherRecord(const Trace &T, const Site &S, Builds &Others);
/// Whether another instantiation or build may add to the fields of its type.
bool mayHaveOtherFields(const Trace &T, const Site &S, const Source &Src);

/// A part of a record that code outside it can name, as in "pos.x" or "v[2]".
struct NamedField {
  std::string Path;
  int64_t Offset = 0, Bytes = 0;
  clang::QualType Type;
};
/// Fields that are exactly the given bytes, in order, if there are such and a
/// reference can bind to them in every build.
std::optional<std::vector<NamedField>>
nameFields(clang::QualType Record, const llvm::BitVector &Bytes,
           const clang::ASTContext &Context, Builds &Others);

} // namespace cuda_vectorize

#endif // CUDA_VECTORIZE_ANALYSIS_RECORDS_H
