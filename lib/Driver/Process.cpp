// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
///
/// \file
/// Each program gets a process group, since nvcc does not pass a signal on to
/// the stages that it starts.

#include "cuda-vectorize/Driver/Process.h"
#include "cuda-vectorize/Support/Paths.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <fcntl.h>
#include <mutex>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace cuda_vectorize {

namespace {

/// What a signal must not leave behind.
struct Leftovers {
  /// Shared by whoever is in the middle of making or removing something.
  std::shared_mutex Gate;
  std::mutex Mutex;
  std::set<pid_t> Groups;
  std::set<std::string> Directories;
};

} // namespace

static unsigned TimeLimit = DefaultTimeLimit;

void setTimeLimit(unsigned Seconds) { TimeLimit = Seconds; }

static Leftovers &leftovers() {
  // Never destroyed, since a signal may come while the tool exits.
  static auto *All = new Leftovers;
  return *All;
}

std::shared_lock<std::shared_mutex> deferSignals() {
  return std::shared_lock(leftovers().Gate);
}

/// A program that has just been killed may still add a file.
static void removeTree(const std::string &Directory) {
  for (int Try = 0; Try != 10 && sys::fs::exists(Directory); ++Try) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10 * Try));
    sys::fs::remove_directories(Directory);
  }
}

static void awaitSignal(sigset_t Signals) {
  int Signal = 0;
  sigwait(&Signals, &Signal);
  // The other threads stop here, before they take a killed compiler for failed.
  leftovers().Gate.lock();
  for (pid_t Group : leftovers().Groups)
    kill(-Group, SIGKILL);
  for_each(leftovers().Directories, removeTree);
  sys::RunInterruptHandlers();
  std::signal(Signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &Signals, nullptr);
  std::raise(Signal);
}

void cleanUpOnSignals() {
  sigset_t Blocked, Awaited;
  sigemptyset(&Blocked);
  sigemptyset(&Awaited);
  for (int Signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    sigaddset(&Blocked, Signal);
    struct sigaction Inherited = {};
    sigaction(Signal, nullptr, &Inherited);
    if (Inherited.sa_handler != SIG_IGN) // As under nohup.
      sigaddset(&Awaited, Signal);
  }
  pthread_sigmask(SIG_BLOCK, &Blocked, nullptr);
  std::thread(awaitSignal, Awaited).detach();
}

Scratch::Scratch() {
  const auto Deferred = deferSignals();
  SmallString<128> Unique;
  if (std::error_code Code =
          sys::fs::createUniqueDirectory("cuda-vectorize", Unique)) {
    Failure = "cannot make a scratch directory: " + Code.message();
    return;
  }
  Path = resolve(workingDirectory(), Unique);
  const std::scoped_lock Lock(leftovers().Mutex);
  leftovers().Directories.insert(Path);
}

Scratch::~Scratch() {
  const auto Deferred = deferSignals();
  if (!Failure)
    removeTree(Path);
  const std::scoped_lock Lock(leftovers().Mutex);
  leftovers().Directories.erase(Path);
}

/// LLVM can neither give a program a group nor unblock its signals.
static ErrorOr<pid_t> start(std::vector<std::string> Command,
                            const std::string &LogFile) {
  std::vector<char *> Arguments;
  for (std::string &Word : Command)
    Arguments.push_back(Word.data());
  Arguments.push_back(nullptr);

  posix_spawn_file_actions_t Streams;
  posix_spawn_file_actions_init(&Streams);
  posix_spawn_file_actions_addopen(&Streams, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&Streams, STDOUT_FILENO, LogFile.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&Streams, STDOUT_FILENO, STDERR_FILENO);
  sigset_t None;
  sigemptyset(&None);
  posix_spawnattr_t How;
  posix_spawnattr_init(&How);
  posix_spawnattr_setsigmask(&How, &None);
  posix_spawnattr_setflags(&How,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  const auto Deferred = deferSignals();
  pid_t Child = 0;
  const int Code = posix_spawn(&Child, Arguments.front(), &Streams, &How,
                               Arguments.data(), environ);
  posix_spawnattr_destroy(&How);
  posix_spawn_file_actions_destroy(&Streams);
  if (Code != 0)
    return std::error_code(Code, std::generic_category());
  const std::scoped_lock Lock(leftovers().Mutex);
  leftovers().Groups.insert(Child);
  return Child;
}

static ProgramRun finish(pid_t Child) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point Start = Clock::now();
  ProgramRun Result;
  int Status = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0) {
    const Clock::duration Spent = Clock::now() - Start;
    if (TimeLimit != 0 && Spent > std::chrono::seconds(TimeLimit)) {
      Result.TimedOut = true;
      kill(-Child, SIGKILL);
    }
    std::this_thread::sleep_for(
        std::clamp<Clock::duration>(Spent / 20, std::chrono::milliseconds(1),
                                    std::chrono::milliseconds(100)));
  }
  if (Result.TimedOut)
    Result.Failure =
        formatv("was stopped after {0} s; see -compile-timeout", TimeLimit);
  else if (WIFSIGNALED(Status))
    Result.Failure = formatv("was killed by signal {0}", WTERMSIG(Status));
  else if (WEXITSTATUS(Status) != 0)
    Result.Failure = formatv("exits with status {0}", WEXITSTATUS(Status));

  const auto Deferred = deferSignals();
  const std::scoped_lock Lock(leftovers().Mutex);
  leftovers().Groups.erase(Child);
  return Result;
}

ProgramRun Scratch::run(ArrayRef<std::string> Command) const {
  if (Failure)
    return {.Failure = Failure};
  // posix_spawn cannot start a program in another directory, but env can.
  std::vector<std::string> Full = {"/usr/bin/env", "-C", Path};
  // These can name outputs. The command holds what nvcc's add to it.
  for (StringRef Variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                             "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"})
    append_values(Full, "-u", Variable.str());
  append_values(Full, "LC_ALL=C", "TMPDIR=" + Path);
  append_range(Full, Command);

  const std::string LogFile = Path + "/log";
  const ErrorOr<pid_t> Child = start(std::move(Full), LogFile);
  if (!Child)
    return {.Failure = "cannot be started: " + Child.getError().message()};
  ProgramRun Result = finish(*Child);
  Result.Log = readFile(LogFile);
  return Result;
}

std::string ask(ArrayRef<std::string> Command) {
  const ProgramRun Run = Scratch().run(Command);
  return Run.Failure ? "" : StringRef(Run.Log).trim().str();
}

} // namespace cuda_vectorize
