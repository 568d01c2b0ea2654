// Twin of ../graph_replay.cpp: a native graph. It has no accessors, so the same
// figure stands beside that case too.
#include "gpu.hpp"

constexpr int replays = 50;

__global__ void take_turn(unsigned *total, unsigned length, unsigned turn) {
  *total += *total % length == turn;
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

  GPU(Graph_t) graph;
  GPU(GraphExec_t) chain;
  gpu::check(GPU(StreamBeginCapture)(stream, GPU(StreamCaptureModeGlobal)));
  submit_chain();
  gpu::check(GPU(StreamEndCapture)(stream, &graph));
  gpu::check(GPU(GraphInstantiateWithFlags)(&chain, graph, 0));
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
}
