// Lists of properties whose values are part of their types.
#pragma once

#include <type_traits>

namespace sycl::ext::oneapi::experimental {

/// `Value` is nothing, or a std::integral_constant.
template <typename Key, typename... Value> struct property_value : Value... {
  using key_t = Key;
};

template <typename Key> struct is_property_key : std::false_type {};
template <typename Key> inline constexpr bool is_property_key_v = is_property_key<Key>::value;

template <typename Key, typename Object> struct is_property_key_of : std::false_type {};
template <typename Key, typename Object>
inline constexpr bool is_property_key_of_v = is_property_key_of<Key, Object>::value;

template <typename... Values> class properties : Values... {
public:
  constexpr properties() = default;
  template <bool HasAny = (sizeof...(Values) > 0), std::enable_if_t<HasAny, int> = 0>
  constexpr properties(Values...) {}

  template <typename Key> static constexpr bool has_property() {
    return (std::is_same_v<Key, typename Values::key_t> || ...);
  }

  template <typename Key> static constexpr auto get_property() {
    static_assert(has_property<Key>(), "the list lacks this property; check has_property first");
    return find<Key>(properties());
  }

private:
  template <typename Key, typename... Value>
  static constexpr auto find(const property_value<Key, Value...> &found) {
    return found;
  }
};

template <typename... Values> properties(Values...) -> properties<Values...>;

using empty_properties_t = properties<>;

} // namespace sycl::ext::oneapi::experimental
