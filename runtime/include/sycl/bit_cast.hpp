// std::bit_cast, for C++17.
#pragma once

#include <type_traits>

namespace sycl {

/// The empty pack makes this lose to a program's own bit_cast, where argument-dependent look-up
/// finds both.
template <typename To, typename From, typename... None>
constexpr std::enable_if_t<sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> &&
                               std::is_trivially_copyable_v<From> && sizeof...(None) == 0,
                           To>
bit_cast(const From &from, const None &...) noexcept {
  return __builtin_bit_cast(To, from);
}

} // namespace sycl
