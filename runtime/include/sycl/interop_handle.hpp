// What a host task or a native command can ask about its queue and its accessors.
#pragma once

#include <sycl/backend.hpp>

namespace sycl {

/// Valid until the function that received it returns.
class interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept { return get_device().get_backend(); }

  template <backend Backend, typename T, int D, access_mode Mode, target Target,
            access::placeholder Placeholder>
  backend_return_t<Backend, buffer<T>>
  get_native_mem(const accessor<T, D, Mode, Target, Placeholder> &acc) const {
    static_assert(Target == target::device || Target == target::constant_buffer,
                  "get_native_mem takes an accessor to the device's memory");
    detail::check_backend(Backend, get_backend());
    return detail::fetch_native<backend_return_t<Backend, buffer<T>>>(falx_interop_memory, self,
                                                                      detail::impl::of(acc));
  }

  template <backend Backend> backend_return_t<Backend, queue> get_native_queue() const {
    detail::check_backend(Backend, get_backend());
    return static_cast<backend_return_t<Backend, queue>>(falx_interop_stream(self));
  }

  template <backend Backend> backend_return_t<Backend, device> get_native_device() const {
    return get_native<Backend>(get_device());
  }

  template <backend Backend> backend_return_t<Backend, context> get_native_context() const {
    detail::check_backend(Backend, get_backend());
    return detail::fetch_native<backend_return_t<Backend, context>>(falx_device_make_current,
                                                                    falx_interop_device(self));
  }

private:
  friend detail::impl;
  interop_handle(detail::internal, falx_interop *borrowed) : self(borrowed) {}
  device get_device() const { return detail::impl::make<device>(falx_interop_device(self)); }

  falx_interop *self;
};

} // namespace sycl
