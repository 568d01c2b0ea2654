// A kernel's clocks advance, and a read stays on its side of a barrier.
// RUN: %falx -O2 --offload-arch=gfx942 %s -o %t && %t
#include "group_checks.hpp"

#include <algorithm>

namespace syclex = sycl::ext::oneapi::experimental;
using syclex::clock_scope;

template <clock_scope Scope> bool advances() {
  const std::uint64_t start = syclex::clock<Scope>();
  for (int tries = 0; tries < 1'000'000; ++tries)
    if (const std::uint64_t now = syclex::clock<Scope>(); now != start)
      return now > start;
  return false;
}

int main() {
  sycl::queue queue;
  const auto listed = queue.get_device().get_info<sycl::info::device::aspects>();
  for (const sycl::aspect each :
       {sycl::aspect::ext_oneapi_clock_sub_group, sycl::aspect::ext_oneapi_clock_work_group,
        sycl::aspect::ext_oneapi_clock_device})
    EXPECT(queue.get_device().has(each) && std::count(listed.begin(), listed.end(), each) == 1);

  test::check_items<32>(queue, {70}, [](sycl::nd_item<1> it, int &failed) {
    CHECK(advances<clock_scope::sub_group>() && advances<clock_scope::device>());
    const std::uint64_t last_before = sycl::reduce_over_group(
        it.get_group(), syclex::clock<clock_scope::work_group>(), sycl::maximum<>());
    CHECK(syclex::clock<clock_scope::work_group>() >= last_before);
  });
}
