// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Check globs and check options.

#include "cuda-vectorize/Driver/Configuration.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "cuda-vectorize/Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/YAMLParser.h"
#include <filesystem>

using namespace llvm;
using clang::tidy::ClangTidyOptions;
using clang::tidy::GlobList;

namespace cuda_vectorize {

Error applyGlobs(StringRef Globs, std::set<Check> &Checks, StringRef Own) {
  SmallVector<StringRef> Items;
  SplitString(Globs, Items, ", \t\r\n");
  for (StringRef Glob : Items) {
    bool Enables = !Glob.consume_front("-");
    GlobList Pattern(Glob);
    auto Matches = make_filter_range(allChecks(), [&](const CheckInfo &Info) {
      return Pattern.contains(Info.Name);
    });
    if (Matches.empty() && Glob.starts_with(Own))
      return createStringError("unknown check '" + Glob +
                               "'; -checks='*' -list-checks shows them all");
    for (const CheckInfo &Info : Matches) {
      if (Enables)
        Checks.insert(Info.Id);
      else
        Checks.erase(Info.Id);
    }
  }
  return Error::success();
}

Error readPathGlobs(StringRef Globs, StringRef Base,
                    std::vector<PathGlob> &Into) {
  SmallVector<StringRef> Items;
  SplitString(Globs, Items, ",\n");
  for (StringRef Item : Items) {
    if (Error Failure = GlobPattern::create(Item).takeError())
      return createStringError(
          "'" + Item + "' is not a glob: " + toString(std::move(Failure)));
    if (!Item.trim().empty())
      Into.push_back({realPath(Base), Item.trim().rtrim('/').str()});
  }
  return Error::success();
}

static bool matches(const PathGlob &Glob, StringRef File) {
  const GlobPattern Pattern = cantFail(GlobPattern::create(Glob.Text));
  // The folders that the two share are no part of what the user is naming.
  const std::string Shared = commonDirectory({Glob.Base + "/.", File.str()});
  for (StringRef Path = File; Path.size() > Shared.size();
       Path = sys::path::parent_path(Path)) {
    const std::string Below = shorten(Path, Shared).str();
    const std::string Relative =
        std::filesystem::path(Path.str()).lexically_relative(Glob.Base);
    if (Pattern.match(Below) || Pattern.match("./" + Below) ||
        Pattern.match(Relative) || Pattern.match(sys::path::filename(Path)) ||
        (Glob.Text.starts_with('/') && Pattern.match(Path)))
      return true;
  }
  return false;
}

bool matchesAny(ArrayRef<PathGlob> Globs, StringRef File) {
  return any_of(Globs,
                [&](const PathGlob &Glob) { return matches(Glob, File); });
}

/// Reads a list like `pool::allocate=256; Tensor::data=16`.
static bool readAlignedFunctions(StringRef List, Options &Into) {
  for (StringRef Item : split(List, ';')) {
    if (Item.trim().empty())
      continue;
    auto [Name, Number] = Item.rsplit('=');
    Name = Name.trim().ltrim(':');
    unsigned Bytes = 0;
    if (Name.empty() || !to_integer(Number.trim(), Bytes) ||
        !isPowerOf2_32(Bytes))
      return false;
    Into.AlignedFunctions[Name.str()] = Bytes;
  }
  return true;
}

/// The folder of the nearest configuration file that has `Key`.
static StringRef folderThatSets(StringRef Key, StringRef File) {
  for (StringRef Folder : foldersAbove(File))
    for (StringRef Name : {"/.clangd", "/.clang-tidy"})
      if (StringRef(readFile(Folder + Name)).contains(Key))
        return Folder;
  return sys::path::parent_path(File);
}

static Error readOption(StringRef Key, StringRef Value, StringRef File,
                        Configuration &Into) {
  auto Expect = [&](bool IsValid, StringRef Wanted) -> Error {
    if (IsValid)
      return Error::success();
    return createStringError("option '" + Key + "' is '" + Value +
                             "', but must be " + Wanted);
  };
  StringRef Name = Key.drop_front(OptionPrefix.size());
  if (Name == "Style") {
    Into.Engine.Spelling = Value == "cast" ? Style::Cast : Style::Helper;
    return Expect(Value == "cast" || Value == "helper", "'helper' or 'cast'");
  }
  if (Name == "WholeProgram" || Name == "Reassociate") {
    std::optional<bool> Flag = yaml::parseBool(Value);
    (Name == "Reassociate" ? Into.Engine.Reassociate
                           : Into.Engine.WholeProgram) = Flag.value_or(false);
    return Expect(Flag.has_value(), "true or false");
  }
  if (Name == "AlignedFunctions")
    return Expect(readAlignedFunctions(Value, Into.Engine),
                  "like 'name=16;other=256', with powers of two");
  if (Name == "Kernels") {
    Into.Kernels = Value;
    return Error::success();
  }
  if (Name == "Exclude")
    return readPathGlobs(Value, folderThatSets(Key, File), Into.Excluded);
  if (Name == "HeaderDirectory") {
    if (!Value.empty())
      Into.HeaderDirectory = resolve(folderThatSets(Key, File), Value);
    return Error::success();
  }
  return createStringError("unknown option '" + Key + "'");
}

Expected<Configuration> readCheckOptions(const ClangTidyOptions &Tidy,
                                         StringRef File) {
  Configuration Config;
  for (const auto &[Key, Option] : Tidy.CheckOptions)
    if (Key.starts_with(OptionPrefix))
      if (Error Failure = readOption(Key, Option.Value, File, Config))
        return Failure;
  return Config;
}

/// clang-tidy's own loader skips a broken file, where this one must fail.
static Expected<ClangTidyOptions> loadTidyOptions(StringRef File) {
  SmallVector<ClangTidyOptions, 2> InnermostFirst;
  for (StringRef Folder : foldersAbove(File)) {
    auto Text = MemoryBuffer::getFile(Folder + "/.clang-tidy");
    if (!Text || (*Text)->getBuffer().empty())
      continue;
    std::string Problem;
    ErrorOr<ClangTidyOptions> Parsed = clang::tidy::parseConfigurationWithDiags(
        **Text, [&](const SMDiagnostic &Diag) { Problem = Diag.getMessage(); });
    // A file for another version of clang-tidy, and not for us, is no error.
    if (!Parsed && !(*Text)->getBuffer().contains("cuda-vectorize"))
      break;
    if (!Parsed)
      return createStringError("cannot read '" + Folder +
                               "/.clang-tidy': " + Problem);
    InnermostFirst.push_back(*Parsed);
    if (!Parsed->InheritParentConfig.value_or(false))
      break;
  }
  ClangTidyOptions Merged;
  for (const ClangTidyOptions &Inner : reverse(InnermostFirst))
    Merged.mergeWith(Inner, /*Order=*/0);
  return Merged;
}

/// A list that never names these checks was written for clang-tidy's own, and
/// its `-*` or `*` is not meant for them.
static Error applyConfiguredGlobs(const std::optional<std::string> &Globs,
                                  std::set<Check> &Checks) {
  if (!Globs || !StringRef(*Globs).contains("cuda-vectorize"))
    return Error::success();
  return applyGlobs(*Globs, Checks, "cuda-vectorize");
}

Expected<Configuration> loadConfiguration(StringRef File) {
  Expected<ClangTidyOptions> Tidy = loadTidyOptions(File);
  if (!Tidy)
    return Tidy.takeError();
  Expected<Configuration> Config = readCheckOptions(*Tidy, File);
  if (!Config)
    return Config;
  for (StringRef Folder : foldersAbove(File))
    if (Config->Folder.empty() && !readFile(Folder + "/.clang-tidy").empty())
      Config->Folder = Folder;
  Config->TurnsAllOff =
      Regex("(^|[, \n])-[*][, \t\r\n]*$").match(Tidy->Checks.value_or(""));
  Config->HeaderFilter = Tidy->HeaderFilterRegex.value_or("");
  Config->ExcludeHeaderFilter = Tidy->ExcludeHeaderFilterRegex.value_or("");
  for (const CheckInfo &Info : allChecks())
    if (Info.OnByDefault)
      Config->Engine.Checks.insert(Info.Id);
  if (Error Failure =
          joinErrors(applyConfiguredGlobs(Tidy->Checks, Config->Engine.Checks),
                     applyConfiguredGlobs(Tidy->WarningsAsErrors,
                                          Config->WarningsAsErrors)))
    return Failure;
  return Config;
}

} // namespace cuda_vectorize
