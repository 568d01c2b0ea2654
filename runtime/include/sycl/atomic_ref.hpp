// Atomic access to ordinary objects, and fences.
#pragma once

#include <sycl/detail/atomic_operations.hpp>

#include <cstddef>

namespace sycl {

inline void atomic_fence(memory_order order, memory_scope scope) { detail::fence(order, scope); }

/// One template serves integers, floating-point numbers and pointers. An operation that T does not
/// have is a compile error.
template <typename T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref {
  static constexpr bool is_number = std::is_arithmetic_v<T> || detail::is_floating_v<T>;
  static_assert((is_number || std::is_pointer_v<T>) && sizeof(T) >= 2 && sizeof(T) <= 8,
                "atomic_ref needs a pointer, or a number of 16, 32 or 64 bits");
  static_assert(DefaultOrder != memory_order::acquire && DefaultOrder != memory_order::release,
                "the default order of an atomic_ref must be relaxed, acq_rel or seq_cst");
  static_assert(AddressSpace != access::address_space::private_space &&
                    AddressSpace != access::address_space::constant_space,
                "the address space of an atomic_ref must be global, local or generic");

  using operations = detail::atomic_operations<T>;

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;

  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = detail::read_part(DefaultOrder);
  static constexpr memory_order default_write_order = detail::write_part(DefaultOrder);
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T &referent) noexcept : object(&referent) {}
  atomic_ref(const atomic_ref &) noexcept = default;
  atomic_ref &operator=(const atomic_ref &) = delete;

  bool is_lock_free() const noexcept { return true; }

  void store(T operand, memory_order order = default_write_order,
             memory_scope scope = DefaultScope) const noexcept {
    operations::store(object, operand, order, scope);
  }
  T load(memory_order order = default_read_order,
         memory_scope scope = DefaultScope) const noexcept {
    return operations::load(object, order, scope);
  }
  T exchange(T operand, memory_order order = DefaultOrder,
             memory_scope scope = DefaultScope) const noexcept {
    return operations::exchange(object, operand, order, scope);
  }

  bool compare_exchange_strong(T &expected, T desired, memory_order order = DefaultOrder,
                               memory_scope scope = DefaultScope) const noexcept {
    return operations::compare_exchange(object, expected, desired, order, scope);
  }
  bool compare_exchange_strong(T &expected, T desired, memory_order success, memory_order failure,
                               memory_scope scope = DefaultScope) const noexcept {
    return compare_exchange_strong(expected, desired, detail::joined(success, failure), scope);
  }
  bool compare_exchange_weak(T &expected, T desired, memory_order order = DefaultOrder,
                             memory_scope scope = DefaultScope) const noexcept {
    return compare_exchange_strong(expected, desired, order, scope);
  }
  bool compare_exchange_weak(T &expected, T desired, memory_order success, memory_order failure,
                             memory_scope scope = DefaultScope) const noexcept {
    return compare_exchange_strong(expected, desired, success, failure, scope);
  }

  T fetch_add(difference_type operand, memory_order order = DefaultOrder,
              memory_scope scope = DefaultScope) const noexcept {
    return operations::add(object, operand, order, scope);
  }
  T fetch_sub(difference_type operand, memory_order order = DefaultOrder,
              memory_scope scope = DefaultScope) const noexcept {
    return operations::add(object, detail::negated(operand), order, scope);
  }
  T fetch_min(T operand, memory_order order = DefaultOrder,
              memory_scope scope = DefaultScope) const noexcept {
    static_assert(is_number, "fetch_min needs an atomic_ref to a number");
    return operations::min(object, operand, order, scope);
  }
  T fetch_max(T operand, memory_order order = DefaultOrder,
              memory_scope scope = DefaultScope) const noexcept {
    static_assert(is_number, "fetch_max needs an atomic_ref to a number");
    return operations::max(object, operand, order, scope);
  }
  T fetch_and(T operand, memory_order order = DefaultOrder,
              memory_scope scope = DefaultScope) const noexcept {
    static_assert(std::is_integral_v<T>, "fetch_and needs an atomic_ref to an integer");
    return operations::bit_and(object, operand, order, scope);
  }
  T fetch_or(T operand, memory_order order = DefaultOrder,
             memory_scope scope = DefaultScope) const noexcept {
    static_assert(std::is_integral_v<T>, "fetch_or needs an atomic_ref to an integer");
    return operations::bit_or(object, operand, order, scope);
  }
  T fetch_xor(T operand, memory_order order = DefaultOrder,
              memory_scope scope = DefaultScope) const noexcept {
    static_assert(std::is_integral_v<T>, "fetch_xor needs an atomic_ref to an integer");
    return operations::bit_xor(object, operand, order, scope);
  }

  operator T() const noexcept { return load(); }
  T operator=(T desired) const noexcept {
    store(desired);
    return desired;
  }

  T operator+=(difference_type operand) const noexcept { return sum(fetch_add(operand), operand); }
  T operator-=(difference_type operand) const noexcept { return *this += detail::negated(operand); }
  T operator++() const noexcept { return *this += 1; }
  T operator--() const noexcept { return *this -= 1; }
  T operator++(int) const noexcept { return fetch_add(1); }
  T operator--(int) const noexcept { return fetch_sub(1); }
  T operator&=(T operand) const noexcept { return fetch_and(operand) & operand; }
  T operator|=(T operand) const noexcept { return fetch_or(operand) | operand; }
  T operator^=(T operand) const noexcept { return fetch_xor(operand) ^ operand; }

private:
  /// Signed integers wrap, as they do in memory.
  static T sum(T old, difference_type operand) {
    if constexpr (std::is_integral_v<T>)
      return T(std::make_unsigned_t<T>(old) + std::make_unsigned_t<T>(operand));
    else
      return old + operand;
  }

  T *object;
};

// Where DPC++ had them before SYCL 2020.
namespace ext::oneapi {
using sycl::atomic_fence;
using sycl::atomic_ref;
using sycl::memory_order;
using sycl::memory_scope;
} // namespace ext::oneapi

} // namespace sycl
