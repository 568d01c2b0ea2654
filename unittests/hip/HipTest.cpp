#include "unittests/hip/HipTest.h"

#include "unittests/kernels/TestKernels.h"

#include <cstring>

namespace falx::test {

static const void *codeObjectFor(const char *Symbols) {
  const MockKernel Kernel = *MockModule::find({Symbols, std::strcspn(Symbols, "\n")});
  return compile({Kernel.Symbol, Kernel.Kind, Kernel.ArgumentBytes}, {{}, "gfx942", {}})
      .Code.data();
}

static void runOnHost(const fake_hip::Dispatch &Work) {
  format::Grid Shape;
  std::memcpy(&Shape, Work.Parameters.data(), sizeof Shape);
  const MockKernel Kernel = *MockModule::find(Work.Kernel);
  std::vector Argument(Work.Parameters.begin() + sizeof Shape, Work.Parameters.end());
  // Without its handle, an accessor in host code uses the address that a kernel would.
  for (const falx_slot_record &Each : Kernel.Slots)
    reinterpret_cast<falx_accessor_slot &>(Argument[Each.offset]).access = nullptr;
  Kernel.Run(Argument.data(), Shape);
}

HipRuntime::HipRuntime(fake_hip::Settings Machine) {
  const auto Fail = [](const std::string &Message) { ADD_FAILURE() << Message; };
  Machine.Complain = Fail;
  Machine.CodeObjectFor = codeObjectFor;
  if (!Machine.Run)
    Machine.Run = runOnHost;
  fake_hip::reset(std::move(Machine));
  ::setenv("FALX_HIP_LIBRARY", fake_hip::libraryPath(), /*overwrite=*/1);

  RuntimeOptions Options;
  Options.DeviceFilter = "hip";
  Options.Warn = [=](const std::string &Message) {
    if (fake_hip::failedCall().empty())
      Fail(Message);
  };
  Instance.emplace(Options);
}

HipRuntime::~HipRuntime() {
  Instance.reset();
  EXPECT_THAT(fake_hip::liveObjects(), IsEmpty());
}

} // namespace falx::test
