// Which bytes of a buffer move, and where to.
#include "unittests/scheduler/SchedulerTest.h"

#include <sys/mman.h>

namespace falx::test {
namespace {

class DataMovement : public SchedulerTest {
protected:
  DataMovement() {
    ON_CALL(Gpu, copy).WillByDefault([this](StreamId Stream, const Copy &Work) {
      const auto Name = [](const CopySide &Side) {
        return Side.Kind == FALX_USM_DEVICE ? "gpu" + std::to_string(Side.Device) : "host";
      };
      Copies.push_back(Name(Work.From) + " to " + Name(Work.To) + ": " +
                       std::to_string(Work.RowBytes * Work.Rows * Work.Slices));
      return Gpu.FakeBackend::copy(Stream, Work);
    });
  }
  std::vector<std::string> Copies;
  Ints Host = Ints(16, 1);
};

TEST_F(DataMovement, OnlyStaleDataMoves) {
  sycl::queue Queue;
  {
    IntBuffer Data(Host);
    read(Queue, Data);
    contents(Data);
    add(Queue, Data);
    add(Queue, Data);
    contents(Data);
    read(Queue, Data);
  }
  EXPECT_THAT(Copies, ElementsAre("host to gpu0: 64", "gpu0 to host: 64"));
  EXPECT_EQ(Host, Ints(16, 3));
}

TEST_F(DataMovement, NoInitMovesNothingInAndDisabledWriteBackNothingOut) {
  sycl::queue Queue;
  {
    IntBuffer Data(Host);
    Data.set_write_back(false);
    set(Queue, Data, 9);
  }
  EXPECT_THAT(Copies, IsEmpty());
  EXPECT_EQ(Host, Ints(16, 1));
}

TEST_F(DataMovement, RangedAccessorOfAKernelNeedsTheWholeBuffer) {
  {
    IntBuffer Data(Host);
    sycl::queue().submit([&](sycl::handler &Group) {
      Group.parallel_for<class Add>(2, AddToEach{{Data, Group, 2, 5}, 1});
    });
  }
  EXPECT_THAT(Copies, ElementsAre("host to gpu0: 64", "gpu0 to host: 64"));
  EXPECT_THAT(Ints(&Host[4], &Host[8]), ElementsAre(1, 2, 2, 1));
}

TEST_F(DataMovement, RangedHostAccessorsPointerSeesTheWholeBuffer) {
  sycl::queue Queue;
  IntBuffer Data(Host);
  add(Queue, Data);
  const sycl::host_accessor Part(Data, sycl::range(2), sycl::id(5), sycl::write_only,
                                 sycl::no_init);
  EXPECT_EQ(Part.get_pointer()[0], 2);
}

TEST_F(DataMovement, ExplicitFillMovesOnlyItsRange) {
  {
    IntBuffer Data(Host);
    sycl::queue().fill(sycl::accessor<int>(Data, 2, 5), 9);
  }
  EXPECT_THAT(Copies, Each(EndsWith(": 8")));
  EXPECT_THAT(Ints(&Host[4], &Host[8]), ElementsAre(1, 9, 9, 1));
}

TEST_F(DataMovement, PeersCopyDirectly) {
  sycl::queue First(gpu(0)), Second(gpu(1));
  IntBuffer Data(16);
  set(First, Data, 1);
  add(Second, Data).wait();
  EXPECT_THAT(Copies, ElementsAre("gpu0 to gpu1: 64"));
}

TEST_F(DataMovement, DevicesThatAreNotPeersCopyThroughTheHost) {
  Gpu.HasPeerAccess = false;
  sycl::queue First(gpu(0)), Second(gpu(1));
  IntBuffer Data(16);
  set(First, Data, 1);
  add(Second, Data).wait();
  EXPECT_THAT(Copies, ElementsAre("gpu0 to host: 64", "host to gpu1: 64"));
  EXPECT_EQ(contents(Data), Ints(16, 2));
}

TEST_F(DataMovement, OverlappingSubBuffersAcrossContextsKeepEveryByte) {
  sycl::queue First = isolatedQueue(), Second = isolatedQueue(gpu(1)), Third(cpu());
  {
    IntBuffer Data(Host);
    IntBuffer Low(Data, 0, 8), Middle(Data, 4, 8), High(Data, 8, 6);
    add(First, Low, 10);
    add(Second, Middle, 100);
    add(Third, High, 1000);
    add(First, Middle, 10000);
  }
  EXPECT_THAT(Host, ElementsAreArray({11, 11, 11, 11, 10111, 10111, 10111, 10111, 11101, 11101,
                                      11101, 11101, 1001, 1001, 1, 1}));
}

TEST_F(DataMovement, ReinterpretedBufferSharesItsStorage) {
  sycl::queue Queue;
  IntBuffer Data(2);
  set(Queue, Data, 0x04030201);
  auto Bytes = Data.reinterpret<char>();
  EXPECT_EQ(sycl::host_accessor(Bytes)[6], 3);
}

TEST_F(DataMovement, PlaceholderServesEachGroupThatRequiresIt) {
  IntBuffer Data(Host);
  const sycl::accessor Placeholder(Data);
  for (const sycl::device &Dev : {gpu(0), cpu(), gpu(1)})
    sycl::queue(Dev).submit([&](sycl::handler &Group) {
      Group.require(Placeholder);
      Group.parallel_for<class Add>(16, AddToEach{Placeholder, 1});
    });
  EXPECT_EQ(contents(Data), Ints(16, 4));
}

TEST_F(DataMovement, CopyAndFillTouchOnlyTheirBoxes) {
  using Box = sycl::accessor<int, 2>;
  sycl::queue Queue;
  const Ints Source = {2, 3, 4, 5};
  Ints Row(4);
  {
    sycl::buffer<int, 2> Grid(Host.data(), {4, 4}), Other({2, 3});
    Queue.fill(Box(Grid, {3, 1}, {0, 3}), 9);
    Queue.copy(Source.data(), Box(Other, {2, 2}, {0, 1}));
    Queue.copy(Box(Other, {2, 2}, {0, 1}), Box(Grid, {4, 1}));
    Queue.copy(Box(Grid, {2, 2}, {1, 2}), Row.data()).wait();
  }
  EXPECT_EQ(Host, (Ints{2, 1, 1, 9, 3, 1, 1, 9, 4, 1, 1, 9, 5, 1, 1, 1}));
  EXPECT_EQ(Row, (Ints{1, 9, 1, 9}));
}

TEST_F(DataMovement, UpdateHostWritesTheUsersMemoryEarly) {
  sycl::queue Queue;
  IntBuffer Data(Host);
  add(Queue, Data);
  Queue.update_host(sycl::accessor(Data)).wait();
  EXPECT_EQ(Host, Ints(16, 2));
}

TEST_F(DataMovement, UpdateHostReachesMemoryThatIsSharedUnderAMutex) {
  for (const sycl::device &Dev : {gpu(), cpu()}) {
    sycl::queue Queue(Dev);
    std::mutex Mutex;
    Ints Shared(8, 1);
    IntBuffer Data(Shared, sycl::property::buffer::use_mutex(Mutex)), Part(Data, 4, 4);
    add(Queue, Data);
    Queue.update_host(sycl::accessor(Part, sycl::range(2), sycl::id(1), sycl::read_only)).wait();
    const std::lock_guard Lock(Mutex);
    EXPECT_EQ(Shared, (Ints{1, 1, 1, 1, 1, 2, 2, 1}));
  }
}

TEST_F(DataMovement, ConstantHostDataIsNotWrittenEvenByTheCpu) {
  sycl::queue Queue(cpu());
  IntBuffer Data(std::as_const(Host).data(), 16);
  add(Queue, Data);
  EXPECT_EQ(contents(Data), Ints(16, 2));
  EXPECT_EQ(Host, Ints(16, 1));
}

TEST_F(DataMovement, NoInitOnTheCpuDoesNotReadWhatItReplaces) {
  void *const Unreadable = mmap(nullptr, 64, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  sycl::queue Queue(cpu());
  {
    IntBuffer Data(static_cast<const int *>(Unreadable), 16);
    set(Queue, Data, 9);
    EXPECT_EQ(contents(Data), Ints(16, 9));
  }
  munmap(Unreadable, 64);
}

TEST_F(DataMovement, NoInitBesideAReaderOfTheSameBufferKeepsTheContents) {
  sycl::queue Queue(cpu());
  IntBuffer Data(std::as_const(Host).data(), 16);
  Queue.submit([&](sycl::handler &Group) {
    const sycl::accessor Out(Data, Group, sycl::write_only_host_task, sycl::no_init);
    const sycl::accessor In(Data, Group, sycl::read_only_host_task);
    Group.host_task([=] { std::ranges::transform(In, Out.begin(), std::negate()); });
  });
  EXPECT_EQ(contents(Data), Ints(16, -1));
}

TEST_F(DataMovement, PropertiesAreHonoured) {
  namespace property = sycl::property::buffer;
  sycl::queue Queue, Other = isolatedQueue();
  std::mutex Mutex;
  int Guarded = 1, Moved = 1;
  {
    IntBuffer InPlace(Host, property::use_host_ptr());
    EXPECT_EQ(sycl::host_accessor(InPlace).get_pointer(), Host.data());
    IntBuffer Bound(&Moved, 1, property::context_bound(Queue.get_context()));
    add(Queue, Bound);
    add(Other, Bound);
    IntBuffer Shared(&Guarded, 1, property::use_mutex(Mutex));
    add(Queue, Shared).wait();
    EXPECT_TRUE(std::unique_lock(Mutex, std::try_to_lock));
  }
  EXPECT_EQ(Guarded, 2);
  EXPECT_EQ(Moved, 3);
}

TEST_F(DataMovement, ExitSavesWhatALaterDestructorWritesBack) {
  sycl::queue Queue;
  {
    IntBuffer Data(Host);
    add(Queue, Data);
    runtime().shutDown();
    EXPECT_CALL(Gpu, copy).Times(0);
    EXPECT_CALL(Gpu, synchronize).Times(0);
    EXPECT_THAT([&] { nothing(Queue); }, Raises(sycl::errc::runtime, HasSubstr("is exiting")));
  }
  EXPECT_EQ(Host, Ints(16, 2));
  Gpu.AllowsLeaks = true;
}

} // namespace
} // namespace falx::test
