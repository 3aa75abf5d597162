// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// When `.cs` pays, and when `.nc` is proved safe.

#include "cuda-vectorize/Program/Hints.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace cuda_vectorize {

/// Whether `Packed` has `desc.f=` just before `Kind`, and gives that `desc` no
/// width but 32 or 0.
static bool setsPlainWidths(llvm::StringRef Packed, size_t Kind) {
  llvm::StringRef Format = Packed.take_front(Kind);
  if (!Format.consume_back(".f="))
    return false;
  Format = Format.substr(Format.find_last_of(";{}.>)") + 1);
  const std::string Width = llvm::Regex::escape(Format) + "[.][xyzw]=";
  return llvm::Regex(Width + "32;").match(Packed) &&
         !llvm::Regex(Width + "([^03]|0[^;]|3[^2]|32[^;])").match(Packed);
}

/// Whether `Text` makes a texture in any way but with channels of 32 bits,
/// which are fetched as they are.
static bool mayConvertTexels(llvm::StringRef Text) {
  static const llvm::Regex Plain(
      "^(cudaCreateChannelDesc(<(float|u?int|unsigned|unsignedint)[124]?>|"
      "[(](32,|0,){4}cudaChannelFormatKind(Float|Signed|Unsigned)[)])|"
      "CU_AD_FORMAT_(FLOAT|(UN)?SIGNED_INT32)[^_])");
  static const llvm::Regex Kind(
      "^cudaChannelFormatKind(Float|Signed|Unsigned);");
  static constexpr llvm::StringRef Makers[] = {
      "cudaCreateChannelDesc", "cudaChannelFormatKind", "CU_AD_FORMAT_"};
  if (Text.contains("cudaReadModeNormalizedFloat"))
    return true;
  if (llvm::none_of(Makers,
                    [&](llvm::StringRef Word) { return Text.contains(Word); }))
    return false;

  std::string Packed = Text.str();
  llvm::erase_if(Packed, llvm::isSpace);
  llvm::SmallVector<llvm::StringRef> Match;
  for (size_t At = 0; At < Packed.size(); ++At) {
    const llvm::StringRef Rest = llvm::StringRef(Packed).substr(At);
    if (llvm::none_of(Makers, [&](llvm::StringRef Word) {
          return Rest.starts_with(Word);
        }))
      continue;
    if (Plain.match(Rest, &Match))
      At += Match.front().size() - 1;
    else if (!Kind.match(Rest) || !setsPlainWidths(Packed, At))
      return true;
  }
  return false;
}

static bool mayFilterTexels(llvm::StringRef Text) {
  static const llvm::Regex Filter(
      "FilterModeLinear|FILTER_MODE_LINEAR|NORMALIZED_COORDINATES|"
      "normalizedCoords *= *[^0f ]");
  return Text.contains("TextureDesc") || Text.contains("TEXTURE_DESC")
             ? Filter.match(Text)
             : Text.contains("cudaFilterModeLinear");
}

ProgramFeatures scanFeatures(const std::map<std::string, std::string> &Sources,
                             ProgramFeatures Features) {
  // The runtime's and the driver's launch attributes, and graph edges.
  static constexpr llvm::StringRef Launches[] = {
      "AttributeProgrammatic", "ATTRIBUTE_PROGRAMMATIC",
      "programmaticStreamSerialization", "TypeProgrammatic",
      "TYPE_PROGRAMMATIC"};
  for (const auto &[File, Text] : Sources) {
    for (llvm::StringRef Word : Launches)
      if (size_t At = Text.find(Word);
          At != std::string::npos && !Features.DependentLaunch)
        Features.DependentLaunch = {File, static_cast<unsigned>(At)};
    Features.HasConvertingTexture |= mayConvertTexels(Text);
    Features.HasFilteringTexture |= mayFilterTexels(Text);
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
