// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Compilation databases, folders and bare files.

#include "cuda-vectorize/Driver/Inputs.h"
#include "SourceTree.h"
#include "Torch.h"
#include "cuda-vectorize/Driver/SourceText.h"
#include "cuda-vectorize/Support/ShippedHeader.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using clang::tooling::CompileCommand;
using clang::tooling::JSONCompilationDatabase;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cuda_vectorize {

bool isHeader(StringRef Path) {
  return is_contained({".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl", ".inc"},
                      path::extension(Path));
}

/// Whether `Path` is in a language that can call into CUDA or share its
/// headers.
static bool isHostSource(StringRef Path) {
  return is_contained({".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".cppm",
                       ".ixx", ".m", ".mm", ".hip", ".cl"},
                      path::extension(Path).lower());
}

namespace {

/// The commands of each CUDA file, by its real path.
using CudaEntries = std::map<std::string, std::vector<CompileCommand>>;

struct Database {
  CudaEntries Cuda;
  std::vector<CompileCommand> Host;
};

struct Collector {
  void addDatabaseEntries(StringRef Folder);
  void addPath(const std::string &Path);
  void addPeers();
  Inputs takeInputs();

  void addFolder(StringRef Folder);
  void addFile(const std::string &File, StringRef Named);
  std::vector<std::string> guessFlags(StringRef File, StringRef Named);
  void add(CompileCommand Command, ArrayRef<std::string> Guessed = {});
  void addPeer(const CompileCommand &, std::function<void(Collector &)> Add);

  Database Listed;
  std::vector<std::string> Flags;
  bool GuessesFlags;
  Translator &Commands;
  /// The files of the database that were asked for.
  std::set<std::string> Chosen;
  IncludeGuesser Guesser;
  std::set<std::vector<std::string>> SeenCommands;
  Inputs Result;
};

} // namespace

static Compiler compilerOf(const CompileCommand &Command) {
  ArrayRef<std::string> Call = compilerCall(Command.CommandLine);
  return Call.empty() ? Compiler::Other : compilerNamed(Call.front());
}

static bool isCuda(CompileCommand Command) {
  if (path::extension(Command.Filename) == ".cu")
    return true;
  if (compilerOf(Command) == Compiler::Other)
    return false;
  std::optional<CompileFlags> Flags = expectedToOptional(normalize(Command));
  return Flags && Flags->ForcesCuda;
}

static Expected<std::vector<CompileCommand>> readCommands(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front(ByteOrderMark);
  // Clang's reader takes the entries ahead of a syntax error for the whole.
  if (Error Failure = json::parse(toUtf8(Text)).takeError())
    return Failure;
  std::string Message;
  auto Commands = JSONCompilationDatabase::loadFromBuffer(
      Text, Message, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Commands)
    return createStringError(Message);
  return Commands->getAllCompileCommands();
}

static Expected<Database> readDatabase(StringRef Path) {
  Expected<std::vector<CompileCommand>> Commands = readCommands(Path);
  if (!Commands)
    return createStringError("cannot read the compilation database '" + Path +
                             "': " + toString(Commands.takeError()));
  Database Listed;
  for (CompileCommand &Command : *Commands) {
    Command.Directory = resolve(path::parent_path(Path), Command.Directory);
    // The name is the entry's or, failing that, the compiler's.
    std::string File = resolve(Command.Directory, Command.Filename);
    if (!fs::exists(File))
      File = resolve(
          contextOfCall(Command.CommandLine, Command.Directory).Directory,
          Command.Filename);
    Command.Filename = File;
    if (isCuda(Command))
      Listed.Cuda[realPath(Command.Filename)].push_back(std::move(Command));
    else if (isHostSource(Command.Filename))
      Listed.Host.push_back(std::move(Command));
  }
  // Bear also records the host compiler's runs that nvcc starts.
  auto IsHostRun = [](const CompileCommand &Command) {
    return compilerOf(Command) == Compiler::Other;
  };
  for (auto &[File, Runs] : Listed.Cuda)
    if (!all_of(Runs, IsHostRun))
      erase_if(Runs, IsHostRun);
  return Listed;
}

/// The database to read; empty if there is none.
static std::string findDatabase(const InputRequest &Request) {
  constexpr StringRef Name = "compile_commands.json";
  if (!Request.Database.empty()) {
    std::string Path = resolve(workingDirectory(), Request.Database);
    return path::extension(Path) == ".json" ? Path : resolve(Path, Name);
  }
  if (Request.Flags)
    return "";
  std::string Start = resolve(
      workingDirectory(), Request.Paths.empty() ? "." : Request.Paths.front());
  Start = realPath(Start) + "/.";
  for (StringRef Folder : foldersAbove(Start))
    for (StringRef Prefix : {"", "build/"})
      if (std::string Path = resolve(Folder, Prefix + Name); fs::exists(Path))
        return Path;
  return "";
}

void Collector::add(CompileCommand Command, ArrayRef<std::string> Guessed) {
  std::string File = Command.Filename;
  if (std::error_code Code = fs::access(File, fs::AccessMode::Exist)) {
    Result.Errors.push_back({File, Code.message()});
    return;
  }
  // What follows the compiler in a shell line takes no flags.
  const ArrayRef<std::string> Call = compilerCall(Command.CommandLine);
  Command.CommandLine.resize(Call.end() - Command.CommandLine.data());
  append_range(Command.CommandLine, Flags);
  append_range(Command.CommandLine, Guessed);
  Expected<BuildUnit> Translated = Commands.translate(std::move(Command));
  if (!Translated)
    Result.Errors.push_back({File, toString(Translated.takeError())});
  else if (SeenCommands.insert(Translated->ClangCommand).second)
    Result.Units.push_back(std::move(*Translated));
}

void Collector::addDatabaseEntries(StringRef Folder) {
  for (const auto &[File, FileCommands] : Listed.Cuda)
    if (isWithin(File, Folder) && Chosen.insert(File).second)
      for (const CompileCommand &Command : FileCommands)
        add(Command);
}

/// The command of the nearest file that names `File`, or else of the nearest.
static const CompileCommand *commandFor(StringRef File,
                                        const CudaEntries &Entries) {
  const CompileCommand *Nearest = nullptr;
  std::set<StringRef> Tried;
  for (StringRef Folder : foldersAbove(File))
    for (const auto &[Other, Commands] : Entries) {
      if (!isWithin(Other, Folder) || !Tried.insert(Other).second)
        continue;
      if (StringRef(readFile(Other)).contains(path::filename(File)))
        return &Commands.front();
      if (!Nearest)
        Nearest = &Commands.front();
    }
  return Nearest;
}

/// What `File` seems to need beyond the flags that the user gave.
std::vector<std::string> Collector::guessFlags(StringRef File,
                                               StringRef Named) {
  const bool IsClang = hasClangCudaFlag(Flags);
  CompileCommand Command(workingDirectory(), File,
                         {IsClang ? "clang++" : "nvcc"}, /*Output=*/"");
  append_range(Command.CommandLine, Flags);
  // A fault in the flags is reported when they are translated.
  const CompileFlags Given =
      expectedToOptional(normalize(Command)).value_or(CompileFlags());
  GuessedIncludes Includes{.Folders = Given.IncludeDirs};
  Includes.SystemFolders.push_back(Commands.builtinIncludeDir());
  append_range(Includes.SystemFolders, Given.QuoteDirs);
  append_range(Includes.SystemFolders, Given.SystemDirs);
  Guesser.extend(Includes, File, Named);

  std::vector<std::string> Guessed;
  for (StringRef Folder :
       drop_begin(Includes.Folders, Given.IncludeDirs.size()))
    Guessed.push_back("-I" + Folder.str());
  if (any_of(Includes.Missing, isTorchHeader))
    append_range(Guessed, torchFlags(File));
  // What the user defines, undefines or chooses stands.
  erase_if(Guessed, [&](StringRef Guess) {
    if (Guess.starts_with("-std="))
      return !Given.Standard.empty();
    return Guess.consume_front("-D") &&
           any_of(Given.ClangFlags, [&](StringRef Flag) {
             return Flag.substr(2).split('=').first == Guess.split('=').first;
           });
  });
  if (IsClang)
    return Guessed;
  // These only let more code compile.
  append_values(Guessed, "--extended-lambda", "--expt-relaxed-constexpr");
  if (Given.Architecture.empty())
    Guessed.emplace_back("-arch=sm_80");
  return Guessed;
}

/// Adds a file that the database does not list.
void Collector::addFile(const std::string &File, StringRef Named) {
  if (const CompileCommand *Borrowed = commandFor(File, Listed.Cuda)) {
    CompileCommand Command = *Borrowed;
    erase_if(Command.CommandLine, [&](StringRef Word) {
      return resolve(Command.Directory, Word) == Command.Filename;
    });
    Command.Filename = File;
    add(std::move(Command));
    return;
  }
  std::vector<std::string> Line = {hasClangCudaFlag(Flags) ? "clang++"
                                                           : "nvcc"};
  add(CompileCommand(workingDirectory(), File, std::move(Line), /*Output=*/""),
      GuessesFlags ? guessFlags(File, Named) : std::vector<std::string>());
}

void Collector::addFolder(StringRef Folder) {
  std::vector<std::string> Files = filesUnder(Folder);
  for (const std::string &File : make_filter_range(Files, isHostSource))
    Result.Others.push_back({realPath(File)});
  erase_if(Files, [](StringRef File) {
    return !is_contained({".cu", ".cuh"}, path::extension(File)) ||
           isDeviceHeader(File);
  });
  if (Files.empty())
    Result.Errors.push_back({Folder.str(), "holds no .cu or .cuh file"});
  // A file that another includes is analysed there, and may not parse alone.
  std::map<std::string, GuessedIncludes> Reads;
  std::map<std::string, std::vector<std::string>> Readers;
  for (const std::string &File : Files) {
    std::string Real = realPath(File);
    Guesser.extend(Reads[Real] = {}, File, Folder);
    for (const std::string &Read : Reads[Real].Files)
      Readers[Read].push_back(Real);
  }
  for (const std::string &File : Files) {
    std::string Real = realPath(File);
    if (all_of(Readers[Real], [&](const std::string &Reader) {
          return Reads[Real].Files.contains(Reader);
        }))
      addFile(File, Folder);
  }
}

void Collector::addPath(const std::string &Path) {
  std::string Absolute = resolve(workingDirectory(), Path);
  std::string Real = realPath(Absolute);
  if (any_of(Listed.Cuda,
             [&](auto &Entry) { return isWithin(Entry.first, Real); }))
    addDatabaseEntries(Real);
  else if (fs::is_directory(Real))
    addFolder(Real);
  else
    addFile(resolve(realPath(path::parent_path(Absolute)),
                    path::filename(Absolute)),
            path::parent_path(Real));
}

void Collector::addPeer(const CompileCommand &Command,
                        std::function<void(Collector &)> Add) {
  auto Translate = [Add = std::move(Add), Flags = Flags, Guesses = GuessesFlags,
                    &Commands = Commands] {
    Collector Alone{{}, Flags, Guesses, Commands};
    Add(Alone);
    return std::move(Alone.Result.Units);
  };
  Result.Peers.push_back({otherSourceOf(Command), std::move(Translate)});
}

/// The rest of the database, or with none, of the project's `.cu` files under
/// the current directory.
void Collector::addPeers() {
  for (const auto &[File, Runs] : Listed.Cuda)
    if (!Chosen.contains(File))
      addPeer(Runs.front(), [Runs](Collector &Alone) {
        for (const CompileCommand &Command : Runs)
          Alone.add(Command);
      });
  const std::string Here = workingDirectory();
  if (!Listed.Cuda.empty() || Result.Units.empty())
    return;
  std::set<std::string> Own;
  for (const BuildUnit &Unit : Result.Units)
    Own.insert(realPath(Unit.MainFile));
  if (!isWithin(*Own.begin(), Here))
    return;
  const std::string Root = projectRoot(path::parent_path(*Own.begin()));
  std::vector<std::string> Line = {"nvcc"};
  append_range(Line, Flags);
  for (const std::string &File : filesUnder(isWithin(Root, Here) ? Root : Here))
    if (File.ends_with(".cu") && !Own.contains(realPath(File)))
      addPeer(CompileCommand(Here, File, Line, /*Output=*/""),
              [File](Collector &Alone) {
                Alone.addFile(File, path::parent_path(File));
              });
}

Inputs Collector::takeInputs() {
  append_range(Result.DatabaseFiles, make_first_range(Listed.Cuda));
  for (const auto &[File, FileCommands] : Listed.Cuda)
    if (!Chosen.contains(File))
      Result.Others.push_back(otherSourceOf(FileCommands.front()));
  for (const CompileCommand &Command : Listed.Host)
    Result.Others.push_back(otherSourceOf(Command));
  return std::move(Result);
}

Expected<Inputs> collectInputs(const InputRequest &Request,
                               Translator &Commands) {
  std::string Found = findDatabase(Request);
  Database Listed;
  if (!Found.empty())
    if (Error Failure = readDatabase(Found).moveInto(Listed))
      return Failure;
  // One that lies above the files and has no CUDA is some other program's.
  if (Request.Database.empty() && Listed.Cuda.empty())
    Listed.Host.clear();
  if (Request.Paths.empty() && Found.empty())
    return createStringError(std::errc::invalid_argument,
                             "no input: name files or folders, or a "
                             "compilation database with -p");
  if (Request.Paths.empty() && Listed.Cuda.empty())
    return createStringError("the compilation database '" + Found +
                             "' lists no CUDA file");

  std::vector<std::string> Flags =
      Request.Flags.value_or(std::vector<std::string>());
  const bool GuessesFlags = !Request.Flags || !Flags.empty();
  Collector Files{std::move(Listed), std::move(Flags), GuessesFlags, Commands};
  if (Request.Paths.empty())
    Files.addDatabaseEntries("/");
  for (const std::string &Path : Request.Paths)
    Files.addPath(Path);
  if (all_of(Request.Paths, [](StringRef P) { return fs::is_directory(P); }))
    for (const std::string &Path : Request.Paths)
      Files.Result.Folders.push_back(realPath(Path));
  if (Request.IsShard)
    Files.addPeers();
  return Files.takeInputs();
}

} // namespace cuda_vectorize
