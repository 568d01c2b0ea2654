// Host tasks, host accessors and asynchronous errors: where user code meets the scheduler.
#include "unittests/scheduler/SchedulerTest.h"

#include <latch>

namespace falx::test {
namespace {

using HostTask = SchedulerTest;

TEST_F(HostTask, SeesEarlierKernelsAndIsSeenByLaterOnes) {
  sycl::queue Queue;
  IntBuffer Data(2);
  set(Queue, Data, 3);
  Queue.submit([&](sycl::handler &Group) {
    const sycl::accessor View(Data, Group, sycl::read_write_host_task);
    Group.host_task([=] { View[1] *= 10; });
  });
  add(Queue, Data);
  EXPECT_EQ(contents(Data), (Ints{4, 31}));
}

TEST_F(HostTask, SubmitReturnsWhileTheThreadHoldsAMutexThatATaskWants) {
  sycl::queue Queue(InOrder);
  std::mutex Shared;
  int From = 1, To = 0;
  {
    const std::lock_guard Lock(Shared);
    hostTask(Queue, [&] { const std::lock_guard Inner(Shared); });
    nothing(Queue);
    Queue.copy(&From, &To, 1);
    EXPECT_EQ(To, 0);
  }
  Queue.wait();
  EXPECT_EQ(To, 1);
}

TEST_F(HostTask, IndependentTasksRunSideBySide) {
  sycl::queue Queue;
  std::latch Meeting(4);
  for (int Task = 0; Task < 4; ++Task)
    hostTask(Queue, [&] { Meeting.arrive_and_wait(); });
  Queue.wait();
  EXPECT_TRUE(Meeting.try_wait());
}

TEST_F(HostTask, MaySubmitAndWait) {
  sycl::queue Outer, Inner;
  hostTask(Outer, [&] { nothing(Inner).wait(); }).wait();
  EXPECT_THAT(Gpu.finishedKernels(), SizeIs(1));
}

TEST_F(HostTask, MoreThanThePoolHoldsMayEachWaitForAnother) {
  sycl::queue Outer, Inner;
  const unsigned Limit = std::max(32U, std::thread::hardware_concurrency());
  std::latch PoolIsFull(Limit);
  std::atomic<unsigned> Started = 0, Done = 0;
  for (unsigned Task = 0; Task < 3 * Limit; ++Task)
    hostTask(Outer, [&] {
      if (Started++ < Limit)
        PoolIsFull.arrive_and_wait();
      hostTask(Inner, [&] { ++Done; }).wait();
    });
  Outer.wait();
  EXPECT_EQ(Done, 3 * Limit);
}

TEST(ThreadPool, GrowsWhenAllItsJobsWaitForOneThatHasNotStarted) {
  std::latch Meeting(9);
  ThreadPool Pool("test", /*Limit=*/2, /*Patience=*/std::chrono::milliseconds(1));
  for (int Job = 0; Job < 9; ++Job)
    EXPECT_FALSE(Pool.post([&] { Meeting.arrive_and_wait(); }).failed());
  Pool.stop();
  EXPECT_TRUE(Meeting.try_wait());
}

TEST_F(HostTask, EachUserOfAPlaceholderSeesItsOwnCopy) {
  sycl::queue Queue;
  int Value = 7;
  IntBuffer Data(&Value, 1);
  const sycl::accessor Placeholder(Data, sycl::read_only);
  std::latch BothRun(2), BothLooked(2);
  const int *OnHost = nullptr, *OnItsThread = nullptr, *OnDevice = nullptr;
  const auto Look = [&](const int *&Seen) { Seen = &Placeholder[0]; };
  Queue.submit([&](sycl::handler &Group) {
    Group.require(Placeholder);
    Group.host_task([&] {
      BothRun.arrive_and_wait();
      Look(OnHost);
      std::thread(Look, std::ref(OnItsThread)).join();
      BothLooked.arrive_and_wait();
    });
  });
  Queue.submit([&](sycl::handler &Group) {
    Group.require(Placeholder);
    Group.host_task([&](sycl::interop_handle) {
      BothRun.arrive_and_wait();
      Look(OnDevice);
      BothLooked.arrive_and_wait();
    });
  });
  Queue.wait();
  EXPECT_EQ(OnHost, &Value);
  EXPECT_EQ(OnItsThread, &Value);
  EXPECT_THAT(OnDevice, AllOf(NotNull(), Ne(&Value)));
}

TEST_F(HostTask, MayHoldTheLastCopyOfItsBuffer) {
  int Value = 0;
  sycl::queue Queue;
  Gate Closed(Queue);
  {
    IntBuffer Data(&Value, 1);
    Queue.submit([&](sycl::handler &Group) {
      Group.depends_on(Closed.event());
      Group.host_task([Data, View = sycl::accessor(Data, Group)] { View[0] = 7; });
    });
  }
  Closed.open();
  Queue.wait();
  EXPECT_EQ(Value, 7);
}

TEST_F(HostTask, ExceptionGoesToTheQueuesHandlerOnce) {
  sycl::queue Queue(collectErrors());
  nothing(Queue, {hostTask(Queue, [] { throw std::range_error("too far"); })});
  Queue.wait();
  EXPECT_THAT(AsyncErrors, IsEmpty());
  Queue.throw_asynchronous();
  Queue.throw_asynchronous();
  EXPECT_THAT(AsyncErrors, ElementsAre("too far"));
  EXPECT_THAT(Gpu.finishedKernels(), SizeIs(1));
}

TEST_F(HostTask, ExceptionGoesToTheContextsHandlerAtTheLatestWhenTheQueueIsDestroyed) {
  {
    sycl::queue Queue(sycl::context(gpu(), collectErrors()), gpu());
    hostTask(Queue, [] { throw std::range_error("too far"); }).wait();
  }
  EXPECT_THAT(AsyncErrors, ElementsAre("too far"));
}

TEST_F(HostTask, ExceptionAfterTheQueueHasGoneIsPrintedAtOnce) {
  std::optional<sycl::queue> Queue(std::in_place, collectErrors());
  Gate Closed(*Queue);
  nothing(*Queue);
  hostTask(*Queue, [] { throw std::range_error("too late"); }, {Closed.event()});
  Queue.reset();
  Closed.open();
  scheduler().drain();
  EXPECT_THAT(takeWarnings(), ElementsAre(HasSubstr("queue was destroyed: too late")));
}

TEST_F(HostTask, ExceptionAfterTheQueueHasGoneReachesTheHandlerThroughItsEvent) {
  std::optional<sycl::queue> Queue(std::in_place, collectErrors());
  Gate Closed(*Queue);
  sycl::event Task = hostTask(*Queue, [] { throw std::range_error("too late"); }, {Closed.event()});
  Queue.reset();
  Closed.open();
  Task.wait_and_throw();
  EXPECT_THAT(AsyncErrors, ElementsAre("too late"));
}

TEST_F(HostTask, ExceptionWithNoHandlerIsPrintedAndTerminates) {
  const auto Program = [] {
    sycl::queue Queue;
    hostTask(Queue, [] { throw std::range_error("too far"); }).wait_and_throw();
  };
  EXPECT_DEATH(Program(), "asynchronous error: too far");
}

/// Each warning releases the accessor, as a second thread might.
class OwnHostAccessor : public SchedulerTest {
protected:
  OwnHostAccessor() {
    Options.SelfWaitPatience = std::chrono::milliseconds(1);
    Options.Warn = [this](const std::string &Message) {
      Messages.push_back(Message);
      View.reset();
    };
  }
  std::optional<sycl::host_accessor<int>> View;
  std::vector<std::string> Messages;
};

TEST_F(OwnHostAccessor, WaitOnWorkThatItBlocksNamesTheAccessor) {
  sycl::queue Queue;
  IntBuffer Data(3);
  const std::function<void()> Waits[] = {[&] { add(Queue, Data), Queue.wait(); },
                                         [&] { nothing(Queue, {add(Queue, Data)}).wait(); },
                                         [&] { contents(Data); }};
  for (const std::function<void()> &Wait : Waits) {
    View.emplace(Data);
    Wait();
  }
  EXPECT_THAT(Messages, AllOf(SizeIs(3), Each(HasSubstr("the writing host_accessor to a buffer of "
                                                        "12 bytes"))));
}

} // namespace
} // namespace falx::test
