// sycl_ext_oneapi_non_uniform_groups and sycl_ext_oneapi_tangle: parts of a sub-group that the
// group functions and algorithms take. The extensions' earlier names are here too.
#pragma once

#include <sycl/group_functions.hpp>

namespace sycl {
namespace detail {

/// The interface that all of these groups have. See lane_set for `Run`.
template <unsigned Run> class sub_group_part {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  id<1> get_group_id() const noexcept { return index; }
  id<1> get_local_id() const noexcept { return lanes.rank(); }
  range<1> get_group_range() const noexcept { return parts; }
  range<1> get_local_range() const noexcept { return lanes.size(); }

  std::uint32_t get_group_linear_id() const noexcept { return index; }
  std::uint32_t get_local_linear_id() const noexcept { return lanes.rank(); }
  std::uint32_t get_group_linear_range() const noexcept { return parts; }
  std::uint32_t get_local_linear_range() const noexcept { return lanes.size(); }
  bool leader() const noexcept { return lanes.rank() == 0; }

protected:
  friend impl;
  sub_group_part(internal, std::uint64_t members, std::uint32_t which, std::uint32_t of)
      : lanes{members, FALX_DEVICE_OR(__falx_lane_id(), 0)}, index(which), parts(of) {}
  lane_set<Run> object() const noexcept { return lanes; }

  lane_set<Run> lanes;
  std::uint32_t index, parts;
};

/// The members of a sub-group, or of a part of one.
template <typename Group> auto lanes_of(Group g) {
  if constexpr (std::is_same_v<Group, sub_group>)
    return lane_set<0>{lowest_lanes(g.get_local_linear_range()), g.get_local_linear_id()};
  else
    return impl::of(g);
}

template <typename Part, typename Group> Part split_in_two(Group parent, bool predicate) {
  const auto all = lanes_of(parent);
  const std::uint64_t passed = all.ballot(predicate);
  all.barrier();
  return impl::make<Part>(predicate ? passed : all.members & ~passed, predicate, 2U);
}

template <typename Group>
using if_sub_group = std::enable_if_t<std::is_same_v<Group, sub_group>, int>;

} // namespace detail

namespace ext::oneapi::experimental {

template <typename ParentGroup> class fragment : public sycl::detail::sub_group_part<0> {
  using sub_group_part::sub_group_part;
};

template <typename ParentGroup> class tangle : public sycl::detail::sub_group_part<0> {
  using sub_group_part::sub_group_part;
};

template <std::size_t ChunkSize, typename ParentGroup = sub_group>
class chunk : public sycl::detail::sub_group_part<unsigned(ChunkSize)> {
  static_assert(ChunkSize != 0 && (ChunkSize & (ChunkSize - 1)) == 0 && ChunkSize <= 64,
                "a chunk's size must be a power of two, and at most that of its sub-group");
  using part = sycl::detail::sub_group_part<unsigned(ChunkSize)>;
  using part::part;

public:
  range<1> get_max_local_range() const noexcept { return ChunkSize; }

