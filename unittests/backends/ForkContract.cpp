// What a back end does in a forked child.
#include "unittests/backends/Contract.h"

#include <sys/wait.h>
#include <unistd.h>

namespace falx::test {
namespace {

/// Runs `Check` in a child, whose failures are printed there. Returns whether it had none.
bool passesInAChild(const std::function<void()> &Check) {
  std::fflush(nullptr);
  const pid_t Child = ::fork();
  if (Child == 0) {
    // A hang must end the child, and not the whole suite.
    ::alarm(120);
    EXPECT_NO_THROW(Check());
    std::fflush(nullptr);
    ::_exit(Test::HasFailure());
  }
  int Outcome = -1;
  return ::waitpid(Child, &Outcome, 0) == Child && Outcome == 0;
}

auto FailsBecauseOfTheFork() {
  return ResultOf([](const Status &Each) { return Each.failed() ? Each.message() : "success"; },
                  HasSubstr("fork"));
}

TEST_P(Contract, AGpuRefusesAForkedChild) {
  if (GetParam().Kind == FALX_BACKEND_CPU)
    GTEST_SKIP() << "it is no GPU";
  const CopySide Table = newTable(1);
  const LoadedKernel Kernel = load(LargeKernels[1]);
  const MarkerId Marker = mark(Stream);
  EXPECT_TRUE(passesInAChild([&] {
    std::byte Data[4 << 10] = {};
    EXPECT_THAT((std::vector{Tested->launch(Stream, {&Kernel, FALX_KERNEL_SINGLE_TASK, {}, Data}),
                             Tested->copy(Stream, {{Data}, Table, 4}),
                             Tested->fill(Stream, {Table, 3, std::span(Data, 3)}),
                             Tested->allocate(Device, FALX_USM_HOST, 4).status(),
                             Tested->createStream(Device, Priority::Normal).status(),
                             Tested->record(Stream, /*Timed=*/false).status(),
                             Tested->synchronize(Stream), Tested->isIdle(Stream).status(),
                             Tested->orderAfter(Stream, Marker), Tested->wait(Marker),
                             Tested->hasFired(Marker).status(), Tested->now(Device).status()}),
                Each(FailsBecauseOfTheFork()));
    Tested->hint(Stream, {Table.Address, 4, {}});
    Tested->release(Marker);
    must(Tested->deallocate(Device, FALX_USM_DEVICE, Table.Address, 4));
    must(Tested->destroyStream(Stream));
  }));
  count(Stream, TaskKernel, Table, 1);
  EXPECT_EQ(read(Table, 1), Counters{1});
}

TEST_P(Contract, TheCpuServesAForkedChild) {
  if (GetParam().Kind != FALX_BACKEND_CPU)
    GTEST_SKIP() << "it is no CPU";
  constexpr std::size_t Items = 1 << 16;
  const CopySide Table = newTable(Items);
  // A caller that only polls runs nothing itself, so the pool must have threads.
  const auto CountOnThePool = [&] {
    count(Stream, RangeKernel, Table, 1, {Items, 1, 1});
    while (!must(Tested->isIdle(Stream)))
      std::this_thread::yield();
  };
  CountOnThePool();
  EXPECT_TRUE(passesInAChild([&] {
    CountOnThePool();
    EXPECT_TRUE(read(Table, Items) == Counters(Items, 2));
  }));
  CountOnThePool();
  EXPECT_TRUE(read(Table, Items) == Counters(Items, 2));
}

} // namespace
} // namespace falx::test
