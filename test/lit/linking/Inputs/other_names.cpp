#include "names.hpp"

constexpr sycl::specialization_id<int> setting(2);
namespace {
class hidden;
} // namespace

static void store(sycl::queue &queue, int *out) {
  queue.single_task([=] { *out = 2; }).wait();
}

void other::store_privately(sycl::queue &queue, int *out) { store(queue, out); }

void other::call_shared(sycl::queue &queue, int *out) {
  *out = 0;
  store_shared(queue, out);
  queue.single_task<declared_here>([=] { ++*out; }).wait();
}

void other::read_setting(sycl::queue &queue, int *out,
                         const sycl::kernel_bundle<sycl::bundle_state::executable> &bundle) {
  queue.submit([&](sycl::handler &cgh) {
    cgh.use_kernel_bundle(bundle);
    cgh.single_task<hidden>(
        [=](sycl::kernel_handler given) { *out = given.get_specialization_constant<setting>(); });
  });
  queue.wait();
}

sycl::kernel_id other::id_of_declared() { return sycl::get_kernel_id<declared_here>(); }
sycl::kernel_id other::id_of_hidden() { return sycl::get_kernel_id<hidden>(); }

void contest(sycl::queue &queue, int *out) {
  queue.single_task<contested>([=] { *out = 6; });
}
