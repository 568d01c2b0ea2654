#include "unittests/support/RuntimeTest.h"

namespace falx::test {

MockRuntime::MockRuntime()
    : SharedGpu(std::make_shared<testing::NiceMock<MockBackend>>(FALX_BACKEND_HIP, 2)),
      SharedCpu(std::make_shared<testing::NiceMock<MockBackend>>(FALX_BACKEND_CPU, 1)),
      Gpu(*SharedGpu), Cpu(*SharedCpu) {
  Options.OpenBackend = [this](falx_backend Kind) -> Result<std::shared_ptr<Backend>> {
    if (Kind != FALX_BACKEND_HIP && Kind != FALX_BACKEND_CPU)
      return Status(FALX_ERRC_PLATFORM, "the mock has no such driver");
    return std::shared_ptr<Backend>(Kind == FALX_BACKEND_HIP ? SharedGpu : SharedCpu);
  };
  Options.Warn = [this](const std::string &Message) {
    const std::lock_guard Lock(Mutex);
    Warnings.push_back(Message);
  };
}

MockRuntime::~MockRuntime() {
  stop();
  EXPECT_THAT(takeWarnings(), testing::IsEmpty());
}

void MockRuntime::start() { Instance.emplace(Options); }
void MockRuntime::stop() {
  Instance.reset();
  SharedGpu = SharedCpu = nullptr;
}

std::vector<std::string> MockRuntime::takeWarnings() {
  const std::lock_guard Lock(Mutex);
  return std::exchange(Warnings, {});
}

} // namespace falx::test
