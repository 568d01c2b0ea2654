#include "tools/falx-info/SelfTest.h"

#include "tools/falx-info/Describe.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <gnu/libc-version.h>
#include <sstream>
#include <sys/utsname.h>
#include <sys/wait.h>

namespace falx::info {
namespace {

namespace fs = std::filesystem;

constexpr const char *ReportFile = "falx-self-test.txt";
/// The exit statuses of a check that does not apply, and of timeout(1) when it ends one.
constexpr int NotApplicable = 77, TimedOut = 124;

struct Outcome {
  int Status = 0;
  /// Standard output and error, without the last newline.
  std::string Text;
};

/// As in a shell, a signal gives 128 plus its number.
Outcome runShell(const std::string &Command) {
  std::FILE *const Pipe = ::popen(("exec 2>&1; exec " + Command).c_str(), "r");
  if (!Pipe)
    return {1, std::string("cannot start a process: ") + std::strerror(errno)};
  std::string Text;
  for (char Line[256]; std::fgets(Line, sizeof Line, Pipe);)
    Text += Line;
  Text.erase(Text.find_last_not_of('\n') + 1);
  const int Ended = ::pclose(Pipe);
  return {WIFSIGNALED(Ended) ? 128 + WTERMSIG(Ended) : WEXITSTATUS(Ended), Text};
}

std::string verdict(int Status) {
  if (Status == 0 || Status == NotApplicable)
    return Status == 0 ? "ok" : "skipped";
  if (Status == TimedOut)
    return "FAILED, as it did not end";
  return Status > 128 ? std::string("FAILED, by the signal ") + ::strsignal(Status - 128)
                      : "FAILED";
}

/// Goes to the terminal at once, and to the file at the end.
class Report {
public:
  void add(const std::string &Text) {
    std::fputs(Text.c_str(), stdout);
    std::fflush(stdout);
    Whole += Text;
  }

  /// Messages may hold paths, and on a cluster many folders are named after their user.
  bool save() {
    if (const char *Home = std::getenv("HOME"); Home && std::strlen(Home) > 1)
      replace(Home, "~");
    if (const char *User = std::getenv("USER"); User && *User)
      replace(std::string("/") + User + "/", "/USER/");
    return bool(std::ofstream(ReportFile) << Whole << std::flush);
  }

private:
  void replace(std::string_view Personal, std::string_view Neutral) {
    for (std::size_t At = 0; (At = Whole.find(Personal, At)) != std::string::npos;
         At += Neutral.size())
      Whole.replace(At, Personal.size(), Neutral);
  }

  std::string Whole;
};

std::string describeSystem() {
  utsname System{};
  ::uname(&System);
  return std::string("Falx " FALX_VERSION ", LLVM " FALX_LLVM_VERSION ", Linux ") + System.release +
         ", glibc " + ::gnu_get_libc_version() + "\n\n";
}

/// Returns the number of failures. Each check has a process, so the others survive its crash.
unsigned checkDevice(std::size_t Index, const std::string &Checks, Report &Out) {
  unsigned Failures = 0;
  std::istringstream Names(Checks);
  for (std::string Name; Names >> Name;) {
    Out.add(row(Name, ""));
    const Outcome Ran = runShell("timeout --foreground -k 5 60 \"$FALX_CACHE_DIR/self-test\" " +
                                 std::to_string(Index) + " " + Name);
    Out.add(verdict(Ran.Status) + (Ran.Text.empty() ? "" : ": ") + Ran.Text + "\n");
    Failures += Ran.Status != 0 && Ran.Status != NotApplicable;
  }
  return Failures;
}

/// Returns whether everything passed.
bool checkAll(std::span<falx_device *const> Devices, Report &Out) {
  std::puts("Compiling the checks...");
  std::fflush(stdout);
  Outcome Built =
      runShell(R"("$FALX_ROOT/bin/falx++" -O2 "$FALX_ROOT/share/falx/self-test.cpp" )"
               R"(-o "$FALX_CACHE_DIR/self-test" ${FALX_SYSROOT:+"--sysroot=$FALX_SYSROOT"})");
  if (Built.Status == 0)
    Built = runShell(R"("$FALX_CACHE_DIR/self-test")");
  if (Built.Status != 0) {
    Out.add("Compiling FAILED: " + Built.Text + "\n");
    return false;
  }
  unsigned Failures = 0;
  for (std::size_t Index = 0; Index < Devices.size(); ++Index) {
    Out.add(describeDevice(Devices[Index]));
    Failures += checkDevice(Index, Built.Text, Out);
    Out.add("\n");
  }
  Out.add(describeAbsentBackends());
  Out.add(Failures == 0 ? "Every check passed.\n"
                        : "Checks that failed: " + std::to_string(Failures) + "\n");
  return Failures == 0;
}

} // namespace

int runSelfTest(std::span<falx_device *const> Devices) {
  const char *const Temporary = std::getenv("TMPDIR");
  std::string Scratch = std::string(Temporary && *Temporary ? Temporary : "/tmp") + "/falx-XXXXXX";
  if (!::mkdtemp(Scratch.data())) {
    std::fprintf(stderr, "falx-info: cannot make %s: %s. Set TMPDIR to a writable folder.\n",
                 Scratch.c_str(), std::strerror(errno));
    return 1;
  }
  // The commands take their paths from variables, and so need no quoting. With an empty disk cache
  // the JIT must run.
  std::error_code Ignored;
  const fs::path Program = fs::read_symlink("/proc/self/exe", Ignored);
  ::setenv("FALX_ROOT", Program.parent_path().parent_path().c_str(), /*overwrite=*/1);
  ::setenv("FALX_CACHE_DIR", Scratch.c_str(), /*overwrite=*/1);
  // A compute node may lack the C library's headers. A build from conda-forge has its own.
  ::setenv("FALX_SYSROOT", FALX_BUILD_SYSROOT, /*overwrite=*/1);

  Report Out;
  Out.add(describeSystem());
  const bool HasPassed = checkAll(Devices, Out);
  fs::remove_all(Scratch, Ignored);
  if (!Out.save()) {
    std::fprintf(stderr, "falx-info: cannot write %s. Run it in a writable folder.\n", ReportFile);
    return 1;
  }
  std::printf("This is also in %s, to attach to a bug report.\n", ReportFile);
  return HasPassed ? 0 : 1;
}

} // namespace falx::info
