// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The table of library functions.

#include "Library.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cuda_vectorize::flow {

StringRef libraryOf(const Decl &Declaration) {
  StringRef Name;
  for (const DeclContext *Scope = Declaration.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Name = Namespace->getName();
  return Name;
}

static Effect effectOfUtility(StringRef Name, unsigned Parameters) {
  if (Parameters == 1 && (Name == "move" || Name == "forward"))
    return Effect::Forwards;
  if (Parameters == 2 && Name == "swap")
    return Effect::Swaps;
  if (Parameters == 2 && (Name == "min" || Name == "max"))
    return Effect::Selects;
  return Effect::Unknown;
}

Effect effectOf(const FunctionDecl &Function) {
  if (!Function.getIdentifier() || Function.isCXXClassMember() ||
      !llvm::is_contained({"", "std", "cuda", "thrust"}, libraryOf(Function)))
    return Effect::Unknown;
  StringRef Name = Function.getName();
  Name.consume_front("__builtin_");
  Name.consume_back("_v2");
  return llvm::StringSwitch<Effect>(Name)
      .Cases({"cudaMalloc", "cudaMallocManaged", "cudaMallocAsync",
              "cudaMallocFromPoolAsync", "cudaMallocHost", "cudaHostAlloc",
              "cuMemAlloc", "cuMemAllocManaged", "cuMemAllocAsync",
              "cuMemAllocHost", "cuMemHostAlloc"},
             Effect::Allocates)
      .Case("cudaMallocPitch", Effect::AllocatesPitched)
      .Cases({"malloc", "calloc"}, Effect::ReturnsNew)
      .Case("cudaHostGetDevicePointer", Effect::MapsHostPointer)
      .Cases({"memcpy", "memmove", "cudaMemcpy", "cudaMemcpyAsync",
              "cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync"},
             Effect::Copies)
      .Cases({"memset", "cudaMemset", "cudaMemsetAsync"}, Effect::Fills)
      .Cases({"free", "cudaFree", "cudaFreeAsync", "cudaFreeHost", "printf",
              "fprintf", "fwrite", "cudaMemPrefetchAsync", "cudaMemAdvise"},
             Effect::Inspects)
      .Case("assume_aligned",
            Function.getBuiltinID() ? Effect::AssumesAligned : Effect::Unknown)
      .Cases({"atoi", "atol", "atoll", "strtol", "strtoul", "stoi", "stol",
              "stoul", "rand"},
             Effect::ReadsInput)
      .Default(effectOfUtility(Name, Function.getNumParams()));
}

static const ClassTemplateSpecializationDecl *asThrust(QualType Type,
                                                       StringRef Name) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  return Class && Class->getName() == Name && libraryOf(*Class) == "thrust"
             ? Class
             : nullptr;
}

bool isDeviceVector(QualType Type) {
  const auto *Vector = asThrust(Type, "device_vector");
  return Vector && Vector->getTemplateArgs().size() == 2 &&
         asThrust(Vector->getTemplateArgs()[1].getAsType(), "device_allocator");
}

} // namespace cuda_vectorize::flow
