// sycl_ext_oneapi_current_device: a device for each host thread, as CUDA and HIP have.
#pragma once

#include <sycl/detail/device_builtins.hpp>
#include <sycl/device.hpp>

namespace sycl {
namespace detail {

/// Null until the thread sets or asks for it. All of a program's libraries share it.
[[gnu::visibility("default")]] inline falx_device *&current_device() {
  static FALX_DEVICE_OR(, thread_local) falx_device *current = nullptr;
  return current;
}

} // namespace detail

namespace ext::oneapi::experimental::this_thread {

inline void set_current_device(device chosen) {
  sycl::detail::current_device() = sycl::detail::impl::of(chosen);
}

inline device get_current_device() {
  if (!sycl::detail::current_device())
    set_current_device(device());
  return sycl::detail::impl::make<device>(sycl::detail::current_device());
}

} // namespace ext::oneapi::experimental::this_thread
} // namespace sycl
