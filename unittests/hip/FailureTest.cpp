// Programs that meet a failing driver, and random ones that meet a sound one.
#include "test/lit/Inputs/random_program.hpp"
#include "unittests/hip/HipTest.h"

extern "C" {
int hipGetLastError();
int hipSetDevice(int);
int hipDeviceEnablePeerAccess(int, unsigned);
}

namespace falx::test {
namespace {

/// Uses USM, buffers, two devices, a host task and profiling. Each method checks its own results,
/// which must be right unless an error has been reported by then.
class Program {
public:
  /// Whether any error was reported.
  bool run() {
    for (const auto Part : {&Program::useUsm, &Program::useBuffers, &Program::useProfiling})
      attempt([&] { (this->*Part)(); });
    return Reported;
  }

private:
  void attempt(const std::function<void()> &Action) {
    try {
      Action();
    } catch (const sycl::exception &Error) {
      note(Error);
    }
  }
  void note(const sycl::exception &Error) {
    EXPECT_THAT(Error.what(), HasSubstr("hip")) << "the message must name the call";
    Reported = true;
  }

  sycl::queue newQueue(unsigned Device, const sycl::property_list &Properties = {}) {
    const auto Handler = [this](const sycl::exception_list &Errors) {
      for (const std::exception_ptr &Each : Errors)
        attempt([&] { std::rethrow_exception(Each); });
    };
    return sycl::queue(hipDevice(Device), Handler, Properties);
  }

  void useUsm() {
    sycl::queue Queue = newQueue(1, InOrder);
    const auto Free = [&](int *Memory) {
      attempt([&] { Queue.wait_and_throw(); });
      attempt([&] { sycl::free(Memory, Queue); });
    };
    using Owned = std::unique_ptr<int, decltype(Free)>;
    Ints Seen(4);
    const Owned OnDevice(sycl::malloc_device<int>(4, Queue), Free);
    const Owned OnHost(sycl::malloc_host<int>(4, Queue), Free);
    const Owned Shared(sycl::malloc_shared<int>(4, Queue), Free);
    if (!OnDevice || !OnHost || !Shared) {
      Reported = true;
      return;
    }
    Queue.fill(OnDevice.get(), 0x01020304, 4);
    Queue.fill(Shared.get(), std::array{1, 2}, 2);
    Queue.parallel_for<Increment>(4, Increment{OnDevice.get()});
    Queue.copy(OnDevice.get(), OnHost.get(), 2);
    Queue.copy(Shared.get(), OnHost.get() + 2, 2);
    Queue.copy(OnHost.get(), Seen.data(), 4);
    Queue.wait_and_throw();
    if (!Reported)
      EXPECT_THAT(Seen, ElementsAre(0x01020305, 0x01020305, 1, 2));
  }

  void useBuffers() {
    sycl::queue First = newQueue(0), Second = newQueue(1);
    Ints Values(8, 1);
    attempt([&] {
      IntBuffer Data(Values);
      add(First, Data, 10);
      add(Second, Data, 100);
      First.submit([&](sycl::handler &Group) {
        Group.host_task([View = sycl::accessor(Data, Group)] { View[0] *= 2; });
      });
      add(Second, Data, 1000).wait();
    });
    for (sycl::queue *Each : {&First, &Second})
      attempt([&] { Each->wait_and_throw(); });
    if (!Reported)
      EXPECT_THAT(Values, ElementsAre(1222, 1111, 1111, 1111, 1111, 1111, 1111, 1111));
  }

  void useProfiling() {
    namespace moment = sycl::info::event_profiling;
    sycl::queue Queue = newQueue(0, sycl::property::queue::enable_profiling());
    attempt([&] {
      const sycl::event Event = nothing(Queue, {nothing(Queue)});
      EXPECT_LE(Event.get_profiling_info<moment::command_start>(),
                Event.get_profiling_info<moment::command_end>());
    });
    Queue.wait_and_throw();
  }

