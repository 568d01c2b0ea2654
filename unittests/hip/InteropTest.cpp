// Programs that call HIP themselves.
#include "unittests/hip/HipTest.h"

extern "C" {
int hipGetDevice(int *);
int hipSetDevice(int);
int hipStreamCreateWithPriority(ihipStream_t **, unsigned, int);
int hipStreamDestroy(ihipStream_t *);
int hipEventCreateWithFlags(ihipEvent_t **, unsigned);
int hipEventRecord(ihipEvent_t *, ihipStream_t *);
int hipEventQuery(ihipEvent_t *);
int hipEventDestroy(ihipEvent_t *);
int hipMemsetD32Async(void *, std::uint32_t, std::size_t, ihipStream_t *);
}

namespace falx::test {
namespace {

constexpr auto Hip = sycl::backend::ext_oneapi_hip;

/// Works on the second device, since a fault in choosing one does not show on the first.
class Interop : public Test {
protected:
  ~Interop() override {
    fake_hip::setPaused(false);
    sycl::free(Value, Queue);
  }

  static ihipStream_t *newStream() {
    ihipStream_t *Made = nullptr;
    hipSetDevice(1);
    hipStreamCreateWithPriority(&Made, /*hipStreamNonBlocking*/ 1, 0);
    hipSetDevice(0);
    return Made;
  }
  static void set(void *Target, int To, ihipStream_t *On) {
    hipSetDevice(1);
    hipMemsetD32Async(Target, To, 1, On);
  }
  sycl::event increment(sycl::queue &On, const std::vector<sycl::event> &After = {}) {
    return On.parallel_for<class IncrementValue>(1, After, Increment{Value});
  }
  sycl::event native(const std::function<void(sycl::interop_handle)> &Enqueue, bool AsTask = false,
                     const std::vector<sycl::event> &After = {}) {
    return Queue.submit([&](sycl::handler &Group) {
      Group.depends_on(After);
      AsTask ? Group.host_task(Enqueue) : Group.ext_codeplay_enqueue_native_command(Enqueue);
    });
  }

