// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Reads `nvcc --dryrun`, where lists, quoting, defaults, nvcc.profile and the
/// macros of each option and architecture have all been worked out.

#include "NvccSteps.h"
#include "cuda-vectorize/Driver/Compile.h"
#include "cuda-vectorize/Support/RawText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_vectorize {

using Arguments = std::vector<std::string>;

/// The input, which a dry run does not open.
static constexpr StringLiteral AnyInput = "input.cu";

static Arguments withoutFiles(const BuildUnit &Unit, const Arguments &More) {
  Arguments Command = {Unit.Command.front()};
  append_range(Command, portableArguments(
                            Unit, [](StringRef Path) { return Path.str(); }));
  if (is_contained(Unit.Command, "-G") ||
      is_contained(Unit.Command, "--device-debug"))
    Command.emplace_back("-G");
  append_range(Command, More);
  Command.emplace_back(AnyInput);
  return Command;
}

Arguments dryRunOf(const BuildUnit &Unit) {
  return withoutFiles(
      Unit, {"-forward-unknown-to-host-compiler", "--dryrun", "-fatbin"});
}

Arguments showCommandOf(const BuildUnit &Unit) {
  return withoutFiles(Unit, {"--show", "-c"});
}

Arguments readShownCommand(StringRef Shown) {
  // Warnings come first. The script runs the line as words, with no quoting.
  SmallVector<StringRef> Words;
  SplitString(Shown.substr(Shown.rfind('\n') + 1), Words);
  if (!is_contained(Words, AnyInput) ||
      compilerNamed(Words.front()) != Compiler::Nvcc)
    return {};
  erase(Words, AnyInput);
  return {Words.begin(), Words.end()};
}

/// `Preprocess` and `Compile` are the two steps of one device pass.
static std::optional<CompileFlags>
readPass(Arguments Preprocess, const Arguments &Compile, StringRef Directory) {
  // The prelude stands in for this header, and Clang defines these macros.
  if (auto Runtime = find(Preprocess, "cuda_runtime.h");
      Runtime != Preprocess.end() && Runtime != Preprocess.begin())
    Preprocess.erase(Runtime - 1, Runtime + 1);
  erase_if(Preprocess, [](StringRef Word) {
    return Word == "-D__CUDACC__" || Word == "-D__NVCC__" ||
           Word.starts_with("-D__CUDA_ARCH__=");
  });
  std::optional<CompileFlags> Flags = expectedToOptional(
      readFlags(Compiler::Clang, ArrayRef(Preprocess).drop_front(), Directory));
  if (!Flags)
    return std::nullopt;
  Flags->HostCompiler = Preprocess.front();
  Flags->RelocatableDeviceCode = is_contained(Preprocess, "-D__CUDACC_RDC__");
  for (StringRef Word : Compile) {
    if (Word.consume_front("compute_"))
      Flags->Architecture = Word;
    else if (Word.consume_front("--c++") && Flags->Standard.empty())
      Flags->Standard = "gnu++" + Word.str();
    else if (Word.consume_front("--pending_instantiations="))
      Flags->ClangFlags.push_back("-ftemplate-depth=" + Word.str());
  }
  return Flags;
}

std::optional<CompileFlags> readDryRun(StringRef Steps, StringRef Directory) {
  // With no GPU, `native` falls back on one that is older than the code
  // expects.
  if (Steps.contains("Cannot find valid GPU"))
    return std::nullopt;
  auto Age = [](const CompileFlags &Flags) {
    // Of 90 and 90a, the latter sees more code.
    return std::pair(leadingNumber(Flags.Architecture),
                     Flags.Architecture.size());
  };
  std::optional<CompileFlags> Newest;
  Arguments Preprocess;
  for (StringRef Line : split(Steps, '\n')) {
    const Arguments Words = splitWords(Line.consume_front("#$ ") ? Line : "");
    if (is_contained(Words, "-E"))
      Preprocess = Words;
    else if (!Words.empty() && !Preprocess.empty() &&
             sys::path::filename(Words.front()) == "cicc")
      if (auto Pass = readPass(Preprocess, Words, Directory);
          Pass && (!Newest || Age(*Pass) > Age(*Newest)))
        Newest = std::move(Pass);
  }
  return Newest;
}

} // namespace cuda_vectorize
