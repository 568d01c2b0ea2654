#include "device-compiler/SharedObject.h"

#include "device-compiler/Diagnostics.h"

#include "lld/Common/Driver.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"

#include <mutex>
#include <type_traits>

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace falx::compiler {
namespace {

Error runLinker(ArrayRef<const char *> Arguments) {
  static std::mutex Turn;
  const std::lock_guard Lock(Turn);

  // LLD resets every option that it finds registered. That would lose the host compile's -mllvm
  // flags, and race with threads that are generating code.
  auto &Registered = cl::getRegisteredOptions();
  std::decay_t<decltype(Registered)> Hidden;
  Hidden.swap(Registered);
  std::string Messages;
  raw_string_ostream Stream(Messages);
  const lld::Result Outcome = lld::lldMain(Arguments, Stream, Stream, {{lld::Gnu, lld::elf::link}});
  Hidden.swap(Registered);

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
