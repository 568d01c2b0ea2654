// sycl_ext_oneapi_local_memory: local memory that a kernel declares for itself.
#pragma once

#include <sycl/group_functions.hpp>

#include <new>

namespace sycl {
namespace detail {

template <typename T> struct local_object {
  static_assert(std::is_trivially_destructible_v<T>,
                "an object in group local memory must be trivially destructible");
  T value;
};

/// Distinct for each call in the inlined kernel.
template <typename T> local_object<T> *place_local_object() {
  return static_cast<local_object<T> *>(
      FALX_DEVICE_OR(__falx_static_local_memory(sizeof(T), alignof(T)), nullptr));
}

} // namespace detail

namespace ext::oneapi {

/// Default-initialises the object, which for most types is free.
template <typename T, int Dimensions>
local_ptr<T> group_local_memory_for_overwrite([[maybe_unused]] group<Dimensions> g) {
  auto *const object = sycl::detail::place_local_object<T>();
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (g.leader())
      ::new (object) sycl::detail::local_object<T>;
    sycl::group_barrier(g);
  }
  return __builtin_addressof(object->value);
}

/// Initialises the object from the leader's `args`.
template <typename T, int Dimensions, typename... Args>
local_ptr<T> group_local_memory(group<Dimensions> g, Args &&...args) {
  T *const object = __builtin_addressof(sycl::detail::place_local_object<T>()->value);
  if (g.leader()) {
    if constexpr (std::is_array_v<T> || std::is_aggregate_v<T>)
      ::new (static_cast<void *>(object)) T{std::forward<Args>(args)...};
    else
      ::new (static_cast<void *>(object)) T(std::forward<Args>(args)...);
  }
  sycl::group_barrier(g);
  return object;
}

} // namespace ext::oneapi
} // namespace sycl
