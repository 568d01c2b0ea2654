// What a submit asks of HIP and of the heap.
#include "unittests/hip/HipTest.h"

#include <cstdlib>
#include <new>

/// By this thread, outside HIP.
static thread_local unsigned Allocations = 0;

void *operator new(std::size_t Bytes, std::align_val_t Alignment) {
  Allocations += !fake_hip::isServing();
  void *Memory = nullptr;
  if (::posix_memalign(&Memory, std::max(std::size_t(Alignment), sizeof Memory), Bytes) != 0)
    throw std::bad_alloc();
  return Memory;
}
void *operator new(std::size_t Bytes) {
  return operator new(Bytes, std::align_val_t(__STDCPP_DEFAULT_NEW_ALIGNMENT__));
}
void operator delete(void *Memory) noexcept { std::free(Memory); }
void operator delete(void *Memory, std::size_t) noexcept { std::free(Memory); }
void operator delete(void *Memory, std::align_val_t) noexcept { std::free(Memory); }
void operator delete(void *Memory, std::size_t, std::align_val_t) noexcept { std::free(Memory); }

namespace falx::test {
namespace {

class HipCost : public Test {
protected:
  static constexpr unsigned Launches = 1000;

  HipCost() {
    *Counter = 0;
    for (unsigned Warming = 0; Warming < 3; ++Warming)
      launch();
    Queue.wait();
    fake_hip::takeCalls();
    Allocations = 0;
  }
  ~HipCost() override { sycl::free(Counter, Queue); }

  sycl::event launch() { return Queue.parallel_for<Increment>(1, Increment{Counter}); }

  const HipRuntime Own;
  sycl::queue Queue{hipDevice(1), InOrder};
  int *const Counter = sycl::malloc_host<int>(1, Queue);
};

TEST_F(HipCost, AnInOrderKernelIsOneLaunchWithNoEventOrAllocation) {
  fake_hip::setPaused(true);
  for (unsigned Index = 0; Index < Launches; ++Index)
    launch();
  EXPECT_EQ(Allocations, 0U);
  EXPECT_THAT(fake_hip::takeCalls(), ElementsAre(Pair("hipGetDevice", Le(Launches)),
                                                 Pair("hipModuleLaunchKernel", Launches)));
  EXPECT_GT(Allocations, 0U) << "matchers allocate, so the counter is broken";
  fake_hip::setPaused(false);
  Queue.wait();
  EXPECT_EQ(*Counter, 3 + int{Launches});
  EXPECT_THAT(fake_hip::liveObjects(), Not(Contains(Key("events"))));
}

TEST_F(HipCost, EventsThatAreKeptForAWhileAreRecycled) {
  sycl::event Kept = launch();
  for (unsigned Index = 0; Index < Launches; ++Index)
    std::exchange(Kept, launch()).wait();
  fake_hip::Counts Calls = fake_hip::takeCalls();
  EXPECT_LE(Calls["hipEventRecord"], Launches + 1);
  EXPECT_LE(Calls["hipEventCreateWithFlags"], 4U);
}

TEST_F(HipCost, BuffersReuseDeviceMemoryWithoutStallingTheDevice) {
  for (unsigned Round = 0; Round < 50; ++Round) {
    IntBuffer Data(1000);
    set(Queue, Data, 1).wait();
  }
  fake_hip::Counts Calls = fake_hip::takeCalls();
  EXPECT_LE(Calls["hipMalloc"], 2U);
  EXPECT_EQ(Calls["hipFree"], 0U);
}

} // namespace
} // namespace falx::test
