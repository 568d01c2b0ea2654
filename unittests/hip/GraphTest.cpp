// Command graphs, as HIP graphs. test/lit/interop/graph.cpp covers each kind of command.
#include "unittests/hip/HipTest.h"

namespace falx::test {
namespace {

namespace graphs = sycl::ext::oneapi::experimental;
using Graph = graphs::command_graph<>;
using graphs::queue_state;

/// Appends a decimal digit, so that the value spells out the order.
struct Append {
  int *Value;
  int Digit;
  void operator()() const { *Value = *Value * 10 + Digit; }
};

class Graphs : public Test {
protected:
  ~Graphs() override {
    fake_hip::setPaused(false);
    sycl::free(Value, Queue);
  }

  sycl::event append(sycl::queue &On, int Digit, const std::vector<sycl::event> &After = {}) {
    return On.single_task<class AppendDigit>(After, Append{Value, Digit});
  }
  Graph record(const std::function<void()> &Submit) {
    Graph Made(Queue, {graphs::property::graph::assume_buffer_outlives_graph()});
    Made.begin_recording(Queue);
    Submit();
    Made.end_recording();
    return Made;
  }
  Graph digits(const Ints &All) {
    return record([&] {
      for (const int Each : All)
        append(Queue, Each);
    });
  }

