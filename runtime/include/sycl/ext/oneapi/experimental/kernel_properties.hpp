// sycl_ext_oneapi_kernel_properties: what the kernel attributes say, as a list of properties that
// a launch or a function object carries.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/ext/oneapi/experimental/properties.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

/// A function's `device_has` only asserts what the compiler finds out by itself.
#define SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(...)

namespace sycl {
namespace detail {

/// The value of a property that has a size for each dimension.
template <typename Key, std::size_t... Sizes> struct sizes_property {
  static_assert(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3 && ((Sizes > 0) && ...),
                "this property takes one positive size for each of the kernel's dimensions");
  using key_t = Key;
  constexpr std::size_t operator[](int dimension) const {
    return std::array<std::size_t, sizeof...(Sizes)>{Sizes...}[dimension];
  }
};

template <std::size_t Size> using size_constant = std::integral_constant<std::size_t, Size>;

} // namespace detail

namespace ext::oneapi::experimental {

/// A function object gives its own properties through `get(properties_tag)`.
struct properties_tag {};

template <typename Value> struct has_compile_time_kernel_effect : std::false_type {};
template <typename Value>
inline constexpr bool has_compile_time_kernel_effect_v =
    has_compile_time_kernel_effect<Value>::value;

#define FALX_SIZES_PROPERTY(name)                                                                  \
  struct name##_key {                                                                              \
    template <std::size_t... Sizes>                                                                \
    using value_t = property_value<name##_key, sycl::detail::size_constant<Sizes>...>;             \
  };                                                                                               \
  template <std::size_t... Sizes>                                                                  \
  struct property_value<name##_key, sycl::detail::size_constant<Sizes>...>                         \
      : sycl::detail::sizes_property<name##_key, Sizes...> {};                                     \
  template <std::size_t... Sizes> inline constexpr name##_key::value_t<Sizes...> name{};           \
  template <> struct is_property_key<name##_key> : std::true_type {};                              \
  template <typename... Sizes>                                                                     \
  struct has_compile_time_kernel_effect<property_value<name##_key, Sizes...>> : std::true_type {};

FALX_SIZES_PROPERTY(work_group_size)
FALX_SIZES_PROPERTY(work_group_size_hint)
FALX_SIZES_PROPERTY(max_work_group_size)
#undef FALX_SIZES_PROPERTY

#define FALX_NUMBER_PROPERTY(name, type)                                                           \
  struct name##_key {                                                                              \
    template <type Size>                                                                           \
    using value_t = property_value<name##_key, std::integral_constant<type, Size>>;                \
  };                                                                                               \
  template <type Size> inline constexpr name##_key::value_t<Size> name{};                          \
  template <> struct is_property_key<name##_key> : std::true_type {};                              \
  template <typename Size>                                                                         \
  struct has_compile_time_kernel_effect<property_value<name##_key, Size>> : std::true_type {};

FALX_NUMBER_PROPERTY(sub_group_size, std::uint32_t)
FALX_NUMBER_PROPERTY(max_linear_work_group_size, std::size_t)
#undef FALX_NUMBER_PROPERTY

struct use_root_sync_key {
  using value_t = property_value<use_root_sync_key>;
};
inline constexpr use_root_sync_key::value_t use_root_sync{};
template <> struct is_property_key<use_root_sync_key> : std::true_type {};

struct device_has_key {
  template <aspect... Aspects>
  using value_t = property_value<device_has_key, std::integral_constant<aspect, Aspects>...>;
};
template <aspect... Aspects>
struct property_value<device_has_key, std::integral_constant<aspect, Aspects>...> {
  using key_t = device_has_key;
  static constexpr std::array<aspect, sizeof...(Aspects)> value{Aspects...};
};
template <aspect... Aspects> inline constexpr device_has_key::value_t<Aspects...> device_has{};
template <> struct is_property_key<device_has_key> : std::true_type {};
template <typename... Aspects>
struct has_compile_time_kernel_effect<property_value<device_has_key, Aspects...>> : std::true_type {
};

} // namespace ext::oneapi::experimental
} // namespace sycl
