// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// One sentence for each code. "{0}" stands for its detail.

#include "cuda-vectorize/Report/Reasons.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuda_vectorize {

// NOLINTNEXTLINE(readability-function-size): it is a table.
static const char *wordsFor(Reason Code) {
  // clang-format off
  switch (Code) {
  case Reason::InMacro: return "it is spelled inside a macro";
  case Reason::StatementInMacro: return "the statement is spelled by a macro";
  case Reason::TextInMacro: return "a macro hides the text to change";
  case Reason::ExtentUnspellable: return "its extent cannot be spelled here";
  case Reason::IndexUnspellable: return "its index cannot be spelled here";
  case Reason::AddressUnspellable: return "its address cannot be computed ahead of the statements";
  case Reason::RowUnspellable: return "the address of this row cannot be spelled ahead of the body";
  case Reason::AddressChanges: return "its address changes along the way";
  case Reason::LeavesFunctionUnused: return "the function that computes its index could become unused";
  case Reason::LeavesVariableUnused: return "it is no part of the rewrite around it, or rewriting it would leave a variable unused";
  case Reason::HelpersHidden: return "the project has something else that is named 'cuvec'";
  case Reason::IncludedInScope: return "its file is included inside a namespace or class";
  case Reason::MacroClashes: return "the macro '{0}' would change the helpers of cuvec.cuh";
  case Reason::AddressHasEffect: return "computing its address has an effect";
  case Reason::Packed: return "it is packed, or a member of a packed record";
  case Reason::Pinned: return "{0}";
  case Reason::Volatile: return "it is volatile";
  case Reason::HasDestructor: return "its type has virtual members or a destructor";
  case Reason::NoFixedExtent: return "its type has no fixed extent";
  case Reason::CopyComputes: return "copying its type does more than copy";
  case Reason::CopyMayCompute: return "its type defines its own copy, which may do more than move bytes";
  case Reason::OverloadsAddressOf: return "its type overloads '&'";
  case Reason::CopyLosesPadding: return "a copy through registers could lose its padding";
  case Reason::WritesPadding: return "a wide store would write its padding";
  case Reason::MayHaveOtherFields: return "another instantiation may have other fields";
  case Reason::MutableInConst: return "it is const, and has mutable fields";
  case Reason::ConstAndNot: return "one copy cannot be both const and not";
  case Reason::AssignmentDoesMore: return "the assignment does more than store";
  case Reason::StoresOtherType: return "the stored value has another type";
  case Reason::StoresConstant: return "the stored value may be a constant of the host, which has no address on the device";
  case Reason::Conditional: return "it is accessed only under a condition";
  case Reason::ConditionalOrIndexed: return "it is accessed only under a condition, or at a run-time index";
  case Reason::ConditionalOrPartial: return "it is accessed only under a condition, or only in part";
  case Reason::IndexMayWrap: return "its 32-bit index may wrap around between the elements";
  case Reason::Fence: return "{0} lies between";
  case Reason::Overlap: return "{0} that may touch the same memory lies between";
  case Reason::MayOverlap: return "the accesses may overlap";
  case Reason::StaticDeclaration: return "a static, shared or type declaration lies between";
  case Reason::DiffersInLambda: return "the code would mean something else in a lambda";
  case Reason::NoSharedIndex: return "threads share it, but its header does not take each one's index up to a single bound";
  case Reason::IrregularCall: return "its rows and its count must be worked out ahead of this call, where they may mean something else";
  case Reason::IrregularHeader: return "the loop's header does more than count up to a bound";
  case Reason::BoundMayChange: return "the loop's bound may change as it runs";
  case Reason::BoundInMemory: return "its bound is read from memory";
  case Reason::CarriesVariable: return "it changes '{0}', which outlives an element";
  case Reason::CarriesMemory: return "one iteration may depend on another through memory";
  case Reason::Synchronizes: return "its threads may cooperate: it has {0}";
  case Reason::NotFollowed: return "it has {0}, which the analysis does not see through";
  case Reason::UsesShared: return "its threads may cooperate: it uses shared memory";
  case Reason::UsesGeometry: return "it uses {0} besides its index";
  case Reason::UsesPosition: return "it uses the thread's position besides its index";
  case Reason::NoIndex: return "it does not open with an index of the form 'blockIdx.x * blockDim.x + threadIdx.x'";
  case Reason::NotAtIndex: return "'{0}' is not known to be at the thread's index plus a fixed offset";
  case Reason::StaysNarrow: return "'{0}' cannot be made wide";
  case Reason::HasHint: return "an access goes through '{0}', which widening does not keep";
  case Reason::DividesIndex: return "each element spends about {0} instructions on integer divisions, which widening would not save";
  case Reason::BodyTooLong: return "the body is too long to repeat for each element of a chunk";
  case Reason::HasInnerLoop: return "each element runs a loop that is too long to unroll, or whose length is unknown";
  case Reason::IndexOutlivesLoop: return "its index '{0}' may be used after the loop";
  case Reason::HintWouldMove: return "an access with a cache hint would pass one that may overlap it";
  case Reason::SteersByStore: return "what it reads after a store that may overlap it decides on an address, a branch or a divisor";
  case Reason::StoreDependsOnData: return "each element's own value decides whether it is stored";
  case Reason::NotWhole: return "neighbouring threads do not use all of an aligned stretch of it";
  case Reason::TooManyLines: return "it moves through {0} arrays at once, which take too many registers";
  case Reason::TypeUnspellable: return "the type of its elements has no name here";
  case Reason::RoundsDifferently: return "the sum '{0}' could round differently, which -reassociate allows";
  case Reason::ScattersStores: return "it also stores elsewhere than at its index";
  case Reason::AtomicHasOrder: return "the result of its atomic operations may depend on their order";
  case Reason::OwnValue: return "'{0}' may differ between threads";
  case Reason::TeamUnproved: return "it is not proved that all threads of a block or grid run it alike, and rely on none of their own accesses around it";
  case Reason::LanesPart: return "this statement differs between indices, and jumps or declares several variables";
  case Reason::LaneByReference: return "this call takes a value of one index by reference, and a copy might choose another overload";
  case Reason::NoPlainNumber: return "'{0}' differs between indices, and is not a number that is declared and used plainly";
  case Reason::Untraceable: return "it has a goto, an error, a skipped #include or a head that an #if chooses, or nests more than {0} deep";
  case Reason::ExpandsPack: return "another instantiation may expand its pack differently";
  case Reason::BodyInMacro: return "its body is spelled by a macro";
  case Reason::IsConstexpr: return "it is constexpr in some build, and the helpers are not";
  case Reason::NotInstantiated: return "no analysed file instantiates it";
  case Reason::VariantsDiffer: return "the instantiations or builds differ in what they do here";
  case Reason::OtherExpansions: return "a header's macro makes it, which other files may expand too, unless -whole-program says not";
  case Reason::SkippedExpansions: return "a macro makes it, which is also expanded where this build does not analyse it";
  case Reason::UnseenUse: return "{0}";
  case Reason::LaunchMayBeOverload: return "another build, or the added argument, may make a launch choose an overload";
  case Reason::HasDefaultParameters: return "it has default or variadic parameters";
  case Reason::ExplicitlyInstantiated: return "it is explicitly instantiated or specialized";
  case Reason::TiedToClusters: return "its grid is tied to its clusters";
  case Reason::DeclarationInMacro: return "the preprocessor has a hand in this declaration";
  case Reason::LaunchInMacro: return "this launch is inside a macro or a larger expression";
  case Reason::UseIsNoLaunch: return "this use of it is no launch that can be changed";
  case Reason::NoLaunch: return "a launch of it cannot be changed";
  case Reason::LaunchesDiffer: return "this launch differs between instantiations";
  case Reason::LaunchIsShared: return "this launch also starts another kernel";
  case Reason::AlreadyWide: return "already {0}-bit";
  case Reason::Vectorized: return "the function casts an array to a wider type, or tests its alignment";
  case Reason::UsesHelpers: return "it calls the helpers of cuvec.cuh";
  case Reason::OneThread: return "only one thread of a warp runs it";
  case Reason::RecordSize: return "records are {0} bytes";
  case Reason::ElementFillsWord: return "each element fills a 128-bit access";
  case Reason::RunTooLong: return "a run of {0} bytes is too long to hold in registers";
  case Reason::Stencil: return "neighbouring threads share these elements, as in a stencil";
  case Reason::OddStride: return "threads are {0} bytes apart, so a wider access would be misaligned for some";
  case Reason::UnknownStride: return "the index is not known to be a multiple of the run's length";
  case Reason::NotDense: return "the loop does not cover a dense, aligned run of at most {0} bytes";
  case Reason::FieldsApart: return "no two fields that it uses share a wide access";
  case Reason::FieldsTooFew: return "the fields that it writes do not fill a wide access";
  case Reason::Uniform: return "all threads of a warp access the same address";
  case Reason::Coalesced: return "each thread accesses one element, and the warp's accesses are coalesced";
  case Reason::NoNeighbour: return "no neighbouring element is accessed with it";
  case Reason::SharedRow: return "the threads of a warp share this row, or walk it side by side";
  case Reason::LineOfWindow: return "it is a line of a window, which is likely to be short";
  case Reason::RaggedRow: return "each thread's row has a length of its own, which is likely to be short";
  case Reason::PairFromTable: return "it is a pair from a table that stays in the cache, and a guard would cost more than one load";
  case Reason::GuardOutweighs: return "a test for overlap would cost more than the one load that it saves";
  case Reason::OddRecord: return "it seems to be in a record of {0} elements, so most wide accesses would be misaligned";
  case Reason::ProbesOutweigh: return "with the tests of its addresses, a chunk would take about {0} instructions, which is too many to gain";
  case Reason::WrapsAround: return "a neighbour's index wraps around, and would be misaligned in every chunk";
  case Reason::LinesInterleave: return "a warp seems to store to lines that interleave, so its test for overlap would fail";
  case Reason::CountsInMemory: return "it updates a local array at a computed index, which sets the pace";
  case Reason::BesideLongLoop: return "a long loop takes the time, and might get slower by the edit";
  case Reason::ComputeBound: return "it computes too much on each element to gain: about {0} instructions";
  case Reason::NoRow: return "no array is accessed at the thread's index";
  case Reason::LargeElements: return "its elements are {0} bytes, which gain nothing from widening";
  case Reason::SkewedRows: return "its rows are not aligned alike, as in a stencil";
  case Reason::ShortRows: return "every launch passes a row that is too short to gain";
  case Reason::FewTrips: return "a thread is likely to run it only once";
  case Reason::ThreadPerElement: return "every launch seems to have a thread for each element, which only cuda-vectorize-widen changes";
  case Reason::CompilerBatches: return "the compiler issues the loads of several iterations together already";
  case Reason::OddPitch: return "every launch passes a pitch that leaves some threads misaligned";
  }
  // clang-format on
  llvm_unreachable("a reason without words");
}

std::string wordsFor(const Cause &Why) {
  return llvm::formatv(/*Validate=*/false, wordsFor(Why.Code), Why.Detail);
}

Note takeReason(llvm::ArrayRef<Cause> &Causes) {
  const Cause &First = Causes.consume_front();
  Note Result{First.Where, wordsFor(First)};
  if (Causes.empty() || Causes.front().Where != First.Where)
    return Result;
  if (First.Code == Reason::MayOverlap)
    Result.Message += ", and " + takeReason(Causes).Message;
  else if (First.Code == Reason::StaysNarrow)
    Result.Message += ": " + takeReason(Causes).Message;
  return Result;
}

} // namespace cuda_vectorize
