// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Takes out of a build's command all that would write to the project.
///
/// The compiler runs in a scratch directory, so it can only reach the project
/// through a path. No list of the options that write is complete: an argument
/// with a path goes unless its option is known only to read.

#include "ValueOptions.h"
#include "cuda-vectorize/Driver/Compile.h"
#include "cuda-vectorize/Driver/CompileFlags.h"
#include "cuda-vectorize/Support/Paths.h"
#include "cuda-vectorize/Support/RawText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_vectorize {
namespace {

struct Relocator {
  std::vector<std::string> relocate(ArrayRef<std::string> Arguments,
                                    bool IsForCompiler = true) const;

  void relocateForwarded(ArrayRef<std::string> &Arguments,
                         std::vector<std::string> &Result) const;
  void relocateOption(const ValueOption &Option,
                      ArrayRef<std::string> &Arguments,
                      std::vector<std::string> &Result) const;
  bool isInput(StringRef Argument) const;
  std::string relocateValue(Treatment What, StringRef Value) const;

  const BuildUnit &Unit;
  function_ref<std::string(StringRef)> Redirect;
};

} // namespace

static bool isDroppedFlag(StringRef Argument) {
  static constexpr StringRef Flags[] = {
      // Actions.
      "c", "compile", "S", "E", "preprocess", "cuda", "ptx", "cubin", "fatbin",
      "optix-ir", "ltoir", "clean", "clean-targets", "generate-dependencies",
      "generate-nonsystem-dependencies", "dw", "device-w", "dlink",
      "device-link", "link", "lib", "shared", "run", "dryrun", "fsyntax-only",
      "emit-llvm", "cuda-device-only", "cuda-host-only", "v", "verbose",
      // Side outputs.
      "M", "MM", "MD", "MMD", "MP", "generate-dependencies-with-compile",
      "generate-nonsystem-dependencies-with-compile",
      "generate-dependency-targets", "keep", "save-temps", "objtemp",
      "objdir-as-tempdir", "ftime-trace",
      // Unoptimized code says nothing of what a fix gains.
      "G", "device-debug", "cuda-noopt-device-debug",
      // The output is read.
      "fcolor-diagnostics", "fdiagnostics-color"};
  return Argument == "--" || Argument.starts_with("-Wp,-M") ||
         (Argument.starts_with("-") &&
          is_contained(Flags, Argument.ltrim('-').split('=').first));
}

/// Whether Clang hands the next argument, as it is, to one of its stages.
static bool forwards(StringRef Argument) {
  return Argument.starts_with("-Xarch_") ||
         is_contained({"-Xclang", "-Xpreprocessor", "-Xassembler",
                       "-Xcuda-ptxas", "-Xcuda-fatbinary", "-mllvm"},
                      Argument);
}

/// Whether `Argument` can lead out of the working directory.
static bool holdsPath(StringRef Argument) {
  return Argument.contains('/') || Argument.ends_with("..") ||
         Argument.contains('$') || Argument.starts_with("@");
}

/// Quotes a word for the shell that nvcc starts, and then for nvcc.
static std::string quoteForwarded(StringRef Word) {
  std::string ForShell = Word.str();
  if (Word.find_first_of(" \t\n\"'\\$`&|;<>()*?") != StringRef::npos)
    ForShell = "'" + join(split(Word, '\''), R"('\'')") + "'";
  std::string Result;
  for (char Each : ForShell) {
    if (StringRef(",\"\\").contains(Each))
      Result += '\\';
    Result += Each;
  }
  return Result;
}

bool Relocator::isInput(StringRef Argument) const {
  static constexpr StringRef Extensions[] = {".cu",  ".c", ".cc", ".cpp",
                                             ".cxx", ".o", ".a",  ".so"};
  return !Argument.starts_with("-") &&
         (is_contained(Extensions, sys::path::extension(Argument)) ||
          sys::fs::equivalent(resolve(Unit.Directory, Argument),
                              Unit.MainFile));
}

std::string Relocator::relocateValue(Treatment What, StringRef Value) const {
  if (What == Treatment::Keep)
    return Value.str();
  if (What == Treatment::HostFlags || What == Treatment::ToolFlags) {
    const std::vector<std::string> Flags = forwardedWords(Value);
    const std::vector<std::string> Moved =
        relocate(Flags, What == Treatment::HostFlags);
    return Moved == Flags ? Value.str()
                          : join(map_range(Moved, quoteForwarded), ",");
  }

  // nvcc takes a list wherever it takes a path.
  SmallVector<StringRef> Paths;
  SplitString(Value, Paths, Unit.Kind == CompilerKind::Nvcc ? "," : "");
  std::vector<std::string> Moved;
  for (StringRef Path : Paths) {
    // What is not there is for the compiler to look up, or to ignore.
    std::string Absolute = resolve(Unit.Directory, Path);
    if (!sys::fs::exists(Absolute))
      Moved.push_back(Path.str());
    else
      Moved.push_back(What == Treatment::Include ? Redirect(Absolute)
                                                 : Absolute);
  }
  return join(Moved, ",");
}

