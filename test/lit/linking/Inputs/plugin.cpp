#include <sycl/sycl.hpp>

class append;

static sycl::ext::oneapi::experimental::device_global<int> digit{VALUE};

extern "C" void append_digit(sycl::queue &queue, sycl::buffer<int> &data, bool with_bundle) {
  queue.submit([&](sycl::handler &cgh) {
    if (with_bundle)
      cgh.use_kernel_bundle(
          sycl::get_kernel_bundle<append, sycl::bundle_state::executable>(queue.get_context()));
    sycl::accessor digits(data, cgh);
    cgh.single_task<append>([=] { digits[0] = 10 * digits[0] + digit; });
  });
}
