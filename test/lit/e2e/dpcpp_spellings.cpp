// Spellings that DPC++ accepts, and that programs therefore use.
// RUN: %falx -O2 --offload-arch=gfx942 %s -o %t && %t
#include <sycl/detail/common.hpp>
#include <sycl/half_type.hpp>
#include <sycl/nd_item.hpp>

#include "check.hpp"

#include <sycl/detail/ur.hpp>
#include <sycl/ext/oneapi/experimental/cuda/builtins.hpp>

#include <sstream>
#include <thread>

namespace oneapi = sycl::ext::oneapi;
namespace experimental = oneapi::experimental;

namespace library {
template <typename To, typename From>
std::enable_if_t<sizeof(To) == sizeof(From), To> bit_cast(const From &) {
  return 7;
}
static bool keeps_its_own_bit_cast() { return bit_cast<short>(sycl::half(1)) == 7; }
} // namespace library

constexpr int takes_a_literal_type(sycl::sub_group) { return 0; }

using first_order = decltype(experimental::properties{
    experimental::full_group, experimental::alignment<4>, experimental::contiguous_memory});
using second_order = decltype(experimental::properties{
    experimental::contiguous_memory, experimental::full_group, experimental::alignment<4>});
static_assert(std::is_convertible_v<first_order, second_order> &&
              experimental::is_property_list_v<first_order>);
static_assert(first_order::get_property<experimental::alignment_key>() ==
              experimental::alignment<4>);

// Stored objects have the written order in their mangled names.
static_assert(
    std::is_same_v<decltype(experimental::properties{experimental::host_access_read,
                                                     experimental::device_image_scope}),
                   experimental::properties<
                       experimental::host_access_key::value_t<experimental::host_access_enum::read>,
                       experimental::device_image_scope_key::value_t>>);

static void items_by_reference(sycl::queue &queue, int *out) {
  queue.parallel_for(8, [=](auto &i) { out[i] = 1; }).wait();
  queue.parallel_for(8, [=](sycl::item<1> &i) { out[i] += 2; }).wait();
  queue.parallel_for(8, [=](sycl::id<1> &i) { out[i] += 4; }).wait();
  queue
      .parallel_for(sycl::nd_range<1>(8, 4),
                    [=](sycl::nd_item<1> &i) { out[i.get_global_id()] += 8; })
      .wait();
  EXPECT(out[0] == 15 && out[7] == 15);
}

static void context_deleter() {
  int calls = 0;
  {
    const sycl::context context{sycl::device()};
    sycl::detail::pi::contextSetExtendedDeleter(
        context, [](void *count) { ++*static_cast<int *>(count); }, &calls);
    EXPECT(calls == 0);
  }
  EXPECT(calls == 1);
}

static void vectors(int one) {
  sycl::float4 colour{1.0f};
  colour += {1.0f, 2.0f, 3.0f, 4.0f};
  colour *= {2.0f, 2.0f, 2.0f, 3.0f};
  EXPECT(colour.x() == 4 && colour.w() == 15);
  EXPECT(sycl::vec<float, 1>{one}[0] == 1);
}

static void sub_group_members(sycl::queue &queue, int *out) {
  queue
      .parallel_for(sycl::nd_range<1>(4, 4),
                    [=](sycl::nd_item<1> item) {
                      const sycl::sub_group lanes = item.get_sub_group();
                      const int mine = 10 + item.get_local_id(0) + takes_a_literal_type(lanes);
                      lanes.store(out, lanes.shuffle(mine, 2));
                      lanes.store(out + 4, lanes.shuffle_xor(mine, 1));
                      lanes.store(out + 8, lanes.shuffle_down(mine, 1));
                      lanes.store(out + 12, lanes.shuffle_up(mine, 1));
                      lanes.store(out + 16, lanes.load(out + 4) + 1);
                    })
      .wait();
  EXPECT(out[0] == 12 && out[4] == 11 && out[8] == 11 && out[15] == 12 && out[17] == 11);
}

