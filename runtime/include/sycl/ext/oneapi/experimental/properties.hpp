// sycl_ext_oneapi_properties: lists of properties whose values are part of their types.
#pragma once

#include <type_traits>
#include <utility>

namespace sycl {
namespace detail {

/// A property with exactly one parameter shows it as `value`, of the type `value_t`.
template <typename... Parameters> struct property_parameters {};
template <typename T, T Value>
struct property_parameters<std::integral_constant<T, Value>> : std::integral_constant<T, Value> {
  using value_t = std::integral_constant<T, Value>;
};

} // namespace detail

namespace ext::oneapi::experimental {

/// Each of `Parameters` is a std::integral_constant or a type.
template <typename Key, typename... Parameters>
struct property_value : sycl::detail::property_parameters<Parameters...> {
  using key_t = Key;
};

template <typename Key, typename... A, typename... B>
constexpr bool operator==(property_value<Key, A...>, property_value<Key, B...>) {
  return std::is_same_v<property_value<Key, A...>, property_value<Key, B...>>;
}
template <typename Key, typename... A, typename... B>
constexpr bool operator!=(property_value<Key, A...> a, property_value<Key, B...> b) {
  return !(a == b);
}

template <typename Key> struct is_property_key : std::false_type {};
template <typename Key> inline constexpr bool is_property_key_v = is_property_key<Key>::value;

template <typename Key, typename Object> struct is_property_key_of : std::false_type {};
template <typename Key, typename Object>
inline constexpr bool is_property_key_of_v = is_property_key_of<Key, Object>::value;

template <typename Value> struct is_property_value : std::false_type {};
template <typename Key, typename... Parameters>
struct is_property_value<property_value<Key, Parameters...>> : std::true_type {};
template <typename Value> struct is_property_value<const Value> : is_property_value<Value> {};
template <typename Value>
inline constexpr bool is_property_value_v = is_property_value<Value>::value;

template <typename Value, typename Object, bool = is_property_value_v<Value>>
struct is_property_value_of : std::false_type {};
template <typename Value, typename Object>
struct is_property_value_of<Value, Object, true>
    : is_property_key_of<typename Value::key_t, Object> {};
template <typename Value, typename Object>
inline constexpr bool is_property_value_of_v = is_property_value_of<Value, Object>::value;

/// `Values` stay in the order in which they were written. The extension would have them sorted, but
/// that order is in the mangled names of stored objects.
template <typename... Values> class properties : Values... {
  template <typename Value> static constexpr bool holds = (std::is_same_v<Value, Values> || ...);
  template <typename... Given> struct as_written : Given... {};

public:
  constexpr properties() = default;
  template <
      typename... Given,
      std::enable_if_t<sizeof...(Given) == sizeof...(Values) && (holds<Given> && ...), int> = 0>
  constexpr properties(Given... given)
      : Values(static_cast<const Values &>(as_written<Given...>{given...}))... {}
  template <
      typename... Given,
      std::enable_if_t<sizeof...(Given) == sizeof...(Values) && (holds<Given> && ...), int> = 0>
  constexpr properties(const properties<Given...> &reordered)
      : Values(static_cast<const Values &>(reordered))... {}

  template <typename Key> static constexpr bool has_property() {
    return (std::is_same_v<Key, typename Values::key_t> || ...);
  }

  /// A property whose value is known only at run time is its own key.
  template <typename Key, std::enable_if_t<holds<Key>, int> = 0>
  constexpr Key get_property() const {
    return *this;
  }
  template <typename Key, std::enable_if_t<!holds<Key>, int> = 0>
  static constexpr auto get_property() {
    static_assert(has_property<Key>(), "the list lacks this property; check has_property first");
    return decltype(find<Key>(std::declval<properties>()))();
  }

private:
  template <typename...> friend class properties;

  template <typename Key, typename... Value>
  static constexpr auto find(const property_value<Key, Value...> &found) {
    return found;
  }
};

template <typename... Values, typename = std::void_t<typename Values::key_t...>>
properties(Values...) -> properties<Values...>;

using empty_properties_t = properties<>;

template <typename List> struct is_property_list : std::false_type {};
template <typename... Values> struct is_property_list<properties<Values...>> : std::true_type {};
template <typename List> struct is_property_list<const List> : is_property_list<List> {};
template <typename List> inline constexpr bool is_property_list_v = is_property_list<List>::value;

} // namespace ext::oneapi::experimental
} // namespace sycl
