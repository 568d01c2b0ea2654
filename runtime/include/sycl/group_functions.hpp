// Barriers, and the functions that move values between the work-items of a group.
#pragma once

#include <sycl/detail/atomic_operations.hpp>
#include <sycl/detail/lane_set.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/group.hpp>

namespace sycl {

template <typename T> struct is_group : std::bool_constant<detail::is_part_of_sub_group<T>> {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <> struct is_group<sub_group> : std::true_type {};
template <typename T> inline constexpr bool is_group_v = is_group<T>::value;

namespace detail {

template <typename Group>
inline constexpr team team_of =
    std::is_same_v<Group, sub_group> ? team::sub_group : team::work_group;

template <typename Group> using if_group = std::enable_if_t<is_group_v<Group>, int>;

template <typename Group, typename T>
using if_sendable = std::enable_if_t<is_group_v<Group> && is_device_copyable_v<T>, int>;

template <typename Group>
using if_within_sub_group =
    std::enable_if_t<std::is_same_v<Group, sub_group> || is_part_of_sub_group<Group>, int>;

template <typename Group, typename T>
using if_shuffleable = std::enable_if_t<is_device_copyable_v<T>, if_within_sub_group<Group>>;

/// The `x` of the work-item with the linear id `source`, which is the same throughout the group.
template <typename Group, typename T>
T broadcast([[maybe_unused]] Group g, const T &x, unsigned source) {
  if constexpr (is_part_of_sub_group<Group>)
    return impl::of(g).from_rank(x, source);
  else
    return broadcast_words<team_of<Group>>(x, source);
}

/// The same, where each work-item has a `source` of its own.
template <typename Group, typename T>
T shuffle([[maybe_unused]] Group g, const T &x, unsigned source) {
  if constexpr (is_part_of_sub_group<Group>)
    return impl::of(g).from_rank(x, source);
  else
    return shuffle_words(x, source);
}

} // namespace detail

template <typename Group, detail::if_group<Group> = 0>
void group_barrier([[maybe_unused]] Group g) {
  if constexpr (detail::is_part_of_sub_group<Group>)
    detail::impl::of(g).barrier();
  else
    FALX_DEVICE_OR(detail::__falx_barrier(detail::team_of<Group>), void());
}

template <typename Group, detail::if_group<Group> = 0>
void group_barrier(Group g, memory_scope scope) {
  if (scope > Group::fence_scope)
    detail::fence(memory_order::release, scope);
  sycl::group_barrier(g);
  if (scope > Group::fence_scope)
    detail::fence(memory_order::acquire, scope);
}

template <typename Group, typename T, detail::if_sendable<Group, T> = 0>
T group_broadcast(Group g, T x, typename Group::linear_id_type local_linear_id = 0) {
  return detail::broadcast(g, x, unsigned(local_linear_id));
}

template <typename Group, typename T, detail::if_sendable<Group, T> = 0>
T group_broadcast(Group g, T x, typename Group::id_type local_id) {
  return detail::broadcast(g, x, unsigned(detail::linearize(local_id, g.get_local_range())));
}

template <typename Group, typename T, detail::if_shuffleable<Group, T> = 0>
T select_from_group(Group g, T x, typename Group::id_type remote_local_id) {
  return detail::shuffle(g, x, unsigned(remote_local_id[0]));
}

template <typename Group, typename T, detail::if_shuffleable<Group, T> = 0>
T shift_group_left(Group g, T x, typename Group::linear_id_type delta = 1) {
  return detail::shuffle(g, x, g.get_local_linear_id() + delta);
}

template <typename Group, typename T, detail::if_shuffleable<Group, T> = 0>
T shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1) {
  return detail::shuffle(g, x, g.get_local_linear_id() - delta);
}

template <typename Group, typename T, detail::if_shuffleable<Group, T> = 0>
T permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask) {
  return detail::shuffle(g, x, g.get_local_linear_id() ^ mask);
}

} // namespace sycl
