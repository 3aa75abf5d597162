// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// A `.clang-tidy` is nested if some of the project's CUDA files lie outside
/// its folder. It then speaks for the files in there, whoever includes them.

#include "cuda-vectorize/Engine/Settings.h"
#include "cuda-vectorize/Support/Paths.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_vectorize {

Expected<const Configuration &> Settings::of(StringRef File) {
  const std::string Folder = sys::path::parent_path(File).str();
  if (auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return Known->second;
  Expected<Configuration> Config = loadConfiguration(File);
  if (!Config)
    return Config.takeError();
  if (Config->Folder.empty() || isWithin(Top, realPath(Config->Folder)))
    return ByFolder[Folder] = AtTop;
  // A folder that opts out stays out, whatever -checks adds for the others.
  const bool OptsOut = Config->TurnsAllOff || Config->Engine.Checks.empty();
  if (Error Failure = Override(*Config))
    return Failure;
  if (OptsOut)
    Config->Engine.Checks.clear();
  return ByFolder[Folder] = std::move(*Config);
}

Expected<std::set<Check>> Settings::checksFor(StringRef File) {
  const std::string Real = realPath(File);
  if (matchesAny(AtTop.Excluded, Real))
    return std::set<Check>();
  Expected<const Configuration &> Config = of(Real);
  if (!Config)
    return Config.takeError();
  return matchesAny(Config->Excluded, Real) ? std::set<Check>()
                                            : Config->Engine.Checks;
}

Expected<Settings> Settings::load(const Inputs &Sources, Overrides Override) {
  Settings All;
  All.Override = std::move(Override);
  std::vector<std::string> Mains;
  for (const BuildUnit &Unit : Sources.Units)
    Mains.push_back(realPath(Unit.MainFile));
  Mains = withoutUnityFiles(Mains);
  std::vector<std::string> Files = withoutUnityFiles(Sources.DatabaseFiles);
  append_range(Files, Mains);
  All.Top = Files.empty() ? workingDirectory() : commonDirectory(Files);
  for (const std::string &Folder : Sources.Folders)
    append_values(All.Folders, Folder, realPath(Folder + "/../include"));

  if (Error Failure =
          loadConfiguration(resolve(All.Top, "any.cu")).moveInto(All.AtTop))
    return Failure;
  if (Error Failure = All.Override(All.AtTop))
    return Failure;
  for (const std::string &File : Mains) {
    Expected<std::set<Check>> Checks = All.checksFor(File);
    if (!Checks)
      return Checks.takeError();
    if (All.Run.Engine.Checks.empty() && !Checks->empty())
      All.Run = cantFail(All.of(File));
    set_union(All.Run.Engine.Checks, *Checks);
  }
  if (All.Run.Engine.Checks.empty())
    All.Run = All.AtTop;
  if (All.Run.Engine.Checks.empty())
    return createStringError("no checks are enabled");
  return All;
}

bool Settings::excludes(StringRef File) {
  return all_of(withoutUnityFiles({File.str()}), [&](StringRef Source) {
    const auto Checks = expectedToOptional(checksFor(Source));
    return Checks && Checks->empty();
  });
}

/// Whether the named folders and the header filters of `Reader` admit `File`.
bool Settings::isInReach(StringRef File, const BuildUnit &Reader) {
  const std::string Real = realPath(File), Main = realPath(Reader.MainFile);
  if (Real == Main)
    return true;
  const bool IsNamed =
      Folders.empty() ||
      any_of(Folders, [&](StringRef Folder) { return isWithin(Real, Folder); });
  if (Real.ends_with(".cu"))
    return IsNamed;
  Expected<const Configuration &> Own = of(Main);
  const Configuration &Config = Own ? *Own : AtTop;
  consumeError(Own.takeError());
  // clang-tidy matches the name as the compiler spells it.
  auto Matches = [&](StringRef Filter) {
    const Regex Pattern(Filter);
    return !Filter.empty() && (Pattern.match(Real) ||
                               Pattern.match(shorten(File, Reader.Directory)));
  };
  if (Matches(Config.ExcludeHeaderFilter))
    return false;
  // A filter that is no regular expression, such as `*`, counts as not set.
  return Config.HeaderFilter.empty() || !Regex(Config.HeaderFilter).isValid()
             ? IsNamed
             : Matches(Config.HeaderFilter);
}

Selection Settings::select(ArrayRef<BuildUnit> Units,
                           std::vector<FileError> &Errors) {
  std::map<std::string, bool> Reached;
  for (const BuildUnit &Unit : Units)
    for (const std::string &File : Unit.Files)
      if (bool &IsReached = Reached[realPath(File)]; !IsReached)
        IsReached = isInReach(File, Unit);

  Selection Chosen;
  Chosen.Kernels = Run.Kernels;
  Chosen.LineFilter = LineFilter;
  for (const auto &[File, IsReached] : Reached) {
    std::set<Check> &Checks = Chosen.ChecksByFile[File];
    if (IsReached)
      if (Error Failure = checksFor(File).moveInto(Checks))
        Errors.push_back({File, toString(std::move(Failure))});
    // What a check says while it is off for the whole run is up to the engine.
    for (const CheckInfo &Info : allChecks())
      if (!Checks.empty() && !Run.Engine.enables(Info.Id))
        Checks.insert(Info.Id);
  }
  return Chosen;
}

} // namespace cuda_vectorize
