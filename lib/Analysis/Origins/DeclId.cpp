// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Names declarations alike in every unit.

#include "cuda-vectorize/Analysis/Origins.h"
#include "cuda-vectorize/Analysis/Source.h"
#include "clang/Index/USRGeneration.h"

using namespace clang;

namespace cuda_vectorize {

static std::string placeOf(const Decl &D, const Source &Src) {
  Location Where = Src.locate(D.getLocation());
  return Where.File + ":" + std::to_string(Where.Offset);
}

// Two declarations that share a name only have their facts joined, which is
// safe. One declaration with two names would lose facts, which is not.
static std::string generateName(const NamedDecl &First, const Source &Src) {
  SmallString<128> Name;
  if (index::generateUSRForDecl(&First, Name))
    return placeOf(First, Src);
  // A USR tells files apart only by their base names.
  const NamedDecl *Owner = &First;
  if (const auto *Field = dyn_cast<FieldDecl>(Owner))
    Owner = Field->getParent();
  if (!Owner->isExternallyVisible())
    Name += placeOf(First, Src);
  return std::string(Name);
}

const std::string &Source::nameOf(const NamedDecl &Decl) const {
  auto [Known, IsNew] =
      Names.try_emplace(cast<NamedDecl>(Decl.getCanonicalDecl()));
  if (IsNew)
    Known->second = generateName(*Known->first, *this);
  return Known->second;
}

DeclId idOf(const ValueDecl &Decl, const Source &Src) {
  if (const auto *Param = dyn_cast<ParmVarDecl>(&Decl))
    if (const auto *Function = dyn_cast<FunctionDecl>(Param->getDeclContext()))
      return Src.nameOf(*Function) + "(" +
             std::to_string(Param->getFunctionScopeIndex()) + ")";
  return Src.nameOf(Decl);
}

TypeId idOfType(const RecordDecl &Record, const Source &Src) {
  const RecordDecl *Written = &Record;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Written))
    if (const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern())
      Written = Pattern;
  return Src.nameOf(*Written);
}

} // namespace cuda_vectorize
