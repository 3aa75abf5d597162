// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Analyses a few lines of CUDA against a stand-in for the toolkit.

#ifndef TEST_UNIT_SMALLPROGRAM_H
#define TEST_UNIT_SMALLPROGRAM_H

#include "cuda-vectorize/Analysis/Origins.h"
#include "cuda-vectorize/Analysis/Script.h"
#include "cuda-vectorize/Analysis/Source.h"

namespace cuda_vectorize {

struct TestFile {
  std::string Name;
  std::string Text;
};

class SmallProgram {
public:
  /// Each `.cu` file is a unit, which may include the other files.
  SmallProgram(std::vector<TestFile> Files, Options Opts = {});
  SmallProgram(std::string Text, Options Opts = {})
      : SmallProgram(std::vector<TestFile>{{"a.cu", std::move(Text)}},
                     std::move(Opts)) {}

  const ProgramFacts &facts() const { return *Facts; }
  const replay::Scripts &scripts() const { return Scripts; }
  /// Of the last declaration called `Name`; a parameter is "function.name".
  const std::string &id(const std::string &Name) const { return Ids.at(Name); }
  /// Such as "256n+4", "16n declared", or "?" if nothing is known.
  std::string bits(const std::string &Name) const;

private:
  std::map<std::string, std::string> Ids;
  std::optional<ProgramFacts> Facts;
  replay::Scripts Scripts;
};

using SourceCallback = llvm::function_ref<void(const Source &)>;
/// Parses `Text` and calls `Use` while its AST lives.
void withSource(std::string Text, SourceCallback Use);

inline const Options WholeProgram{.WholeProgram = true};

/// The messages of `Notes`, one to a line.
std::string linesOf(const std::vector<Note> &Notes);

} // namespace cuda_vectorize

#endif // TEST_UNIT_SMALLPROGRAM_H
