// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Which policies and intrinsics exist.

#include "cuda-vectorize/Plan/CachePolicy.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_vectorize {

const CachePolicy *findPolicy(StringRef Operator, bool IsNonCoherent) {
  if (llvm::is_contained({"", "ca", "wb"}, Operator))
    return IsNonCoherent ? &ReadOnly : &DefaultPolicy;
  for (const CachePolicy *Policy : {&Streaming, &StreamingReadOnly, &L2Only,
                                    &L2OnlyReadOnly, &LastUse, &WriteThrough})
    if (Policy->Operator == Operator && Policy->IsNonCoherent == IsNonCoherent)
      return Policy;
  return nullptr;
}

const CachePolicy *findPolicy(StringRef Intrinsic) {
  for (const CachePolicy *Policy :
       {&ReadOnly, &Streaming, &L2Only, &LastUse, &WriteThrough})
    if (Intrinsic == Policy->LoadIntrinsic ||
        Intrinsic == Policy->StoreIntrinsic)
      return Policy;
  return nullptr;
}

bool hasIntrinsics(QualType Type) {
  static const llvm::Regex Vectors(
      "^((u?(char|short|int)|float)[24]|(u?longlong|double)2)$");
  if (const RecordDecl *Record = Type->getAsRecordDecl())
    return Record->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
           Vectors.match(Record->getName());
  static const llvm::Regex Scalars(
      "^((un)?signed )?(char|short|int|long|long long|float|double)$");
  return Scalars.match(
      Type.getCanonicalType().getUnqualifiedType().getAsString());
}

bool isDeclared(StringRef Intrinsic, const ASTContext &Context) {
  auto Macro = Context.Idents.find("__NVCC__");
  if (Macro != Context.Idents.end() && Macro->second->hadMacroDefinition())
    return !Intrinsic.empty();
  return llvm::is_contained({"__ldg", "__ldcg", "__ldcs", "__stwt"}, Intrinsic);
}

} // namespace cuda_vectorize
