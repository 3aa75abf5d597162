// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Accounts for each event of a trace, or gives up.

#include "cuda-vectorize/Analysis/KernelWrites.h"
#include "cuda-vectorize/Analysis/LibraryFunctions.h"
#include "cuda-vectorize/Analysis/Syntax.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_vectorize {

static StringRef toolkitNameOf(const Event &Call, const Source &Src) {
  // A built-in is declared where it is first used.
  bool IsToolkit = Call.Callee && Call.Callee->getIdentifier() &&
                   (Call.Callee->isImplicit() ||
                    !Src.isInProject(Call.Callee->getLocation()));
  return IsToolkit ? Call.Callee->getName() : "";
}

/// It writes no global memory, and waits for nothing outside the kernel.
static bool isHarmless(StringRef Name) {
  static const llvm::Regex Names(
      "^(__sync(threads|warp)|__shfl|__(ballot|all|any|match_|reduce_|"
      "activemask))|"
      "^(sync|shfl|shfl_(up|down|xor)|clock|clock64|printf|__trap)$");
  return Names.match(Name);
}

/// Those with `_system` are for talking to the host.
static bool isAtomicUpdate(StringRef Name) {
  static const llvm::Regex Names("^atomic[A-Z][A-Za-z]*(_block)?$");
  return Names.match(Name);
}

static bool isOnChip(const Trace &T, const Value &Address) {
  return Address.Root &&
         T.Symbols[*Address.Root].What == Symbol::Kind::Object &&
         !T.mayBeGlobal(Address);
}

/// The declaration whose DeclId stands for the allocation that holds `Address`.
static const ValueDecl *originOf(const Trace &T, const Value &Address) {
  if (!Address.Root)
    return nullptr;
  const Symbol &Root = T.Symbols[*Address.Root];
  bool IsScalarVariable = Root.What == Symbol::Kind::Object &&
                          Root.Origin->getType()->isScalarType();
  return IsScalarVariable ? nullptr : Root.Origin;
}

static std::string describeUnknown(const Event &E, StringRef Callee) {
  if (E.IsLaunchHook || Callee == "cudaGridDependencySynchronize" ||
      Callee == "cudaTriggerProgrammaticLaunchCompletion")
    return "the kernel takes part in a programmatic dependent launch";
  if (E.isWrite() || isAtomicUpdate(Callee))
    return "the kernel writes through a pointer of unknown origin";
  std::string What = E.Callee
                         ? "a call of '" + E.Callee->getNameAsString() + "'"
                         : E.Description.str();
  return "the kernel has " + What + ", so its writes are not all known";
}

/// Such a statement counts even where it only computes, and so is no event.
static bool reachesVolatileAsm(const FunctionDecl &Kernel) {
  llvm::SetVector<const FunctionDecl *> Reached;
  Reached.insert(&Kernel);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    if (anyNode(Reached[Next]->getBody(), [&](const Stmt *S) {
          const auto *Call = dyn_cast<CallExpr>(S);
          if (const FunctionDecl *Callee =
                  Call ? Call->getDirectCallee() : nullptr;
              Callee && !isFromToolchain(*Callee))
            Reached.insert(Callee);
          return isa<AsmStmt>(S) && cast<AsmStmt>(S)->isVolatile();
        }))
      return true;
  return false;
}

KernelWrites findWrites(const Trace &Kernel, const Source &Src,
                        bool SkipsCollectives) {
  KernelWrites Writes;
  Writes.BlindsCompiler = reachesVolatileAsm(*Kernel.Function);
  llvm::SmallPtrSet<const ValueDecl *, 8> Seen;
  for (const Event &E : Kernel.Events) {
    StringRef Callee = toolkitNameOf(E, Src);
    // These are made of `asm volatile`.
    const bool Cooperates =
        SkipsCollectives && E.Callee && isCollective(*E.Callee);
    Writes.BlindsCompiler |= Cooperates || (E.isAccess() && !E.Atomic &&
                                            E.Callee && Callee != "__ldg");
    if (Cooperates || E.What == Event::Kind::Read ||
        E.What == Event::Kind::Exit)
      continue;
    bool HasTarget = E.isWrite() || isAtomicUpdate(Callee);
    Writes.BlindsCompiler |=
        E.IsAssertion ||
        (isAtomicUpdate(Callee) &&
         (!E.Callee->getReturnType()->isIntegerType() ||
          Callee.starts_with("atomicInc") || Callee.starts_with("atomicDec")));
    const Value &Address = E.isWrite() ? E.Address : E.FirstArgument;
    if (HasTarget ? isOnChip(Kernel, Address)
                  : E.IsAssertion || isHarmless(Callee))
      continue;
    const ValueDecl *Origin = HasTarget ? originOf(Kernel, Address) : nullptr;
    if (!Origin)
      return {.Unknown = describeUnknown(E, Callee), .UnknownAt = E.Loc};
    if (Seen.insert(Origin).second)
      Writes.Targets.push_back({Origin, E.Loc});
  }
  return Writes;
}

} // namespace cuda_vectorize
