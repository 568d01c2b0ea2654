// Conversions between SYCL's objects and those of HIP and CUDA.
#pragma once

#include <falx/native.h>
#include <sycl/queue.hpp>

// As the drivers' own headers name them, so that neither is needed here.
struct ihipEvent_t;
struct ihipStream_t;
struct CUctx_st;
struct CUevent_st;
struct CUstream_st;

namespace sycl {
namespace detail {

/// Has no `type` where the back end has no such object.
template <backend Backend, typename T> struct native_type {};
template <typename T> struct native_is {
  using type = T;
};

template <> struct native_type<backend::ext_oneapi_hip, device> : native_is<int> {};
template <> struct native_type<backend::ext_oneapi_hip, queue> : native_is<ihipStream_t *> {};
template <> struct native_type<backend::ext_oneapi_hip, event> : native_is<ihipEvent_t *> {};

template <> struct native_type<backend::ext_oneapi_cuda, device> : native_is<int> {};
template <> struct native_type<backend::ext_oneapi_cuda, context> : native_is<CUctx_st *> {};
template <> struct native_type<backend::ext_oneapi_cuda, queue> : native_is<CUstream_st *> {};
template <> struct native_type<backend::ext_oneapi_cuda, event> : native_is<CUevent_st *> {};

template <backend Backend, typename T, int D, typename A>
struct native_type<Backend, buffer<T, D, A>>
    : std::conditional<Backend == backend::ext_oneapi_cuda, unsigned long long, void *> {};

inline void check_backend(backend wanted, backend actual) {
  if (wanted != actual)
    raise(errc::backend_mismatch,
          "interop: the object belongs to another back end; check get_backend() first");
}

/// Calls a function of falx/native.h whose last argument receives a handle.
template <typename Native, typename Function, typename... Args>
Native fetch_native(Function fetch, Args... args) {
  void *native = nullptr;
  check(fetch(args..., &native));
  return reinterpret_cast<Native>(native);
}

} // namespace detail

template <backend Backend> class backend_traits {
public:
  template <typename T> using input_type = typename detail::native_type<Backend, T>::type;
  template <typename T> using return_type = input_type<T>;
};

template <backend Backend, typename T>
using backend_input_t = typename backend_traits<Backend>::template input_type<T>;
template <backend Backend, typename T>
using backend_return_t = typename backend_traits<Backend>::template return_type<T>;

template <backend Backend, typename T> backend_return_t<Backend, T> get_native(const T &object) {
  using native = backend_return_t<Backend, T>;
  detail::check_backend(Backend, object.get_backend());
  const auto self = detail::impl::of(object);
  if constexpr (std::is_same_v<T, device>)
    return falx_device_native(self);
  else if constexpr (std::is_same_v<T, context>)
    return detail::fetch_native<native>(falx_device_make_current, *detail::devices_of(self).first);
  else if constexpr (std::is_same_v<T, queue>)
    return detail::fetch_native<native>(falx_queue_native, self);
  else
    return detail::fetch_native<native>(falx_event_native, self);
}

template <backend Backend> device make_device(const backend_input_t<Backend, device> &native) {
  falx_device *found = nullptr;
  detail::check(falx_device_from_native(falx_backend(Backend), native, &found));
  return detail::impl::make<device>(found);
}

template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue> &native, const context &scope,
                 const async_handler &on_error = {}) {
  detail::check_backend(Backend, scope.get_backend());
  detail::handle<falx_queue> made;
  detail::check(falx_queue_from_native(detail::impl::of(scope), native,
                                       detail::to_runtime(on_error), made.out()));
  return detail::impl::make<queue>(std::move(made));
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event> &native, const context &scope) {
  detail::check_backend(Backend, scope.get_backend());
  detail::handle<falx_event> made;
  detail::check(falx_event_from_native(detail::impl::of(scope), native, made.out()));
  return detail::impl::make<event>(std::move(made));
}

} // namespace sycl
