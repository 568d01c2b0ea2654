#pragma once

#include <sycl/sycl.hpp>

class contested;
class declared_here;
class shared;

inline void store_shared(sycl::queue &queue, int *out) {
  queue.single_task<shared>([=] { *out = 3; }).wait();
}

namespace other {
void store_privately(sycl::queue &queue, int *out);
void call_shared(sycl::queue &queue, int *out);
void read_setting(sycl::queue &queue, int *out,
                  const sycl::kernel_bundle<sycl::bundle_state::executable> &bundle);
sycl::kernel_id id_of_declared();
sycl::kernel_id id_of_hidden();
} // namespace other
