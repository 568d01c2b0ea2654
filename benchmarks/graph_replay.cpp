// Replay of a recorded chain of tiny kernels, beside submitting them one by one. argv[1] is the
// number of kernels in the chain, and each figure is the time for the whole chain.
#include <sycl/sycl.hpp>

#include "timing.hpp"

namespace graphs = sycl::ext::oneapi::experimental;

constexpr int replays = 50, branches = 4;

// Reports the time of one call of `run`, and returns how many calls it made.
template <typename Run> unsigned measure(const char *name, sycl::queue &queue, Run run) {
  const double seconds = bench::best_seconds([&] {
    for (int i = 0; i < replays; ++i)
      run();
    queue.wait();
  });
  bench::report(name, seconds / replays * 1e6, "us");
  return replays * (bench::repeats + 1);
}

template <typename Submit> auto record(sycl::queue &queue, Submit submit) {
  graphs::command_graph graph{queue, {graphs::property::graph::assume_buffer_outlives_graph{}}};
  graph.begin_recording(queue);
  submit();
  graph.end_recording();
  return graph.finalize();
}

// Independent chains, recorded from an out-of-order queue.
void measure_branches(unsigned length) {
  sycl::queue queue;
  unsigned *totals = sycl::malloc_device<unsigned>(branches, queue), actual[branches];
  bench::check("allocation", totals != nullptr, true);
  queue.fill(totals, 0u, branches).wait();
  auto graph = record(queue, [&] {
    for (unsigned *total = totals; total != totals + branches; ++total) {
      sycl::event previous;
      for (unsigned turn = 0; turn < length; ++turn)
        previous = queue.single_task(previous, [=] { *total += *total % length == turn; });
    }
  });
  const unsigned runs = measure("branches_replayed", queue, [&] { queue.ext_oneapi_graph(graph); });
  queue.copy(totals, actual, branches).wait();
  for (unsigned each : actual)
    bench::check("increments of a branch", each, runs * length);
  sycl::free(totals, queue);
}

int main(int argc, char **argv) {
  const unsigned length = bench::size_argument(argc, argv, 100);
  sycl::queue queue{sycl::property::queue::in_order{}};
  unsigned *total = sycl::malloc_device<unsigned>(1, queue);
  bench::check("allocation", total != nullptr, true);
  queue.fill(total, 0u, 1);

  // A kernel adds one only on its own turn, so any reordering leaves the total short.
  const auto submit_chain = [&] {
    for (unsigned turn = 0; turn < length; ++turn)
      queue.single_task([=] { *total += *total % length == turn; });
  };
  auto chain = record(queue, submit_chain);
  unsigned runs = measure("chain_submitted", queue, submit_chain);
  runs += measure("chain_replayed", queue, [&] { queue.ext_oneapi_graph(chain); });
  runs += measure("chain_replayed_and_wait", queue, [&] { queue.ext_oneapi_graph(chain).wait(); });
  unsigned actual = 0;
  queue.copy(total, &actual, 1).wait();
  bench::check("USM increments", actual, runs * length);
  sycl::free(total, queue);

  sycl::buffer<unsigned> sum{sycl::range{1}};
  sycl::host_accessor{sum, sycl::write_only}[0] = 0;
  auto accessors = record(queue, [&] {
    for (unsigned turn = 0; turn < length; ++turn)
      queue.submit([&](sycl::handler &handler) {
        sycl::accessor value{sum, handler, sycl::read_write};
        handler.single_task([=] { value[0] += value[0] % length == turn; });
      });
  });
  runs = measure("accessor_chain_replayed", queue, [&] { queue.ext_oneapi_graph(accessors); });
  bench::check("buffer increments", sycl::host_accessor{sum, sycl::read_only}[0], runs * length);

  measure_branches(length);
}
