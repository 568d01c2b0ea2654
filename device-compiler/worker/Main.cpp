// falx-compile-worker: compiles one request, and exits. format/JitWorker.h starts it, and says why.
//
// usage: falx-compile-worker PARENT-PID [LLVM OPTIONS...]
#include "device-compiler/Compiler.h"
#include "device-compiler/Diagnostics.h"
#include "format/JitWorker.h"

#include "llvm/Support/CommandLine.h"

#include <sys/prctl.h>

using namespace llvm;
using namespace falx;

namespace {

/// The program's own files and pipes must close when it closes them. glibc has closefrom only from
/// 2.34.
void closeInheritedFiles() {
  std::vector<int> Open;
  std::error_code Unreadable;
  for (const auto &Entry : std::filesystem::directory_iterator("/proc/self/fd", Unreadable))
    Open.push_back(std::stoi(Entry.path().filename()));
  for (const int Descriptor : Open)
    if (Descriptor > STDERR_FILENO)
      close(Descriptor);
}

/// Skips all destructors: they would only take time, and LLD's are not safe after it has failed.
[[noreturn]] void replyAndExit(const format::JitReply &Reply) {
  _exit(format::MemoryFile(STDIN_FILENO).append(encode(Reply)) ? EXIT_SUCCESS : EXIT_FAILURE);
}

[[noreturn]] void failAndExit(Error Problem) {
  const compiler::CompileError Cause = compiler::CompileError::from(std::move(Problem));
  replyAndExit({format::JitReply::Failed, Cause.Message, Cause.Place});
}

/// These are the host compile's -mllvm options, and some may be for parts that only Clang has.
void applyKnownOptions(ArrayRef<char *> Given) {
  SmallVector<const char *> Known{format::WorkerName};
  bool IsKnown = false;
  for (const char *Each : Given) {
    // A word with no dash is the value of the option before it.
    if (const StringRef Word = Each; Word.starts_with('-'))
      IsKnown = cl::getRegisteredOptions().contains(Word.ltrim('-').split('=').first);
    if (IsKnown)
      Known.push_back(Each);
  }
  if (Known.size() > 1)
    cl::ParseCommandLineOptions(Known.size(), Known.data());
}

Expected<compiler::Image> compileRequest(const format::JitRequest &Wanted) {
  compiler::Request Work;
  Work.Modules.assign(Wanted.Modules.begin(), Wanted.Modules.end());
  Work.Kernels.assign(Wanted.Kernels.begin(), Wanted.Kernels.end());
  Work.Constants.assign(Wanted.Constants.begin(), Wanted.Constants.end());
  Work.For = {std::string(Wanted.Triple), std::string(Wanted.Arch)};
  Work.CodeObject = Wanted.CodeObject;
  Work.AheadOfTime = Wanted.AheadOfTime;
  Work.Assumptions.assign(Wanted.Assumptions.begin(), Wanted.Assumptions.end());
  // The runtime calls its CPU "native".
  if (Wanted.Triple == format::CpuTriple)
    if (Error Problem = compiler::parseTarget(Wanted.Arch).moveInto(Work.For))
      return Problem;
  return compiler::compileInThisProcess(Work, failAndExit);
}

} // namespace

int main(int Count, char **Arguments) {
  // The parent may have ended before this process could ask to end with it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (Count < 2 || std::to_string(getppid()) != Arguments[1]) {
    errs() << format::WorkerName << " is started by Falx itself; compile with falx++\n";
    return EXIT_FAILURE;
  }
  closeInheritedFiles();
  applyKnownOptions(ArrayRef(Arguments, Count).drop_front(2));

  const std::string Bytes = format::MemoryFile(dup(STDIN_FILENO)).readFrom(0);
  format::MessageReader Reader(Bytes);
  const format::DecodedRequest Wanted(Reader);
  if (Reader.isCutShort())
    failAndExit(compiler::failure("the device compiler cannot read its request; install the "
                                  "runtime and the compiler of one version of Falx"));
  Expected<compiler::Image> Built = compileRequest(Wanted);
  if (!Built)
    failAndExit(Built.takeError());
  replyAndExit({format::JitReply::Compiled, std::move(Built->Bytes)});
}
