// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What the user could change, for each blocker.

#include "cuda-vectorize/Report/Reasons.h"

namespace cuda_vectorize {

// NOLINTNEXTLINE(readability-function-size): it is a table.
static const char *adviceFor(Reason Code) {
  using enum Reason;
  // clang-format off
  switch (Code) {
  case InMacro: case StatementInMacro: case TextInMacro: case BodyInMacro:
    return "write the code out, or move it from the macro to a __device__ function or template";
  case ExtentUnspellable: case IndexUnspellable: case AddressUnspellable: case RowUnspellable: case AddressChanges: case AddressHasEffect: case LeavesFunctionUnused:
    return "compute the first address in a variable of its own, and index that";
  case HelpersHidden: case IncludedInScope: case MacroClashes: case IsConstexpr:
    return "rename or move what is in the way of cuvec.cuh, or pass -style=cast";
  case Packed:
    return "remove the packing";
  case Pinned:
    return "read the element into a variable, or assign it, in the function that has the index";
  case Volatile:
    return "remove 'volatile', if nothing else changes that memory while the kernel runs";
  case HasDestructor: case NoFixedExtent: case CopyComputes: case CopyMayCompute: case OverloadsAddressOf: case MutableInConst: case MayHaveOtherFields:
    return "keep the data in a plain struct that is trivially copyable";
  case CopyLosesPadding: case WritesPadding:
    return "fill the padding with a field, and write that too";
  case ConstAndNot: case AssignmentDoesMore: case StoresOtherType: case StoresConstant:
    return "copy the record to a variable of its type, in a statement of its own";
  case Conditional: case ConditionalOrIndexed: case ConditionalOrPartial:
    return "access it whatever the condition, or test the condition first and return";
  case StoreDependsOnData:
    return "store in both cases, if writing the old value back does no harm";
  case TypeUnspellable:
    return "give the type a name with 'using', ahead of the kernel";
  case TooManyLines:
    return "split the kernel";
  case IndexMayWrap:
    return "use an int or a 64-bit index";
  case Fence: case StaticDeclaration: case DiffersInLambda: case LeavesVariableUnused:
    return "move that ahead of the accesses or after them";
  case Overlap: case SteersByStore: case MayOverlap: case CarriesMemory: case HintWouldMove:
    return "load all values before the first store, or declare the pointers __restrict__ if they never overlap";
  case IrregularCall:
    return "capture plain copies, and pass a count and arguments that have no effects";
  case IrregularHeader: case IndexOutlivesLoop:
    return "write it as a for loop that declares its index and counts up to a bound";
  case NoSharedIndex:
    return "write it as 'for (i = first; i < n; i += step)', with the index that the accesses use";
  case BoundMayChange: case BoundInMemory:
    return "pass the bound as a parameter, or read it into a variable that does not change";
  case CarriesVariable:
    return "leave that variable as it is, and declare another where the element is processed";
  case Synchronizes: case UsesShared:
    return "move the elementwise part to a kernel of its own, or to a loop that the block's threads share";
  case NotFollowed:
    return "move it out of the kernel, or write it as plain code whose body the file shows";
  case UsesGeometry: case UsesPosition: case OwnValue:
    return "compute that value from the index";
  case NoIndex:
    return "declare that index first, and derive all positions from it";
  case NotAtIndex: case NotWhole: case ScattersStores:
    return "index it by the thread's index alone, or move that access to a kernel of its own";
  case HasHint:
    return "access the element plainly, since a hint seldom gains on a stream";
  case DividesIndex:
    return "divide by constants, or give the grid a dimension for each index";
  case BodyTooLong:
    return "move the arithmetic to a __device__ function that takes and returns values";
  case HasInnerLoop:
    return "give the loop a small constant length, or give each of its iterations a thread";
  case TeamUnproved:
    return "start it at the thread's position in a kernel, outside conditions on that position";
  case LaneByReference:
    return "take the argument by value";
  case LanesPart: case NoPlainNumber:
    return "declare one number to a statement, as in 'float sum = 0;', and let no jump depend on it";
  case AtomicHasOrder:
    return "use one kind of integer atomic operation, and not its result";
  case Untraceable:
    return "mend the error, replace the goto, or split the function";
  case ExpandsPack: case VariantsDiffer:
    return "move what all variants do alike to a function of its own";
  case OtherExpansions:
    return "pass -whole-program, or define the macro in the file that uses it";
  case SkippedExpansions:
    return "analyse a build that compiles and instantiates all its expansions, as for the newest architecture";
  case NotInstantiated:
    return "analyse a file that launches it, or instantiate it explicitly";
  case UnseenUse: case UseIsNoLaunch: case NoLaunch: case LaunchInMacro: case LaunchMayBeOverload: case LaunchesDiffer: case LaunchIsShared:
    return "launch it only by its name with <<<...>>>, outside #if, in files that the run analyses";
  case HasDefaultParameters: case ExplicitlyInstantiated: case TiedToClusters: case DeclarationInMacro:
    return "declare it plainly, so that it can take one more parameter, or give it a grid-stride loop";
  default:
    return "write the wide access by hand with cuvec::load and cuvec::store";
  }
  // clang-format on
}

std::string adviceFor(const Cause &Why) {
  if (Why.Detail == "an assert")
    return "move the assert to the host, ahead of the launch";
  if (Why.Detail == "an 'if constexpr'")
    return "make it a plain 'if', or choose on the host";
  return adviceFor(Why.Code);
}

} // namespace cuda_vectorize