  HipRuntime Machine;
  sycl::queue Queue{hipDevice(1), InOrder}, Other{hipDevice(1)};
  int *const Value = new (sycl::malloc_shared<int>(1, Queue)) int(0);
};

TEST_F(Graphs, AReplayIsOneCall) {
  const auto Ready = digits({1, 2, 3}).finalize();
  EXPECT_EQ(*Value, 0);
  Queue.ext_oneapi_graph(Ready);
  fake_hip::takeCalls();
  Queue.ext_oneapi_graph(Ready);
  fake_hip::Counts Calls = fake_hip::takeCalls();
  Calls.erase("hipGetDevice");
  EXPECT_THAT(Calls, ElementsAre(Pair("hipGraphLaunch", 1)));
  Queue.wait();
  EXPECT_EQ(*Value, 123123);
  EXPECT_THAT(fake_hip::usedDevices(), ElementsAre(1));
}

TEST_F(Graphs, ReplaysFollowOneAnotherAndOutliveTheirGraph) {
  Gate Closed(Other);
  {
    const auto Ready = digits({1, 2}).finalize();
    Queue.ext_oneapi_graph(Ready, append(Other, 9, {Closed.event()}));
    Other.ext_oneapi_graph(Ready);
  }
  Closed.open();
  Other.wait();
  EXPECT_EQ(*Value, 91212);
}

TEST_F(Graphs, AHostTaskSplitsTheGraphAndRunsEachTime) {
  const auto Ready = record([&] {
                       append(Queue, 1);
                       append(Queue, 2);
                       hostTask(Queue, Append{Value, 3});
                       append(Queue, 4);
                     }).finalize();
  Other.ext_oneapi_graph(Ready);
  Other.ext_oneapi_graph(Ready).wait();
  EXPECT_EQ(*Value, 12341234);
}

TEST_F(Graphs, BuffersMoveAroundOneNativeGraph) {
  IntBuffer Data(2);
  const auto Ready = record([&] {
                       add(Queue, Data, 1);
                       add(Queue, Data, 10);
                     }).finalize();
  sycl::queue Peer(hipDevice(0));
  for (const int Start : {100, 200}) {
    set(Peer, Data, Start);
    Other.ext_oneapi_graph(Ready);
    EXPECT_THAT(contents(Data), Each(Start + 11));
  }
  EXPECT_EQ(fake_hip::takeCalls()["hipGraphInstantiateWithFlags"], 1U);
}

TEST_F(Graphs, RecordingSpreadsThroughEventsAndTakesSubGraphs) {
  const auto Inner = digits({2, 3}).finalize();
  const Graph Outer = record([&] {
    Other.ext_oneapi_graph(Inner, append(Queue, 1));
    EXPECT_EQ(Other.ext_oneapi_get_graph(), Queue.ext_oneapi_get_graph());
  });
  EXPECT_EQ(Other.ext_oneapi_get_state(), queue_state::executing);
  Queue.ext_oneapi_graph(Outer.finalize()).wait();
  EXPECT_EQ(*Value, 123);
}

// Where there is no edge, the fake runs the later node first.
TEST_F(Graphs, EventsBarriersAndSubGraphsAreTheOnlyEdges) {
  const auto Inner = digits({6, 7}).finalize();
  Graph Branching(Other);
  Branching.begin_recording(Other);
  const sycl::event Root = append(Other, 1);
  append(Other, 2, {Root});
  append(Other, 3, {Root});
  Other.ext_oneapi_submit_barrier();
  append(Other, 4);
  append(Other, 8, {Other.ext_oneapi_graph(Inner, append(Other, 5))});
  Branching.end_recording();
  Queue.ext_oneapi_graph(Branching.finalize()).wait();
  EXPECT_EQ(*Value, 13256784);
}

TEST_F(Graphs, AccessorsAreEdges) {
  IntBuffer Data(1);
  int Seen[2] = {};
  Graph Branching(Other, {graphs::property::graph::assume_buffer_outlives_graph()});
  Branching.begin_recording(Other);
  set(Other, Data, 1);
  read(Other, Data, &Seen[0]);
  read(Other, Data, &Seen[1]);
  set(Other, Data, 10);
  add(Other, Data, 2);
  Branching.end_recording();
  Queue.ext_oneapi_graph(Branching.finalize());
  EXPECT_THAT(contents(Data), Each(12));
  EXPECT_THAT(Seen, Each(1));
}

TEST_F(Graphs, AnUpdateLeavesEarlierReplaysAlone) {
  auto Ready = digits({1, 2}).finalize({graphs::property::graph::updatable()});
  fake_hip::setPaused(true);
  Queue.ext_oneapi_graph(Ready);
  Ready.update(digits({3, 4}));
  Other.ext_oneapi_graph(Ready);
  fake_hip::setPaused(false);
  Other.wait();
  EXPECT_EQ(*Value, 1234);
  EXPECT_THAT([&] { digits({1}).finalize().update(digits({2})); }, Raises(sycl::errc::invalid));
}

TEST_F(Graphs, AnEmptyGraphStillOrders) {
  const Graph Nothing(Queue);
  EXPECT_TRUE(Nothing.empty());
  Other.ext_oneapi_graph(Nothing.finalize(), append(Queue, 1)).wait();
  EXPECT_EQ(*Value, 1);
}

TEST_F(Graphs, ProfilingSpansAllPieces) {
  using namespace sycl::info::event_profiling;
  const auto Ready = record([&] {
                       append(Queue, 1);
                       hostTask(Queue, [] { fake_hip::advanceClock(std::chrono::seconds(1)); });
                       append(Queue, 2);
                     }).finalize();
  sycl::queue Timed(hipDevice(1), sycl::property::queue::enable_profiling());
  const sycl::event Replay = Timed.ext_oneapi_graph(Ready);
  EXPECT_GE(Replay.get_profiling_info<command_end>() - Replay.get_profiling_info<command_start>(),
            999'000'000U);
}

TEST_F(Graphs, MisuseIsRefused) {
  const auto Invalid = Raises(sycl::errc::invalid);
  const sycl::event Outside = append(Other, 1);
  IntBuffer Data(1);
  sycl::queue Elsewhere(hipDevice(0));
  sycl::event Recorded;
  {
    Graph Open(Queue), Second(Queue);
    Open.begin_recording(Queue);
    Recorded = append(Queue, 2);
    EXPECT_THAT([&] { Queue.wait(); }, Invalid);
    EXPECT_THAT([&] { Recorded.wait(); }, Invalid);
    EXPECT_THAT([&] { isComplete(Recorded); }, Invalid);
    EXPECT_THAT([&] { append(Queue, 3, {Outside}); }, Invalid);
    EXPECT_THAT([&] { add(Queue, Data); }, Invalid);
    EXPECT_THAT([&] { Queue.memcpy(Value, nullptr, 4); }, Invalid);
    EXPECT_THAT([&] { Second.begin_recording(Queue); }, Invalid);
    EXPECT_THAT([&] { Second.end_recording(Queue); }, Invalid);
    EXPECT_THAT([&] { Open.begin_recording(Elsewhere); }, Invalid);
    EXPECT_THAT([&] { append(Elsewhere, 3, {Recorded}); }, Invalid);
    EXPECT_THAT([&] { Elsewhere.ext_oneapi_graph(Open.finalize()); }, Invalid);
  }
  EXPECT_THAT([&] { Queue.ext_oneapi_get_graph(); }, Invalid);
  EXPECT_THAT([&] { append(Queue, 3, {Recorded}); }, Invalid);
  append(Queue, 4, {Outside}).wait();
  EXPECT_EQ(*Value, 14);
}

TEST_F(Graphs, AFailedFinalizeLeavesNothingBehind) {
  const Graph Recorded = digits({1, 2});
  for (unsigned Call = 0;; ++Call) {
    fake_hip::failCall({.Skipped = Call});
    try {
      Recorded.finalize();
    } catch (const sycl::exception &Error) {
      EXPECT_THAT(Error.what(), HasSubstr("cannot build a native graph"));
    }
    if (fake_hip::failedCall().empty())
      break;
  }
  fake_hip::failCall({.Skipped = UINT_MAX});
  Queue.ext_oneapi_graph(Recorded.finalize()).wait();
  EXPECT_EQ(*Value, 12);
}

} // namespace
} // namespace falx::test
