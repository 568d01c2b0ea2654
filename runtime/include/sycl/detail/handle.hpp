// How public classes hold the runtime's objects.
#pragma once

#include <falx/base.h>
#include <sycl/detail/internal.hpp>
#include <sycl/detail/standard.hpp>

namespace sycl::detail {

/// One reference to a counted object of the runtime, or null.
template <typename Object> class handle {
public:
  handle() = default;
  handle(const handle &other) noexcept : object(other.object) {
    if (object)
      falx_retain(object);
  }
  handle(handle &&other) noexcept : object(std::exchange(other.object, nullptr)) {}
  handle &operator=(handle other) noexcept {
    std::swap(object, other.object);
    return *this;
  }
  ~handle() {
    if (object)
      falx_release(object);
  }

  /// Takes a new reference to a borrowed object.
  static handle share(Object *borrowed) noexcept {
    handle result;
    if ((result.object = borrowed))
      falx_retain(borrowed);
    return result;
  }

  /// Where a C function stores a reference for this empty handle to own.
  Object **out() noexcept { return &object; }
  Object *get() const noexcept { return object; }

private:
  Object *object = nullptr;
};

/// Defined in ext/oneapi/weak_object.hpp.
template <typename A, typename B> bool is_owner_before(const A &a, const B &b) noexcept;

/// Gives a class with common reference semantics its comparisons.
template <typename Derived> struct by_reference {
  friend bool operator==(const Derived &a, const Derived &b) { return impl::of(a) == impl::of(b); }
  friend bool operator!=(const Derived &a, const Derived &b) { return impl::of(a) != impl::of(b); }
  template <typename Other> bool ext_oneapi_owner_before(const Other &other) const noexcept {
    return detail::is_owner_before(static_cast<const Derived &>(*this), other);
  }
};

/// The base of such a class's std::hash.
template <typename T> struct reference_hash {
  std::size_t operator()(const T &wrapper) const noexcept {
    const auto identity = impl::of(wrapper);
    return std::hash<std::remove_const_t<decltype(identity)>>{}(identity);
  }
};

/// Moves `value` to the heap, for the runtime to keep.
template <typename T> falx_owned give(T value) {
  return {new T(std::move(value)), [](void *state) { delete static_cast<T *>(state); }};
}

} // namespace sycl::detail
