// Tracing on a GPU's streams and clock. test/lit/trace checks the files' form.
#include "runtime/trace/Timeline.h"
#include "unittests/programs/TemporaryFolder.h"
#include "unittests/scheduler/SchedulerTest.h"

namespace falx::test {
namespace {

class Tracing : public SchedulerTest {
protected:
  Tracing() {
    Options.TraceFile = Folder.path() + "/timeline.json";
    Options.GraphFile = Folder.path() + "/graph.dot";
  }

  const TemporaryFolder Folder;
};

TEST_F(Tracing, ShowsTransfersAndFailures) {
  {
    sycl::queue Queue(collectErrors());
    int Value = 1;
    IntBuffer Data(&Value, 1);
    add(Queue, Data).wait();
    Gate Closed(Queue);
    nothing(Queue, {Closed.event()});
    EXPECT_CALL(Gpu, launch).WillOnce(Return(Status(FALX_ERRC_RUNTIME, "broken")));
    Closed.open();
    Queue.wait();
  }
  stop();
  EXPECT_THAT(readFile(Options.GraphFile),
              AllOf(HasSubstr(R"("transfer\n4 bytes from pageable host memory to device 0)"),
                    HasSubstr(R"("transfer\n4 bytes from device 0 to pageable host memory)"),
                    ContainsRegex(R"(Add\\n1 work-items\\nhip:0 )"),
                    ContainsRegex("Nothing[^;]*color=red")));
  EXPECT_THAT(readFile(Options.TraceFile), HasSubstr(R"("failed":true)"));
}

TEST_F(Tracing, FreesCompleteCommandsAndGivesNoProfilingInformation) {
  sycl::queue Queue(InOrder);
  const Ref<Command> First = &commandOf(nothing(Queue));
  for (int Round = 0; Round < 300; ++Round)
    nothing(Queue).wait();
  EXPECT_TRUE(First->isUnique());
  EXPECT_THAT(
      [&] { nothing(Queue).get_profiling_info<sycl::info::event_profiling::command_end>(); },
      Raises(sycl::errc::invalid, HasSubstr("enable_profiling")));
}

TEST_F(Tracing, ServesADeviceWithNoClock) {
  EXPECT_CALL(Gpu, now).WillRepeatedly(Return(Status(FALX_ERRC_RUNTIME, "no clock")));
  EXPECT_CALL(Gpu, record(_, true)).Times(0);
  sycl::queue().single_task<class Untimed>(DoNothing());
  stop();
  EXPECT_THAT(readFile(Options.TraceFile), HasSubstr(R"("cat":"kernel")"));
}

TEST_F(Tracing, NamesStayTextInBothFormats) {
  trace::Timeline Recorded;
  Recorded.Tracks.push_back({trace::Track::Stream, "gpu", "stream"});
  Recorded.Spans.push_back({.Name = "k<\"\\N&lt;\t\">", .IsCommand = true});
  const std::string Path = Folder.path() + "/both";
  std::FILE *const Out = std::fopen(Path.c_str(), "w");
  trace::writeGraph(Recorded, Out);
  trace::writeTimeline(Recorded, Out);
  std::fclose(Out);
  EXPECT_THAT(readFile(Path), AllOf(HasSubstr(R"([label="k<\"\\N&amp;lt;)"),
                                    HasSubstr(R"("k<\u0022\u005cN&lt;\u0009\u0022>")")));
}

} // namespace
} // namespace falx::test
