// A buffer's latest readers and writers.
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {
namespace {

using LeavesTest = SchedulerTest;

class KeptGraph : public SchedulerTest {
protected:
  KeptGraph() {
    setenv("SYCL_DISABLE_EXECUTION_GRAPH_CLEANUP", "1", /*overwrite=*/1);
    Options.KeepFinishedCommands = RuntimeOptions::fromEnvironment().KeepFinishedCommands;
    unsetenv("SYCL_DISABLE_EXECUTION_GRAPH_CLEANUP");
  }
};

std::vector<sycl::event> readTimes(sycl::queue &Queue, IntBuffer &Data, unsigned Count) {
  std::vector<sycl::event> Readers;
  while (Readers.size() < Count)
    Readers.push_back(read(Queue, Data));
  return Readers;
}

TEST_F(LeavesTest, NinthReaderEvictsAndFollowsOnlyTheOldest) {
  sycl::queue Queue;
  IntBuffer Data(1);
  const std::vector<sycl::event> Readers = readTimes(Queue, Data, 9);
  EXPECT_THAT(dependenciesOf(Readers[7]), IsEmpty());
  EXPECT_THAT(dependenciesOf(Readers[8]), ElementsAre(&commandOf(Readers[0])));
  EXPECT_EQ(plain(graph().readLeaves(storageOf(Data))), commandsOf(std::span(Readers).subspan(1)));
}

TEST_F(LeavesTest, NinthWriterCoversTheRangeOfTheOneItEvicts) {
  sycl::queue Queue;
  IntBuffer Data(36);
  std::vector<sycl::event> Writers;
  for (std::size_t Part = 0; Part < 9; ++Part) {
    IntBuffer Piece(Data, 4 * Part, 4);
    Writers.push_back(add(Queue, Piece));
  }
  EXPECT_EQ(plain(graph().writeLeaves(storageOf(Data))), commandsOf(std::span(Writers).subspan(1)));
  IntBuffer First(Data, 0, 4);
  EXPECT_THAT(dependenciesOf(read(Queue, First)), ElementsAre(&commandOf(Writers[8])));
}

TEST_F(KeptGraph, EvictionAcrossContextsGoesThroughAConnectCommand) {
  sycl::queue Old = isolatedQueue(), New = isolatedQueue();
  IntBuffer Data(1);
  const std::vector<sycl::event> Readers = readTimes(Old, Data, 8);
  const Commands Followed = dependenciesOf(read(New, Data));
  ASSERT_THAT(Followed, SizeIs(1));
  EXPECT_EQ(Followed[0]->kind(), CommandKind::Connect);
  EXPECT_THAT(plain(graph().dependencies(*Followed[0])), ElementsAre(&commandOf(Readers[0])));
  EXPECT_EQ(plain(graph().users(commandOf(Readers[0]))), Followed);
}

TEST_F(LeavesTest, OneAllocationForEachDeviceAndContextAndOneOnTheHost) {
  EXPECT_CALL(Gpu, allocate(0, FALX_USM_DEVICE, _)).Times(2);
  EXPECT_CALL(Gpu, allocate(1, FALX_USM_DEVICE, _)).Times(1);
  EXPECT_CALL(Cpu, allocate).Times(0);
  sycl::queue Queues[] = {sycl::queue(gpu(0)), sycl::queue(gpu(0)), sycl::queue(gpu(1)),
                          isolatedQueue(gpu(0)), sycl::queue(cpu())};
  IntBuffer Data(1);
  set(Queues[0], Data, 0);
  std::set<const int *> OnHost;
  for (int Round = 0; Round < 3; ++Round) {
    for (sycl::queue &Each : Queues)
      add(Each, Data);
    OnHost.insert(sycl::host_accessor(Data).get_pointer());
  }
  EXPECT_THAT(OnHost, SizeIs(1));
  EXPECT_EQ(contents(Data), Ints{15});
}

TEST_F(KeptGraph, DisabledCleanupKeepsFinishedCommandsAndTheirEdges) {
  sycl::queue Queue;
  IntBuffer Data(1);
  for (int Round = 0; Round < 3; ++Round)
    add(Queue, Data).wait();
  const Commands All = plain(graph().all());
  ASSERT_THAT(All, SizeIs(3));
  EXPECT_THAT(plain(graph().dependencies(*All[2])), ElementsAre(All[1]));
}

TEST_F(LeavesTest, HostAccessorIsNotEvictedIntoAFalseDependency) {
  sycl::queue Queue;
  IntBuffer Data(1);
  const sycl::host_accessor View(Data, sycl::read_only);
  readTimes(Queue, Data, 20);
  Queue.wait();
  EXPECT_THAT(Gpu.finishedKernels(), SizeIs(20));

  const sycl::event Writer = add(Queue, Data);
  EXPECT_EQ(graph().blocker(commandOf(Writer))->kind(), CommandKind::HostAccess);
}

TEST_F(LeavesTest, ParkedCommandIsNotEvictedIntoAFalseDependency) {
  sycl::queue Queue;
  IntBuffer Data(1);
  Gate Closed(Queue);
  const sycl::event Parked = Queue.submit([&](sycl::handler &Group) {
    Group.depends_on(Closed.event());
    Group.single_task<class Late>(ReadFirst{{Data, Group}, nullptr});
  });
  sycl::event::wait(readTimes(Queue, Data, 20));
  const sycl::event Writer = add(Queue, Data);
  EXPECT_THAT(dependenciesOf(Writer), Contains(&commandOf(Parked)));
}

TEST_F(LeavesTest, ParkedSubBufferCommandsFollowExactlyThoseThatTheyOverlap) {
  constexpr std::size_t Parts = 256;
  sycl::queue Queue;
  IntBuffer Data(4 * Parts);
  const sycl::host_accessor Held(Data);
  std::minstd_rand Random;
  const auto AnyRange = [&] {
    const std::size_t Size = 1 + Random() % (1 << Random() % 8), Begin = Random() % (Parts - Size);
    return ByteRange{Begin, Begin + Size};
  };
  std::vector<std::pair<ByteRange, sycl::event>> Readers;
  while (Readers.size() < 200) {
    const ByteRange Range = AnyRange();
    IntBuffer Part(Data, 4 * Range.Begin, 4 * Range.size());
    Readers.emplace_back(Range, read(Queue, Part));
  }
  for (int Round = 0; Round < 20; ++Round) {
    const ByteRange Range = AnyRange();
    IntBuffer Part(Data, 4 * Range.Begin, 4 * Range.size());
    Commands Expected, Found = dependenciesOf(add(Queue, Part));
    std::erase_if(Found, [](Command *Each) { return !Each->queue() || Each->writesBuffer(); });
    for (const auto &[Read, Event] : Readers)
      if (Read.overlaps(Range))
        Expected.push_back(&commandOf(Event));
    std::ranges::sort(Expected);
    std::ranges::sort(Found);
    EXPECT_EQ(Found, Expected);
    std::erase_if(Readers, [&](const auto &Each) { return Range.contains(Each.first); });
  }
}

} // namespace
} // namespace falx::test
