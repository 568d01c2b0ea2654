// Twin of ../graph_replay.cpp: a native graph. It has no accessors, so the same
// figure stands beside that case too.
#include "gpu.hpp"

constexpr int replays = 50, branches = 4;

__global__ void take_turn(unsigned *total, unsigned length, unsigned turn) {
  *total += *total % length == turn;
}

GPU(GraphExec_t) end_capture(GPU(Stream_t) stream) {
  GPU(Graph_t) graph;
  GPU(GraphExec_t) ready;
  gpu::check(GPU(StreamEndCapture)(stream, &graph));
  gpu::check(GPU(GraphInstantiateWithFlags)(&ready, graph, 0));
  return ready;
}

// Independent chains, each captured on a stream that forks from `origin`.
GPU(GraphExec_t) capture_branches(GPU(Stream_t) origin, unsigned *totals, unsigned length) {
  GPU(Event_t) fork, joins[branches];
  GPU(Stream_t) streams[branches];
  gpu::check(GPU(EventCreate)(&fork));
  for (int i = 0; i < branches; ++i) {
    gpu::check(GPU(EventCreate)(&joins[i]));
    gpu::check(GPU(StreamCreateWithFlags)(&streams[i], GPU(StreamNonBlocking)));
  }
  gpu::check(GPU(StreamBeginCapture)(origin, GPU(StreamCaptureModeGlobal)));
  gpu::check(GPU(EventRecord)(fork, origin));
  for (int i = 0; i < branches; ++i) {
    gpu::check(GPU(StreamWaitEvent)(streams[i], fork, 0));
    for (unsigned turn = 0; turn < length; ++turn)
      take_turn<<<1, 1, 0, streams[i]>>>(totals + i, length, turn);
    gpu::check(GPU(EventRecord)(joins[i], streams[i]));
    gpu::check(GPU(StreamWaitEvent)(origin, joins[i], 0));
  }
  return end_capture(origin);
}

int main(int argc, char **argv) {
  const unsigned length = bench::size_argument(argc, argv, 100);
  unsigned *total = gpu::upload(std::vector<unsigned>{0}), runs = 0;
  GPU(Stream_t) stream;
  gpu::check(GPU(StreamCreateWithFlags)(&stream, GPU(StreamNonBlocking)));
  const auto submit_chain = [&] {
    for (unsigned turn = 0; turn < length; ++turn)
      take_turn<<<1, 1, 0, stream>>>(total, length, turn);
  };

  gpu::check(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
  submit_chain();
  const auto chain = end_capture(stream);
  const auto replay = [&] { gpu::check(GPU(GraphLaunch)(chain, stream)); };
  const auto replay_and_wait = [&] {
    replay();
    gpu::check(GPU(StreamSynchronize)(stream));
  };

  const auto microseconds = [&](auto run) {
    const double seconds = gpu::best_seconds([&] {
      for (int i = 0; i < replays; ++i, ++runs)
        run();
    });
    return seconds / replays * 1e6;
  };
  bench::report("chain_submitted", microseconds(submit_chain), "us");
  const double replayed = microseconds(replay);
  bench::report("chain_replayed", replayed, "us");
  bench::report("chain_replayed_and_wait", microseconds(replay_and_wait), "us");
  bench::report("accessor_chain_replayed", replayed, "us");
  bench::check("increments", gpu::download(total, 1)[0], runs * length);

  unsigned *totals = gpu::upload(std::vector<unsigned>(branches));
  const auto wide = capture_branches(stream, totals, length);
  runs = 0;
  bench::report("branches_replayed",
                microseconds([&] { gpu::check(GPU(GraphLaunch)(wide, stream)); }), "us");
  for (unsigned each : gpu::download(totals, branches))
    bench::check("increments of a branch", each, runs * length);
}