  bool Reported = false;
};

/// Fails the first call of HIP, then in a new runtime the second, and so on to the end.
void failEachCall(bool IsFatal) {
  std::set<std::string> Silent;
  unsigned Skipped = 0;
  for (bool HasFailed = true; HasFailed && !Test::HasFailure(); ++Skipped) {
    SCOPED_TRACE("failing call " + std::to_string(Skipped));
    fake_hip::Settings Machine;
    Machine.Seed = Skipped;
    bool Reported = false;
    {
      const HipRuntime Own(Machine);
      fake_hip::failCall({.Skipped = Skipped, .IsFatal = IsFatal});
      Reported = Program().run();
    }
    HasFailed = !fake_hip::failedCall().empty();
    EXPECT_TRUE(HasFailed || !Reported);
    if (HasFailed && !Reported)
      Silent.insert(fake_hip::failedCall());
    if (Test::HasFailure())
      ADD_FAILURE() << "the call was " << fake_hip::failedCall();
  }
  EXPECT_GT(Skipped, 100U);
  // A release has nobody to tell, and for an allocation, a peer or a clock there is another way.
  // Code that fails to load early is loaded again at its launch.
  EXPECT_THAT(Silent,
              Each(Not(ContainsRegex("Launch|Memcpy|Memset|StreamSynchronize|StreamWait"))));
}

TEST(HipFailure, EachCallFailsOnce) { failEachCall(/*IsFatal=*/false); }
TEST(HipFailure, TheDeviceIsLostAtEachCall) { failEachCall(/*IsFatal=*/true); }

TEST(HipFailure, WhatDependsOnAFailedLaunchReportsItAndDoesNotRun) {
  const HipRuntime Own;
  std::size_t Errors = 0;
  sycl::queue Queue([&](const sycl::exception_list &List) {
    for (const std::exception_ptr &Each : List)
      EXPECT_THAT([&] { std::rethrow_exception(Each); },
                  Raises(sycl::errc::runtime, HasSubstr("hipModuleLaunchKernel")));
    Errors += List.size();
  });
  nothing(Queue).wait();
  Gate Held(Queue);
  const sycl::event Failing = nothing(Queue, {Held.event()});
  bool Ran = false;
  sycl::event Dependent = hostTask(Queue, [&] { Ran = true; }, {Failing});
  fake_hip::failCall({.Function = "hipModuleLaunchKernel"});
  Held.open();
  Dependent.wait();
  Queue.wait_and_throw();
  EXPECT_FALSE(Ran);
  EXPECT_EQ(Errors, 2U);
}

// Libraries such as rocPRIM take what hipGetLastError holds for a failure of their own.
TEST(HipFailure, NoneIsLeftForTheProgramToFind) {
  fake_hip::Settings Machine;
  Machine.Version = 7'02'00000;
  Machine.Gpus[0].KnowsFreeMemory = false;
  const HipRuntime Own(Machine);
  sycl::queue First(hipDevice(0)), Second(hipDevice(1));

  int *const OnDevice = sycl::malloc_device<int>(1, First);
  First.prefetch(OnDevice, sizeof(int)).wait();
  EXPECT_EQ(hipGetLastError(), 0) << "a refused prefetch";
  First.mem_advise(OnDevice, sizeof(int), 1).wait();
  EXPECT_EQ(hipGetLastError(), 0) << "refused advice";
  sycl::free(OnDevice, First);
  EXPECT_EQ(sycl::malloc_device(2 * Machine.Gpus[0].MemoryBytes, First), nullptr);
  EXPECT_EQ(hipGetLastError(), 0) << "a failed allocation";
  EXPECT_FALSE(hipDevice(0).has(sycl::aspect::ext_intel_free_memory));
  EXPECT_EQ(hipGetLastError(), 0) << "an unanswered query";

  for (const int Device : {0, 1})
    ASSERT_EQ(hipSetDevice(Device) + hipDeviceEnablePeerAccess(1 - Device, 0), 0);
  IntBuffer Data(4);
  set(First, Data, 1);
  add(Second, Data).wait();
  EXPECT_THAT(fake_hip::takeCalls(), Contains(Pair("hipDeviceEnablePeerAccess", Gt(2U))));
  EXPECT_EQ(hipGetLastError(), 0) << "a peer that was enabled already";
}

TEST(HipRandomProgram, GivesTheResultsOfRunningItsStepsInOrder) {
  for (unsigned Seed = 0; Seed < 6; ++Seed) {
    fake_hip::Settings Machine;
    Machine.Seed = Seed;
    Machine.HasPeerAccess = Seed % 2 == 0;
    const HipRuntime Own(Machine);
    ASSERT_THAT(random_program::run(Seed), IsEmpty()) << "seed " << Seed;
  }
}

} // namespace
} // namespace falx::test
