// A native command may call exit, as programs do when a driver call fails. This one has been parked.
// RUN: %falx %s -o %t
// RUN: env FALX_DEVICE=hip FALX_HIP_LIBRARY=%falx_build/unittests/lib/libfake-hip6.so \
// RUN:   FAKE_HIP_GPUS=gfx942 timeout 60 %t
#include <sycl/sycl.hpp>

#include <cstdlib>
#include <future>

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  std::promise<void> submitted;
  queue.submit(
      [&](sycl::handler &group) { group.host_task([&] { submitted.get_future().wait(); }); });
  queue.submit([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command([](sycl::interop_handle) { std::exit(0); });
  });
  submitted.set_value();
  queue.wait();
  return 1;
}
