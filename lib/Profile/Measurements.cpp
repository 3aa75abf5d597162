// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Each name in a profile goes to the kernels that it fits best.

#include "cuda-vectorize/Profile/Measurements.h"
#include "Signature.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_vectorize {

namespace {

struct Instance {
  const KernelId *Kernel;
  std::string Symbol;
  Signature Spelled;
};

class Matcher {
public:
  explicit Matcher(const std::map<KernelId, KernelFacts> &Kernels);
  Error add(const Profile &From, std::vector<ProfiledLaunch> KernelRuns::*Side);

  Measurements Result;

private:
  std::map<const KernelId *, std::string> findKernels(StringRef Name) const;

  std::multimap<std::string, Instance> ByName;
};

} // namespace

Matcher::Matcher(const std::map<KernelId, KernelFacts> &Kernels) {
  for (const auto &[Id, Facts] : Kernels) {
    auto Add = [&](const std::string &Symbol, const Signature &Spelled) {
      ByName.emplace(Spelled.Name, Instance{&Id, Symbol, Spelled});
    };
    for (const std::string &Symbol : Facts.Symbols)
      Add(Symbol, Signature(Symbol));
    if (Facts.Symbols.empty())
      Add("", Signature(Id.Name + "<>"));
  }
}

/// With the symbol of the one instantiation that fits, if one does.
std::map<const KernelId *, std::string>
Matcher::findKernels(StringRef Name) const {
  const Signature Profiled(Name);
  std::map<const KernelId *, std::string> Found;
  Fit Best = Fit::OtherArguments;
  for (const Instance &Each :
       make_second_range(make_range(ByName.equal_range(Profiled.Name)))) {
    const Fit Own = fitOf(Profiled, Each.Spelled);
    if (Own > Best)
      Found.clear();
    if (Own < Best)
      continue;
    Best = Own;
    auto [Known, IsFirst] = Found.try_emplace(Each.Kernel, Each.Symbol);
    if (!IsFirst || Own == Fit::OtherArguments)
      Known->second.clear();
  }
  return Found;
}

Error Matcher::add(const Profile &From,
                   std::vector<ProfiledLaunch> KernelRuns::*Side) {
  bool HasAny = false;
  for (const auto &[Name, Launches] : From.Launches) {
    const auto Kernels = findKernels(Name);
    if (Kernels.size() > 1)
      Result.Warnings.push_back(
          formatv("{0}: '{1}' fits {2} kernels, which are judged together",
                  From.File, Name, Kernels.size()));
    for (const auto &[Kernel, Symbol] : Kernels) {
      KernelRuns &Runs = Result.Kernels[*Kernel][Symbol];
      if (Runs.Name.empty())
        Runs.Name = Name;
      append_range(Runs.*Side, Launches);
      HasAny = true;
    }
  }
  if (HasAny)
    return Error::success();
  return createStringError(
      "cannot use the profile '" + From.File +
      "': it seems to be of another program, since the analysed files define "
      "none of its kernels, such as '" +
      From.Launches.begin()->first + "'");
}

/// One profile may have bare names, where the other tells instantiations apart.
static void poolIfUnpaired(std::map<std::string, KernelRuns> &Instances) {
  auto Unknown = Instances.find("");
  if (Unknown == Instances.end() || compareRuns(Unknown->second))
    return;
  KernelRuns All{Unknown->second.Name};
  for (const KernelRuns &Runs : make_second_range(Instances)) {
    append_range(All.Before, Runs.Before);
    append_range(All.After, Runs.After);
  }
  if (All.Before.size() == All.After.size())
    Instances = {{"", std::move(All)}};
}

Expected<Measurements>
matchProfiles(const Profile &Before, const std::optional<Profile> &After,
              const std::map<KernelId, KernelFacts> &Kernels) {
  Matcher Names(Kernels);
  Measurements &Result = Names.Result;
  Result.BeforeFile = Before.File;
  for (const auto &Launches : make_second_range(Before.Launches))
    Result.Nanoseconds += totalNanoseconds(Launches);
  if (Error Failure = Names.add(Before, &KernelRuns::Before))
    return Failure;
  if (!After)
    return std::move(Result);

  Result.AfterFile = After->File;
  if (Error Failure = Names.add(*After, &KernelRuns::After))
    return Failure;
  auto Differ = [&](const Twine &How) {
    return createStringError("cannot compare the profiles '" + Before.File +
                             "' and '" + After->File + "': " + How);
  };
  if (!Before.Architecture.empty() && !After->Architecture.empty() &&
      Before.Architecture != After->Architecture)
    return Differ("they are of GPUs of compute capability " +
                  Before.Architecture + " and " + After->Architecture);
  bool SharesAny = false;
  for (auto &Instances : make_second_range(Result.Kernels)) {
    poolIfUnpaired(Instances);
    for (const KernelRuns &Runs : make_second_range(Instances)) {
      SharesAny |= compareRuns(Runs).has_value();
      if (Runs.Before.size() != Runs.After.size())
        Result.Warnings.push_back(formatv(
            "the launches of '{0}' number {1} in {2} and {3} in {4}", Runs.Name,
            Runs.Before.size(), Before.File, Runs.After.size(), After->File));
    }
  }
  if (!SharesAny)
    return Differ("no kernel of the project ran in both");
  return std::move(Result);
}

} // namespace cuda_vectorize
