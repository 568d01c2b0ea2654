// Properties, and the list that carries them to a constructor.
#pragma once

#include <falx/memory.h>
#include <sycl/exception.hpp>

#include <cstdint>

namespace sycl {
namespace detail {

/// Each property's bit in a list.
enum class property_id : unsigned {
  in_order,
  enable_profiling,
  priority_low,
  priority_high,
  priority_normal,
  no_init,
  use_host_ptr,
  use_mutex,
  context_bound,
  initialize_to_identity,
  image_use_host_ptr,
  image_use_mutex,
  image_context_bound,
  no_cycle_check,
  buffer_outlives_graph,
  updatable,
  graph_profiling,
  discard_events,
  immediate_command_list,
  no_immediate_command_list,
  node_depends_on,
  node_depends_on_leaves
};

/// The contents of a property list.
struct property_values {
  std::uint64_t present = 0;
  falx_mutex mutex = {};
  handle<falx_context> bound_context;
};

struct any_property {};

/// The base of every property. One that has a value hides `store` and `load`.
template <typename Derived, property_id Id> struct basic_property : any_property {
  static constexpr std::uint64_t bit = std::uint64_t(1) << static_cast<unsigned>(Id);
  void store(property_values &) const {}
  static Derived load(const property_values &) { return {}; }
};

} // namespace detail

template <typename Property>
struct is_property : std::is_base_of<detail::any_property, Property> {};
template <typename Property> inline constexpr bool is_property_v = is_property<Property>::value;

template <typename Property, typename SyclObject> struct is_property_of : std::false_type {};
template <typename Property, typename SyclObject>
inline constexpr bool is_property_of_v = is_property_of<Property, SyclObject>::value;

class property_list {
public:
  property_list() = default;

  template <typename... Properties, std::enable_if_t<(is_property_v<Properties> && ...), int> = 0>
  property_list(Properties... properties) {
    values.present = (Properties::bit | ... | 0);
    (properties.store(values), ...);
  }

  template <typename Property> bool has_property() const noexcept {
    if constexpr (std::is_base_of_v<detail::any_property, Property>)
      return (values.present & Property::bit) != 0;
    else
      return false;
  }

  template <typename Property> Property get_property() const {
    if (!has_property<Property>())
      detail::raise(errc::invalid, "get_property: the object was not constructed with this "
                                   "property; check has_property first");
    return Property::load(values);
  }

private:
  friend detail::impl;
  property_list(detail::internal, std::uint64_t present) { values.present = present; }
  const detail::property_values *object() const noexcept { return &values; }

  detail::property_values values;
};

namespace detail {

/// The property queries of a class that has `property_list properties() const` and befriends this.
template <typename Derived> struct with_properties {
  template <typename Property> bool has_property() const noexcept {
    return static_cast<const Derived *>(this)->properties().template has_property<Property>();
  }
  template <typename Property> Property get_property() const {
    return static_cast<const Derived *>(this)->properties().template get_property<Property>();
  }
};

} // namespace detail
} // namespace sycl
