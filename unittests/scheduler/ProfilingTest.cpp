#include "runtime/support/Time.h"
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {
namespace {

namespace moment = sycl::info::event_profiling;

class Profiling : public SchedulerTest {
protected:
  static sycl::queue profilingQueue() {
    return sycl::queue(sycl::property::queue::enable_profiling());
  }

  /// The event's three times lie, in strict order, between `Before` and what `Clock` gives
  /// afterwards.
  static void expectTimes(const sycl::event &Event, std::uint64_t Before,
                          const std::function<std::uint64_t()> &Clock) {
    // The submit time is estimated from the host's clock, and errs early.
    constexpr std::uint64_t Slack = 60'000'000'000;
    const std::uint64_t Times[] = {Before - Slack,
                                   Event.get_profiling_info<moment::command_submit>(),
                                   Event.get_profiling_info<moment::command_start>(),
                                   Event.get_profiling_info<moment::command_end>(), Clock()};
    EXPECT_EQ(std::ranges::adjacent_find(Times, std::greater_equal()), std::end(Times))
        << PrintToString(Times);
  }
  void expectDeviceTimes(const sycl::event &Event) {
    expectTimes(Event, deviceTime(), [this] { return deviceTime(); });
  }
  std::uint64_t deviceTime() { return *Gpu.FakeBackend::now(0); }

  static void expectUnavailable(const sycl::event &Event, const std::string &Reason) {
    const auto Refuses =
        Raises(sycl::errc::invalid, "Profiling information is unavailable as " + Reason);
    EXPECT_THAT([&] { Event.get_profiling_info<moment::command_submit>(); }, Refuses);
    EXPECT_THAT([&] { Event.get_profiling_info<moment::command_start>(); }, Refuses);
    EXPECT_THAT([&] { Event.get_profiling_info<moment::command_end>(); }, Refuses);
  }
  const std::string NotEnabled =
      "the queue associated with the event does not have the 'enable_profiling' property.";
};

TEST_F(Profiling, AllThreeTimesCanBeRead) {
  sycl::queue Queue = profilingQueue();
  int From = 1, To = 0;
  expectDeviceTimes(nothing(Queue));
  expectDeviceTimes(Queue.copy(&From, &To, 1));
  expectDeviceTimes(hostTask(Queue, [] {}));
  expectDeviceTimes(Queue.ext_oneapi_submit_barrier());
}

// The mock runs a kernel only when something waits, so the test knows when that was.
TEST_F(Profiling, StartAndEndAreWhenTheDeviceRanTheKernel) {
  sycl::queue Queue = profilingQueue();
  std::uint64_t Ran = 0;
  const sycl::event Kernel = Queue.single_task([&] { Ran = hostTime(); });
  const std::uint64_t Submitted = deviceTime(), Offset = Submitted - hostTime();
  Gpu.finish();
  const std::uint64_t Finished = deviceTime();
  const std::uint64_t Times[] = {Kernel.get_profiling_info<moment::command_submit>(), Submitted,
                                 Kernel.get_profiling_info<moment::command_start>(),
                                 Kernel.get_profiling_info<moment::command_end>(), Finished};
  EXPECT_EQ(std::ranges::adjacent_find(Times, std::greater_equal()), std::end(Times))
      << PrintToString(Times);
  EXPECT_LT(Ran + Offset, Times[3]);
}

TEST_F(Profiling, WithoutThePropertyEachTimeThrows) {
  sycl::queue Queue;
  expectUnavailable(nothing(Queue), NotEnabled);
}

TEST_F(Profiling, DefaultEventHasNoQueue) {
  expectUnavailable(sycl::event(), "the event has no associated queue.");
}

TEST_F(Profiling, EventOutlivesItsQueue) {
  const auto SubmitTo = [](sycl::queue Queue) { return nothing(Queue); };
  const sycl::event Timed = SubmitTo(profilingQueue()), Untimed = SubmitTo(sycl::queue());
  expectDeviceTimes(Timed);
  expectUnavailable(Untimed, NotEnabled);
}

TEST_F(Profiling, DeviceClockIsNeverReadWhenOff) {
  EXPECT_CALL(Gpu, now).Times(0);
  EXPECT_CALL(Gpu, record(_, /*Timed=*/false)).Times(AnyNumber());
  sycl::queue Queue;
  int Value = 0;
  IntBuffer Data(&Value, 1);
  hostTask(Queue, [] {}, {add(Queue, Data)}).wait();
}

TEST_F(Profiling, SubmitTimeIsTakenAtSubmitEvenWhileBlocked) {
  EXPECT_CALL(Gpu, now).Times(0);
  sycl::queue Queue = profilingQueue();
  IntBuffer Data(1);
  std::optional View(Data.get_host_access());
  Mock::VerifyAndClearExpectations(&Gpu);

  EXPECT_CALL(Gpu, now).Times(AtLeast(1));
  const sycl::event Blocked = add(Queue, Data);
  const std::uint64_t Returned = deviceTime();
  Mock::VerifyAndClearExpectations(&Gpu);
  EXPECT_LE(Blocked.get_profiling_info<moment::command_submit>(), Returned);
  View.reset();
  EXPECT_GE(Blocked.get_profiling_info<moment::command_start>(), Returned);
}

TEST_F(Profiling, DeviceWithNoClockFallsBackToHostTime) {
  EXPECT_CALL(Gpu, now).WillRepeatedly(Return(Status(FALX_ERRC_PROFILING, "no clock")));
  sycl::queue Queue = profilingQueue();
  const std::uint64_t Before = hostTime();
  expectTimes(nothing(Queue), Before, hostTime);
  EXPECT_THAT(Gpu.finishedKernels(), SizeIs(1));
}

} // namespace
} // namespace falx::test
