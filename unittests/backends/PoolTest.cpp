// The CPU pool's protocol. The kernels here are plain functions that use no atomics, so under
// ThreadSanitizer any order that the pool fails to keep shows as a race.
#include "runtime/backends/Common.h"
#include "runtime/backends/cpu/CpuBackend.h"
#include "runtime/backends/cpu/CpuStream.h"

#include <gmock/gmock.h>

#include <cstring>
#include <future>
#include <sys/wait.h>
#include <unistd.h>

namespace falx::test {
namespace {

using namespace testing;
using Table = std::vector<unsigned>;

/// Each item sets its element of `To` to one more than the opposite element of `From`. So it needs
/// what another thread wrote in the launch before.
struct Step {
  const unsigned *From;
  unsigned *To;

  static void run(const void *Argument, const format::Grid *Shape, std::uint64_t Begin,
                  std::uint64_t End, void *) {
    const Step &Self = *static_cast<const Step *>(Argument);
    for (std::uint64_t Item = Begin; Item < End; ++Item)
      Self.To[Item] = Self.From[Shape->Extent[0] - 1 - Item] + 1;
  }
};

/// The parameter is the number of threads.
class CpuPool : public TestWithParam<unsigned> {
protected:
  StreamId newStream() { return *Cpu->createStream(0, Priority::Normal); }

  /// `Padding` lengthens the argument.
  void launch(StreamId Stream, const Table &From, Table &To, std::size_t Padding = 0) {
    const Step Given{From.data(), To.data()};
    std::vector<std::byte> Argument(sizeof Given + Padding);
    std::memcpy(Argument.data(), &Given, sizeof Given);
    Launch Work{&Kernel, FALX_KERNEL_RANGE, {}, Argument};
    Work.Shape.Extent[0] = To.size();
    EXPECT_FALSE(Cpu->launch(Stream, Work).failed());
  }

  /// Unlike a wait, this leaves all the work to the pool's threads.
  void pollUntilIdle(StreamId Stream) {
    while (!*Cpu->isIdle(Stream))
      std::this_thread::yield();
  }

  cpu::Routine Code{Step::run};
  const LoadedKernel Kernel{toId<KernelId>(Code), {}};
  const std::unique_ptr<Backend> Cpu = cpu::open(GetParam());
};

INSTANTIATE_TEST_SUITE_P(, CpuPool, Values(1, 2, 5), PrintToStringParamName());

TEST_P(CpuPool, EachLaunchSeesAllOfTheOneBefore) {
  constexpr unsigned Rounds = 30;
  const StreamId Stream = newStream();
  for (const std::size_t Items : {1, 7, 20'011, 3, 500}) {
    Table First(Items), Second(Items);
    for (unsigned Round = 0; Round < Rounds; ++Round) {
      launch(Stream, First, Second);
      launch(Stream, Second, First);
      if (Round % 7 == 0)
        pollUntilIdle(Stream);
    }
    EXPECT_FALSE(Cpu->synchronize(Stream).failed());
    EXPECT_TRUE(First == Table(Items, 2 * Rounds)) << Items << " items";
  }
}

TEST_P(CpuPool, AQueueThatGrowsAndWrapsLosesNothing) {
  constexpr unsigned Rounds = 600;
  const StreamId Stream = newStream();
  Table First(3), Second(3);
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    launch(Stream, First, Second, Round * 67);
    launch(Stream, Second, First);
  }
  pollUntilIdle(Stream);
  EXPECT_EQ(First, Table(3, 2 * Rounds));
}

TEST_P(CpuPool, MarkersOrderStreamsInARing) {
  constexpr unsigned Rounds = 90;
  const StreamId Streams[] = {newStream(), newStream(), newStream()};
  Table Tables[] = {Table(3'001), Table(3'001)};
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    launch(Streams[Round % 3], Tables[Round % 2], Tables[1 - Round % 2]);
    const MarkerId Done = *Cpu->record(Streams[Round % 3], /*Timed=*/Round % 4 == 0);
    EXPECT_FALSE(Cpu->orderAfter(Streams[(Round + 1) % 3], Done).failed());
    Cpu->release(Done);
  }
  EXPECT_FALSE(Cpu->synchronize(Streams[Rounds % 3]).failed());
  EXPECT_TRUE(Tables[0] == Table(3'001, Rounds));
}

TEST_P(CpuPool, SeveralThreadsWaitForOneStreamWhileItGrows) {
  constexpr unsigned Launches = 12;
  const StreamId Stream = newStream();
  std::vector<Table> Tables(Launches + 1, Table(5'003));
  std::vector<std::future<void>> Waiters;
  for (unsigned Index = 1; Index <= Launches; ++Index) {
    launch(Stream, Tables[Index - 1], Tables[Index]);
    Waiters.push_back(
        std::async(std::launch::async, [&, Index, Done = *Cpu->record(Stream, /*Timed=*/false)] {
          EXPECT_FALSE(Cpu->wait(Done).failed());
          Cpu->release(Done);
          EXPECT_TRUE(Tables[Index] == Table(5'003, Index));
        }));
  }
}

TEST_P(CpuPool, ThreadsWithStreamsOfTheirOwnShareThePool) {
  std::vector<std::future<void>> Submitters;
  for (const std::size_t Items : {2, 900, 9'001, 9'001})
    Submitters.push_back(std::async(std::launch::async, [this, Items] {
      const StreamId Stream = newStream();
      Table First(Items), Second(Items);
      for (unsigned Round = 1; Round <= 20; ++Round) {
        launch(Stream, First, Second);
        const std::size_t Bytes = Items * sizeof(unsigned);
        EXPECT_FALSE(Cpu->copy(Stream, {{First.data()}, {Second.data()}, Bytes}).failed());
        EXPECT_FALSE(Cpu->synchronize(Stream).failed());
        EXPECT_TRUE(First == Table(Items, Round));
      }
      EXPECT_FALSE(Cpu->destroyStream(Stream).failed());
    }));
}

TEST_P(CpuPool, AChildHearsOfWorkThatTheForkCutShortAndGoesOn) {
  if (__has_feature(thread_sanitizer))
    GTEST_SKIP() << "ThreadSanitizer allows no thread after a fork";
  static std::atomic<bool> MayEnd;
  MayEnd = false;
  cpu::Routine Stuck([](const void *, const format::Grid *, std::uint64_t, std::uint64_t, void *) {
    MayEnd.wait(false);
  });
  const LoadedKernel StuckKernel{toId<KernelId>(Stuck), {}};
  const StreamId Stream = newStream();
  EXPECT_FALSE(Cpu->launch(Stream, {&StuckKernel, FALX_KERNEL_SINGLE_TASK, {}, {}}).failed());

  std::fflush(nullptr);
  const pid_t Child = ::fork();
  if (Child == 0) {
    // A hang must end the child, and not the whole suite.
    ::alarm(120);
    const Status Outcome = Cpu->synchronize(Stream);
    EXPECT_THAT(Outcome.failed() ? Outcome.message() : "", HasSubstr("the process forked"));
    Table First(9'001), Second(9'001);
    launch(Stream, First, Second);
    pollUntilIdle(Stream);
    EXPECT_TRUE(Second == Table(9'001, 1));
    std::fflush(nullptr);
    ::_exit(HasFailure());
  }
  int ChildsOutcome = -1;
  ::waitpid(Child, &ChildsOutcome, 0);
  EXPECT_EQ(ChildsOutcome, 0);
  MayEnd = true;
  MayEnd.notify_all();
  EXPECT_FALSE(Cpu->synchronize(Stream).failed());
}

} // namespace
} // namespace falx::test
