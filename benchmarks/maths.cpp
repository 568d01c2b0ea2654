// The throughput of maths functions in float, double and half. argv[1] is the number of work-items,
// each of which sums a function over 128 points.
#include <sycl/sycl.hpp>

#include <utility>

#define MATHS sycl
#define DEVICE
#define ANYWHERE
#include "maths.hpp"

struct Machine {
  static constexpr std::size_t group = 256;

  // Returns the best time, and what `sum` gave for `item`.
  template <typename Sum> std::pair<double, double> run(Sum sum, int item) {
    double *out = sycl::malloc_device<double>(items, queue), result = 0;
    const double seconds = bench::best_seconds([&] {
      queue
          .parallel_for(sycl::nd_range<1>(items, group),
                        [=](sycl::nd_item<1> it) {
                          const int i = it.get_global_id(0);
                          out[i] = sum(i);
                        })
          .wait();
    });
    queue.copy(out + item, &result, 1).wait();
    sycl::free(out, queue);
    return {seconds, result};
  }

  std::size_t items;
  sycl::queue queue{sycl::property::queue::in_order()};
};

int main(int argc, char **argv) {
  Machine machine{bench::round_up(bench::size_argument(argc, argv, 1 << 15), Machine::group)};
  measure_all<float>(machine);
  measure_all<double>(machine);
  measure_common<sycl::half>(machine);
}
