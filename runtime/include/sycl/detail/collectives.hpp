// The collective builtins, for any type.
#pragma once

#include <sycl/detail/device_builtins.hpp>
#include <sycl/functional.hpp>

namespace sycl::detail {

/// Sends the bytes of `value` through `exchange`, a `Word` at a time.
template <typename Word, typename T, typename Exchange>
T exchange_words(T value, [[maybe_unused]] const Exchange &exchange) {
  Word words[(sizeof(T) + sizeof(Word) - 1) / sizeof(Word)] = {};
  void *const bytes = __builtin_addressof(value);
  __builtin_memcpy(words, bytes, sizeof(T));
#ifdef __SYCL_DEVICE_ONLY__
#pragma unroll
  for (Word &each : words)
    each = exchange(each);
#endif
  __builtin_memcpy(bytes, words, sizeof(T));
  return value;
}

template <typename T> T shuffle_words(const T &value, unsigned lane) {
  return exchange_words<std::uint32_t>(value,
                                       [lane](auto word) { return __falx_shuffle(word, lane); });
}

template <team Scope, typename T> T broadcast_words(const T &value, unsigned source) {
  return exchange_words<std::uint64_t>(
      value, [source](auto word) { return __falx_broadcast(Scope, word, source); });
}

/// Returns void if no builtin does `Operation` on T.
template <typename Operation, typename T> constexpr auto combiner_of() {
  constexpr bool integer = std::is_integral_v<T>;
  constexpr bool boolean = std::is_same_v<T, bool>;
  if constexpr ((!integer && !is_floating_v<T>) || sizeof(T) > 8)
    return;
  else if constexpr (is_operation_v<plus, Operation, T>)
    return combiner::add;
  else if constexpr (is_operation_v<multiplies, Operation, T>)
    return combiner::multiply;
  else if constexpr (is_operation_v<minimum, Operation, T>)
    return combiner::min;
  else if constexpr (is_operation_v<maximum, Operation, T>)
    return combiner::max;
  else if constexpr ((integer && is_operation_v<bit_and, Operation, T>) ||
                     (boolean && is_operation_v<logical_and, Operation, T>))
    return combiner::bit_and;
  else if constexpr ((integer && is_operation_v<bit_or, Operation, T>) ||
                     (boolean && is_operation_v<logical_or, Operation, T>))
    return combiner::bit_or;
  else if constexpr (integer && is_operation_v<bit_xor, Operation, T>)
    return combiner::bit_xor;
}

template <typename Operation, typename T>
inline constexpr bool has_combiner = !std::is_void_v<decltype(combiner_of<Operation, T>())>;

/// A narrow type is widened, so an exclusive scan gives the first work-item the wide identity.
template <team Scope, collective Kind, combiner With, typename T> T builtin_collective(T value) {
#ifdef __SYCL_DEVICE_ONLY__
  if constexpr (std::is_same_v<T, double>)
    return __falx_collective_f64(Scope, Kind, With, value);
  else if constexpr (is_floating_v<T>)
    return T(__falx_collective_f32(Scope, Kind, With, value));
  else if constexpr (sizeof(T) == 8 && std::is_signed_v<T>)
    return __falx_collective_i64(Scope, Kind, With, value);
  else if constexpr (sizeof(T) == 8)
    return __falx_collective_u64(Scope, Kind, With, value);
  else if constexpr (std::is_signed_v<T>)
    return T(__falx_collective_i32(Scope, Kind, With, value));
  else
    return T(__falx_collective_u32(Scope, Kind, With, value));
#else
  return value;
#endif
}

} // namespace sycl::detail
