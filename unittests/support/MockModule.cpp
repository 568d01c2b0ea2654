#include "unittests/support/MockModule.h"

#include "unittests/support/FakeImage.h"

#include <mutex>

namespace falx::test {

static constinit std::mutex LiveMutex;
/// Needs the mutex. Modules with static storage may be destroyed after anything else.
static std::vector<const MockModule *> &liveModules() {
  static auto &All = *new std::vector<const MockModule *>;
  return All;
}

static std::vector<MockImage> nativeImages(const std::vector<MockKernel> &Kernels) {
  std::string List;
  for (const MockKernel &Each : Kernels)
    List += Each.Symbol + '\n';
  const auto Pack = [&](std::string_view Triple, const char *Arch) {
    const ImageStrings Strings = {{format::key::Triple, std::string(Triple)},
                                  {format::key::Arch, Arch},
                                  {format::key::Kernels, List}};
    return MockImage{packImage(Strings, List), 0, std::uint32_t(Kernels.size())};
  };
  return {Pack(format::AmdTriple, "gfx942"), Pack(format::CpuTriple, "x86-64")};
}

MockModule::MockModule(const std::vector<MockKernel> &Kernels)
    : MockModule(Kernels, nativeImages(Kernels)) {}

MockModule::MockModule(std::vector<MockKernel> GivenKernels, std::vector<MockImage> GivenImages,
                       const void *Library)
    : Kernels(std::move(GivenKernels)), Images(std::move(GivenImages)) {
  for (const MockKernel &Each : Kernels) {
    falx_kernel_record &Record = Records.emplace_back();
    Record.name = Each.Symbol.c_str();
    Record.module = &Module;
    Record.slots = Each.Slots.data();
    Record.slot_count = Each.Slots.size();
    Record.argument_size = Each.ArgumentBytes;
    Record.kind = Each.Kind;
    Record.dimensions = Each.Dimensions;
  }
  for (const MockImage &Each : Images)
    ImageRecords.push_back({reinterpret_cast<const unsigned char *>(Each.Bytes.data()),
                            Each.Bytes.size(), Each.FirstKernel, Each.KernelCount});
  Module.version = FALX_RECORD_VERSION;
  Module.kernel_count = Records.size();
  Module.kernels = Records.data();
  Module.images = ImageRecords.data();
  Module.image_count = ImageRecords.size();
  Module.source = "mock.cpp";
  Module.library = Library;
  falx_register_module(&Module);
  const std::lock_guard Lock(LiveMutex);
  liveModules().push_back(this);
}

MockModule::~MockModule() {
  falx_unregister_module(&Module);
  const std::lock_guard Lock(LiveMutex);
  std::erase(liveModules(), this);
}

std::optional<MockKernel> MockModule::find(std::string_view Symbol) {
  const std::lock_guard Lock(LiveMutex);
  for (const MockModule *Each : liveModules())
    for (const MockKernel &Kernel : Each->Kernels)
      if (Kernel.Symbol == Symbol)
        return Kernel;
  return std::nullopt;
}

} // namespace falx::test