/// Takes a run such as `-Xclang -include -Xclang a.h` off `Arguments`.
void Relocator::relocateForwarded(ArrayRef<std::string> &Arguments,
                                  std::vector<std::string> &Result) const {
  const std::string &Forwarder = Arguments.front();
  std::vector<std::string> Inner;
  for (; Arguments.size() > 1 && Arguments.front() == Forwarder;
       Arguments = Arguments.drop_front(2))
    Inner.push_back(Arguments[1]);
  for (const std::string &Word :
       relocate(Inner, !Forwarder.starts_with("-Xcuda")))
    append_values(Result, Forwarder, Word);
}

/// Takes `Option` and its value off `Arguments`.
void Relocator::relocateOption(const ValueOption &Option,
                               ArrayRef<std::string> &Arguments,
                               std::vector<std::string> &Result) const {
  StringRef Value = Arguments.consume_front();
  const std::string Name = Option.nameIn(Value).str();
  Value = Value.drop_front(Name.size());
  const bool Separate = Value.empty() && !Arguments.empty();
  if (Separate)
    Value = Arguments.consume_front();
  const bool HasEquals = !Separate && Value.consume_front("=");
  if (Option.What == Treatment::Drop)
    return;
  std::string Moved = relocateValue(Option.What, Value);
  if (Moved.empty())
    return;
  if (Separate)
    append_values(Result, Name, Moved);
  else
    Result.push_back(Name + (HasEquals ? "=" : "") + Moved);
}

std::vector<std::string> Relocator::relocate(ArrayRef<std::string> Arguments,
                                             bool IsForCompiler) const {
  std::vector<std::string> Result;
  while (!Arguments.empty()) {
    if (forwards(Arguments.front()) && Arguments.size() > 1) {
      relocateForwarded(Arguments, Result);
      continue;
    }
    if (const ValueOption *Option = findValueOption(Arguments.front());
        Option && Option->What != Treatment::Unknown) {
      relocateOption(*Option, Arguments, Result);
      continue;
    }
    StringRef Argument = Arguments.consume_front();
    // As in `-oa.o`. Some of nvcc's own options start alike.
    bool IsOutput =
        Argument.starts_with("-o") &&
        (Unit.Kind == CompilerKind::Clang || Argument.contains('.'));
    // A path that follows an unknown option is taken for its value.
    if (!Arguments.empty() && !Arguments.front().starts_with("-") &&
        holdsPath(Arguments.front()) && !isInput(Arguments.front()) &&
        !Argument.contains('='))
      Arguments = Arguments.drop_front();
    else if (Argument == "-dc" || Argument == "--device-c")
      Result.emplace_back("-rdc=true");
    else if (!holdsPath(Argument) && !isInput(Argument) && !IsOutput &&
             !(IsForCompiler && isDroppedFlag(Argument)))
      Result.push_back(Argument.str());
  }
  return Result;
}

std::vector<std::string>
portableArguments(const BuildUnit &Unit,
                  function_ref<std::string(StringRef)> Redirect) {
  return Relocator{Unit, Redirect}.relocate(
      ArrayRef(Unit.Command).drop_front());
}

BuildUnit onlyFor(BuildUnit Unit, const std::set<unsigned> &Architectures) {
  std::vector<std::string> Kept;
  for (ArrayRef<std::string> Rest = Unit.Command; !Rest.empty();) {
    const ValueOption *Option = findValueOption(Rest.front());
    if (!Option || Option->Means != Meaning::Architecture) {
      Kept.push_back(Rest.consume_front());
      continue;
    }
    const bool IsJoined = StringRef(Rest.front()).contains('=');
    const ArrayRef<std::string> Words = Rest.take_front(IsJoined ? 1 : 2);
    Rest = Rest.drop_front(Words.size());
    const StringRef Value = Words.back();
    const unsigned Number = leadingNumber(Value.split('_').second);
    if (Value.ends_with("all") || Value.ends_with("all-major"))
      for (unsigned Each : Architectures)
        Kept.push_back(formatv("-gencode=arch=compute_{0},code=sm_{0}", Each));
    else if (Number == 0 || Architectures.contains(Number))
      append_range(Kept, Words);
  }
  Unit.Command = std::move(Kept);
  return Unit;
}

} // namespace cuda_vectorize
