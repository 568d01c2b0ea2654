// How a kernel hands values to the host, which formats them.
#pragma once

#include <falx/log.h>
#include <sycl/half.hpp>

namespace sycl::detail {

/// Logs a number, or the address of a pointer. A character counts as a number.
template <typename T> void log_scalar(std::uint32_t channel, T value) {
  if constexpr (is_floating_v<T>)
    __falx_log_value(FALX_LOG_REAL, channel, __builtin_bit_cast(std::uint64_t, double(value)));
  else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>)
    __falx_log_value(FALX_LOG_POINTER, channel, reinterpret_cast<std::uintptr_t>(value));
  else if constexpr (std::is_enum_v<T>)
    log_scalar(channel, static_cast<std::underlying_type_t<T>>(value));
  else if constexpr (std::is_same_v<T, bool>)
    __falx_log_value(FALX_LOG_BOOLEAN, channel, value);
  else if constexpr (std::is_unsigned_v<T>)
    __falx_log_value(FALX_LOG_UNSIGNED, channel, value);
  else if constexpr (std::is_integral_v<T>)
    __falx_log_value(sizeof(T) == 8   ? FALX_LOG_INT64
                     : sizeof(T) == 4 ? FALX_LOG_INT32
                                      : FALX_LOG_INT16,
                     channel, std::uint64_t(value));
  else
    static_assert(!sizeof(T), "a kernel can print only numbers, pointers and C strings");
}

template <typename T>
inline constexpr bool is_text = std::is_same_v<T, const char *> || std::is_same_v<T, char *>;

} // namespace sycl::detail
