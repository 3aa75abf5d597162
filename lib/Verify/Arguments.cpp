// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Takes out of a build's command all that would write to the project.

#include "cuda-vectorize/Verify/Compile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_vectorize {
namespace {

/// What becomes of an option that has a value.
enum class Treatment : uint8_t { Drop, Keep, Include, Absolute, HostFlags };

struct ValueOption {
  StringRef Name;
  Treatment What;
  /// The value can follow with no `=`, as in `-Idir`.
  bool Joins = false;
};

class Relocator {
public:
  Relocator(const BuildUnit &Unit,
            function_ref<std::string(StringRef)> Redirect)
      : Unit(Unit), Redirect(Redirect) {}

  std::vector<std::string> relocate(ArrayRef<std::string> Arguments) const;

private:
  std::string absolute(StringRef Path) const;
  bool isInput(StringRef Argument) const;
  std::string relocateValue(Treatment What, StringRef Value) const;

  const BuildUnit &Unit;
  function_ref<std::string(StringRef)> Redirect;
};

} // namespace

/// Of two names that start alike, the longer comes first.
static constexpr ValueOption ValueOptions[] = {
    {"-o", Treatment::Drop},
    {"--output-file", Treatment::Drop},
    {"--output", Treatment::Drop},
    {"-odir", Treatment::Drop},
    {"--output-directory", Treatment::Drop},
    {"-keep-dir", Treatment::Drop},
    {"--keep-dir", Treatment::Drop},
    {"-MF", Treatment::Drop, true},
    {"-MJ", Treatment::Drop, true},
    {"-MQ", Treatment::Drop, true},
    {"-MT", Treatment::Drop, true},
    {"--dependency-output", Treatment::Drop},
    {"--dependency-target-name", Treatment::Drop},
    {"--serialize-diagnostics", Treatment::Drop},
    {"-time", Treatment::Drop},
    {"--time", Treatment::Drop},
    {"-fdevice-time-trace", Treatment::Drop},
    {"--fdevice-time-trace", Treatment::Drop},
    {"-t", Treatment::Drop},
    {"--threads", Treatment::Drop},
    {"-x", Treatment::Drop, true},
    {"--x", Treatment::Drop},
    {"-I", Treatment::Include, true},
    {"--include-path", Treatment::Include},
    {"--include-directory", Treatment::Include},
    {"-isystem", Treatment::Include, true},
    {"--system-include", Treatment::Include},
    {"-iquote", Treatment::Include, true},
    {"-idirafter", Treatment::Include, true},
    {"-include", Treatment::Include},
    {"--include", Treatment::Include},
    {"--pre-include", Treatment::Include},
    {"-imacros", Treatment::Include},
    {"-ccbin", Treatment::Absolute},
    {"--compiler-bindir", Treatment::Absolute},
    {"--cuda-path", Treatment::Absolute},
    {"--gcc-toolchain", Treatment::Absolute},
    {"--sysroot", Treatment::Absolute},
    {"-isysroot", Treatment::Absolute},
    {"-Xcompiler", Treatment::HostFlags},
    {"--compiler-options", Treatment::HostFlags},
    {"-D", Treatment::Keep},
    {"-Xclang", Treatment::Keep},
    {"-Xcuda-ptxas", Treatment::Keep},
    {"-Xptxas", Treatment::Keep},
    {"--ptxas-options", Treatment::Keep},
    {"-Xlinker", Treatment::Keep},
    {"-Xnvlink", Treatment::Keep},
    {"-Xfatbin", Treatment::Keep},
};

static bool isDroppedFlag(StringRef Argument) {
  static constexpr StringRef Flags[] = {
      // Actions.
      "c", "compile", "S", "E", "preprocess", "cuda", "ptx", "cubin", "fatbin",
      "dw", "device-w", "dlink", "device-link", "link", "lib", "shared", "run",
      "dryrun", "fsyntax-only", "emit-llvm", "cuda-device-only",
      "cuda-host-only", "v", "verbose",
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

static const ValueOption *findValueOption(StringRef Argument) {
  const auto *Found = find_if(ValueOptions, [&](const ValueOption &Option) {
    return Option.Joins ? Argument.starts_with(Option.Name)
                        : Argument.split('=').first == Option.Name;
  });
  return Found == std::end(ValueOptions) ? nullptr : Found;
}

std::string Relocator::absolute(StringRef Path) const {
  SmallString<256> Absolute(Path);
  sys::path::make_absolute(Unit.Directory, Absolute);
  return Absolute.str().str();
}

bool Relocator::isInput(StringRef Argument) const {
  static constexpr StringRef Extensions[] = {".cu",  ".c", ".cc", ".cpp",
                                             ".cxx", ".o", ".a",  ".so"};
  return !Argument.starts_with("-") &&
         (is_contained(Extensions, sys::path::extension(Argument)) ||
          sys::fs::equivalent(absolute(Argument), Unit.MainFile));
}

std::string Relocator::relocateValue(Treatment What, StringRef Value) const {
  if (What == Treatment::Keep)
    return Value.str();
  if (What == Treatment::HostFlags) {
    SmallVector<StringRef> Words;
    SplitString(Value, Words, ", ");
    const std::vector<std::string> Flags(Words.begin(), Words.end());
    const std::vector<std::string> Moved = relocate(Flags);
    return Moved == Flags ? Value.str() : join(Moved, ",");
  }

  // nvcc takes a list wherever it takes a path.
  SmallVector<StringRef> Paths;
  SplitString(Value, Paths, Unit.Kind == CompilerKind::Nvcc ? "," : "");
  std::vector<std::string> Moved;
  for (StringRef Path : Paths) {
    // What is not there is for the compiler to look up, or to ignore.
    std::string Absolute = absolute(Path);
    if (!sys::fs::exists(Absolute))
      Moved.push_back(Path.str());
    else
      Moved.push_back(What == Treatment::Include ? Redirect(Absolute)
                                                 : Absolute);
  }
  return join(Moved, ",");
}

std::vector<std::string>
Relocator::relocate(ArrayRef<std::string> Arguments) const {
  std::vector<std::string> Result;
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    const ValueOption *Option = findValueOption(Argument);
    if (!Option) {
      if (Argument == "-dc" || Argument == "--device-c")
        Result.push_back("-rdc=true");
      else if (!isDroppedFlag(Argument) && !isInput(Argument))
        Result.push_back(Argument.str());
      continue;
    }

    StringRef Value = Argument.drop_front(Option->Name.size());
    const bool Separate = Value.empty() && !Arguments.empty();
    if (Separate)
      Value = Arguments.consume_front();
    const bool HasEquals = !Separate && Value.consume_front("=");
    if (Option->What == Treatment::Drop)
      continue;
    std::string Moved = relocateValue(Option->What, Value);
    if (Moved.empty())
      continue;
    if (Separate)
      append_values(Result, Option->Name.str(), Moved);
    else
      Result.push_back(Option->Name.str() + (HasEquals ? "=" : "") + Moved);
  }
  return Result;
}

std::vector<std::string>
portableArguments(const BuildUnit &Unit,
                  function_ref<std::string(StringRef)> Redirect) {
  return Relocator(Unit, Redirect)
      .relocate(ArrayRef(Unit.Command).drop_front());
}

} // namespace cuda_vectorize
