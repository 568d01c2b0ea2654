// What accessors tell a kernel about themselves, their iterators, and what they cost a launch.
// RUN: %falx --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

#include <numeric>

using namespace sycl;

static_assert(!std::is_same_v<accessor<int>::iterator, local_accessor<int>::iterator>);
static_assert(std::is_same_v<host_accessor<int>::iterator, int *>);

void expect_placeholders_and_iterators(queue &work) {
  int values[5] = {1, 2, 4, 8, 16}, seen[4] = {};
  {
    buffer input(values, range(5)), output(seen, range(4));
    const accessor middle(input, range(3), id(1), read_only);
    work.submit([&](handler &group) {
      group.require(middle);
      const accessor out(output, group);
      const local_accessor<int, 2> tile({2, 3}, group);
      group.parallel_for(nd_range<1>(1, 1), [=](nd_item<1>) {
        std::iota(tile.begin(), tile.end(), 0);
        out[0] = middle.is_placeholder();
        out[1] = out.is_placeholder();
        out[2] = std::accumulate(middle.rbegin(), middle.rend(), 0);
        out[3] = tile[1][1];
      });
    });
  }
  EXPECT(seen[0] == 1 && seen[1] == 0 && seen[2] == 14 && seen[3] == 4);
}

void expect_unused_local_memory_is_free(queue &work) {
  const std::size_t limit = work.get_device().get_info<info::device::local_mem_size>();
  int *ran = malloc_host<int>(1, work);
  *ran = 0;
  work.submit([&](handler &group) {
    const local_accessor<char> unused(limit + 1, group);
    group.single_task([=] { *ran = 1; });
  });
  work.wait();
  EXPECT(*ran == 1);
  free(ran, work);
}

int main() {
  queue work;
  expect_placeholders_and_iterators(work);
  expect_unused_local_memory_is_free(work);
}
