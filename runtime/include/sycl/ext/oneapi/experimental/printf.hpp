// printf for kernels.
#pragma once

#include <sycl/detail/log.hpp>

namespace sycl {
namespace detail {

/// Whether `format` prints the argument with this index through %s, and so may read from it.
constexpr bool prints_as_text(const char *format, int argument) {
  bool converting = false;
  for (; *format; ++format) {
    const char letter = *format;
    const bool is_length = letter == 'h' || letter == 'l' || letter == 'L' || letter == 'j' ||
                           letter == 'z' || letter == 't';
    if (letter == '%') {
      converting = !converting;
    } else if (converting && (letter == '*' || (letter >= 'A' && !is_length))) {
      if (argument-- == 0)
        return letter == 's';
      converting = letter == '*';
    }
  }
  return false;
}

template <typename T>
void log_argument([[maybe_unused]] const char *format, [[maybe_unused]] int index, T value) {
  if constexpr (is_text<T>)
    if (value && prints_as_text(format, index))
      return __falx_log_text(FALX_LOG_TEXT, FALX_LOG_PRINTF, value);
  log_scalar(FALX_LOG_PRINTF, value);
}

} // namespace detail

namespace ext::oneapi::experimental {

/// In a kernel, returns 0 and leaves the formatting to the host.
template <typename... Args> int printf(const char *format, Args... args) {
#ifdef __SYCL_DEVICE_ONLY__
  [[maybe_unused]] int index = 0;
  (sycl::detail::log_argument(format, index++, args), ...);
  __falx_log_text(FALX_LOG_FORMAT, FALX_LOG_PRINTF, format);
  return 0;
#else
  // The spare argument keeps -Wformat-security quiet about a format that has none.
  return __builtin_printf(
      format, std::conditional_t<sycl::detail::is_floating_v<Args>, double, Args>(args)..., 0);
#endif
}

} // namespace ext::oneapi::experimental
} // namespace sycl
