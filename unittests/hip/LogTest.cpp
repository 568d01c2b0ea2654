// What kernels print reaches the host, whether or not the GPU has PCIe atomics.
#include "format/Log.h"
#include "runtime/log/KernelLogs.h"
#include "unittests/fake-hip/FakeHip.h"
#include "unittests/kernels/TestKernels.h"

#include <falx/log.h>
#include <gmock/gmock.h>

#include <cstring>

namespace falx::test {
namespace {

using namespace testing;

/// Appends to the log as device-compiler/library/common/ does.
void append(int Device, format::LogHeader &Log, falx_log_kind Kind, std::uint64_t Value) {
  const std::uint64_t Offset = fake_hip::atomicAdd(Device, Log.Reserved, format::logEntryBytes(0));
  ASSERT_LE(Offset + format::logEntryBytes(0), Log.Capacity);
  new (reinterpret_cast<char *>(&Log + 1) + Offset) format::LogEntry{Kind, 1, 0, Value};
}

/// Prints its argument on a line, unless that is 0. If it is negative, fails an assertion.
void runKernel(const fake_hip::Dispatch &Work) {
  format::Grid Shape;
  std::int64_t Number = 0;
  std::memcpy(&Shape, Work.Parameters.data(), sizeof Shape);
  std::memcpy(&Number, &Work.Parameters[sizeof Shape], sizeof Number);
  auto &Log = *static_cast<format::LogHeader *>(Shape.Log);
  if (Number != 0) {
    append(Work.Device, Log, FALX_LOG_INT64, Number);
    append(Work.Device, Log, FALX_LOG_ENDL, 0);
  }
  if (Number < 0 && fake_hip::atomicAdd(Work.Device, Log.Failures, 1) == 0) {
    std::strcpy(Log.Assertion.Text[format::FailedAssertion::Condition], "Number >= 0");
    Log.Assertion.IsReady = 1;
  }
}

/// The parameter is whether the GPU has PCIe atomics.
class HipLog : public TestWithParam<bool> {
protected:
  HipLog() {
    fake_hip::Settings Machine;
    Machine.Gpus[0].HasPcieAtomics = GetParam();
    Machine.Run = runKernel;
    fake_hip::reset(Machine);
    ::setenv("FALX_HIP_LIBRARY", fake_hip::libraryPath(), /*overwrite=*/1);
    Hip = std::move(*openBackend(FALX_BACKEND_HIP));
    Stream = *Hip->createStream(0, Priority::Normal);
    const CompiledKernel &Built = compile({"print", FALX_KERNEL_SINGLE_TASK}, Hip->codeTarget(0));
    Module = *Hip->loadModule(0, Built.Code);
    Kernel = *Hip->findKernel(Module, "print", Built.Facts);
  }

  ~HipLog() override {
    Logs.close(*Hip, Stream);
    EXPECT_FALSE(Hip->unloadModule(Module).failed() || Hip->destroyStream(Stream).failed());
    Hip = nullptr;
    EXPECT_THAT(fake_hip::liveObjects(), IsEmpty());
  }

  /// Launches a kernel for each number, and waits.
  void run(const std::vector<std::int64_t> &Numbers, std::size_t StreamBytes = 0) {
    for (const std::int64_t Each : Numbers) {
      const std::int64_t Argument[2] = {Each};
      const Launch Work{&Kernel, FALX_KERNEL_SINGLE_TASK, {}, std::as_bytes(std::span(Argument))};
      EXPECT_FALSE(Logs.launch(*Hip, 0, Stream, Work, StreamBytes).failed());
    }
    EXPECT_FALSE(Hip->synchronize(Stream).failed());
    Logs.drain();
  }

  std::unique_ptr<Backend> Hip;
  StreamId Stream{};
  ModuleId Module{};
  LoadedKernel Kernel;
  KernelLogs Logs;
};

INSTANTIATE_TEST_SUITE_P(, HipLog, Bool(), [](const auto &Each) {
  return Each.param ? "with_pcie_atomics" : "without";
});

TEST_P(HipLog, EveryLineAppearsOnceAndInOrder) {
  for (const std::size_t StreamBytes : {0, 100})
    for (std::int64_t Round = 1; Round <= 4; ++Round) {
      internal::CaptureStdout();
      run({0, 7, 0, 8, Round}, StreamBytes);
      EXPECT_EQ(internal::GetCapturedStdout(), "7\n8\n" + std::to_string(Round) + "\n");
    }
}

TEST_P(HipLog, AFailedAssertionEndsTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(run({0, -1}), "Assertion `Number >= 0' failed");
}

} // namespace
} // namespace falx::test
