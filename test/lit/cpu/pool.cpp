// The thread pool keeps to the cores that it is given, and sleeps when there is no work.
// RUN: %falx -O2 %s -o %t
// RUN: env FALX_DEVICE=cpu %t all && env FALX_DEVICE=cpu %t one
#include "check.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sched.h>
#include <string>
#include <unistd.h>
#include <vector>

std::string first_line(const std::filesystem::path &file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

std::vector<std::filesystem::path> workers() {
  std::vector<std::filesystem::path> found;
  for (const auto &thread : std::filesystem::directory_iterator("/proc/self/task"))
    if (first_line(thread.path() / "comm") == "falx-cpu")
      found.push_back(thread.path());
  return found;
}

/// Whether every worker is asleep, and stays so for a while without running once.
bool stays_asleep() {
  const auto snapshot = [] {
    std::string text;
    for (const auto &thread : workers()) {
      std::ifstream status(thread / "status");
      for (std::string line; std::getline(status, line);)
        if (line.find("State:") == 0 || line.find("ctxt_switches") != std::string::npos)
          text += line;
    }
    return text;
  };
  const std::string before = snapshot();
  usleep(100'000);
  return before.find("(running)") == std::string::npos && before == snapshot();
}

// Long kernels take turns to go through their chunks forwards and backwards.
void every_item_runs_once(sycl::queue &queue) {
  constexpr int rows = 997, columns = 1009, launches = 6;
  std::vector<int> hits(rows * columns);
  for (int launch = 0; launch < launches; ++launch)
    queue.parallel_for(sycl::range(rows, columns),
                       [all = hits.data()](sycl::item<2> it) { ++all[it.get_linear_id()]; });
  queue.wait();
  EXPECT(std::count(hits.begin(), hits.end(), launches) == rows * columns);
}

int main(int, char **arguments) {
  cpu_set_t allowed;
  EXPECT(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
  if (arguments[1] == std::string("one")) {
    CPU_ZERO(&allowed);
    CPU_SET(sched_getcpu(), &allowed);
    EXPECT(sched_setaffinity(0, sizeof allowed, &allowed) == 0);
  }
  sycl::queue queue{sycl::property::queue::in_order()};
  const unsigned cores = queue.get_device().get_info<sycl::info::device::max_compute_units>();
  EXPECT(cores >= 1 && cores <= unsigned(CPU_COUNT(&allowed)));
  EXPECT(workers().empty());

  every_item_runs_once(queue);
  // A busy machine may be slow to let a worker reach its sleep.
  for (int tries = 0; !stays_asleep(); ++tries)
    EXPECT(tries < 300);
  EXPECT(!workers().empty() && workers().size() <= cores);
  for (const auto &thread : workers()) {
    cpu_set_t own;
    EXPECT(sched_getaffinity(std::stoi(thread.filename()), sizeof own, &own) == 0);
    EXPECT(CPU_EQUAL(&own, &allowed));
  }
}
