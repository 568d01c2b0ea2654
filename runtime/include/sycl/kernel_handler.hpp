// Specialization constants: their declaration, their values in a command group, and their use.
#pragma once

#include <falx/queue.h>
#include <sycl/detail/device_builtins.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/detail/kernel_entry.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl {
namespace detail {

template <auto &Id>
using constant_type = typename std::remove_reference_t<decltype(Id)>::value_type;

/// What is known at compile time about the constant that `Id` declares. This type is its name.
template <auto &Id> struct constant {
  using type = constant_type<Id>;

  static const char *name() { return stable_name<constant>(); }
  static const type &fallback() { return Id.default_value; }

  /// The default goes to the runtime as no value, so that code built ahead of time serves it.
  static falx_constant describe(const type &value) {
    const void *bytes = __builtin_addressof(value);
    const bool is_default = !__builtin_memcmp(bytes, __builtin_addressof(fallback()), sizeof value);
    return {name(), is_default ? nullptr : bytes, sizeof value};
  }
};

/// The constants that one command group has set.
class constant_list {
public:
  constant_list() = default;
  constant_list(const constant_list &) = delete;
  constant_list &operator=(const constant_list &) = delete;
  ~constant_list() {
    if (entries)
      destroy();
  }

  /// Those that differ from their defaults.
  const falx_constant *data() const { return entries; }
  std::size_t size() const { return count; }
  /// Whether any was set, even to its default.
  bool was_set() const { return entries != nullptr; }

  /// Copies the value. A null one restores the default.
  void set(const falx_constant &given) {
    if (count == capacity)
      grow();
    if (falx_constant *earlier = find(given.name)) {
      delete[] static_cast<const char *>(earlier->value);
      *earlier = entries[--count];
    }
    if (!given.value)
      return;
    const void *copy = __builtin_memcpy(new char[given.size], given.value, given.size);
    entries[count++] = {given.name, copy, given.size};
  }

  /// Leaves `value` alone if the constant has its default.
  void get(const char *name, void *value) const {
    if (const falx_constant *found = find(name))
      __builtin_memcpy(value, found->value, found->size);
  }

private:
  falx_constant *find(const char *name) const {
    for (std::size_t i = 0; i < count; ++i)
      if (__builtin_strcmp(entries[i].name, name) == 0)
        return entries + i;
    return nullptr;
  }

  void grow() {
    const std::size_t larger = 2 * capacity + 4;
    auto *moved = new falx_constant[larger];
    for (std::size_t i = 0; i < count; ++i)
      moved[i] = entries[i];
    delete[] std::exchange(entries, moved);
    capacity = larger;
  }

  [[gnu::noinline]] void destroy() {
    for (std::size_t i = 0; i < count; ++i)
      delete[] static_cast<const char *>(entries[i].value);
    delete[] entries;
  }

  falx_constant *entries = nullptr;
  std::size_t count = 0;
  std::size_t capacity = 0;
};

} // namespace detail

template <typename T> class specialization_id {
public:
  using value_type = T;

  template <typename... Args, std::enable_if_t<std::is_constructible_v<T, Args...>, int> = 0>
  explicit constexpr specialization_id(Args &&...args)
      : default_value(static_cast<Args &&>(args)...) {}

  specialization_id(const specialization_id &) = delete;
  specialization_id(specialization_id &&) = delete;
  specialization_id &operator=(const specialization_id &) = delete;
  specialization_id &operator=(specialization_id &&) = delete;

private:
  template <auto &> friend struct detail::constant;

  T default_value;
};

class kernel_handler {
public:
  template <auto &SpecName> detail::constant_type<SpecName> get_specialization_constant() const {
    using constant = detail::constant<SpecName>;
    auto value = constant::fallback();
#ifdef __SYCL_DEVICE_ONLY__
    detail::__falx_specialization_constant(constant::name(), __builtin_addressof(value),
                                           __builtin_addressof(constant::fallback()), sizeof value);
#endif
    return value;
  }

private:
  friend detail::impl;
  explicit constexpr kernel_handler(detail::internal) {}
};

} // namespace sycl
