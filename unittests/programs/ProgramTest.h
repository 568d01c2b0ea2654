// A runtime with a mock JIT and a disk cache of its own, which tells what code each launch ran.
#pragma once

#include "runtime/programs/jit/Builder.h"
#include "unittests/programs/TemporaryFolder.h"
#include "unittests/support/FakeImage.h"
#include "unittests/support/RuntimeTest.h"

#include <falx/program.h>

namespace falx::test {

/// The code of every image is a line of text. The JIT's is "ARCH from IR+IR with NAME=VALUE".
class ProgramTest : public RuntimeTest {
public:
  ProgramTest();

  /// An image of one kernel, by default the module's first.
  static MockImage native(const std::string &Arch, const std::string &Kernel = "Step",
                          std::uint32_t Flags = 0, std::uint32_t Index = 0);
  static MockImage kernelIr(const std::string &Text, ImageStrings Strings = {},
                            std::uint32_t KernelCount = 1);
  static Result<std::string> pretendToCompile(const format::JitRequest &Request);

  /// Takes the error, and gives its message, or nothing for success.
  static std::string messageOf(falx_error *Error);

  /// Submits a kernel to a GPU. Returns the code that was launched, or else the error.
  std::string launch(const falx_kernel_record &Record, const Constants &Values = {},
                     falx_bundle *Bundle = nullptr, unsigned Device = 0);
  /// The shape of those launches, if the record is of an nd-range kernel.
  std::size_t GroupSize = 1, Groups = 1;

  Context &context() { return runtime().devices()[0]->platform().defaultContext(); }

  testing::MockFunction<Result<std::string>(const format::JitRequest &)> Compiler;
  std::string CompilerIdentity = "first";
  Specialization Specialize = Specialization::WhenHot;
  const TemporaryFolder CacheFolder;

private:
  std::mutex CodeMutex;
  std::map<ModuleId, std::string> CodeOfModule;
  std::map<KernelId, std::string> CodeOfKernel;
};

} // namespace falx::test