static void pointers_and_products(sycl::queue &queue, int *out) {
  out[0] = int(0x01ff0203);
  const sycl::ext::intel::device_ptr<int> on_device = out;
  queue
      .single_task([=] {
        const sycl::global_ptr<int> global = on_device;
        const int bytes = experimental::cuda::ldg(global.get());
        on_device[1] = oneapi::dot_acc(bytes, 0x01010101, 100);
        on_device[2] = oneapi::dot_acc(unsigned(bytes), 0x01010101, 100);
        oneapi::atomic_ref<int, oneapi::memory_order::relaxed, oneapi::memory_scope::device,
                           sycl::access::address_space::ext_intel_global_device_space>(out[0])
            .store(5);
      })
      .wait();
  EXPECT(out[0] == 5 && out[1] == 105 && out[2] == 361);
}

static void chosen_group_size(sycl::queue &queue, int *out) {
  const sycl::nd_range<2> shape({6, 100}, experimental::auto_range<2>());
  queue
      .parallel_for(shape,
                    [=](sycl::nd_item<2> item) {
                      if (item.get_global_linear_id() == 599)
                        out[0] = item.get_local_range().size();
                    })
      .wait();
  queue
      .parallel_for(shape,
                    [=](sycl::nd_item<2> item) [[sycl::reqd_work_group_size(3, 4)]] {
                      if (item.get_global_linear_id() == 599)
                        out[1] = item.get_local_range().size();
                    })
      .wait();
  out[2] = 0;
  queue
      .parallel_for(shape, sycl::reduction(out + 2, sycl::plus<>()), [](auto, auto &sum) { ++sum; })
      .wait();
  EXPECT(out[0] == 200 && out[1] == 12 && out[2] == 600);
}

static void devices(const sycl::device &device) {
  std::ostringstream text;
  text << sycl::backend::ext_oneapi_hip << ' ' << sycl::backend::opencl;
  EXPECT(text.str() == "ext_oneapi_hip opencl");
  EXPECT(device.get_backend() != sycl::backend::ext_oneapi_level_zero);
  EXPECT(device.get_info<oneapi::info::device::num_compute_units>() >= 1);
  EXPECT(device.get_info<sycl::info::device::reference_count>() == 1);
  EXPECT(device.get_info<experimental::info::device::max_work_groups<2>>()[1] >= 65535);

  const sycl::device last = sycl::device::get_devices().back();
  experimental::this_thread::set_current_device(last);
  EXPECT(experimental::this_thread::get_current_device() == last);
  std::thread([] {
    EXPECT(experimental::this_thread::get_current_device() == sycl::device());
  }).join();
}

static_assert(sycl::id<2>() == 0 && sycl::id<2>(0, 1) != 0 && 4 == sycl::range<3>(4, 4, 4));

void accessor_from_host_accessor() {
  int value = 3;
  sycl::buffer<int> data(&value, 1);
  const sycl::accessor view = data.get_host_access();
  EXPECT(view[0] == 3);
}

// What a port from CUDA leaves behind when its three dimensions are cut down to one.
void last_dimension_of_one(sycl::queue &queue, int *out) {
  queue
      .parallel_for(sycl::nd_range<1>(24, 8),
                    [=](sycl::nd_item<1> item) {
                      out[item.get_global_id(0)] = 100 * item.get_local_range(2) +
                                                   10 * item.get_group(2) + item.get_local_id(2);
                    })
      .wait();
  for (int id = 0; id < 24; ++id)
    EXPECT(out[id] == 800 + id / 8 * 10 + id % 8);
}

int main(int argc, char **) {
  sycl::queue queue(
      sycl::property_list{oneapi::property::queue::discard_events(),
                          sycl::ext::intel::property::queue::no_immediate_command_list()});
  int *const out = sycl::malloc_shared<int>(32, queue);
  EXPECT(library::keeps_its_own_bit_cast() && sycl::bit_cast<short>(sycl::half(1)) == 0x3c00);
  items_by_reference(queue, out);
  context_deleter();
  vectors(argc);
  sub_group_members(queue, out);
  pointers_and_products(queue, out);
  chosen_group_size(queue, out);
  devices(queue.get_device());
  accessor_from_host_accessor();
  last_dimension_of_one(queue, out);
  sycl::free(out, queue);
}
