// Submissions that are refused, and back ends that fail.
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {
namespace {

using sycl::errc;

using Refusal = SchedulerTest;

TEST_F(Refusal, SubmitInsideACommandGroupThrows) {
  sycl::queue Queue;
  EXPECT_THAT([&] { Queue.submit([&](sycl::handler &) { nothing(Queue); }); },
              Raises(errc::invalid, HasSubstr("inside a command group")));
  nothing(Queue).wait();
  EXPECT_THAT(Gpu.finishedKernels(), SizeIs(1));
}

TEST_F(Refusal, GlobalRangeThatIsNoMultipleOfTheLocalGivesBothSizes) {
  const auto Launch = [](sycl::range<2> Global, sycl::range<2> Local) {
    return [=] { sycl::queue().parallel_for(sycl::nd_range(Global, Local), [](auto) {}); };
  };
  EXPECT_THAT(
      Launch({6, 100}, {2, 64}),
      Raises(errc::nd_range, HasSubstr("{2, 64} does not divide the global range {6, 100}")));
  EXPECT_THAT(Launch({64, 64}, {64, 64}), Raises(errc::nd_range, HasSubstr("at most 1024")));
  EXPECT_THAT(Launch({4, 4}, {0, 4}), Raises(errc::nd_range));
}

TEST_F(Refusal, TooMuchLocalMemoryGivesTheRequestAndTheLimit) {
  const auto Launch = [] {
    sycl::queue().submit([](sycl::handler &Group) {
      const sycl::local_accessor<int> Tile(20'000, Group);
      Group.parallel_for(sycl::nd_range<1>(1, 1), [](auto) {});
    });
  };
  EXPECT_THAT(Launch,
              Raises(errc::memory_allocation, AllOf(HasSubstr("80000 bytes"), HasSubstr("65536"))));
}

TEST_F(Refusal, PlaceholderThatIsNotRequiredThrows) {
  IntBuffer Data(1);
  EXPECT_THAT([&] { sycl::queue().parallel_for<class Add>(1, AddToEach{Data, 1}); },
              Raises(errc::kernel_argument, HasSubstr("handler::require")));
}

TEST_F(Refusal, LaunchFromALaterReleaseRunsUnlessItSetsWhatIsUnknown) {
  sycl::queue Queue;
  MockModule App({{"Plain"}});
  char Argument = 0;
  struct {
    falx_launch_command Known;
    std::uint64_t Added;
  } Launch{};
  Launch.Known.kernel = {&App.record(), &Argument, {1, 1, 1}, {1, 1, 1}, {}, 0, {}, {}, 0, 0};
  const auto Submit = [&](falx_command_kind Kind, const void *Details) {
    const falx_command Command{sizeof Command, Kind, nullptr, 0, nullptr, 0, {}, Details};
    const auto Error =
        Ref<falx_error>::adopt(falx_queue_submit(sycl::detail::impl::of(Queue), &Command, nullptr));
    return Error ? Error->Failure.code() : FALX_ERRC_SUCCESS;
  };
  EXPECT_EQ(Submit(FALX_COMMAND_KERNEL, &Launch.Known.kernel), FALX_ERRC_SUCCESS);
  EXPECT_EQ(Submit(FALX_COMMAND_LAUNCH, &Launch), FALX_ERRC_INVALID);
  Launch.Known.struct_size = sizeof Launch;
  EXPECT_EQ(Submit(FALX_COMMAND_LAUNCH, &Launch), FALX_ERRC_SUCCESS);
  Launch.Added = 1;
  EXPECT_EQ(Submit(FALX_COMMAND_LAUNCH, &Launch), FALX_ERRC_FEATURE_NOT_SUPPORTED);
  Queue.wait();
  EXPECT_THAT(Gpu.finishedKernels(), ElementsAre("Plain", "Plain"));
}

using Failure = SchedulerTest;

const Status Broken(FALX_ERRC_RUNTIME, "the device is broken");

TEST_F(Failure, LaunchThatTheDriverRefusesThrowsAndLeavesTheQueueUsable) {
  sycl::queue Queue(InOrder);
  IntBuffer Data(1);
  set(Queue, Data, 1);
  EXPECT_CALL(Gpu, launch).WillOnce(Return(Broken)).WillRepeatedly(DoDefault());
  EXPECT_THAT([&] { add(Queue, Data, 10); }, Raises(errc::runtime, HasSubstr("is broken")));
  add(Queue, Data, 100);
  EXPECT_EQ(contents(Data), Ints{101});
}

TEST_F(Failure, DependentsOfAFailedCommandReportItAndDoNotRun) {
  sycl::queue Queue(collectErrors());
  IntBuffer Data(1);
  std::optional View(Data.get_host_access(sycl::write_only));
  const sycl::event Failing = add(Queue, Data);
  read(Queue, Data);
  hostTask(Queue, [] { ADD_FAILURE(); }, {Failing});
  EXPECT_CALL(Gpu, launch).WillOnce(Return(Broken));
  View.reset();
  Queue.wait_and_throw();
  EXPECT_THAT(AsyncErrors, AllOf(Each(HasSubstr("is broken")), SizeIs(3),
                                 Contains(StartsWith("a kernel did not run")),
                                 Contains(StartsWith("a host task did not run"))));
  EXPECT_THAT([&] { contents(Data); }, Raises(errc::runtime, HasSubstr("is broken")));

  Mock::VerifyAndClearExpectations(&Gpu);
  set(Queue, Data, 4);
  EXPECT_EQ(contents(Data), Ints{4});
}

TEST_F(Failure, WriteBackThatFailsIsAnAsynchronousError) {
  sycl::queue Queue(collectErrors());
  int Value = 0;
  {
    IntBuffer Data(&Value, 1);
    add(Queue, Data);
    EXPECT_CALL(Gpu, copy).WillOnce(Return(Broken));
  }
  Queue.throw_asynchronous();
  EXPECT_THAT(AsyncErrors, ElementsAre(StartsWith("a buffer was not written back")));
}

/// Uses every call of the back end that can fail. Returns 1111 if nothing goes wrong.
int useEverything(const sycl::async_handler &Handler) {
  const std::vector Gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
  sycl::queue First(Gpus[0], Handler), Host(sycl::cpu_selector_v, Handler),
      Second(sycl::context(Gpus[1]), Gpus[1], Handler, sycl::property::queue::enable_profiling());
  int Value = 0, Filled = 0;
  {
    IntBuffer Data(&Value, 1), Deferred(1);
    set(First, Deferred, 0);
    const sycl::event Early = add(First, Data, 1);
    read(First, Data);
    (void)isComplete(Early);
    const sycl::event Timed = add(Second, Data, 10);
    add(Host, Data, 100);
    hostTask(First, [] {}, {add(First, Data, 0)});
    Timed.get_profiling_info<sycl::info::event_profiling::command_end>();
  }
  if (int *Memory = sycl::malloc_device<int>(1, First)) {
    const std::shared_ptr<int> Freed(Memory, [&](int *Each) { sycl::free(Each, First); });
    First.copy(Memory, &Filled, 1, First.fill(Memory, 1000, 1)).wait();
  }
  for (const sycl::queue &Each : {First, Second, Host})
    Each.wait_and_throw();
  return Value + Filled;
}

TEST(FailingEachCall, GivesAnErrorOrTheRightResultAndLeaksNothing) {
  std::size_t Reported = 0;
  for (std::size_t Call = 0;; ++Call) {
    SCOPED_TRACE(Call);
    MockRuntime Own;
    Own.start();
    Own.Gpu.failCall(Call);
    bool HasError = false;
    int Result = 0;
    try {
      Result = useEverything([&](const sycl::exception_list &) { HasError = true; });
    } catch (const sycl::exception &Error) {
      EXPECT_THAT(Error.what(), HasSubstr("injected failure"));
      HasError = true;
    }
    EXPECT_TRUE(HasError || Result == 1111) << Result;
    Reported += HasError;
    const bool WasReached = Own.Gpu.hasFailedCall();
    Own.stop();
    EXPECT_THAT(Own.takeWarnings(), Each(HasSubstr("injected failure")));
    if (!WasReached)
      break;
  }
  EXPECT_GT(Reported, 25U);
}

} // namespace
} // namespace falx::test
