// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// What counts as a gain, and what as harm.

#include "cuda-vectorize/Verify/Compare.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;

namespace cuda_vectorize {

static constexpr Transfer Directions[] = {Transfer::Load, Transfer::Store};

StringRef nameOf(Verdict Kind) {
  static constexpr StringRef Names[] = {
      "unverified",      "compiles",
      "gains",           "does-not-compile",
      "adds-warning",    "not-as-promised",
      "already-done",    "loses-cache-operator",
      "adds-spills",     "adds-local-memory",
      "costs-occupancy", "adds-instructions",
      "timed-out"};
  static_assert(std::size(Names) == to_underlying(Verdict::TimedOut) + 1);
  return Names[to_underlying(Kind)];
}

std::string withoutChunked(std::string Name) {
  static const Regex Wrapper("(cuvec::)?functors::Chunked<");
  for (SmallVector<StringRef> Found; Wrapper.match(Name, &Found);) {
    const size_t Begin = Found.front().data() - Name.data();
    Name.erase(Begin, Found.front().size());
    size_t End = Begin;
    for (int Depth = 1; End != Name.size(); ++End)
      if ((Depth += (Name[End] == '<') - (Name[End] == '>')) == 0)
        break;
    Name.erase(End, 1);
  }
  return Name;
}

/// Takes over a demangler's buffer, less the namespace with a hash of the path
/// in which nvcc puts what has internal linkage.
static std::string adoptName(char *Buffer) {
  static const Regex Internal("_INTERNAL_?[0-9a-f]+_[A-Za-z0-9_]*::");
  std::string Name = Buffer ? Buffer : "";
  std::free(Buffer);
  while (Internal.match(Name))
    Name = Internal.sub("", Name);
  return withoutChunked(Name);
}

KernelName::KernelName(StringRef Symbol) {
  // Under -rdc, nvcc puts the module's name before a static kernel's.
  if (StringRef Rest = Symbol; Rest.consume_front("__nv_static_")) {
    size_t Length = 0;
    if (!Rest.consumeInteger(10, Length))
      Symbol = Rest.substr(std::min(Rest.find("_Z", Length), Rest.size()));
  }
  Instance = Symbol.str();
  const std::string Mangled = Instance;
  ItaniumPartialDemangler Demangler;
  if (!Demangler.partialDemangle(Mangled.c_str()) && Demangler.isFunction()) {
    Instance = adoptName(Demangler.getFunctionName(nullptr, nullptr));
    Parameters = adoptName(Demangler.getFunctionParameters(nullptr, nullptr));
    Parameters = StringRef(Parameters).drop_front().drop_back().str();
  }
  Qualified = Instance.substr(0, Instance.find('<'));
}

/// A functor's kernel may remain beside its wrapper's, which is the one to
/// judge.
static auto wrappedFirst(ArrayRef<KernelCode> All) {
  std::vector<std::reference_wrapper<const KernelCode>> Order(All.begin(),
                                                              All.end());
  std::ranges::stable_partition(Order, [](const KernelCode &Each) {
    return StringRef(Each.Symbol).contains("5cuvec8functors7Chunked");
  });
  return Order;
}

std::vector<KernelChange> pairKernels(ArrayRef<KernelCode> Before,
                                      ArrayRef<KernelCode> After) {
  using Key = std::pair<std::string, unsigned>;
  using Overloads = std::multimap<std::string, const KernelCode *>;
  std::map<Key, Overloads> Unpaired;
  for (const KernelCode &New : wrappedFirst(After)) {
    KernelName Name(New.Symbol);
    Unpaired[{Name.Qualified, New.Architecture}].emplace(Name.signature(),
                                                         &New);
  }

  // Pairs by the start of the signature; exact ones first, so that a kernel
  // with a new parameter does not take the place of an overload.
  std::vector<KernelChange> Changes;
  std::set<const KernelCode *> Paired;
  auto PairBy = [&](function_ref<std::string(const KernelName &)> Prefix) {
    for (const KernelCode &Old : wrappedFirst(Before)) {
      if (Paired.contains(&Old))
        continue;
      KernelName Name(Old.Symbol);
      Overloads &Candidates = Unpaired[{Name.Qualified, Old.Architecture}];
      auto New = Candidates.lower_bound(Prefix(Name));
      if (New == Candidates.end() || !New->first.starts_with(Prefix(Name)))
        continue;
      Changes.push_back({Name, Old, *New->second});
      Paired.insert(&Old);
      Candidates.erase(New);
    }
  };
  PairBy([](const KernelName &N) { return N.signature(); });
  PairBy([](const KernelName &N) { return N.Instance + "(" + N.Parameters; });
  PairBy([](const KernelName &N) { return N.Instance + "("; });

  stable_sort(Changes, [](const KernelChange &A, const KernelChange &B) {
    return std::tie(A.Name.Instance, A.Name.Parameters, A.Before.Architecture) <
           std::tie(B.Name.Instance, B.Name.Parameters, B.Before.Architecture);
  });
  return Changes;
}

std::vector<unsigned> promisedKernels(const Promise &Promised,
                                      ArrayRef<KernelChange> Changes) {
  std::set<unsigned> Indices;
  // The promise has Clang's names. Those of nvcc can differ, as for lambdas,
  // and an earlier fix may have added a parameter. The most alike count.
  for (const std::string &Symbol : Promised.Kernels) {
    const KernelName Want(Symbol);
    std::map<int, std::vector<unsigned>> ByLikeness;
    for (auto [Index, Change] : enumerate(Changes))
      if (const KernelName &N = Change.Name; N.Qualified == Want.Qualified)
        ByLikeness[(N.Instance == Want.Instance) +
                   (N.signature() == Want.signature())]
            .push_back(Index);
    if (!ByLikeness.empty())
      set_union(Indices, ByLikeness.rbegin()->second);
  }
  return {Indices.begin(), Indices.end()};
}

/// How many warps the registers of a multiprocessor hold, as far as they
/// matter. Down to the 32 of the largest block, wide accesses keep more bytes
/// in flight than the lost warps did; below it, a launch that used to fit can
/// fail.
static unsigned residentWarps(unsigned Registers, Allowance Allowed) {
  constexpr unsigned Partitions = 4, RegistersPerLane = 512, Granule = 8;
  unsigned Allocated = alignTo(std::max(Registers, 1U), Granule);
  return std::min(Allowed.TakesRegisters ? 32U : 64U,
                  Partitions * (RegistersPerLane / Allocated));
}

static std::map<std::string, unsigned>
bitsByOperator(const KernelCode &Kernel) {
  std::map<std::string, unsigned> Bits;
  for (const auto &[Access, Count] : Kernel.Accesses)
    for (const std::string &Operator : Access.CacheOperators)
      Bits[Operator] += Count * Access.Bits;
  return Bits;
}

std::optional<Judgement> findHarm(const KernelChange &Change,
                                  Allowance Allowed) {
  const std::string &Name = Change.Name.Instance;
  if (Change.Before.Usage && Change.After.Usage) {
    const ResourceUsage &Old = *Change.Before.Usage, &New = *Change.After.Usage;
    if (New.SpillBytes > Old.SpillBytes)
      return Judgement{Verdict::AddsSpills,
                       formatv("spills of '{0}' grow from {1} to {2} bytes",
                               Name, Old.SpillBytes, New.SpillBytes)};
    if (New.LocalBytes > Old.LocalBytes)
      return Judgement{
          Verdict::AddsLocalMemory,
          formatv("local memory of '{0}' grows from {1} to {2} bytes", Name,
                  Old.LocalBytes, New.LocalBytes)};
    if (residentWarps(New.Registers, Allowed) <
        residentWarps(Old.Registers, Allowed))
      return Judgement{
          Verdict::CostsOccupancy,
          formatv("'{0}' goes from {1} to {2} registers, which costs occupancy",
                  Name, Old.Registers, New.Registers)};
  }
  // Other loops or other calls are other numbers of runs for each instruction.
  if (const PathCounts &Old = Change.Before.Paths, &New = Change.After.Paths;
      New.Wide > Old.Most && New.Loops == Old.Loops && !Allowed.ReshapesLoops &&
      Change.After.Callees.size() == Change.Before.Callees.size())
    return Judgement{
        Verdict::AddsInstructions,
        formatv("'{0}' goes from {1} to {2} memory instructions on "
                "its wide path",
                Name, Old.Most, New.Wide)};
  auto Had = bitsByOperator(Change.Before), Has = bitsByOperator(Change.After);
  // One asm statement can take a kernel's other loads off the read-only path.
  // A little may go to a change in unrolling.
  if (4 * Has["nc"] < 3 * Had["nc"])
    return Judgement{Verdict::LosesCacheOperator,
                     formatv("'{0}' loses .nc accesses", Name)};
  for (const auto &[Operator, Bits] : Had)
    if (!Allowed.ReplacesPolicy && Bits && !Has[Operator])
      return Judgement{
          Verdict::LosesCacheOperator,
          formatv("'{0}' loses its .{1} accesses", Name, Operator)};
  return std::nullopt;
}

static unsigned promisedBits(const Promise &Promised, Transfer Direction) {
  return Direction == Transfer::Load ? Promised.LoadBits : Promised.StoreBits;
}

/// A promise with no width is about the cache operator in either direction.
static bool isAbout(const Promise &Promised, Transfer Direction) {
  return promisedBits(Promised, Direction) != 0 ||
         (Promised.LoadBits == 0 && Promised.StoreBits == 0);
}

namespace {
/// The accesses in one direction that are, and are not, as promised.
struct Tally {
  int Good = 0;
  int Other = 0;
};
} // namespace

static Tally tally(const Promise &Promised, Transfer Direction,
                   const KernelCode &Kernel) {
  // Operators such as .nc exist in one direction only.
  StringRef Operator = Promised.CacheOperator;
  const bool IsLoad = Direction == Transfer::Load;
  if (promisedBits(Promised, Direction) != 0 &&
      (IsLoad ? is_contained({"wb", "wt"}, Operator)
              : is_contained({"nc", "ca", "lu", "cv"}, Operator)))
    Operator = "";

  Tally Result;
  for (const auto &[Access, Count] : Kernel.Accesses) {
    if (Access.Direction != Direction)
      continue;
    const bool Good =
        Access.Bits >= promisedBits(Promised, Direction) &&
        (Operator.empty() || is_contained(Access.CacheOperators, Operator));
    (Good ? Result.Good : Result.Other) += Count;
  }
  return Result;
}

static int gainIn(const Promise &Promised, Transfer Direction,
                  const KernelChange &Change) {
  if (!isAbout(Promised, Direction))
    return 0;
  // With nothing to improve, more good accesses are only a guard's two arms.
  const Tally Old = tally(Promised, Direction, Change.Before);
  return std::min(tally(Promised, Direction, Change.After).Good - Old.Good,
                  Old.Other);
}

static std::string describe(const Promise &Promised, unsigned Bits,
                            StringRef Noun) {
  std::string Text = Bits ? formatv("{0}-bit ", Bits).str() : "";
  if (!Promised.CacheOperator.empty())
    Text += "." + Promised.CacheOperator + " ";
  return Text + Noun.str();
}

Judgement judgeGain(const Promise &Promised, const KernelChange &Change) {
  auto Lacks = [&](unsigned Bits, StringRef Noun) {
    return Judgement{Verdict::NotAsPromised,
                     formatv("the compiler gives '{0}' no {1}",
                             Change.Name.Instance,
                             describe(Promised, Bits, Noun))};
  };
  const int Loads = tally(Promised, Transfer::Load, Change.After).Good;
  const int Stores = tally(Promised, Transfer::Store, Change.After).Good;
  if (Promised.BatchesLoads && Promised.LoadBits + Promised.StoreBits == 0)
    return Loads > tally(Promised, Transfer::Load, Change.Before).Good
               ? Judgement{Verdict::Gains}
               : Lacks(0, "batch of loads");
  if (Promised.LoadBits != 0 && Loads == 0)
    return Lacks(Promised.LoadBits, "load");
  if (Promised.StoreBits != 0 && Stores == 0)
    return Lacks(Promised.StoreBits, "store");
  if (Loads + Stores == 0)
    return Lacks(0, "access");

  for (Transfer Direction : Directions)
    if (gainIn(Promised, Direction, Change) > 0)
      return {Verdict::Gains};
  const unsigned Bits = std::max(Promised.LoadBits, Promised.StoreBits);
  return {Verdict::AlreadyDone,
          formatv("the compiler already gives '{0}' as many {1}",
                  Change.Name.Instance, describe(Promised, Bits, "accesses"))};
}

bool gainsWidth(const KernelChange &Change) {
  return any_of(make_first_range(Change.After.Accesses),
                [&](const PtxAccess &New) {
                  return gainIn({.LoadBits = New.Bits, .StoreBits = New.Bits},
                                New.Direction, Change) > 0;
                });
}

bool gainIsOwn(const Promise &Own, ArrayRef<const Promise *> All,
               const KernelChange &Change) {
  return Own.BatchesLoads || any_of(Directions, [&](Transfer Direction) {
           const auto Claims = count_if(All, [&](const Promise *Other) {
             return isAbout(*Other, Direction) && !Other->BatchesLoads &&
                    promisedBits(*Other, Direction) >=
                        promisedBits(Own, Direction) &&
                    (Own.CacheOperator.empty() ||
                     Own.CacheOperator == Other->CacheOperator);
           });
           return isAbout(Own, Direction) &&
                  gainIn(Own, Direction, Change) >= Claims;
         });
}

} // namespace cuda_vectorize
