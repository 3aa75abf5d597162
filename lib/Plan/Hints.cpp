// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// When `.cs` pays, and when `.nc` is proved safe.

#include "cuda-vectorize/Plan/Hints.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuda_vectorize {

ProgramFeatures
scanFeatures(const std::map<std::string, std::string> &Sources) {
  // The runtime's and the driver's launch attributes, and graph edges.
  static constexpr llvm::StringRef Launches[] = {
      "AttributeProgrammatic", "ATTRIBUTE_PROGRAMMATIC",
      "programmaticStreamSerialization", "TypeProgrammatic",
      "TYPE_PROGRAMMATIC"};
  static constexpr llvm::StringRef Conversions[] = {
      "cudaReadModeNormalizedFloat", "cudaCreateChannelDescHalf", "Normalized8",
      "Normalized16"};
  ProgramFeatures Features;
  for (const auto &[File, Text] : Sources) {
    for (llvm::StringRef Word : Launches)
      if (size_t At = Text.find(Word);
          At != std::string::npos && !Features.DependentLaunch)
        Features.DependentLaunch = {File, static_cast<unsigned>(At)};
    for (llvm::StringRef Word : Conversions)
      Features.HasConvertingTexture |= llvm::StringRef(Text).contains(Word);
  }
  return Features;
}

namespace {

struct Chooser {
  const CacheUse &Kernel;
  const ProgramFacts &Facts;
  const ProgramFeatures &Features;
  const Options &Opts;

  Hint choose(const CachedArray &Array) const;
  void chooseStreaming(Hint &Result) const;
  std::optional<Note> findConcurrentWrite() const;
  std::optional<Note> whyNotReadOnly(const CachedArray &Array) const;
};

} // namespace

std::optional<Note> Chooser::findConcurrentWrite() const {
  if (Kernel.UnknownWrite || !Features.DependentLaunch)
    return Kernel.UnknownWrite;
  return Note{*Features.DependentLaunch,
              "the kernel may take part in a programmatic dependent launch"};
}

void Chooser::chooseStreaming(Hint &Result) const {
  auto Protected = llvm::find_if(Kernel.Arrays, [](const CachedArray &Other) {
    return Other.GainsFromCache;
  });
  if (Protected == Kernel.Arrays.end()) {
    Result.Reason.Message = "the kernel has no reused data to protect, and .cs "
                            "gains nothing on a plain stream";
  } else if (Result.Array.IsNonCoherent &&
             (findConcurrentWrite() || Opts.Spelling == Style::Cast)) {
    Result.Reason.Message = "a streaming load would lose the read-only path "
                            "that '__restrict__' gives it";
  } else {
    Result.Policy =
        Result.Array.IsNonCoherent ? &StreamingReadOnly : &Streaming;
    Result.Reason.Message =
        llvm::formatv("streaming it leaves the cache to '{0}', which is {1}",
                      Protected->Name, describe(Protected->Kind));
  }
}

std::optional<Note> Chooser::whyNotReadOnly(const CachedArray &Array) const {
  if (Array.IsWritten)
    return Note{{}, "the kernel writes it"};
  if (Array.IsNonCoherent)
    return Note{{}, "'__restrict__' lets nvcc use the read-only path already"};
  if (std::optional<Note> Concurrent = findConcurrentWrite())
    return Concurrent;
  if (std::optional<Note> Unseen = Facts.findUnseenUse(Kernel.Kernel))
    return Note{Unseen->Where,
                "it is not proved read-only: " + Unseen->Message};
  for (const WrittenPointer &Written : Kernel.Written)
    if (!Facts.areDistinct(Array.Id, Written.Id))
      return Note{Written.Where, "it may overlap '" + Written.Name +
                                     "', which the kernel writes"};
  return std::nullopt;
}

Hint Chooser::choose(const CachedArray &Array) const {
  Hint Result{Array.GainsFromCache ? Check::ReadOnly : Check::Streaming, Array};
  if (!Opts.enables(Result.Id) ||
      (!Array.GainsFromCache && Array.Kind != Reuse::Once))
    return Result;
  if (!Kernel.TunedBy.empty()) {
    Result.Reason.Message = Kernel.TunedBy;
  } else if (Array.IsInBatchedLoop) {
    Result.Reason.Message =
        "a hint would keep the compiler from unrolling the loop around it";
  } else if (Result.Id == Check::Streaming) {
    chooseStreaming(Result);
  } else if (std::optional<Note> Why = whyNotReadOnly(Array)) {
    Result.Reason = *Why;
  } else {
    Result.Policy = &ReadOnly;
    Result.Reason.Message = "nothing writes it while the kernel runs, so it "
                            "can take the read-only path";
  }
  return Result;
}

/// Keeps of `Kept` what also holds for another variant of the kernel.
static void intersect(Hint &Kept, const Chooser &Other) {
  auto Same = llvm::find_if(Other.Kernel.Arrays, [&](const CachedArray &Array) {
    return Array.Name == Kept.Array.Name && Array.Sites == Kept.Array.Sites;
  });
  Hint Theirs =
      Same == Other.Kernel.Arrays.end() ? Hint() : Other.choose(*Same);
  if (Theirs.Policy == Kept.Policy) {
    std::erase_if(Kept.Array.Accesses, [&](const LoneAccess &Access) {
      return !Theirs.Array.Accesses.contains(Access);
    });
    return;
  }
  Kept.Policy = nullptr;
  Kept.Reason =
      Theirs.Policy || Theirs.Reason.Message.empty()
          ? Note{{}, "the kernel's instantiations differ in how they use it"}
          : Theirs.Reason;
}

std::vector<Hint> chooseHints(const std::set<CacheUse> &Variants,
                              const ProgramFacts &Facts,
                              const ProgramFeatures &Features,
                              const Options &Opts) {
  std::vector<Hint> Hints;
  if (Variants.empty())
    return Hints;
  const Chooser First{*Variants.begin(), Facts, Features, Opts};
  for (const CachedArray &Array : First.Kernel.Arrays) {
    Hint &Kept = Hints.emplace_back(First.choose(Array));
    for (const CacheUse &Other : llvm::drop_begin(Variants))
      if (Kept.Policy)
        intersect(Kept, {Other, Facts, Features, Opts});
  }
  return Hints;
}

} // namespace cuda_vectorize
