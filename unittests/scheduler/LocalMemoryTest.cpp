// How much local memory a launch is given.
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {
namespace {

class LocalMemory : public SchedulerTest {
protected:
  /// Launches a kernel that holds these two accessors, in this order, and tells what it got.
  static std::uint32_t givenTo(falx_local_slot First, falx_local_slot Second) {
    static std::uint32_t Given;
    falx_local_slot Argument[] = {First, Second};
    MockModule App({{"Tiles",
                     FALX_KERNEL_ND_RANGE,
                     1,
                     sizeof Argument,
                     {{FALX_SLOT_LOCAL_ACCESSOR, 0}, {FALX_SLOT_LOCAL_ACCESSOR, sizeof First}},
                     [](const void *, const format::Grid &Shape) { Given = Shape.LocalBytes; }}});
    falx_kernel_command Launch{&App.record(), Argument, {1, 1, 1}, {1, 1, 1}, {}, 0, {}, {}, 0, 0};
    Launch.local_bytes = First.size + Second.size;
    const falx_command Command{sizeof Command, FALX_COMMAND_KERNEL, nullptr, 0, nullptr, 0, {},
                               &Launch};
    sycl::queue Queue;
    EXPECT_EQ(falx_queue_submit(sycl::detail::impl::of(Queue), &Command, nullptr), nullptr);
    Queue.wait();
    return Given;
  }

  /// The first accessor is made second, and so comes last in memory.
  static std::uint32_t givenOutOfOrder(std::uint32_t Bytes) {
    return givenTo({16, Bytes - 16}, {0, 16});
  }
};

TEST_F(LocalMemory, IsExactWhereNoReadFaults) { EXPECT_EQ(givenOutOfOrder(40'000), 40'000U); }

TEST_F(LocalMemory, HasSpareBytesOnlyBehindAnAccessorThatIsHeldEarlier) {
  Gpu.Facts.FaultsBeyondLocalMemory = true;
  EXPECT_EQ(givenOutOfOrder(40'000), 41'024U);
  EXPECT_EQ(givenTo({0, 16}, {16, 39'984}), 40'000U);
}

TEST_F(LocalMemory, SpareBytesCostNoResidentGroupAndStayWithinTheLimit) {
  Gpu.Facts.FaultsBeyondLocalMemory = true;
  EXPECT_EQ(givenOutOfOrder(32'000), 32'256U);
  EXPECT_EQ(givenOutOfOrder(32'768), 32'768U);
  EXPECT_EQ(givenOutOfOrder(65'536), 65'536U);
}

} // namespace
} // namespace falx::test
