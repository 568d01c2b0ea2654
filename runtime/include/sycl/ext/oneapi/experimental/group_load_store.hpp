// sycl_ext_oneapi_group_load_store: the work-items of a group each move a few elements of an array.
#pragma once

#include <sycl/ext/oneapi/experimental/properties.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/span.hpp>
#include <sycl/vec.hpp>

namespace sycl {
namespace ext::oneapi::experimental {

/// Blocked, a work-item's elements are neighbours. Striped, they are a group's width apart.
enum class data_placement_enum { blocked, striped };

struct data_placement_key {
  template <data_placement_enum Placement>
  using value_t =
      property_value<data_placement_key, std::integral_constant<data_placement_enum, Placement>>;
};
template <data_placement_enum Placement>
inline constexpr data_placement_key::value_t<Placement> data_placement;
inline constexpr auto data_placement_blocked = data_placement<data_placement_enum::blocked>;
inline constexpr auto data_placement_striped = data_placement<data_placement_enum::striped>;

struct contiguous_memory_key {
  using value_t = property_value<contiguous_memory_key>;
};
inline constexpr contiguous_memory_key::value_t contiguous_memory;

struct full_group_key {
  using value_t = property_value<full_group_key>;
};
inline constexpr full_group_key::value_t full_group;

struct alignment_key {
  template <int Bytes>
  using value_t = property_value<alignment_key, std::integral_constant<int, Bytes>>;
};
template <int Bytes> inline constexpr alignment_key::value_t<Bytes> alignment;

template <> struct is_property_key<data_placement_key> : std::true_type {};
template <> struct is_property_key<contiguous_memory_key> : std::true_type {};
template <> struct is_property_key<full_group_key> : std::true_type {};
template <> struct is_property_key<alignment_key> : std::true_type {};

} // namespace ext::oneapi::experimental

namespace detail {

/// Element `i` of the `Count` that the calling work-item has in the group's array at `first`.
template <std::size_t Count, typename Properties, typename Group, typename Iterator>
decltype(auto) placed_element(Group g, Iterator first, std::size_t i) {
  namespace extension = ext::oneapi::experimental;
  // A known alignment lets a GPU merge a work-item's neighbouring accesses into one.
  if constexpr (Properties::template has_property<extension::alignment_key>()) {
    static_assert(std::is_pointer_v<Iterator>, "the alignment property needs a pointer");
    constexpr int bytes = Properties::template get_property<extension::alignment_key>().value;
    first = static_cast<Iterator>(__builtin_assume_aligned(first, bytes));
  }
  const std::size_t self = g.get_local_linear_id();
  if constexpr (Properties::template has_property<extension::data_placement_key>())
    if (Properties::template get_property<extension::data_placement_key>() ==
        extension::data_placement_striped)
      return first[self + g.get_local_linear_range() * i];
  return first[self * Count + i];
}

} // namespace detail

namespace ext::oneapi::experimental {

// As group algorithms, these synchronise the group. So a load sees what other work-items stored
// before it, and a store may overwrite what they loaded.

template <typename Group, typename Iterator, typename T, std::size_t Count,
          typename Properties = empty_properties_t, sycl::detail::if_group<Group> = 0>
void group_load(Group g, Iterator from, span<T, Count> out, Properties = {}) {
  static_assert(Count != dynamic_extent, "group_load needs a span whose size is a constant");
  sycl::group_barrier(g);
  FALX_FOR_EACH_ELEMENT(i, Count)
    out[i] = sycl::detail::placed_element<Count, Properties>(g, from, i);
  sycl::group_barrier(g);
}
template <typename Group, typename Iterator, typename T, int Count,
          typename Properties = empty_properties_t, sycl::detail::if_group<Group> = 0>
void group_load(Group g, Iterator from, vec<T, Count> &out, Properties properties = {}) {
  experimental::group_load(g, from, span<T, Count>(&out[0], Count), properties);
}
template <typename Group, typename Iterator, typename T, typename Properties = empty_properties_t,
          sycl::detail::if_group<Group> = 0>
void group_load(Group g, Iterator from, T &out, Properties properties = {}) {
  experimental::group_load(g, from, span<T, 1>(__builtin_addressof(out), 1), properties);
}

template <typename Group, typename T, std::size_t Count, typename Iterator,
          typename Properties = empty_properties_t, sycl::detail::if_group<Group> = 0>
void group_store(Group g, span<T, Count> in, Iterator to, Properties = {}) {
  static_assert(Count != dynamic_extent, "group_store needs a span whose size is a constant");
  sycl::group_barrier(g);
  FALX_FOR_EACH_ELEMENT(i, Count)
    sycl::detail::placed_element<Count, Properties>(g, to, i) = in[i];
  sycl::group_barrier(g);
}
template <typename Group, typename T, int Count, typename Iterator,
          typename Properties = empty_properties_t, sycl::detail::if_group<Group> = 0>
void group_store(Group g, const vec<T, Count> &in, Iterator to, Properties properties = {}) {
  experimental::group_store(g, span<const T, Count>(&in[0], Count), to, properties);
}
template <typename Group, typename T, typename Iterator, typename Properties = empty_properties_t,
          sycl::detail::if_group<Group> = 0>
void group_store(Group g, const T &in, Iterator to, Properties properties = {}) {
  experimental::group_store(g, span<const T, 1>(__builtin_addressof(in), 1), to, properties);
}

} // namespace ext::oneapi::experimental
} // namespace sycl
