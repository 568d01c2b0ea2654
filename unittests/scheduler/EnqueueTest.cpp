// How commands get from the graph to streams.
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {
namespace {

/// A kernel that follows a closed gate, and after that a transfer which nothing holds back.
class BlockedKernel : public SchedulerTest {
protected:
  struct Scene {
    sycl::queue Queue;
    const int Initial = 5;
    IntBuffer Data{&Initial, 1};
    Gate Closed{Queue};
    sycl::event Kernel = Queue.submit([&](sycl::handler &Group) {
      Group.depends_on(Closed.event());
      Group.single_task<class Read>(ReadFirst{{Data, Group}, nullptr});
    });
  };

  void expectNothingEnqueued(const Scene &Made) {
    const Commands Dependencies = dependenciesOf(Made.Kernel);
    ASSERT_THAT(Dependencies, SizeIs(2));
    EXPECT_EQ(Dependencies[1]->kind(), CommandKind::Transfer);
    EXPECT_EQ(Dependencies[1]->state(), CommandState::Ready);
    EXPECT_EQ(commandOf(Made.Kernel).state(), CommandState::Blocked);
    EXPECT_EQ(Gpu.queuedWork(), 0U);
  }
};

TEST_F(BlockedKernel, EnqueueStopsAtTheFirstBlockedDependencyAndNamesIt) {
  const Scene Made{sycl::queue()};
  EXPECT_EQ(graph().blocker(commandOf(Made.Kernel)).get(), &commandOf(Made.Closed.event()));
  expectNothingEnqueued(Made);
}

TEST_F(BlockedKernel, EnqueueThatReachesItNamesItAndTouchesNoneOfItsDependencies) {
  Scene Made{sycl::queue()};
  const sycl::event Later = nothing(Made.Queue, {Made.Kernel});
  EXPECT_EQ(graph().blocker(commandOf(Later)).get(), &commandOf(Made.Kernel));
  expectNothingEnqueued(Made);
}

TEST_F(BlockedKernel, TransferThatFailsOnceTheKernelIsResumedKeepsItFromRunning) {
  EXPECT_CALL(Gpu, copy).WillOnce(Return(Status(FALX_ERRC_RUNTIME, "the bus is down")));
  EXPECT_CALL(Gpu, launch).Times(0);
  Scene Made{sycl::queue(collectErrors())};
  Made.Closed.open();
  Made.Queue.wait_and_throw();
  EXPECT_EQ(commandOf(Made.Kernel).state(), CommandState::Failed);
  EXPECT_THAT(AsyncErrors, ElementsAre(HasSubstr("the bus is down")));
}

/// A host accessor's command is blocked from the start, and its enqueue is the blocking kind.
class BlockingEnqueue : public SchedulerTest {
protected:
  BlockingEnqueue() { Options.KeepFinishedCommands = true; }
};

TEST_F(BlockingEnqueue, VisitsDependenciesAndNamesTheOneThatFails) {
  sycl::queue Queue;
  IntBuffer Data(1);
  set(Queue, Data, 1);
  EXPECT_CALL(Gpu, copy).WillOnce(Return(Status(FALX_ERRC_RUNTIME, "the bus is down")));
  EXPECT_THAT([&] { contents(Data); }, Raises(sycl::errc::runtime, HasSubstr("the bus is down")));

  const Ref<Command> Accessor = graph().all().back();
  EXPECT_EQ(Accessor->kind(), CommandKind::HostAccess);
  EXPECT_EQ(Accessor->state(), CommandState::Failed);
  const Ref<Command> Transfer = graph().dependencies(*Accessor).back();
  EXPECT_EQ(Transfer->kind(), CommandKind::Transfer);
  EXPECT_EQ(Accessor->failure().message(), Transfer->failure().message());
}

using Enqueue = SchedulerTest;

TEST_F(Enqueue, DependencyGivenOnlyThroughDependsOnIsEnqueuedOnce) {
  sycl::queue Queue;
  IntBuffer Data(1);
  std::optional View(Data.get_host_access());
  const sycl::event First = add(Queue, Data);
  nothing(Queue, {First, First});
  const sycl::event Last = nothing(Queue, {First});

  const InSequence Ordered;
  EXPECT_CALL(Gpu, launch(_, IsKernel("Add")));
  EXPECT_CALL(Gpu, launch(_, IsKernel("Nothing"))).Times(2);
  View.reset();
  Last.wait();
  EXPECT_EQ(Gpu.finishedKernels().at(0), "Add");
}

TEST_F(Enqueue, LongParkedChainIsWalkedWithoutRecursion) {
  sycl::queue Queue(InOrder);
  IntBuffer Data(1);
  std::optional View(Data.get_host_access());
  add(Queue, Data);
  for (int Round = 0; Round < 50'000; ++Round)
    Queue.ext_oneapi_submit_barrier();
  const sycl::event Last = nothing(Queue);
  View.reset();
  EXPECT_EQ(commandOf(Last).state(), CommandState::Enqueued);
}

TEST_F(Enqueue, InOrderKernelWithADiscardedEventCostsOneLaunch) {
  EXPECT_CALL(Gpu, createStream);
  EXPECT_CALL(Gpu, launch).Times(10);
  EXPECT_CALL(Gpu, record).Times(0);
  EXPECT_CALL(Gpu, orderAfter).Times(0);
  sycl::queue Queue(InOrder);
  for (int Round = 0; Round < 10; ++Round)
    nothing(Queue);
}

TEST_F(Enqueue, HeldEventCoversNoLaterWork) {
  sycl::queue Queue(InOrder);
  const sycl::event First = nothing<class Early>(Queue);
  const sycl::event Second = nothing(Queue);
  First.wait();
  EXPECT_THAT(Gpu.finishedKernels(), ElementsAre("Early"));
  EXPECT_FALSE(isComplete(Second));
}

TEST_F(Enqueue, IndependentKernelsOfAnOutOfOrderQueueOverlap) {
  sycl::queue Queue;
  nothing<class Early>(Queue);
  nothing(Queue).wait();
  EXPECT_THAT(Gpu.finishedKernels(), ElementsAre("Nothing"));
  EXPECT_FALSE(Queue.ext_oneapi_empty());
  Queue.wait();
  EXPECT_TRUE(Queue.ext_oneapi_empty());
}

TEST_F(Enqueue, DependencyOnAnotherDeviceIsAwaitedByTheStreamAndNotTheHost) {
  sycl::queue First(gpu(0)), Second(gpu(1));
  EXPECT_CALL(Gpu, orderAfter);
  const sycl::event Last = nothing(Second, {nothing<class Early>(First)});
  EXPECT_THAT(Gpu.finishedKernels(), IsEmpty());
  Last.wait();
  EXPECT_THAT(Gpu.finishedKernels(), ElementsAre("Early", "Nothing"));
}

TEST_F(Enqueue, BarrierOrdersLaterCommandsAfterAllEarlierOnes) {
  sycl::queue Queue;
  for (int Round = 0; Round < 3; ++Round)
    nothing<class Early>(Queue);
  Queue.ext_oneapi_submit_barrier();
  nothing(Queue);
  Gpu.finish("Nothing");
  EXPECT_THAT(Gpu.finishedKernels(), ElementsAre("Early", "Early", "Early", "Nothing"));
}

TEST_F(Enqueue, NothingIsMadeOnADeviceThatIsNotUsed) {
  EXPECT_CALL(Gpu, createStream(1, Priority::High));
  EXPECT_CALL(Gpu, allocate(1, _, _));
  EXPECT_CALL(Gpu, loadModule(1, _));
  const sycl::queue Unused(gpu(0));
  sycl::queue Queue(gpu(1), sycl::ext::oneapi::property::queue::priority_high());
  IntBuffer Data(1);
  add(Queue, Data).wait();
}

TEST_F(Enqueue, ShortLivedQueuesShareAStream) {
  EXPECT_CALL(Gpu, createStream);
  for (int Round = 0; Round < 10; ++Round) {
    sycl::queue Queue;
    nothing(Queue).wait();
  }
}

TEST_F(Enqueue, FailureThatASearchForAnIdleStreamSawReachesTheWaiter) {
  const sycl::event Failed = [&] {
    sycl::queue Dropped(collectErrors());
    return nothing(Dropped);
  }();
  Stream &Used = *commandOf(Failed).stream();
  EXPECT_CALL(Gpu, isIdle)
      .WillOnce(Return(Status(FALX_ERRC_RUNTIME, "told only once")))
      .WillRepeatedly(DoDefault());
  EXPECT_FALSE(Used.isIdle());
  EXPECT_EQ(Used.await(commandOf(Failed)).message(), "told only once");
}

TEST_F(Enqueue, FinishedCommandsAreFreedWithNoWait) {
  sycl::queue Queue;
  IntBuffer Data(1);
  const Ref<Command> First = &commandOf(add(Queue, Data));
  for (int Round = 0; Round < 100; ++Round) {
    read(Queue, Data);
    EXPECT_THAT(dependenciesOf(add(Queue, Data)), SizeIs(2));
  }
  EXPECT_TRUE(First->isUnique());
}

// The cost of a submission is that of its edges, and of the leaves that it looks at.
TEST_F(Enqueue, HundredThousandBufferCommandsKeepFewEdgesAndLeaves) {
  sycl::queue Queue;
  IntBuffer Data(1);
  std::vector<Ref<Command>> Samples;
  for (int Round = 0; Round < 100'000; ++Round) {
    // Most have no kernel, which the scheduler orders just the same and the mock need not queue.
    const bool Writes = Round % 1000 == 0;
    const sycl::event Last = Writes ? add(Queue, Data) : Queue.submit([&](sycl::handler &Group) {
      Data.get_access<sycl::access_mode::read>(Group);
    });
    ASSERT_LE(commandOf(Last).dependencies().size(), 1 + Leaves::Limit);
    if (Round % 997 == 0 && Round < 99'000)
      Samples.emplace_back(&commandOf(Last));
  }
  EXPECT_THAT(graph().readLeaves(storageOf(Data)), SizeIs(Leaves::Limit));
  EXPECT_TRUE(std::ranges::all_of(Samples, &Command::isUnique));
}

TEST_F(Enqueue, AThreadWaitsBetweenDevicesWhoseStreamsCannot) {
  Gpu.Facts.OrdersAcrossDevices = false;
  EXPECT_CALL(Gpu, orderAfter).Times(0);
  sycl::queue First(gpu(0)), Second(gpu(1));
  nothing(Second, {nothing<class Early>(First)}).wait();
  EXPECT_THAT(Gpu.finishedKernels(), ElementsAre("Early", "Nothing"));
}

TEST_F(Enqueue, CopyThatBlocksLeavesItsStreamToOtherThreads) {
  sycl::queue Queue(InOrder);
  const sycl::event Earlier = nothing(Queue);
  nothing(Queue);
  ASSERT_FALSE(unwrap(sycl::detail::impl::of(Queue)).shareStream().failed());
  EXPECT_CALL(Gpu, copy).WillOnce([&](StreamId Stream, const Copy &Work) {
    EXPECT_FALSE(std::async(std::launch::async, isComplete, Earlier).get());
    return Gpu.FakeBackend::copy(Stream, Work);
  });
  int From = 1, To = 0;
  Queue.copy(&From, &To, 1).wait();
  EXPECT_EQ(To, 1);
}

} // namespace
} // namespace falx::test
