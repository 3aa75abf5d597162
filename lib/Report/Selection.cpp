// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Matches kernels by name, and findings by place.

#include "cuda-vectorize/Report/Selection.h"
#include "clang-tidy/GlobList.h"
#include "cuda-vectorize/Verify/Compare.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_vectorize {

static SmallVector<StringRef> globsIn(StringRef List) {
  SmallVector<StringRef> Globs;
  SplitString(List, Globs, ", \t\r\n");
  return Globs;
}

/// A glob may leave out the namespaces at the start of the name.
static bool matches(StringRef Glob, StringRef Name) {
  const clang::tidy::GlobList Pattern(Glob.ltrim('-').ltrim(':'));
  for (; !Name.empty(); Name = Name.split("::").second)
    if (Pattern.contains(Name))
      return true;
  return false;
}

/// The last glob that matches decides. `-*` only clears those before it.
std::optional<bool> Selection::verdictOn(StringRef QualifiedName) const {
  std::optional<bool> Wanted;
  for (StringRef Glob : globsIn(Kernels))
    if (Glob == "-*")
      Wanted.reset();
    else if (matches(Glob, QualifiedName))
      Wanted = !Glob.starts_with("-");
  return Wanted;
}

/// A list that only takes away starts from all kernels.
static bool startsFromAll(StringRef List) {
  return all_of(globsIn(List), [](StringRef Glob) {
    return Glob.starts_with("-") && Glob != "-*";
  });
}

bool Selection::mayEdit(Check Id, const std::string &File) const {
  const auto Listed = ChecksByFile.find(File);
  return Listed == ChecksByFile.end() || Listed->second.contains(Id);
}

bool Selection::takeFunction(const std::string &File, StringRef Name,
                             const std::set<std::string> &Callers,
                             bool HasPlans) {
  if (!Kernels.empty()) {
    std::set<std::string> Names = {Name.str()};
    for (const std::string &Symbol : Callers)
      Names.insert(KernelName(Symbol).Qualified);
    Offered.insert(Names.begin(), Names.end());
    auto AnyIs = [&](bool Wanted) {
      return any_of(Names,
                    [&](StringRef Each) { return verdictOn(Each) == Wanted; });
    };
    // An edit in a shared helper would change a kernel that is ruled out.
    if (AnyIs(false) || (!AnyIs(true) && !startsFromAll(Kernels)))
      return false;
    Taken.insert(Name.str());
  }
  if (Silent.contains(File))
    return false;
  const auto Listed = ChecksByFile.find(File);
  if (Listed == ChecksByFile.end() || !Listed->second.empty())
    return true;
  if (HasPlans)
    LeftOut.insert(File);
  return false;
}

bool Selection::has(const Finding &Found, StringRef Text) const {
  const std::string &File = Found.Where.File;
  if (Silent.contains(File) || !mayEdit(Found.Id, File) ||
      any_of(Found.Edits, [&](const Edit &Change) {
        return !mayEdit(Found.Id, Change.Where.File);
      }))
    return false;
  if (!Kernels.empty() && !Found.Function.empty()) {
    const std::string Name =
        Found.Function.substr(Found.Function.rfind(':') + 1);
    if (Offered.contains(Name)
            ? !Taken.contains(Name)
            : !verdictOn(Found.Function).value_or(startsFromAll(Kernels)))
      return false;
  }
  if (LineFilter.empty())
    return true;
  const unsigned Line = 1 + Text.take_front(Found.Where.Offset).count('\n');
  return any_of(LineFilter, [&](const Lines &Entry) {
    return File.ends_with(Entry.Suffix) &&
           (Entry.Ranges.empty() || any_of(Entry.Ranges, [&](auto Range) {
              return Range.first <= Line && Line <= Range.second;
            }));
  });
}

std::vector<StringRef> Selection::idleGlobs() const {
  std::vector<StringRef> Idle;
  for (StringRef Glob : globsIn(Kernels))
    if (none_of(Offered, [&](StringRef Name) { return matches(Glob, Name); }))
      Idle.push_back(Glob);
  return Idle;
}

} // namespace cuda_vectorize
