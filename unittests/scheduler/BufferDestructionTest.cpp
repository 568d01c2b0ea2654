// When a buffer's destructor blocks, what it writes back, and when its memory is released.
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {
namespace {

/// Counts the blocks that it has given out and not got back.
template <typename T> struct CountingAllocator {
  using value_type = T;
  int *Live = nullptr;
  T *allocate(std::size_t Count) { return ++*Live, std::allocator<T>().allocate(Count); }
  void deallocate(T *Memory, std::size_t Count) {
    --*Live;
    std::allocator<T>().deallocate(Memory, Count);
  }
};

class BufferDestruction : public SchedulerTest {
protected:
  // With no room for spare blocks, a release goes straight to the back end.
  void SetUp() override {
    Gpu.DeviceFacts.global_memory_bytes = 2000;
    start();
  }

  /// Adds one to the buffer on a GPU, and destroys it. Returns whether the kernel has run by then.
  template <typename Buffer> bool blocks(Buffer Given) {
    sycl::queue Queue;
    const std::size_t Before = Gpu.finishedKernels().size();
    {
      Buffer Data = std::move(Given);
      add(Queue, Data);
    }
    return Gpu.finishedKernels().size() > Before;
  }

  /// Lets the runtime notice what has finished, without waiting for anything.
  std::size_t liveAllocations() {
    sycl::queue().wait();
    return Gpu.liveAllocations();
  }
};

TEST_F(BufferDestruction, SizeOnlyReturnsAtOnceAndDefersTheRelease) {
  using Shared = sycl::usm_allocator<int, sycl::usm::alloc::shared>;
  EXPECT_FALSE(blocks(IntBuffer(4)));
  EXPECT_FALSE(blocks(IntBuffer(4, sycl::buffer_allocator<int>())));
  EXPECT_FALSE(blocks(sycl::buffer<int, 1, Shared>(4, Shared(sycl::queue()))));
  EXPECT_EQ(liveAllocations(), 3U);
  Gpu.finish();
  EXPECT_EQ(liveAllocations(), 0U);
}

TEST_F(BufferDestruction, IteratorPairIsDeferredAndNotWrittenBack) {
  Ints Host = {1, 2};
  EXPECT_FALSE(blocks(IntBuffer(Host.begin(), Host.end())));
  Gpu.finish();
  EXPECT_EQ(liveAllocations(), 0U);
  EXPECT_EQ(Host, (Ints{1, 2}));
}

TEST_F(BufferDestruction, FinalDataBlocksAndIsWrittenBack) {
  Ints Result(2);
  {
    sycl::queue Queue;
    IntBuffer Data(2);
    Data.set_final_data(Result.data());
    set(Queue, Data, 7);
  }
  EXPECT_EQ(Result, (Ints{7, 7}));
}

TEST_F(BufferDestruction, RawHostPointerBlocks) {
  int Mutable = 1, Live = 0;
  const int Constant = 1;
  using Counting = CountingAllocator<int>;
  EXPECT_TRUE(blocks(IntBuffer(&Mutable, 1)));
  EXPECT_TRUE(blocks(IntBuffer(&Constant, 1)));
  EXPECT_TRUE(blocks(sycl::buffer<int, 1, Counting>(&Mutable, 1, Counting{&Live})));
  EXPECT_EQ(Mutable, 3);
  EXPECT_EQ(*static_cast<const volatile int *>(&Constant), 1);
}

TEST_F(BufferDestruction, AllocatorIsNotUsedForMemorySharedUnderAMutex) {
  using Counted = sycl::buffer<int, 1, CountingAllocator<int>>;
  std::mutex Mutex;
  const sycl::property::buffer::use_mutex Guarded(Mutex);
  int Value = 1, Live = 0;
  {
    Counted Shared(&Value, 1, {&Live}, Guarded);
    sycl::host_accessor{Shared}[0] = 2;
    EXPECT_EQ(Live, 0);
    const Counted Copied(&Value, &Value + 1, {&Live}, Guarded);
    EXPECT_EQ(Live, 1);
  }
  EXPECT_EQ(Value, 2);
}

TEST_F(BufferDestruction, ContainerAndSharedPointersBlock) {
  Ints Container = {1};
  const auto One = std::make_shared<int>(2);
  const std::shared_ptr<int[]> Many(new int[2]{3, 4});
  EXPECT_TRUE(blocks(IntBuffer(Container)));
  EXPECT_TRUE(blocks(IntBuffer(One, 1)));
  EXPECT_TRUE(blocks(IntBuffer(Many, 2)));
  EXPECT_EQ((Ints{Container[0], *One, Many[0], Many[1]}), (Ints{2, 3, 4, 5}));
  EXPECT_EQ(One.use_count() + Many.use_count(), 2);
}

TEST_F(BufferDestruction, DeferredReleaseAwaitsAllReadAndWriteLeaves) {
  const char *const Leaves[] = {"ReaderA", "ReaderB", "WriterA", "WriterB"};
  for (unsigned Finished = 0; Finished < 16; ++Finished) {
    SCOPED_TRACE(Finished);
    {
      sycl::queue Queue;
      IntBuffer Data(12);
      IntBuffer First(Data, 0, 4), Second(Data, 4, 4), Third(Data, 8, 4);
      read<class ReaderA>(Queue, First);
      read<class ReaderB>(Queue, First);
      add<class WriterA>(Queue, Second);
      add<class WriterB>(Queue, Third);
    }
    for (unsigned Leaf = 0; Leaf < 4; ++Leaf)
      if (Finished >> Leaf & 1)
        Gpu.finish(Leaves[Leaf]);
    EXPECT_EQ(liveAllocations(), Finished == 15 ? 0U : 1U);
    Gpu.finish();
    EXPECT_EQ(liveAllocations(), 0U);
  }
}

TEST_F(BufferDestruction, CommandsAndAllocationsAreReleasedExactlyOnce) {
  EXPECT_CALL(Gpu, deallocate).Times(3);
  const Ints Host = {1};
  int Live = 0, Result = 0;
  std::vector<Ref<Command>> Kernels;
  sycl::queue Queue(InOrder);
  {
    using Counted = sycl::buffer<int, 1, CountingAllocator<int>>;
    const CountingAllocator<int> Allocator{&Live};
    Counted Deferred(Host.begin(), Host.end(), Allocator), Blocking(Host.data(), 1, Allocator),
        WrittenBack(1, Allocator);
    WrittenBack.set_final_data(&Result);
    for (Counted *Each : {&WrittenBack, &Blocking, &Deferred})
      Kernels.emplace_back(&commandOf(add(Queue, *Each)));
  }
  nothing(Queue).wait();
  EXPECT_EQ(liveAllocations(), 0U);
  EXPECT_EQ(Live, 0);
  for (const Ref<Command> &Each : Kernels)
    EXPECT_TRUE(Each->isUnique());
}

} // namespace
} // namespace falx::test
