// device_global: one copy for each device and context, shared by every file, image and copy.
// RUN: %falx -O1 --offload-arch=gfx942,gfx1100,sm_90 --falx-save-images=%t.images %s \
// RUN:   %S/Inputs/other_globals.cpp -o %t && %t
// RUN: llvm-objdump -d %t.images/device_global.gfx942.hsaco \
// RUN:   | FileCheck %s --implicit-check-not=flat_load --implicit-check-not=scratch_
// CHECK: global_atomic_add
#include "Inputs/globals.hpp"
#include "check.hpp"

#include <array>

#if SYCL_EXT_ONEAPI_DEVICE_GLOBAL != 1
#error the feature macro is missing
#endif

struct alignas(512) settings {
  float scale;
  int *target;
};

SYCL_EXTERNAL oneapi::device_global<int> total;
static oneapi::device_global<int> own{1};
oneapi::device_global<settings, decltype(oneapi::properties(oneapi::device_image_scope))> options;
oneapi::device_global<settings *> chosen;
oneapi::device_global<const int[2][3]> table{1, 2, 3, 4, 5, 6};
const oneapi::device_global<char> letter{'a'};
oneapi::device_global<short[5], decltype(oneapi::properties{oneapi::host_access_read_write})> spare;
constexpr sycl::specialization_id<int> step(1);

static_assert(options.has_property<oneapi::device_image_scope_key>() &&
              !total.has_property<oneapi::host_access_key>() &&
              spare.get_property<oneapi::host_access_key>().value ==
                  oneapi::host_access_enum::read_write);

template <typename Global> static auto value_of(sycl::queue &queue, const Global &variable) {
  std::remove_const_t<typename Global::element_type> value;
  queue.copy(variable, &value).wait();
  return value;
}

static void count(sycl::queue &queue, int amount) {
  queue.submit([&](sycl::handler &cgh) {
    cgh.set_specialization_constant<step>(amount);
    cgh.parallel_for(100, [](sycl::id<1>, sycl::kernel_handler given) {
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(total) +=
          given.get_specialization_constant<step>();
    });
  });
}

static void test_sharing(sycl::queue &queue) {
  count(queue, 1);
  count(queue, 2);
  EXPECT(value_of(queue, total) == 300);
  run_in_other_file(queue);
  queue.single_task([] { everywhere = 10 * everywhere + own + take_other_own(); });
  EXPECT(value_of(queue, total) == 320 && value_of(queue, everywhere) == 72);
  EXPECT(value_of(queue, own) == 1);

  sycl::queue same(queue.get_device()), apart(sycl::context(queue.get_device()), queue.get_device(),
                                              sycl::property::queue::in_order());
  count(apart, 1);
  EXPECT(value_of(apart, total) == 100 && value_of(same, total) == 320);
}

static void test_access(sycl::queue &queue) {
  int *out = sycl::malloc_device<int>(6, queue);
  const settings given = {0.5f, out};
  queue.memcpy(options, &given);
  queue.single_task([] { chosen = options.get_multi_ptr<sycl::access::decorated::no>().get(); });
  queue.parallel_for(sycl::nd_range<1>(6, 3), [odd = char(2)](sycl::nd_item<1> item) {
    const int value = table[item.get_group(0)][item.get_local_id(0)];
    sycl::group_barrier(item.get_group());
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(chosen.get()) % 512 == 0;
    options.get().target[item.get_global_id(0)] =
        int(options.get().scale * odd) * value + (letter - 'a') + !is_aligned;
  });
  std::array<int, 6> seen;
  queue.copy(out, seen.data(), 6).wait();
  EXPECT(seen == std::array{1, 2, 3, 4, 5, 6});
  sycl::free(out, queue);
}

/// No kernel uses this variable.
static void test_copies(sycl::queue &queue) {
  const short given[] = {7, 8, 9};
  std::array<short, 5> seen;
  const sycl::event written = queue.copy(given, spare, 2, 1);
  queue.memcpy(spare, given + 2, 2, 8, written);
  queue.submit([&](sycl::handler &cgh) { cgh.copy(spare, seen.data()); }).wait();
  EXPECT(seen == std::array<short, 5>{0, 7, 8, 0, 9});
  queue.memcpy(seen.data(), spare, 2, 4).wait();
  EXPECT(seen[0] == 8);
  EXPECT(test::throws(sycl::errc::invalid, [&] { queue.copy(given, spare, 3, 3); }));
  EXPECT(test::throws(sycl::errc::invalid, [&] { queue.memcpy(seen.data(), spare, 2, -1); }));
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  test_sharing(queue);
  test_access(queue);
  test_copies(queue);
}
