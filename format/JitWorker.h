// Runs the device compiler in a process of its own, the compile worker.
//
// LLVM and LLD end their process on a fatal error, can crash, and keep options for the whole
// process. So neither runs inside a user's program, and neither generates device code inside Clang.
//
// The worker's standard input is a file in memory that holds the request. It appends its reply to
// that file and exits. With no pipe between them, neither side can block or signal the other.
#pragma once

#include "format/JitMessages.h"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>

namespace falx::format {

/// The worker's file, in the same folder as Falx's libraries.
inline constexpr const char *WorkerName = "falx-compile-worker";

/// The folder of the library, or else the program, that calls this.
[[gnu::visibility("hidden")]] inline std::filesystem::path ownFolder() {
  Dl_info Own{};
  dladdr(reinterpret_cast<void *>(&ownFolder), &Own);
  std::error_code Ignored;
  return std::filesystem::weakly_canonical(Own.dli_fname, Ignored).parent_path();
}

class MemoryFile {
public:
  MemoryFile() : Descriptor(memfd_create("falx", MFD_CLOEXEC)) {}
  explicit MemoryFile(int Descriptor) : Descriptor(Descriptor) {}
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(Descriptor); }

  /// Leaves errno set if it fails.
  bool append(std::string_view Bytes) const {
    for (ssize_t Written = 0; Descriptor >= 0 && !Bytes.empty(); Bytes.remove_prefix(Written))
      if (Written = write(Descriptor, Bytes.data(), Bytes.size()); Written < 0)
        return false;
    return Descriptor >= 0;
  }

  std::string readFrom(off_t Offset) const {
    std::string Bytes(std::max<off_t>(lseek(Descriptor, 0, SEEK_END) - Offset, 0), '\0');
    Bytes.resize(std::max<ssize_t>(pread(Descriptor, Bytes.data(), Bytes.size(), Offset), 0));
    return Bytes;
  }

  const int Descriptor;
};

/// A copy of this process's variables, for a worker.
inline std::vector<std::string> workerEnvironment() {
  std::vector<std::string> Variables;
  // A profiler or a sanitizer that was preloaded into the program is not meant for the compiler.
  for (char **Each = environ; Each && *Each; ++Each)
    if (!std::string_view(*Each).starts_with("LD_PRELOAD="))
      Variables.emplace_back(*Each);
  return Variables;
}

/// Returns 0, or an errno value.
inline int startWorker(pid_t &Worker, std::vector<std::string> Command,
                       std::vector<std::string> Environment, const MemoryFile &Messages,
                       const MemoryFile &Printed) {
  std::vector<char *> Arguments, Variables;
  for (std::string &Each : Command)
    Arguments.push_back(Each.data());
  Arguments.push_back(nullptr);
  for (std::string &Each : Environment)
    Variables.push_back(Each.data());
  Variables.push_back(nullptr);

  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_adddup2(&Files, Messages.Descriptor, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Files, Printed.Descriptor, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&Files, STDERR_FILENO, STDOUT_FILENO);
  // In a process group of its own, the worker misses a Ctrl-C that the program survives.
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETPGROUP);
  const int Error =
      posix_spawn(&Worker, Arguments[0], &Files, &Attributes, Arguments.data(), Variables.data());
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  return Error;
}

/// The reply in place of one that never came. `Ending` is the status from waitpid.
inline JitReply explainSilence(int Ending, std::string_view Printed) {
  constexpr int LoaderFailed = 127;
  const std::string Said(Printed.substr(0, Printed.find_last_not_of('\n') + 1));
  if (WIFEXITED(Ending) && WEXITSTATUS(Ending) == LoaderFailed)
    return {JitReply::NotStarted, Said};
  if (WIFSIGNALED(Ending) && WTERMSIG(Ending) == SIGKILL)
    return {JitReply::Failed, "the device compiler was killed, perhaps for lack of memory; free "
                              "some, or split the kernel"};
  const std::string Cause = WIFSIGNALED(Ending) ? strsignal(WTERMSIG(Ending)) : "no reply";
  return {JitReply::Failed,
          "the device compiler crashed (" + Cause +
              "); please report this to Falx, and meanwhile try another -O level" +
              (Said.empty() ? "" : "\n" + Said)};
}

/// Blocks until the worker at `Path` has ended. Any thread may call it. If the calling process
/// ends first, so does the worker.
inline JitReply runWorker(const std::filesystem::path &Path, const JitRequest &Request,
                          const std::vector<std::string> &Environment,
                          std::span<const std::string> LlvmOptions = {}) {
  std::vector<std::string> Command{Path, std::to_string(getpid())};
  Command.insert(Command.end(), LlvmOptions.begin(), LlvmOptions.end());
  const std::string Asked = encode(Request);
  const MemoryFile Messages, Printed;
  pid_t Worker = 0;
  const int Error = Printed.Descriptor >= 0 && Messages.append(Asked)
                        ? startWorker(Worker, std::move(Command), Environment, Messages, Printed)
                        : errno;
  if (Error != 0)
    return {JitReply::NotStarted, Path.string() + ": " + std::generic_category().message(Error)};

  // If the program ignores SIGCHLD or collects children itself, this fails once the worker has
  // ended, and only the cause of a crash is lost.
  int Ending = 0;
  while (waitpid(Worker, &Ending, 0) < 0 && errno == EINTR) {
  }
  std::optional<JitReply> Reply = decodeReply(Messages.readFrom(Asked.size()));
  if (!Reply)
    return explainSilence(Ending, Printed.readFrom(0));
  Reply->Printed = Printed.readFrom(0);
  return std::move(*Reply);
}

} // namespace falx::format
