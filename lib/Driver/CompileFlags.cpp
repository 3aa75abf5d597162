// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// The option syntax of Clang and GCC, and enough of nvcc's for when it cannot
/// be asked.

#include "cuda-vectorize/Driver/CompileFlags.h"
#include "ValueOptions.h"
#include "cuda-vectorize/Support/Paths.h"
#include "cuda-vectorize/Support/RawText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cuda_vectorize {
namespace {

/// Host compilers' flags that change layouts, the language or its library.
constexpr StringRef LanguageFlags[] = {
    "-fsigned-char", "-funsigned-char", "-fshort-enums",   "-fshort-wchar",
    "-fpack-struct", "-fno-exceptions", "-fno-rtti",       "-fms-extensions",
    "-pthread",      "-stdlib=libc++",  "--gcc-toolchain", "--gcc-install-dir",
};

constexpr unsigned MaxResponseFileDepth = 16;

struct FlagReader {
  Error read(ArrayRef<std::string> Arguments);
  void readSwitch(StringRef Argument);
  Error readValue(const ValueOption &Option, StringRef Value);
  void noteArchitecture(StringRef Value);
  std::string absolute(StringRef Path) const {
    return resolve(Directory, Path.trim('"'));
  }

  /// nvcc reads `-DA,B` as `-DA -DB`.
  bool TakesLists;
  StringRef Directory;
  CompileFlags Flags;
};

} // namespace

/// Whether the file is called one of `Names`, perhaps after a target triple and
/// before a version: `x86_64-linux-gnu-g++-12`, but not `clang-format`.
static bool isCalled(StringRef Path, StringRef Names) {
  return Regex(("^(([a-z0-9_.]+-){2,4})?(" + Names + ")(-?[0-9.]+)?$").str())
      .match(sys::path::filename(Path));
}

Compiler compilerNamed(StringRef Path) {
  if (Path.contains("nvcc") && isCalled(Path, "nvcc|nvcc_wrapper"))
    return Compiler::Nvcc;
  return Path.contains("clang") && isCalled(Path, "clang|clang[+][+]")
             ? Compiler::Clang
             : Compiler::Other;
}

bool isHostCompiler(StringRef Path) {
  return isCalled(Path, "(g|mpi|nv)?c[+][+]|g[+][+]|(g|mpi|i)?cc|mpicxx|CC|"
                        "(arm)?clang([+][+])?|icp[cx]|icx|nvc");
}

ArrayRef<std::string> compilerCall(ArrayRef<std::string> Command) {
  auto IsSeparator = [](StringRef Word) {
    return is_contained({"&&", "||", ";", "|", ">", ">>", "2>", "2>&1"}, Word);
  };
  for (ArrayRef<std::string> Rest = Command; !Rest.empty();) {
    ArrayRef<std::string> Call = Rest.take_until(IsSeparator);
    if (Call.size() > 2 && Call[0] == "cd" && Call[1].ends_with(';')) {
      Rest = Rest.drop_front(2);
      continue;
    }
    Rest = Rest.drop_front(std::min(Call.size() + 1, Rest.size()));
    if (!Call.empty() && Call.front() == "cd")
      continue;
    // Launchers and variable assignments come before the first flag.
    for (auto [Index, Word] : enumerate(Call)) {
      if (StringRef(Word).starts_with("-") && Word != "-E")
        break;
      if (!StringRef(Word).contains('=') &&
          compilerNamed(Word) != Compiler::Other)
        return Call.drop_front(Index);
    }
  }
  return Command;
}

CallContext contextOfCall(ArrayRef<std::string> Command, StringRef Directory) {
  CallContext Context{Directory.str()};
  ArrayRef<std::string> Before(Command.begin(), compilerCall(Command).begin());
  while (!Before.empty()) {
    const StringRef Word = Before.consume_front();
    if (Word == "cd" && !Before.empty())
      Context.Directory = resolve(Context.Directory,
                                  StringRef(Before.consume_front()).rtrim(';'));
    else if (auto [Name, Value] = Word.split('='); Name != Word)
      Context.Variables[Name.str()] = Value;
  }
  return Context;
}

bool hasClangCudaFlag(ArrayRef<std::string> Flags) {
  return any_of(Flags, [](StringRef Flag) {
    return Flag == "cuda" || Flag == "-xcuda" || Flag == "-fgpu-rdc" ||
           Flag.starts_with("--cuda-") || Flag.starts_with("--offload-");
  });
}

