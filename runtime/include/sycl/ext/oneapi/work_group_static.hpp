// sycl_ext_oneapi_work_group_static: a variable of which each work-group has its own.
#pragma once

#include <type_traits>

namespace sycl::ext::oneapi::experimental {

/// The device compiler knows this class by its name, and moves each such variable to local memory.
template <typename T> class work_group_static final {
  static_assert(std::is_trivially_default_constructible_v<T> && std::is_trivially_destructible_v<T>,
                "the type of a work_group_static must be trivially constructible and destructible");

public:
  work_group_static() = default;
  work_group_static(const work_group_static &) = delete;
  work_group_static &operator=(const work_group_static &) = delete;

  operator T &() const noexcept { return storage; }
  T *operator&() const noexcept { return __builtin_addressof(storage); }

  template <typename U = T, std::enable_if_t<!std::is_array_v<U>, int> = 0>
  const work_group_static &operator=(const T &value) const noexcept {
    storage = value;
    return *this;
  }

private:
  mutable T storage;
};

} // namespace sycl::ext::oneapi::experimental
