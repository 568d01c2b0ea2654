#include "features.hpp"

SYCL_EXTERNAL sycl::ext::oneapi::experimental::device_global<int> counter{100};
constexpr sycl::specialization_id<int> step_id(1);

int sum(sycl::queue &queue, sycl::buffer<int> &data) {
  sycl::buffer<int> total{1};
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor in{data, group, sycl::read_only};
    const sycl::property_list fresh{sycl::property::reduction::initialize_to_identity()};
    group.parallel_for(data.get_range(), sycl::reduction(total, group, sycl::plus<>(), fresh),
                       [=](sycl::id<1> i, auto &partial) { partial += in[i]; });
  });
  return total.get_host_access()[0];
}

void reverse_runs(sycl::queue &queue, sycl::buffer<int> &data) {
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor values{data, group};
    const sycl::local_accessor<int> tile{16, group};
    group.parallel_for(sycl::nd_range<1>(data.size(), 16), [=](sycl::nd_item<1> item) {
      const int own = tile[item.get_local_id(0)] = values[item.get_global_id()];
      sycl::group_barrier(item.get_group());
      values[item.get_global_id()] =
          tile[15 - item.get_local_id(0)] +
          sycl::reduce_over_group(item.get_group(), own, sycl::maximum<>());
    });
  });
}

void count(sycl::queue &queue, int step) {
  queue.submit([&](sycl::handler &group) {
    group.set_specialization_constant<step_id>(step);
    group.single_task([](sycl::kernel_handler given) {
      counter.get() += adjust(given.get_specialization_constant<step_id>());
    });
  });
  queue.wait();
}

void negate_first(sycl::queue &queue, sycl::buffer<int> &data) {
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor values{data, group, sycl::read_write_host_task};
    group.host_task([=] { values[0] = -values[0]; });
  });
}

void need_accelerator(sycl::queue &queue) {
  queue.single_task([]() [[sycl::device_has(sycl::aspect::accelerator)]] {});
}
