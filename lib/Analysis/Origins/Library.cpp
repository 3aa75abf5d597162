// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The table of library functions.

#include "Library.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cuda_vectorize::flow {

bool isInStdOrThrust(const Decl *Declaration) {
  return isInNamespace(Declaration, "std") ||
         isInNamespace(Declaration, "thrust");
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

/// Whether the toolkit or the language gives `Function` its meaning. Any other
/// library may have a `swap` or a `free` of its own.
static bool isStandard(const FunctionDecl &Function) {
  bool IsDeviceOverload =
      Function.hasAttr<CUDADeviceAttr>() &&
      Function.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      llvm::is_contained({"memcpy", "memset"}, Function.getName());
  return Function.getBuiltinID() || Function.isExternC() || IsDeviceOverload ||
         isFromToolchain(Function);
}

bool editsLaunches(StringRef Name) {
  if (!Name.consume_front("cuda") && !Name.consume_front("cu") &&
      !Name.consume_front("hip"))
    return false;
  if (Name.ends_with("EnumerateFunctions") ||
      Name.ends_with("EnumerateKernels"))
    return true;
  if (!Name.consume_front("Graph"))
    return false;
  Name.consume_front("Exec");
  static constexpr StringRef Starts[] = {"Update",
                                         "NodeGetParams",
                                         "NodeSetParams",
                                         "ChildGraphNodeSetParams",
                                         "KernelNodeGetParam",
                                         "KernelNodeSetParam",
                                         "KernelNodeSetGridDim",
                                         "KernelNodeUpdate"};
  return llvm::any_of(Starts,
                      [&](StringRef Start) { return Name.starts_with(Start); });
}

Effect effectOf(const FunctionDecl &Function) {
  if (!Function.getIdentifier() || Function.isCXXClassMember() ||
      !isStandard(Function))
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
  return Class && Class->getName() == Name && isInNamespace(Class, "thrust")
             ? Class
             : nullptr;
}

bool isDeviceVector(QualType Type) {
  const auto *Vector = asThrust(Type, "device_vector");
  return Vector && Vector->getTemplateArgs().size() == 2 &&
         asThrust(Vector->getTemplateArgs()[1].getAsType(), "device_allocator");
}

} // namespace cuda_vectorize::flow