/// Splits at commas that are neither escaped nor quoted, as nvcc does.
static std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  bool InQuotes = false;
  while (!List.empty()) {
    if (List.consume_front("\\,")) {
      Items.back() += ',';
    } else if (!InQuotes && List.consume_front(",")) {
      Items.emplace_back();
    } else {
      InQuotes ^= List.front() == '"';
      Items.back() += List.front();
      List = List.drop_front();
    }
  }
  return Items;
}

std::vector<std::string> splitWords(StringRef Text) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

std::vector<std::string> forwardedWords(StringRef List) {
  // nvcc takes off one level of escapes, and hands the text to a shell.
  std::string Text;
  bool InQuotes = false;
  for (; !List.empty(); List = List.drop_front()) {
    if (List.size() > 1 && List.consume_front("\\")) {
      Text += List.front();
      continue;
    }
    InQuotes ^= List.front() == '"';
    Text += List.front() == ',' && !InQuotes ? ' ' : List.front();
  }
  return splitWords(Text);
}

std::vector<std::string> joinHostFlags(ArrayRef<std::string> Arguments) {
  std::vector<std::string> Result;
  size_t List = 0;
  while (!Arguments.empty()) {
    const StringRef Argument = Arguments.consume_front();
    const ValueOption *Option = findValueOption(Argument);
    auto [Name, Value] = Argument.split('=');
    if (!Option || Option->Means != Meaning::HostFlags ||
        (Name == Argument && Arguments.empty())) {
      Result.push_back(Argument.str());
      continue;
    }
    if (Name == Argument)
      Value = Arguments.consume_front();
    if (List != 0) {
      Result[List] += "," + Value.str();
    } else if (!Value.empty()) {
      append_values(Result, Option->Name.str(), Value.str());
      List = Result.size() - 1;
    }
  }
  return Result;
}

Error FlagReader::read(ArrayRef<std::string> Arguments) {
  // `-Xclang -include -Xclang x.h` and `-Wp,-include,x.h` mean `-include x.h`.
  SmallVector<StringRef> Words;
  for (StringRef Word : Arguments)
    if (Word.consume_front("-Wp,"))
      SplitString(Word, Words, ",");
    else if (!Word.empty() && Word != "-Xclang" && Word != "-Xpreprocessor")
      Words.push_back(Word);
  for (ArrayRef<StringRef> Rest = Words; !Rest.empty();) {
    StringRef Argument = Rest.consume_front();
    const ValueOption *Option = findValueOption(Argument);
    if (!Option || Option->Means == Meaning::Unknown) {
      readSwitch(Argument);
      continue;
    }
    StringRef Value = Argument.drop_front(Option->nameIn(Argument).size());
    if (!Value.consume_front("=") && Value.empty()) {
      if (Rest.empty())
        return createStringError("'" + Argument + "' lacks its value");
      Value = Rest.consume_front();
    }
    bool IsList = TakesLists && Option->Means != Meaning::Architecture &&
                  Option->Means != Meaning::HostFlags;
    for (StringRef Item : IsList ? splitList(Value) : std::vector{Value.str()})
      if (Error Failure = readValue(*Option, Item))
        return Failure;
  }
  return Error::success();
}

void FlagReader::readSwitch(StringRef Argument) {
  if (!Argument.starts_with("-"))
    return;
  StringRef Name = Argument.ltrim('-');
  if (is_contained({"dc", "device-c", "fgpu-rdc", "fcuda-rdc"}, Name))
    Flags.RelocatableDeviceCode = true;
  if (is_contained(LanguageFlags, Argument) ||
      is_contained(LanguageFlags, Argument.split('=').first))
    Flags.ClangFlags.push_back(Argument.str());
  if (Argument.starts_with("-m") && !Argument.contains('/') &&
      !Name.starts_with("maxrregcount") && Name != "m" && Name != "m64")
    Flags.MachineFlags.push_back(Argument.str());
  // Pragmas for the host are of no interest, but code tests for `_OPENMP`.
  StringRef Macro =
      StringSwitch<StringRef>(Name)
          .Case("fopenmp", "_OPENMP=201511")
          .Case("expt-relaxed-constexpr", "__CUDACC_RELAXED_CONSTEXPR__")
          .Cases({"expt-extended-lambda", "extended-lambda"},
                 "__CUDACC_EXTENDED_LAMBDA__")
          .Cases({"G", "device-debug"}, "__CUDACC_DEBUG__")
          .Default("");
  if (!Macro.empty())
    Flags.ClangFlags.push_back("-D" + Macro.str());
}

