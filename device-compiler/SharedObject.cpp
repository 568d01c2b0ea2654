#include "device-compiler/SharedObject.h"

#include "device-compiler/Diagnostics.h"

#include "lld/Common/Driver.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace falx::compiler {
namespace {

Error runLinker(ArrayRef<const char *> Arguments) {
  static bool CanRun = true;
  if (!CanRun)
    return failure("LLD cannot link again in a process in which it has failed");
  std::string Messages;
  raw_string_ostream Stream(Messages);
  const lld::Result Outcome = lld::lldMain(Arguments, Stream, Stream, {{lld::Gnu, lld::elf::link}});
  CanRun = Outcome.canRunAgain;
  if (Outcome.retCode != 0)
    return failure("linking device code failed: " + StringRef(Messages).trim());
  return Error::success();
}

Error fileFailure(std::error_code Code) {
  return failure("cannot use a temporary file to link device code: " + Code.message() +
                 "; set TMPDIR to a writable folder");
}

} // namespace

Expected<std::string> linkSharedObject(StringRef Object, ArrayRef<const char *> Flags) {
  int Descriptor = -1;
  SmallString<128> Input, Output;
  if (std::error_code Code = sys::fs::createTemporaryFile("falx", "o", Descriptor, Input))
    return fileFailure(Code);
  const FileRemover InputRemover(Input);
  raw_fd_ostream Stream(Descriptor, /*shouldClose=*/true);
  Stream << Object;
  Stream.close();
  if (std::error_code Code = Stream.error()) {
    Stream.clear_error();
    return fileFailure(Code);
  }
  if (std::error_code Code = sys::fs::createTemporaryFile("falx", "so", Output))
    return fileFailure(Code);
  const FileRemover OutputRemover(Output);

  SmallVector<const char *> Arguments{"ld.lld",      "-shared", "--threads=1",
                                      Input.c_str(), "-o",      Output.c_str()};
  append_range(Arguments, Flags);
  if (Error Problem = runLinker(Arguments))
    return Problem;

  auto Linked = MemoryBuffer::getFile(Output);
  if (!Linked)
    return fileFailure(Linked.getError());
  return (*Linked)->getBuffer().str();
}

} // namespace falx::compiler
