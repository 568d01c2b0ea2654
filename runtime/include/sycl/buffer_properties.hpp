// The properties of buffers, and their default allocator.
#pragma once

#include <sycl/context.hpp>

namespace sycl {
namespace detail {

template <typename Derived, property_id Id>
class mutex_property : public basic_property<Derived, Id> {
public:
  mutex_property(std::mutex &shared) : mutex(&shared) {}
  std::mutex *get_mutex_ptr() const { return mutex; }

  void store(property_values &values) const {
    values.mutex = {mutex, [](void *state) { static_cast<std::mutex *>(state)->lock(); },
                    [](void *state) { static_cast<std::mutex *>(state)->unlock(); }};
  }
  static Derived load(const property_values &values) {
    return Derived(*static_cast<std::mutex *>(values.mutex.state));
  }

private:
  std::mutex *mutex;
};

template <typename Derived, property_id Id>
class context_property : public basic_property<Derived, Id> {
public:
  context_property(context only) : bound(std::move(only)) {}
  context get_context() const { return bound; }

  void store(property_values &values) const {
    values.bound_context = handle<falx_context>::share(impl::of(bound));
  }
  static Derived load(const property_values &values) {
    return Derived(impl::make<context>(values.bound_context.get()));
  }

private:
  context bound;
};

} // namespace detail

namespace property::buffer {
struct use_host_ptr : detail::basic_property<use_host_ptr, detail::property_id::use_host_ptr> {};
struct use_mutex : detail::mutex_property<use_mutex, detail::property_id::use_mutex> {
  using mutex_property::mutex_property;
};
/// Not enforced: SYCL names no error for it, and programs use such buffers in other contexts.
struct context_bound : detail::context_property<context_bound, detail::property_id::context_bound> {
  using context_property::context_property;
};
} // namespace property::buffer

template <typename T, int D, typename A>
struct is_property_of<property::buffer::use_host_ptr, buffer<T, D, A>> : std::true_type {};
template <typename T, int D, typename A>
struct is_property_of<property::buffer::use_mutex, buffer<T, D, A>> : std::true_type {};
template <typename T, int D, typename A>
struct is_property_of<property::buffer::context_bound, buffer<T, D, A>> : std::true_type {};

/// A buffer with this allocator leaves its host memory to the runtime.
template <typename T> class buffer_allocator {
public:
  using value_type = T;

  buffer_allocator() = default;
  template <typename U> buffer_allocator(const buffer_allocator<U> &) noexcept {}

  T *allocate(std::size_t count) {
    if (count > ~std::size_t(0) / sizeof(T))
      throw std::bad_array_new_length();
    return static_cast<T *>(::operator new(count * sizeof(T), std::align_val_t(alignof(T))));
  }
  void deallocate(T *memory, std::size_t) noexcept {
    ::operator delete(const_cast<std::remove_const_t<T> *>(memory), std::align_val_t(alignof(T)));
  }

  template <typename U> bool operator==(const buffer_allocator<U> &) const noexcept { return true; }
  template <typename U> bool operator!=(const buffer_allocator<U> &) const noexcept {
    return false;
  }
};

} // namespace sycl