Error FlagReader::readValue(const ValueOption &Option, StringRef Value) {
  if (Value.empty())
    return Error::success();
  switch (Option.Means) {
  case Meaning::Unknown:
  case Meaning::Ignored:
    break;
  case Meaning::Macro:
    Flags.ClangFlags.push_back((Option.Name + Value).str());
    break;
  case Meaning::Path:
    // A forced include is searched for, so it cannot be made absolute.
    Flags.ClangFlags.insert(Flags.ClangFlags.end(),
                            {Option.Name.str(), Value.trim('"').str()});
    if (Option.Name == "-iquote")
      Flags.QuoteDirs.push_back(absolute(Value));
    else if (Option.Name == "-isystem" || Option.Name == "-idirafter")
      Flags.SystemDirs.push_back(absolute(Value));
    break;
  case Meaning::IncludeDir:
    Flags.IncludeDirs.push_back(absolute(Value));
    break;
  case Meaning::Standard:
    Flags.Standard = Value;
    break;
  case Meaning::Language:
    Flags.ForcesCuda = Value == "cu" || Value == "cuda";
    break;
  case Meaning::Architecture:
    noteArchitecture(Value);
    break;
  case Meaning::Relocatable:
    Flags.RelocatableDeviceCode = Value == "true";
    break;
  case Meaning::DefaultStream:
    if (Value == "per-thread")
      Flags.ClangFlags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    break;
  case Meaning::HostCompiler:
    Flags.HostCompiler = Value.contains('/') ? absolute(Value) : Value.str();
    break;
  case Meaning::ToolkitRoot:
    Flags.ToolkitRoot = absolute(Value);
    break;
  case Meaning::HostFlags: {
    const SaveAndRestore ForHost(TakesLists, false);
    return read(forwardedWords(Value));
  }
  }
  return Error::success();
}

/// `Value` is like `sm_90a`, `native` or `arch=compute_80,code=sm_86`.
void FlagReader::noteArchitecture(StringRef Value) {
  // The source sees the virtual architecture, not that of `code=`.
  if (size_t At = Value.find("arch="); At != StringRef::npos)
    Value = Value.substr(At).split(',').first;
  for (StringRef Item : split(Value, ',')) {
    StringRef Named = Item.split('_').second.take_while(isAlnum);
    // These depend on a machine; any recent one shows the code that matters.
    if (Item == "native" || Item.starts_with("all"))
      Named = "90";
    if (leadingNumber(Named) > leadingNumber(Flags.Architecture))
      Flags.Architecture = Named;
  }
}

Expected<std::vector<std::string>>
expandResponseFiles(ArrayRef<std::string> Arguments, vfs::FileSystem &Files,
                    unsigned Depth) {
  std::vector<std::string> Result;
  while (!Arguments.empty()) {
    StringRef Argument = Arguments.consume_front();
    auto [Name, Value] = Argument.split('=');
    std::vector<std::string> Paths;
    if (Argument.starts_with("@"))
      Paths = {Argument.drop_front().str()};
    else if (Name != "-optf" && Name != "--options-file")
      Result.push_back(Argument.str());
    else if (Value.empty() && !Arguments.empty())
      Paths = splitList(Arguments.consume_front());
    else
      Paths = splitList(Value);

    for (StringRef Path : Paths) {
      if (Depth == MaxResponseFileDepth)
        return createStringError("response file '" + Path +
                                 "' includes itself");
      auto Text = Files.getBufferForFile(Path.trim('"'));
      if (!Text)
        return createStringError("cannot read response file '" + Path +
                                 "': " + Text.getError().message());
      auto Inner = expandResponseFiles(splitWords((*Text)->getBuffer()), Files,
                                       Depth + 1);
      if (!Inner)
        return Inner;
      append_range(Result, *Inner);
    }
  }
  return Result;
}

Expected<CompileFlags> readFlags(Compiler Dialect,
                                 ArrayRef<std::string> Arguments,
                                 StringRef Directory) {
  FlagReader Reader{Dialect != Compiler::Clang, Directory};
  if (Error Failure = Reader.read(Arguments))
    return Failure;
  return std::move(Reader.Flags);
}

} // namespace cuda_vectorize
