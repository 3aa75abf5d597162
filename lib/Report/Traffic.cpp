// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Words what accesses are and what a plan makes of them.

#include "Traffic.h"
#include "cuda-vectorize/Program/Proofs.h"
#include "cuda-vectorize/Report/Reasons.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cuda_vectorize {

std::string describeTraffic(const Plan &P) {
  std::vector<std::string> Parts;
  for (const Region &R : P.Regions)
    for (const Operand &Op : R.Operands)
      for (auto [Counts, Noun] :
           {std::pair(Op.Loads, "loads"), std::pair(Op.Stores, "stores")})
        if (Counts.NarrowCount > Counts.WideCount)
          Parts.push_back(formatv("{0} x {1}-bit {2} -> {3} x {4}-bit",
                                  Counts.NarrowCount, 8 * Counts.NarrowBytes,
                                  Noun, Counts.WideCount,
                                  8 * Counts.WideBytes));
  std::stable_partition(Parts.begin(), Parts.end(), [](llvm::StringRef Part) {
    return Part.contains("loads");
  });
  constexpr size_t MostParts = 4;
  if (Parts.size() <= MostParts)
    return llvm::join(Parts, ", ");
  return formatv(
      "{0} and {1} more",
      llvm::join(llvm::ArrayRef(Parts).take_front(MostParts - 1), ", "),
      Parts.size() - MostParts + 1);
}

std::string describeTraffic(const FunctionPlans &F, const Plan &P) {
  llvm::MapVector<std::string, std::vector<std::string>,
                  std::map<std::string, unsigned>>
      Instances;
  const std::string Own = describeTraffic(P);
  Instances[Own].push_back(F.Instance);
  for (const auto &[Name, Plans] : F.PlansByInstance) {
    auto Same = llvm::find_if(Plans, [&](const Plan &Other) {
      return Other.Id == P.Id && Other.Offset == P.Offset;
    });
    if (Name != F.Instance && Same != Plans.end())
      Instances[describeTraffic(*Same)].push_back(Name);
  }
  if (Own.empty() || Instances.size() == 1)
    return Own;
  std::vector<std::string> Parts;
  for (const auto &[Traffic, Names] : Instances)
    Parts.push_back(formatv(
        "{0} in '{1}'{2}", Traffic.empty() ? "no change" : Traffic,
        Names.front(),
        Names.size() > 1 ? formatv(" and {0} more", Names.size() - 1).str()
                         : ""));
  return llvm::join(Parts, "; ");
}

static bool onlyBatches(const Region &R) {
  return R.Loop && R.Loop->RunBy == Runner::Shared &&
         R.Loop->Among == Team::Alone;
}

bool onlyHoists(const Region &R) {
  return R.Kind == Region::Form::Staged &&
         llvm::all_of(R.Operands, [](const Operand &Op) {
           return std::max(Op.Loads.ratio(), Op.Stores.ratio()) <= 1;
         });
}

void describeSharing(const Plan &P, Finding &Result) {
  const Region &R = P.Regions.front();
  Result.FixTitle = "Give each thread neighbouring elements";
  if (R.Kind == Region::Form::Chunked) {
    Result.Message =
        "the inner loop runs once for several indices, so " + Result.Message;
    return;
  }
  if (!onlyBatches(R)) {
    Result.Message =
        formatv("the threads of a {0} trade indices, so {1}{2}",
                R.Loop->Among == Team::Warp    ? "warp"
                : R.Loop->Among == Team::Block ? "block"
                                               : "grid",
                Result.Message,
                R.Loop->Reassociates ? "; the sum's rounding may change" : "");
    return;
  }
  llvm::ArrayRef<Cause> Causes = R.Loop->WhyAlone;
  bool NeedsOnlyFlag =
      Causes.size() == 1 && Causes.front().Code == Reason::RoundsDifferently;
  while (!Causes.empty()) {
    Note Why = takeReason(Causes);
    Result.Notes.push_back(
        {Why.Where, "no access is wider, since " + Why.Message +
                        (NeedsOnlyFlag ? ": " + Result.Message : "")});
  }
  Result.FixTitle = "Load several iterations' elements together";
  Result.Message = "the loads of several iterations are issued together";
}

void promise(const FunctionPlans &F, const Plan &P, Promise &Promised) {
  for (const std::string &Kernel : F.Kernels)
    if (!llvm::is_contained(Promised.Kernels, Kernel))
      Promised.Kernels.push_back(Kernel);
  for (const Region &R : P.Regions)
    for (const Operand &Op : R.Operands) {
      if (onlyBatches(R) || onlyHoists(R) || Op.Facts.IsOnChip) {
        Promised.BatchesLoads |= onlyBatches(R) || onlyHoists(R);
        continue;
      }
      // A compiler narrows a load of which little is used.
      auto Bits = [](const Traffic &T) {
        return T.NarrowCount > T.WideCount
                   ? 8 * std::min<unsigned>(
                             T.WideBytes,
                             llvm::bit_ceil(T.NarrowCount * T.NarrowBytes /
                                            T.WideCount))
                   : 0;
      };
      Promised.LoadBits = std::max(Promised.LoadBits, Bits(Op.Loads));
      Promised.StoreBits = std::max(Promised.StoreBits, Bits(Op.Stores));
    }
}

std::string describeAccess(const Evidence &Access, const ProgramFacts &Facts) {
  constexpr int64_t Sector = SectorBytes;
  int64_t Bytes = Access.BytesPerThread,
          Stride = Access.IsUniform ? 0 : std::abs(Access.Stride.value_or(0));
  int64_t Used =
      std::min(Sector, Stride == 0 ? Bytes
                                   : Sector * std::min(Bytes, Stride) /
                                         std::min(Stride, Sector));
  std::string Pattern =
      Access.IsUniform || Access.Stride == 0 ? "stride 0 across a warp"
      : Access.Stride
          ? formatv("stride {0} bytes across a warp", *Access.Stride).str()
          : "run-time stride across a warp";
  Origin Known = originOf(Access, Facts);
  std::string Alignment =
      Known.Bits.modulus() == 1
          ? "alignment unknown"
          : formatv("address is {0} modulo {1} ({2})", Known.Bits.remainder(),
                    Known.Bits.modulus(),
                    Known.Declared ? "declared" : "proved")
                .str();
  return formatv("{0}; {1}{2} of 32 bytes used per sector; {3}", Pattern,
                 Access.Stride || Access.IsUniform ? "" : "at least ", Used,
                 Alignment);
}

} // namespace cuda_vectorize