  operator fragment<ParentGroup>() const {
    return sycl::detail::impl::make<fragment<ParentGroup>>(this->lanes.members, this->index,
                                                           this->parts);
  }
};

// The earlier names. Programs count on the first being a type of its own.
template <typename ParentGroup> class ballot_group : public sycl::detail::sub_group_part<0> {
  using sub_group_part::sub_group_part;
};
template <std::size_t PartitionSize, typename ParentGroup = sub_group>
using fixed_size_group = chunk<PartitionSize, ParentGroup>;
template <typename ParentGroup> using tangle_group = tangle<ParentGroup>;
using opportunistic_group = fragment<sub_group>;

template <typename T> struct is_fixed_topology_group : std::false_type {};
template <int D> struct is_fixed_topology_group<group<D>> : std::true_type {};
template <> struct is_fixed_topology_group<sub_group> : std::true_type {};
template <typename T>
inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

template <typename T>
struct is_user_constructed_group : std::bool_constant<sycl::detail::is_part_of_sub_group<T>> {};
template <typename T>
inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;

} // namespace ext::oneapi::experimental

namespace detail {

template <typename Parent>
inline constexpr bool is_part_of_sub_group<ext::oneapi::experimental::fragment<Parent>> = true;
template <typename Parent>
inline constexpr bool is_part_of_sub_group<ext::oneapi::experimental::tangle<Parent>> = true;
template <typename Parent>
inline constexpr bool is_part_of_sub_group<ext::oneapi::experimental::ballot_group<Parent>> = true;
template <std::size_t Size, typename Parent>
inline constexpr bool is_part_of_sub_group<ext::oneapi::experimental::chunk<Size, Parent>> = true;

/// The largest chunk that such a group can be cut into, or 0 if it cannot be.
template <typename Group>
inline constexpr std::size_t largest_chunk = std::is_same_v<Group, sub_group> ? 64 : 0;
template <std::size_t Size, typename Parent>
inline constexpr std::size_t largest_chunk<ext::oneapi::experimental::chunk<Size, Parent>> = Size;

template <std::size_t Size, typename Group> auto split_in_chunks(Group parent) {
  static_assert(Size <= largest_chunk<Group>, "a chunk cannot be larger than its parent");
  const unsigned first = lanes_of(parent).lane & ~unsigned(Size - 1);
  return impl::make<ext::oneapi::experimental::chunk<Size, Group>>(
      lowest_lanes(Size) << first, std::uint32_t(parent.get_local_linear_id() / Size),
      std::uint32_t(parent.get_local_linear_range() / Size));
}

} // namespace detail

namespace ext::oneapi::experimental {

/// Fragment 1 has the work-items that pass true, and fragment 0 the others.
template <typename ParentGroup, sycl::detail::if_within_sub_group<ParentGroup> = 0>
fragment<ParentGroup> binary_partition(ParentGroup parent, bool predicate) {
  return sycl::detail::split_in_two<fragment<ParentGroup>>(parent, predicate);
}

template <std::size_t ChunkSize, typename ParentGroup,
          std::enable_if_t<sycl::detail::largest_chunk<ParentGroup> != 0, int> = 0>
chunk<ChunkSize, ParentGroup> chunked_partition(ParentGroup parent) {
  sycl::group_barrier(parent);
  return sycl::detail::split_in_chunks<ChunkSize>(parent);
}

template <typename ParentGroup, sycl::detail::if_sub_group<ParentGroup> = 0>
tangle<ParentGroup> entangle(ParentGroup) {
  const auto made = sycl::detail::impl::make<tangle<ParentGroup>>(
      FALX_DEVICE_OR(sycl::detail::__falx_tangle(), 1U), 0U, 1U);
  sycl::group_barrier(made);
  return made;
}

namespace this_work_item {
template <typename Group = opportunistic_group> Group get_opportunistic_group() {
  return sycl::detail::impl::make<Group>(FALX_DEVICE_OR(sycl::detail::__falx_active_lanes(), 1U),
                                         0U, 1U);
}
} // namespace this_work_item

namespace this_kernel {
using this_work_item::get_opportunistic_group;
} // namespace this_kernel

template <typename Group, sycl::detail::if_sub_group<Group> = 0>
ballot_group<Group> get_ballot_group(Group parent, bool predicate) {
  return sycl::detail::split_in_two<ballot_group<Group>>(parent, predicate);
}

/// Unlike chunked_partition, this needs none of the parent's other work-items.
template <std::size_t PartitionSize, typename Group, sycl::detail::if_sub_group<Group> = 0>
fixed_size_group<PartitionSize, Group> get_fixed_size_group(Group parent) {
  return sycl::detail::split_in_chunks<PartitionSize>(parent);
}

template <typename Group, sycl::detail::if_sub_group<Group> = 0>
tangle_group<Group> get_tangle_group(Group parent) {
  return experimental::entangle(parent);
}

} // namespace ext::oneapi::experimental
} // namespace sycl
