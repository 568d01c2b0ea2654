// Group functions and algorithms over parts of a sub-group, in control flow that only those reach.
// The CPU runs vector code at -O2, and scalar code when it checks.
// RUN: %falx -O2 --offload-arch=gfx942 %s -o %t && %t
// RUN: %falx -O2 --falx-check %s -o %t.checked && %t.checked
#include "group_checks.hpp"

namespace syclex = sycl::ext::oneapi::experimental;
using sycl::sub_group;

static_assert(sycl::is_group_v<syclex::ballot_group<sub_group>> &&
              syclex::is_user_constructed_group_v<syclex::fixed_size_group<4>> &&
              !syclex::is_user_constructed_group_v<sub_group> &&
              syclex::is_fixed_topology_group_v<sycl::group<2>> &&
              !syclex::is_fixed_topology_group_v<syclex::opportunistic_group>);

/// The lanes that a group should have, found without any collective.
struct expected {
  template <typename IsMember> expected(sub_group whole, IsMember is_member) {
    for (int lane = 0; lane < int(whole.get_local_linear_range()); ++lane)
      if (is_member(lane)) {
        if (lane < int(whole.get_local_linear_id())) {
          ++rank;
          sum_below += lane;
          previous = lane;
        }
        first = size++ == 0 ? lane : first;
        last = lane;
        sum += lane;
      }
  }
  int size = 0, rank = 0, sum = 0, sum_below = 0, first = 0, previous = 0, last = 0;
};

template <typename Group> void check_members(Group g, expected want, int lane, int &failed) {
  CHECK(int(g.get_local_linear_range()) == want.size && int(g.get_local_linear_id()) == want.rank);
  CHECK(sycl::reduce_over_group(g, lane, sycl::plus<>()) == want.sum);
}

template <typename Group> void check_algorithms(Group g, expected want, int lane, int &failed) {
  check_members(g, want, lane, failed);
  CHECK(g.leader() == (lane == want.first) && sycl::group_broadcast(g, lane) == want.first);
  CHECK(sycl::select_from_group(g, double(lane), want.size - 1) == want.last);
  const int shifted = sycl::shift_group_right(g, lane);
  CHECK(g.leader() || shifted == want.previous);
  CHECK(sycl::exclusive_scan_over_group(g, lane, sycl::plus<>()) == want.sum_below);
  // This operation is not commutative.
  CHECK(sycl::inclusive_scan_over_group(g, lane, [](int a, int) { return a; }) == want.first);
  CHECK(sycl::any_of_group(g, lane == want.last));
  CHECK(sycl::all_of_group(g, lane >= want.first && lane <= want.last));
}

void partitions(sycl::nd_item<1> it, int &failed) {
  const sub_group whole = it.get_sub_group();
  const int lane = whole.get_local_linear_id();
  const auto is_third = [](int each) { return each % 3 == 1; };
  const auto on_my_side = [=](int each) { return is_third(each) == is_third(lane); };

  const auto side = syclex::get_ballot_group(whole, is_third(lane));
  CHECK(side.get_group_linear_id() == is_third(lane) && side.get_group_linear_range() == 2);
  // First both sides at once, and then one alone.
  for (int turn = 0; turn < 1 + is_third(lane); ++turn)
    check_algorithms(side, {whole, on_my_side}, lane, failed);

  const auto outer = syclex::binary_partition(whole, is_third(lane));
  if (!is_third(lane))
    check_members(syclex::binary_partition(outer, lane % 2),
                  {whole, [=](int each) { return on_my_side(each) && each % 2 == lane % 2; }}, lane,
                  failed);

  const auto four = syclex::get_fixed_size_group<4>(whole);
  CHECK(int(four.get_group_linear_id()) == lane / 4);
  CHECK(four.get_group_linear_range() == whole.get_local_linear_range() / 4);
  if (lane / 4 != 1) {
    check_algorithms(four, {whole, [=](int each) { return each / 4 == lane / 4; }}, lane, failed);
    CHECK(sycl::permute_group_by_xor(four, lane, 3) == (lane ^ 3));
    const auto pair = syclex::chunked_partition<2>(four);
    const syclex::fragment<syclex::chunk<4, sub_group>> same = pair;
    CHECK(int(same.get_group_linear_id()) == lane / 2 % 2 && same.get_group_linear_range() == 2);
    check_members(same, {whole, [=](int each) { return each / 2 == lane / 2; }}, lane, failed);

    auto &shared = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[128]>(it.get_group());
    int *const own = &shared[it.get_local_id(0) / 4 * 4];
    own[lane % 4] = lane % 4 + 1;
    sycl::joint_inclusive_scan(four, own, own + 4, own, sycl::plus<>());
    CHECK(sycl::joint_reduce(four, own, own + 4, sycl::plus<>()) == 1 + 3 + 6 + 10);
  }

  // The whole sub-group and the work-group go on in order, whoever got here first.
  CHECK(sycl::exclusive_scan_over_group(whole, 1, sycl::plus<>()) == lane);
  if (is_third(lane))
    sycl::group_barrier(side);
  CHECK(sycl::exclusive_scan_over_group(it.get_group(), 1U, sycl::plus<>()) == it.get_local_id(0));
}

void tangles(sycl::nd_item<1> it, int &failed) {
  const sub_group whole = it.get_sub_group();
  const int lane = whole.get_local_linear_id();
  const auto check_tangle = [&](auto is_member) {
    check_members(syclex::entangle(whole), {whole, is_member}, lane, failed);
  };
  if (lane == 2)
    return;
  // Lanes come by two edges, of which the second has a collective of its own.
  if (lane % 4 == 0 || sycl::group_broadcast(syclex::get_tangle_group(whole), lane) == lane)
    check_tangle([](int each) { return each % 4 == 0 || each == 1; });

  for (int turn = 0; turn < lane % 5; ++turn) {
    check_tangle([=](int each) { return each != 2 && turn < each % 5; });
    if ((lane + turn) % 2)
      continue;
    check_tangle([=](int each) { return each != 2 && turn < each % 5 && (each + turn) % 2 == 0; });
  }
  check_tangle([](int each) { return each != 2; });

  // A device may split these as it likes.
  if (lane % 2) {
    const syclex::opportunistic_group some = syclex::this_kernel::get_opportunistic_group();
    CHECK(sycl::reduce_over_group(some, lane % 2, sycl::plus<>()) ==
          int(some.get_local_range()[0]));
    CHECK(sycl::exclusive_scan_over_group(some, 1U, sycl::plus<>()) == some.get_local_linear_id());
  }
}

int main() {
  sycl::queue queue;
  for (const sycl::aspect each :
       {sycl::aspect::ext_oneapi_fragment, sycl::aspect::ext_oneapi_tangle,
        sycl::aspect::ext_oneapi_fixed_size_group})
    EXPECT(queue.get_device().has(each));

  const auto both = [](sycl::nd_item<1> it, int &failed) {
    partitions(it, failed);
    tangles(it, failed);
  };
  test::check_items<32>(queue, {4, 64, 76}, both);
  test::check_items<64>(queue, {76}, both);
}