  HipRuntime Machine;
  std::size_t Errors = 0;
  sycl::queue Queue{hipDevice(1),
                    [this](const sycl::exception_list &All) { Errors += All.size(); }};
  int *const Value = new (sycl::malloc_shared<int>(1, Queue)) int(0);
};

TEST_F(Interop, DependentsSeeNativeWorkThatAHostTaskQueues) {
  std::promise<void> Returned;
  fake_hip::setPaused(true);
  const sycl::event Task = native(
      [&](sycl::interop_handle Handle) {
        int Current = -1;
        hipGetDevice(&Current);
        EXPECT_EQ(Current, Handle.get_native_device<Hip>());
        set(Value, 40, Handle.get_native_queue<Hip>());
        Returned.set_value();
      },
      /*AsTask=*/true);
  int Seen = 0;
  const sycl::event Reader = hostTask(Queue, [&] { Seen = *Value; }, {increment(Queue, {Task})});
  Returned.get_future().wait();
  EXPECT_FALSE(isComplete(Task));
  fake_hip::setPaused(false);
  Reader.wait();
  EXPECT_EQ(Seen, 41);
}

TEST_F(Interop, ANativeCommandIsOrderedWithoutAHostWait) {
  sycl::queue Other(hipDevice(1));
  fake_hip::setPaused(true);
  bool Called = false;
  const sycl::event Command = native(
      [&](sycl::interop_handle Handle) {
        set(Value, 40, Handle.get_native_queue<Hip>());
        // No lock of the runtime's is held.
        sycl::free(sycl::malloc_device<int>(1, Queue), Queue);
        Called = true;
      },
      /*AsTask=*/false, {increment(Other)});
  const sycl::event Last = increment(Other, {Command});
  EXPECT_TRUE(Called);
  EXPECT_FALSE(isComplete(Command));
  EXPECT_THAT(fake_hip::takeCalls(), Not(Contains(Key(HasSubstr("Synchronize")))));
  fake_hip::setPaused(false);
  Last.wait();
  EXPECT_EQ(*Value, 41);
}

TEST_F(Interop, ANativeCommandWaitsForAHostAccessorAndGetsTheDevicesCopy) {
  IntBuffer Data(2);
  sycl::accessor Unrequired(Data);
  std::optional Held{Data.get_host_access()};
  (*Held)[1] = 2;
  Queue.submit([&](sycl::handler &Group) {
    sycl::accessor View(Data, Group);
    Group.ext_codeplay_enqueue_native_command([=](sycl::interop_handle Handle) {
      set(Handle.get_native_mem<Hip>(View), 40, Handle.get_native_queue<Hip>());
      EXPECT_THAT([&] { Handle.get_native_mem<Hip>(Unrequired); }, Raises(sycl::errc::invalid));
    });
  });
  add(Queue, Data);
  Held.reset();
  EXPECT_THAT(contents(Data), ElementsAre(41, 3));
}

TEST_F(Interop, WhatTheFunctionThrowsIsAsynchronous) {
  for (const bool AsTask : {false, true})
    increment(Queue, {native([](sycl::interop_handle) { throw 1; }, AsTask)}).wait();
  Queue.wait_and_throw();
  EXPECT_EQ(Errors, 2U);
  EXPECT_EQ(*Value, 2);
}

TEST_F(Interop, AQueueCoversWorkOnItsNativeStream) {
  sycl::queue Ordered(hipDevice(1), InOrder);
  for (sycl::queue *Each : {&Queue, &Ordered}) {
    ihipStream_t *const Stream = sycl::get_native<Hip>(*Each);
    fake_hip::setPaused(true);
    set(Value, 40, Stream);
    EXPECT_FALSE(Each->khr_empty());
    EXPECT_FALSE(isComplete(Each->ext_oneapi_submit_barrier()));
    set(Value, 50, Stream);
    int Seen = 0;
    hostTask(*Each, [&] { Seen = Each->is_in_order() ? *Value : 50; });
    fake_hip::setPaused(false);
    Each->wait();
    EXPECT_EQ(Seen, 50);
    set(Value, 60, Stream);
    Each->wait();
    EXPECT_EQ(*Value, 60);
  }
}

TEST_F(Interop, PageableCopiesKeepTheirPlaceOnASharedStream) {
  sycl::queue Ordered(hipDevice(1), InOrder);
  Ints Host(1 << 16, 7);
  int *const Device = sycl::malloc_device<int>(Host.size(), Ordered);
  for (const int Round : {1, 2}) {
    Ordered.copy(Host.data(), Device, Host.size());
    set(Device, Round, sycl::get_native<Hip>(Ordered));
    Ordered.copy(Device, Host.data(), Host.size()).wait();
    EXPECT_EQ(Host[0], Round);
  }
  sycl::free(Device, Ordered);
}

TEST_F(Interop, MakeQueueBorrowsAStreamOnItsOwnDevice) {
  ihipStream_t *const Stream = newStream();
  std::optional<sycl::event> Outliving;
  {
    sycl::queue Made = sycl::make_queue<Hip>(Stream, Queue.get_context());
    EXPECT_EQ(Made.get_device(), hipDevice(1));
    EXPECT_EQ(sycl::get_native<Hip>(Made), Stream);
    set(Value, 40, Stream);
    Outliving = increment(Made);
  }
  EXPECT_THAT([&] { sycl::make_queue<Hip>(Stream, sycl::context(hipDevice(0))); },
              Raises(sycl::errc::invalid, HasSubstr("device 1")));
  hipStreamDestroy(Stream);
  EXPECT_EQ(hipEventQuery(sycl::get_native<Hip>(*Outliving)), 0);
  increment(Queue, {*Outliving}).wait();
  EXPECT_EQ(*Value, 42);
}

TEST_F(Interop, EventsCrossInBothDirections) {
  ihipStream_t *const Stream = newStream();
  fake_hip::setPaused(true);
  set(Value, 40, Stream);
  ihipEvent_t *Native = nullptr;
  hipEventCreateWithFlags(&Native, 0);
  hipEventRecord(Native, Stream);
  const sycl::event Made = sycl::make_event<Hip>(Native, Queue.get_context());
  hipEventDestroy(Native);
  const sycl::event Kernel = increment(Queue, {Made});
  EXPECT_FALSE(isComplete(Made));
  EXPECT_NE(hipEventQuery(sycl::get_native<Hip>(Kernel)), 0);
  fake_hip::setPaused(false);
  EXPECT_EQ(hipEventQuery(sycl::get_native<Hip>(hostTask(Queue, [] {}, {Kernel}))), 0);
  EXPECT_EQ(*Value, 41);
  hipStreamDestroy(Stream);
}

TEST_F(Interop, BadHandlesAreRefused) {
  const sycl::context Scope = Queue.get_context();
  const auto Invalid = Raises(sycl::errc::invalid);
  EXPECT_EQ(sycl::make_device<Hip>(1), hipDevice(1));
  EXPECT_THAT([] { sycl::make_device<Hip>(2); }, Invalid);
  EXPECT_THAT([&] { sycl::make_event<Hip>(nullptr, Scope); }, Invalid);
  EXPECT_THAT([&] { sycl::make_queue<Hip>(reinterpret_cast<ihipStream_t *>(2), Scope); }, Invalid);
  EXPECT_THAT([] { sycl::get_native<Hip>(sycl::event()); }, Invalid);
  EXPECT_THAT([&] { sycl::get_native<sycl::backend::ext_oneapi_cuda>(Queue); },
              Raises(sycl::errc::backend_mismatch));
}

} // namespace
} // namespace falx::test
