// A runtime over mock back ends, and the fixture that gives each test its own.
#pragma once

#include "runtime/api/Runtime.h"
#include "unittests/support/MockBackend.h"

namespace falx::test {

/// A HIP back end of two devices, and a CPU. Once started, it serves the SYCL API until it is
/// destroyed, which every SYCL object must be first.
class MockRuntime {
public:
  MockRuntime();
  ~MockRuntime();

  /// Makes the runtime, which takes the options and the back ends as they are now.
  void start();
  /// Destroys the runtime and the back ends, which check that nothing has leaked.
  void stop();
  /// Replaces the runtime with a new one over the same back ends, as the next process would have.
  void restart() { Instance.emplace(Options); }

  Runtime &runtime() { return *Instance; }
  /// Removes and returns what the runtime has warned of. A warning that is left fails the test.
  std::vector<std::string> takeWarnings();

private:
  std::shared_ptr<MockBackend> SharedGpu, SharedCpu;
  std::mutex Mutex;
  std::vector<std::string> Warnings;
  std::optional<Runtime> Instance;

public:
  MockBackend &Gpu, &Cpu;
  RuntimeOptions Options;
};

/// The runtime starts before the test's body. To change what it starts with, derive a fixture and
/// do so in its constructor, or use a MockRuntime in a plain TEST.
class RuntimeTest : public testing::Test, public MockRuntime {
protected:
  void SetUp() override { start(); }
};

} // namespace falx::test
