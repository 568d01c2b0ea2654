// Streams, markers, clocks and graphs.
#include "unittests/backends/Contract.h"

#include <chrono>
#include <future>

namespace falx::test {
namespace {

constexpr std::size_t Items = 512, TableBytes = Items * sizeof(std::uint32_t);

TEST_P(Contract, AStreamOfAnyPriorityRunsItsWorkInOrder) {
  const std::uint32_t Seven = 7;
  for (const Priority Level : {Priority::Low, Priority::Normal, Priority::High}) {
    const StreamId Own = newStream(Device, Level);
    const CopySide First = newTable(Items), Second = newTable(Items);
    must(Tested->fill(Own, {First, TableBytes, std::as_bytes(std::span(&Seven, 1))}));
    count(Own, RangeKernel, First, 1, {Items, 1, 1});
    must(Tested->copy(Own, {Second, First, TableBytes}));
    count(Own, RangeKernel, Second, 2, {Items, 1, 1});
    must(Tested->synchronize(Own));
    EXPECT_TRUE(must(Tested->isIdle(Own)));
    EXPECT_EQ(read(Second, Items), Counters(Items, 10));
  }
}

TEST_P(Contract, WorkFinishesWhileTheCallerOnlyPolls) {
  const CopySide Table = allocate(FALX_USM_HOST, sizeof(std::uint32_t));
  auto &Counter = *static_cast<std::uint32_t *>(Table.Address) = 0;
  count(Stream, TaskKernel, Table, 1);
  for (const MarkerId Done = mark(Stream); !must(Tested->hasFired(Done));)
    std::this_thread::yield();
  EXPECT_EQ(Counter, 1u);
  count(Stream, TaskKernel, Table, 1);
  while (!must(Tested->isIdle(Stream)))
    std::this_thread::yield();
  EXPECT_EQ(Counter, 2u);
}

TEST_P(Contract, AMarkerOnAnIdleStreamFires) {
  const MarkerId Marker = mark(Stream);
  must(Tested->wait(Marker));
  EXPECT_TRUE(must(Tested->hasFired(Marker)));
}

TEST_P(Contract, AMarkerOrdersAnotherStreamEvenOnceReleased) {
  constexpr unsigned Rounds = 40;
  const StreamId Both[] = {Stream, newStream(Device)};
  const CopySide Tables[] = {newTable(Items), newTable(Items)};
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    const unsigned Own = Round % 2, Other = 1 - Own;
    count(Both[Own], RangeKernel, Tables[Own], 1, {Items, 1, 1});
    const MarkerId Counted = must(Tested->record(Both[Own], /*Timed=*/false));
    must(Tested->orderAfter(Both[Other], Counted));
    Tested->release(Counted);
    must(Tested->copy(Both[Other], {Tables[Other], Tables[Own], TableBytes}));
  }
  EXPECT_EQ(read(Tables[0], Items), Counters(Items, Rounds));
}

TEST_P(Contract, AMarkerOrdersAStreamOfAnotherDevice) {
  if (Device == 0)
    GTEST_SKIP() << "there is no second device";
  const CopySide Table = allocate(FALX_USM_HOST, sizeof(std::uint32_t));
  const CopySide Copied = allocate(FALX_USM_DEVICE, sizeof(std::uint32_t), 0);
  *static_cast<std::uint32_t *>(Table.Address) = 0;
  const StreamId Other = newStream(0);
  for (unsigned Round = 0; Round < 20; ++Round)
    count(Stream, TaskKernel, Table, 1);
  must(Tested->orderAfter(Other, mark(Stream)));
  must(Tested->copy(Other, {Copied, Table, sizeof(std::uint32_t)}));
  std::uint32_t Seen = 0;
  must(Tested->copy(Other, {{&Seen}, Copied, sizeof Seen}));
  must(Tested->synchronize(Other));
  EXPECT_EQ(Seen, 20u);
}

TEST_P(Contract, TimedMarkersLieBetweenReadingsOfTheClock) {
  const CopySide Table = newTable(Items);
  load(RangeKernel);
  const auto HostStart = std::chrono::steady_clock::now();
  const std::uint64_t Before = must(Tested->now(Device));
  const MarkerId Start = mark(Stream, /*Timed=*/true);
  count(Stream, RangeKernel, Table, 1, {Items, 1, 1});
  const MarkerId End = mark(Stream, /*Timed=*/true);
  must(Tested->wait(End));
  const std::uint64_t After = must(Tested->now(Device));
  const std::chrono::nanoseconds HostTime = std::chrono::steady_clock::now() - HostStart;

  const std::uint64_t Ended = must(Tested->firedAt(End)), Started = must(Tested->firedAt(Start));
  EXPECT_LE(Before, Started);
  EXPECT_LT(Started, Ended);
  EXPECT_LE(Ended, After);
  EXPECT_LE(After - Before, 2u * HostTime.count());
  EXPECT_EQ(must(Tested->firedAt(End)), Ended);
}

TEST_P(Contract, FreshThreadsWorkSideBySide) {
  constexpr unsigned Threads = 4, Launches = 25;
  load(RangeKernel);
  std::vector<std::pair<StreamId, CopySide>> Shares;
  for (unsigned Index = 0; Index < Threads; ++Index)
    Shares.emplace_back(newStream(Device), newTable(Items));
  std::vector<std::future<void>> Running;
  for (const auto &[Own, Table] : Shares)
    Running.push_back(std::async(std::launch::async, [&] {
      for (unsigned Index = 0; Index < Launches; ++Index)
        count(Own, RangeKernel, Table, 1, {Items, 1, 1});
      const MarkerId Done = must(Tested->record(Own, /*Timed=*/false));
      must(Tested->wait(Done));
      Tested->release(Done);
    }));
  for (unsigned Index = 0; Index < Threads; ++Index) {
    must(Tested->isIdle(Shares[Index].first));
    Running[Index].get();
    EXPECT_EQ(read(Shares[Index].second, Items), Counters(Items, Launches));
  }
}

TEST_P(Contract, ACaptureRunsOnlyWhenReplayed) {
  GraphCapture *const Capture = Tested->graphCapture();
  if (!Capture)
    GTEST_SKIP() << "the back end has no native graphs";
  const CopySide Sums = newTable(Items), Result = newTable(Items + 2);
  const std::uint32_t Pair[] = {8, 9};
  load(RangeKernel);
  load(LargeKernels[1]);
  must(Capture->beginCapture(Stream));
  count(Stream, RangeKernel, Sums, 1, {Items, 1, 1});
  count(Stream, LargeKernels[1], Sums, 100);
  must(Tested->copy(Stream, {Result, Sums, TableBytes}));
  must(Tested->fill(Stream, {Result + TableBytes, sizeof Pair, std::as_bytes(std::span(Pair))}));
  const GraphId Graph = must(Capture->endCapture(Stream));
  EXPECT_THAT(read(Result, Items + 2), Each(0u));

  const StreamId Other = newStream(Device);
  for (unsigned Round = 0; Round < 3; ++Round)
    must(Capture->replay(Other, Graph));
  must(Tested->synchronize(Other));
  Capture->destroyGraph(Graph);
  Counters Expected(Items, 3);
  Expected[0] += 300;
  Expected.insert(Expected.end(), {8, 9});
  EXPECT_EQ(read(Result, Items + 2), Expected);
}

TEST_P(Contract, AdoptedObjectsStayWithTheirOwner) {
  NativeHandles *const Handles = Tested->nativeHandles();
  if (!Handles)
    GTEST_SKIP() << "the back end has no native handles";
  const CopySide Table = newTable(1);
  const StreamId Alias = must(Handles->adoptStream(Device, Handles->nativeStream(Stream)));
  count(Alias, TaskKernel, Table, 1);
  const MarkerId Own = mark(Stream);
  const MarkerId Adopted = must(Handles->adoptMarker(Device, Handles->nativeMarker(Own)));
  must(Tested->wait(Adopted));
  Tested->release(Adopted);
  must(Tested->destroyStream(Alias));
  EXPECT_TRUE(must(Tested->hasFired(Own)));
  EXPECT_EQ(read(Table, 1), Counters{1});
}

} // namespace
} // namespace falx::test
