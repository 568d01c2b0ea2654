// Unified shared memory, and the pool behind it.
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {
namespace {

using sycl::usm::alloc;

using Usm = SchedulerTest;

TEST_F(Usm, PointerQueriesKnowTheKindTheDeviceAndTheContext) {
  const sycl::queue Queue(gpu(1));
  const sycl::context Ctx = Queue.get_context();
  for (const alloc Kind : {alloc::device, alloc::shared, alloc::host}) {
    int *const Memory = sycl::malloc<int>(4, Queue, Kind);
    EXPECT_EQ(sycl::get_pointer_type(Memory + 3, Ctx), Kind);
    EXPECT_EQ(sycl::get_pointer_device(Memory, Ctx), gpu(Kind == alloc::host ? 0 : 1));
    EXPECT_EQ(sycl::get_pointer_type(Memory + 4, Ctx), alloc::unknown);
    EXPECT_EQ(sycl::get_pointer_type(Memory, sycl::context(gpu(1))), alloc::unknown);
    sycl::free(Memory, Queue);
    EXPECT_EQ(sycl::get_pointer_type(Memory, Ctx), alloc::unknown);
  }
}

TEST_F(Usm, AlignmentIsHonouredAndImpossibleRequestsGiveNull) {
  const sycl::queue Queue;
  EXPECT_EQ(std::uintptr_t(sycl::aligned_alloc_device(1 << 16, 8, Queue)) % (1 << 16), 0U);
  EXPECT_EQ(sycl::aligned_alloc_device(24, 8, Queue), nullptr);
  EXPECT_EQ(sycl::malloc_device(std::size_t{1} << 40, Queue), nullptr);
  EXPECT_EQ(sycl::malloc_device(SIZE_MAX, Queue), nullptr);
}

TEST_F(Usm, SecondFreeThrows) {
  const sycl::queue Queue;
  void *const Memory = sycl::malloc_device(8, Queue);
  sycl::free(Memory, Queue);
  EXPECT_THAT([&] { sycl::free(Memory, Queue); },
              Raises(sycl::errc::invalid, HasSubstr("freed already")));
}

TEST_F(Usm, FreedDeviceMemoryIsReusedWithoutTheDriver) {
  const sycl::queue Queue;
  EXPECT_CALL(Gpu, allocate);
  EXPECT_CALL(Gpu, deallocate).Times(0);
  for (int Round = 0; Round < 5; ++Round)
    sycl::free(sycl::malloc_device(1000 - Round, Queue), Queue);
  Mock::VerifyAndClearExpectations(&Gpu);
}

TEST_F(Usm, FreedMemoryIsNotReusedWhileAKernelMayUseIt) {
  sycl::queue Queue;
  void *const Memory = sycl::malloc_device(8, Queue);
  nothing(Queue);
  sycl::free(Memory, Queue);
  EXPECT_NE(sycl::malloc_device(8, Queue), Memory);
  Gpu.finish();
  EXPECT_EQ(sycl::malloc_device(8, Queue), Memory);
}

TEST_F(Usm, AllocationReclaimsSpareAndDeferredMemoryBeforeItGivesUp) {
  Gpu.DeviceFacts.global_memory_bytes = 8192;
  sycl::queue Queue;
  sycl::free(sycl::malloc_device(512, Queue), Queue);
  {
    IntBuffer Deferred(1024);
    add(Queue, Deferred);
  }
  EXPECT_NE(sycl::malloc_device(8192, Queue), nullptr);
}

TEST_F(Usm, CopiesAndFillsRunInOrder) {
  sycl::queue Queue(InOrder);
  int *const Memory = sycl::malloc_device<int>(4, Queue);
  const int One = 1;
  Ints Result(4);
  Queue.fill(Memory, 7, 4);
  Queue.memset(Memory + 1, 0, sizeof(int));
  Queue.copy(&One, Memory + 2, 1);
  Queue.copy(Memory, Result.data(), 4).wait();
  EXPECT_EQ(Result, (Ints{7, 0, 1, 7}));
}

sycl::ext::oneapi::experimental::device_global<int> Shared{5};

int sharedValue(sycl::queue Queue) {
  int Value = 0;
  Queue.copy(Shared, &Value).wait();
  return Value;
}

TEST_F(Usm, DeviceGlobalHasACopyForEachDeviceAndContextThatGoesWithTheContext) {
  const int Changed = 6;
  sycl::queue(gpu(0)).copy(&Changed, Shared).wait();
  EXPECT_EQ(sharedValue(sycl::queue(gpu(0))), 6);
  EXPECT_EQ(sharedValue(sycl::queue(gpu(1))), 5);
  for (int Round = 0; Round < 10; ++Round)
    EXPECT_EQ(sharedValue(isolatedQueue()), 5);
  EXPECT_LE(Gpu.liveAllocations(), 4U);
}

TEST_F(Usm, DeviceGlobalThatCannotBeInitializedThrowsAndIsTriedAgain) {
  EXPECT_CALL(Gpu, copy)
      .WillOnce(Return(Status(FALX_ERRC_RUNTIME, "broken")))
      .WillRepeatedly(DoDefault());
  EXPECT_THAT([] { sharedValue(sycl::queue()); },
              Raises(sycl::errc::runtime, "cannot initialize a device_global: broken"));
  EXPECT_EQ(sharedValue(sycl::queue()), 5);
}

TEST_F(Usm, PrefetchAndAdviceReachTheBackEnd) {
  sycl::queue Queue;
  const void *const Memory = sycl::malloc_shared(64, Queue);
  EXPECT_CALL(Gpu, hint(_, FieldsAre(Memory, 64, std::nullopt)));
  EXPECT_CALL(Gpu, hint(_, FieldsAre(Memory, 32, 3)));
  Queue.prefetch(Memory, 64);
  Queue.mem_advise(Memory, 32, 3);
}

TEST_F(Usm, FreedMemoryIsNotReusedWhileACommandThatMayUseItIsParked) {
  sycl::queue Queue;
  void *const Memory = sycl::malloc_device(8, Queue);
  Gate Closed(Queue);
  nothing(Queue, {Closed.event()});
  sycl::free(Memory, Queue);
  EXPECT_NE(sycl::malloc_device(8, Queue), Memory);
  Closed.open();
  scheduler().awaitPending(unwrap(sycl::detail::impl::of(Queue)));
  EXPECT_NE(sycl::malloc_device(8, Queue), Memory);
  Queue.wait();
  EXPECT_EQ(sycl::malloc_device(8, Queue), Memory);
}

TEST_F(Usm, CommandsOlderThanAnAllocationDoNotHoldItBack) {
  sycl::queue Queue;
  const Gate Closed(Queue);
  void *const Memory = sycl::malloc_device(8, Queue);
  sycl::free(Memory, Queue);
  EXPECT_EQ(sycl::malloc_device(8, Queue), Memory);
}

TEST_F(Usm, NoWaitOrPollFreesMemoryWhileTheDeviceIsBusy) {
  sycl::queue Queue(InOrder);
  void *const Memory = sycl::malloc_shared(8, Queue);
  const sycl::event First = nothing<class Early>(Queue);
  sycl::free(Memory, Queue);
  nothing(Queue);
  EXPECT_CALL(Gpu, deallocate).Times(0);
  First.wait();
  EXPECT_TRUE(isComplete(First));
  sycl::free(sycl::malloc_device(8, Queue), Queue);
  Mock::VerifyAndClearExpectations(&Gpu);

  EXPECT_CALL(Gpu, deallocate(_, _, Memory, _));
  Queue.wait();
  Mock::VerifyAndClearExpectations(&Gpu);
}

TEST_F(Usm, NoWaitFreesMemoryWhileAHelperIsInsideACopy) {
  sycl::queue Queue(InOrder);
  void *const Freed = sycl::malloc_shared(8, Queue);
  std::vector<char> Pageable(1 << 20);
  void *const Target = sycl::malloc_device(Pageable.size(), Queue);
  std::promise<void> Entered, Leave;
  EXPECT_CALL(Gpu, copy).WillOnce([&](auto... Arguments) {
    Entered.set_value();
    Leave.get_future().wait();
    return Gpu.FakeBackend::copy(Arguments...);
  });
  const sycl::event First = nothing(Queue);
  sycl::free(Freed, Queue);
  EXPECT_CALL(Gpu, deallocate).Times(0);
  Queue.memcpy(Target, Pageable.data(), Pageable.size());
  Entered.get_future().wait();
  First.wait();
  EXPECT_CALL(Gpu, deallocate).WillRepeatedly(DoDefault());
  Leave.set_value();
  Queue.wait();
}

TEST_F(Usm, AsyncFreeOnAnOutOfOrderQueueFollowsItsEarlierCommands) {
  namespace experimental = sycl::ext::oneapi::experimental;
  sycl::queue Queue;
  const experimental::memory_pool Pool(Queue, sycl::usm::alloc::device);
  void *const Memory = experimental::async_malloc_from_pool(Queue, 256, Pool);
  Gate User(Queue);
  experimental::async_free(Queue, Memory);
  EXPECT_EQ(Pool.get_used_size_current(), 256U);
  User.open();
  Queue.wait();
  EXPECT_EQ(Pool.get_used_size_current(), 0U);
}

TEST_F(Usm, AnotherThreadWaitsToFreeALargeBlockOfABusyDevice) {
  Gpu.DeviceFacts.global_memory_bytes = 8192;
  sycl::queue Queue(InOrder);
  void *const Memory = sycl::malloc_device(4096, Queue);
  const sycl::event First = nothing<class Early>(Queue);
  sycl::free(Memory, Queue);
  nothing(Queue);
  std::promise<std::thread::id> Freer;
  EXPECT_CALL(Gpu, deallocate).WillOnce([&](auto... Arguments) {
    Freer.set_value(std::this_thread::get_id());
    return Gpu.FakeBackend::deallocate(Arguments...);
  });
  First.wait();
  EXPECT_NE(Freer.get_future().get(), std::this_thread::get_id());
  Queue.wait();
}

TEST_F(Usm, FreeLooksOnlyAtStreamsThatHaveWork) {
  std::vector<sycl::queue> Queues(20);
  for (sycl::queue &Each : Queues)
    nothing(Each).wait();
  nothing(Queues[0]);
  EXPECT_THAT(scheduler().streams(*runtime().devices()[0]).busyStreams().size(), 1);
}

TEST_F(Usm, BufferThatWaitsForRoomDoesNotHoldUpItsOtherUsers) {
  Gpu.DeviceFacts.global_memory_bytes = 8192;
  sycl::queue Queue;
  {
    IntBuffer Deferred(2048);
    add(Queue, Deferred);
  }
  IntBuffer Data(2048);
  EXPECT_CALL(Gpu, synchronize).WillOnce([&](StreamId Stream) {
    std::async(std::launch::async, contents, std::ref(Data)).wait();
    return Gpu.FakeBackend::synchronize(Stream);
  });
  set(Queue, Data, 1);
  Mock::VerifyAndClearExpectations(&Gpu);
}

} // namespace
} // namespace falx::test
