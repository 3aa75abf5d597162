// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads `template __global__ void name<...>(...)` from a file's words.

#include "ExplicitInstantiations.h"

using namespace clang;

namespace cuda_vectorize {

/// The last word of the parameters, if the name at `At` is instantiated there.
static const Word *lastParameterOf(ArrayRef<Word> Words, size_t At) {
  ArrayRef<Word> Before = Words.take_front(At),
                 After = Words.drop_front(At + 1);
  while (!Before.empty() && (llvm::is_contained({"__global__", "void", "::"},
                                                Before.back().Text) ||
                             Before.end()->Kind == tok::coloncolon))
    Before = Before.drop_back();
  if (Before.empty() || Before.back().Text != "template")
    return nullptr;
  After = After.drop_until([](const Word &Each) {
    return llvm::is_contained({tok::l_paren, tok::semi, tok::hash}, Each.Kind);
  });
  if (After.empty() || After.front().Kind != tok::l_paren ||
      !(After.begin() == &Words[At + 1] ||
        After.begin()[-1].Text.ends_with(">")))
    return nullptr;
  // A macro's parameter must not replace part of `cuvec::Grid`.
  for (; !Before.empty() && !Before.back().StartsLine;
       Before = Before.drop_back())
    if (llvm::is_contained({"cuvec", "Grid"}, Before.back().Text))
      return nullptr;
  // Parentheses among template arguments have more after them than a `;`.
  const ArrayRef<Word> List = leadingGroup(After);
  After = After.drop_front(List.size());
  return List.size() > 2 && !has(List, "#") && !has(List, "__VA_ARGS__") &&
                 (After.empty() || After.front().Kind == tok::semi ||
                  (After.front().StartsLine &&
                   After.front().Kind != tok::greater &&
                   After.front().Kind != tok::comma))
             ? &List.drop_back().back()
             : nullptr;
}

std::optional<std::vector<Location>>
findInstantiationEnds(StringRef Name, const std::set<Location> &Known,
                      const Source &Src) {
  std::vector<Location> Ends;
  const std::map<std::string, FileID> Files = Src.projectFiles();
  for (const FileID File : llvm::make_second_range(Files)) {
    const StringRef Text = Src.manager().getBufferData(File);
    if (!Text.contains(Name))
      continue;
    auto Locate = [&](const char *At) {
      return Src.locate(Src.manager().getComposedLoc(File, At - Text.begin()));
    };
    const std::vector<Word> Words = Src.wordsOf(File);
    for (const auto &[At, Each] : llvm::enumerate(Words)) {
      if (Each.Text != Name || Known.contains(Locate(Each.Text.begin())))
        continue;
      const Word *Last = lastParameterOf(Words, At);
      if (!Last)
        return std::nullopt;
      Ends.push_back(Locate(Last->Text.end()));
    }
  }
  return Ends;
}

} // namespace cuda_vectorize
