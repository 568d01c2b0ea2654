// Neighbouring sub-groups of 32 go their own ways. On gfx942 two of them share a wave.
// RUN: %falx -O2 --offload-arch=gfx942 %s -o %t && %t
#include "group_checks.hpp"

#include <algorithm>

void check_sub_group(sycl::sub_group g, int &failed) {
  const int own = g.get_group_linear_id(), lane = g.get_local_linear_id();
  const int size = g.get_local_linear_range(), x = 100 * own + lane;
  const auto sum_of_first = [=](int count) { return 100 * own * count + count * (count - 1) / 2; };
  CHECK(sycl::group_broadcast(g, x, (3 + own) % size) == 100 * own + (3 + own) % size);
  CHECK(sycl::select_from_group(g, x, size - 1 - lane) == 100 * own + size - 1 - lane);
  CHECK(sycl::reduce_over_group(g, x, sycl::plus<>()) == sum_of_first(size));
  CHECK(sycl::inclusive_scan_over_group(g, double(x), sycl::plus<>()) == sum_of_first(lane + 1));
  CHECK(sycl::exclusive_scan_over_group(g, x, sycl::plus<>()) == sum_of_first(lane));
  CHECK(sycl::any_of_group(g, x == 101) == (own == 1 && size > 1));
  const auto votes = sycl::ext::oneapi::group_ballot(g, lane == own % size);
  CHECK(votes.count() == 1 && int(votes.find_low()) == own % size);
}

int main() {
  sycl::queue queue;
  const auto sizes = queue.get_device().get_info<sycl::info::device::sub_group_sizes>();
  EXPECT(std::count(sizes.begin(), sizes.end(), 32) == 1);

  test::check_items<32>(queue, {32, 41, 96, 128}, [](sycl::nd_item<1> it, int &failed) {
    const sycl::sub_group g = it.get_sub_group();
    const int self = it.get_local_id(0), size = it.get_local_range(0), own = self / 32;
    CHECK(g.get_max_local_range()[0] == 32 && int(g.get_group_linear_id()) == own);
    CHECK(int(g.get_local_linear_id()) == self % 32);

    // In each turn some waves have both halves, and some only the lower or the upper.
    for (int turn = 0; turn < 3; ++turn)
      if (turn == 2 || own % 2 == turn)
        check_sub_group(g, failed);

    auto &shared = *sycl::ext::oneapi::group_local_memory<int[128]>(it.get_group());
    if (own % 2 == 1) {
      const int mirror = 32 * own + g.get_local_linear_range() - 1 - self % 32;
      shared[self] = self;
      sycl::group_barrier(g);
      CHECK(shared[mirror] == mirror);
    }
    CHECK(sycl::inclusive_scan_over_group(it.get_group(), 1, sycl::plus<>()) == self + 1);
    CHECK(sycl::reduce_over_group(it.get_group(), self, sycl::maximum<>()) == size - 1);
    CHECK(sycl::group_broadcast(it.get_group(), self, size - 1) == size - 1);
  });
}
