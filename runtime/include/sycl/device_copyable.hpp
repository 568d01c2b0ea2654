// Which types may be copied to a device as bytes.
#pragma once

#include <sycl/detail/forward.hpp>
#include <sycl/detail/standard.hpp>

#include <array>
#include <tuple>
#include <utility>

namespace sycl {

template <typename T> struct is_device_copyable : std::is_trivially_copyable<T> {};

template <typename T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

template <typename T> struct is_device_copyable<const T> : is_device_copyable<T> {};

template <typename T, std::size_t N>
struct is_device_copyable<std::array<T, N>>
    : std::bool_constant<N == 0 || is_device_copyable_v<T>> {};

template <typename T> struct is_device_copyable<std::optional<T>> : is_device_copyable<T> {};

template <typename T, typename U>
struct is_device_copyable<std::pair<T, U>>
    : std::bool_constant<is_device_copyable_v<T> && is_device_copyable_v<U>> {};

template <typename... Ts>
struct is_device_copyable<std::tuple<Ts...>>
    : std::bool_constant<(is_device_copyable_v<Ts> && ...)> {};

template <typename... Ts>
struct is_device_copyable<std::variant<Ts...>>
    : std::bool_constant<(is_device_copyable_v<Ts> && ...)> {};

} // namespace sycl
