#include "unittests/programs/ProgramTest.h"

namespace falx::test {
namespace {

namespace key = format::key;

class MockJit final : public Jit {
public:
  explicit MockJit(ProgramTest &Test) : Test(Test) {}
  std::string identity() const override { return Test.CompilerIdentity; }
  Result<std::string> compile(const format::JitRequest &Request) override {
    return Test.Compiler.Call(Request);
  }

private:
  ProgramTest &Test;
};

/// The submitting thread is the one that launches.
thread_local KernelId LastLaunched;

} // namespace

ProgramTest::ProgramTest() {
  Gpu.Target.Arch = "gfx942:sramecc+:xnack-";
  Options.MakePrograms = [this](Tracer *Trace) {
    return std::make_unique<Programs>(
        std::make_unique<Builder>(std::make_unique<MockJit>(*this), DiskCache(CacheFolder.path())),
        Trace, Specialize);
  };
  ON_CALL(Compiler, Call).WillByDefault(pretendToCompile);
  // A test that wants a build says so.
  EXPECT_CALL(Compiler, Call).Times(0);

  ON_CALL(Gpu, loadModule).WillByDefault([this](DeviceId Device, std::string_view Code) {
    const Result<ModuleId> Loaded = Gpu.FakeBackend::loadModule(Device, Code);
    const std::lock_guard Lock(CodeMutex);
    CodeOfModule[*Loaded] = Code;
    return Loaded;
  });
  ON_CALL(Gpu, findKernel).WillByDefault([this](ModuleId Module, const char *Name, auto Facts) {
    const Result<LoadedKernel> Found = Gpu.FakeBackend::findKernel(Module, Name, Facts);
    const std::lock_guard Lock(CodeMutex);
    CodeOfKernel[Found->Id] = CodeOfModule.at(Module);
    return Found;
  });
  ON_CALL(Gpu, launch).WillByDefault([this](StreamId Stream, const Launch &Work) {
    LastLaunched = Work.Kernel->Id;
    return Gpu.FakeBackend::launch(Stream, Work);
  });
}

MockImage ProgramTest::native(const std::string &Arch, const std::string &Kernel,
                              std::uint32_t Flags, std::uint32_t Index) {
  const ImageStrings Strings = {{key::Triple, std::string(format::AmdTriple)},
                                {key::Arch, Arch},
                                {key::Kernels, Kernel + ' ' + std::to_string(Flags) + " 64"}};
  return {packImage(Strings, Kernel + " for " + Arch), Index, 1};
}

MockImage ProgramTest::kernelIr(const std::string &Text, ImageStrings Strings,
                                std::uint32_t KernelCount) {
  Strings[key::Triple] = format::KernelIrTriple;
  return {packImage(Strings, Text), 0, KernelCount};
}

Result<std::string> ProgramTest::pretendToCompile(const format::JitRequest &Request) {
  std::string Code = std::string(Request.Arch.substr(0, Request.Arch.find(':'))) + " from ";
  for (const std::string_view &Module : Request.Modules)
    Code.append(&Module == Request.Modules.data() ? "" : "+").append(Module);
  for (const auto &[Name, Bytes] : Request.Constants)
    Code.append(" with ").append(Name).append("=").append(Bytes);
  return packImage({{key::Kernels, std::string(Request.Kernels[0]) + " 0 64"}}, Code);
}

std::string ProgramTest::messageOf(falx_error *Error) {
  if (!Error)
    return "";
  std::string Message = falx_error_message(Error);
  falx_release(Error);
  return Message;
}

std::string ProgramTest::launch(const falx_kernel_record &Record, const Constants &Values,
                                falx_bundle *Bundle, unsigned Device) {
  std::vector<falx_constant> Given;
  for (const auto &[Name, Bytes] : Values)
    Given.push_back({Name.c_str(), Bytes.data(), Bytes.size()});
  std::vector<std::byte> Argument(Record.argument_size);
  const falx_kernel_command Kernel{&Record,
                                   Argument.data(),
                                   {Groups * GroupSize, 1, 1},
                                   {GroupSize, 1, 1},
                                   {},
                                   0,
                                   Bundle,
                                   Given.data(),
                                   Given.size(),
                                   0};
  falx_command Command{};
  Command.struct_size = sizeof Command;
  Command.kind = FALX_COMMAND_KERNEL;
  Command.details = &Kernel;

  falx_queue *Queue = nullptr;
  EXPECT_FALSE(falx_queue_create(&context(), context().devices()[Device], 0, {}, &Queue));
  const std::string Error = messageOf(falx_queue_submit(Queue, &Command, nullptr));
  EXPECT_FALSE(falx_queue_wait(Queue));
  falx_release(Queue);
  const std::lock_guard Lock(CodeMutex);
  return Error.empty() ? CodeOfKernel.at(LastLaunched) : Error;
}

} // namespace falx::test
