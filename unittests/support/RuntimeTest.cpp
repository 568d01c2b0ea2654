#include "unittests/support/RuntimeTest.h"

namespace falx::test {

MockRuntime::MockRuntime()
    : UnopenedGpu(std::make_unique<testing::NiceMock<MockBackend>>(FALX_BACKEND_HIP, 2)),
      UnopenedCpu(std::make_unique<testing::NiceMock<MockBackend>>(FALX_BACKEND_CPU, 1)),
      Gpu(*UnopenedGpu), Cpu(*UnopenedCpu) {
  Options.OpenBackend = [this](falx_backend Kind) -> Result<std::unique_ptr<Backend>> {
    if (Kind != FALX_BACKEND_HIP && Kind != FALX_BACKEND_CPU)
      return Status(FALX_ERRC_PLATFORM, "the mock has no such driver");
    return std::unique_ptr<Backend>(
        std::move(Kind == FALX_BACKEND_HIP ? UnopenedGpu : UnopenedCpu));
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
void MockRuntime::stop() { Instance.reset(); }

std::vector<std::string> MockRuntime::takeWarnings() {
  const std::lock_guard Lock(Mutex);
  return std::exchange(Warnings, {});
}

} // namespace falx::test
