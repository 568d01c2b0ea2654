// Atomic operations on plain pointers, in SYCL's orders and scopes.
//
// In a kernel each is one LLVM instruction that carries its scope, so that a target can choose its
// native form. Orders and scopes may be run-time values; constant ones fold away on inlining.
#pragma once

#include <sycl/access.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/detail/device_builtins.hpp>
#include <sycl/half.hpp>

#include <type_traits>

/// Calls __atomic_`name`, in the variant that takes a scope where there is one.
#ifdef __SYCL_DEVICE_ONLY__
#define FALX_ATOMIC(name, scope, ...) __scoped_atomic_##name(__VA_ARGS__, to_builtin(scope))
#else
#define FALX_ATOMIC(name, scope, ...) (static_cast<void>(scope), __atomic_##name(__VA_ARGS__))
#endif

namespace sycl::detail {

constexpr int to_builtin(memory_order order) {
  return order == memory_order::relaxed   ? __ATOMIC_RELAXED
         : order == memory_order::acquire ? __ATOMIC_ACQUIRE
         : order == memory_order::release ? __ATOMIC_RELEASE
         : order == memory_order::acq_rel ? __ATOMIC_ACQ_REL
                                          : __ATOMIC_SEQ_CST;
}

#ifdef __SYCL_DEVICE_ONLY__
constexpr int to_builtin(memory_scope scope) {
  return scope == memory_scope::work_item    ? __MEMORY_SCOPE_SINGLE
         : scope == memory_scope::sub_group  ? __MEMORY_SCOPE_WVFRNT
         : scope == memory_scope::work_group ? __MEMORY_SCOPE_WRKGRP
         : scope == memory_scope::device     ? __MEMORY_SCOPE_DEVICE
                                             : __MEMORY_SCOPE_SYSTEM;
}
#endif

/// The part of `order` that applies to a load.
constexpr memory_order read_part(memory_order order) {
  return order == memory_order::acq_rel   ? memory_order::acquire
         : order == memory_order::release ? memory_order::relaxed
                                          : order;
}

/// The part of `order` that applies to a store.
constexpr memory_order write_part(memory_order order) {
  return order == memory_order::acq_rel   ? memory_order::release
         : order == memory_order::acquire ? memory_order::relaxed
                                          : order;
}

/// The weakest order that is as strong as both.
constexpr memory_order joined(memory_order a, memory_order b) {
  const memory_order weaker = a < b ? a : b, stronger = a < b ? b : a;
  return weaker == memory_order::acquire && stronger == memory_order::release
             ? memory_order::acq_rel
             : stronger;
}

template <typename T> struct atomic_operations {
  static T load(T *object, memory_order order, memory_scope scope) {
    T result;
    FALX_ATOMIC(load, scope, object, &result, to_builtin(read_part(order)));
    return result;
  }

  static void store(T *object, T value, memory_order order, memory_scope scope) {
    FALX_ATOMIC(store, scope, object, &value, to_builtin(write_part(order)));
  }

  static T exchange(T *object, T value, memory_order order, memory_scope scope) {
    T result;
    FALX_ATOMIC(exchange, scope, object, &value, &result, to_builtin(order));
    return result;
  }

  /// Never fails spuriously. Naming each pair of orders keeps Clang from emitting all fifteen.
  static bool compare_exchange(T *object, T &expected, T desired, memory_order order,
                               memory_scope scope) {
    switch (order) {
    case memory_order::relaxed:
      return FALX_ATOMIC(compare_exchange, scope, object, &expected, &desired, false,
                         __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    case memory_order::acquire:
      return FALX_ATOMIC(compare_exchange, scope, object, &expected, &desired, false,
                         __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE);
    case memory_order::release:
      return FALX_ATOMIC(compare_exchange, scope, object, &expected, &desired, false,
                         __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    case memory_order::acq_rel:
      return FALX_ATOMIC(compare_exchange, scope, object, &expected, &desired, false,
                         __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    default:
      return FALX_ATOMIC(compare_exchange, scope, object, &expected, &desired, false,
                         __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    }
  }

  /// A pointer moves by `amount` elements.
  template <typename Difference>
  static T add(T *object, Difference amount, memory_order order, memory_scope scope) {
    if constexpr (std::is_pointer_v<T>)
      amount *= Difference(sizeof(std::remove_pointer_t<T>));
#ifdef __SYCL_DEVICE_ONLY__
    // LLVM does not give NVIDIA's instruction for halves the scope of the system.
    if constexpr (std::is_same_v<T, half>)
      if (scope != memory_scope::system)
        return sycl::bit_cast<half>(
            FALX_ATOMIC(fetch_add, scope, reinterpret_cast<_Float16 *>(object),
                        sycl::bit_cast<_Float16>(amount), to_builtin(order)));
#endif
    if constexpr (is_floating_v<T> && !has_instructions)
      return update(object, order, scope, [=](T old) { return old + amount; });
    else
      return FALX_ATOMIC(fetch_add, scope, object, amount, to_builtin(order));
  }

  static T bit_and(T *object, T value, memory_order order, memory_scope scope) {
    return FALX_ATOMIC(fetch_and, scope, object, value, to_builtin(order));
  }
  static T bit_or(T *object, T value, memory_order order, memory_scope scope) {
    return FALX_ATOMIC(fetch_or, scope, object, value, to_builtin(order));
  }
  static T bit_xor(T *object, T value, memory_order order, memory_scope scope) {
    return FALX_ATOMIC(fetch_xor, scope, object, value, to_builtin(order));
  }

  // A number wins over a NaN.
  static T min(T *object, T value, memory_order order, memory_scope scope) {
#ifdef __SYCL_DEVICE_ONLY__
    if constexpr (has_instructions)
      return FALX_ATOMIC(fetch_min, scope, object, value, to_builtin(order));
    else
#endif
      return update(object, order, scope,
                    [=](T old) { return value < old || old != old ? value : old; });
  }
  static T max(T *object, T value, memory_order order, memory_scope scope) {
#ifdef __SYCL_DEVICE_ONLY__
    if constexpr (has_instructions)
      return FALX_ATOMIC(fetch_max, scope, object, value, to_builtin(order));
    else
#endif
      return update(object, order, scope,
                    [=](T old) { return value > old || old != old ? value : old; });
  }

private:
  /// Whether the compiler has atomic sums, minima and maxima of T. Otherwise `update` loops.
  static constexpr bool has_instructions = FALX_DEVICE_OR(!std::is_class_v<T>, false);

  template <typename Function>
  static T update(T *object, memory_order order, memory_scope scope, Function next) {
    T old = load(object, memory_order::relaxed, scope);
    while (!compare_exchange(object, old, next(old), order, scope)) {
    }
    return old;
  }
};

/// What to add in order to subtract `value`. GPUs have no floating-point subtraction in memory.
template <typename T> constexpr T negated(T value) {
  if constexpr (std::is_integral_v<T>)
    return T(0 - std::make_unsigned_t<T>(value));
  else
    return -value;
}

inline void fence(memory_order order, memory_scope scope) {
  FALX_ATOMIC(thread_fence, scope, to_builtin(order));
}

} // namespace sycl::detail

#undef FALX_ATOMIC
