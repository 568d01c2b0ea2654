// sycl_ext_oneapi_kernel_properties, and attributes whose arguments are local constants.
// RUN: %falx -O1 %s -o %t && %t
#include "check.hpp"

#include <algorithm>

namespace oneapi = sycl::ext::oneapi::experimental;
using sycl::errc;

struct with_own {
  void operator()(sycl::nd_item<2>) const {}
  auto get(oneapi::properties_tag) const {
    return oneapi::properties{oneapi::work_group_size<2, 4>};
  }
};

/// Both passes must capture the same, though only the attribute names `width`.
template <int... Sizes> auto with_attributes(unsigned *out) {
  constexpr int width = (Sizes * ...);
  return [=](auto item)
             [[sycl::reqd_sub_group_size((width)), sycl::reqd_work_group_size(Sizes...)]] {
               *out = item.get_sub_group().get_max_local_range()[0];
             };
}

static_assert(oneapi::work_group_size<2, 4>[1] == 4 && oneapi::sub_group_size<8>.value == 8);
static_assert(oneapi::device_has<sycl::aspect::fp64>.value[0] == sycl::aspect::fp64);

int main() {
  sycl::queue queue;
  unsigned *out = sycl::malloc_shared<unsigned>(1, queue);
  const sycl::nd_range<1> row(32, 32);
  const auto measure = [out](sycl::nd_item<1> item) {
    *out = item.get_sub_group().get_max_local_range()[0];
  };
  const auto sizes = queue.get_device().get_info<sycl::info::device::sub_group_sizes>();

  if (std::count(sizes.begin(), sizes.end(), 32)) {
    queue.parallel_for(row, oneapi::properties{oneapi::sub_group_size<32>}, measure).wait();
    EXPECT(std::exchange(*out, 0) == 32);
    queue.parallel_for(row, with_attributes<32>(out)).wait();
    EXPECT(std::exchange(*out, 0) == 32);
    constexpr int width = 32;
    const auto store = [out](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(width)]] { *out = 1; };
    static_assert(sizeof store == sizeof out);
    queue.parallel_for(row, store).wait();
  }
  EXPECT(test::throws(errc::kernel_not_supported, [&] {
    oneapi::nd_launch(
        queue, oneapi::launch_config(row, oneapi::properties{oneapi::sub_group_size<3>}), measure);
  }));
  EXPECT(test::throws(errc::kernel_not_supported, [&] {
    queue.single_task(oneapi::properties{oneapi::device_has<sycl::aspect::image>}, [] {});
  }));

  queue.parallel_for(sycl::nd_range<2>({4, 4}, {2, 4}), with_own()).wait();
  EXPECT(test::throws(errc::nd_range,
                      [&] { queue.parallel_for(sycl::nd_range<2>({4, 4}, {4, 2}), with_own()); }));

  const auto count = [&](std::size_t group) {
    *out = 0;
    queue
        .parallel_for<class counting>(
            sycl::nd_range<1>(32, group), oneapi::properties{oneapi::max_work_group_size<8>},
            sycl::reduction(out, sycl::plus<>()), [](auto, auto &sum) { sum += 1; })
        .wait();
  };
  count(8);
  EXPECT(*out == 32 && test::throws(errc::nd_range, [&] { count(16); }));

  // A kernel without a name answers to the type of its function object.
  const auto local = [] {};
  queue.single_task(local).wait();
  EXPECT(sycl::get_kernel_id<with_own>() != sycl::get_kernel_id<std::decay_t<decltype(local)>>());
  sycl::free(out, queue);
}
