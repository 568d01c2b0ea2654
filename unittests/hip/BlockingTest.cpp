// Some of HIP's calls wait for the device, though their names do not say so. No submit may.
#include "unittests/hip/HipTest.h"

namespace falx::test {
namespace {

fake_hip::Settings machineWithHmm() {
  fake_hip::Settings Machine;
  Machine.Version = 6'04'00000;
  Machine.HasHmm = true;
  return Machine;
}

class HipBlocking : public TestWithParam<sycl::usm::alloc> {
protected:
  /// Several times what a fill writes with one call.
  static constexpr std::size_t Count = 1'300'002;

  ~HipBlocking() override {
    sycl::free(First, Queue);
    sycl::free(Second, Queue);
  }

  /// Submits behind a kernel that cannot start until `Submit` has returned, and then waits.
  void submitBehindAKernel(const std::function<void()> &Submit) {
    First[0] = 41;
    fake_hip::setPaused(true);
    fake_hip::forbidBlocking(true);
    Queue.parallel_for<Increment>(1, Increment{First});
    EXPECT_NO_THROW(Submit());
    fake_hip::forbidBlocking(false);
    fake_hip::setPaused(false);
    Queue.wait_and_throw();
  }

  const HipRuntime Own{machineWithHmm()};
  sycl::queue Queue{InOrder};
  int *const First = sycl::malloc<int>(Count, Queue, GetParam());
  int *const Second = sycl::malloc<int>(1, Queue, GetParam());
};

INSTANTIATE_TEST_SUITE_P(, HipBlocking, Values(sycl::usm::alloc::host, sycl::usm::alloc::shared),
                         [](const auto &Each) { return Each.index == 0 ? "host" : "shared"; });

TEST_P(HipBlocking, ACopyBetweenTwoAllocations) {
  submitBehindAKernel([&] { Queue.copy(First, Second, 1); });
  EXPECT_EQ(*Second, 42);
}

TEST_P(HipBlocking, APrefetch) {
  submitBehindAKernel([&] { Queue.prefetch(First, sizeof(int)); });
  EXPECT_THAT(fake_hip::takeCalls(), Contains(Pair("hipMemPrefetchAsync", 1)));
}

TEST_P(HipBlocking, AFillWithAWidePattern) {
  submitBehindAKernel([&] { Queue.fill(First, std::array{0, 1, 2}, Count / 3); });
  std::size_t Wrong = 0;
  for (std::size_t Index = 0; Index < Count; ++Index)
    Wrong += First[Index] != int(Index % 3);
  EXPECT_EQ(Wrong, 0U);
}

TEST(HipEvent, AThreadThatWaitsHoldsUpNoOther) {
  const HipRuntime Own;
  sycl::queue Queue(InOrder), Other(InOrder);
  fake_hip::setPaused(true);
  sycl::event Awaited = nothing(Queue);
  nothing(Queue);
  fake_hip::takeCalls();
  const std::future<void> Waiter = std::async(std::launch::async, [&] { Awaited.wait(); });
  for (fake_hip::Counts Calls; !Calls["hipEventSynchronize"] && !Calls["hipEventQuery"];)
    Calls = fake_hip::takeCalls();

  fake_hip::forbidBlocking(true);
  EXPECT_FALSE(isComplete(Awaited));
  EXPECT_NO_THROW(nothing(Other, {Awaited}));
  fake_hip::forbidBlocking(false);
  fake_hip::setPaused(false);
  Waiter.wait();
  Other.wait_and_throw();
}

} // namespace
} // namespace falx::test
