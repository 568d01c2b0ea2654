// Weak objects keep nothing alive, give back the object that they were made from, and have an order.
// RUN: %falx %s -o %t && %t
#include "check.hpp"

#include <set>
#include <thread>

using sycl::ext::oneapi::owner_less;
using sycl::ext::oneapi::weak_object;

template <typename Make> void check_life(Make make) {
  using object = decltype(make());
  weak_object<object> weak;
  EXPECT(weak.expired() && !weak.try_lock());
  std::set<weak_object<object>, owner_less<object>> seen;
  {
    const object first = make(), second = make();
    weak = first;
    EXPECT(!weak.expired() && weak.lock() == first && *weak.try_lock() != second);
    EXPECT(!weak.owner_before(first) && !first.ext_oneapi_owner_before(weak));
    EXPECT(first.ext_oneapi_owner_before(second) != second.ext_oneapi_owner_before(first));
    EXPECT(weak.owner_before(second) == first.ext_oneapi_owner_before(second));
    seen = {first, second, weak};
    EXPECT(seen.size() == 2 && seen.count(second) == 1);
  }
  EXPECT(weak.expired() && test::throws(sycl::errc::invalid, [&] { weak.lock(); }));
  // A new object may have the address of an old one.
  EXPECT(seen.count(weak) == 1 && seen.count(make()) == 0);
  weak_object<object> other;
  other.swap(weak);
  EXPECT(seen.count(other) == 1 && seen.count(weak) == 0);
}

class increment;

int main() {
  sycl::queue queue;
  sycl::buffer<int> data(4);
  check_life([] { return sycl::queue(); });
  check_life([] { return sycl::context(); });
  check_life([] { return sycl::event(); });
  check_life([] { return sycl::buffer<int, 2>({2, 3}); });
  check_life([&] { return sycl::accessor(data); });
  check_life([&] { return sycl::host_accessor(data, sycl::read_only); });
  check_life(
      [] { return sycl::unsampled_image<1>(sycl::image_format::r8g8b8a8_unorm, sycl::range(4)); });
  EXPECT(weak_object(queue.get_device()).lock() == queue.get_device());

  // Neither the host accessor's hold on the buffer nor the write back waits for a weak object.
  int value = 0;
  weak_object<sycl::buffer<int>> weak_buffer;
  weak_object<sycl::host_accessor<int>> weak_view;
  {
    sycl::buffer<int> wrapped(&value, 1);
    weak_buffer = wrapped;
    {
      const sycl::host_accessor<int> view(wrapped);
      weak_view = view;
      weak_view.lock()[0] = 4;
    }
    sycl::buffer<int> locked = weak_buffer.lock();
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor number(locked, group);
      group.single_task<increment>([=] { ++number[0]; });
    });
  }
  EXPECT(value == 5 && weak_buffer.expired() && weak_view.expired());

  weak_object<sycl::kernel> weak_kernel;
  {
    const auto bundle =
        sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context());
    weak_kernel = bundle.get_kernel<increment>();
    EXPECT(weak_kernel.lock().get_kernel_bundle() == weak_object(bundle).lock());
    EXPECT(!bundle.ext_oneapi_owner_before(bundle));
    EXPECT(!weak_kernel.lock().ext_oneapi_owner_before(weak_kernel));
  }
  EXPECT(weak_kernel.expired());

  // One thread locks while another lets go.
  for (int round = 0; round < 200; ++round) {
    std::optional<sycl::buffer<int>> owner(std::in_place, 3);
    std::thread user([weak = weak_object(*owner)] {
      for (int tries = 0; tries < 1000; ++tries)
        if (const auto locked = weak.try_lock())
          EXPECT(locked->size() == 3 && !weak.expired());
    });
    std::this_thread::yield();
    owner.reset();
    user.join();
  }
}
